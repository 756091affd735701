import { heading } from "../../base/angles.ts";
import type { Point } from "../../base/point.ts";
import type { OrderContext } from "./order-context.ts";
import type { OrderHandler, OrderRecord } from "./order-handler.ts";

const LOOK_INTERVAL_MS = 100;

/** With a `target` it keeps facing that entity until replaced. Otherwise it turns to `point` or `yaw` and ends. */
export interface FaceRecord extends OrderRecord {
  readonly type: "face";
  readonly point?: Point;
  readonly yaw?: number;
}

export class Face implements OrderHandler<FaceRecord> {
  readonly type = "face";
  private readonly context: OrderContext;

  constructor(context: OrderContext) {
    this.context = context;
  }

  start(slot: number, record: FaceRecord): void {
    this.turn(slot, record);
    this.context.orders.wakeAt(slot, 0);
  }

  onTimer(slot: number, record: FaceRecord): void {
    const { orders, clock } = this.context;
    this.turn(slot, record);
    if (record.target === undefined) orders.conclude(slot, "arrived");
    else orders.wakeAt(slot, clock.after(LOOK_INTERVAL_MS));
  }

  private turn(slot: number, { target, point, yaw }: FaceRecord): void {
    const { population } = this.context;
    const { table } = population;
    const aim = target === undefined ? point : population.spotOf(table.slotOf(target));
    if (aim?.x === table.x[slot] && aim.y === table.y[slot]) return;
    const wanted = aim ? heading(aim.x - table.x[slot], aim.y - table.y[slot]) : (yaw ?? 0);
    if (wanted !== table.yaw[slot]) population.turn(slot, wanted);
  }
}
