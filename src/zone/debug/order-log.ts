import { grown, setDense } from "../../base/columns.ts";
import type { EndReason } from "../../protocol/order-end.ts";

/** An order that is over. */
export interface EndedOrder {
  /** Which order it was, such as "follow". */
  type: string;
  /** Why it ended. */
  reason: EndReason;
  /** When it ended. */
  tick: number;
}

/** How each entity's last order ended, for explaining it. It is not saved, and nothing in the simulation reads it. */
export class OrderLog {
  /** Tell an entity from an earlier one in its slot. */
  private ids = new Float64Array(0);
  private ticks = new Float64Array(0);
  private readonly types: (string | undefined)[] = [];
  private readonly reasons: (EndReason | undefined)[] = [];

  note(slot: number, id: number, type: string, reason: EndReason, tick: number): void {
    if (slot >= this.ids.length) {
      this.ids = grown(this.ids, slot);
      this.ticks = grown(this.ticks, slot);
    }
    this.ids[slot] = id;
    this.ticks[slot] = tick;
    setDense(this.types, slot, type);
    setDense(this.reasons, slot, reason);
  }

  of(slot: number, id: number): EndedOrder | undefined {
    if (this.ids[slot] !== id) return undefined;
    return { type: this.types[slot] as string, reason: this.reasons[slot] as EndReason, tick: this.ticks[slot] };
  }
}
