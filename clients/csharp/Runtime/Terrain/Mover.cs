using System;
using System.Collections.Generic;

namespace Wayfare
{
    internal enum Movement { Free, Tiles4, Tiles8 }

    /// <summary>Whether a mover swims or flies: never, where it must, or all the time.</summary>
    internal enum Habit { Never, WhenNeeded, Always }

    /// <summary>What a body may step on. Lengths are in metres.</summary>
    internal sealed class Mover
    {
        public readonly double Climb, Drop, Dive, Altitude;

        /// <summary>Metres a metre, or infinity without a limit.</summary>
        public readonly double SteepestRise;

        public readonly Habit Flies;
        public readonly bool OpensDoors;
        public readonly Movement Movement;

        /// <summary>Factors by a surface's name. Null where it is forbidden.</summary>
        public readonly Dictionary<string, (double Cost, double Speed)?> Surfaces = new();

        private const double LargestRadius = 8;

        /// <summary>Reads a welcome's mover, which leaves out the defaults.</summary>
        public Mover(Value json)
        {
            double Reach(string name, double usual) => Welcome.Number(json[name].Or(usual), 0, double.PositiveInfinity);
            Radius = Welcome.Number(json["radius"].Or(0.3), 0, LargestRadius);
            Height = Welcome.Number(json["height"].Or(1.8), double.Epsilon);
            (Climb, Drop, Dive, Wade) = (Reach("climb", 1), Reach("drop", 3), Reach("dive", 12), Reach("wade", 1));
            Altitude = Welcome.Number(json["altitude"].Or(2), 0, 100_000);
            double slope = Welcome.Number(json["maxSlope"].Or(Math.PI / 2), 0, Math.PI / 2);
            SteepestRise = slope >= Math.PI / 2 ? double.PositiveInfinity : Math.Tan(slope) + 1e-6;
            Value swims = json["swims"].Or(false), flies = json["flies"].Or(false);
            Swims = swims == "only" ? Habit.Always : swims.AsBoolean() ? Habit.WhenNeeded : Habit.Never;
            Flies = flies == "when-needed" ? Habit.WhenNeeded : flies.AsBoolean() ? Habit.Always : Habit.Never;
            OpensDoors = json["opensDoors"].Or(false).AsBoolean();
            Movement = json["movement"].Or("free").AsText() switch
            {
                "free" => Movement.Free,
                "tiles-4" => Movement.Tiles4,
                "tiles-8" => Movement.Tiles8,
                _ => throw new FormatException(),
            };
            foreach (var (name, rule) in json["surfaces"].Or(Value.Record()).AsRecord())
            {
                Surfaces[name] = rule == "forbidden"
                    ? null
                    : (
                        Welcome.Number(rule["cost"].Or(1), 1.0 / 16, 1000),
                        Welcome.Number(rule["speed"].Or(1), double.Epsilon, 16));
            }
        }

        public double Radius { get; private set; }

        public double Height { get; private set; }

        public double Wade { get; private set; }

        public Habit Swims { get; private set; }

        /// <summary>The same mover as a ship of that hull.</summary>
        public Mover With(Hull hull)
        {
            if (hull.Radius is < 0 or > LargestRadius || hull.Height <= 0 || hull.Draught < 0)
                throw WayfareException.Malformed("a hull's size is out of range");
            var ship = (Mover)MemberwiseClone();
            (ship.Radius, ship.Height) = (hull.Radius, hull.Height);
            if (hull.Draught is double draught) (ship.Swims, ship.Wade) = (Habit.Always, draught);
            return ship;
        }

        /// <summary>The side, in cells, of the square that the body needs.</summary>
        public int WidthOn(double cellSize)
        {
            int cells =
                Math.Max(1, (int)(cellSize < 1 ? WholeNumbers.Round(2 * Radius / cellSize) : Math.Ceiling(2 * Radius)));
            return Movement == Movement.Free ? cells : cells | 1;
        }
    }
}
