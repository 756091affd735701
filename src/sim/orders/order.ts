import type { CallbackQueue } from "../../base/callback-queue.ts";
import { requireFunction, requireObject, requireText } from "../../base/validation.ts";
import type { OrderEnd } from "../../protocol/order-end.ts";
import { MAX_NAME_LENGTH } from "../entities/kind.ts";
import type { OrderRecord } from "./order-handler.ts";

/** A handle on one order, within this process. */
export interface Order {
  /** Why and where it ended. Undefined while it is under way. */
  readonly end: OrderEnd | undefined;
  /** Called exactly once: within the call or tick that ends the order, or at once if it has ended. */
  onEnd(listener: (end: OrderEnd) => void): void;
  /** Never rejects. */
  readonly done: Promise<OrderEnd>;
}

export class OrderHandle implements Order {
  end: OrderEnd | undefined = undefined;
  private listeners: ((end: OrderEnd) => void)[] | undefined = undefined;
  private promise: Promise<OrderEnd> | undefined = undefined;

  onEnd(listener: (end: OrderEnd) => void): void {
    requireFunction("listener", listener);
    if (this.end) listener(this.end);
    else this.listeners = [...(this.listeners ?? []), listener];
  }

  get done(): Promise<OrderEnd> {
    this.promise ??= new Promise((resolve) => this.onEnd(resolve));
    return this.promise;
  }

  finish(end: OrderEnd, callbacks: CallbackQueue): void {
    this.end = end;
    for (const listener of this.listeners ?? []) callbacks.defer(() => listener(end));
    this.listeners = undefined;
  }
}

/** What every order takes. */
export interface OrderOptions {
  /** Comes back with the "order-end" event, also after a restore, when listeners on the order itself are gone. */
  tag?: string;
}

export function tagged<Record extends OrderRecord>(record: Record, options: OrderOptions): Record {
  const { tag } = requireObject("options", options);
  if (tag !== undefined) record.tag = requireText("tag", tag, MAX_NAME_LENGTH);
  return record;
}
