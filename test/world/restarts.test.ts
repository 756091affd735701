import { expect, test } from "vitest";
import { createRoads, Terrain, typeOfId } from "../../src/index.ts";
import { flat, follow, START, steppedWorld } from "../support/stepped-world.ts";

const TOWN = { maps: { town: { load: flat(400, 20) }, cave: {} } };

async function restart(world, game = TOWN) {
  await world.kill();
  return (await world.start(game)).zones.town;
}

test("onCreate runs once, and what onStart spawns is not doubled", async () => {
  const spawning = (kind) => (zone) => zone.spawn(kind, { at: START });
  const game = { maps: { town: { onCreate: spawning("mule"), onStart: spawning("wolf") } } };
  const world = await steppedWorld(game);
  await world.pass(500);
  expect((await restart(world, game)).entities().map(({ kind }) => kind)).toEqual(["mule", "wolf"]);
});

test("no id is given twice, by two zones or across kills, and its range tells its type", async () => {
  const kinds = { player: { speed: 1, type: "player" }, cart: { speed: 1, type: "vehicle" } };
  const game = { kinds, maps: { town: {}, cave: { boot: true } } };
  const world = await steppedWorld(game);
  const ids = [];
  for (let life = 0; life < 3; life++) {
    for (const zone of Object.values(world.zones)) ids.push(zone.spawn("cart", { at: START }).id);
    await restart(world, game);
  }
  expect([new Set(ids).size, new Set(ids.map(typeOfId))]).toEqual([6, new Set(["vehicle"])]);
});

test("a zone that has used up its ids gets more", async () => {
  const world = await steppedWorld(TOWN);
  const [block] = world.zones.town.simulation.ids.blocks;
  block.next = block.end;
  await world.pass(1200);
  expect(world.zones.town.spawn("wolf", { at: START }).id).toBeGreaterThanOrEqual(block.end);
});

test("a kill loses at most five seconds of a walk, and no change that is a moment old", async () => {
  const world = await steppedWorld(TOWN);
  const mule = world.zones.town.spawn("mule", { at: START });
  mule.travelTo({ x: 390.5, y: 5.5 });
  await world.pass(20_000);
  mule.data.load = "salt";
  world.zones.town.terrain.setBlocked(1, 1, true);
  world.zones.town.data.day = 3;
  await world.pass(200);
  const town = await restart(world);
  expect(town.entity(mule.id).x).toBeGreaterThan(mule.x - 5 * 5);
  expect([town.entity(mule.id).data, town.terrain.isBlocked(1, 1), town.data]).toEqual([
    { load: "salt" },
    true,
    { day: 3 },
  ]);
});

test("an orderly stop saves every position", async () => {
  const world = await steppedWorld(TOWN);
  const mule = world.zones.town.spawn("mule", { at: START });
  mule.travelTo({ x: 390.5, y: 5.5 });
  await world.pass(1700);
  expect(await world.settle(world.node.close())).toEqual([]);
  expect(mule.x).toBeGreaterThan(10);
  expect((await world.store.findEntity(mule.id)).x).toBe(mule.x);
});

test("a far traveller is not rewritten as it goes, and after a kill is where it was", async () => {
  const nodes = [0, 1].map((i) => ({ id: `n${i}`, x: 10.5 + 900 * i, y: 50.5 }));
  const roads = createRoads({ nodes, edges: [{ id: "road", from: "n0", to: "n1", kind: "road" }] });
  const game = { maps: { town: { load: () => ({ terrain: Terrain.flat(1000, 100), roads }) } } };
  const world = await steppedWorld(game);
  const mule = world.zones.town.spawn("mule", { at: nodes[0] });
  mule.travelTo(nodes[1]);
  await world.until(() => world.zones.town.stats.far === 1);
  await world.pass(5000);
  const row = await world.store.findEntity(mule.id);
  await world.pass(30_000);
  expect(await world.store.findEntity(mule.id)).toEqual(row);
  const { x } = mule;
  expect(x).toBeGreaterThan(row.x + 100);
  expect(Math.abs((await restart(world, game)).entity(mule.id).x - x)).toBeLessThan(5 * 5);
});

test("after a restart, a creature on an unloaded map and a logged-out character take orders", async () => {
  const world = await steppedWorld(TOWN);
  const ann = await world.logIn("ann");
  const mule = world.zones.town.spawn("mule", { at: START, owner: "ann" });
  await world.settle(mule.transfer({ map: "cave" }));
  ann.leave();
  await world.pass(500);
  await restart(world);
  for (const id of [ann.id, mule.id])
    await world.settle(world.node.access.order("ann", id, { waypoints: [{ x: 15.5, y: 5.5 }] }));
  await world.pass(15_000);
  expect(await world.store.findEntity(ann.id)).toMatchObject({ x: 15.5, state: "logged-out" });
  expect(await world.store.findEntity(mule.id)).toMatchObject({ x: 15.5, state: "present", zone: "cave" });
});

test("a character whose player does not come back after a kill is logged out, and its creatures stay", async () => {
  const world = await steppedWorld(TOWN);
  await world.logIn("ann");
  world.zones.town.spawn("mule", { at: START, owner: "ann" });
  await world.pass(200);
  const town = await restart(world);
  expect(town.ownedBy("ann")).toHaveLength(2);
  await world.pass(17_000);
  expect(town.ownedBy("ann")).toMatchObject([{ kind: "mule" }]);
});

test("on a changed map edits are kept, everyone is moved out of new walls, and the log says so", async () => {
  const world = await steppedWorld({ maps: { town: { load: flat(12) } } });
  const ann = await world.logIn("ann");
  ann.leave();
  const wolf = world.zones.town.spawn("wolf", { at: { x: 6.5, y: 2.5 } });
  world.zones.town.terrain.setBlocked(10, 10, true);
  await world.pass(500);
  const load = () => ({ terrain: Terrain.fromRows(Array(12).fill("....####....")) });
  const town = await restart(world, { maps: { town: { load } } });
  await world.logIn("ann");
  const inWall = (id) => town.terrain.isBlocked(town.entity(id).x, town.entity(id).y);
  expect([inWall(wolf.id), inWall(ann.id), town.terrain.isBlocked(10, 10)]).toEqual([false, false, true]);
  expect(world.logged).toEqual([`The map has changed: 1 entities were moved out of walls (${wolf.id}).`]);
});

test("a player whose map the game has dropped comes back at the entrance, and its creatures when the map does", async () => {
  const world = await steppedWorld(TOWN);
  const { id } = await world.logIn("ann");
  await world.settle(world.zones.town.entity(id).transfer({ map: "cave" }));
  const mule = world.zones.cave.spawn("mule", { at: START, owner: "ann" });
  await world.settle(world.zones.cave.saved());
  await restart(world, { maps: { town: {} } });
  expect([(await world.logIn("ann")).id, world.whereIs(id)]).toEqual([id, ["town"]]);
  expect(world.logged.join()).toMatch(/has lost the map "cave". Characters that come back .*: 1/);
  await restart(world, { maps: { town: {}, cave: { boot: true } } });
  expect([(await world.logIn("ann")).id, world.whereIs(id), world.whereIs(mule.id)]).toEqual([id, ["town"], ["cave"]]);
});

test("while writes fail, things move but nothing is acknowledged, and afterwards all of it is", async () => {
  const world = await steppedWorld(TOWN);
  const { town } = world.zones;
  const [mule, emigrant] = [0, 1].map(() => town.spawn("mule", { at: START, owner: "ann" }));
  await world.settle(town.spawn("wolf", { at: START }).transfer({ map: "cave" }));
  world.diskFull = true;
  const order = world.node.access.order("ann", mule.id, { waypoints: [{ x: 390.5, y: 5.5 }] });
  const promises = [order, town.saved(), emigrant.transfer({ map: "cave" })];
  const states = promises.map(follow);
  const newcomer = world.knock("bob");
  await world.pass(4000);
  expect([...states.map(({ settled }) => settled), newcomer.client.me]).toEqual([false, false, false, undefined]);
  expect(mule.x).toBeGreaterThan(15);
  expect(world.logged).toEqual([expect.stringMatching(/will be tried again.*disk is full/)]);
  world.diskFull = false;
  await world.settle(Promise.all(promises));
  await world.until(() => newcomer.client.me);
  expect((await restart(world)).entity(mule.id).journey.waypoints).toMatchObject([{ x: 390.5 }]);
});

test("a stop that cannot save names the zones", async () => {
  const world = await steppedWorld(TOWN);
  world.diskFull = true;
  world.zones.town.data.day = 2;
  expect(await world.settle(world.node.close())).toEqual(["town"]);
});

test("so does a stop during which a zone crashes", async () => {
  const world = await steppedWorld(TOWN);
  world.zones.town.simulation.changes.drain = () => {
    throw new Error("broken");
  };
  expect(await world.settle(world.node.close())).toEqual(["town"]);
});

test("data that cannot be stored is refused where it is assigned, and saved() goes on", async () => {
  const world = await steppedWorld(TOWN);
  const { data } = world.zones.town.spawn("mule", { at: START });
  expect(() => Object.assign(data, { think() {} })).toThrow(/data\.think/);
  await expect(world.settle(world.zones.town.saved())).resolves.toBeUndefined();
});
