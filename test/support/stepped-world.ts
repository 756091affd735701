// The parts of `testWorld`, laid open for tests of the server itself: its node, store and log, and a disk that fills.
import { onTestFinished } from "vitest";
import { WayfareError } from "../../src/base/errors.ts";
import { createClient } from "../../src/client/index.ts";
import { Terrain } from "../../src/index.ts";
import { defineWorld } from "../../src/server/index.ts";
import { openMemoryStore } from "../../src/server/store/memory-store.ts";
import { SteppedServer } from "../../src/testing/stepped-server.ts";
import { Timeline } from "../../src/testing/timeline.ts";

export const START = { x: 5.5, y: 5.5 };
export const flat =
  (width = 64, height = width) =>
  () => ({ terrain: Terrain.flat(width, height) });

const KINDS = { player: { speed: 5 }, mule: { speed: 5 }, wolf: { speed: 5 }, castle: { speed: 0 } };

class SteppedWorld {
  readonly clock = new Timeline();
  readonly store = openMemoryStore(() => this.clock.nowMs());
  readonly logged: string[] = [];
  /** By unit, the latest run's zone, and how many runs there have been. */
  readonly zones = {};
  readonly starts = {};
  readonly realms = {};
  realm;
  platform;
  node;
  /** While set, commits are refused as by a full disk. */
  diskFull = false;
  #lives = 0;
  #server: SteppedServer;

  /** A map has 64×64 open cells unless it says otherwise, and the first is where accounts appear. */
  async start({ maps, ...game }) {
    const filled = Object.entries(maps).map(([name, map]) => [name, { load: flat(), ...map }]);
    const newAccount = { map: filled[0][0], kind: "player", at: START };
    const world = defineWorld({ kinds: KINDS, newAccount, ...game, maps: Object.fromEntries(filled) }).definition;
    const commit = async (...values) => {
      if (this.diskFull) throw new WayfareError("store-full", "The disk is full.");
      return this.store.commit(...values);
    };
    this.#server = new SteppedServer({
      name: `node-${++this.#lives}`,
      world,
      timeline: this.clock,
      store: Object.assign(Object.create(this.store), { commit }),
      onLog: ({ message }) => this.logged.push(message),
      onZone: ({ unit, zone, realm }) => {
        this.zones[unit] = zone;
        this.starts[unit] = (this.starts[unit] ?? 0) + 1;
        this.realm = this.realms[unit] = realm;
      },
    });
    this.node = this.#server.node;
    this.platform = this.node.sessions.platform;
    await this.settle(this.node.start());
    return this;
  }

  kill() {
    return this.#server.kill();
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
    const login = { dismissal: undefined, received: [] as Uint8Array[], leave: () => session.leave() };
    const client = createClient({ send: (bytes) => session.receive(bytes) });
    const line = {
      send: (bytes) => login.received.push(bytes) && client.receive(bytes.slice(), this.clock.nowMs()),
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
