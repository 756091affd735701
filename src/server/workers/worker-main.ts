// A zone worker: it runs what the main thread launches on it, with the bus relayed.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { Bus } from "../bus/bus.ts";
import { RelayedBus } from "../bus/relayed-bus.ts";
import type { Platform } from "../cluster/platform.ts";
import type { Run, RunEvent } from "../cluster/run.ts";
import { loadGame } from "../game/game-source.ts";
import { afterMicrotasks, type HostClock, systemClock } from "../platform/clock.ts";
import { Log } from "../platform/log.ts";
import { launchHere, threadMapsOf } from "../runtime/launch-here.ts";
import { warmUp } from "../runtime/warm-up.ts";
import type { OpenStore } from "../store/sql-store.ts";
import { STORE_METHODS } from "../store/store-methods.ts";
import { answerCalls, ThreadCaller } from "../threads/rpc.ts";
import {
  BEATS,
  CURRENT_RUN,
  LAST_BEGUN,
  type MainCalls,
  type WorkerCalls,
  type WorkerSetup,
} from "./worker-protocol.ts";

const BEAT_MS = 100;

const port = parentPort as MessagePort;
const { source, pulse, storePort } = workerData as WorkerSetup;
// Calls wait in the port until the game is loaded and something listens.
const world = await loadGame(source);
const maps = threadMapsOf({ world, clock: systemClock });
const main = new ThreadCaller<MainCalls>(port);
const storeThread = new ThreadCaller<OpenStore>(storePort);
const log = new Log((entry) => main.notify("log", entry), systemClock);
const runs = new Map<number, Run>();
const relayed = new RelayedBus(main);
/** Set once the thread has begun to warm up, or has had players, who do that as well. */
let warmth: Promise<unknown> | undefined;

function warmOnce(): Promise<unknown> {
  warmth ??= warmUp(systemClock, log, () => runs.size === 0);
  return warmth;
}

function attendNobody(): void {
  Atomics.store(pulse, CURRENT_RUN, 0);
}

/**
 * Says whose code runs, so that a hang or a full heap finds its culprit. That lasts until the promises which it settles
 * have run too, and no longer: the next callback may be a timer of another map's own.
 */
function attend(run: number): void {
  if (Atomics.exchange(pulse, CURRENT_RUN, run) === 0) afterMicrotasks(attendNobody);
}

function platformOf(run: number): Omit<Platform, "world"> {
  const attending =
    <Args extends unknown[]>(callback: (...args: Args) => void) =>
    (...args: Args): void => {
      attend(run);
      callback(...args);
    };
  const clock: HostClock = {
    nowMs: systemClock.nowMs,
    after: (delayMs, callback) => systemClock.after(delayMs, attending(callback)),
  };
  const store = storeThread.methods(STORE_METHODS, () => attend(run));
  const bus: Bus = {
    publish: (subject, message) => relayed.publish(subject, message),
    subscribe: (subject, listener) => relayed.subscribe(subject, attending(listener)),
  };
  return { clock, store, bus, log };
}

const calls: WorkerCalls = {
  launch(run, lease, isolated) {
    Atomics.store(pulse, LAST_BEGUN, run);
    attend(run);
    const tell = (event: RunEvent): void => {
      if (event.type === "end") runs.delete(run);
      else if (event.type === "report" && event.report.players > 0) warmth ??= Promise.resolve();
      main.notify("tell", run, event);
    };
    const platform = { world, ...platformOf(run) };
    runs.set(run, launchHere(platform, maps, warmOnce)(lease, tell, isolated));
  },
  stop: (run, save) => runs.get(run)?.stop(save),
  warmUp: () => void warmOnce(),
  deliver: relayed.deliver,
};

// These come from a game's own timers and promises, outside any tick, and so leave every zone whole.
process.on("unhandledRejection", (error) => log.failure("a promise that nothing waits for", error));
process.on("uncaughtException", (error) => log.failure("a callback outside the tick", error));
// The first beat says that the game is loaded, which ends the longer wait that loading gets.
Atomics.add(pulse, BEATS, 1);
setInterval(() => Atomics.add(pulse, BEATS, 1), BEAT_MS);
answerCalls(port, calls);
