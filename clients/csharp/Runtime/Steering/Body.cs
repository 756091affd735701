namespace Wayfare
{
    /// <summary>A steered body, in whole units.</summary>
    internal struct Body
    {
        /// <summary>Units a metre over the ground, and height units a metre.</summary>
        public const int Units = 4096, HeightUnits = 65_536;

        public long X, Y;
        public int Layer;
        public bool IsInAir;

        /// <summary>
        /// In the air: the height of its feet and what that gains in a tick, in height units. Else 0.
        /// </summary>
        public long Z, Rise;

        public Body(long x, long y, int layer)
            : this() => (X, Y, Layer) = (x, y, layer);

        public readonly NavPosition InMetres => new((double)X / Units, (double)Y / Units, Layer);

        /// <summary>Rounds towards the centre of the node, and so away from its walls.</summary>
        public static Body At(NavAgent agent, NavPosition place)
        {
            long InUnits(double metres)
            {
                double centre = agent.CentreOf(agent.NodeOf(metres));
                return (long)(centre * Units) + (long)((metres - centre) * Units);
            }
            return new Body(InUnits(place.X), InUnits(place.Y), place.Layer);
        }

        public readonly long SquaredGap(long x, long y) => (X - x) * (X - x) + (Y - y) * (Y - y);

        public void TakeOff(long z, long rise) => (IsInAir, Z, Rise) = (true, z, rise);

        public void Land() => (IsInAir, Z, Rise) = (false, 0, 0);
    }

    /// <summary>A place that a body's centre keeps its reach away from, in units.</summary>
    internal readonly struct Obstacle
    {
        public readonly long X, Y, Reach;

        public Obstacle(long x, long y, long reach) => (X, Y, Reach) = (x, y, reach);
    }
}
