using System;

namespace Wayfare
{
    /// <summary>
    /// An entity as it should be drawn now. The object stays the same from when it enters until it leaves.
    /// </summary>
    public sealed class Entity
    {
        internal readonly Value[] Values;
        internal (double X, double Y) Target;

        internal Entity(long id, EntityKind kind) => (Id, Kind, Values) = (id, kind, new Value[kind.FieldNames.Count]);

        /// <summary>The same as on the server.</summary>
        public long Id { get; }

        /// <summary>Its kind.</summary>
        public EntityKind Kind { get; }

        /// <summary>Metres east.</summary>
        public double X { get; internal set; }

        /// <summary>Metres south.</summary>
        public double Y { get; internal set; }

        /// <summary>Metres up.</summary>
        public double Z { get; internal set; }

        /// <summary>Where it is drawn.</summary>
        public Point Position => new(X, Y, Z);

        /// <summary>Where the predictor alone puts it, before corrections are blended in.</summary>
        public Point Predicted => new(Target.X, Target.Y);

        /// <summary>Where it faces, in radians from +x towards +y.</summary>
        public double Yaw { get; internal set; }

        /// <summary>How fast it is drawn moving, in metres a second.</summary>
        public double Speed { get; internal set; }

        /// <summary>How fast it is drawn turning, in radians a second.</summary>
        public double TurnRate { get; internal set; }

        /// <summary>Which animation to play.</summary>
        public Gait Gait { get; internal set; }

        /// <summary>Its yaw as east, south, west or north, for a sprite sheet.</summary>
        public Facing Facing4 { get; internal set; }

        /// <summary>Its yaw as one of eight directions, for a sprite sheet.</summary>
        public Facing Facing8 { get; internal set; }

        /// <summary>Whether it is jumping or falling.</summary>
        public bool IsAirborne { get; internal set; }

        /// <summary>Whether this player owns it.</summary>
        public bool IsOwned { get; internal set; }

        /// <summary>Its journey under way. Only an owner is told.</summary>
        public Journey? Journey { get; internal set; }

        /// <summary>
        /// The id of the ship that it rides. Its speed, turn rate and gait are then against the deck.
        /// </summary>
        public long? Aboard { get; internal set; }

        /// <summary>Its size, if it is a ship.</summary>
        public Hull? Hull { get; internal set; }

        /// <summary>
        /// The latest value of a field. It is <see cref="Value.None"/> if its kind has no such field, or the field is
        /// for an owner and this player has never been that.
        /// </summary>
        public Value this[string field] =>
            Kind.FieldIndexes.TryGetValue(field, out int index) ? Values[index] : Value.None;

        /// <summary>For reading in a log.</summary>
        public override string ToString() => FormattableString.Invariant($"{Kind.Name} {Id} at {Position}");
    }

    /// <summary>A ship's size.</summary>
    public sealed class Hull
    {
        internal readonly double TurnRate, Radius;
        internal readonly double? Draught;

        internal Hull(BitReader input)
        {
            (Length, Beam) = ((int)input.Integer(), (int)input.Integer());
            TurnRate = input.Number();
            Radius = input.Number();
            Height = input.Number();
            Draught = input.OptionalNumber();
        }

        /// <summary>The metres of its plan from stern to bow.</summary>
        public int Length { get; }

        /// <summary>The metres of its plan across.</summary>
        public int Beam { get; }

        /// <summary>The metres that it needs under a bridge.</summary>
        public double Height { get; }
    }
}
