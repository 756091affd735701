using System;
using System.Collections.Generic;
using System.Text;

namespace Wayfare
{
    /// <summary>A run of whole bytes within a message, in bits from the start of its buffer.</summary>
    internal readonly struct BitRange
    {
        public readonly byte[] Buffer;
        public readonly long Start, End;

        public BitRange(byte[] buffer, long start, long end) => (Buffer, Start, End) = (buffer, start, end);
    }

    /// <summary>
    /// Reads the protocol's codes. Whatever the bytes, it returns a value in range or throws "malformed-message".
    /// </summary>
    internal sealed class BitReader
    {
        /// <summary>The most items of a list.</summary>
        public const int LongestList = 65_536;

        /// <summary>A whole number has from 0 to 53 binary digits.</summary>
        public const int DigitCounts = 54;

        private const int MostGolombDigits = 48;

        private byte[] _buffer = Array.Empty<byte>();
        private long _position, _end;

        public static long Within(long value, long most) =>
            value <= most ? value : throw WayfareException.Malformed("a number is out of range");

        public BitReader Open(BitRange range)
        {
            (_buffer, _position, _end) = (range.Buffer, range.Start, range.End);
            return this;
        }

        public long Bits(int count)
        {
            Need(count);
            long value = 0;
            while (count > 0)
            {
                int left = 8 - (int)(_position & 7), taken = Math.Min(left, count);
                value = (value << taken) | (long)((_buffer[_position >> 3] >> (left - taken)) & ((1 << taken) - 1));
                _position += taken;
                count -= taken;
            }
            return value;
        }

        public bool Flag()
        {
            Need(1);
            return (_buffer[_position >> 3] & (0x80 >> (int)(_position++ & 7))) != 0;
        }

        public int Unary(int most)
        {
            int value = 0;
            while (Flag()) Within(++value, most);
            return value;
        }

        public long UInt(int order = 0, long most = long.MaxValue)
        {
            int digits = order;
            while (!Flag()) Within(++digits, MostGolombDigits);
            return Within((1L << digits) + Bits(digits) - (1L << order), most);
        }

        public long Int(int order = 0)
        {
            long folded = UInt(order);
            return folded % 2 == 1 ? (folded + 1) / 2 : -folded / 2;
        }

        public long Below(long count)
        {
            if (count < 1) throw WayfareException.Malformed("it names one of none");
            int digits = WholeNumbers.Digits(count) - 1;
            long shortCodes = (2L << digits) - count, start = Bits(digits);
            return start < shortCodes ? start : 2 * start + Bits(1) - shortCodes;
        }

        public long Whole()
        {
            int digits = (int)Below(DigitCounts);
            return digits <= 1 ? digits : (1L << (digits - 1)) + Bits(digits - 1);
        }

        public (long X, long Y) Ring(long ring)
        {
            if (ring == 0) return (0, 0);
            long place = Below(8 * ring), half = place % (4 * ring), sign = place < 4 * ring ? 1 : -1;
            return (sign * Math.Min(ring, 3 * ring - half), sign * Math.Min(ring, half - ring));
        }

        public (long X, long Y) Pair(int order) => Ring(UInt(order));

        public (long X, long Y) Shift()
        {
            int code = Unary(4);
            return Ring(code < 4 ? (code + 1) % 4 : 4 + UInt(1));
        }

        public long Integer() => Flag() ? -Whole() : Whole();

        public long? OptionalInteger() => Flag() ? Integer() : null;

        public double Number()
        {
            if (Flag()) return Integer() / 256.0;
            double value = BitConverter.Int64BitsToDouble(Bits(64));
            return double.IsFinite(value) ? value : throw WayfareException.Malformed("a number is not finite");
        }

        public double? OptionalNumber() => Flag() ? Number() : null;

        /// <summary>Passes over a value of bytes, so that another reader can open it later without a copy.</summary>
        public BitRange Body()
        {
            long bits = 8 * UInt(4);
            Need(bits);
            _position += bits;
            return new BitRange(_buffer, _position - bits, _position);
        }

        public byte[] Bytes()
        {
            BitRange body = Body();
            var bytes = new byte[(body.End - body.Start) / 8];
            _position = body.Start;
            for (int i = 0; i < bytes.Length; i++) bytes[i] = (byte)Bits(8);
            return bytes;
        }

        public string Text() => Encoding.UTF8.GetString(Bytes());

        public Point Point() => new(Number(), Number(), OptionalNumber());

        public Point Waypoint() => new(Number(), Number(), OptionalNumber(), Flag() ? Text() : null);

        /// <summary>Whether a list of which so many items have been read has another.</summary>
        public bool HasItem(int read) =>
            read <= LongestList ? Flag() : throw WayfareException.Malformed($"a list has over {LongestList} items");

        public List<T> List<T>(Func<BitReader, T> readItem)
        {
            var items = new List<T>();
            while (HasItem(items.Count)) items.Add(readItem(this));
            return items;
        }

        /// <summary>Only padding may be left.</summary>
        public void Finish()
        {
            long left = _end - _position;
            if (left >= 8 || Bits((int)left) != 0) throw WayfareException.Malformed("it goes on past its end");
        }

        /// <summary>Passes on what has just been read, once it is known that nothing follows it.</summary>
        public T Last<T>(T read)
        {
            Finish();
            return read;
        }

        private void Need(long bits)
        {
            if (bits > _end - _position) throw WayfareException.Malformed("it is cut short");
        }
    }
}
