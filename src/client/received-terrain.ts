import { type Box, contains } from "../base/point.ts";
import { malformed } from "../protocol/bits/bit-reader.ts";
import { decodeChunk, decodePatch } from "../protocol/chunk-codec.ts";
import { type HeldChunk, MAX_OFFERED_CHUNKS } from "../protocol/commands.ts";
import type { EventOf } from "../protocol/events.ts";
import { type Cell, describeFloor, VOID } from "../terrain/cell.ts";
import { Chunk, chunkKey } from "../terrain/chunk.ts";
import { ChunkStore } from "../terrain/chunk-store.ts";
import type { ChunkChange, ClientTerrain } from "./client-types.ts";

interface Held extends HeldChunk {
  chunk: Chunk;
}

/** The chunks that a zone has sent. It is not a `Terrain`, whose makers and editors would swell the client's bundle. */
export class ReceivedTerrain implements ClientTerrain {
  readonly store: ChunkStore;
  readonly bounds: Box;
  readonly #held = new Map<number, Held>();
  /** Chunks from before the last welcome, which the zone may name instead of sending them. */
  readonly #kept: Map<number, Held>;

  constructor(bounds: Box, earlier: ReceivedTerrain | undefined) {
    const unknown = new Chunk();
    unknown.palette = [VOID.traits];
    this.bounds = bounds;
    this.store = new ChunkStore({ bounds, makeChunk: (x, y) => this.#held.get(chunkKey(x, y))?.chunk ?? unknown });
    this.#kept = new Map([...(earlier ? [...earlier.#kept, ...earlier.#held] : [])].slice(-MAX_OFFERED_CHUNKS));
  }

  cellsAt(x: number, y: number): Cell[] {
    return contains(this.bounds, x, y) ? this.store.floorsAt(Math.floor(x), Math.floor(y)).map(describeFloor) : [];
  }

  cellAt(x: number, y: number): Cell {
    return this.cellsAt(x, y).at(-1) ?? describeFloor(VOID);
  }

  isBlocked(x: number, y: number): boolean {
    return this.cellAt(x, y).blocked;
  }

  floorsAt(x: number, y: number): number[] {
    return this.cellsAt(x, y).flatMap(({ blocked, height }) => (blocked ? [] : [height]));
  }

  has(chunkX: number, chunkY: number): boolean {
    return this.#held.has(chunkKey(chunkX, chunkY));
  }

  list(which: "held" | "kept"): HeldChunk[] {
    return [...(which === "held" ? this.#held : this.#kept).values()].map(({ x, y, hash }) => ({ x, y, hash }));
  }

  apply(event: EventOf<"chunk" | "patch" | "drop">): ChunkChange {
    const [x, y] = [event.x | 0, event.y | 0];
    const key = chunkKey(x, y);
    const old = this.#held.get(key);
    if (event.type === "drop") this.#held.delete(key);
    else this.#held.set(key, { x, y, hash: event.hash, chunk: this.#chunkFrom(event, key) });
    this.store.reload(x, y);
    return { x, y, change: event.type === "drop" ? "dropped" : old ? "changed" : "added" };
  }

  #chunkFrom({ type, body }: EventOf<"chunk" | "patch">, key: number): Chunk {
    if (type === "chunk" && body) return decodeChunk(body);
    const chunk = (type === "chunk" ? this.#kept : this.#held).get(key)?.chunk.copy();
    if (!chunk) throw malformed("it builds on a chunk that the client does not have");
    if (body) for (const [column, floors] of decodePatch(body)) chunk.setColumn(column, floors);
    return chunk;
  }
}
