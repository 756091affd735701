using System;
using System.Collections.Generic;
using System.Linq;

namespace Wayfare
{
    /// <summary>What a client is told of a kind of entity.</summary>
    public sealed class EntityKind
    {
        internal readonly NamedTypes Fields, Secrets;
        internal readonly Dictionary<string, int> FieldIndexes = new();
        internal readonly ClientTerrain Terrain;
        internal readonly double TickRate, RunsAbove, MaxStride;
        internal readonly long Steps, FarSteps;

        /// <summary>Gravity, and the rise that its jump starts with, in height units and ticks.</summary>
        internal readonly long Pull, Lift;

        /// <summary>Units, or 4 km in a tick. It bounds the work of one step, whatever a server says.</summary>
        private const double LongestStride = 1 << 24;

        /// <summary>It bounds the memory of a game whose every ship has another hull.</summary>
        private const int MostHullsKept = 16;

        private readonly Dictionary<(double Radius, double Height, double? Draught), EntityKind> _ships = new();
        private NavAgent? _agent;

        internal EntityKind(Value json, Welcome welcome)
        {
            (Terrain, TickRate, Pull) = (welcome.Terrain, welcome.TickRate, welcome.Pull);
            Name = json["name"].AsText();
            Mover = new Mover(json["mover"].Or(Value.Record()));
            IsSolid = json["solid"] == true;
            (Speed, MaxSpeed) = (Welcome.Number(json["speed"], 0), Welcome.Number(json["maxSpeed"], 0));
            (RunsAbove, Lift) = (Welcome.Number(json["runsAbove"], 0), (long)Welcome.Number(json["lift"].Or(0), 0));
            MaxStride = Math.Min(LongestStride, Welcome.Number(json["maxStride"], 0));
            (Steps, FarSteps) = (json["steps"].AsInteger(), json["farSteps"].AsInteger());
            Welcome.Require(Steps is >= 2 and <= 1024 && FarSteps is >= 2 and <= 1024);
            (Fields, Secrets) = (new NamedTypes(json["fields"]), new NamedTypes(json["secrets"]));
            FieldNames = Fields.Names.Concat(Secrets.Names).ToArray();
            for (int i = 0; i < FieldNames.Count; i++) FieldIndexes[FieldNames[i]] = i;
        }

        /// <summary>Its key in the game's <c>kinds</c>.</summary>
        public string Name { get; }

        /// <summary>Of its body, in metres.</summary>
        public double Radius => Mover.Radius;

        /// <summary>Of its body, in metres.</summary>
        public double Height => Mover.Height;

        /// <summary>Its ordinary speed, in metres a second.</summary>
        public double Speed { get; }

        /// <summary>The fastest that it ever goes, in metres a second.</summary>
        public double MaxSpeed { get; }

        /// <summary>Whether it stops other solids.</summary>
        public bool IsSolid { get; }

        /// <summary>The names of its fields, those for an owner last.</summary>
        public IReadOnlyList<string> FieldNames { get; }

        internal Mover Mover { get; private set; }

        internal NavAgent Agent => _agent ??= new NavAgent(Terrain, Mover);

        /// <summary>Its name.</summary>
        public override string ToString() => Name;

        /// <summary>
        /// The same kind as a ship of that hull. Like ships share one, since a wide body's caches are large.
        /// </summary>
        internal EntityKind With(Hull hull)
        {
            var size = (hull.Radius, hull.Height, hull.Draught);
            if (_ships.TryGetValue(size, out EntityKind? ship)) return ship;
            if (_ships.Count == MostHullsKept) _ships.Clear();
            ship = (EntityKind)MemberwiseClone();
            (ship.Mover, ship._agent) = (Mover.With(hull), null);
            return _ships[size] = ship;
        }
    }
}
