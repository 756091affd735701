import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Random } from "../../base/random.ts";
import { BitReader, decode } from "./bit-reader.ts";
import { BitWriter, bitsAt, encode } from "./bit-writer.ts";

const small = fc.integer({ min: -300, max: 300 });
const large = fc.integer({ min: -(2 ** 40), max: 2 ** 40 });
const signed = fc.oneof(small, large);

describe("the bit codes", () => {
  it("read back what was written, at any bit offset", () => {
    const values = fc.tuple(fc.nat(7), signed, signed, fc.nat(9), fc.maxSafeNat(), fc.uint8Array());
    const roundTrip = fc.property(values, ([offset, x, y, order, whole, bytes]) => {
      const count = Math.abs(x) + Math.abs(y) + 1;
      const message = encode((out) => {
        out.bits(0, offset);
        out.int(x, order);
        out.pair(x, y, order);
        out.below(Math.abs(x), count);
        out.whole(whole);
        out.bytes(bytes);
      });
      const read = decode(message, (input) => [
        input.bits(offset),
        input.int(order),
        input.pair(order),
        input.pairY,
        input.below(count),
        input.whole(),
        input.bytes(),
      ]);
      expect(read).toEqual([0, x, x, y, Math.abs(x), whole, bytes]);
    });
    fc.assert(roundTrip, { seed: 1, numRuns: 1000 });
  });

  it("refuse a message that is cut short, endless or padded", () => {
    const malformed = expect.objectContaining({ code: "malformed-message" });
    expect(() => new BitReader(new Uint8Array(1)).bits(9)).toThrow(malformed);
    expect(() => new BitReader(new Uint8Array(64)).uint()).toThrow(malformed);
    expect(() => decode(new Uint8Array(2), (input) => input.flag())).toThrow(malformed);
  });
});

it("a run of bits is copied whole, from any offset to any other, over what was there", () => {
  const random = new Random(1);
  const source = new BitWriter();
  for (let i = 0; i < 200; i++) source.bits(random.below(256), 8);
  const out = new BitWriter();
  for (let round = 0; round < 500; round++) {
    const [before, start] = [random.below(16), random.below(16)];
    const end = start + random.below(round % 2 ? 48 : 1500);
    const expected = new BitWriter();
    out.rewind();
    for (const writer of [out, expected]) writer.bits(2 ** before - 1, before);
    out.append({ source, start, end });
    for (let at = start; at < end; at++) expected.bits(bitsAt(source.buffer, at, 1), 1);
    expect(out.length).toBe(expected.length);
    expect(out.finish()).toEqual(expected.finish());
  }
});

it("a Golomb code of any length is read whole at any offset, and refused without its last byte", () => {
  for (let digits = 0; digits < 30; digits++) {
    for (let trial = 0; trial < 24; trial++) {
      const [offset, order, value] = [trial % 8, trial % 11, 2 ** digits - (trial % 2)];
      const message = encode((out) => {
        out.bits(0, offset);
        out.uint(value, order);
      });
      const input = new BitReader(message, offset);
      expect(input.uint(order)).toBe(value);
      input.finish();
      expect(() => new BitReader(message.subarray(0, -1), offset).uint(order)).toThrow("cut short");
    }
  }
});
