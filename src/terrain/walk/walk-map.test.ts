import { expect, test } from "vitest";
import { drawRows } from "../../../test/support/grounds.ts";
import { Random } from "../../base/random.ts";
import { Terrain } from "../terrain.ts";
import { readMover } from "./mover.ts";
import { NarrowNodes } from "./narrow-nodes.ts";
import { NodePatch } from "./node-patch.ts";
import { PatchLanes } from "./search-aids.ts";
import { BareChunks } from "./walk-bare.ts";
import { isUniform } from "./walk-lanes.ts";
import { WalkMap } from "./walk-map.ts";

test("the short way to a bare chunk gives what the long way does", () => {
  const random = new Random(3);
  for (const movement of ["free", "tiles-4"]) {
    const rows = drawRows(70, 70, () => "..#^"[random.below(4)]);
    const { store } = Terrain.fromRows(rows, { "^": { height: 0.75 } });
    const [rules, patch] = [readMover({ movement }), new NodePatch()];
    for (let chunk = 0; chunk < 9; chunk++) {
      const place = [chunk % 3, Math.floor(chunk / 3)];
      new NarrowNodes(store, rules, patch).fill(...place);
      const [short, long] = [new BareChunks(store, rules).build(...place), patch.pack(movement === "free")];
      new PatchLanes(patch).drawLanes(long);
      for (const field of ["flags", "links", "lanes", "cheapest", "plain"]) expect(short[field]).toEqual(long[field]);
    }
  }
});

test("mud roughens only the cells round it, across chunk borders too", () => {
  const terrain = Terrain.flat(64, 64);
  const walk = WalkMap.of(terrain.store, readMover());
  terrain.setCell(32, 31, { cost: 4 });
  const rows = drawRows(64, 64, (x, y) => (isUniform(walk.chunkOf(x, y).lanes, x, y) ? "." : "r"));
  const near = (x, y) => Math.abs(x - 32) <= 1 && Math.abs(y - 31) <= 1;
  expect(rows).toEqual(drawRows(64, 64, (x, y) => (near(x, y) ? "r" : ".")));
});

test("a wide mover without diagonals counts a jump by its own grid", () => {
  const terrain = Terrain.flat(20, 20);
  for (let i = 0; i < 25; i++) terrain.setCell(3 + (i % 5), 3 + Math.floor(i / 5), { jumps: [{ dx: 3, dy: 4 }] });
  const walk = WalkMap.of(terrain.store, readMover({ radius: 0.9, movement: "tiles-4" }));
  expect(walk.leapsAt(5, 5, 0)).toEqual([{ x: 8, y: 9, layer: 0, kind: "jump", length: 7 }]);
});
