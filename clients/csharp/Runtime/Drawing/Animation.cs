using System;

namespace Wayfare
{
    /// <summary>How an entity moves just now.</summary>
    public enum Gait
    {
        /// <summary>It stands.</summary>
        Idle,

        /// <summary>It moves more slowly than its kind's <c>runsAbove</c>.</summary>
        Walk,

        /// <summary>It moves faster than that.</summary>
        Run,

        /// <summary>It is in deep water.</summary>
        Swim,

        /// <summary>It flies.</summary>
        Fly,

        /// <summary>It has been killed.</summary>
        Dead,
    }

    /// <summary>A compass direction. North is −y, the top of the map.</summary>
    public enum Facing
    {
        /// <summary>Towards +x.</summary>
        East,

        /// <summary>Towards +x and +y.</summary>
        SouthEast,

        /// <summary>Towards +y.</summary>
        South,

        /// <summary>Towards −x and +y.</summary>
        SouthWest,

        /// <summary>Towards −x.</summary>
        West,

        /// <summary>Towards −x and −y.</summary>
        NorthWest,

        /// <summary>Towards −y.</summary>
        North,

        /// <summary>Towards +x and −y.</summary>
        NorthEast,
    }

    /// <summary>
    /// What a renderer picks its animation by. Each choice is sticky, so that it does not flicker at a threshold.
    /// </summary>
    internal static class Animation
    {
        /// <summary>Metres a second.</summary>
        private const double WalksAbove = 0.15;

        /// <summary>
        /// A threshold moves by this share, and a facing widens by these radians, in favour of the present choice.
        /// </summary>
        private const double Hysteresis = 0.12;

        public static Gait GaitFor(Gait last, double speed, double runsAbove, Ground ground)
        {
            bool Exceeds(double threshold, bool already) =>
                speed > threshold * (already ? 1 - Hysteresis : 1 + Hysteresis);
            if ((ground & Ground.Flying) != 0) return Gait.Fly;
            if ((ground & Ground.Swimming) != 0) return Gait.Swim;
            if (!Exceeds(WalksAbove, last is Gait.Walk or Gait.Run)) return Gait.Idle;
            return Exceeds(runsAbove, last == Gait.Run) ? Gait.Run : Gait.Walk;
        }

        /// <summary>One of 4 or 8 directions.</summary>
        public static Facing FacingFor(int count, Facing last, double yaw)
        {
            double sector = Geometry.FullTurn / count;
            double off = Math.Abs(Geometry.Wrap(yaw - (int)last * (Geometry.FullTurn / 8)));
            return off <= sector / 2 + Hysteresis
                ? last
                : (Facing)((WholeNumbers.Round(yaw / sector) & (count - 1)) * (8 / count));
        }
    }
}
