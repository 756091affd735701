import { expect, test } from "vitest";
import { Terrain } from "../../../terrain/terrain.ts";
import { sampleGround } from "./charts.ts";

const observing = (terrain) => ({ loaded: { terrain }, nowMs: Date.now, giveWay: async () => {} });
const gridOf = (spacing, side) => ({ x: 0.5, y: 0.5, spacing, columns: side, rows: side });

test("a picture is exact, and leaves in memory only the chunks that were there", async () => {
  const terrain = Terrain.fromFunction({ x: 0, y: 0, width: 100, height: 100 }, (x, y) => ({ height: x + y / 4 }));
  terrain.cellAt(40, 40);
  const before = [...terrain.store.loadedKeys()];
  const { heights, ground } = await sampleGround(observing(terrain), gridOf(40, 4));
  expect(heights.slice(4, 7)).toEqual([10, 50, 90]);
  expect(ground.slice(4, 8)).toEqual([0, 0, 0, -1]);
  expect([...terrain.store.loadedKeys()]).toEqual(before);
});

test("a picture of a vast map makes a bounded number of chunks, and holds one row of them at a time", async () => {
  const { source } = Terrain.flat(128_000, 128_000).store;
  let [made, mostHeld] = [0, 0];
  const terrain = Terrain.fromSource({
    ...source,
    makeChunk(x, y) {
      made++;
      mostHeld = Math.max(mostHeld, terrain.store.loadedCount);
      return source.makeChunk(x, y);
    },
  });
  await sampleGround(observing(terrain), gridOf(512, 258));
  expect([made, mostHeld]).toEqual([64 * 64, 63]);
});
