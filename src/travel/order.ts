import type { CallbackQueue } from "../base/callback-queue.ts";
import { requireFunction } from "../base/validation.ts";
import type { OrderEnd } from "./order-end.ts";

/** A handle on one order, within this process. */
export interface Order {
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
