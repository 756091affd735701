using System;
using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>Some of a cell's four edges.</summary>
    [Flags]
    public enum Edges
    {
        /// <summary>No edge.</summary>
        None = 0,

        /// <summary>Towards +x.</summary>
        East = 1,

        /// <summary>Towards +y.</summary>
        South = 2,

        /// <summary>Towards −x.</summary>
        West = 4,

        /// <summary>Towards −y.</summary>
        North = 8,
    }

    /// <summary>The door on a floor.</summary>
    public enum DoorState
    {
        /// <summary>There is none.</summary>
        None,

        /// <summary>Anything passes.</summary>
        Open,

        /// <summary>Only a mover that opens doors passes.</summary>
        Shut,

        /// <summary>No walker passes.</summary>
        Locked,
    }

    /// <summary>One floor of one cell.</summary>
    public readonly struct Floor
    {
        private readonly Traits? _traits;

        internal Floor(double height, double water, Traits traits, double riseX = 0, double riseY = 0) =>
            (Height, Water, _traits, RiseX, RiseY) = (height, water, traits, riseX, riseY);

        /// <summary>Metres, at the middle of the cell. Under water this is the bed.</summary>
        public double Height { get; }

        /// <summary>The depth of the water on it, in metres.</summary>
        public double Water { get; }

        /// <summary>The metres that it gains across the cell eastwards.</summary>
        public double RiseX { get; }

        /// <summary>The metres that it gains across the cell southwards.</summary>
        public double RiseY { get; }

        /// <summary>Whether it stops whatever does not fly.</summary>
        public bool IsBlocked => Traits.IsBlocked;

        /// <summary>Its weight in a route, 1 on ordinary ground.</summary>
        public double Cost => Traits.Cost;

        /// <summary>The free metres above it, or infinity. They also end at the floor above.</summary>
        public double Headroom => Traits.Headroom;

        /// <summary>A name such as "road", or "".</summary>
        public string Surface => Traits.Surface;

        /// <summary>Thin walls, which stop movement both ways.</summary>
        public Edges Walls => (Edges)Traits.Walls;

        /// <summary>Edges through which the cell can be left but not entered.</summary>
        public Edges OneWay => (Edges)Traits.OneWay;

        /// <summary>Its door.</summary>
        public DoorState Door => Traits.Door;

        /// <summary>The metres that a ladder on it reaches up, or 0.</summary>
        public double Ladder => Traits.Ladder;

        /// <summary>One-way links to other floors: so many cells east and south, and metres up.</summary>
        public IReadOnlyList<(int Dx, int Dy, double Dz)> Jumps => Traits.Jumps;

        /// <summary>A default floor is the void, which lies outside the bounds and where no chunk has come.</summary>
        internal Traits Traits => _traits ?? Traits.Void;
    }

    /// <summary>All of a floor but its height, rise and water. Floors share them.</summary>
    internal sealed class Traits
    {
        public static readonly Traits Open = new(false), Blocked = new(true), Void = new(true, 0);

        public readonly bool IsBlocked;
        public readonly double Cost = 1, Headroom, Ladder;
        public readonly string Surface = "";
        public readonly int Walls, OneWay;
        public readonly DoorState Door;
        public readonly IReadOnlyList<(int, int, double)> Jumps = Array.Empty<(int, int, double)>();

        private const int LongestJump = 16;

        public Traits(BitReader input)
        {
            (IsBlocked, Cost) = (input.Flag(), input.Number());
            (Headroom, Surface) = (input.OptionalNumber() ?? double.PositiveInfinity, input.Text());
            (Walls, OneWay) = ((int)input.Integer(), (int)input.Integer());
            (Door, Ladder) = ((DoorState)input.Below(4), input.Number());
            Jumps = input.List(static bits => (ReadCells(bits), ReadCells(bits), bits.Number()));
            if (Cost is < 1.0 / 16 or > 1000) throw WayfareException.Malformed("a number is out of range");
        }

        private Traits(bool isBlocked, double headroom = double.PositiveInfinity) =>
            (IsBlocked, Headroom) = (isBlocked, headroom);

        private static int ReadCells(BitReader input)
        {
            long cells = input.Integer();
            BitReader.Within(Math.Abs(cells), LongestJump);
            return (int)cells;
        }
    }
}
