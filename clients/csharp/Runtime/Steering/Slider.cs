using System;

namespace Wayfare
{
    /// <summary>Slides a body along walls and round solids, in whole units, exactly as the zone does.</summary>
    internal readonly ref struct Slider
    {
        /// <summary>Units by which rounding may shift a place.</summary>
        public const int Slack = 2;

        public readonly ReadOnlySpan<Obstacle> Solids;

        private const int LongestStride = 640, ShortestStride = 8;

        private readonly NavAgent _agent;
        private readonly ILinks _links;

        /// <summary>
        /// Units from the centre of a node to its edge, and those that a body keeps from a closed edge.
        /// </summary>
        private readonly long _half, _margin;

        public Slider(NavAgent agent, ILinks links, ReadOnlySpan<Obstacle> solids = default)
        {
            _agent = agent;
            _links = links;
            Solids = solids;
            _half = (long)(agent.CellSize * Body.Units / 2);
            _margin = Math.Min(_half, (long)Math.Ceiling(agent.Margin * Body.Units) + Slack);
        }

        public Slider WithoutSolids => new(_agent, _links);

        public int NodeOf(long units) => _agent.NodeOf((double)units / Body.Units);

        /// <summary>How far a coordinate is from the centre of its node.</summary>
        public long OffsetOf(long units) => units - (long)(_agent.CentreOf(NodeOf(units)) * Body.Units);

        public int LinksAt(in Body body) => _links.LinksAt(NodeOf(body.X), NodeOf(body.Y), body.Layer);

        /// <summary>Moves the body by up to (dx, dy), and never further.</summary>
        public void Slide(ref Body body, long dx, long dy)
        {
            while (dx != 0 || dy != 0)
            {
                long left = Math.Max(Math.Abs(dx), Math.Abs(dy));
                // A stride ends just over the border of its node, because only that node's walls are looked at.
                long border = Math.Min(ToBorder(body.X, dx, left), ToBorder(body.Y, dy, left));
                long stride =
                    Math.Min(left, Math.Clamp(border, ShortestStride, (long)(LongestStride * _agent.CellSize)));
                long strideX = dx * stride / left, strideY = dy * stride / left;
                TakeStride(ref body, strideX, strideY);
                (dx, dy) = (dx - strideX, dy - strideY);
            }
        }

        /// <summary>
        /// Turns what is left of a move after touching the obstacle along its tangent. False if it does not touch.
        /// </summary>
        private static bool Deflect(in Body from, ref long dx, ref long dy, in Obstacle obstacle)
        {
            long awayX = from.X - obstacle.X, awayY = from.Y - obstacle.Y, gap = awayX * awayX + awayY * awayY;
            long approach = -(awayX * dx + awayY * dy), squared = dx * dx + dy * dy, reach = obstacle.Reach;
            long discriminant = approach * approach - squared * Math.Max(0, gap - reach * reach);
            if (approach <= 0 || discriminant <= 0 || squared == 0) return false;
            long free = approach - WholeNumbers.Root(discriminant), inner = Math.Max(0, reach - 2 * Slack);
            if (free >= squared) return false;
            // To pass by within what rounding explains is not to touch.
            bool endsClear = from.SquaredGap(obstacle.X - dx, obstacle.Y - dy) >= reach * reach;
            if (endsClear && approach * approach <= squared * (gap - inner * inner)) return false;
            long freeX = dx * free / squared;
            long freeY = dy * free / squared;
            long touchX = awayX + freeX;
            long touchY = awayY + freeY;
            long across = touchX * (dy - freeY) - touchY * (dx - freeX);
            long touch = Math.Max(1, touchX * touchX + touchY * touchY);
            (dx, dy) = (freeX - touchY * across / touch, freeY + touchX * across / touch);
            if (dx * dx + dy * dy > squared) (dx, dy) = (dx - Math.Sign(dx), dy - Math.Sign(dy));
            return true;
        }

        private static bool SinksInto(in Body start, in Body end, ReadOnlySpan<Obstacle> obstacles)
        {
            foreach (Obstacle each in obstacles)
            {
                long least = each.Reach - Slack;
                if (end.SquaredGap(each.X, each.Y) < Math.Min(least * least, start.SquaredGap(each.X, each.Y)))
                    return true;
            }
            return false;
        }

        private long ToBorder(long at, long move, long left) =>
            move == 0 ? left : (_half + 1 - Math.Sign(move) * OffsetOf(at)) * left / Math.Abs(move) + 1;

        private void TakeStride(ref Body body, long dx, long dy)
        {
            Body start = body;
            Span<Obstacle> corners = stackalloc Obstacle[4];
            int links = LinksAt(start);
            (dx, dy) = (Clip(links, OffsetOf(start.X), dx), Clip(links >> 1, OffsetOf(start.Y), dy));
            bool isDeflected = false;
            foreach (Obstacle corner in ClosedCorners(start, links, corners))
                isDeflected |= Deflect(start, ref dx, ref dy, corner);
            foreach (Obstacle solid in Solids) isDeflected |= Deflect(start, ref dx, ref dy, solid);
            Enter(ref body, dx, dy);

            // The tangent, or a new node, may have brought another edge into the way.
            (links, dx, dy) = (LinksAt(body), body.X - start.X, body.Y - start.Y);
            body.X = start.X + Clip(links, OffsetOf(body.X) - dx, dx);
            body.Y = start.Y + Clip(links >> 1, OffsetOf(body.Y) - dy, dy);
            if (SinksInto(start, body, Solids)
                || (isDeflected && SinksInto(start, body, ClosedCorners(body, LinksAt(body), corners))))
                body = start;
        }

        /// <summary>
        /// Cuts a move along one axis short of closed edges. Bits 0 and 2 of the links are those ahead and behind.
        /// </summary>
        private long Clip(int links, long offset, long move)
        {
            long room = _half - _margin;
            if (move > 0 && (links & 1) == 0) return Math.Min(move, Math.Max(0, room - offset));
            if (move < 0 && (links & 4) == 0) return Math.Max(move, Math.Min(0, -room - offset));
            return move;
        }

        private Span<Obstacle> ClosedCorners(Body body, int links, Span<Obstacle> found)
        {
            long x = body.X - OffsetOf(body.X), y = body.Y - OffsetOf(body.Y);
            int count = 0;
            for (int corner = 4; corner < 8; corner++)
            {
                if ((links & (1 << corner)) == 0)
                    found[count++] =
                        new Obstacle(x + Directions.X[corner] * _half, y + Directions.Y[corner] * _half, _margin);
            }
            return found[..count];
        }

        /// <summary>Moves link by link, giving up an axis that has none.</summary>
        private void Enter(ref Body body, long dx, long dy)
        {
            int x = NodeOf(body.X), y = NodeOf(body.Y);
            int layer = NodeOf(body.X + dx) == x ? body.Layer : _links.StepLayer(x, y, body.Layer, dx > 0 ? 0 : 2);
            if (layer != NodeGraph.NoLayer) (body.X, body.Layer) = (body.X + dx, layer);
            layer = NodeOf(body.Y + dy) == y
                ? body.Layer
                : _links.StepLayer(NodeOf(body.X), y, body.Layer, dy > 0 ? 1 : 3);
            if (layer != NodeGraph.NoLayer) (body.Y, body.Layer) = (body.Y + dy, layer);
        }
    }
}
