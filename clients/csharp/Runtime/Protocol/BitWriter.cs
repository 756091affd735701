using System;
using System.Text;

namespace Wayfare
{
    /// <summary>Writes the codes that a client sends, into a buffer that it keeps.</summary>
    internal sealed class BitWriter
    {
        /// <summary>The largest integer that the protocol carries.</summary>
        public const long LargestInteger = (1L << 53) - 1;

        private byte[] _buffer = new byte[256];
        private int _bits;

        /// <summary>Padded with zeros, and valid until the next write.</summary>
        public ReadOnlySpan<byte> Written => _buffer.AsSpan(0, (_bits + 7) >> 3);

        public void Clear() => _bits = 0;

        /// <summary>
        /// Returns its argument, so that it can stand in the condition that writes what it announces.
        /// </summary>
        public bool Flag(bool value)
        {
            int at = _bits >> 3, used = _bits++ & 7;
            if (at == _buffer.Length) Array.Resize(ref _buffer, 2 * at);
            _buffer[at] = (byte)((used == 0 ? 0 : _buffer[at]) | (value ? 0x80 >> used : 0));
            return value;
        }

        public void Bits(long value, int count)
        {
            while (count-- > 0) Flag(((value >> count) & 1) != 0);
        }

        public void Below(long value, long count)
        {
            int digits = WholeNumbers.Digits(count) - 1;
            long shortCodes = (2L << digits) - count;
            if (value < shortCodes) Bits(value, digits);
            else Bits(value + shortCodes, digits + 1);
        }

        public void Integer(long value)
        {
            Flag(value < 0);
            long size = value < 0 ? -value : value;
            int digits = WholeNumbers.Digits(size);
            Below(digits, BitReader.DigitCounts);
            Bits(size, digits - 1);
        }

        public void Number(double value)
        {
            double steps = value * 256;
            if (Flag(Math.Abs(steps) <= LargestInteger && steps == Math.Floor(steps))) Integer((long)steps);
            else Bits(BitConverter.DoubleToInt64Bits(value), 64);
        }

        public void Bytes(ReadOnlySpan<byte> bytes)
        {
            const int Order = 4;
            long shifted = bytes.Length + (1L << Order);
            Bits(shifted, 2 * WholeNumbers.Digits(shifted) - 1 - Order);
            foreach (byte each in bytes) Bits(each, 8);
        }

        public void Text(string text) => Bytes(Encoding.UTF8.GetBytes(text));

        public void OptionalText(string? text)
        {
            if (Flag(text is not null)) Text(text!);
        }

        public void Point(Point point)
        {
            Number(point.X);
            Number(point.Y);
            if (Flag(point.Z.HasValue)) Number(point.Z.GetValueOrDefault());
        }
    }
}
