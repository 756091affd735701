/** A map that forgets what has gone longest unused, in two generations so that a hit stays cheap. */
export class BoundedCache<Key, Value> {
  private readonly generationSize: number;
  private recent = new Map<Key, Value>();
  private older = new Map<Key, Value>();

  constructor(capacity: number) {
    this.generationSize = Math.max(1, Math.floor(capacity / 2));
  }

  get(key: Key): Value | undefined {
    const recent = this.recent.get(key);
    if (recent !== undefined) return recent;
    const older = this.older.get(key);
    if (older !== undefined) this.set(key, older);
    return older;
  }

  set(key: Key, value: Value): void {
    if (this.recent.size >= this.generationSize && !this.recent.has(key)) {
      this.older = this.recent;
      this.recent = new Map();
    }
    this.recent.set(key, value);
  }
}
