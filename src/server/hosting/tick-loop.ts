/** Time as hosting sees it, so that tests and simulations can bring their own. */
export interface HostClock {
  nowMs(): number;
  /** Returns the function that cancels it. */
  after(delayMs: number, callback: () => void): () => void;
}

export const systemClock: HostClock = {
  nowMs: () => performance.now(),
  after(delayMs, callback) {
    const timer = setTimeout(callback, delayMs);
    return () => clearTimeout(timer);
  },
};

/** Further behind than this, catching up would only make the world race. */
const MAX_ARREARS_MS = 500;

interface TickLoopOptions {
  clock: HostClock;
  intervalMs: number;
  tick(): void;
  /** Called when ticks were given up. */
  onOverload(): void;
}

/**
 * Ticks are due at whole intervals from the start, so that late timers never add up to drift. A late loop catches up
 * one tick to a timer, which lets sockets be served in between. Returns the function that stops it.
 */
export function startTickLoop({ clock, intervalMs, tick, onOverload }: TickLoopOptions): () => void {
  let dueMs = clock.nowMs() + intervalMs;
  let cancel = clock.after(intervalMs, run);

  function run(): void {
    if (clock.nowMs() - dueMs > MAX_ARREARS_MS) {
      dueMs = clock.nowMs();
      onOverload();
    }
    dueMs += intervalMs;
    cancel = clock.after(Math.max(0, dueMs - clock.nowMs()), run);
    tick();
  }

  return () => cancel();
}
