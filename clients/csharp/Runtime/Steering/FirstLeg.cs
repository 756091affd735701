using System;
using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>Plans the start of a click's way, so that the body sets out before the zone has heard of it.</summary>
    internal static class FirstLeg
    {
        private const int MostNodes = 3000, MostCorners = 32, LookAhead = 64;

        /// <summary>
        /// Metres of a way that is known to reach the goal. The zone's planner takes over from there.
        /// </summary>
        private const double SureMetres = 24;

        /// <summary>
        /// Corners after the start, or none if there is plainly no way. A way that is only a guess is cut short.
        /// </summary>
        public static List<NavPosition> Plan(NavAgent agent, NavPosition start, Point goal, double guessMetres)
        {
            bool isKnown = agent.Terrain.IsKnown(goal.X, goal.Y);
            int layer = isKnown ? agent.LayerOf(goal, agent.LevelAt(start.X, start.Y, start.Layer)) : 0;
            var target = new NavPosition(goal.X, goal.Y, layer);
            var (last, isFound) = layer == NodeGraph.NoLayer ? default : Search(agent, start, target);
            var steps = new List<Step>();
            for (Step? step = last; step is not null; step = step.From) steps.Add(step);
            steps.Reverse();
            if (isFound && agent.Mover.Movement == Movement.Free) steps.Add(new Step(target, steps[^1].Cost, null));
            return Straighten(agent, start, steps, isFound ? SureMetres : Math.Min(guessMetres, SureMetres));
        }

        /// <summary>
        /// A* over nodes. It ends at the goal's node, or else at the most promising one when its budget runs out.
        /// </summary>
        private static (Step? Last, bool IsFound) Search(NavAgent agent, NavPosition start, NavPosition goal)
        {
            NodeGraph nodes = agent.Nodes;
            (int, int, int) KeyOf(NavPosition at) => (agent.NodeOf(at.X), agent.NodeOf(at.Y), at.Layer);
            NavPosition Centred(NavPosition at) =>
                new(agent.CentreOf(agent.NodeOf(at.X)), agent.CentreOf(agent.NodeOf(at.Y)), at.Layer);
            goal = Centred(goal);
            var costs = new Dictionary<(int, int, int), double> { [KeyOf(start)] = 0 };
            var open = new MinHeap<Step>();
            open.Push(new Step(Centred(start), 0, null), 0);
            for (int visited = 0; open.Count > 0;)
            {
                Step last = open.Pop();
                var (x, y, layer) = KeyOf(last.At);
                if (last.Cost != costs[(x, y, layer)]) continue;
                bool isFound = (x, y, layer) == KeyOf(goal);
                if (isFound || ++visited == MostNodes) return (last, isFound);
                for (int direction = 0; direction < 8; direction++)
                {
                    int next = nodes.StepLayer(x, y, layer, direction);
                    int dx = Directions.X[direction];
                    int dy = Directions.Y[direction];
                    if (next == NodeGraph.NoLayer) continue;
                    double weight =
                        ((double)nodes.NodeAt(x, y, layer).Cost + nodes.NodeAt(x + dx, y + dy, next).Cost) / 2;
                    double cost = last.Cost + weight * Geometry.Length(dx, dy) * agent.CellSize;
                    if (costs.TryGetValue((x + dx, y + dy, next), out double known) && cost >= known - 1e-9) continue;
                    costs[(x + dx, y + dy, next)] = cost;
                    var at = new NavPosition(agent.CentreOf(x + dx), agent.CentreOf(y + dy), next);
                    double across = Math.Abs(goal.X - at.X), down = Math.Abs(goal.Y - at.Y);
                    double octile = Math.Max(across, down) + (Math.Sqrt(2) - 1) * Math.Min(across, down);
                    open.Push(
                        new Step(at, cost, last),
                        cost + 1.001 * (agent.Mover.Movement == Movement.Tiles4 ? across + down : octile));
                }
            }
            return default;
        }

        /// <summary>Pulls the string over the steps, where that is clear and no dearer, for so many metres.</summary>
        private static List<NavPosition> Straighten(NavAgent agent, NavPosition start, List<Step> steps, double metres)
        {
            bool isFree = agent.Mover.Movement == Movement.Free;
            var corners = new List<NavPosition>();
            var from = new Step(start, 0, null);
            double walked = 0;
            for (int next = 0; next < steps.Count && walked < metres && corners.Count < MostCorners;)
            {
                bool Reaches(int i) =>
                    Sweep.CostOf(agent, from.At, steps[i].At) is double cost
                        && (i == next || cost <= steps[i].Cost - from.Cost + 1);
                int best = Math.Min(steps.Count, next + (isFree ? LookAhead : 1)) - 1;
                while (best >= next && !Reaches(best)) best--;
                if (best < next) break;
                NavPosition at = from.At, to = steps[best].At;
                double span = at.DistanceTo(to), share = (metres - walked) / span;
                if (isFree && share < 1)
                    to = new NavPosition(at.X + (to.X - at.X) * share, at.Y + (to.Y - at.Y) * share, to.Layer);
                if (span > 0) corners.Add(to);
                (from, next, walked) = (steps[best], best + 1, walked + span);
            }
            return corners;
        }

        private sealed class Step
        {
            public readonly NavPosition At;
            public readonly double Cost;
            public readonly Step? From;

            public Step(NavPosition at, double cost, Step? from) => (At, Cost, From) = (at, cost, from);
        }
    }
}
