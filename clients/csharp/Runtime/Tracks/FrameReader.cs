using System;
using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>Reads one zone's frames in turn, and holds the tracks that they correct.</summary>
    internal sealed class FrameReader
    {
        public readonly Welcome Welcome;

        /// <summary>All tracks after the last frame. The finest come last.</summary>
        public readonly List<Track> Tracks = new();

        private const int NumberBits = 10;

        private static readonly Comparer<Track> ByTileAndId =
            Comparer<Track>.Create((a, b) => a.Tile != b.Tile ? a.Tile.CompareTo(b.Tile) : a.Id.CompareTo(b.Id));

        // The first two are kept in order of tile and id, and the third in order of entry.
        private readonly List<Track> _near = new(), _wide = new(), _own = new();

        /// <summary>Near tracks that have entered or changed tile, and have yet to be put in order.</summary>
        private readonly List<Track> _unfiled = new();

        private readonly HashSet<long> _ships = new();
        private FrameEvent[] _events = Array.Empty<FrameEvent>();
        private int _eventCount;
        private long? _number;

        public FrameReader(Welcome welcome) => Welcome = welcome;

        /// <summary>Whether a frame is missing, so that only a fresh one can be read.</summary>
        public bool IsLost { get; private set; }

        public long Tick { get; private set; }

        public bool IsFresh { get; private set; }

        public View? View { get; private set; }

        /// <summary>Those of the last frame.</summary>
        public ReadOnlySpan<FrameEvent> Events => _events.AsSpan(0, _eventCount);

        /// <summary>
        /// False for a frame that cannot be used. The ask numbers the client's last request for a fresh one.
        /// </summary>
        public bool Read(BitReader input, long ask)
        {
            long number = input.Bits(NumberBits);
            bool isFresh = input.Flag();
            long answers = isFresh ? input.UInt() : 0;
            if (number == _number && !IsLost) return false;
            // After a gap the zone may be wrong about the client's terrain, so even a fresh frame must be asked for.
            IsLost = IsLost
                ? answers == 0 || answers != ask
                : _number.HasValue && number != (_number + 1) % (1 << NumberBits);
            if (IsLost) return false;
            (_number, IsFresh) = (number, isFresh);
            Tick = isFresh ? input.Whole() : Tick + (input.UInt() + 1) * Welcome.FrameTicks;
            if (isFresh)
            {
                _near.Clear();
                _wide.Clear();
                _own.Clear();
            }
            if (input.Flag()) View = input.Flag() ? new View(input) : null;
            while (input.Flag()) Enter(new Track(input, Welcome.Kinds, Tick, View?.TileX ?? 0, View?.TileY ?? 0));
            SortIntoTiles();
            if (input.Flag()) ReadBlock(input, _own, 0, _own.Count);
            ReadEvents(input);
            if (input.Flag()) ReadBlock(input, _wide, 0, _wide.Count);
            ReadTiles(input);
            input.Finish();
            GatherTracks();
            return true;
        }

        private static void Insert(List<Track> sorted, Track track)
        {
            int at = sorted.BinarySearch(track, ByTileAndId);
            sorted.Insert(at < 0 ? ~at : at + 1, track);
        }

        private void Enter(Track track)
        {
            if (track.Channel == Channel.Wide) Insert(_wide, track);
            else (track.Channel == Channel.Near ? _unfiled : _own).Add(track);
        }

        /// <summary>
        /// Nothing announces a crossing, since the zone does this too. Few cross in a frame, so the rest keep their
        /// order.
        /// </summary>
        private void SortIntoTiles()
        {
            int kept = 0;
            for (int i = 0; i < _near.Count; i++)
            {
                Track track = _near[i];
                if (TileOf(track) == track.Tile) _near[kept++] = track;
                else _unfiled.Add(track);
            }
            _near.RemoveRange(kept, _near.Count - kept);
            foreach (Track track in _unfiled)
            {
                if (TileOf(track) is not long tile) continue;
                track.Tile = tile;
                Insert(_near, track);
            }
            _unfiled.Clear();
        }

        /// <summary>Null where the view does not cover it.</summary>
        private long? TileOf(Track track)
        {
            Prediction at = track.Motion.Predict(Tick);
            long grains = ClientTerrain.ChunkMetres * Motion.Grains * track.Motion.Steps;
            long x = WholeNumbers.Floor(at.X, grains), y = WholeNumbers.Floor(at.Y, grains);
            return View is { } view && view.Covers(x, y) ? (y << 32) + x : null;
        }

        private void ReadEvents(BitReader input)
        {
            for (_eventCount = 0; input.Flag(); _eventCount++)
            {
                if (_eventCount == _events.Length) Array.Resize(ref _events, 2 * _eventCount + 16);
                (_events[_eventCount] ??= new FrameEvent()).Read(input);
            }
        }

        private void ReadTiles(BitReader input)
        {
            int first = 0, end = 0;
            for (long gap = input.UInt(1); gap > 0; gap = input.UInt(1))
            {
                for (; gap > 0; gap--)
                {
                    first = (int)BitReader.Within(end, _near.Count - 1);
                    while (end < _near.Count && _near[end].Tile == _near[first].Tile) end++;
                }
                ReadBlock(input, _near, first, end - first);
            }
        }

        private void ReadBlock(BitReader input, List<Track> tracks, int first, int members)
        {
            long records = BitReader.Within(input.UInt() + 1, members), rank = -1;
            int order = WholeNumbers.Digits(members / records) - 1;
            for (int i = 0; i < records; i++)
            {
                long skipped = records == 1
                    ? input.Below(members)
                    : ((long)input.Unary(members) << order) + input.Bits(order);
                rank = BitReader.Within(rank + skipped + 1, members - 1);
                MotionReader.ReadRecord(input, tracks[first + (int)rank], Tick);
            }
        }

        private void GatherTracks()
        {
            Tracks.Clear();
            _ships.Clear();
            Gather(_wide, isWide: true);
            Gather(_own, isWide: true);
            Gather(_own, isWide: false);
            Gather(_near, isWide: false);
            // A rider is nowhere without its ship.
            int kept = 0;
            for (int i = 0; i < Tracks.Count; i++)
            {
                if (Tracks[i].Aboard is not long ship || _ships.Contains(ship)) Tracks[kept++] = Tracks[i];
            }
            Tracks.RemoveRange(kept, Tracks.Count - kept);
        }

        private void Gather(List<Track> tracks, bool isWide)
        {
            tracks.RemoveAll(static track => track.IsRemoved);
            foreach (Track track in tracks)
            {
                if (track.IsWide == isWide) Tracks.Add(track);
                if (track.Hull is not null) _ships.Add(track.Id);
            }
        }
    }
}
