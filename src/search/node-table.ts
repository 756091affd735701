export const NO_NODE = -1;

const FIRST_CAPACITY = 256;
const FIRST_INDEX_BITS = 11;
const GOLDEN_RATIO_BITS = 0x9e3779b1;
/** Odd and long: neighbours in a row sit side by side in the index, so the next place would be taken too. */
const PROBE_STEP = 0x2c9277b5;
const LAYER_STRIDE = 7919;
const LAST_BASE = 2 ** 30;

/** A longer copy of a typed array. */
export function grown<Items extends Int32Array | Float64Array | Uint8Array>(items: Items, length: number): Items {
  const longer = new (items.constructor as new (length: number) => Items)(length);
  longer.set(items);
  return longer;
}

/** Numbers the nodes that a search meets, from 0 up. Its memory follows the search, not the terrain. */
export class NodeTable {
  count = 0;
  xs = new Int32Array(FIRST_CAPACITY);
  ys = new Int32Array(FIRST_CAPACITY);
  layers = new Uint8Array(FIRST_CAPACITY);
  /** A hash table of `base` + node. Raising `base` empties it without touching it. */
  private index = new Int32Array(1 << FIRST_INDEX_BITS);
  private base = 1;
  private shift = 32 - FIRST_INDEX_BITS;

  clear(): void {
    this.emptyIndex();
    this.count = 0;
    this.shift = 32 - FIRST_INDEX_BITS;
  }

  /** The node's number, or `NO_NODE`. */
  find(x: number, y: number, layer: number): number {
    return Math.max(NO_NODE, this.index[this.placeOf(x, y, layer)] - this.base);
  }

  /** The node's number, which is the old `count` if it is new. */
  add(x: number, y: number, layer: number): number {
    const place = this.placeOf(x, y, layer);
    const known = this.index[place] - this.base;
    if (known >= 0) return known;
    const node = this.count++;
    if (node === this.xs.length) this.growRecords();
    this.xs[node] = x;
    this.ys[node] = y;
    this.layers[node] = layer;
    this.index[place] = this.base + node;
    if (node > 0x7fffffff >>> this.shift) this.growIndex();
    return node;
  }

  private placeOf(x: number, y: number, layer: number): number {
    const { index, base, shift } = this;
    const mask = 0x7fffffff >> (shift - 1);
    let place = (x + (Math.imul(y + layer * LAYER_STRIDE, GOLDEN_RATIO_BITS) >>> shift)) & mask;
    for (;;) {
      const node = index[place] - base;
      if (node < 0 || (this.xs[node] === x && this.ys[node] === y && this.layers[node] === layer)) return place;
      place = (place + PROBE_STEP) & mask;
    }
  }

  private emptyIndex(): void {
    this.base += this.count;
    if (this.base < LAST_BASE) return;
    this.index.fill(0);
    this.base = 1;
  }

  private growRecords(): void {
    const capacity = 2 * this.xs.length;
    this.xs = grown(this.xs, capacity);
    this.ys = grown(this.ys, capacity);
    this.layers = grown(this.layers, capacity);
  }

  private growIndex(): void {
    this.emptyIndex();
    this.shift -= 2;
    const size = 1 << (32 - this.shift);
    if (size > this.index.length) this.index = new Int32Array(size);
    for (let node = 0; node < this.count; node++) {
      this.index[this.placeOf(this.xs[node], this.ys[node], this.layers[node])] = this.base + node;
    }
  }
}
