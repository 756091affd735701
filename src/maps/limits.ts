import { WayfareError } from "../base/errors.ts";

/** Of all the files of one map together. */
export const MAX_FILE_BYTES = 2 ** 28;
/** Of all that one map unpacks to. */
export const MAX_UNPACKED_BYTES = 2 ** 30;
export const MAX_FILES = 10_000;
/** 8,192 × 8,192. */
export const MAX_CELLS = 2 ** 26;
export const MAX_CELLS_PER_TILE = 32;
/** In one file. A parsed element or object takes a few hundred bytes. */
export const MAX_RECORDS = 2 ** 22;
export const MAX_LINES = 2 ** 20;
/** Of layer groups, class properties and scene nodes. */
export const MAX_NESTING = 64;
/** Of JSON's brackets. A group or a class property takes two or three. */
export const MAX_JSON_NESTING = 4 * MAX_NESTING;
/** Defaults that a Tiled project's classes give to all the objects, tiles and layers of a map. */
export const MAX_CLASS_MEMBERS = 2 ** 23;
/** Tiles either side of the origin. */
export const MAX_TILE_COORDINATE = 2 ** 22;
/** Counting every instance of a model. */
export const MAX_VOXELS = 2 ** 26;
/** Counting every instance of a mesh. */
export const MAX_TRIANGLES = 5_000_000;
export const MAX_MESH_NODES = 250_000;
/** Metres either side of the origin. */
export const MAX_MESH_COORDINATE = 10_000_000;
/** Each triangle counts once for every chunk in the box round it. */
export const MAX_TRIANGLE_CHUNKS = 2 ** 25;
/** Tiles, or runs of voxels, in a map's drawing. A map with more is played, but not drawn as in its editor. */
export const MAX_SPRITES = 2 ** 21;

export function tooLarge(what: string, amount: number | string, limit: number): WayfareError {
  const figure = (value: number | string): string => value.toLocaleString("en-US");
  return new WayfareError("map-too-large", `${what}: ${figure(amount)}, where the limit is ${figure(limit)}.`);
}

/** Something that a load may use only so much of. */
export class Allowance {
  private readonly what: string;
  private readonly limit: number;
  private spent = 0;

  constructor(what: string, limit: number) {
    this.what = what;
    this.limit = limit;
  }

  /** To be called before the work is done, so that too much is refused at once. */
  spend(amount: number): void {
    this.spent += amount;
    if (!(this.spent <= this.limit))
      throw tooLarge(this.what, `at least ${this.spent.toLocaleString("en-US")}`, this.limit);
  }
}

export function requireMapSize(width: number, height: number): void {
  if (!(width * height <= MAX_CELLS)) throw tooLarge("The map has too many cells", `${width} × ${height}`, MAX_CELLS);
}
