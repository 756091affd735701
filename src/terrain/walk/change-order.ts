interface Change {
  readonly key: number;
  version: number;
  older: Change | undefined;
  newer: Change | undefined;
}

/** Chunks in the order of their last change, so that listing the latest costs no more than there are of those. */
export class ChangeOrder {
  private readonly byKey = new Map<number, Change>();
  private newest: Change | undefined;

  /** Versions must not fall. */
  note(key: number, version: number): void {
    const change = this.byKey.get(key) ?? { key, version, older: undefined, newer: undefined };
    change.version = version;
    if (change === this.newest) return;
    this.byKey.set(key, change);
    if (change.older) change.older.newer = change.newer;
    if (change.newer) change.newer.older = change.older;
    if (this.newest) this.newest.newer = change;
    change.older = this.newest;
    change.newer = undefined;
    this.newest = change;
  }

  /** The version of a chunk's last change, or 0. */
  versionOf(key: number): number {
    return this.byKey.get(key)?.version ?? 0;
  }

  /** The keys of the chunks that changed after `version`, newest first. */
  since(version: number): number[] {
    const keys: number[] = [];
    for (let change = this.newest; change && change.version > version; change = change.older) keys.push(change.key);
    return keys;
  }
}
