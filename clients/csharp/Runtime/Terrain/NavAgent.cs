using System;

namespace Wayfare
{
    /// <summary>A place in metres, and the layer of the node that it is in.</summary>
    internal readonly struct NavPosition
    {
        public readonly double X, Y;
        public readonly int Layer;

        public NavPosition(double x, double y, int layer) => (X, Y, Layer) = (x, y, layer);

        public double DistanceTo(NavPosition other) => Geometry.Length(other.X - X, other.Y - Y);
    }

    /// <summary>
    /// One mover on one terrain, in metres. Whatever its radius, it is a disc of <see cref="Margin"/> among its nodes.
    /// </summary>
    internal sealed class NavAgent
    {
        public readonly Mover Mover;
        public readonly ClientTerrain Terrain;
        public readonly NodeGraph Nodes;
        public readonly double CellSize, Margin;

        /// <summary>Cells by which its nodes are shifted east and south.</summary>
        public readonly double Offset;

        /// <summary>Metres that keep a point which is pushed against a node's far edge inside that node.</summary>
        private const double Inside = 1e-6;

        /// <summary>
        /// How much more a metre of height counts than one of ground, so that a body keeps to its storey.
        /// </summary>
        private const double HeightWeight = 2;

        private readonly double _cellsPerMetre;

        public NavAgent(ClientTerrain terrain, Mover mover)
        {
            (Mover, Terrain, CellSize, _cellsPerMetre) = (mover, terrain, terrain.CellSize, 1 / terrain.CellSize);
            Nodes = NodeGraph.For(terrain, mover, mover.WidthOn(CellSize));
            Offset = Nodes.Width % 2 == 0 ? 0.5 : 0;
            Margin =
                Math.Clamp(mover.Radius / CellSize - (Nodes.Width - 1) / 2.0, 0, CellSize < 1 ? 0.375 : 0.5) * CellSize;
        }

        public int NodeOf(double metres) => (int)Math.Floor(metres * _cellsPerMetre - Offset);

        public double CentreOf(int node) => (node + 0.5 + Offset) * CellSize;

        public Node NodeAt(double x, double y, int layer) => Nodes.NodeAt(NodeOf(x), NodeOf(y), layer);

        public double LevelAt(double x, double y, int layer) => LevelAt(x, y, layer, NodeAt(x, y, layer));

        /// <summary>The height of a body at a place in a node: on a slope, that of the very point.</summary>
        public double LevelAt(double atX, double atY, int layer, Node node)
        {
            if (!Terrain.IsSloped) return node.Level;
            int x = NodeOf(atX), y = NodeOf(atY);
            double cellsX = atX * _cellsPerMetre, cellsY = atY * _cellsPerMetre;
            if (Offset > 0 && CellSize < 1)
            {
                // The node is on a corner, and is named for the north-west of the four cells there.
                NodeGraph cells = Nodes.Narrowest;
                int east = cellsX >= x + 1 ? cells.JoinedLayer(x, y, layer, 0) : NodeGraph.NoLayer;
                if (east != NodeGraph.NoLayer) (x, layer) = (x + 1, east);
                int south = cellsY >= y + 1 ? cells.JoinedLayer(x, y, layer, 1) : NodeGraph.NoLayer;
                if (south != NodeGraph.NoLayer) (y, layer) = (y + 1, south);
                node = cells.NodeAt(x, y, layer);
            }
            return node.Level + (node.RiseX * (cellsX - x - 0.5) + node.RiseY * (cellsY - y - 0.5));
        }

        /// <summary>The layer whose level is nearest a height, open or not.</summary>
        public int LayerNear(double x, double y, double z)
        {
            int nearest = 0;
            for (int layer = Terrain.LayersAt(NodeOf(x), NodeOf(y)) - 1; layer > 0; layer--)
            {
                if (Math.Abs(NodeAt(x, y, layer).Level - z) < Math.Abs(NodeAt(x, y, nearest).Level - z))
                    nearest = layer;
            }
            return nearest;
        }

        /// <summary>
        /// The open layer that a point means: that nearest its height, or else the driest and nearest the mover's.
        /// </summary>
        public int LayerOf(Point point, double moverHeight)
        {
            int best = NodeGraph.NoLayer;
            if (point.Z is double z)
            {
                int named = LayerNear(point.X, point.Y, z);
                return NodeAt(point.X, point.Y, named).IsOpen ? named : best;
            }
            (bool IsWet, double Gap) least = (true, double.PositiveInfinity);
            for (int layer = 0; layer < Terrain.LayersAt(NodeOf(point.X), NodeOf(point.Y)); layer++)
            {
                Node node = NodeAt(point.X, point.Y, layer);
                (bool IsWet, double Gap) rank = ((node.Ground & Ground.Wet) != 0, Math.Abs(node.Level - moverHeight));
                if (node.IsOpen && (rank.IsWet == least.IsWet ? rank.Gap < least.Gap : least.IsWet))
                    (best, least) = (layer, rank);
            }
            return best;
        }

        /// <summary>The nearest place within a metre where the body is clear of every wall.</summary>
        public NavPosition? NearestFree(double x, double y, double z)
        {
            int originX = NodeOf(x), originY = NodeOf(y), own = LayerOf(new Point(x, y, z), z);
            if (own != NodeGraph.NoLayer)
            {
                // Rounding must not move a point that is just touching.
                NavPosition given = new(x, y, own), fitted = FitInto(originX, originY, own, x, y);
                return fitted.DistanceTo(given) < 2 * Inside ? given : fitted;
            }
            NavPosition? best = null;
            double bestGap = double.PositiveInfinity;
            for (int ring = 0; ring <= _cellsPerMetre + 1 && (ring - 1) * CellSize < bestGap; ring++)
            {
                for (int dy = -ring; dy <= ring; dy++)
                {
                    for (int dx = -ring; dx <= ring; dx += Math.Abs(dy) == ring ? 1 : 2 * ring)
                    {
                        double centreX = CentreOf(originX + dx), centreY = CentreOf(originY + dy);
                        int layer = LayerOf(new Point(centreX, centreY, z), z);
                        if (layer == NodeGraph.NoLayer) layer = LayerOf(new Point(centreX, centreY), z);
                        if (layer == NodeGraph.NoLayer) continue;
                        NavPosition place = FitInto(originX + dx, originY + dy, layer, x, y);
                        double across = Geometry.Length(place.X - x, place.Y - y);
                        double gap =
                            Geometry.Length(across, HeightWeight * (NodeAt(centreX, centreY, layer).Level - z));
                        if (gap < bestGap && across <= 1) (best, bestGap) = (place, gap);
                    }
                }
            }
            return best;
        }

        private NavPosition FitInto(int nodeX, int nodeY, int layer, double x, double y)
        {
            double centreX = CentreOf(nodeX), centreY = CentreOf(nodeY), half = CellSize / 2;
            if (Mover.Movement != Movement.Free) return new NavPosition(centreX, centreY, layer);
            int links = Nodes.LinksAt(nodeX, nodeY, layer);
            double Room(int direction) => half - ((links & (1 << direction)) != 0 ? 0 : Margin);
            x = Math.Max(centreX - Room(2), Math.Min(x, centreX + Math.Min(Room(0), half - Inside)));
            y = Math.Max(centreY - Room(3), Math.Min(y, centreY + Math.Min(Room(1), half - Inside)));
            for (int corner = 4; corner < 8; corner++)
            {
                double cornerX = centreX + Directions.X[corner] * half, cornerY = centreY + Directions.Y[corner] * half;
                double gap = Geometry.Length(x - cornerX, y - cornerY);
                if ((links & (1 << corner)) != 0 || gap >= Margin - Inside) continue;
                var (awayX, awayY) = gap > Inside ? (x - cornerX, y - cornerY) : (centreX - cornerX, centreY - cornerY);
                double scale = Margin / Geometry.Length(awayX, awayY);
                (x, y) = (cornerX + awayX * scale, cornerY + awayY * scale);
            }
            return new NavPosition(x, y, layer);
        }
    }
}
