using System;
using System.Collections.Generic;
using System.Linq;

namespace Wayfare
{
    /// <summary>The floors of 32 × 32 cells, and how they are read. A chunk never changes.</summary>
    internal sealed class Chunk
    {
        public const int Shift = 5, Size = 1 << Shift, Columns = Size * Size;

        private const int MostFloors = 60, LargestValue = 1 << 24, LargestOrder = 15;
        private const double HeightSteps = 64;

        private readonly Traits[] _palette;

        // The lowest floors, with lengths in height steps. A plane of zeros is null.
        private readonly int[]? _indexes, _heights, _waters, _risesX, _risesY;

        /// <summary>Whole columns in place of the planes, where there are several floors or a patch has come.</summary>
        private Floor[]?[]? _columns;

        public Chunk(BitReader input)
        {
            _palette = ReadPalette(input);
            _indexes = ReadPlane(input);
            foreach (int index in _indexes ?? new int[1]) BitReader.Within((uint)index, _palette.Length - 1);
            (_heights, _waters) = (ReadPlane(input), ReadPlane(input));
            if (input.Flag()) (_risesX, _risesY) = (ReadPlane(input), ReadPlane(input));
            IsSloped = _risesX is not null || _risesY is not null;
            foreach (var (column, upper) in ReadColumns(input, Columns))
            {
                BitReader.Within(upper.Length, MostFloors - 1);
                Set(column, upper.Prepend(FloorAt(column, 0)).ToArray());
            }
        }

        public bool IsSloped { get; private set; }

        public static Chunk[] ReadAll(BitReader input, int count)
        {
            var chunks = new Chunk[count];
            for (int i = 0; i < count; i++) chunks[i] = new Chunk(input);
            input.Finish();
            return chunks;
        }

        /// <summary>A tile's chunks with a patch's columns in place of their own.</summary>
        public static Chunk[] Patch(Chunk[] chunks, BitReader input)
        {
            var patched = (Chunk[])chunks.Clone();
            foreach (var (column, floors) in ReadColumns(input, chunks.Length * Columns))
            {
                int nth = column / Columns;
                if (patched[nth] == chunks[nth])
                {
                    patched[nth] = (Chunk)chunks[nth].MemberwiseClone();
                    patched[nth]._columns = (Floor[]?[]?)chunks[nth]._columns?.Clone();
                }
                patched[nth].Set(column % Columns, floors);
            }
            input.Finish();
            return patched;
        }

        public int LayersAt(int column) => _columns?[column]?.Length ?? 1;

        public Floor FloorAt(int column, int layer) => _columns?[column]?[layer] ?? new Floor(
            (_heights?[column] ?? 0) / HeightSteps,
            (_waters?[column] ?? 0) / HeightSteps,
            _palette[_indexes?[column] ?? 0],
            (_risesX?[column] ?? 0) / HeightSteps,
            (_risesY?[column] ?? 0) / HeightSteps);

        private static Traits[] ReadPalette(BitReader input)
        {
            var palette = new Traits[input.UInt(0, Columns * MostFloors)];
            for (int i = 0; i < palette.Length; i++)
                palette[i] = input.Unary(2) switch { 0 => Traits.Open, 1 => Traits.Blocked, _ => new Traits(input) };
            return palette;
        }

        private static int[]? ReadPlane(BitReader input)
        {
            if (!input.Flag()) return null;
            bool isSloping = input.Flag();
            int shift = (int)input.UInt(0, 24);
            int runOrder = (int)input.UInt(0, LargestOrder), missOrder = (int)input.UInt(0, LargestOrder);
            var values = new int[Columns];
            for (int column = 0; ; column++)
            {
                long end = column + input.UInt(runOrder, Columns - column);
                for (; column < end; column++) values[column] = Guess(values, column, isSloping);
                if (column == Columns) break;
                long miss = (input.Flag() ? -1 : 1) * (input.UInt(missOrder, 4 * LargestValue) + 1);
                values[column] = (int)(Guess(values, column, isSloping) + miss);
                BitReader.Within(Math.Abs((long)values[column]), LargestValue);
            }
            for (int column = 0; column < Columns; column++) values[column] <<= shift;
            return values;
        }

        private static int Guess(int[] values, int column, bool isSloping)
        {
            if (column < Size) return column == 0 ? 0 : values[column - 1];
            int above = values[column - Size];
            if (column % Size == 0) return above;
            int left = values[column - 1], planar = left + above - values[column - Size - 1];
            return isSloping ? planar : Math.Clamp(planar, Math.Min(left, above), Math.Max(left, above));
        }

        private static List<(int Column, Floor[] Floors)> ReadColumns(BitReader input, int most)
        {
            Traits[] palette = ReadPalette(input);
            var columns = new List<(int, Floor[])>();
            long count = input.UInt(0, most), column = -1, height = 0;
            bool isSloped = count > 0 && input.Flag();
            while (columns.Count < count)
            {
                column = BitReader.Within(column + input.UInt() + 1, most - 1);
                var floors = new Floor[input.UInt(0, MostFloors - 1) + 1];
                for (int layer = 0; layer < floors.Length; layer++)
                {
                    if (input.Flag()) height += input.Int(7);
                    double water = input.UInt() / HeightSteps;
                    Traits traits = palette[input.Below(palette.Length)];
                    var (riseX, riseY) = isSloped ? (input.Int(), input.Int()) : (0, 0);
                    floors[layer] =
                        new Floor(height / HeightSteps, water, traits, riseX / HeightSteps, riseY / HeightSteps);
                }
                columns.Add(((int)column, floors));
            }
            return columns;
        }

        private void Set(int column, Floor[] floors)
        {
            (_columns ??= new Floor[Columns][])[column] = floors;
            IsSloped |= floors.Any(floor => floor.RiseX != 0 || floor.RiseY != 0);
        }
    }
}
