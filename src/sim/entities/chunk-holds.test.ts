import { expect, test } from "vitest";
import { Random } from "../../base/random.ts";
import { chunkKey } from "../../terrain/chunk.ts";
import { ChunkHolds } from "./chunk-holds.ts";

const BOUNDS = { x: -160, y: -160, width: 480, height: 480 };

test("holds that have moved about are those that would be taken afresh, and each change is told once", () => {
  const random = new Random(1);
  const told = new Set();
  const holds = new ChunkHolds(BOUNDS, (x, y, held) => {
    expect(told.has(chunkKey(x, y))).toBe(!held);
    if (held) told.add(chunkKey(x, y));
    else told.delete(chunkKey(x, y));
  });
  const discs = [undefined, undefined, undefined];
  for (let round = 0; round < 200; round++) {
    const holder = random.below(discs.length);
    const disc = { x: random.below(12) - 4, y: random.below(12) - 4, radius: [0, 20, 32, 100][random.below(4)] };
    const next = random.below(5) === 0 ? undefined : disc;
    holds.move(discs[holder], next);
    discs[holder] = next;
    const afresh = new ChunkHolds(BOUNDS, () => {});
    for (const each of discs) afresh.move(undefined, each);
    expect(new Set(holds.keys())).toEqual(new Set(afresh.keys()));
    expect(told).toEqual(new Set(afresh.keys()));
  }
});
