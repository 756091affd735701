import { MessageChannel, type Worker } from "node:worker_threads";
import { relayBus } from "../bus/relayed-bus.ts";
import type { Platform } from "../cluster/platform.ts";
import { type Run, type RunEvent, STANDBY } from "../cluster/run.ts";
import type { GameSource } from "../game/game-source.ts";
import { type Failure, failureOf } from "../platform/log.ts";
import { type Lease, LOAD_PER_LEASE, type Unit } from "../store/store.ts";
import { answerCalls, ThreadCaller } from "../threads/rpc.ts";
import { startThread } from "../threads/start-thread.ts";
import {
  BEATS,
  CURRENT_RUN,
  LAST_BEGUN,
  type MainCalls,
  PULSE_CELLS,
  type WorkerCalls,
  type WorkerSetup,
} from "./worker-protocol.ts";

const CHECK_MS = 250;
/** Generating a map and filling it may hold a thread for this long. */
const LOADING_HANG_MS = 60_000;
/** Each suspect gets a worker, and hundreds of instances may have shared one. */
const MAX_SUSPECTS = 8;

export interface WorkerLimits {
  /** A worker whose event loop stands still for this long is ended. */
  hangMs: number;
  /** Of one worker's JavaScript heap. */
  heapMb: number;
}

interface Tenant {
  lease: Lease;
  onEvent(event: RunEvent): void;
  ready: boolean;
  busy: number;
}

/** One worker thread as the main thread sees it: its runs, its relays, and the watch on its pulse. */
export class ZoneWorker {
  private readonly tenants = new Map<number, Tenant>();
  private readonly pulse = new Int32Array(new SharedArrayBuffer(PULSE_CELLS * Int32Array.BYTES_PER_ELEMENT));
  private readonly platform: Platform;
  private readonly limits: WorkerLimits;
  private readonly onVacant: () => void;
  private readonly thread: Worker;
  private readonly worker: ThreadCaller<WorkerCalls>;
  private readonly stopRelaying: () => void;
  private readonly watchdog: NodeJS.Timeout;
  private launched = 0;
  private lastBeats = 0;
  private silentMs = 0;
  ended = false;

  /** `onVacant` is called whenever its last run has ended. */
  constructor(source: GameSource, platform: Platform, limits: WorkerLimits, onVacant: () => void) {
    this.platform = platform;
    this.limits = limits;
    this.onVacant = onVacant;
    const { port1: storePort, port2: answering } = new MessageChannel();
    // SQLite has a thread of its own. Any other store is in this one.
    if (platform.store.answerAt) platform.store.answerAt(answering);
    else answerCalls(answering, platform.store);
    this.thread = startThread("server/workers/worker-main", {
      name: "zones",
      workerData: { source, pulse: this.pulse, storePort } satisfies WorkerSetup,
      transferList: [storePort],
      resourceLimits: { maxOldGenerationSizeMb: limits.heapMb },
    });
    this.worker = new ThreadCaller(this.thread);
    const relay = relayBus(platform.bus, this.worker);
    const calls: MainCalls = { ...relay.calls, tell: (run, event) => this.tell(run, event), log: platform.log.write };
    const stopAnswering = answerCalls(this.thread, calls);
    this.stopRelaying = () => {
      stopAnswering();
      relay.close();
    };
    this.thread.on("error", (error: NodeJS.ErrnoException) => {
      const message = `It filled its worker's heap of ${limits.heapMb} MB.`;
      this.fail(error.code === "ERR_WORKER_OUT_OF_MEMORY" ? { code: "out-of-memory", message } : failureOf(error));
    });
    this.thread.on("exit", (code) => this.fail({ code: "worker-exited", message: `Its worker exited with ${code}.` }));
    this.watchdog = setInterval(() => this.checkPulse(), CHECK_MS);
  }

  get load(): number {
    return [...this.tenants.values()].reduce((sum, { busy }) => sum + busy + LOAD_PER_LEASE, 0);
  }

  /** Whether it has the unit's map loaded for it. */
  standsByFor(unit: Unit): boolean {
    return [...this.tenants.values()].some(({ lease }) => lease.unit === unit && lease.epoch === STANDBY);
  }

  launch(lease: Lease, onEvent: (event: RunEvent) => void, isolated = false): Run {
    const run = ++this.launched;
    this.tenants.set(run, { lease, onEvent, ready: false, busy: 0 });
    this.worker.notify("launch", run, lease, isolated);
    return {
      stop: (save) => {
        this.worker.notify("stop", run, save);
        if (!save) this.tell(run, { type: "end", how: "stopped" });
      },
    };
  }

  warmUp(): void {
    this.worker.notify("warmUp");
  }

  async close(): Promise<void> {
    this.ended = true;
    this.stopRelaying();
    clearInterval(this.watchdog);
    await this.thread.terminate();
  }

  private tell(run: number, event: RunEvent): void {
    const tenant = this.tenants.get(run);
    if (!tenant) return;
    if (event.type === "end") this.tenants.delete(run);
    else if (event.type === "report") tenant.busy = event.report.busy;
    else tenant.ready = event.type === "ready";
    if (event.type === "loading" || event.type === "ready") this.silentMs = 0;
    tenant.onEvent(event);
    if (this.tenants.size === 0) this.onVacant();
  }

  /** The run whose code is being executed. Failing that, those that are loading, since a load has callbacks of its own. */
  private suspects(): number[] {
    const current = Atomics.load(this.pulse, CURRENT_RUN);
    if (this.tenants.has(current)) return [current];
    // One that was launched on a worker which was stuck already is innocent. If none has begun, the game file is at fault.
    const lastBegun = Atomics.load(this.pulse, LAST_BEGUN) || Infinity;
    const runs = [...this.tenants.keys()].filter((run) => run <= lastBegun);
    const loading = runs.filter((run) => !this.tenants.get(run)?.ready);
    return loading.length > 0 ? loading : runs;
  }

  // Counting checks, where reading a clock would not, forgives the time for which the whole process was paused.
  private checkPulse(): void {
    const beats = Atomics.load(this.pulse, BEATS);
    this.silentMs = beats === this.lastBeats ? this.silentMs + CHECK_MS : 0;
    this.lastBeats = beats;
    const loading = beats === 0 || this.suspects().some((run) => !this.tenants.get(run)?.ready);
    const limitMs = loading ? Math.max(LOADING_HANG_MS, this.limits.hangMs) : this.limits.hangMs;
    if (this.silentMs >= limitMs) this.fail({ code: "hung", message: `It held its worker for ${limitMs / 1000} s.` });
  }

  /**
   * Where the culprit is not certain, each suspect gets a worker to itself, and the next failure shows which it is.
   * A shared heap may have been filled by another than the one that found it full.
   */
  private fail(failure: Failure): void {
    if (this.ended) return;
    const suspects = this.suspects().slice(-MAX_SUSPECTS);
    const certain = (failure.code === "out-of-memory" ? this.tenants.size : suspects.length) === 1;
    void this.close();
    if (!certain)
      this.platform.log.warn(`A worker was ended because of one of its zones or services. ${failure.message}`);
    for (const run of [...this.tenants.keys()]) {
      const isolate = suspects.includes(run);
      if (isolate && certain) this.tell(run, { type: "end", how: "failed", failure, isolate });
      else this.tell(run, { type: "end", how: "interrupted", isolate });
    }
  }
}
