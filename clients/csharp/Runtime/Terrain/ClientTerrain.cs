using System;
using System.Collections.Generic;
using System.Linq;

namespace Wayfare
{
    /// <summary>What has happened to a chunk: a square of terrain 32 m wide.</summary>
    public enum ChunkChange
    {
        /// <summary>It has come into view.</summary>
        Added,

        /// <summary>It was edited.</summary>
        Changed,

        /// <summary>The client has forgotten it.</summary>
        Dropped,
    }

    /// <summary>
    /// The ground that the client has been sent. The rest is void: one blocked floor with no headroom.
    /// </summary>
    public sealed class ClientTerrain
    {
        /// <summary>The side of a chunk, in metres. Chunk (i, j) starts at (32 i, 32 j).</summary>
        public const int ChunkMetres = 32;

        private const int MostOffered = 1024, LargestDeck = 256;

        private readonly Dictionary<long, TerrainTile> _held = new();

        /// <summary>Tiles from before the last welcome, which the zone may name instead of sending them.</summary>
        private readonly Dictionary<long, TerrainTile> _kept = new();

        /// <summary>A metre has 2 to this power cells.</summary>
        private readonly int _fineness;

        /// <summary>The last chunk looked up, since most questions are about neighbouring cells.</summary>
        private (int X, int Y, int Version, Chunk? Chunk) _recent;

        internal ClientTerrain((int X, int Y, int Width, int Height) bounds, double cellSize, ClientTerrain? earlier)
        {
            (Bounds, CellSize) = (bounds, cellSize);
            _fineness = WholeNumbers.Digits((long)(1 / cellSize)) - 1;
            IsSloped = cellSize < 1;
            if (earlier is null) return;
            foreach (TerrainTile tile in earlier.Kept.Concat(InOrder(earlier._held)).TakeLast(MostOffered))
                Put(_kept, tile.X, tile.Y, tile.Hash, tile.Chunks);
        }

        /// <summary>The whole map, in metres.</summary>
        public (int X, int Y, int Width, int Height) Bounds { get; }

        /// <summary>The side of a cell, in metres: 1, 0.5, 0.25 or 0.125.</summary>
        public double CellSize { get; }

        /// <summary>The chunks that it has now.</summary>
        public IEnumerable<(int X, int Y)> Chunks => InOrder(_held).Select(tile => (tile.X, tile.Y));

        /// <summary>Grows with every change, so that what was derived from it can be dropped.</summary>
        internal int Version { get; private set; }

        /// <summary>Whether a body's height may vary within a node.</summary>
        internal bool IsSloped { get; private set; }

        internal IEnumerable<TerrainTile> Kept => InOrder(_kept);

        internal IEnumerable<TerrainTile> Held => InOrder(_held).TakeLast(MostOffered);

        /// <summary>Whether the chunk that holds a place has come.</summary>
        public bool IsKnown(double x, double y) =>
            _held.ContainsKey(Key((int)Math.Floor(x / ChunkMetres), (int)Math.Floor(y / ChunkMetres)));

        /// <summary>How many floors the cell at a place has. It is at least 1.</summary>
        public int FloorCountAt(double x, double y) => LayersAt(CellOf(x), CellOf(y));

        /// <summary>A floor of the cell at a place, counted from the lowest.</summary>
        public Floor FloorAt(double x, double y, int layer) => layer >= 0 && layer < FloorCountAt(x, y)
            ? FloorOf(CellOf(x), CellOf(y), layer)
            : throw new ArgumentOutOfRangeException(nameof(layer), layer, "The cell has no such floor.");

        /// <summary>The highest floor of the cell at a place.</summary>
        public Floor FloorAt(double x, double y) => FloorAt(x, y, FloorCountAt(x, y) - 1);

        /// <summary>Whether the highest floor at a place stops whatever does not fly.</summary>
        public bool IsBlocked(double x, double y) => FloorAt(x, y).IsBlocked;

        internal static bool IsCellSize(double metres) => metres is 1 or 0.5 or 0.25 or 0.125;

        /// <summary>The floors of the ship that the driven entity is aboard.</summary>
        internal static ClientTerrain ReadDeck(FrameEvent news, BitReader input)
        {
            if (!IsCellSize(news.CellSize) || Math.Min(news.X, news.Y) < 1 || Math.Max(news.X, news.Y) > LargestDeck)
                throw WayfareException.Malformed("a deck's size is out of range");
            var deck = new ClientTerrain((0, 0, (int)news.X, (int)news.Y), news.CellSize, null);
            int fineness = deck._fineness;
            int across = (int)Math.Ceiling(news.X / news.CellSize / Chunk.Size);
            int down = (int)Math.Ceiling(news.Y / news.CellSize / Chunk.Size);
            Chunk[] chunks = Chunk.ReadAll(input.Open(news.Body.GetValueOrDefault()), across * down);
            for (int i = 0; i < chunks.Length; i++)
            {
                int x = i % across, y = i / across, tileX = x >> fineness, tileY = y >> fineness;
                if (!deck._held.ContainsKey(Key(tileX, tileY)))
                    deck.Put(deck._held, tileX, tileY, 0, new Chunk[1 << (2 * fineness)]);
                deck._held[Key(tileX, tileY)].Chunks[deck.PlaceInTile(x, y)] = chunks[i];
                deck.IsSloped |= chunks[i].IsSloped;
            }
            return deck;
        }

        internal ChunkChange Apply(FrameEvent news, BitReader input)
        {
            int x = (int)news.X, y = (int)news.Y, count = 1 << (2 * _fineness);
            bool wasHeld = _held.ContainsKey(Key(x, y));
            Version++;
            if (news.Type == EventType.Drop)
            {
                _held.Remove(Key(x, y));
                return ChunkChange.Dropped;
            }
            Chunk[] chunks;
            if (news.Type == EventType.Chunk && news.Body is { } whole)
                chunks = Chunk.ReadAll(input.Open(whole), count);
            else if ((news.Type == EventType.Chunk ? _kept : _held).TryGetValue(Key(x, y), out var old)
                && old.Chunks.Length == count)
                chunks = news.Body is { } patch ? Chunk.Patch(old.Chunks, input.Open(patch)) : old.Chunks;
            else throw WayfareException.Malformed("it builds on a chunk that the client does not have");
            Put(_held, x, y, news.Hash, chunks);
            IsSloped |= chunks.Any(chunk => chunk.IsSloped);
            return wasHeld ? ChunkChange.Changed : ChunkChange.Added;
        }

        internal bool HasCell(int x, int y) =>
            (uint)((x >> _fineness) - Bounds.X) < (uint)Bounds.Width
                && (uint)((y >> _fineness) - Bounds.Y) < (uint)Bounds.Height;

        internal int LayersAt(int x, int y) => ChunkOf(x, y)?.LayersAt(ColumnOf(x, y)) ?? 1;

        internal Floor FloorOf(int x, int y, int layer) => ChunkOf(x, y)?.FloorAt(ColumnOf(x, y), layer) ?? default;

        /// <summary>The height at which the space above a floor ends.</summary>
        internal double CeilingOf(int x, int y, int layer, in Floor floor) => Math.Min(
            floor.Height + floor.Headroom,
            layer + 1 < LayersAt(x, y) ? FloorOf(x, y, layer + 1).Height : double.PositiveInfinity);

        // A long's hash is its halves xored, which would give a whole diagonal the same one.
        private static long Key(int x, int y) => y * 0x1_0000_9E37L + x;

        private static int ColumnOf(int x, int y) => (y & (Chunk.Size - 1)) * Chunk.Size + (x & (Chunk.Size - 1));

        private static IEnumerable<TerrainTile> InOrder(Dictionary<long, TerrainTile> tiles) =>
            tiles.Values.OrderBy(tile => tile.Rank);

        private int CellOf(double metres) =>
            double.IsNaN(metres)
                ? int.MinValue
                : (int)Math.Clamp(Math.Floor(metres / CellSize), int.MinValue, int.MaxValue);

        private int PlaceInTile(int chunkX, int chunkY)
        {
            int mask = (1 << _fineness) - 1;
            return ((chunkY & mask) << _fineness) + (chunkX & mask);
        }

        private void Put(Dictionary<long, TerrainTile> tiles, int x, int y, long hash, Chunk[] chunks)
        {
            Version++;
            int rank = tiles.TryGetValue(Key(x, y), out TerrainTile? old) ? old.Rank : Version;
            tiles[Key(x, y)] = new TerrainTile(x, y, hash, chunks, rank);
        }

        private Chunk? ChunkOf(int x, int y)
        {
            if (!HasCell(x, y)) return null;
            int chunkX = x >> Chunk.Shift, chunkY = y >> Chunk.Shift;
            if (_recent.X == chunkX && _recent.Y == chunkY && _recent.Version == Version) return _recent.Chunk;
            _held.TryGetValue(Key(chunkX >> _fineness, chunkY >> _fineness), out TerrainTile? tile);
            _recent = (chunkX, chunkY, Version, tile?.Chunks[PlaceInTile(chunkX, chunkY)]);
            return _recent.Chunk;
        }
    }

    /// <summary>The chunks of one interest tile, row by row.</summary>
    internal sealed class TerrainTile
    {
        public readonly int X, Y;
        public readonly long Hash;
        public readonly Chunk[] Chunks;

        /// <summary>Orders tiles by when they first came.</summary>
        public readonly int Rank;

        public TerrainTile(int x, int y, long hash, Chunk[] chunks, int rank) =>
            (X, Y, Hash, Chunks, Rank) = (x, y, hash, chunks, rank);
    }
}
