import { LocalBus } from "../server/bus/local-bus.ts";
import type { Ground, Realm } from "../server/game/player.ts";
import { zoneUnit } from "../server/game/units.ts";
import type { WorldDefinition } from "../server/game/world.ts";
import type { HostClock } from "../server/platform/clock.ts";
import { Log, type LogEntry } from "../server/platform/log.ts";
import { launchHere } from "../server/runtime/launch-here.ts";
import type { Revisable } from "../server/store/revision.ts";
import type { Store, Unit } from "../server/store/store.ts";
import { WorldNode } from "../server/world-node.ts";
import type { Zone } from "../zone/zone.ts";
import type { Timeline } from "./timeline.ts";

const ORDERS_PER_SECOND = 50;

/** A zone with what its `onStart` was given. */
export interface StartedZone {
  unit: Unit;
  zone: Zone;
  ground: Ground;
  realm: Realm;
}

export interface SteppedServerOptions {
  /** New for each server on a store. */
  name: string;
  world: WorldDefinition;
  timeline: Timeline;
  store: Store & Revisable;
  onLog(entry: LogEntry): void;
  onZone?(started: StartedZone): void;
}

/** One run of a server's process, without sockets, threads or waiting. Start it with `node.start()`. */
export class SteppedServer {
  readonly node: WorldNode;
  private readonly options: SteppedServerOptions;
  private readonly bus: LocalBus;
  private readonly started = new Map<Unit, StartedZone>();
  private alive = true;

  constructor(options: SteppedServerOptions) {
    const { name, timeline, store, onLog } = options;
    const clock: HostClock = {
      nowMs: () => timeline.nowMs(),
      after: (delayMs, callback) => timeline.after(delayMs, () => this.alive && callback()),
    };
    const log = new Log((entry) => this.alive && onLog(entry), clock);
    this.options = options;
    this.bus = new LocalBus((error) => log.failure("the bus", error));
    const platform = { world: this.watched(), clock, store: this.whileAlive(store), bus: this.bus, log };
    const hosting = { launch: launchHere(platform), threads: 1, alone: true };
    this.node = new WorldNode(platform, { name, ordersPerSecond: ORDERS_PER_SECOND, hosting });
  }

  get running(): StartedZone[] {
    for (const { unit } of this.started.values()) if (!this.node.host?.units.has(unit)) this.started.delete(unit);
    return [...this.started.values()].filter(({ unit }) => this.node.host?.units.get(unit)?.state === "running");
  }

  /** As by kill -9. Its leases are given up, as they are when a data folder is opened again. */
  async kill(): Promise<void> {
    this.alive = false;
    await this.bus.close();
    await this.options.store.retireHost(this.options.name);
  }

  /** A dead process never hears from the store again. */
  private whileAlive(store: Store & Revisable): Store & Revisable {
    return new Proxy(store, {
      get:
        (target, method) =>
        (...values: unknown[]) =>
          this.alive ? Reflect.apply(Reflect.get(target, method), target, values) : new Promise(() => {}),
    });
  }

  private watched(): WorldDefinition {
    const { world, onZone } = this.options;
    return {
      ...world,
      onStart: (zone, ground, players, realm) => {
        const started = { unit: zoneUnit({ map: zone.map ?? "", instance: zone.instance }), zone, ground, realm };
        this.started.set(started.unit, started);
        onZone?.(started);
        return world.onStart?.(zone, ground, players, realm);
      },
    };
  }
}
