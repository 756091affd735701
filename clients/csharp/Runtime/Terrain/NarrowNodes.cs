using System;

namespace Wayfare
{
    /// <summary>
    /// The nodes of a body that fits in one cell: what it makes of each floor, and of the step between two.
    /// </summary>
    internal sealed class NarrowNodes : NodeGraph
    {
        /// <summary>Metres of water that break a fall.</summary>
        private const double DivingDepth = 2;

        /// <summary>Metres a metre: the steepest floor with a rise for a mover without a limit of its own.</summary>
        private const double UsualSteepest = 19.0 / 16;

        /// <summary>Makes one that can walk do so, unless that is over twice as far.</summary>
        private const float NeededFlightCost = 2;

        public NarrowNodes(ClientTerrain terrain, Mover mover)
            : base(terrain, mover, 1)
        {
        }

        public override NodeGraph Narrowest => this;

        public override Node NodeAt(int x, int y, int layer) =>
            layer >= 0 && layer < Terrain.LayersAt(x, y) ? StanceAt(x, y, layer).Node : Node.Closed(0);

        protected override int FindStep(int x, int y, int layer, int direction)
        {
            if (layer >= Terrain.LayersAt(x, y)) return NoLayer;
            Stance from = StanceAt(x, y, layer);
            if (!from.Node.IsOpen) return NoLayer;
            int toX = x + Directions.X[direction], toY = y + Directions.Y[direction], best = NoLayer;
            double bestGap = double.PositiveInfinity;
            for (int target = 0; target < Terrain.LayersAt(toX, toY); target++)
            {
                Stance to = StanceAt(toX, toY, target);
                double gap = Math.Abs(to.Bed - from.Bed);
                if (gap < bestGap && to.Node.IsOpen && CanStep(from, to, direction)) (best, bestGap) = (target, gap);
            }
            return best;
        }

        private static double SteadyRise(double before, double here, double after) =>
            (here - before) * (after - here) > 0 ? Math.Min(Math.Abs(here - before), Math.Abs(after - here)) : 0;

        private static double RiseToEdge(in Node node, int direction) =>
            ((double)node.RiseX * Directions.X[direction] + (double)node.RiseY * Directions.Y[direction]) / 2;

        private bool CanStep(in Stance from, in Stance to, int direction)
        {
            if ((from.Walls & (1 << direction)) != 0 || (to.Barriers & (1 << Directions.Opposite(direction))) != 0)
                return false;
            if (Math.Min(from.Ceiling, to.Ceiling) - Math.Max(from.Bed, to.Bed) < Mover.Height) return false;
            if (Mover.Flies != Habit.Never) return true;
            double sloped = RiseToEdge(from.Node, direction) + RiseToEdge(to.Node, direction);
            double drop = to.Water >= DivingDepth ? Math.Max(Mover.Drop, Mover.Dive) : Mover.Drop;
            return to.Bed - from.Top - sloped <= Mover.Climb && from.Bed - to.Top + sloped <= drop;
        }

        private Stance StanceAt(int x, int y, int layer)
        {
            Mover mover = Mover;
            Floor floor = Terrain.FloorOf(x, y, layer);
            Traits traits = floor.Traits;
            double height = floor.Height, water = floor.Water, ceiling = Terrain.CeilingOf(x, y, layer, floor);
            var stance = new Stance
            {
                Node = Node.Closed((float)height),
                Bed = height,
                Top = height,
                Ceiling = ceiling,
                Water = water,
            };
            if (ceiling - height < mover.Height) return stance;

            // Under an open sky a flier clears every obstacle. Under a roof they reach the ceiling.
            bool clears = mover.Flies != Habit.Never && double.IsPositiveInfinity(ceiling);
            if (!clears) (stance.Walls, stance.Barriers) = (traits.Walls, traits.Walls | traits.OneWay);
            bool isBarred = traits.IsBlocked || traits.Door == DoorState.Locked
                || (traits.Door == DoorState.Shut && !mover.OpensDoors);
            (double Cost, double Speed)? surface = (1, 1);
            if (traits.Surface.Length > 0 && mover.Surfaces.TryGetValue(traits.Surface, out var named)) surface = named;
            bool isDeep = water > mover.Wade;
            bool suits = mover.Swims == Habit.Always
                ? isDeep && ceiling - (height + water - mover.Wade) >= mover.Height
                : isDeep ? mover.Swims != Habit.Never : !IsTooSteep(x, y, floor);
            Ground open = water > 0 ? Ground.Open | Ground.Wet : Ground.Open;
            ref Node node = ref stance.Node;
            if (mover.Flies != Habit.Always && !isBarred && suits && surface is var (cost, speed))
            {
                (node.Ground, node.Cost, node.Speed) = (open, (float)(traits.Cost * cost), (float)speed);
                if (isDeep)
                {
                    node.Ground |= Ground.Swimming;
                    node.Level = (float)Math.Min(height + water - mover.Wade, ceiling - mover.Height);
                    stance.Top = height + water;
                }
                else (node.RiseX, node.RiseY) = ((float)floor.RiseX, (float)floor.RiseY);
            }
            else if (mover.Flies != Habit.Never && (clears || !isBarred) && ceiling - height - water >= mover.Height)
            {
                (node.Ground, node.Cost) = (open | Ground.Flying, mover.Flies == Habit.Always ? 1 : NeededFlightCost);
                node.Level = (float)Math.Min(height + water + mover.Altitude, ceiling - mover.Height);
            }
            return stance;
        }

        private bool IsTooSteep(int x, int y, in Floor floor)
        {
            bool isLimited = !double.IsPositiveInfinity(Mover.SteepestRise);
            double alongX = floor.RiseX, alongY = floor.RiseY, height = floor.Height;
            if (isLimited && alongX == 0 && alongY == 0)
            {
                alongX = SteadyRise(HeightNear(x - 1, y, height), height, HeightNear(x + 1, y, height));
                alongY = SteadyRise(HeightNear(x, y - 1, height), height, HeightNear(x, y + 1, height));
            }
            double most = (isLimited ? Mover.SteepestRise : UsualSteepest) * Terrain.CellSize;
            return alongX * alongX + alongY * alongY > most * most;
        }

        private double HeightNear(int x, int y, double height)
        {
            if (!Terrain.HasCell(x, y)) return height;
            double nearest = Terrain.FloorOf(x, y, 0).Height;
            for (int layer = 1; layer < Terrain.LayersAt(x, y); layer++)
            {
                double other = Terrain.FloorOf(x, y, layer).Height;
                if (Math.Abs(other - height) < Math.Abs(nearest - height)) nearest = other;
            }
            return nearest;
        }

        /// <summary>A floor as the mover finds it.</summary>
        private struct Stance
        {
            public Node Node;

            /// <summary>
            /// The floor itself, and the highest level to step off from: the water's surface for a swimmer.
            /// </summary>
            public double Bed, Top;

            public double Ceiling, Water;

            /// <summary>The edges through which it cannot leave, and those through which it cannot enter.</summary>
            public int Walls, Barriers;
        }
    }
}
