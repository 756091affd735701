using System;

namespace Wayfare
{
    /// <summary>A place in a world. <see cref="Axes"/> converts it for an engine.</summary>
    public readonly struct Point : IEquatable<Point>
    {
        /// <summary>Makes a place. A waypoint without a height means the floor nearest the traveller's own.</summary>
        public Point(double x, double y, double? z = null, string? map = null)
        {
            X = x;
            Y = y;
            Z = z;
            Map = map;
        }

        /// <summary>Metres east.</summary>
        public double X { get; }

        /// <summary>Metres south.</summary>
        public double Y { get; }

        /// <summary>Metres up, where that is known.</summary>
        public double? Z { get; }

        /// <summary>The map that it is on. Null for the present one.</summary>
        public string? Map { get; }

        /// <summary>Whether all four members are the same.</summary>
        public static bool operator ==(Point left, Point right) => left.Equals(right);

        /// <summary>Whether any member differs.</summary>
        public static bool operator !=(Point left, Point right) => !left.Equals(right);

        /// <summary>Metres over the ground, whatever the heights and maps.</summary>
        public double DistanceTo(Point other) => Geometry.Length(X - other.X, Y - other.Y);

        /// <inheritdoc/>
        public bool Equals(Point other) => X == other.X && Y == other.Y && Z == other.Z && Map == other.Map;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Point other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(X, Y, Z, Map);

        /// <inheritdoc/>
        public override string ToString()
        {
            FormattableString place = $"({X:0.##}, {Y:0.##}{(Z is null ? "" : ", ")}{Z:0.##})";
            return FormattableString.Invariant(place) + (Map is null ? "" : $" on {Map}");
        }
    }
}
