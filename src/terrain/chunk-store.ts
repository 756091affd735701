import { type Box, contains } from "../base/point.ts";
import { type Floor, sameFloor, type Traits } from "./cell.ts";
import { CheapGround } from "./cheap-ground.ts";
import {
  CHUNK_COLUMNS,
  CHUNK_MASK,
  CHUNK_SHIFT,
  CHUNK_SIZE,
  type Chunk,
  chunkKey,
  chunkXOf,
  chunkYOf,
  columnOf,
} from "./chunk.ts";
import type { TerrainSource } from "./source.ts";
import { SourceChunks } from "./source-chunks.ts";

/** One edited column, as plain data. */
export interface ColumnEdit {
  x: number;
  y: number;
  floors: Floor[];
}

interface EditedChunk {
  readonly chunk: Chunk;
  /** A bit for each edited column, one word a row. */
  readonly rows: Int32Array;
  version: number;
}

/** The chunks of one terrain: those of its source, under its own edits. Coordinates count whole cells, not metres. */
export class ChunkStore extends SourceChunks {
  readonly #family: { origin?: ChunkStore };
  readonly #edited = new Map<number, EditedChunk>();
  readonly #cheapGround = new CheapGround();
  #watchers: readonly ((x: number, y: number) => void)[] = [];

  constructor(source: TerrainSource, made?: Map<number, Chunk>, family: { origin?: ChunkStore } = {}) {
    super(source, made);
    this.#family = family;
  }

  /** The x or y of the square metre that a cell lies in. */
  metreOf(cell: number): number {
    return Math.floor(cell * this.cellSize);
  }

  /** The source with no edits, as all forks share it. Undefined for that store itself, and where the source changes. */
  get origin(): ChunkStore | undefined {
    if (this.source.changing || this.#family.origin === this) return undefined;
    this.#family.origin ??= new ChunkStore(this.source, this.made, this.#family);
    return this.#family.origin;
  }

  /** Keys of the chunks with a column that is edited now, in order. */
  editedKeys(): number[] {
    const keys = [...this.#edited].filter(([, { rows }]) => rows.some((row) => row !== 0)).map(([key]) => key);
    return keys.sort((a, b) => a - b);
  }

  /** Whether any chunk up to `reach` chunks from this one was ever edited. */
  hasEditsAround(chunkX: number, chunkY: number, reach: number): boolean {
    for (let y = chunkY - reach; y <= chunkY + reach && this.#edited.size > 0; y++) {
      for (let x = chunkX - reach; x <= chunkX + reach; x++) if (this.#edited.has(chunkKey(x, y))) return true;
    }
    return false;
  }

  override evict(key: number): void {
    super.evict(key);
    if (this.#family.origin !== this) this.#family.origin?.evict(key);
  }

  override reload(chunkX: number, chunkY: number): void {
    this.#cheapGround.forgetSource();
    super.reload(chunkX, chunkY);
  }

  override chunkAt(chunkX: number, chunkY: number): Chunk {
    const key = chunkKey(chunkX, chunkY);
    return this.#edited.get(key)?.chunk ?? this.made.get(key) ?? this.sourceChunk(key);
  }

  /** The store's version at the chunk's last change, or 0 if it was never edited. */
  versionOf(key: number): number {
    return this.#edited.get(key)?.version ?? 0;
  }

  /** Keys of the source chunks in memory, oldest first. */
  loadedKeys(): Iterable<number> {
    return this.made.keys();
  }

  get loadedCount(): number {
    return this.made.size;
  }

  /** No floor costs less. At most 1, and a guess only for a large source that does not say. */
  get cheapestCost(): number {
    return this.#cheapGround.cheapest(this.source, this.#sourceChunkAt);
  }

  /** The traits of the cell's top floor. */
  topTraits(x: number, y: number): Traits {
    const chunk = this.chunkAt(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT);
    return chunk.upper?.get(columnOf(x, y))?.at(-1)?.traits ?? chunk.traitsOf(columnOf(x, y));
  }

  setColumn(x: number, y: number, floors: readonly Floor[]): void {
    if (this.#write(x, y, floors)) this.#announce(x, y);
  }

  /** Writes every column before any watcher hears of one, so that nothing reacts to a half-made change. */
  setColumns(edits: readonly ColumnEdit[]): void {
    const changed = edits.filter(({ x, y, floors }) => this.#write(x, y, floors));
    for (const { x, y } of changed) this.#announce(x, y);
  }

  /** Calls `watcher` after each change of a cell. Returns the function that stops it. */
  watch(watcher: (x: number, y: number) => void): () => void {
    this.#watchers = [...this.#watchers, watcher];
    return () => {
      this.#watchers = this.#watchers.filter((other) => other !== watcher);
    };
  }

  /** Every edited column, in an order that does not depend on the order of the edits. */
  edits(): ColumnEdit[] {
    return [...this.#edited.keys()].sort((a, b) => a - b).flatMap((key) => this.#editsOf(key));
  }

  editsIn(box: Box): ColumnEdit[] {
    const keys: number[] = [];
    for (let y = box.y >> CHUNK_SHIFT; y <= (box.y + box.height - 1) >> CHUNK_SHIFT; y++) {
      for (let x = box.x >> CHUNK_SHIFT; x <= (box.x + box.width - 1) >> CHUNK_SHIFT; x++) keys.push(chunkKey(x, y));
    }
    return keys.flatMap((key) => this.#editsOf(key)).filter(({ x, y }) => contains(box, x, y));
  }

  /** Makes `edits` the only ones: every other column goes back to the source. */
  replaceEdits(edits: readonly ColumnEdit[]): void {
    const kept = new Set(edits.map(({ x, y }) => `${x},${y}`));
    const undone = this.edits()
      .filter(({ x, y }) => !kept.has(`${x},${y}`))
      .map(({ x, y }) => ({ x, y, floors: this.sourceFloors(x, y) }));
    const changed = [
      ...undone.filter(({ x, y, floors }) => this.#write(x, y, floors, false)),
      ...edits.filter(({ x, y, floors }) => this.#write(x, y, floors)),
    ];
    for (const { x, y } of changed) this.#announce(x, y);
  }

  fork(): ChunkStore {
    const fork = new ChunkStore(this.source, this.made, this.#family);
    fork.version = this.version;
    fork.#cheapGround.copy(this.#cheapGround);
    for (const [key, { chunk, rows, version }] of this.#edited) {
      fork.#edited.set(key, { chunk: chunk.copy(), rows: rows.slice(), version });
    }
    return fork;
  }

  readonly #sourceChunkAt = (chunkX: number, chunkY: number): Chunk => this.sourceChunk(chunkKey(chunkX, chunkY));

  #editsOf(key: number): ColumnEdit[] {
    const edited = this.#edited.get(key);
    const edits: ColumnEdit[] = [];
    for (let column = 0; edited && column < CHUNK_COLUMNS; column++) {
      const i = column & CHUNK_MASK;
      const j = column >> CHUNK_SHIFT;
      if ((edited.rows[j] & (1 << i)) === 0) continue;
      edits.push({
        x: chunkXOf(key) * CHUNK_SIZE + i,
        y: chunkYOf(key) * CHUNK_SIZE + j,
        floors: edited.chunk.floorsOf(column),
      });
    }
    return edits;
  }

  /** The column as it would be without edits. */
  sourceFloors(x: number, y: number): Floor[] {
    return this.sourceChunk(chunkKey(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT)).floorsOf(columnOf(x, y));
  }

  /** Returns whether anything changed. With `pinned`, the column is an edit even where the source has the same. */
  #write(x: number, y: number, floors: readonly Floor[], pinned = this.source.changing ?? false): boolean {
    const key = chunkKey(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT);
    const bit = 1 << (x & CHUNK_MASK);
    let edited = this.#edited.get(key);
    const wasEdit = edited !== undefined && (edited.rows[y & CHUNK_MASK] & bit) !== 0;
    const replaced = this.floorsAt(x, y);
    if (sameColumn(replaced, floors) && (!this.source.changing || wasEdit === pinned)) return false;
    if (!edited) {
      edited = { chunk: this.sourceChunk(key).copy(), rows: new Int32Array(CHUNK_SIZE), version: 0 };
      this.#edited.set(key, edited);
    }
    if (wasEdit) this.#cheapGround.count(edited.chunk.floorsOf(columnOf(x, y)), -1);
    edited.chunk.setColumn(columnOf(x, y), floors);
    if (!pinned && sameColumn(this.sourceFloors(x, y), floors)) edited.rows[y & CHUNK_MASK] &= ~bit;
    else edited.rows[y & CHUNK_MASK] |= bit;
    if (edited.rows[y & CHUNK_MASK] & bit) this.#cheapGround.count(floors, 1);
    edited.version = ++this.version;
    for (const data of this.derived) data.invalidate(x, y, replaced);
    return true;
  }

  #announce(x: number, y: number): void {
    for (const watcher of this.#watchers) watcher(x, y);
  }
}

function sameColumn(a: readonly Floor[], b: readonly Floor[]): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (!sameFloor(a[i], b[i])) return false;
  return true;
}
