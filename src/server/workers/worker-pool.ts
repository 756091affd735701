import { type Roll, subjects } from "../cluster/messages.ts";
import type { Platform } from "../cluster/platform.ts";
import type { Launcher } from "../cluster/run.ts";
import type { GameSource } from "../game/game-source.ts";
import type { Unit } from "../store/store.ts";
import { type WorkerLimits, ZoneWorker } from "./zone-worker.ts";

/** A cold thread is quick enough to take over a zone with fewer players. */
const FULL_ZONE = 50;

/** Worker threads for zones, started as they are needed. An isolated zone gets one beyond the pool's size. */
export class WorkerPool {
  private shared: ZoneWorker[] = [];
  private readonly own = new Set<ZoneWorker>();
  private readonly platform: Platform;
  private readonly size: number;
  private readonly startWorker: (onVacant: () => void) => ZoneWorker;
  private stopListening = (): void => {};

  constructor(source: GameSource, platform: Platform, size: number, limits: WorkerLimits) {
    this.platform = platform;
    this.size = size;
    this.startWorker = (onVacant) => new ZoneWorker(source, platform, limits, onVacant);
  }

  readonly launch: Launcher = (lease, onEvent, isolated) =>
    (isolated ? this.ownWorker() : this.workerFor(lease.unit)).launch(lease, onEvent, isolated);

  /** For taking zones over: a worker loads the game now, and a vacant one warms up once any host has a full zone. */
  standBy(): void {
    this.leastLoaded();
    this.stopListening = this.platform.bus.subscribe(subjects.rolls, (roll) => {
      if ((roll as Roll).players >= FULL_ZONE) this.shared.find(({ ended, load }) => !ended && load === 0)?.warmUp();
    });
  }

  async close(): Promise<void> {
    this.stopListening();
    await Promise.all([...this.shared, ...this.own].map((worker) => worker.close()));
  }

  private ownWorker(): ZoneWorker {
    const worker = this.startWorker(() => {
      this.own.delete(worker);
      void worker.close();
    });
    this.own.add(worker);
    return worker;
  }

  private workerFor(unit: Unit): ZoneWorker {
    return this.shared.find((worker) => worker.standsByFor(unit)) ?? this.leastLoaded();
  }

  private leastLoaded(): ZoneWorker {
    this.shared = this.shared.filter(({ ended }) => !ended);
    if (this.shared.length < this.size && this.shared.every(({ load }) => load > 0))
      this.shared.push(this.startWorker(() => {}));
    return this.shared.reduce((best, worker) => (worker.load < best.load ? worker : best));
  }
}
