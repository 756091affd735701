// Zones that move between real nodes on simulated machines, where nothing fails but what a test breaks.
import { expect, onTestFinished, test } from "vitest";
import { Terrain, WayfareError } from "../src/index.ts";
import { REST_MS } from "../src/server/cluster/handovers.ts";
import { LEASE_MS } from "../src/server/cluster/run.ts";
import { defineService, defineWorld } from "../src/server/index.ts";
import { GRACE_MS } from "../src/server/store/store.ts";
import { Cluster } from "./machines/cluster.ts";
import { SIMULATED_FAILURE } from "./machines/faulty-store.ts";
import type { Machine } from "./machines/machine.ts";
import { Trial } from "./trial.ts";
import { Device } from "./users/device.ts";

const SEEDS = [1, 2, 3, 4, 5, 6];

/** A gateway and one host, which runs all the maps. `loads` says how busy each is. Once told, a map loads slowly. */
async function start(seed: number, loads: Record<string, number>, more = {}) {
  const diary: string[] = [];
  const trial = new Trial(seed, (line) => diary.push(line));
  const { timeline } = trial;
  trial.phase = "calm";
  const [zones, heard, loading] = [{}, [] as string[], { ms: 0, blocksMs: 0, failsOn: undefined }];
  const load = async (machine: Machine) => {
    machine.outUntilMs.frozen = timeline.nowMs() + loading.blocksMs;
    await new Promise<void>((done) => machine.after(loading.ms, done));
    if (loading.failsOn === machine) throw new Error("The map's file is missing.");
    return { terrain: Terrain.flat(200, 32) };
  };
  const maps = Object.keys(loads);
  const gameFor = (machine: Machine) =>
    defineWorld({
      tickRate: more.tickRate,
      kinds: { hero: { speed: 4 } },
      maps: Object.fromEntries(
        maps.map((map) => [map, { boot: true, load: () => load(machine), pinned: map === more.pinned }]),
      ),
      newAccount: { map: maps[0], kind: "hero", at: { x: 5.5, y: 5.5 } },
      services: more.services,
      messages: { toServer: { say: "text" }, toClient: { kept: "text" } },
      onStart: (zone) => void Object.assign(zones, { [zone.map]: zone }),
      onMessage: {
        say({ character, zone, send }, text) {
          heard.push(text);
          character.data.said = [...(character.data.said ?? []), text];
          if (more.answers) void zone.saved().then(() => send("kept", text));
        },
      },
    });
  const cluster = new Cluster(trial, (_, machine) => gameFor(machine).definition);
  cluster.busyOf = (unit) => loads[unit] ?? 0;
  onTestFinished(() => cluster.store.direct.close());
  const pass = (ms: number) => timeline.pass(ms);
  const until = async (holds: () => unknown, limitMs = 30_000) => {
    const startMs = timeline.nowMs();
    await timeline.pass(limitMs, () => Boolean(holds()));
    expect(holds(), String(holds)).toBeTruthy();
    return timeline.nowMs() - startMs;
  };
  const settle = async (work: Promise<unknown>) => {
    let settled = false;
    work.catch(() => {}).then(() => (settled = true));
    await until(() => settled, 120_000);
    return work;
  };
  const [first, gateway] = [cluster.boot(true), cluster.boot(false)];
  const unitsOn = ({ tenancies }) => [...tenancies.keys()].sort();
  await until(() => Object.keys(zones).length === maps.length);
  await pass(1000);
  async function join(account: string, server = gateway) {
    const { client } = new Device(account, trial, { weather: cluster.weather, anyServer: () => server });
    await until(() => client.me);
    await pass(300);
    return client;
  }
  const moves = () => trial.counts.get("handed over") ?? 0;
  const admin = gateway.node.administer("owner");
  return { trial, cluster, first, gateway, admin, zones, heard, loading, pass, until, settle, join, unitsOn, moves };
}

test.each(SEEDS)("a moved zone keeps every socket, message and order, and pauses briefly (seed %i)", async (seed) => {
  const world = await start(seed, { town: 0 }, { answers: true });
  const { trial, cluster, first, admin, zones, heard, pass, until } = world;
  const [talker, clicker] = [await world.join("ann"), await world.join("bob")];
  const second = cluster.boot(true);
  await pass(2000);
  world.loading.ms = 3000;
  const [said, kept, ends, ticksAtMs] = [[], [], [], []];
  talker.onMessage("kept", (text) => kept.push(text));
  const drained = admin.drain(first.machine.name);
  let goal = { x: 0, y: 0 };
  let lastTick = 0;
  const isOver = () => world.unitsOn(second).length > 0 && talker.tick > lastTick;
  for (let turn = 0; !isOver(); turn++) {
    said.push(`word ${turn}`);
    talker.send("say", `word ${turn}`);
    goal = { x: 10.5 + (turn % 9), y: 20.5 };
    if (world.unitsOn(first).length > 0) lastTick = zones.town.tick + 6;
    if (turn % 2 === 0) ends.push(Object.assign(clicker.me.travelTo(goal), { goal }));
    ticksAtMs[talker.tick] ??= trial.timeline.nowMs();
    await pass(trial.dice.between(15, 60));
  }
  await world.settle(drained);
  const { goal: last } = ends.at(-1);
  expect(await world.settle(ends.at(-1))).toMatchObject({ reason: "arrived", at: last });
  await until(() => kept.length >= said.length);
  expect([heard, kept, zones.town.entity(talker.me.id).data.said]).toEqual([said, said, said]);
  const times = ticksAtMs.filter(Boolean);
  const isFar = cluster.weather.usualMs > 10;
  expect(Math.max(...times.slice(1).map((ms, i) => ms - times[i]))).toBeLessThan(isFar ? 2000 : 1000);
  expect([trial.counts.get("socket"), trial.violation]).toEqual([2, undefined]);
});

test.each(SEEDS)("what a client says during a transfer is heard once and in order (seed %i)", async (seed) => {
  const { trial, zones, heard, pass, until, join } = await start(seed, { town: 0, cave: 0 });
  const client = await join("ann");
  const { id } = client.me;
  const said = [];
  for (const [from, map] of [
    ["town", "cave"],
    ["cave", "town"],
  ]) {
    void zones[from].entity(id).transfer({ map, x: 5.5, y: 5.5 });
    for (let turn = 0; turn < 60; turn++) {
      said.push(`${map} ${turn}`);
      client.send("say", said.at(-1));
      await pass(trial.dice.between(5, 50));
    }
    await until(() => zones[map].entity(id));
  }
  await pass(2000);
  expect([heard, zones.town.entity(id).data.said]).toEqual([said, said]);
});

test("an order for one map is not carried out on the next", async () => {
  const { zones, pass, until, join } = await start(1, { town: 0, cave: 0 });
  const client = await join("ann");
  const { id } = client.me;
  void zones.town.entity(id).transfer({ map: "cave", x: 5.5, y: 5.5 });
  await until(() => !zones.town.entity(id));
  void client.me.travelTo({ x: 50.5, y: 5.5 });
  await pass(3000);
  expect(zones.cave.entity(id)).toMatchObject({ x: 5.5, journey: undefined });
});

test.each(SEEDS)("an order that a client has seen outlives its host and its gateway (seed %i)", async (seed) => {
  const { trial, cluster, first, zones, pass, until, join } = await start(seed, { town: 0 });
  cluster.boot(true);
  const client = await join("ann", first);
  const { id } = client.me;
  await pass(trial.dice.between(2000, 3000));
  const { commit } = first.store;
  first.store.commit = (...values) => new Promise((done) => first.machine.after(300, () => done(commit(...values))));
  client.me.travelTo({ x: 30.5, y: 5.5 }).catch(() => {});
  await until(() => client.me.journey);
  const before = zones.town;
  cluster.kill(first);
  await until(() => zones.town !== before && zones.town.entity(id)?.x === 30.5);
});

test.each(SEEDS)(
  "a killed host's players are back in 3 s, and a stalled host keeps its zones (seed %i)",
  async (seed) => {
    const { trial, cluster, first, pass, until, join } = await start(seed, { town: 0 });
    const client = await join("ann");
    let welcomes = 0;
    client.on("welcome", () => welcomes++);
    cluster.boot(true);
    await pass(trial.dice.between(2000, 3000));
    const runs = trial.counts.get("run begins");
    first.machine.outUntilMs.frozen = trial.timeline.nowMs() + 2500 + 1000 * seed;
    await pass(6000 + 1000 * seed);
    expect([trial.counts.get("run begins"), trial.counts.get("evicted")]).toEqual([runs, undefined]);
    welcomes = 0;
    cluster.kill(first);
    expect(await until(() => welcomes > 0)).toBeLessThan(3000);
  },
);

test("a host that stays stalled loses its zones, though it is still connected", async () => {
  const { trial, cluster, first, pass, until, unitsOn } = await start(1, { town: 0 }, { tickRate: 1 });
  const second = cluster.boot(true);
  await pass(1500);
  first.machine.outUntilMs.frozen = trial.timeline.nowMs() + 60_000;
  expect(await until(() => unitsOn(second).length > 0)).toBeLessThan(LEASE_MS + GRACE_MS + 1500);
});

test("after a move, players are back without waiting for a commit", async () => {
  const { cluster, first, admin, pass, until, settle, join } = await start(1, { town: 0 });
  const client = await join("ann");
  let welcomes = 0;
  client.on("welcome", () => welcomes++);
  const second = cluster.boot(true);
  await pass(1500);
  second.store.commit = () => new Promise(() => {});
  await settle(admin.drain(first.machine.name));
  await until(() => welcomes > 0, 1000);
});

test.each(SEEDS.slice(0, 3))(
  "new hosts are filled, and then no zone moves however the load wavers (seed %i)",
  async (seed) => {
    const usual = { a: 0.4, b: 0.3, c: 0.2, d: 0.1, e: 0.1, f: 0.05 };
    const { trial, cluster, first, pass, unitsOn, moves } = await start(seed, usual, { tickRate: 1 });
    cluster.busyOf = (unit) => usual[unit] * trial.dice.between(0.6, 1.4);
    const hosts = [first, cluster.boot(true), cluster.boot(true)];
    await pass(40_000);
    const shares = hosts.map((host) => unitsOn(host).reduce((sum, unit) => sum + usual[unit], 0));
    expect(Math.min(...shares)).toBeGreaterThan(0.25);
    expect(Math.max(...shares)).toBeLessThan(0.55);
    const made = moves();
    expect(made).toBeLessThan(6);
    await pass(seed === 1 ? REST_MS + 20_000 : 20_000);
    expect(moves()).toBe(made);
  },
);

test("a zone that has moved rests, though the load swings with it, and a pinned one stays", async () => {
  const { cluster, first, pass, unitsOn, moves } = await start(1, { a: 0.1, b: 0.1 }, { tickRate: 1, pinned: "a" });
  const second = cluster.boot(true);
  await pass(15_000);
  expect([unitsOn(first), unitsOn(second)]).toEqual([["a"], ["b"]]);
  // As if the second host had a crowd of its own.
  second.node.host.units.set("crowd", { busy: 0.9, ticks: [], stopping: true });
  await pass(60_000);
  expect(moves()).toBe(1);
});

test("a drained node takes nothing until it is undrained, and the last host is not drained", async () => {
  const services = { bank: defineService({ state: () => ({}), on: {} }) };
  const world = await start(2, { a: 0, b: 0, c: 0 }, { tickRate: 1, services });
  const { cluster, first, gateway, admin, pass, settle, unitsOn } = world;
  const { name } = first.machine;
  await expect(settle(admin.drain(name))).rejects.toThrow(/No other host/);
  await expect(settle(admin.drain(gateway.machine.name))).rejects.toThrow(name);
  const second = cluster.boot(true);
  await pass(1500);
  await settle(admin.drain(name));
  await pass(20_000);
  expect([unitsOn(first), unitsOn(second)]).toEqual([[], ["#service/bank", "a", "b", "c"]]);
  await expect(settle(admin.drain(second.machine.name))).rejects.toThrow(/No other host/);
  await settle(admin.undrain(name));
  await pass(REST_MS);
  expect([unitsOn(first).length, unitsOn(second).length]).toEqual([2, 2]);
  expect((await settle(admin.auditLog())).map(({ action }) => action)).toContain("undrain");
});

test("a zone stays where it runs while no other host can load its map", async () => {
  const { trial, cluster, first, loading, pass, unitsOn } = await start(1, { a: 0, b: 0 }, { tickRate: 1 });
  const second = cluster.boot(true);
  loading.failsOn = second.machine;
  await pass(20_000);
  expect([unitsOn(first), trial.counts.get("run begins")]).toEqual([["a", "b"], 2]);
  expect(trial.violation?.message).toMatch(/loading a map for a move.*file is missing/);
  loading.failsOn = undefined;
  await pass(40_000);
  expect([unitsOn(first).length, unitsOn(second).length]).toEqual([1, 1]);
});

test("a drain passes over a host that cannot load a map, though that is the idlest", async () => {
  const world = await start(1, { a: 0, b: 0, c: 0 }, { tickRate: 1 });
  const { cluster, first, admin, loading, pass, settle, unitsOn } = world;
  const [broken, sound] = [cluster.boot(true), cluster.boot(true)];
  loading.failsOn = broken.machine;
  await pass(1500);
  await settle(admin.drain(first.machine.name));
  await pass(1000);
  expect(unitsOn(sound)).toEqual(["a", "b", "c"]);
});

test.each([1500, 2500, 3500])("a new host is filled though loading a map stalls it for %i ms", async (ms) => {
  const { cluster, loading, unitsOn, until } = await start(1, { a: 0, b: 0 }, { tickRate: 1 });
  loading.blocksMs = ms;
  const second = cluster.boot(true);
  await until(() => unitsOn(second).length > 0);
});

test("the zone that moves for load is one whose players would see nothing begin anew", async () => {
  const { cluster, zones, join, unitsOn, until } = await start(
    1,
    { lair: 0.2, town: 0.15, farm: 0.05 },
    { tickRate: 2 },
  );
  await join("ann");
  zones.lair.spawn("hero", { at: { x: 9.5, y: 9.5 }, persistent: false });
  const second = cluster.boot(true);
  await until(() => unitsOn(second).length > 0);
  expect(unitsOn(second)).toEqual(["town"]);
});

test("frames do not pile up behind an order that the store does not take", async () => {
  const { trial, first, zones, pass, until, join } = await start(1, { town: 0 });
  const client = await join("ann");
  const { commit } = first.store;
  first.store.commit = () => Promise.reject(new WayfareError("store-failed", SIMULATED_FAILURE));
  client.me.travelTo({ x: 190.5, y: 5.5 }).catch(() => {});
  await pass(25_000);
  expect(client.me.journey).toBeUndefined();
  let frames = 0;
  const { receive } = client;
  client.receive = (...values) => {
    frames++;
    receive.apply(client, values);
  };
  first.store.commit = commit;
  await until(() => client.me.journey);
  await pass(500);
  expect(frames).toBeGreaterThan(0);
  expect(frames).toBeLessThan(120);
  await until(() => zones.town.entity(client.me.id).x === 190.5);
  expect([trial.counts.get("socket"), trial.violation]).toEqual([1, undefined]);
});
