import { type Box, contains, scaleBox } from "../base/point.ts";
import { malformed } from "../protocol/bits/bit-reader.ts";
import { decodeChunks, decodePatch } from "../protocol/chunk-codec.ts";
import { type HeldChunk, MAX_OFFERED_CHUNKS } from "../protocol/commands.ts";
import { MAX_CARRIER_SIZE } from "../protocol/decks.ts";
import type { EventOf } from "../protocol/events.ts";
import { CELL_SIZES, type Cell, describeFloor, VOID } from "../terrain/cell.ts";
import { CHUNK_COLUMNS, CHUNK_SIZE, Chunk, chunkKey } from "../terrain/chunk.ts";
import { SourceChunks } from "../terrain/source-chunks.ts";
import type { ChunkChange, ClientTerrain } from "./client-types.ts";

interface Held extends HeldChunk {
  /** Those of one interest tile, row by row. */
  chunks: Chunk[];
}

/** The chunks that a zone has sent. It is not a `Terrain`, whose makers and editors would swell the client's bundle. */
export class ReceivedTerrain implements ClientTerrain {
  readonly store: SourceChunks;
  readonly bounds: Box;
  readonly cellSize: number;
  readonly #held = new Map<number, Held>();
  /** Chunks from before the last welcome, which the zone may name instead of sending them. */
  readonly #kept: Map<number, Held>;

  constructor(bounds: Box, cellSize: number, earlier: ReceivedTerrain | undefined) {
    const unknown = new Chunk();
    unknown.palette = [VOID.traits];
    this.bounds = bounds;
    this.cellSize = cellSize;
    const across = 1 / cellSize;
    const makeChunk = (x: number, y: number): Chunk => {
      const tile = this.#held.get(chunkKey(Math.floor(x * cellSize), Math.floor(y * cellSize)));
      return tile?.chunks[(y & (across - 1)) * across + (x & (across - 1))] ?? unknown;
    };
    this.store = new SourceChunks({ bounds: scaleBox(bounds, across), cellSize, makeChunk });
    this.#kept = new Map([...(earlier ? [...earlier.#kept, ...earlier.#held] : [])].slice(-MAX_OFFERED_CHUNKS));
  }

  cellsAt(x: number, y: number): Cell[] {
    const { store } = this;
    const floors = contains(this.bounds, x, y) ? store.floorsAt(store.cellOf(x), store.cellOf(y)) : [];
    return floors.map((floor) => describeFloor(floor, this.cellSize));
  }

  cellAt(x: number, y: number): Cell {
    return this.cellsAt(x, y).at(-1) ?? describeFloor(VOID, 1);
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
    else this.#held.set(key, { x, y, hash: event.hash, chunks: this.#chunksFrom(event, key) });
    const across = 1 / this.cellSize;
    for (let nth = 0; nth < across * across; nth++)
      this.store.reload(x * across + (nth % across), y * across + Math.floor(nth / across));
    return { x, y, change: event.type === "drop" ? "dropped" : old ? "changed" : "added" };
  }

  #chunksFrom({ type, body }: EventOf<"chunk" | "patch">, key: number): Chunk[] {
    const count = 1 / this.cellSize ** 2;
    if (type === "chunk" && body) return decodeChunks(body, count);
    const chunks = (type === "chunk" ? this.#kept : this.#held).get(key)?.chunks.map((chunk) => chunk.copy());
    if (chunks?.length !== count) throw malformed("it builds on a chunk that the client does not have");
    for (const [column, floors] of body ? decodePatch(body, count) : [])
      chunks[Math.floor(column / CHUNK_COLUMNS)].setColumn(column % CHUNK_COLUMNS, floors);
    return chunks;
  }
}

/** The floors of the ship that the driven entity is aboard. */
export function readDeck({ length, beam, cellSize, body }: EventOf<"deck">): { store: SourceChunks } {
  if (!CELL_SIZES.includes(cellSize) || Math.min(length, beam) < 1 || Math.max(length, beam) > MAX_CARRIER_SIZE)
    throw malformed("a deck's size is out of range");
  const bounds = scaleBox({ x: 0, y: 0, width: length, height: beam }, 1 / cellSize);
  const across = Math.ceil(bounds.width / CHUNK_SIZE);
  const chunks = decodeChunks(body, across * Math.ceil(bounds.height / CHUNK_SIZE));
  return { store: new SourceChunks({ bounds, cellSize, makeChunk: (x, y) => chunks[y * across + x] ?? chunks[0] }) };
}
