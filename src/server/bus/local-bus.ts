import type { OpenBus } from "./bus.ts";
import { Listeners } from "./listeners.ts";

/** The bus of one process. It delivers by microtask, so it needs no timers, and it copies nothing. */
export class LocalBus implements OpenBus {
  readonly fault = undefined;
  private readonly listeners: Listeners;
  private closed = false;

  /** `onError` is given what listeners throw. */
  constructor(onError: (error: unknown) => void) {
    this.listeners = new Listeners(onError);
  }

  publish(subject: string, message: unknown): void {
    if (this.closed) return;
    // Not `queueMicrotask`, which costs more and which fake timers replace.
    void Promise.resolve().then(this.listeners.deliveryOf(subject, message));
  }

  subscribe(subject: string, listener: (message: unknown) => void): () => void {
    return this.listeners.add(subject, listener);
  }

  async close(): Promise<void> {
    this.closed = true;
  }
}
