import type { Platform } from "../cluster/platform.ts";
import type { Launcher } from "../cluster/run.ts";
import type { GameSource } from "../game/game-source.ts";
import type { Unit } from "../store/store.ts";
import { type WorkerLimits, ZoneWorker } from "./zone-worker.ts";

/** Worker threads for zones, started as they are needed. An isolated zone gets one beyond the pool's size. */
export class WorkerPool {
  private shared: ZoneWorker[] = [];
  private readonly own = new Set<ZoneWorker>();
  private readonly size: number;
  private readonly startWorker: (onVacant: () => void) => ZoneWorker;

  constructor(source: GameSource, platform: Platform, size: number, limits: WorkerLimits) {
    this.size = size;
    this.startWorker = (onVacant) => new ZoneWorker(source, platform, limits, onVacant);
  }

  readonly launch: Launcher = (lease, onEvent, isolated) =>
    (isolated ? this.ownWorker() : this.workerFor(lease.unit)).launch(lease, onEvent, isolated);

  /** Has a worker load the game now, so that a zone which is taken over does not wait for that. */
  warmUp(): void {
    this.leastLoaded();
  }

  async close(): Promise<void> {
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
