// The first release read voxel scenes as their mirror images, and what it stored stands on that ground.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { defineWorld, startServer } from "../src/server/index.ts";
import { march } from "./fixtures/released/march.ts";
import { folderWith } from "./support/command.ts";
import { load, voxFile, voxModel } from "./support/maps.ts";
import { writtenBy } from "./support/released.ts";

/** A floor of 200 by 200, with one block on it at 150, 3 in the file. */
const floor = Array.from({ length: 200 * 200 }, (_, i) => [i % 200, Math.floor(i / 200), 0, 1]);
const SCENE = voxFile(voxModel([200, 200, 2], [...floor, [150, 3, 1, 1]]));

function releasedStore() {
  const data = folderWith();
  writeFileSync(join(data, "world.sqlite"), writtenBy("0.1.0", "world.sqlite"));
  return data;
}

/** The y of the block, as the zone has it. */
async function serve(data: string, loadScene) {
  const { allAddons, ...game } = march(() => {}).definition;
  let found: number | undefined;
  const onStart = (_, { terrain }) => {
    found = [3, 196].find((y) => terrain.cellAt(150, y).height === 2);
  };
  const maps = { ...game.maps, march: { load: loadScene, onStart } };
  const logger = { info() {}, warn() {}, error() {} };
  await (await startServer({ game: defineWorld({ ...game, maps }), data, port: 0, logger })).close();
  return found;
}

test("a zone that it stored keeps its ground at every start, and a new one is the right way round", async () => {
  const [old, fresh] = [releasedStore(), folderWith()];
  for (const _ of [1, 2]) {
    expect([await serve(old, () => load(SCENE)), await serve(fresh, () => load(SCENE))]).toEqual([3, 196]);
  }
  expect(await serve(old, () => load(SCENE, { voxels: { mirror: false } }))).toBe(196);
});

test("a scene that was loaded beforehand is refused until the game says which way round it is", async () => {
  const data = releasedStore();
  const [unsaid, mirrored] = [await load(SCENE), await load(SCENE, { voxels: { mirror: true } })];
  await expect(serve(data, () => ({ terrain: unsaid.terrain.fork() }))).rejects.toThrow("mirror: true");
  expect(await serve(data, () => mirrored)).toBe(3);
});
