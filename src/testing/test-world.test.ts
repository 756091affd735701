import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { Terrain } from "../index.ts";
import { defineWorld } from "../server/index.ts";
import { testWorld } from "./index.ts";

const load = () => ({ terrain: Terrain.flat(40, 40) });
const gameOf = (rules = {}) =>
  defineWorld({
    kinds: { hero: { speed: 5, fields: { gold: "integer" } } },
    maps: { town: { load }, crypt: { load, instanced: {}, unloadAfterMs: 2000 } },
    newAccount: { map: "town", kind: "hero", at: { x: 5.5, y: 5.5 } },
    messages: { toServer: { ping: "integer" }, toClient: { pong: "integer" } },
    onMessage: { ping: ({ send }, value) => send("pong", value) },
    services: { bell: { state: () => ({ rung: 0 }), on: { ring: ({ state }) => ++state.rung } } },
    ...rules,
  });

async function start(game = gameOf(), options = undefined) {
  const world = await testWorld(game, options);
  onTestFinished(() => world.close());
  return world;
}

test("a client clicks, steers and is seen, and time passes by exactly what is asked", async () => {
  const world = await start();
  const [ann, bob] = await Promise.all([world.join("ann"), world.join("bob")]);
  expect(await world.settle(ann.me.travelTo({ x: 20.5, y: 5.5 }))).toMatchObject({ reason: "arrived" });
  const { tick } = world.zone("town");
  ann.me.steer(0, 1);
  await world.advance(2000);
  expect(world.zone("town").tick - tick).toBe(40);
  expect(bob.entities.get(ann.me.id).y).toBeGreaterThan(13);
  ann.close();
  await world.until(() => bob.entities.size === 1);
});

test("latency delays a message by its round trip, for the world or for one client", async () => {
  const world = await start(gameOf(), { latencyMs: 400 });
  const [far, near] = [await world.join("far"), await world.join("near", { latencyMs: 0 })];
  const heard = [];
  for (const [i, client] of [far, near].entries()) {
    client.onMessage("pong", (value) => heard.push(value));
    client.send("ping", i);
  }
  await world.advance(399);
  expect(heard).toEqual([1]);
  await world.advance(200);
  expect(heard).toEqual([1, 0]);
  await world.until(() => far.stats.roundTripMs === 400);
});

test("instances, services and timers go on after a restart as a later game, which closes the clients", async () => {
  const world = await start();
  const ann = await world.join("ann");
  const { id } = ann.me;
  world.zone("town").entity(id).setTimer("wage", 60_000);
  expect(await world.settle(world.realm.call("bell", "ring"))).toBe(1);
  await world.settle(world.zone("town").entity(id).transfer({ map: "crypt" }));
  await world.until(() => world.zone("crypt", "ann").entity(id));

  await world.restart(gameOf({ onStart: (zone) => zone.on("timer", ({ entity }) => entity.set("gold", 12)) }));
  expect(ann.closed).toBe(true);
  expect(() => world.zone("crypt", "ann")).toThrow('"crypt#ann" is not loaded');
  const again = await world.join("ann");
  await world.advance(61_000);
  expect([again.me.fields.gold, world.zoneOf(id).instance]).toEqual([12, "ann"]);
  expect(await world.settle(world.realm.call("bell", "ring"))).toBe(2);
});

test("a crash keeps what was saved and loses the rest, and a clean restart keeps both", async () => {
  const world = await start();
  for (const crash of [true, false]) {
    const town = world.zone("town");
    town.data.saved = crash;
    await world.settle(town.saved());
    town.data.unsaved = true;
    await world.restart(undefined, { crash });
    expect(world.zone("town").data).toEqual(crash ? { saved: true } : { saved: false, unsaved: true });
  }
});

const fail = () => {
  throw new Error("Out of straw");
};

test.each([
  ["onJoin", { onJoin: fail }],
  ["onLeave", { onLeave: fail }],
  ["onStart", { onStart: fail }],
  ["a system", { onStart: (zone) => zone.every(500, () => zone.tick === 10 && fail()) }],
  ["a message, after an await", { onMessage: { ping: ({ zone }) => zone.saved().then(fail) } }],
  ["a service", { services: { bell: { state: () => ({}), on: {}, every: { ms: 900, run: fail } } } }],
  ["a map's load", { maps: { town: { load: async () => fail() } } }],
])("an error in %s fails the test, with the game's own line", async (_where, rules) => {
  const play = async () => {
    const world = await testWorld(gameOf(rules));
    onTestFinished(() => world.close().catch(() => {}));
    const ann = await world.join("ann");
    ann.send("ping", 1);
    await world.advance(1000);
    ann.close();
    await world.advance(200);
  };
  await expect(play()).rejects.toMatchObject({
    message: expect.stringContaining("Out of straw"),
    stack: expect.stringMatching(/straw\n +at .*fail .*test-world\.test\.ts/),
  });
});

test("a game that cannot start leaves the store to the one before it", async () => {
  const world = await start();
  world.zone("town").data.harvest = 3;
  await expect(world.restart(gameOf({ onStart: fail }))).rejects.toThrow("Out of straw");
  await expect(world.join("ann")).rejects.toThrow("is down");
  await world.restart();
  expect(world.zone("town").data).toEqual({ harvest: 3 });
});

test("a map that is slow to load takes no simulated time", async () => {
  const world = await start(gameOf({ maps: { town: { load: () => sleep(300).then(load) } } }));
  expect(world.zone("town").tick).toBeLessThan(3);
});

test("a second login closes the first, a wait in vain says why, and a closed world says so", async () => {
  const world = await start();
  const first = await world.join("ann");
  await world.join("ann");
  await world.until(() => first.closed);
  await expect(world.until(() => expect(1).toBe(2), { withinMs: 120 })).rejects.toThrow(/After 120 .*1 to be 2/s);
  await expect(world.settle(new Promise(() => {}), { withinMs: 0 })).rejects.toMatchObject({ code: "timed-out" });
  await expect(world.advance(-1)).rejects.toMatchObject({ code: "invalid-argument" });
  await world.close();
  await expect(world.advance(1)).rejects.toThrow("is closed");
});
