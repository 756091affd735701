using System;

namespace Wayfare
{
    /// <summary>The protocol's arithmetic, which both ends must repeat exactly.</summary>
    internal static class WholeNumbers
    {
        /// <summary>Directions in a full turn.</summary>
        public const int Angles = 256;

        /// <summary>The length of a direction's vector.</summary>
        public const int UnitLength = 16_384;

        private static readonly int[] Sines = MakeSines();

        public static long Floor(long dividend, long divisor) => dividend / divisor - (dividend % divisor < 0 ? 1 : 0);

        public static long Near(long dividend, long divisor) => Floor(2 * dividend + divisor, 2 * divisor);

        public static long Root(long square) => (long)Math.Sqrt(square);

        /// <summary>Halves go up, where <see cref="Math.Round(double)"/> takes them to the even number.</summary>
        public static long Round(double value) => (long)Math.Floor(value + 0.5);

        public static int Sin(int angle) => Sines[angle & (Angles - 1)];

        public static int Cos(int angle) => Sin(angle + Angles / 4);

        public static int Digits(long value)
        {
            int digits = 0;
            for (; value > 0; value >>= 1) digits++;
            return digits;
        }

        private static int[] MakeSines()
        {
            var sines = new int[Angles];
            for (int i = 0; i < Angles; i++) sines[i] = (int)Round(UnitLength * Math.Sin(2 * Math.PI * i / Angles));
            return sines;
        }
    }
}
