import type { Platform } from "../../src/server/cluster/platform.ts";
import { type Launcher, STANDBY } from "../../src/server/cluster/run.ts";
import type { WorldDefinition } from "../../src/server/game/world.ts";
import { Log, type LogEntry } from "../../src/server/platform/log.ts";
import { launchHere } from "../../src/server/runtime/launch-here.ts";
import type { Lease, Unit } from "../../src/server/store/store.ts";
import { WorldNode } from "../../src/server/world-node.ts";
import type { Trial } from "../trial.ts";
import { FaultyBus } from "./faulty-bus.ts";
import { FaultyStore, type MachineStore, SIMULATED_FAILURE } from "./faulty-store.ts";
import { Machine } from "./machine.ts";
import { Weather } from "./weather.ts";

/** How far a machine's clock may be off. */
const SKEW_MS = 200;

/** One run of a zone or service. */
export interface Tenancy {
  lease: Lease;
  /** Whether it runs, and no later run has begun. One that has lost its lease may go on for a while, unaware. */
  isCurrent(): boolean;
  /** As when its worker is ended. */
  interrupt(): void;
}

export interface Server {
  machine: Machine;
  node: WorldNode;
  store: MachineStore;
  platform: Platform;
  tenancies: Map<Unit, Tenancy>;
  hosts: boolean;
  closing: boolean;
  /** What a real process's sockets would tell their other ends. */
  onDeath: Set<() => void>;
}

/** Real nodes on simulated machines, with one bus and one store between them. */
export class Cluster {
  readonly servers = new Set<Server>();
  /** Of the game that a machine boots with. */
  version = 1;
  /** The share of the time that a zone reports to spend in its ticks, which take none here. */
  busyOf = (_unit: Unit): number => 0;
  /** How many operators wait for a drain. */
  drains = 0;
  readonly weather: Weather;
  readonly bus: FaultyBus;
  readonly store: FaultyStore;
  private readonly trial: Trial;
  private readonly gameFor: (tenancies: ReadonlyMap<Unit, Tenancy>, machine: Machine) => WorldDefinition;

  constructor(trial: Trial, gameFor: Cluster["gameFor"]) {
    this.trial = trial;
    this.gameFor = gameFor;
    this.weather = new Weather(trial);
    this.bus = new FaultyBus(trial, this.weather);
    this.store = new FaultyStore(trial, this.weather);
  }

  /** One that takes connections, as a load balancer would choose it. */
  anyServer(): Server | undefined {
    return this.trial.dice.pick([...this.servers].filter(({ closing }) => !closing));
  }

  boot(hosts: boolean): Server {
    const { trial } = this;
    const machine = new Machine(trial.newName("node"), trial.timeline, trial.dice.between(-SKEW_MS, SKEW_MS));
    const tenancies = new Map<Unit, Tenancy>();
    const store = this.store.connect(machine);
    const log = new Log((entry) => this.read(machine, entry), machine);
    const platform = {
      world: this.gameFor(tenancies, machine),
      clock: machine,
      store,
      bus: this.bus.connect(machine),
      log,
    };
    const launch = this.launcher(machine, launchHere(platform), tenancies);
    const hosting = hosts ? { launch, threads: 1, alone: false } : undefined;
    const node = new WorldNode(platform, { name: machine.name, ordersPerSecond: 50, hosting });
    const server: Server = { machine, node, store, platform, tenancies, hosts, closing: false, onDeath: new Set() };
    this.servers.add(server);
    trial.note("boot", `${machine.name} as ${hosts ? "host" : "gateway"}`);
    node.start().catch((error: Error) => {
      if (error.message !== SIMULATED_FAILURE) trial.blame(error);
      if (this.kill(server)) this.boot(hosts);
    });
    return server;
  }

  /** Returns whether it was alive. */
  kill(server: Server): boolean {
    server.machine.alive = false;
    if (!this.servers.delete(server)) return false;
    for (const tell of [...server.onDeath]) tell();
    return true;
  }

  /** Resolves when it has saved and let go, and is ready to exit. */
  close(server: Server): Promise<Unit[]> {
    server.closing = true;
    return new Promise((resolve) => server.machine.run(() => resolve(server.node.close())));
  }

  private launcher(machine: Machine, launch: Launcher, tenancies: Map<Unit, Tenancy>): Launcher {
    return (lease, onEvent, isolated) => {
      const { unit, epoch } = lease;
      if (epoch === STANDBY) return launch(lease, onEvent, isolated);
      let state: "running" | "interrupted" | "ended" = "running";
      const hear: typeof onEvent = (event) => {
        const told =
          event.type === "end" && state === "interrupted" ? { ...event, how: "interrupted" as const } : event;
        if (told.type === "end") {
          state = "ended";
          if (tenancies.get(unit) === tenancy) tenancies.delete(unit);
          this.trial.note(`run ${told.how}`, `${unit}@${epoch}`);
        }
        if (told.type === "report") told.report.busy = this.busyOf(unit);
        onEvent(told);
      };
      const run = launch(lease, hear, isolated);
      const tenancy: Tenancy = {
        lease,
        isCurrent: () => state === "running" && machine.alive && this.store.epochs.get(unit) === epoch,
        interrupt() {
          if (state === "running") state = "interrupted";
          run.stop(false);
        },
      };
      tenancies.set(unit, tenancy);
      this.trial.note("run begins", `${unit}@${epoch} on ${machine.name}`);
      return run;
    };
  }

  private read(machine: Machine, { level, message, unit = "", stack }: LogEntry): void {
    this.trial.note("log", `${machine.name} ${unit}: ${message}`);
    if (level === "error" && !message.endsWith(SIMULATED_FAILURE))
      this.trial.fail("no-errors", `${unit} logged: ${message}\n${stack ?? ""}`);
  }
}
