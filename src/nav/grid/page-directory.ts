import { chunkKey } from "../../terrain/chunk.ts";
import { grown } from "../grown.ts";

export const NO_PAGE = -1;
const FIRST_SIZE = 16;
// Odd numbers with well-mixed bits.
const X_MIXER = 0x2c9277b5;
const Y_MIXER = 0x1b873593;
const LAYER_MIXER = 0x27d4eb2f;
/** Of each page: its chunk's x and y, its layer, and its place in the hash table. */
const FIELDS = 4;

/** Numbers the layers of chunks that a search enters, from 0 up. */
export class PageDirectory {
  count = 0;
  private pages = new Int32Array(FIRST_SIZE * FIELDS);
  /** A hash table of page + 1, at most half full. */
  private table = new Int32Array(2 * FIRST_SIZE);
  /** The page last asked for, which is usually the next too. */
  private latest = 0;

  clear(): void {
    for (let page = 0; page < this.count; page++) this.table[this.pages[page * FIELDS + 3]] = 0;
    this.count = this.latest = 0;
  }

  /** The key of each page's chunk. */
  chunkKeys(): number[] {
    return Array.from({ length: this.count }, (_, page) =>
      chunkKey(this.pages[page * FIELDS], this.pages[page * FIELDS + 1]),
    );
  }

  /** The page's number, or `NO_PAGE`. */
  find(chunkX: number, chunkY: number, layer: number): number {
    return this.table[this.placeOf(chunkX, chunkY, layer)] - 1;
  }

  add(chunkX: number, chunkY: number, layer: number): number {
    if (this.count === 0 || !this.is(this.latest, chunkX, chunkY, layer))
      this.latest = this.enter(chunkX, chunkY, layer);
    return this.latest;
  }

  private enter(chunkX: number, chunkY: number, layer: number): number {
    const known = this.find(chunkX, chunkY, layer);
    if (known !== NO_PAGE) return known;
    const page = this.count++;
    if (page * FIELDS === this.pages.length) {
      this.pages = grown(this.pages, 2 * this.pages.length);
      this.table = new Int32Array(2 * this.table.length);
      for (let old = 0; old < page; old++) this.file(old);
    }
    this.pages[page * FIELDS] = chunkX;
    this.pages[page * FIELDS + 1] = chunkY;
    this.pages[page * FIELDS + 2] = layer;
    this.file(page);
    return page;
  }

  private file(page: number): void {
    const { pages } = this;
    const place = this.placeOf(pages[page * FIELDS], pages[page * FIELDS + 1], pages[page * FIELDS + 2]);
    pages[page * FIELDS + 3] = place;
    this.table[place] = page + 1;
  }

  private placeOf(chunkX: number, chunkY: number, layer: number): number {
    const { table } = this;
    const mask = table.length - 1;
    let place =
      ((Math.imul(chunkX, X_MIXER) + Math.imul(chunkY, Y_MIXER) + Math.imul(layer, LAYER_MIXER)) >>> 12) & mask;
    while (table[place] !== 0 && !this.is(table[place] - 1, chunkX, chunkY, layer)) place = (place + 1) & mask;
    return place;
  }

  private is(page: number, chunkX: number, chunkY: number, layer: number): boolean {
    const { pages } = this;
    return pages[page * FIELDS] === chunkX && pages[page * FIELDS + 1] === chunkY && pages[page * FIELDS + 2] === layer;
  }
}
