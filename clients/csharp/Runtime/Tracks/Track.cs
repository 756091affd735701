using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>How a client comes to know an entity, in the order of their codes.</summary>
    internal enum Channel { Near, Wide, PrivateNear, Owned, PrivateWide }

    /// <summary>
    /// One prediction of an entity. It may have several: a fine one in view, say, and a coarse one across the zone.
    /// </summary>
    internal sealed class Track
    {
        public readonly long Id;
        public readonly Channel Channel;
        public readonly EntityKind Kind;
        public readonly Motion Motion;

        /// <summary>The id of the ship on whose deck its motion is.</summary>
        public readonly long? Aboard;

        public readonly Hull? Hull;

        /// <summary>The values of fields that the last frame brought, by their index in the kind.</summary>
        public readonly List<(int Field, Value Value)> News = new();

        public bool IsTeleported, IsRemoved;

        /// <summary>On the near channel, a number that orders tiles by y and then x. Else 0.</summary>
        public long Tile;

        /// <summary>Reads an entry, whose home tile counts from that of the view.</summary>
        public Track(BitReader input, EntityKind[] kinds, long tick, long viewTileX, long viewTileY)
        {
            Channel = (Channel)input.Unary((int)Channel.PrivateWide);
            var (tileX, tileY) = input.Pair(2);
            Id = input.Whole();
            Kind = kinds[input.Below(kinds.Length)];
            Motion = new Motion(IsWide ? Kind.FarSteps : Kind.Steps, Kind.TickRate, Kind.Speed);
            MotionReader.ReadBaseline(input, Motion, tick, viewTileX + tileX, viewTileY + tileY);
            if (input.Flag()) (Aboard, Hull) = (input.OptionalInteger(), input.Flag() ? new Hull(input) : null);
            if (Hull is not null) Kind = Kind.With(Hull);
            ReadFields(input);
        }

        public bool IsWide => Channel is Channel.Wide or Channel.PrivateWide;

        public void ReadFields(BitReader input)
        {
            WireType[] types = Kind.Fields.Types;
            for (int field = 0; field < types.Length; field++)
            {
                if (input.Flag()) News.Add((field, types[field].Read(input)));
            }
        }
    }
}
