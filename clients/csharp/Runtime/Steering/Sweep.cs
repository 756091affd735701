using System;

namespace Wayfare
{
    /// <summary>Moves a body along a straight line in thought, to see whether it could walk it.</summary>
    internal static class Sweep
    {
        /// <summary>Cells of overlap that count as touching.</summary>
        private const double Touch = 1e-5;

        /// <summary>Shares of the line closer than this are one crossing, through a corner.</summary>
        private const double SameCrossing = 1e-9;

        /// <summary>
        /// The metres of the walk, weighted by cost. Null if it touches a wall or ends on another layer.
        /// </summary>
        public static double? CostOf(NavAgent agent, NavPosition from, NavPosition to)
        {
            double size = agent.CellSize, startX = from.X / size - agent.Offset, startY = from.Y / size - agent.Offset;
            double dx = (to.X - from.X) / size, dy = (to.Y - from.Y) / size, cost = 0, entered = 0;
            int x = agent.NodeOf(from.X), y = agent.NodeOf(from.Y), layer = from.Layer;
            int lastX = agent.NodeOf(to.X), lastY = agent.NodeOf(to.Y);
            while (agent.Nodes.NodeAt(x, y, layer) is { IsOpen: true } node)
            {
                double leavesX = Leaving(x, lastX, startX, dx), leavesY = Leaving(y, lastY, startY, dy);
                double left = Math.Min(Math.Min(leavesX, leavesY), 1);
                int links = agent.Nodes.LinksAt(x, y, layer);
                if (Touches(links, (startX - x - 0.5, startY - y - 0.5), (dx, dy), entered, left, agent.Margin / size))
                    break;
                cost += node.Cost * (left - entered);
                if (x == lastX && y == lastY) return layer == to.Layer ? cost * from.DistanceTo(to) : null;
                int direction = Math.Abs(leavesX - leavesY) < SameCrossing
                    ? (dy > 0 ? (dx > 0 ? 4 : 5) : (dx > 0 ? 7 : 6))
                    : leavesX < leavesY ? (dx > 0 ? 0 : 2) : (dy > 0 ? 1 : 3);
                layer = agent.Nodes.StepLayer(x, y, layer, direction);
                (x, y, entered) = (x + Directions.X[direction], y + Directions.Y[direction], left);
            }
            return null;
        }

        /// <summary>The share of a move along one axis at which it leaves a node.</summary>
        private static double Leaving(int node, int last, double start, double move) =>
            node == last ? double.PositiveInfinity : (node + (move > 0 ? 1 : 0) - start) / move;

        /// <summary>
        /// Whether it comes too near a closed edge or corner between two shares of the line. All in cells from the
        /// node.
        /// </summary>
        private static bool Touches(
            int links,
            (double X, double Y) start,
            (double X, double Y) move,
            double entered,
            double left,
            double margin)
        {
            if (margin == 0) return false;
            var (dx, dy) = move;
            double room = 0.5 - margin + Touch;
            if (dx != 0 && (links & (dx > 0 ? 1 : 4)) == 0 && Math.Sign(dx) * (start.X + dx * left) > room) return true;
            if (dy != 0 && (links & (dy > 0 ? 2 : 8)) == 0 && Math.Sign(dy) * (start.Y + dy * left) > room) return true;
            for (int corner = 4; corner < 8; corner++)
            {
                if ((links & (1 << corner)) != 0) continue;
                double toX = Directions.X[corner] / 2.0 - start.X, toY = Directions.Y[corner] / 2.0 - start.Y;
                double nearest = Math.Min(left, (toX * dx + toY * dy) / (dx * dx + dy * dy));
                if (nearest > entered + SameCrossing
                    && Geometry.Length(toX - dx * nearest, toY - dy * nearest) < margin - Touch)
                {
                    return true;
                }
            }
            return false;
        }
    }
}
