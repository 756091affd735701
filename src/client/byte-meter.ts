const WINDOW_MS = 2000;

/** Bytes a second over the last two seconds. */
export class ByteMeter {
  readonly #arrivals: { atMs: number; bytes: number }[] = [];
  #total = 0;

  get bytesPerSecond(): number {
    return (this.#total * 1000) / WINDOW_MS;
  }

  add(bytes: number, nowMs: number): void {
    this.#arrivals.push({ atMs: nowMs, bytes });
    this.#total += bytes;
    this.expire(nowMs);
  }

  expire(nowMs: number): void {
    while (this.#arrivals[0]?.atMs <= nowMs - WINDOW_MS) this.#total -= this.#arrivals.shift()?.bytes ?? 0;
  }
}
