using System;
using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>Directions 0 to 3 are east, south, west and north. Direction 4 + d lies between d and d + 1.</summary>
    internal static class Directions
    {
        public static readonly int[] X = { 1, 0, -1, 0, 1, -1, -1, 1 };
        public static readonly int[] Y = { 0, 1, 0, -1, 1, 1, -1, -1 };

        public static int Opposite(int direction) => direction ^ 2;
    }

    [Flags]
    internal enum Ground { Closed = 0, Open = 1, Wet = 2, Swimming = 4, Flying = 8 }

    /// <summary>One place where a mover might be. The server keeps 32-bit floats, so prediction must too.</summary>
    internal struct Node
    {
        public Ground Ground;

        /// <summary>The height at which the body stands, swims or flies, and what that gains across the cell.</summary>
        public float Level, RiseX, RiseY;

        public float Cost, Speed;

        public readonly bool IsOpen => Ground != Ground.Closed;

        public static Node Closed(float level) => new() { Level = level, Cost = 1, Speed = 1 };
    }

    /// <summary>The ways between nodes, on the ground or through the air.</summary>
    internal interface ILinks
    {
        /// <summary>A bit for each direction in which a link leads.</summary>
        int LinksAt(int x, int y, int layer);

        /// <summary>The layer that a straight link leads to, or <see cref="NodeGraph.NoLayer"/>.</summary>
        int StepLayer(int x, int y, int layer, int direction);
    }

    /// <summary>
    /// The nodes and links of a mover of some width. They are worked out when asked for, and the latest are kept.
    /// </summary>
    internal abstract class NodeGraph : ILinks
    {
        public const int NoLayer = -1;

        public readonly ClientTerrain Terrain;
        public readonly int Width;

        protected readonly Mover Mover;

        /// <summary>A byte for each straight direction: the layer that it leads to, plus 1.</summary>
        private readonly NodeCache<int> _steps;

        protected NodeGraph(ClientTerrain terrain, Mover mover, int width)
        {
            (Terrain, Mover, Width) = (terrain, mover, width);
            _steps = new NodeCache<int>(terrain, mover);
        }

        /// <summary>The graph of the same mover if it were one cell wide.</summary>
        public abstract NodeGraph Narrowest { get; }

        public static NodeGraph For(ClientTerrain terrain, Mover mover, int width) => width == 1
            ? new NarrowNodes(terrain, mover)
            : new WideNodes(
                For(terrain, mover, terrain.CellSize < 1 && width > 2 ? width / 2 + 1 : width - 1), mover, width);

        /// <summary>A layer that is not there is closed.</summary>
        public abstract Node NodeAt(int x, int y, int layer);

        public int StepLayer(int x, int y, int layer, int direction)
        {
            if (direction >= 4) return DiagonalLayer(x, y, layer, direction - 4);
            if (layer < 0) return NoLayer;
            if (!_steps.TryGet(x, y, layer, out int steps))
            {
                for (int each = 0; each < 4; each++) steps |= (FindStep(x, y, layer, each) + 1) << (8 * each);
                _steps.Set(x, y, layer, steps);
            }
            return ((steps >> (8 * direction)) & 0xff) - 1;
        }

        public int LinksAt(int x, int y, int layer)
        {
            int links = 0;
            for (int direction = 0; direction < 8; direction++)
            {
                if (StepLayer(x, y, layer, direction) != NoLayer) links |= 1 << direction;
            }
            return links;
        }

        /// <summary>The layer of the neighbour that is linked with this node one way or the other.</summary>
        public int JoinedLayer(int x, int y, int layer, int direction)
        {
            int ahead = StepLayer(x, y, layer, direction);
            if (ahead != NoLayer) return ahead;
            int nextX = x + Directions.X[direction], nextY = y + Directions.Y[direction];
            for (int other = Terrain.LayersAt(nextX, nextY) - 1; other >= 0; other--)
            {
                if (StepLayer(nextX, nextY, other, Directions.Opposite(direction)) == layer) return other;
            }
            return NoLayer;
        }

        protected abstract int FindStep(int x, int y, int layer, int direction);

        private int DiagonalLayer(int x, int y, int layer, int first)
        {
            if (Mover.Movement == Movement.Tiles4) return NoLayer;
            int second = (first + 1) & 3;
            int one =
                StepLayer(x + Directions.X[first], y + Directions.Y[first], StepLayer(x, y, layer, first), second);
            int other =
                StepLayer(x + Directions.X[second], y + Directions.Y[second], StepLayer(x, y, layer, second), first);
            return one == other ? one : NoLayer;
        }
    }

    /// <summary>
    /// Values by node. It is emptied when it is full or the terrain changes, so it allocates only at its first use.
    /// </summary>
    internal sealed class NodeCache<T>
        where T : struct
    {
        private const int UsualSize = 2048;

        private readonly ClientTerrain _terrain;
        private readonly int _size;
        private Dictionary<(int, int, int), T>? _values;
        private int _version;

        public NodeCache(ClientTerrain terrain, Mover mover)
        {
            // It must hold all that lies under one body, or the work would multiply from each width to the next.
            int side = mover.WidthOn(terrain.CellSize) + 4;
            (_terrain, _size) = (terrain, Math.Max(UsualSize, 8 * side * side));
        }

        public bool TryGet(int x, int y, int layer, out T value)
        {
            _values ??= new Dictionary<(int, int, int), T>(UsualSize);
            if (_version != _terrain.Version) _values.Clear();
            _version = _terrain.Version;
            return _values.TryGetValue((x, y, layer), out value);
        }

        /// <summary>Follows a <see cref="TryGet"/> that found nothing.</summary>
        public void Set(int x, int y, int layer, T value)
        {
            if (_values!.Count >= _size) _values.Clear();
            _values[(x, y, layer)] = value;
        }
    }
}
