/** Time as hosting and sessions see it, so that tests and simulations can bring their own. */
export interface HostClock {
  /** Milliseconds since 1970. It never goes back. */
  nowMs(): number;
  /** Returns the function that cancels it. */
  after(delayMs: number, callback: () => void): () => void;
}

export const systemClock: HostClock = {
  nowMs: () => performance.timeOrigin + performance.now(),
  after(delayMs, callback) {
    const timer = setTimeout(callback, delayMs);
    return () => clearTimeout(timer);
  },
};

/** Queued from a microtask, `callback` runs after all promises that are ready, and before any timer or I/O. */
export function afterMicrotasks(callback: () => void): void {
  queueMicrotask(() => process.nextTick(callback));
}

export function pause(clock: HostClock, delayMs: number): Promise<void> {
  return new Promise((resolve) => clock.after(delayMs, resolve));
}

/** Returns the function that stops it. */
export function repeat(clock: HostClock, intervalMs: number, callback: () => void): () => void {
  const run = (): void => {
    cancel = clock.after(intervalMs, run);
    callback();
  };
  let cancel = clock.after(intervalMs, run);
  return () => cancel();
}

/** Gives undefined if the work takes longer. The work itself goes on. */
export function within<Result>(clock: HostClock, limitMs: number, work: Promise<Result>): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    const cancel = clock.after(limitMs, () => resolve(undefined));
    work.then(resolve, reject).finally(cancel);
  });
}
