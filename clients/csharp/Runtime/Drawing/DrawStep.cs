using System;

namespace Wayfare
{
    /// <summary>One frame of drawing, as all entities share it.</summary>
    internal sealed class DrawStep
    {
        public readonly double SnapDistance, TurnRate;

        /// <summary>Seconds in which an error shrinks to 1/e. The zone counts on it when it judges a shot.</summary>
        private const double BlendSeconds = 0.07;

        public DrawStep(ClientOptions options) => (SnapDistance, TurnRate) = (options.SnapDistance, options.TurnRate);

        public double Seconds { get; private set; }

        /// <summary>The share of an error that this frame removes.</summary>
        public double Blend { get; private set; }

        public void Begin(double seconds) => (Seconds, Blend) = (seconds, 1 - Math.Exp(-seconds / BlendSeconds));
    }
}
