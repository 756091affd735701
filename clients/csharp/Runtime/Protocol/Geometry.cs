using System;

namespace Wayfare
{
    internal static class Geometry
    {
        public const double FullTurn = 2 * Math.PI;

        public static double Length(double dx, double dy) => Math.Sqrt(dx * dx + dy * dy);

        /// <summary>The same direction within [−π, π].</summary>
        public static double Wrap(double angle) => angle - FullTurn * Math.Floor(angle / FullTurn + 0.5);

        /// <summary>
        /// The direction of a vector, to 1e-9. It is the series that the server uses and not the platform's arctangent,
        /// whose last digit would decide which way a body turns about.
        /// </summary>
        public static double Heading(double dx, double dy)
        {
            if (dx == 0 && dy == 0) return 0;
            if (Math.Abs(dy) > Math.Abs(dx)) return (dy > 0 ? Math.PI : -Math.PI) / 2 - Arctangent(dx / dy);
            double angle = Arctangent(dy / dx);
            return dx > 0 ? angle : dy >= 0 ? angle + Math.PI : angle - Math.PI;
        }

        public static double DistanceToSegment(Point point, Point from, Point to)
        {
            double dx = to.X - from.X, dy = to.Y - from.Y, squared = dx * dx + dy * dy;
            double along = (point.X - from.X) * dx + (point.Y - from.Y) * dy;
            double share = squared == 0 ? 0 : Math.Clamp(along / squared, 0, 1);
            return Length(point.X - from.X - share * dx, point.Y - from.Y - share * dy);
        }

        private static double Arctangent(double ratio)
        {
            double half = ratio / (1 + Math.Sqrt(1 + ratio * ratio)), square = half * half, series = 0;
            for (int power = 21; power > 0; power -= 2) series = 1.0 / power - series * square;
            return 2 * half * series;
        }
    }
}
