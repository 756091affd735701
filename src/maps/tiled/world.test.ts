import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { fixture, load, refusal, tiledMap, tileLayer, tileRows } from "../../../test/support/maps.ts";
import { loadMap } from "../node.ts";

const collision = { layer: "Collision" };

function worldOnDisk(world, maps) {
  const folder = mkdtempSync(join(tmpdir(), "wayfare-world-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, map] of Object.entries({ ...maps, "all.world": world })) {
    writeFileSync(join(folder, name), JSON.stringify(map));
  }
  return join(folder, "all.world");
}

test("maps keep their own sizes, lie on whole tiles, and have void between them", async () => {
  const map = await loadMap(fixture("shire.world"), { collision });
  expect(map.tiles).toEqual({ x: -8, y: 0, width: 16, height: 7 });
  expect(tileRows(map)).toEqual([
    "...##...########",
    "...#....########",
    "...........##...",
    "...........#....",
    "................",
    "########........",
    "########........",
  ]);
  expect(map.spawns).toMatchObject([
    { x: -7.5, y: 0.5, level: "village.tmx" },
    { x: 0.5, y: 2.5, level: "village.tmj" },
  ]);
  expect(map.notes).toContain('"village.tmj" was moved by 1 px to lie on whole tiles.');
});

test("one map can be picked, in its own coordinates", async () => {
  const map = await loadMap(fixture("shire.world"), { collision, level: "VILLAGE.tmx" });
  expect(map.tiles).toEqual({ x: 0, y: 0, width: 8, height: 5 });
  const error = await refusal(loadMap(fixture("shire.world"), { collision, level: "village" }));
  expect(error).toMatchObject({
    code: "ambiguous-level",
    message: expect.stringContaining('{ level: "village.tmj" }'),
  });
});

test("patterns place maps by their names", async () => {
  const part = (row) => tiledMap(2, 1, [tileLayer("Collision", [row])]);
  const patterns = [{ regexp: "m-(\\d+)-(\\d+)\\.tmj", multiplierX: 32, multiplierY: 16, offsetX: -32 }];
  const map = await loadMap(worldOnDisk({ patterns }, { "m-0-0.tmj": part("10"), "m-1-0.tmj": part("01") }));
  expect([map.tiles.x, tileRows(map)]).toEqual([-2, ["#..#"]]);
  expect((await refusal(load({ patterns }))).code).toBe("unsupported-map");
  const supplied = { listFolder: () => ["m-1-0.tmj", "notes.txt"], readFile: () => JSON.stringify(part("01")) };
  expect(tileRows(await load({ patterns }, supplied))).toEqual([".#"]);
  const endless = worldOnDisk({ patterns: [{ regexp: "(a+)+b" }] }, {});
  expect((await refusal(loadMap(endless))).message).toContain("no repeated group");
});

test("isometric maps join where the editor draws them", async () => {
  const part = tiledMap(2, 2, [tileLayer("Collision", ["10", "00"])], { orientation: "isometric", tilewidth: 32 });
  const maps = [
    { fileName: "a.tmj", x: -32, y: 0 },
    { fileName: "a.tmj", x: 0, y: 16 },
  ];
  expect(tileRows(await loadMap(worldOnDisk({ maps }, { "a.tmj": part })))).toEqual(["#.#.", "...."]);
});
