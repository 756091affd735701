// A chunk's worth of whole numbers, as the differences from what each one's neighbours suggest.
import { CHUNK_COLUMNS, CHUNK_MASK, CHUNK_SIZE } from "../terrain/chunk.ts";
import { type BitReader, within } from "./bits/bit-reader.ts";
import { type BitWriter, digitsOf } from "./bits/bit-writer.ts";

const LARGEST_VALUE = 2 ** 24;
const LARGEST_ORDER = 15;

/** `sloping` suits smooth ground. Otherwise the guess stays between the two neighbours, which suits walls. */
function guess(values: Int32Array, column: number, sloping: boolean): number {
  if (column < CHUNK_SIZE) return column === 0 ? 0 : values[column - 1];
  const above = values[column - CHUNK_SIZE];
  if ((column & CHUNK_MASK) === 0) return above;
  const left = values[column - 1];
  const planar = left + above - values[column - CHUNK_SIZE - 1];
  return sloping ? planar : Math.max(Math.min(left, above), Math.min(planar, Math.max(left, above)));
}

function orderFor(sum: number, count: number): number {
  return Math.min(LARGEST_ORDER, Math.max(0, digitsOf(Math.floor(sum / Math.max(1, count))) - 1));
}

function missesOf(values: Int32Array, sloping: boolean): { misses: Int32Array; count: number; sum: number } {
  const misses = new Int32Array(CHUNK_COLUMNS);
  let count = 0;
  let sum = 0;
  for (let column = 0; column < CHUNK_COLUMNS; column++) {
    misses[column] = values[column] - guess(values, column, sloping);
    if (misses[column] !== 0) count++;
    sum += Math.abs(misses[column]);
  }
  return { misses, count, sum };
}

export function writePlane(out: BitWriter, values: Int32Array): void {
  const anyBits = values.reduce((bits, value) => bits | value, 0);
  if (!out.flag(anyBits !== 0)) return;
  const shift = 31 - Math.clz32(anyBits & -anyBits);
  const reduced = values.map((value) => value >> shift);
  const [level, sloping] = [missesOf(reduced, false), missesOf(reduced, true)];
  const { misses, count, sum } = out.flag(sloping.sum < level.sum) ? sloping : level;
  const runOrder = Math.max(0, orderFor(CHUNK_COLUMNS - count, count + 1) - 1);
  const missOrder = orderFor(sum - count, count);
  for (const setting of [shift, runOrder, missOrder]) out.uint(setting);
  let run = 0;
  for (const miss of misses) {
    if (miss === 0) run++;
    else {
      out.uint(run, runOrder);
      out.flag(miss < 0);
      out.uint(Math.abs(miss) - 1, missOrder);
      run = 0;
    }
  }
  out.uint(run, runOrder);
}

export function readPlane(input: BitReader): Int32Array {
  const values = new Int32Array(CHUNK_COLUMNS);
  if (!input.flag()) return values;
  const sloping = input.flag();
  const [shift, runOrder, missOrder] = [input.uint(0, 24), input.uint(0, LARGEST_ORDER), input.uint(0, LARGEST_ORDER)];
  for (let column = 0; ; column++) {
    const end = column + input.uint(runOrder, CHUNK_COLUMNS - column);
    for (; column < end; column++) values[column] = guess(values, column, sloping);
    if (column === CHUNK_COLUMNS) return values.map((value) => value << shift);
    const miss = (input.flag() ? -1 : 1) * (input.uint(missOrder, 4 * LARGEST_VALUE) + 1);
    values[column] = guess(values, column, sloping) + miss;
    within(Math.abs(values[column]), LARGEST_VALUE);
  }
}
