import { WayfareError } from "../../src/base/errors.ts";
import { openMemoryStore } from "../../src/server/store/memory-store.ts";
import type { Reviser } from "../../src/server/store/revision.ts";
import type { OpenStore } from "../../src/server/store/sql-store.ts";
import type { Commit, Lease, Unit } from "../../src/server/store/store.ts";
import { STORE_METHODS } from "../../src/server/store/store-methods.ts";
import type { Trial } from "../trial.ts";
import type { Machine } from "./machine.ts";
import type { Weather } from "./weather.ts";

/** The message of every failure that the simulator causes, which is how they are told from real ones. */
export const SIMULATED_FAILURE = "The simulator made this fail.";

export type MachineStore = Omit<OpenStore, "close">;
type Method = (typeof STORE_METHODS)[number] | "reviseGame";

/** The chance for each page. */
const CUT_REVISIONS = 0.12;

/** The real queries, reached over a way that is slow and may fail before a call happens, after it, or in between. */
export class FaultyStore {
  /** For the checks, which see the truth at once. */
  readonly direct: OpenStore;
  /** By unit, the epoch of the run that began last. */
  readonly epochs = new Map<Unit, number>();
  /** Hears of each commit that the store takes, once. */
  onCommit: (lease: Lease, commit: Commit) => void = () => {};
  /** Hears of a commit that would wipe a zone, while what is in it can still be read. */
  beforeWipe: (unit: Unit) => Promise<void> = async () => {};
  private readonly machines = new Map<string, Machine>();
  private readonly taken = new WeakSet<Commit>();
  private readonly trial: Trial;
  private readonly weather: Weather;

  constructor(trial: Trial, weather: Weather) {
    this.trial = trial;
    this.weather = weather;
    // A machine that is cut off may have lost its connection too, and is then taken for dead while it lives.
    const hasGone = async (_: unknown, host: string): Promise<boolean> => {
      const machine = this.machines.get(host);
      return machine !== undefined && (machine.alive ? machine.isOut("store") : !machine.vanished);
    };
    this.direct = openMemoryStore(() => Math.floor(trial.timeline.nowMs()), { hasGone });
  }

  connect(machine: Machine): MachineStore {
    this.machines.set(machine.name, machine);
    const methods = STORE_METHODS.map((method) => [method, (...args: unknown[]) => this.call(machine, method, args)]);
    const reviseGame: MachineStore["reviseGame"] = (reviser, mode) =>
      this.call(machine, "reviseGame", [this.mortal(machine, reviser), mode]) as Promise<undefined>;
    return { ...Object.fromEntries(methods), reviseGame };
  }

  /** A revision takes no simulated time, so this is where it is cut short, after any of its pages. */
  private mortal(machine: Machine, reviser: Reviser): Reviser {
    const survive = (): void => {
      if (this.trial.phase !== "storm" || !this.trial.dice.chance(CUT_REVISIONS)) return;
      this.trial.note("fault: revision cut short", machine.name);
      throw new WayfareError("store-failed", SIMULATED_FAILURE);
    };
    const end = async (): Promise<string | undefined> => {
      const backup = await reviser.end();
      survive();
      return backup;
    };
    return { ...reviser, progress: survive, end };
  }

  private call(machine: Machine, method: Method, args: unknown[]): Promise<unknown> {
    const { weather } = this;
    const { timeline, dice, blame } = this.trial;
    const tripMs = (): number => (weather.strikes("delay") ? weather.delayMs() : weather.latencyMs());
    return new Promise((resolve, reject) => {
      const answer = (settle: () => void): unknown => timeline.after(tripMs(), () => machine.run(settle));
      const fails = machine.isOut("store") || weather.strikes("failure");
      if (fails) answer(() => reject(new WayfareError("store-failed", SIMULATED_FAILURE)));
      if (!machine.alive || machine.isOut("store") || (fails && dice.chance(0.5))) return;
      // Once it is on its way it happens, even if its caller has given up or died.
      timeline.after(tripMs(), () => {
        this.apply(method, args).then(
          (result) => fails || answer(() => resolve(result)),
          (error: Error) => {
            // A reviser may refuse, which is an answer.
            if (method !== "reviseGame") blame(error);
            else if (!fails) answer(() => reject(error));
          },
        );
      });
    });
  }

  private async apply(method: Method, args: unknown[]): Promise<unknown> {
    if (method === "commit" && (args[1] as Commit).wipe) await this.beforeWipe((args[0] as Lease).unit);
    const result = await (this.direct[method] as (...args: unknown[]) => Promise<unknown>)(...args);
    if (method === "evictHost" && result) this.trial.note("evicted", args[0]);
    if (method === "release" && args[1] !== undefined) this.trial.note("handed over", args);
    if (method === "acquire" && result) this.epochs.set((result as Lease).unit, (result as Lease).epoch);
    if (method === "commit" && result && !this.taken.has(args[1] as Commit)) {
      this.taken.add(args[1] as Commit);
      this.onCommit(args[0] as Lease, args[1] as Commit);
    }
    return result;
  }
}
