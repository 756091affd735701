import { heading, wrapAngle } from "../../base/angles.ts";
import type { Point } from "../../base/point.ts";
import { requireNumber, requirePoint } from "../../base/validation.ts";
import type { OrderContext } from "./order-context.ts";
import { type Apart, type OrderHandler, type OrderRecord, type Shift, shiftPoint } from "./order-handler.ts";

const LOOK_INTERVAL_MS = 100;

/** With a `target` it keeps facing that entity until replaced. Otherwise it turns to `point` or `yaw` and ends. */
export interface FaceRecord extends OrderRecord {
  readonly type: "face";
  readonly point?: Point;
  yaw?: number;
}

/** `towards` is a yaw or a point. */
export function turnOrder(towards: number | Point): FaceRecord {
  if (typeof towards === "number") return { type: "face", yaw: wrapAngle(requireNumber("towards", towards)) };
  return { type: "face", point: requirePoint("towards", towards) };
}

export function faceOrder(target: number): FaceRecord {
  return { type: "face", target };
}

export class Face implements OrderHandler<FaceRecord> {
  readonly type = "face";
  private readonly context: OrderContext;

  constructor(context: OrderContext) {
    this.context = context;
  }

  shift(record: FaceRecord, shift: Shift): void {
    if (record.point) shiftPoint(record.point, shift);
    if (record.yaw !== undefined && shift.turn) record.yaw = wrapAngle(record.yaw + shift.turn);
  }

  whileApart(_slot: number, _record: FaceRecord, { here, target, turnTo }: Apart): boolean {
    turnTo(heading(target.x - here.x, target.y - here.y));
    return false;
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
