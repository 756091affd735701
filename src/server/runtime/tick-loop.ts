import type { HostClock } from "../platform/clock.ts";

/** Further behind than this, catching up would only make the world race. */
const MAX_ARREARS_MS = 500;

interface TickLoopOptions {
  clock: HostClock;
  intervalMs: number;
  tick(lateMs: number): void;
  /** Called when ticks were given up. */
  onOverload(ticks: number): void;
}

/**
 * Ticks are due at whole intervals from the start, so that late timers never add up to drift. A late loop catches up
 * one tick to a timer, which lets sockets be served in between. Returns the function that stops it.
 */
export function startTickLoop({ clock, intervalMs, tick, onOverload }: TickLoopOptions): () => void {
  let dueMs = clock.nowMs() + intervalMs;
  let cancel = clock.after(intervalMs, run);

  function run(): void {
    const lateMs = clock.nowMs() - dueMs;
    if (lateMs > MAX_ARREARS_MS) {
      dueMs += lateMs;
      onOverload(Math.floor(lateMs / intervalMs));
    }
    dueMs += intervalMs;
    cancel = clock.after(Math.max(0, dueMs - clock.nowMs()), run);
    tick(lateMs);
  }

  return () => cancel();
}
