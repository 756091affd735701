import type { Floor } from "../../terrain/cell.ts";
import type { ChunkStore } from "../../terrain/chunk-store.ts";
import type { Derived } from "../../terrain/source-chunks.ts";

/** Edits that are kept from tick to tick, and within one. */
const KEPT = 4096;
const MOST_KEPT = 2 ** 18;
/** As a horizon: before any edit, remembered or not. */
export const THE_SOURCE = -1;

interface PastColumn {
  readonly key: string;
  /** The number of the edit that replaced it. */
  readonly edit: number;
  readonly floors: readonly Floor[];
}

/** The ground as it was before recent edits, which tells where a body that is built on came from. Places are cells. */
export class GroundHistory implements Derived {
  /** Edits so far. The next has this number. */
  count = 0;
  /** In the nodes of a budget: what finding places for bodies has cost, and the zone has not been charged yet. */
  work = 0;
  private readonly store: ChunkStore;
  private readonly columns = new Map<string, PastColumn[]>();
  private past: PastColumn[] = [];

  private constructor(store: ChunkStore) {
    this.store = store;
  }

  static of(store: ChunkStore): GroundHistory {
    return store.derive("history", () => new GroundHistory(store));
  }

  invalidate(x: number, y: number, floors?: readonly Floor[]): void {
    if (!floors) return;
    const column = { key: `${x},${y}`, edit: this.count++, floors };
    const known = this.columns.get(column.key);
    if (known) known.push(column);
    else this.columns.set(column.key, [column]);
    if (this.past.push(column) > MOST_KEPT) this.trim(MOST_KEPT / 2);
  }

  /** Forgets old edits once there are many more than `kept`. */
  trim(kept = KEPT): void {
    if (this.past.length < 2 * kept) return;
    for (const { key } of this.past.slice(0, this.past.length - kept)) {
      const known = this.columns.get(key) as PastColumn[];
      if (known.length === 1) this.columns.delete(key);
      else known.shift();
    }
    this.past = this.past.slice(this.past.length - kept);
  }

  /** A column before the edit numbered `horizon` and all since. */
  floorsAt(x: number, y: number, horizon: number): readonly Floor[] {
    if (horizon === THE_SOURCE) return this.store.sourceFloors(x, y);
    return this.columns.get(`${x},${y}`)?.find(({ edit }) => edit >= horizon)?.floors ?? this.store.floorsAt(x, y);
  }

  /** The last edit of a cell before `horizon`, or `THE_SOURCE` if none is remembered. */
  editBefore(x: number, y: number, horizon: number): number {
    return this.columns.get(`${x},${y}`)?.findLast(({ edit }) => edit < horizon)?.edit ?? THE_SOURCE;
  }
}
