import { expect, test } from "vitest";
import { load, objectLayer, propertyList, tiledMap, tileLayer } from "../../test/support/maps.ts";

const withObjects = (objects, layer = "Objects") =>
  load(
    tiledMap(20, 20, [
      objectLayer(
        layer,
        objects.map((object, id) => ({ id, x: 8, y: 8, ...object })),
      ),
    ]),
    { collision: "none" },
  );

test.each([
  [{ name: "Enemy spawn" }],
  [{ type: "MonsterSpawner" }],
  [{ type: "spawn", name: "Goblin" }],
  [{ type: "spawn", name: "Maggot", width: 160, height: 160 }],
  [{ type: "spawn", properties: propertyList({ monster_id: 7 }) }],
  [{ type: "Spawn", properties: propertyList({ kind: "npc" }) }],
  [{ name: "spawn" }, "Enemies"],
  [{ name: "start" }, "Enemies"],
  [{ name: "Entrance" }, "Monster waves"],
])("%j is a spawn, and not the players'", async (object, layer) => {
  const { spawns, entrances } = await withObjects([object], layer);
  expect([spawns.length, entrances]).toEqual([1, []]);
});

test("the players' spawns come surest first", async () => {
  const names = ["north spawn", "Spawn Point", "Start", "Player"];
  const { entrances } = await withObjects(names.map((name) => ({ name })));
  expect(entrances.map(({ name }) => name)).toEqual(names.toReversed());
});

test.each([
  "playerstart",
  "PLAYERSPAWN",
  "startpoint",
  "info_player_start",
  "Player 1",
  "Spawn",
  "north spawn",
  "Hero",
  "ENTRANCE",
  "entry_point",
])("players start at %s, and not at their house or their chest", async (name) => {
  const house = { name: "PlayerHouse", type: "building", width: 32, height: 32 };
  const { entrances } = await withObjects([
    house,
    { name: "Player chest" },
    { name: "Cave entrance" },
    { name: "Hero statue" },
    { name },
  ]);
  expect(entrances[0].name).toBe(name);
});

test("a property that an old editor kept as the text false says nothing", async () => {
  const { entrances } = await withObjects([{ name: "Spawn", properties: propertyList({ enemy: "false" }) }]);
  expect(entrances).toHaveLength(1);
});

test("a tile layer called start is a spawn", async () => {
  const { entrances } = await load(tiledMap(4, 1, [tileLayer("start", ["0111"])]), { collision: "none" });
  expect(entrances).toMatchObject([{ x: 2.5, y: 0.5 }]);
});

test("doors and portals are places", async () => {
  const objects = [
    { type: "Cellar_Door" },
    { type: "warp", name: "To town" },
    { name: "Gate", properties: propertyList({ door: "shut" }) },
    { name: "Indoors" },
  ];
  expect((await withObjects(objects)).places.map(({ name }) => name)).toEqual(["Cellar Door", "To town", "Gate"]);
});

test("an entrance that is a door or a trigger stays one", async () => {
  const { spawns, places, areas } = await withObjects([
    { name: "Entrance", type: "door" },
    { name: "Entrance", width: 32, height: 32 },
  ]);
  expect([spawns.length, places.length, areas.length]).toEqual([0, 1, 1]);
});
