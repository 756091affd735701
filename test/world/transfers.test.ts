import { expect, test } from "vitest";
import { Terrain } from "../../src/index.ts";
import { flat, START, steppedWorld } from "../support/stepped-world.ts";

const door = (x, portal) => ({ name: `door at ${x}`, x, y: 4, width: 2, height: 3, portal });
const ROAD = {
  maps: {
    town: { portals: [door(20, { map: "forest", x: 2.5, y: 5.5 })] },
    forest: { portals: [door(1, { map: "town", x: 21.5, y: 5.5 }), door(30, { map: "cave" })] },
    cave: { entrance: { x: 3.5, y: 3.5 } },
    moon: {},
  },
};

test("a character changes map with its id, data, timers and connection, and only then is the map started", async () => {
  const events = [];
  const hooks = (map) => ({ onJoin: () => events.push(`join ${map}`), onLeave: () => events.push(`leave ${map}`) });
  const onStart = (zone) => {
    zone.spawn("wolf", { at: { x: 12.5, y: 9.5 } });
    zone.on("timer", ({ name }) => events.push(name));
  };
  const world = await steppedWorld({ maps: { town: hooks("town"), cave: { ...hooks("cave"), onStart } } });
  const ann = await world.logIn("ann");
  const character = world.zones.town.entity(ann.id);
  character.data.gold = 7;
  character.setTimer("poison", 2000);
  expect(world.stateOf("cave")).toBeUndefined();
  expect(await world.settle(character.transfer({ map: "cave", x: 9.5, y: 9.5 }))).toEqual({ moved: true });
  await world.until(() => ann.client.entities.size === 2);
  expect(world.whereIs(ann.id)).toEqual(["cave"]);
  expect(world.zones.cave.entity(ann.id)).toMatchObject({ x: 9.5, y: 9.5, data: { gold: 7 } });
  expect(await world.settle(ann.client.me.travelTo({ x: 20.5, y: 20.5 }))).toMatchObject({ reason: "arrived" });
  expect(events).toEqual(["join town", "leave town", "join cave", "poison"]);
  expect([ann.dismissal, world.logged]).toEqual([undefined, []]);
});

test.each([
  ["out-of-bounds", { map: "cave", x: 900, y: 1 }],
  ["no-room", { map: "rock" }],
  ["unavailable", { map: "cave", area: "nowhere" }],
  ["unavailable", { map: "town", area: "nowhere" }],
  ["unavailable", { map: "broken" }],
])("a transfer that is refused as %s (%j) leaves the entity where it was", async (reason, to) => {
  const rock = { load: () => ({ terrain: Terrain.fromRows(["##", "##"]) }) };
  const broken = { load: () => Promise.reject(new Error("no such file")) };
  const world = await steppedWorld({ maps: { town: {}, cave: {}, rock, broken } });
  const mule = world.zones.town.spawn("mule", { at: START, owner: "ann" });
  expect(await world.settle(mule.transfer(to))).toEqual({ moved: false, reason });
  await world.settle(world.zones.town.saved());
  expect([world.whereIs(mule.id), (await world.store.findEntity(mule.id)).zone]).toEqual([["town"], "town"]);
});

test("of two transfers at once, the second is refused as busy", async () => {
  const world = await steppedWorld(ROAD);
  const mule = world.zones.town.spawn("mule", { at: START });
  const results = await world.settle(Promise.all([mule.transfer({ map: "cave" }), mule.transfer({ map: "moon" })]));
  await world.pass(500);
  expect([results, world.whereIs(mule.id)]).toEqual([[{ moved: true }, { moved: false, reason: "busy" }], ["cave"]]);
});

test("a kill at any moment of a transfer leaves the entity in exactly one zone", async () => {
  const game = { maps: { town: {}, cave: { boot: true } } };
  const found = new Set();
  for (let killAtMs = 0; killAtMs <= 400; killAtMs += 25) {
    const world = await steppedWorld(game);
    const mule = world.zones.town.spawn("mule", { at: START, data: { load: "salt" } });
    await world.settle(world.zones.town.saved());
    let told = false;
    mule.transfer({ map: "cave" }).then(() => (told = true));
    await world.pass(killAtMs);
    await world.kill();
    await (await world.start(game)).pass(200);
    const [map, ...others] = world.whereIs(mule.id);
    expect([others, world.zones[map].entity(mule.id).data]).toEqual([[], { load: "salt" }]);
    if (told) expect(map).toBe("cave");
    found.add(map);
  }
  expect(found).toEqual(new Set(["town", "cave"]));
});

test("a player who steps into a portal goes through, and is not sent back by the one it arrives in", async () => {
  const world = await steppedWorld(ROAD);
  const ann = await world.logIn("ann");
  await world.settle(ann.client.me.travelTo({ x: 21, y: 5.5 }));
  await world.pass(3000);
  expect([world.whereIs(ann.id), world.zones.forest.entity(ann.id).x]).toEqual([["forest"], 2.5]);
});

test("a client's journey finds its way through a map that is not loaded, and ends once, at its goal", async () => {
  const world = await steppedWorld(ROAD);
  const ann = await world.logIn("ann");
  const end = await world.settle(ann.client.me.travelTo({ map: "cave", x: 10.5, y: 12.5 }));
  expect(end).toMatchObject({ reason: "arrived", at: { x: 10.5, y: 12.5 } });
  await world.pass(300);
  expect(world.whereIs(ann.id)).toEqual(["cave"]);
  expect(await world.store.journeyEndsOf("ann", 0)).toMatchObject([{ map: "cave", reason: "arrived" }]);
});

test("a journey over three maps goes on through kills, with nobody logged in", async () => {
  const world = await steppedWorld(ROAD);
  const { id } = world.zones.town.spawn("mule", { at: START, owner: "ann" });
  await world.settle(world.zones.town.saved());
  const waypoints = [
    { map: "forest", x: 10.5, y: 30.5 },
    { map: "cave", x: 40.5, y: 3.5 },
  ];
  await world.settle(world.node.access.order("ann", id, { waypoints }));
  for (const map of ["town", "forest", "cave"]) {
    await world.until(() => world.whereIs(id).includes(map));
    await world.pass(1000);
    await world.kill();
    await world.start(ROAD);
  }
  await world.until(async () => (await world.store.journeyEndsOf("ann", 0)).length > 0);
  expect(await world.store.journeyEndsOf("ann", 0)).toMatchObject([{ reason: "arrived", at: { x: 40.5, y: 3.5 } }]);
});

test("a journey ends as no-route where no portal leads on, or its portal is refused", async () => {
  const portals = [door(20, { map: "cave", x: 500, y: 5 }), door(40, { map: "dungeon" })];
  const world = await steppedWorld({ maps: { town: { portals }, cave: {}, moon: {}, dungeon: { instanced: {} } } });
  // The wolf has no owner, and so no instance to go to.
  for (const map of ["moon", "cave", "dungeon"]) {
    const wolf = world.zones.town.spawn("wolf", { at: START });
    expect(await world.settle(wolf.travelTo({ map, x: 3, y: 3 }).done)).toMatchObject({ reason: "no-route" });
    expect(world.whereIs(wolf.id)).toEqual(["town"]);
  }
});

test("an order follows an entity that is changing maps, and a repeat of its key does nothing", async () => {
  const world = await steppedWorld({ maps: { town: {}, cave: { load: flat(200) } } });
  const mule = world.zones.town.spawn("mule", { at: START, owner: "ann" });
  await world.settle(mule.transfer({ map: "cave", ...START }));
  const order = (x, key) => world.settle(world.node.access.order("ann", mule.id, { waypoints: [{ x, y: 5.5 }] }, key));
  const first = await order(150.5, "first");
  await order(8.5, "second");
  expect(await order(150.5, "first")).toEqual(first);
  await world.pass(3000);
  expect([first.map, world.zones.cave.entity(mule.id).x]).toEqual(["cave", 8.5]);
});

test("a creature that is not to be stored leaves no row on the map that it is sent to, also with a timer", async () => {
  const world = await steppedWorld(ROAD);
  const wolf = world.zones.town.spawn("wolf", { at: START, persistent: false });
  wolf.setTimer("howl", 60_000);
  await world.settle(wolf.transfer({ map: "cave" }));
  await world.pass(1000);
  expect([world.whereIs(wolf.id), await world.store.findEntity(wolf.id)]).toEqual([["cave"], undefined]);
});

test.each([0, 50])("what a player is sent during a transfer arrives once and in order (%i ms on)", async (offsetMs) => {
  const sent = [];
  const say = (player, text) => sent.push(text) && player.send("said", text);
  const joined = [];
  const town = {
    onJoin: (player) => joined.push(player),
    onLeave: (player) => say(player, "farewell"),
    onStart: (zone, _ground, players) =>
      zone.every(50, () => [...players.values()].map((each) => say(each, `${zone.tick}`))),
  };
  const cave = { onJoin: (player) => say(player, "welcome") };
  const world = await steppedWorld({ messages: { toClient: { said: "text" } }, maps: { town, cave } });
  const { client } = world.knock("ann");
  const heard = [];
  client.onMessage("said", (text) => heard.push(text));
  await world.pass(1000 + offsetMs);
  const [traveller] = joined;
  await world.settle(traveller.character.transfer({ map: "cave" }));
  await world.pass(1000);
  say(traveller, "through the old handle");
  await world.pass(1000);
  expect(sent.slice(-3)).toEqual(["farewell", "welcome", "through the old handle"]);
  expect([heard, world.logged]).toEqual([sent, []]);
});
