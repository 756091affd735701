// The main thread's bus, for a worker or a process of the same node.
import type { ThreadCaller } from "../threads/rpc.ts";
import type { Bus } from "./bus.ts";

/** What the far end calls in the main thread. It numbers its subscriptions. */
export interface RelayCalls {
  publish(subject: string, message: unknown): void;
  subscribe(subscription: number, subject: string): void;
  unsubscribe(subscription: number): void;
}

/** What the main thread calls at the far end. */
export interface DeliveryCalls {
  deliver(subscription: number, message: unknown): void;
}

/** The main thread's end. `close` ends every subscription. */
export function relayBus(
  bus: Bus,
  far: Pick<ThreadCaller<DeliveryCalls>, "notify">,
): { calls: RelayCalls; close(): void } {
  const subscriptions = new Map<number, () => void>();
  const calls: RelayCalls = {
    publish: (subject, message) => bus.publish(subject, message),
    subscribe(subscription, subject) {
      const deliver = (message: unknown): void => far.notify("deliver", subscription, message);
      subscriptions.set(subscription, bus.subscribe(subject, deliver));
    },
    unsubscribe(subscription) {
      subscriptions.get(subscription)?.();
      subscriptions.delete(subscription);
    },
  };
  return { calls, close: () => [...subscriptions.keys()].forEach(calls.unsubscribe) };
}

/** The far end. */
export class RelayedBus implements Bus {
  private readonly main: Pick<ThreadCaller<RelayCalls>, "notify">;
  private readonly listeners = new Map<number, (message: unknown) => void>();
  private subscriptions = 0;

  constructor(main: Pick<ThreadCaller<RelayCalls>, "notify">) {
    this.main = main;
  }

  readonly deliver: DeliveryCalls["deliver"] = (subscription, message) => this.listeners.get(subscription)?.(message);

  publish(subject: string, message: unknown): void {
    this.main.notify("publish", subject, message);
  }

  subscribe(subject: string, listener: (message: unknown) => void): () => void {
    const subscription = ++this.subscriptions;
    this.listeners.set(subscription, listener);
    this.main.notify("subscribe", subscription, subject);
    return () => this.listeners.delete(subscription) && this.main.notify("unsubscribe", subscription);
  }
}
