// A served world without sockets, threads or waiting: real hosting, sessions and clients over a store in memory.
import { onTestFinished } from "vitest";
import { WayfareError } from "../../src/base/errors.ts";
import { createClient } from "../../src/client/index.ts";
import { Terrain } from "../../src/index.ts";
import { LocalBus } from "../../src/server/bus/local-bus.ts";
import { zoneUnit } from "../../src/server/game/units.ts";
import { defineWorld } from "../../src/server/index.ts";
import { Log } from "../../src/server/platform/log.ts";
import { launchHere } from "../../src/server/runtime/launch-here.ts";
import { openMemoryStore } from "../../src/server/store/memory-store.ts";
import { WorldNode } from "../../src/server/world-node.ts";
import { SteppedClock } from "./stepped-clock.ts";

export const START = { x: 5.5, y: 5.5 };
export const flat =
  (width = 64, height = width) =>
  () => ({ terrain: Terrain.flat(width, height) });

const KINDS = { player: { speed: 5 }, mule: { speed: 5 }, wolf: { speed: 5 }, castle: { speed: 0 } };

class SteppedWorld {
  readonly clock = new SteppedClock();
  readonly store = openMemoryStore(this.clock.nowMs);
  readonly logged: string[] = [];
  /** By unit, the latest run's zone, and how many runs there have been. */
  readonly zones = {};
  readonly starts = {};
  readonly realms = {};
  realm;
  platform;
  node: WorldNode;
  /** While set, commits are refused as by a full disk. */
  diskFull = false;
  #lives = 0;
  #cutOff = () => {};

  /** A map has 64×64 open cells unless it says otherwise, and the first is where accounts appear. */
  async start({ maps, ...game }) {
    const watched = Object.entries(maps).map(([name, map]) => [name, this.#watch(map)]);
    const newAccount = { map: watched[0][0], kind: "player", at: START };
    const world = defineWorld({ kinds: KINDS, newAccount, ...game, maps: Object.fromEntries(watched) }).definition;
    const life = ++this.#lives;
    const alive = () => this.#lives === life;
    const clock = { nowMs: this.clock.nowMs, after: (ms, then) => this.clock.after(ms, () => alive() && then()) };
    const call = async (method, args) => {
      if (!alive()) return new Promise(() => {});
      if (method === "commit" && this.diskFull) throw new WayfareError("store-full", "The disk is full.");
      return this.store[method](...args);
    };
    const store = new Proxy(
      {},
      {
        get:
          (_store, method) =>
          (...args) =>
            call(method, args),
      },
    );
    const log = new Log(({ message }) => this.logged.push(message), clock);
    const bus = new LocalBus((error) => log.failure("the bus", error));
    const platform = { world, clock, store, bus, log };
    this.platform = platform;
    const hosting = { launch: launchHere(platform), threads: 1, alone: true };
    this.node = new WorldNode(platform, { name: `node-${life}`, ordersPerSecond: 50, hosting });
    this.#cutOff = () => bus.close();
    await this.settle(this.node.host.start());
    return this;
  }

  /** As by kill -9. Opening a data folder retires its last host too. */
  async kill() {
    this.#cutOff();
    await this.store.retireHost(`node-${this.#lives++}`);
  }

  pass(ms: number) {
    return this.clock.pass(ms);
  }

  async until(holds: () => unknown, limitMs = 60_000) {
    for (let passedMs = 0; !(await holds()); passedMs += 50) {
      if (passedMs >= limitMs) throw new Error(`Not within ${limitMs} ms: ${holds}\n${this.logged.join("\n")}`);
      await this.pass(50);
    }
  }

  /** Lets time pass until the promise settles. */
  async settle<Value>(promise: Promise<Value>) {
    const state = follow(promise);
    await this.until(() => state.settled);
    return promise;
  }

  stateOf(unit: string) {
    return this.node.host.units.get(unit)?.state;
  }

  /** Opens a session, and does not wait for it. */
  knock(account: string) {
    const login = { dismissal: undefined, leave: () => session.leave() };
    const client = createClient({ send: (bytes) => session.receive(bytes) });
    const line = {
      send: (bytes) => client.receive(bytes.slice(), this.clock.nowMs()),
      backlog: () => 0,
      close: (dismissal) => Object.assign(login, { dismissal }),
    };
    const session = this.node.sessions.join({ account, mayBuild: false }, line);
    return Object.assign(login, { client });
  }

  async logIn(account: string) {
    const login = this.knock(account);
    await this.until(() => login.client.me || login.dismissal);
    await this.pass(100);
    return Object.assign(login, { id: login.client.me?.id });
  }

  /** The running zones that hold an entity. */
  whereIs(id: number) {
    return Object.keys(this.zones).filter((unit) => this.stateOf(unit) === "running" && this.zones[unit].entity(id));
  }

  #watch(map) {
    const onStart = (zone, ground, players, realm) => {
      const unit = zoneUnit(zone);
      this.zones[unit] = zone;
      this.starts[unit] = (this.starts[unit] ?? 0) + 1;
      this.realm = this.realms[unit] = realm;
      map.onStart?.(zone, ground, players, realm);
    };
    return { load: flat(), ...map, onStart };
  }
}

/** Shows whether a promise has settled yet. */
export function follow(promise: Promise<unknown>) {
  const state = { settled: false };
  const note = () => Object.assign(state, { settled: true });
  promise.then(note, note);
  return state;
}

export function steppedWorld(game) {
  const world = new SteppedWorld();
  onTestFinished(() => world.kill().then(world.store.close));
  return world.start(game);
}
