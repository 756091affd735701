using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>What the last drawing showed, for the zone to judge a shot by. All in beats.</summary>
    internal sealed class Seen
    {
        private const int Frames = 4;

        private readonly List<(long Made, long Shown)> _received = new(Frames), _drawn = new(Frames);
        private long? _beat;

        public void Clear()
        {
            _received.Clear();
            _beat = null;
        }

        public void OnFrame(long tick)
        {
            long made = tick * Motion.TickBeats;
            if (_received.Count == Frames) _received.RemoveAt(0);
            _received.Add((made, _beat ?? made));
        }

        public void OnDrawn(double tick)
        {
            _beat = WholeNumbers.Round(tick * Motion.TickBeats);
            _drawn.Clear();
            foreach (var frame in _received) _drawn.Add(frame);
        }

        public void Write(BitWriter output)
        {
            output.Flag(_beat.HasValue);
            if (_beat is not long beat) return;
            output.Integer(beat);
            foreach (var (made, shown) in _drawn)
            {
                output.Flag(true);
                output.Integer(beat - made);
                output.Integer(beat - shown);
            }
            output.Flag(false);
        }
    }
}
