// A zone worker: it runs what the main thread launches on it, with the store and the bus relayed.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { Bus } from "../bus/bus.ts";
import type { Platform } from "../cluster/platform.ts";
import type { Run } from "../cluster/run.ts";
import { loadGame } from "../game/game-source.ts";
import { type HostClock, systemClock } from "../platform/clock.ts";
import { errorOf, Log } from "../platform/log.ts";
import { launchHere } from "../runtime/launch-here.ts";
import { MapCache } from "../runtime/map-cache.ts";
import type { Store } from "../store/store.ts";
import { BEATS, CURRENT_RUN, type FromWorker, LAST_BEGUN, type ToWorker, type WorkerSetup } from "./worker-protocol.ts";

const BEAT_MS = 100;

const port = parentPort as MessagePort;
const { source, pulse, recorded } = workerData as WorkerSetup;
const post = (message: FromWorker): void => port.postMessage(message);
const log = new Log((entry) => post({ type: "log", entry }), systemClock);
const runs = new Map<number, Run>();
const calls = new Map<number, (result: ToWorker & { type: "result" }) => void>();
const listeners = new Map<number, (message: unknown) => void>();
let lastNumber = 0;

function attendNobody(): void {
  Atomics.store(pulse, CURRENT_RUN, 0);
}

/**
 * Says whose code runs, so that a hang or a full heap finds its culprit. That lasts until the promises which it settles
 * have run too, and no longer: the next callback may be a timer of another map's own.
 */
function attend(run: number): void {
  if (Atomics.exchange(pulse, CURRENT_RUN, run) === 0) queueMicrotask(() => process.nextTick(attendNobody));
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
  const call = (method: keyof Store, args: unknown[]): Promise<unknown> =>
    new Promise((resolve, reject) => {
      post({ type: "call", call: ++lastNumber, method, args });
      calls.set(
        lastNumber,
        attending(({ value, failure }) => (failure ? reject(errorOf(failure)) : resolve(value))),
      );
    });
  const store = new Proxy({} as Store, {
    get:
      (_store, method: keyof Store) =>
      (...args: unknown[]) =>
        call(method, args),
  });
  const bus: Bus = {
    publish: (subject, message) => post({ type: "publish", subject, message }),
    subscribe(subject, listener) {
      const subscription = ++lastNumber;
      listeners.set(subscription, attending(listener));
      post({ type: "subscribe", subscription, subject });
      return () => listeners.delete(subscription) && post({ type: "unsubscribe", subscription });
    },
  };
  const append = (entry: Uint8Array): void => post({ type: "record", entry });
  return { clock, store, bus, log, tape: recorded === undefined ? undefined : { unit: recorded, append } };
}

const world = await loadGame(source);
const mapCache = new MapCache(world);

function obey(message: ToWorker): void {
  if (message.type === "deliver") listeners.get(message.subscription)?.(message.message);
  else if (message.type === "stop") runs.get(message.run)?.stop(message.save);
  else if (message.type === "result") {
    calls.get(message.call)?.(message);
    calls.delete(message.call);
  } else {
    const { run, lease } = message;
    Atomics.store(pulse, LAST_BEGUN, run);
    attend(run);
    const launch = launchHere({ world, ...platformOf(run) }, mapCache);
    const running = launch(
      lease,
      (event) => {
        if (event.type === "end") runs.delete(run);
        post({ type: "event", run, event });
      },
      false,
    );
    runs.set(run, running);
  }
}

// These come from a game's own timers and promises, outside any tick, and so leave every zone whole.
process.on("unhandledRejection", (error) => log.failure("a promise that nothing waits for", error));
process.on("uncaughtException", (error) => log.failure("a callback outside the tick", error));
// The first beat says that the game is loaded, which ends the longer wait that loading gets.
Atomics.add(pulse, BEATS, 1);
setInterval(() => Atomics.add(pulse, BEATS, 1), BEAT_MS);
port.on("message", obey);
