import { expect, test } from "vitest";
import { Terrain } from "../../src/index.ts";
import { flat, steppedWorld } from "../support/stepped-world.ts";

const KEEP = ["#######", "#.....#", "#.....#", "#......", "#.....#", "#.....#", "#######"];
/** The middle of the castle, in which new accounts appear. Its north-west corner is at (2, 2). */
const HOME = { x: 5.5, y: 5.5 };
const build = (zone, at) => zone.spawn("castle", { at, carries: Terrain.fromRows(KEEP) });

function onCreate(zone) {
  zone.terrain.setCell(2, 2, { cost: 3 });
  const castle = build(zone, HOME);
  const guard = zone.spawn("wolf", { at: { x: 12.5, y: 5.5 }, partOf: castle });
  const cook = zone.spawn("mule", { at: { x: 4.5, y: 3.5 }, data: { guard: guard.id } });
  const stranger = zone.spawn("wolf", { at: { x: 12.5, y: 9.5 } });
  zone.data.ids = { castle: castle.id, guard: guard.id, cook: cook.id, stranger: stranger.id };
}

const isle = (version) => ({
  generated: { version },
  load: ({ seed, version }) => flat(100 + seed, 100 * version)(),
});
const GAME = { maps: { town: { onCreate }, plain: { boot: true }, isle: isle(1) } };

async function castleWorld() {
  const world = await steppedWorld(GAME);
  const { ids } = world.zones.town.data;
  return { world, ids, castle: world.zones.town.entity(ids.castle) };
}

test.each(["isle:7", "town"])("a castle moves to %s with its parts and all inside, awake or not", async (map) => {
  const { world, ids, castle } = await castleWorld();
  const { town } = world.zones;
  const sleeper = await world.logIn("bob");
  town.entity(sleeper.id).teleport({ x: 6.5, y: 7.5 });
  sleeper.leave();
  const ann = await world.logIn("ann");
  town.entity(ann.id).teleport({ x: 4.5, y: 6.5 });
  town.entity(ids.guard).follow(town.entity(ids.cook), { within: 30, throughWalls: true });
  town.terrain.setBlocked(3, 7, true);

  expect(await world.settle(castle.relocate({ map, x: 45.5, y: 35.5 }))).toEqual({ moved: true });
  await world.pass(1000);
  const there = world.zones[map];
  expect(there.entity(ids.cook)).toMatchObject({ x: 44.5, y: 33.5, data: { guard: ids.guard } });
  expect(there.entity(ids.guard)).toMatchObject({ x: 52.5, y: 35.5, target: { id: ids.cook } });
  expect(town.entity(ids.stranger)).toMatchObject({ x: 12.5, y: 9.5 });
  expect([there.terrain.isBlocked(42, 32), there.terrain.isBlocked(43, 37)]).toEqual([true, true]);
  expect([town.terrain.cellAt(2, 2), town.terrain.isBlocked(3, 7)]).toMatchObject([{ blocked: false, cost: 3 }, false]);
  expect([ann.dismissal, there.entity(ann.id).x, ann.client.terrain.isBlocked(42, 32)]).toEqual([
    undefined,
    44.5,
    true,
  ]);

  await world.kill();
  await world.start(GAME);
  expect((await world.logIn("bob")).id).toBe(sleeper.id);
  expect(world.zones[map].entity(sleeper.id)).toMatchObject({ x: 46.5, y: 37.5 });
  expect(world.logged).toEqual([]);
});

test.each(["plain", "town"])("one who logs in as the castle leaves for %s wakes inside it", async (map) => {
  for (const [headStartMs, readMs] of [
    [0, 0],
    [100, 0],
    [150, 0],
    [0, 300],
    [50, 100],
    [100, 600],
  ]) {
    const { world, castle } = await castleWorld();
    const bob = await world.logIn("bob");
    bob.leave();
    await world.pass(1000);
    // The row is read at once and comes late, so it may tell of a place that the castle has left.
    const { readAccount } = world.store;
    world.store.readAccount = async (account) => {
      const row = await readAccount(account);
      await new Promise((resolve) => world.clock.after(readMs, resolve));
      return row;
    };
    const login = world.logIn("bob");
    world.clock.after(readMs + headStartMs, () => castle.relocate({ map, x: 45.5, y: 35.5 }));
    await login;
    await world.pass(3000);
    expect([world.whereIs(bob.id), world.logged]).toEqual([[map], []]);
    expect(world.zones[map].entity(bob.id)).toMatchObject({ x: 45.5, y: 35.5 });
  }
});

test("a site that is out of bounds or taken refuses, and of two castles bound for one site only one moves", async () => {
  const { world, castle } = await castleWorld();
  const rival = build(world.zones.town, { x: 30.5, y: 30.5 });
  const refusal = (reason) => ({ moved: false, reason });
  expect(await world.settle(castle.relocate({ map: "plain", x: 62, y: 30 }))).toEqual(refusal("out-of-bounds"));
  expect(await world.settle(castle.relocate({ x: 27, y: 27 }))).toEqual(refusal("occupied"));
  const moves = [castle, rival].map((carrier, i) => carrier.relocate({ map: "plain", x: 20 + i, y: 20 }));
  expect(await world.settle(Promise.all(moves))).toEqual([{ moved: true }, refusal("occupied")]);
  expect([rival.removed, world.zones.town.terrain.isBlocked(27, 27)]).toEqual([false, true]);
});

test("a kill at any moment moves a castle whole or not at all, and leaves no room reserved", async () => {
  const found = new Set();
  for (let killAtMs = 0; killAtMs <= 400; killAtMs += 50) {
    const { world, ids, castle } = await castleWorld();
    castle.relocate({ map: "plain", ...HOME });
    await world.pass(killAtMs);
    await world.kill();
    await (await world.start(GAME)).pass(1500);
    const [map] = world.whereIs(ids.castle);
    const other = world.zones[map === "town" ? "plain" : "town"];
    expect([ids.castle, ids.guard, ids.cook].flatMap((id) => world.whereIs(id))).toEqual([map, map, map]);
    expect([world.zones[map].terrain.isBlocked(2, 2), other.terrain.isBlocked(2, 2)]).toEqual([true, false]);
    expect(build(other, HOME).area).toMatchObject({ x: 2, y: 2 });
    found.add(map);
  }
  expect(found).toEqual(new Set(["town", "plain"]));
});

test("a generated map keeps the generator's version of its first visit", async () => {
  const { world, castle } = await castleWorld();
  await world.settle(castle.relocate({ map: "isle:7" }));
  await world.kill();
  await world.start({ maps: { ...GAME.maps, isle: isle(2) } });
  for (const map of ["isle:7", "isle:8"])
    await world.settle(world.zones.town.spawn("wolf", { at: HOME }).transfer({ map }));
  expect(world.zones["isle:7"].terrain.bounds).toMatchObject({ width: 107, height: 100 });
  expect(world.zones["isle:8"].terrain.bounds).toMatchObject({ width: 108, height: 200 });
});
