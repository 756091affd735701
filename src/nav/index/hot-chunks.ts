import { CHUNK_SIZE, chunkXOf, chunkYOf } from "../../terrain/chunk.ts";
import type { Budget, Sliced } from "../budget.ts";
import type { JunctionGraph } from "./junction-graph.ts";

/** Work that searches must have done in a chunk before it is indexed: a good part of what that takes. */
const HOT = 8192;
const MOST_CHUNKS = 2 ** 14;

/** Keeps count of where searches go node by node, so that ground which is crossed once is never indexed. */
export class HotChunks {
  private readonly heat = new Map<number, number>();
  private readonly hot = new Set<number>();

  get any(): boolean {
    return this.hot.size > 0;
  }

  clear(): void {
    this.heat.clear();
    this.hot.clear();
  }

  /** Shares out a search's work among the chunks that it entered. */
  warm(keys: readonly number[], work: number): void {
    const { heat, hot } = this;
    if (heat.size > MOST_CHUNKS) heat.clear();
    for (const key of keys) {
      const warmth = (heat.get(key) ?? 0) + work / keys.length;
      const isHot = warmth > HOT;
      heat.set(key, isHot ? 0 : warmth);
      if (isHot && hot.size < MOST_CHUNKS) hot.add(key);
    }
  }

  /** Links the junctions of the chunk that became hot first. Resume it only while the graph is current. */
  *indexNext(graph: JunctionGraph, budget: Budget): Sliced<void> {
    const [key] = this.hot;
    this.hot.delete(key);
    graph.credit = 1;
    for (const junction of graph.tileOf(chunkXOf(key) * CHUNK_SIZE, chunkYOf(key) * CHUNK_SIZE).junctions) {
      // A try that marked a tile has got further than the one before.
      for (let tiles = 0; graph.table.isUnlinked(junction) && tiles < graph.tiles.size; yield) {
        tiles = graph.tiles.size;
        graph.credit = budget.left;
        graph.link(junction);
      }
    }
  }
}
