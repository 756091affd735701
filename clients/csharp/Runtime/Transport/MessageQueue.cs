using System;
using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>
    /// Messages that pass from one thread to another. Two buffers take turns, so it allocates only to grow.
    /// </summary>
    internal sealed class MessageQueue
    {
        private readonly object _gate = new();
        private Batch _filling = new(), _draining = new();
        private int _next;

        /// <summary>The bytes that wait.</summary>
        public int Size
        {
            get
            {
                lock (_gate) return _filling.Size;
            }
        }

        public void Add(ReadOnlySpan<byte> message, double atMs = 0)
        {
            lock (_gate)
            {
                Batch batch = _filling;
                int size = batch.Size + message.Length;
                if (size > batch.Bytes.Length) Array.Resize(ref batch.Bytes, Math.Max(size, 2 * batch.Bytes.Length));
                message.CopyTo(batch.Bytes.AsSpan(batch.Size));
                batch.Messages.Add((batch.Size, message.Length, atMs));
                batch.Size = size;
            }
        }

        /// <summary>For one thread at a time. The bytes are valid until the next call.</summary>
        public bool TryTake(out ArraySegment<byte> message, out double atMs)
        {
            if (_next == _draining.Messages.Count)
            {
                _draining.Messages.Clear();
                _draining.Size = _next = 0;
                lock (_gate) (_filling, _draining) = (_draining, _filling);
            }
            bool hasAny = _next < _draining.Messages.Count;
            var (start, length, arrivalMs) = hasAny ? _draining.Messages[_next++] : default;
            (message, atMs) = (new ArraySegment<byte>(_draining.Bytes, start, length), arrivalMs);
            return hasAny;
        }

        private sealed class Batch
        {
            public readonly List<(int Start, int Length, double AtMs)> Messages = new(64);
            public byte[] Bytes = new byte[16_384];
            public int Size;
        }
    }
}
