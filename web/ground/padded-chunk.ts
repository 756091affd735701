import { scatter } from "../scene/scatter.ts";
import { CHUNK, type Column, type HeightField, STEEPEST_SLOPE } from "./height-field.ts";
import type { Structure } from "./surfaces.ts";

/** Cells of the neighbouring chunks that can change how a chunk looks. */
const MARGIN = 4;
const SPAN = CHUNK + 2 * MARGIN;

/** A cell's corners, in the order that makes a face point up. Side n runs from corner n to the next. */
export const CORNERS = [
  [0, 0],
  [0, 1],
  [1, 1],
  [1, 0],
] as const;
export const SIDES = [
  { name: "west", dx: -1, dy: 0 },
  { name: "south", dx: 0, dy: 1 },
  { name: "east", dx: 1, dy: 0 },
  { name: "north", dx: 0, dy: -1 },
] as const;

/** One chunk with a margin round it, addressed from the chunk's own corner. */
export class PaddedChunk {
  readonly heightField: HeightField;
  readonly x: number;
  readonly y: number;
  private readonly columns: (Column | undefined)[];

  constructor(heightField: HeightField, chunkX: number, chunkY: number) {
    this.heightField = heightField;
    this.x = chunkX * CHUNK;
    this.y = chunkY * CHUNK;
    this.columns = Array.from({ length: SPAN * SPAN }, (_, index) =>
      heightField.columnAt(this.x - MARGIN + (index % SPAN), this.y - MARGIN + Math.floor(index / SPAN)),
    );
  }

  at(i: number, j: number): Column | undefined {
    return this.columns[(j + MARGIN) * SPAN + i + MARGIN];
  }

  /** Visits the chunk's own cells. */
  forEach(visit: (column: Column, i: number, j: number) => void): void {
    for (let j = 0; j < CHUNK; j++) {
      for (let i = 0; i < CHUNK; i++) {
        const column = this.at(i, j);
        if (column) visit(column, i, j);
      }
    }
  }

  /** The same for a cell whenever it is asked, and different for each `salt`. */
  chance(i: number, j: number, salt: number): number {
    return scatter(this.x + i, this.y + j, salt);
  }

  /** The cells that meet at the north-west corner of cell (i, j). */
  around(i: number, j: number): Column[] {
    return [this.at(i - 1, j - 1), this.at(i, j - 1), this.at(i - 1, j), this.at(i, j)].filter((cell) => !!cell);
  }

  /** The height of that corner as part of `own`, which slopes towards its neighbours unless a cliff parts them. */
  cornerHeight(own: Column, i: number, j: number): number {
    let sum = 0;
    let count = 0;
    for (const [di, dj] of CORNERS) {
      const height = this.at(i - di, j - dj)?.height;
      if (height === undefined || Math.abs(height - own.height) > STEEPEST_SLOPE) continue;
      sum += height;
      count++;
    }
    return sum / count;
  }

  /** How many rings of cells round that corner are all this structure: 0 on its outline, and more further in. */
  depthInside(structure: Structure, i: number, j: number): number {
    const differs = (x: number, y: number): boolean => {
      const column = this.at(x, y);
      return column !== undefined && column.structure !== structure;
    };
    for (let ring = 1; ring <= MARGIN; ring++) {
      for (let along = -ring; along < ring; along++) {
        if (differs(i + along, j - ring) || differs(i + along, j + ring - 1)) return ring - 1;
        if (differs(i - ring, j + along) || differs(i + ring - 1, j + along)) return ring - 1;
      }
    }
    return MARGIN;
  }
}
