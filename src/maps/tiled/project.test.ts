import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fixture, load, objectLayer, refusal, tiledMap, tileRows } from "../../../test/support/maps.ts";
import { loadMap } from "../node.ts";

const PEN = fixture("classes/maps/pen.tmx");
const PROJECT = readFileSync(fixture("classes/farm.tiled-project"), "utf8");

const penAmong = (files, options = {}) =>
  loadMap(readFileSync(PEN), {
    listFolder: (folder) => (folder === "" ? Object.keys(files) : []),
    readFile: (path) => files[path],
    ...options,
  });

test("the project above a map gives defaults to its tiles, layers, objects and itself", async () => {
  const map = await loadMap(PEN);
  expect(tileRows(map)).toEqual(["#...", "#..."]);
  expect([2, 3].map((x) => map.terrain.cellAt(x, 0).cost)).toEqual([3, 1]);
  expect(map.properties).toEqual({ map: "town", x: 0, y: 0 });
  expect(map.portals[0].properties).toEqual({
    mood: "cross",
    to: { map: "town", x: 5, y: 0 },
    back: { map: "town", x: 0, y: 2 },
  });
  expect(map.notes[0]).toMatch(/defaults from .*classes\/farm\.tiled-project/);
  expect((await refusal(loadMap(PEN, { project: false }))).code).toBe("no-collision");
});

test("a project can be named, also as an export of its types", async () => {
  const files = { "types.json": JSON.stringify(JSON.parse(PROJECT).propertyTypes) };
  expect(tileRows(await penAmong(files, { project: "types.json" }))).toEqual(["#...", "#..."]);
  expect((await refusal(penAmong(files, { project: "typos.json" }))).message).toMatch(/project "typos.json" was not/);
});

test("two projects with classes, or a broken one, are an error with the way out", async () => {
  const files = { "a.tiled-project": PROJECT, "b.tiled-project": "{}" };
  expect(tileRows(await penAmong(files))).toEqual(["#...", "#..."]);
  const two = await refusal(penAmong({ ...files, "c.tiled-project": PROJECT }));
  expect([two.code, two.message]).toEqual([
    "ambiguous-project",
    expect.stringContaining('{ project: "c.tiled-project" }'),
  ]);
  expect((await refusal(penAmong({ "a.tiled-project": "" }))).message).toMatch(/is empty.*\{ project: false \}/);
});

test("a class that holds itself is refused", async () => {
  const members = ["left", "right"].map((name) => ({ name, propertyType: "Tree", value: {} }));
  const options = { project: "types.json", readFile: () => JSON.stringify([{ name: "Tree", members }]) };
  const map = tiledMap(1, 1, [objectLayer("Things", [{ type: "Tree" }])]);
  expect((await refusal(load(map, options))).code).toBe("map-too-large");
});
