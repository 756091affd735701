using System;
using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>What an owner knows of a journey under way. A new one replaces it at each change.</summary>
    public sealed class Journey
    {
        internal Journey(BitReader input)
        {
            Waypoints = input.List(static bits => bits.Waypoint());
            Next = (int)input.Integer();
            Ahead = input.List(static bits => new AheadPoint(bits.Waypoint(), bits.Flag()));
            if (input.Flag()) TimeLeft = TimeSpan.FromMilliseconds(Math.Clamp(input.Integer(), 0, 1e14));
            IsPaused = input.Flag();
            Name = input.Flag() ? input.Text() : null;
            Route = input.Flag() ? input.Text() : null;
        }

        /// <summary>All of them, those already passed included.</summary>
        public IReadOnlyList<Point> Waypoints { get; }

        /// <summary>The index of the waypoint that the traveller is heading for.</summary>
        public int Next { get; }

        /// <summary>The way ahead in coarse points, through portals and across maps.</summary>
        public IReadOnlyList<AheadPoint> Ahead { get; }

        /// <summary>An estimate. Null while no way on is known, or the speed is 0.</summary>
        public TimeSpan? TimeLeft { get; }

        /// <summary>Whether the game is holding it.</summary>
        public bool IsPaused { get; }

        /// <summary>The label that the order gave it.</summary>
        public string? Name { get; }

        /// <summary>The key of the saved route that it came from.</summary>
        public string? Route { get; }
    }

    /// <summary>A point of the way that a journey takes.</summary>
    public readonly struct AheadPoint
    {
        internal AheadPoint(Point at, bool isThroughPortal)
        {
            At = at;
            IsThroughPortal = isThroughPortal;
        }

        /// <summary>Where it is. It has a map if it is beyond the first portal.</summary>
        public Point At { get; }

        /// <summary>Whether the traveller gets here through a portal, so that no line leads to it.</summary>
        public bool IsThroughPortal { get; }
    }

    /// <summary>How an order or a journey ended.</summary>
    public readonly struct OrderEnd
    {
        internal OrderEnd(string reason, Point at)
        {
            Reason = reason;
            At = at;
        }

        /// <summary>
        /// "arrived", "nearest", "no-route", "stuck", "died", "replaced", "stopped", "removed", "transferred",
        /// "target-lost" or "leashed". Later servers may add more.
        /// </summary>
        public string Reason { get; }

        /// <summary>Where the entity stood.</summary>
        public Point At { get; }

        /// <summary>Whether it got to the point asked for.</summary>
        public bool HasArrived => Reason == "arrived";
    }

    /// <summary>For <see cref="WayfareClient.TravelAsync"/>.</summary>
    public sealed class TravelOptions
    {
        /// <summary>Adds the waypoints to the journey under way. Default false.</summary>
        public bool Append { get; set; }

        /// <summary>Goes as near as it can to a waypoint that cannot be reached. Default false.</summary>
        public bool Nearest { get; set; }

        /// <summary>A label for the journey, of up to 256 characters.</summary>
        public string? Name { get; set; }

        /// <summary>The key of the saved route that the waypoints came from.</summary>
        public string? Route { get; set; }
    }
}
