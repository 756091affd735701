import { CHUNK_COLUMNS, CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE } from "../chunk.ts";
import { bareLinks, DIRECTION_X, DIRECTION_Y, type Leap, OPEN_NODE, WalkChunk } from "./walk-chunk.ts";

/** Columns round the chunk: one for the far ends of its links, and one more for the slope there. */
export const PATCH_BORDER = 2;
export const PATCH_SIZE = CHUNK_SIZE + 2 * PATCH_BORDER;
export const PATCH_COLUMNS = PATCH_SIZE * PATCH_SIZE;
/** What to add to a patch column to go one cell in each direction. */
export const PATCH_STRIDES: readonly number[] = DIRECTION_X.map((dx, d) => dx + DIRECTION_Y[d] * PATCH_SIZE);
export const NO_NODE = -1;

/** The patch column of a column of the chunk itself. */
function innerColumn(column: number): number {
  return ((column >> CHUNK_SHIFT) + PATCH_BORDER) * PATCH_SIZE + (column & CHUNK_MASK) + PATCH_BORDER;
}

/** Scratch space for one chunk's nodes and straight steps, with a border, from which a `WalkChunk` is packed. */
export class NodePatch {
  /** The nodes of patch column c are those from `first[c]` up to `first[c + 1]`, lowest first. */
  readonly first = new Int32Array(PATCH_COLUMNS + 1);
  flags = new Uint8Array(PATCH_COLUMNS);
  levels = new Float32Array(PATCH_COLUMNS);
  rises = new Int16Array(PATCH_COLUMNS);
  costs = new Float32Array(PATCH_COLUMNS);
  speeds = new Float32Array(PATCH_COLUMNS);
  /** At `node * 4 + direction`, the node that a straight step reaches. */
  steps = new Int32Array(PATCH_COLUMNS * 4);
  readonly leaps = new Map<number, Leap[]>();

  /** Starts afresh, once `first` is filled in. */
  clear(): void {
    const nodes = this.first[PATCH_COLUMNS];
    if (nodes > this.flags.length) {
      this.flags = new Uint8Array(2 * nodes);
      this.levels = new Float32Array(2 * nodes);
      this.rises = new Int16Array(2 * nodes);
      this.costs = new Float32Array(2 * nodes);
      this.speeds = new Float32Array(2 * nodes);
      this.steps = new Int32Array(8 * nodes);
    }
    this.flags.fill(0, 0, nodes);
    this.steps.fill(NO_NODE, 0, 4 * nodes);
    this.leaps.clear();
  }

  addLeap(node: number, leap: Leap): void {
    this.leaps.set(node, [...(this.leaps.get(node) ?? []), leap]);
  }

  pack(diagonals: boolean): WalkChunk {
    const { first } = this;
    const upperStart = this.#numberUpperFloors();
    const slots = upperStart ? upperStart[CHUNK_COLUMNS] : CHUNK_COLUMNS;
    const chunk = new WalkChunk(slots);
    chunk.upperStart = upperStart;
    let bare = true;
    for (let column = 0; column < CHUNK_COLUMNS; column++) {
      const at = innerColumn(column);
      for (let node = first[at]; node < first[at + 1]; node++) {
        const slot = chunk.slotOf(column, node - first[at]);
        this.#packNode(chunk, slot, node);
        if ((this.flags[node] & OPEN_NODE) === 0) continue;
        const links = this.#packLinks(chunk, slot, node, at, diagonals);
        if (bare && links !== 0xff) bare = links === this.#linksIfBare(at, diagonals);
      }
    }
    chunk.plain = bare && !upperStart && !chunk.costs && !chunk.leaps && !chunk.targetLayers;
    return chunk;
  }

  #numberUpperFloors(): Uint16Array | undefined {
    if (this.first[PATCH_COLUMNS] === PATCH_COLUMNS) return undefined;
    const starts = new Uint16Array(CHUNK_COLUMNS + 1);
    starts[0] = CHUNK_COLUMNS;
    for (let column = 0; column < CHUNK_COLUMNS; column++) {
      const at = innerColumn(column);
      starts[column + 1] = starts[column] + this.first[at + 1] - this.first[at] - 1;
    }
    return starts[CHUNK_COLUMNS] > CHUNK_COLUMNS ? starts : undefined;
  }

  #packNode(chunk: WalkChunk, slot: number, node: number): void {
    const slots = chunk.flags.length;
    if (this.levels[node] !== 0) {
      chunk.levels ??= new Float32Array(slots);
      chunk.levels[slot] = this.levels[node];
    }
    if ((this.flags[node] & OPEN_NODE) === 0) return;
    chunk.flags[slot] = this.flags[node];
    if (this.rises[node] !== 0) {
      chunk.rises ??= new Int16Array(slots);
      chunk.rises[slot] = this.rises[node];
    }
    if (this.costs[node] < chunk.cheapest) chunk.cheapest = this.costs[node];
    if (this.costs[node] !== 1) {
      chunk.costs ??= new Float32Array(slots).fill(1);
      chunk.costs[slot] = this.costs[node];
    }
    if (this.speeds[node] !== 1) {
      chunk.speeds ??= new Float32Array(slots).fill(1);
      chunk.speeds[slot] = this.speeds[node];
    }
    const leaps = this.leaps.size > 0 ? this.leaps.get(node) : undefined;
    if (leaps) {
      chunk.leaps ??= new Map();
      chunk.leaps.set(slot, leaps);
    }
  }

  #packLinks(chunk: WalkChunk, slot: number, node: number, at: number, diagonals: boolean): number {
    const { steps, first } = this;
    const layered = first[PATCH_COLUMNS] !== PATCH_COLUMNS;
    let links = 0;
    for (let direction = 0; direction < 4; direction++) {
      const ahead = steps[node * 4 + direction];
      if (ahead === NO_NODE) continue;
      links |= 1 << direction;
      if (layered) this.#packTarget(chunk, slot, at, direction, ahead);
      // A diagonal needs both ways round its corner, and they must meet on one floor.
      const turned = (direction + 1) & 3;
      const beside = steps[node * 4 + turned];
      if (!diagonals || beside === NO_NODE) continue;
      const corner = steps[ahead * 4 + turned];
      if (corner === NO_NODE || corner !== steps[beside * 4 + direction]) continue;
      links |= 16 << direction;
      if (layered) this.#packTarget(chunk, slot, at, direction + 4, corner);
    }
    chunk.links[slot] = links;
    return links;
  }

  #packTarget(chunk: WalkChunk, slot: number, at: number, direction: number, target: number): void {
    const layer = target - this.first[at + PATCH_STRIDES[direction]];
    if (layer === 0) return;
    chunk.targetLayers ??= new Uint8Array(chunk.flags.length * 8);
    chunk.targetLayers[slot * 8 + direction] = layer;
  }

  /** The links that a column would have if all that mattered were which neighbours are open. */
  #linksIfBare(at: number, diagonals: boolean): number {
    let open = 0;
    for (let d = 0; d < 8; d++) open |= (this.flags[this.first[at + PATCH_STRIDES[d]]] & OPEN_NODE) << d;
    return bareLinks(open & 15, diagonals ? open >> 4 : 0);
  }
}
