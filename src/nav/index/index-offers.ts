// How the indexes of one terrain, and of the forks of one source, find each other.
import { chunkKey, chunkXOf, chunkYOf } from "../../terrain/chunk.ts";
import type { Derived } from "../../terrain/source-chunks.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import type { JunctionGraph } from "./junction-graph.ts";

/** A terrain with edits in more than this share of its chunks has too little in common with its source. */
const MOST_EDITED_SHARE = 1 / 16;

/** Holds an index for others to adopt, until its terrain is edited. */
class Offer<Index> implements Derived {
  index: Index | undefined;

  invalidate(): void {
    this.index = undefined;
  }
}

export function offerOf<Index>({ store, walkClass }: WalkMap, name: "common" | "prepared"): Offer<Index> {
  return store.derive(`${name} index ${walkClass}`, () => new Offer<Index>());
}

/** Whether the index of the ground without edits is worth adopting. */
export function isLikeOrigin({ fits, walk, grid }: JunctionGraph): boolean {
  return fits && !!walk.origin && walk.store.editedKeys().length <= MOST_EDITED_SHARE * grid.count;
}

/** Keys of the chunks that may not be as the origin has them. */
export function chunksUnlikeOrigin({ editReach, store }: WalkMap): Set<number> {
  const keys = new Set<number>();
  for (const key of store.editedKeys()) {
    for (let dy = -editReach; dy <= editReach; dy++)
      for (let dx = -editReach; dx <= editReach; dx++) keys.add(chunkKey(chunkXOf(key) + dx, chunkYOf(key) + dy));
  }
  return keys;
}
