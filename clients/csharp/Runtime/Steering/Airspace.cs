using System;

namespace Wayfare
{
    /// <summary>
    /// The links between nodes as a body finds them whose feet are at one height. Heights are in metres.
    /// </summary>
    internal sealed class Airspace : ILinks
    {
        /// <summary>Metres above its feet that a body in the air still gets onto.</summary>
        private const double Ledge = 1.0 / 8;

        private NavAgent _agent = null!;
        private double _z, _top;
        private (int X, int Y, int Links)? _recent;

        /// <summary>The highest that the feet of a body can get, which are at a height over a place.</summary>
        public static double RoomOver(NavAgent agent, double atX, double atY, double z)
        {
            int width = agent.Nodes.Width;
            int left = agent.NodeOf(atX) - (width - 1) / 2;
            int top = agent.NodeOf(atY) - (width - 1) / 2;
            double room = double.PositiveInfinity;
            for (int i = 0; i < width * width; i++)
            {
                int x = left + i % width, y = top + i / width, layer = LayerBelow(agent, x, y, z + Ledge);
                if (layer != NodeGraph.NoLayer) room = Math.Min(room, RoomAt(agent, x, y, layer));
            }
            return room;
        }

        /// <summary>Sets it up for one step. The body gets onto whatever it could step onto from its floor.</summary>
        public Airspace At(NavAgent agent, double z, double floor)
        {
            (_agent, _z, _top, _recent) = (agent, z, Math.Max(z + Ledge, floor + Math.Min(1, agent.Mover.Climb)), null);
            return this;
        }

        public int LinksAt(int x, int y, int layer)
        {
            if (_recent is { } recent && recent.X == x && recent.Y == y) return recent.Links;
            int links = 0;
            for (int direction = 0; direction < 4; direction++) links |= Leads(x, y, direction) ? 1 << direction : 0;
            for (int a = 0; a < 4 && _agent.Mover.Movement != Movement.Tiles4; a++)
            {
                int b = (a + 1) & 3, both = (1 << a) | (1 << b);
                bool goesRound = (links & both) == both
                    && Leads(x + Directions.X[a], y + Directions.Y[a], b)
                    && Leads(x + Directions.X[b], y + Directions.Y[b], a);
                if (goesRound) links |= 16 << a;
            }
            _recent = (x, y, links);
            return links;
        }

        public int StepLayer(int x, int y, int layer, int direction) => Leads(x, y, direction)
            ? LayerBelow(_agent, x + Directions.X[direction], y + Directions.Y[direction], _top)
            : NodeGraph.NoLayer;

        private static double RoomAt(NavAgent agent, int x, int y, int layer) =>
            agent.Terrain.CeilingOf(x, y, layer, agent.Terrain.FloorOf(x, y, layer)) - agent.Mover.Height;

        /// <summary>
        /// The highest layer of a cell that is at or below a height somewhere, if the mover can be on that.
        /// </summary>
        private static int LayerBelow(NavAgent agent, int x, int y, double top)
        {
            for (int layer = agent.Terrain.LayersAt(x, y) - 1; layer >= 0; layer--)
            {
                Node node = agent.Nodes.Narrowest.NodeAt(x, y, layer);
                double lowest = node.Level - Math.Abs(node.RiseX / 2.0) - Math.Abs(node.RiseY / 2.0);
                if (lowest <= top) return node.IsOpen ? layer : NodeGraph.NoLayer;
            }
            return NodeGraph.NoLayer;
        }

        private bool Leads(int nodeX, int nodeY, int direction)
        {
            ClientTerrain terrain = _agent.Terrain;
            int dx = Directions.X[direction];
            int dy = Directions.Y[direction];
            int width = _agent.Nodes.Width;
            int last = width - 1;
            for (int cell = 0; cell < width * width; cell++)
            {
                int i = cell % width, j = cell / width, x = nodeX + dx - last / 2 + i, y = nodeY + dy - last / 2 + j;
                int layer = LayerBelow(_agent, x, y, _top), from = LayerBelow(_agent, x - dx, y - dy, _top);
                if (layer == NodeGraph.NoLayer || _z > RoomAt(_agent, x, y, layer)) return false;
                if (from != NodeGraph.NoLayer
                    && (terrain.FloorOf(x - dx, y - dy, from).Traits.Walls & (1 << direction)) != 0)
                    return false;
                // A wall between two of its own cells would cut the body in half.
                int inner = (i < last ? 1 : 0) | (j < last ? 2 : 0) | (i > 0 ? 4 : 0) | (j > 0 ? 8 : 0);
                Traits traits = terrain.FloorOf(x, y, layer).Traits;
                if ((traits.Walls & inner) != 0
                    || ((traits.Walls | traits.OneWay) & (1 << Directions.Opposite(direction))) != 0)
                    return false;
            }
            return true;
        }
    }
}
