using System;

namespace Wayfare
{
    /// <summary>
    /// The nodes of a body wider than a cell. Each is a square of four narrower nodes, and steps where all four can.
    /// </summary>
    internal sealed class WideNodes : NodeGraph
    {
        private readonly NodeGraph _finer;

        /// <summary>From a node to the two sides of its square, along either axis.</summary>
        private readonly int _back, _ahead;

        private readonly NodeCache<(Node Node, int SharedLinks)> _squares;

        public WideNodes(NodeGraph finer, Mover mover, int width)
            : base(finer.Terrain, mover, width)
        {
            _finer = finer;
            (_back, _ahead) = ((finer.Width - 1) / 2 - (width - 1) / 2, width / 2 - finer.Width / 2);
            _squares = new NodeCache<(Node, int)>(Terrain, mover);
        }

        public override NodeGraph Narrowest => _finer.Narrowest;

        public override Node NodeAt(int x, int y, int layer) => SquareAt(x, y, layer).Node;

        protected override int FindStep(int x, int y, int layer, int direction)
        {
            if ((SquareAt(x, y, layer).SharedLinks & (1 << direction)) == 0) return NoLayer;
            int target = _finer.StepLayer(x, y, layer, direction);
            return NodeAt(x + Directions.X[direction], y + Directions.Y[direction], target).IsOpen ? target : NoLayer;
        }

        private (Node Node, int SharedLinks) SquareAt(int x, int y, int layer)
        {
            if (!_squares.TryGet(x, y, layer, out var square)) _squares.Set(x, y, layer, square = Merge(x, y, layer));
            return square;
        }

        private (Node, int) Merge(int x, int y, int layer)
        {
            Node node = _finer.NodeAt(x, y, layer);
            if (!node.IsOpen) return (node, 0);
            (node.Cost, node.Speed) = (0, float.PositiveInfinity);
            int links = 0b1111;
            for (int corner = 0; corner < 4; corner++)
            {
                int dx = (corner & 1) == 0 ? _back : _ahead, dy = corner < 2 ? _back : _ahead;
                int found = Follow(x + dx, y, Follow(x, y, layer, dx, 0), 0, dy);
                if (found == NoLayer || found != Follow(x, y + dy, Follow(x, y, layer, 0, dy), dx, 0))
                    return (Node.Closed(node.Level), 0);
                Node part = _finer.NodeAt(x + dx, y + dy, found);
                node.Ground |= part.Ground & Ground.Flying;
                (node.Cost, node.Speed) = (Math.Max(node.Cost, part.Cost), Math.Min(node.Speed, part.Speed));
                for (int direction = 0; direction < 4; direction++)
                {
                    if (_finer.StepLayer(x + dx, y + dy, found, direction) == NoLayer) links &= ~(1 << direction);
                }
            }
            return (node, links);
        }

        /// <summary>The layer that joined nodes lead to, so many along one axis.</summary>
        private int Follow(int x, int y, int layer, int dx, int dy)
        {
            int direction = dx > 0 ? 0 : dy > 0 ? 1 : dx < 0 ? 2 : 3;
            for (int i = 0; i < Math.Abs(dx + dy) && layer != NoLayer; i++)
                layer = _finer.JoinedLayer(
                    x + i * Directions.X[direction], y + i * Directions.Y[direction], layer, direction);
            return layer;
        }
    }
}
