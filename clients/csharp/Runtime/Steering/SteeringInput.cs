using System;

namespace Wayfare
{
    /// <summary>One tick of steering as a number: 256 × (sixteenths of full speed − 1) + the angle.</summary>
    internal static class SteeringInput
    {
        public const int Strengths = 16;

        /// <summary>The input that does not move.</summary>
        public const int Still = WholeNumbers.Angles * Strengths;

        /// <summary>Added to an input that jumps.</summary>
        public const int Jump = 2 * Still;

        private const int AngleMask = WholeNumbers.Angles - 1;

        public static int AngleFor(double radians) =>
            (int)WholeNumbers.Round(radians / Geometry.FullTurn * WholeNumbers.Angles) & AngleMask;

        /// <summary>Lengths beyond 1 count as 1. Null where it is too weak to move.</summary>
        public static int? For(double dx, double dy)
        {
            int strength = (int)WholeNumbers.Round(Math.Min(1, Geometry.Length(dx, dy)) * Strengths);
            return strength == 0 ? null : (strength - 1) * WholeNumbers.Angles + AngleFor(Geometry.Heading(dx, dy));
        }

        /// <summary>An input as it is on a deck whose bow points at an angle.</summary>
        public static int OnDeck(int input, int deckYaw) =>
            (input & Still) != 0 ? input : (input & ~AngleMask) + ((input - deckYaw) & AngleMask);
    }
}
