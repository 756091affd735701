using System;

namespace Wayfare
{
    /// <summary>Bytes a second over the last two seconds, counted in tenths of a second.</summary>
    internal sealed class ByteMeter
    {
        private const int SlotMs = 100, Slots = 20;

        private readonly long[] _bytes = new long[Slots];
        private long _slot = long.MinValue / 2, _total;
        private int _at;

        public double BytesPerSecond => _total * 1000.0 / (SlotMs * Slots);

        public void Advance(double nowMs)
        {
            long slot = (long)Math.Floor(nowMs / SlotMs);
            for (long passed = Math.Min(slot - _slot, Slots); passed > 0; passed--)
            {
                _at = (_at + 1) % Slots;
                (_total, _bytes[_at]) = (_total - _bytes[_at], 0);
            }
            _slot = slot;
        }

        public void Add(int bytes) => (_total, _bytes[_at]) = (_total + bytes, _bytes[_at] + bytes);
    }
}
