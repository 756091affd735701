/** A fault in a system repeats every tick, so each distinct entry is written at most this often. */
const QUIET_MS = 10_000;
const MAX_REMEMBERED = 256;

/** What the server has to say to its operator. */
export class Log {
  private readonly lastWritten = new Map<string, number>();
  private readonly write: (entry: string) => void;

  constructor(write: (entry: string) => void) {
    this.write = write;
  }

  warn(entry: string): void {
    const now = performance.now();
    if (now - (this.lastWritten.get(entry) ?? -Infinity) < QUIET_MS) return;
    if (this.lastWritten.size >= MAX_REMEMBERED) this.lastWritten.clear();
    this.lastWritten.set(entry, now);
    this.write(entry);
  }

  failure(where: string, error: unknown): void {
    this.warn(`error in ${where}: ${error instanceof Error ? (error.stack ?? error.message) : String(error)}`);
  }

  /** Runs a game's callback. What it throws, at once or after an `await`, is logged and goes no further. */
  guard(where: string, callback: () => unknown): void {
    try {
      const result = callback();
      if (result instanceof Promise) result.catch((error: unknown) => this.failure(where, error));
    } catch (error) {
      this.failure(where, error);
    }
  }
}
