import type { HostClock } from "../platform/clock.ts";

/** Further behind than this, catching up would only make the world race. */
const MAX_ARREARS_MS = 500;

interface TickLoopOptions {
  clock: HostClock;
  intervalMs: number;
  /** Whether the first tick is due now, and not after an interval. */
  atOnce?: boolean;
  tick(lateMs: number): void;
  /** Called when ticks were given up. */
  onOverload(ticks: number): void;
}

/**
 * Ticks are due at whole intervals from the start, so that late timers never add up to drift. A late loop catches up
 * one tick to a timer, which lets sockets be served in between. Returns the function that stops it.
 */
export function startTickLoop({ clock, intervalMs, atOnce, tick, onOverload }: TickLoopOptions): () => void {
  const firstMs = atOnce ? 0 : intervalMs;
  let dueMs = clock.nowMs() + firstMs;
  let cancel = clock.after(firstMs, run);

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
