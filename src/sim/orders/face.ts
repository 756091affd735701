import { heading } from "../../base/angles.ts";
import type { Point } from "../../base/point.ts";
import type { Means } from "./order-context.ts";
import type { Conduct, OrderRecord } from "./order-handler.ts";

const LOOK_INTERVAL_MS = 100;

/** With a `target` it keeps facing that entity until replaced. Otherwise it turns to `point` or `yaw` and ends. */
export interface FaceRecord extends OrderRecord {
  readonly type: "face";
  readonly point?: Point;
  readonly yaw?: number;
}

export class Face implements Conduct<FaceRecord> {
  readonly type = "face";
  private readonly means: Means;

  constructor(means: Means) {
    this.means = means;
  }

  start(slot: number, record: FaceRecord): void {
    this.turn(slot, record);
    this.means.orders.wakeAt(slot, 0);
  }

  onTimer(slot: number, record: FaceRecord): void {
    const { orders, clock } = this.means;
    this.turn(slot, record);
    if (record.target === undefined) orders.conclude(slot, "arrived");
    else orders.wakeAt(slot, clock.after(LOOK_INTERVAL_MS));
  }

  private turn(slot: number, { target, point, yaw }: FaceRecord): void {
    const { population } = this.means;
    const { table } = population;
    const aim = target === undefined ? point : population.spotOf(table.slotOf(target));
    if (aim?.x === table.x[slot] && aim.y === table.y[slot]) return;
    const wanted = aim ? heading(aim.x - table.x[slot], aim.y - table.y[slot]) : (yaw ?? 0);
    if (wanted !== table.yaw[slot]) population.turn(slot, wanted);
  }
}
