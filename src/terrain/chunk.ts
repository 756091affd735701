import { type Floor, floorOf, GROUND, sameTraits, type Traits } from "./cell.ts";

export const CHUNK_SHIFT = 5;
export const CHUNK_SIZE = 1 << CHUNK_SHIFT;
export const CHUNK_MASK = CHUNK_SIZE - 1;
export const CHUNK_COLUMNS = CHUNK_SIZE * CHUNK_SIZE;
/** Cells either side of zero. Within this, chunk keys are exact and cell numbers fit 32 bits. */
export const MAX_COORDINATE = 2 ** 29;

const KEY_STRIDE = 2 ** 26;
const NEAR_SPAN = 2 ** 15;

/** One number for a chunk's place. Within 524 km of the origin it is a small integer, which maps hash fastest. */
export function chunkKey(chunkX: number, chunkY: number): number {
  const nearX = chunkX + NEAR_SPAN / 2;
  const nearY = chunkY + NEAR_SPAN / 2;
  if ((nearX | nearY) >>> 15 === 0) return (nearY << 15) | nearX;
  return -1 - ((chunkY + KEY_STRIDE / 2) * KEY_STRIDE + chunkX + KEY_STRIDE / 2);
}

export function chunkXOf(key: number): number {
  return key >= 0 ? (key % NEAR_SPAN) - NEAR_SPAN / 2 : ((-1 - key) % KEY_STRIDE) - KEY_STRIDE / 2;
}

export function chunkYOf(key: number): number {
  return key >= 0 ? (key >> 15) - NEAR_SPAN / 2 : Math.floor((-1 - key) / KEY_STRIDE) - KEY_STRIDE / 2;
}

/** The index within its chunk of the cell at whole-number (x, y). */
export function columnOf(x: number, y: number): number {
  return ((y & CHUNK_MASK) << CHUNK_SHIFT) | (x & CHUNK_MASK);
}

/** Unused palette entries are swept out when edits have grown it to this size. */
const PALETTE_LIMIT = 2 * CHUNK_COLUMNS;

/** 32×32 columns of floors. The lowest floor of each lies in flat arrays; the rare ones above it in a map. */
export class Chunk {
  /** Undefined while every height is 0. */
  heights: Float32Array | undefined;
  /** Undefined while there is no water. */
  waters: Float32Array | undefined;
  /** Undefined while every lowest floor is level. */
  rises: Int16Array | undefined;
  readonly traitIndexes = new Uint16Array(CHUNK_COLUMNS);
  palette: Traits[] = [GROUND.traits];
  /** By column, the floors above the lowest, going up. The lists are replaced, never changed. */
  upper: Map<number, readonly Floor[]> | undefined;

  heightOf(column: number): number {
    return this.heights ? this.heights[column] : 0;
  }

  waterOf(column: number): number {
    return this.waters ? this.waters[column] : 0;
  }

  traitsOf(column: number): Traits {
    return this.palette[this.traitIndexes[column]];
  }

  /** A new list, lowest first, with at least one floor. */
  floorsOf(column: number): Floor[] {
    const lowest = floorOf(this.heightOf(column), this.waterOf(column), this.traitsOf(column), this.rises?.[column]);
    const upper = this.upper?.get(column);
    return upper ? [lowest, ...upper] : [lowest];
  }

  /** Sets the lowest floor. `height` and `water` must be quantised already. */
  setLowest(column: number, height: number, water: number, traits: Traits, rise = 0): void {
    if (rise !== 0) this.rises ??= new Int16Array(CHUNK_COLUMNS);
    if (this.rises) this.rises[column] = rise;
    if (height !== 0) this.heights ??= new Float32Array(CHUNK_COLUMNS);
    if (water !== 0) this.waters ??= new Float32Array(CHUNK_COLUMNS);
    if (this.heights) this.heights[column] = height;
    if (this.waters) this.waters[column] = water;
    this.traitIndexes[column] = this.#indexFor(traits);
  }

  /** `floors` holds at least one floor, lowest first. */
  setColumn(column: number, floors: readonly Floor[]): void {
    this.setLowest(column, floors[0].height, floors[0].water, floors[0].traits, floors[0].rise);
    if (floors.length > 1) {
      this.upper ??= new Map();
      this.upper.set(column, floors.slice(1));
    } else if (this.upper?.delete(column) && this.upper.size === 0) {
      this.upper = undefined;
    }
  }

  copy(): Chunk {
    const copy = new Chunk();
    copy.heights = this.heights?.slice();
    copy.waters = this.waters?.slice();
    copy.rises = this.rises?.slice();
    copy.traitIndexes.set(this.traitIndexes);
    copy.palette = [...this.palette];
    copy.upper = this.upper && new Map(this.upper);
    return copy;
  }

  #indexFor(traits: Traits): number {
    const { palette } = this;
    for (let index = 0; index < palette.length; index++) if (sameTraits(palette[index], traits)) return index;
    if (palette.length >= PALETTE_LIMIT) this.#sweepPalette();
    return this.palette.push(traits) - 1;
  }

  #sweepPalette(): void {
    const used = [...new Set(this.traitIndexes)];
    const moved = new Map(used.map((index, newIndex) => [index, newIndex]));
    this.palette = used.map((index) => this.palette[index]);
    this.traitIndexes.set(this.traitIndexes.map((index) => moved.get(index) ?? 0));
  }
}
