// Several hosts on one store and bus, in simulated time and with zones that do nothing.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Terrain } from "../../terrain/terrain.ts";
import type { Bus } from "../bus/bus.ts";
import { LocalBus } from "../bus/local-bus.ts";
import { defineWorld } from "../define-world.ts";
import { systemClock } from "../platform/clock.ts";
import { Log } from "../platform/log.ts";
import { openMemoryStore } from "../store/memory-store.ts";
import { Host } from "./host.ts";
import { type Launcher, LEASE_MS } from "./run.ts";

const MAPS = ["a", "b", "c", "d", "e", "f"];
const { definition: world } = defineWorld({
  kinds: { player: { speed: 1 } },
  maps: Object.fromEntries(MAPS.map((map) => [map, { boot: true, load: () => ({ terrain: Terrain.flat(8, 8) }) }])),
  newAccount: { map: "a", kind: "player" },
});
const clock = { ...systemClock, nowMs: () => Date.now() };
const pass = (ms: number) => vi.advanceTimersByTimeAsync(ms);

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

async function threeHosts() {
  const sharedStore = await openMemoryStore(Date.now);
  const sharedBus = new LocalBus((error) => expect.unreachable(String(error)));

  function addHost(name: string) {
    const reaches = { store: true, bus: true };
    const seen = { calls: [] as string[], logs: [] as string[], starts: 0, saves: 0 };
    const call = (method: string, args: unknown[]) => {
      seen.calls.push(method);
      return reaches.store ? sharedStore[method](...args) : Promise.reject(new Error("The store is away."));
    };
    const store = new Proxy(sharedStore, {
      get:
        (_, method: string) =>
        (...args: unknown[]) =>
          call(method, args),
    });
    const bus: Bus = {
      publish: (subject, message) => reaches.bus && sharedBus.publish(subject, message),
      subscribe: (subject, listener) => sharedBus.subscribe(subject, (message) => reaches.bus && listener(message)),
    };
    const launch: Launcher = (_lease, onEvent) => {
      seen.starts++;
      clock.after(0, () => onEvent({ type: "ready" }));
      return {
        stop(save) {
          if (save) seen.saves++;
          onEvent({ type: "end", how: "stopped" });
        },
      };
    };
    const log = new Log(({ message }) => seen.logs.push(message), clock);
    const host = new Host(
      { world, clock, store, bus, log },
      { name, launch, threads: 1, alone: false, game: { id: "", mismatch: undefined } },
    );
    return { host, reaches, seen };
  }

  for (const host of ["x", "y", "z"]) await sharedStore.heartbeat({ host, load: 0, ttlMs: LEASE_MS, draining: false });
  const nodes = [];
  for (const name of ["x", "y", "z"]) {
    nodes.push(addHost(name));
    void nodes.at(-1).host.start();
    await pass(300);
  }
  await pass(3000);
  const shares = () =>
    nodes.map(({ host }) => [...host.units.values()].filter(({ state }) => state === "running").length);
  expect(shares()).toEqual([2, 2, 2]);
  return { nodes, shares, sharedStore };
}

test("a host without the store stops its zones before the others take them, which is within 7 s", async () => {
  const { nodes, shares } = await threeHosts();
  nodes[0].reaches.store = false;
  for (let ms = 0; ms < 7000; ms += 10) {
    await pass(10);
    expect(shares().reduce((sum, share) => sum + share)).toBeLessThanOrEqual(MAPS.length);
  }
  expect(shares()).toEqual([0, 3, 3]);
});

test("a host that drains has handed its zones over within a beat", async () => {
  const { nodes, shares } = await threeHosts();
  const unsaved = nodes[0].host.drain();
  await pass(1000);
  expect(await unsaved).toEqual([]);
  expect([shares(), nodes[0].seen.saves]).toEqual([[0, 3, 3], 2]);
});

test("a host without the bus saves its zones and hands them over, and takes zones again when it is back", async () => {
  const { nodes, shares } = await threeHosts();
  nodes[0].reaches.bus = false;
  await pass(8000);
  expect([shares(), nodes[0].seen.saves]).toEqual([[0, 3, 3], 2]);
  nodes[0].reaches.bus = true;
  await pass(3000);
  void nodes[1].host.drain();
  await pass(1100);
  expect(shares()).toEqual([3, 0, 3]);
});

test("no zone moves while the bus is away for all, though they come back one by one", async () => {
  const { nodes } = await threeHosts();
  for (const { reaches } of nodes) reaches.bus = false;
  await pass(20_000);
  for (const { reaches } of nodes) {
    reaches.bus = true;
    await pass(400);
  }
  await pass(10_000);
  expect(nodes.map(({ seen }) => seen.starts)).toEqual([2, 2, 2]);
});

test("when the bus goes away for all, the hosts do not besiege the store with questions about each other", async () => {
  const { nodes } = await threeHosts();
  for (const { reaches } of nodes) reaches.bus = false;
  await pass(6000);
  expect(nodes.flatMap(({ seen }) => seen.calls)).not.toContain("evictHost");
});

test("the first host to find the store again leaves the others their zones", async () => {
  const { nodes, shares } = await threeHosts();
  for (const { reaches } of nodes) reaches.store = false;
  await pass(20_000);
  expect(shares()).toEqual([0, 0, 0]);
  for (const { reaches } of nodes) {
    reaches.store = true;
    await pass(1000);
  }
  await pass(5000);
  expect(shares()).toEqual([2, 2, 2]);
});

test("while all is well, nothing is placed, and only one host searches the store for neglected zones", async () => {
  const { nodes } = await threeHosts();
  for (const { seen } of nodes) seen.calls.length = 0;
  await pass(30_000);
  expect(nodes.map(({ seen }) => seen.calls.includes("neglectedUnits"))).toEqual([true, false, false]);
  expect(nodes.flatMap(({ seen }) => [...seen.calls.filter((call) => call === "place"), ...seen.logs])).toEqual([]);
});

test("a host that shares the database but not the bus is warned of", async () => {
  const { nodes, sharedStore } = await threeHosts();
  await sharedStore.heartbeat({ host: "stranger", load: 0, ttlMs: 60_000, draining: false });
  await pass(20_000);
  expect(nodes[0].seen.logs).toEqual([expect.stringContaining("the same --nats")]);
});
