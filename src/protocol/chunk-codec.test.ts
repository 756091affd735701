import { describe, expect, it } from "vitest";
import { Random } from "../base/random.ts";
import { Terrain } from "../terrain/terrain.ts";
import { decodeChunks, decodePatch, encodeChunks, encodePatch } from "./chunk-codec.ts";

const chunkOf = (cellAt) => Terrain.fromFunction({ x: 0, y: 0, width: 32, height: 32 }, cellAt).store.chunkAt(0, 0);
const columnsOf = (chunk) => new Map(Array.from({ length: 1024 }, (_, column) => [column, chunk.floorsOf(column)]));

describe("terrain on the wire", () => {
  it.each([1, 2, 3])("keeps every property of every floor (seed %i)", (seed) => {
    const random = new Random(seed);
    const traits = [
      {},
      { blocked: true },
      { cost: 2.3, surface: "mud é", headroom: 2.5 },
      { walls: ["east"], oneWay: ["north"], door: "locked", ladder: 3, jumps: [{ dx: -3, dy: 2, dz: 1 }] },
    ];
    const floor = (height) => ({
      ...traits[random.below(4)],
      height,
      rise: { x: random.below(3) * random.between(-0.9, 0.9), y: random.below(2) * -1.5 },
      water: random.next() < 0.2 ? random.between(0, 9) : 0,
    });
    const chunk = chunkOf(() => {
      const height = random.between(-1, 1) * 45 ** seed;
      return random.next() < 0.1 ? [floor(height), floor(height + 4)] : floor(height);
    });
    expect(columnsOf(decodeChunks(encodeChunks([chunk, chunk]), 2)[1])).toEqual(columnsOf(chunk));
    expect(decodePatch(encodePatch(columnsOf(chunk)), 1)).toEqual(columnsOf(chunk));
  });

  it("takes a few bytes for open ground, a house or a slope", () => {
    expect(encodeChunks([chunkOf(() => ({}))]).length).toBeLessThanOrEqual(2);
    expect(encodeChunks([chunkOf((x, y) => ({ blocked: x > 4 && x < 20 && y > 9 && y < 25 }))]).length).toBeLessThan(
      20,
    );
    expect(encodeChunks([chunkOf((x, y) => ({ height: (x + 2 * y) / 8 }))]).length).toBeLessThan(80);
  });
});
