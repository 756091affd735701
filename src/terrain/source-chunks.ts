import type { Box } from "../base/point.ts";
import type { Floor } from "./cell.ts";
import { CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE, type Chunk, chunkKey, chunkXOf, chunkYOf, columnOf } from "./chunk.ts";
import type { TerrainSource } from "./source.ts";

/** Data worked out from the chunks, which must hear of every change to them. */
export interface Derived {
  /** Runs before any watcher, and must not read the terrain: a batch of edits may be half done. */
  invalidate(x: number, y: number, replaced?: readonly Floor[]): void;
  /** Frees what is held for a chunk that has not changed. */
  evict?(key: number): void;
}

/** The chunks of a source and what is derived from them, with no edits: all that a client needs. It counts in cells. */
export class SourceChunks {
  readonly source: TerrainSource;
  readonly bounds: Box;
  /** Metres. */
  readonly cellSize: number;
  /** Counts the changes so far. */
  version = 0;
  /** Shared with forks. */
  protected readonly made: Map<number, Chunk>;
  protected readonly derived: Derived[] = [];
  readonly #derivedByName = new Map<string, Derived>();

  constructor(source: TerrainSource, made = new Map<number, Chunk>()) {
    this.source = source;
    this.bounds = Object.freeze({ ...source.bounds });
    this.cellSize = source.cellSize ?? 1;
    this.made = made;
  }

  /** The x or y of the cell that a coordinate in metres lies in. */
  cellOf(metres: number): number {
    return Math.floor(metres / this.cellSize);
  }

  /** The chunk as it is now, made on first use. Callers must not change it. */
  chunkAt(chunkX: number, chunkY: number): Chunk {
    return this.sourceChunk(chunkKey(chunkX, chunkY));
  }

  /** The cell must be inside the bounds. */
  floorsAt(x: number, y: number): Floor[] {
    return this.chunkAt(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT).floorsOf(columnOf(x, y));
  }

  /** The derived data called `name`, made on first use and kept as long as the terrain. */
  derive<Data extends Derived>(name: string, make: () => Data): Data {
    const known = this.#derivedByName.get(name);
    if (known) return known as Data;
    const data = make();
    this.#derivedByName.set(name, data);
    this.derived.push(data);
    return data;
  }

  /** Frees a source chunk and what was derived there. Edits stay. */
  evict(key: number): void {
    this.made.delete(key);
    for (const data of this.derived) data.evict?.(key);
  }

  /** For a source that now gives another chunk here. The chunk must have no edits, and watchers are not told. */
  reload(chunkX: number, chunkY: number): void {
    this.evict(chunkKey(chunkX, chunkY));
    this.version++;
    // Whatever depends on any cell of the chunk lies no further out than what depends on its corners.
    for (const dy of [0, CHUNK_MASK]) {
      for (const dx of [0, CHUNK_MASK]) {
        for (const data of this.derived) data.invalidate(chunkX * CHUNK_SIZE + dx, chunkY * CHUNK_SIZE + dy);
      }
    }
  }

  protected sourceChunk(key: number): Chunk {
    let chunk = this.made.get(key);
    if (!chunk) {
      chunk = this.source.makeChunk(chunkXOf(key), chunkYOf(key));
      this.made.set(key, chunk);
    }
    return chunk;
  }
}
