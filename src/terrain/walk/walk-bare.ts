import type { Traits } from "../cell.ts";
import { CHUNK_COLUMNS, CHUNK_SHIFT, CHUNK_SIZE, columnOf } from "../chunk.ts";
import type { ChunkStore } from "../chunk-store.ts";
import { type MoverRules, steepestRiseOf } from "./mover.ts";
import { Stance, takeStance } from "./step-rules.ts";
import { bareLinks, CORNER_NODE, DIRECTION_X, DIRECTION_Y, OPEN_NODE, WalkChunk } from "./walk-chunk.ts";
import { JUNCTIONS, LaneDrawing } from "./walk-lanes.ts";

/** The chunk and one cell round it. */
const SIDE = CHUNK_SIZE + 2;
const CLOSED = 0;
/** Anything but dry ground of cost 1 and speed 1 with nothing on its edges. */
const SPECIAL = 2;

/** A node's flags above its links, by which of the 3×3 cells round it are open, column by column. */
const NODES = Uint16Array.from({ length: 512 }, (_, around) => {
  const open = DIRECTION_X.reduce((bits, dx, d) => bits | (((around >> (4 + 3 * dx + DIRECTION_Y[d])) & 1) << d), 0);
  const links = bareLinks(open & 15, open >> 4);
  return around & 16 ? ((OPEN_NODE | (links === bareLinks(open & 15, 15) ? 0 : CORNER_NODE)) << 8) | links : 0;
});

/** A short way to the walk data of the commonest chunks: open or blocked cells, on ground with no ledge. */
export class BareChunks {
  private readonly store: ChunkStore;
  private readonly rules: MoverRules;
  /** The greatest difference in height that can be stepped both ways and is never too steep. */
  private readonly easyStep: number;
  private readonly kinds = new Uint8Array(SIDE * SIDE);
  private readonly heights = new Float32Array(SIDE * SIDE);
  private readonly drawing = new LaneDrawing();
  private readonly stance = new Stance();
  private hilly = false;
  /** Shared by all level chunks without a wall in or beside them. */
  private meadow: WalkChunk | undefined;
  /** And by all level ones with nothing open in or beside them. */
  private rock: WalkChunk | undefined;
  /** The last traits seen at each place of a palette, and their kind. */
  private readonly palette: Traits[] = [];
  private readonly paletteKinds: number[] = [];

  constructor(store: ChunkStore, rules: MoverRules) {
    this.store = store;
    this.rules = rules;
    this.easyStep = steepestRiseOf(rules) === Infinity ? Math.min(rules.climb, rules.drop) : 0;
  }

  /** Undefined where the chunk is not that simple. */
  build(chunkX: number, chunkY: number): WalkChunk | undefined {
    this.kinds.fill(CLOSED);
    this.hilly = false;
    for (let dy = -1; dy <= 1; dy++) {
      for (let dx = -1; dx <= 1; dx++) if (!this.read(chunkX, chunkY, dx, dy)) return undefined;
    }
    if (this.hilly && !this.isGentle()) return undefined;
    if (!this.hilly && !this.kinds.includes(OPEN_NODE)) {
      this.rock ??= this.pack();
      return this.rock;
    }
    if (this.hilly || this.kinds.includes(CLOSED)) return this.pack();
    this.meadow ??= this.pack();
    return this.meadow;
  }

  /** Reads the part that lies in the chunk `dx`, `dy` away, and returns whether it is bare. */
  private read(chunkX: number, chunkY: number, dx: number, dy: number): boolean {
    const { bounds } = this.store;
    const [left, top] = [chunkX * CHUNK_SIZE - 1, chunkY * CHUNK_SIZE - 1];
    const fromX = Math.max(bounds.x, left, (chunkX + dx) * CHUNK_SIZE);
    const fromY = Math.max(bounds.y, top, (chunkY + dy) * CHUNK_SIZE);
    const endX = Math.min(bounds.x + bounds.width, left + SIDE, (chunkX + dx + 1) * CHUNK_SIZE);
    const endY = Math.min(bounds.y + bounds.height, top + SIDE, (chunkY + dy + 1) * CHUNK_SIZE);
    if (fromX >= endX || fromY >= endY) return true;
    const chunk = this.store.chunkAt(chunkX + dx, chunkY + dy);
    // A slope depends on cells beyond those read here.
    if (chunk.upper || chunk.rises || (chunk.heights && this.easyStep === 0)) return false;
    const { heights, waters, traitIndexes } = chunk;
    const { kinds, palette, paletteKinds } = this;
    for (let index = 0; index < chunk.palette.length; index++) {
      if (palette[index] === chunk.palette[index]) continue;
      palette[index] = chunk.palette[index];
      paletteKinds[index] = this.kindOf(palette[index]);
    }
    if (heights && !this.hilly) this.heights.fill(0);
    this.hilly ||= heights !== undefined;
    let seen = 0;
    for (let y = fromY; y < endY; y++) {
      const first = columnOf(fromX, y);
      const end = first + endX - fromX;
      const shift = (y - top) * SIDE + fromX - left - first;
      for (let column = first; column < end; column++) {
        const kind = paletteKinds[traitIndexes[column]];
        kinds[column + shift] = kind;
        seen |= kind;
      }
      if (heights) for (let column = first; column < end; column++) this.heights[column + shift] = heights[column];
      if (waters) for (let column = first; column < end; column++) if (waters[column] !== 0) return false;
    }
    return (seen & SPECIAL) === 0;
  }

  private kindOf(traits: Traits): number {
    const { stance } = this;
    takeStance(stance, this.rules, { height: 0, water: 0, traits }, Infinity, false);
    if (stance.flags === 0) return CLOSED;
    const ordinary = stance.flags === OPEN_NODE && stance.cost === 1 && stance.speed === 1;
    const roofed = traits.headroom !== Infinity;
    const unhindered = (stance.walls | stance.oneWay) === 0 && traits.jumps.length === 0;
    return ordinary && unhindered && !roofed ? OPEN_NODE : SPECIAL;
  }

  private isGentle(): boolean {
    const { kinds, heights, easyStep } = this;
    for (let y = 0, at = 0; y < SIDE; y++) {
      for (let x = 0; x < SIDE; x++, at++) {
        if (kinds[at] === CLOSED) continue;
        if (x > 0 && kinds[at - 1] !== CLOSED && Math.abs(heights[at] - heights[at - 1]) > easyStep) return false;
        if (y > 0 && kinds[at - SIDE] !== CLOSED && Math.abs(heights[at] - heights[at - SIDE]) > easyStep) return false;
      }
    }
    return true;
  }

  private pack(): WalkChunk {
    const { kinds, drawing } = this;
    const chunk = new WalkChunk();
    const { flags, links, lanes } = chunk;
    const directions = this.rules.movement === "tiles-4" ? 0x0f : 0xff;
    for (let y = -1; y <= CHUNK_SIZE; y++) {
      const row = (y + 1) * SIDE + 1;
      let cells = 0;
      for (let x = 0; x < CHUNK_SIZE; x++) cells |= kinds[row + x] << x;
      drawing.setRow(y, kinds[row - 1], cells, kinds[row + CHUNK_SIZE]);
      if (y < 0 || y === CHUNK_SIZE || cells === 0) continue;
      chunk.cheapest = 1;
      let around = (this.columnAt(row - 1) << 3) | (this.columnAt(row) << 6);
      let corners = 0;
      for (let x = 0, column = y << CHUNK_SHIFT; x < CHUNK_SIZE; x++, column++) {
        around = (around >> 3) | (this.columnAt(row + x + 1) << 6);
        const node = NODES[around];
        flags[column] = node >> 8;
        links[column] = node & directions;
        corners |= +(node >= CORNER_NODE << 8) << x;
      }
      lanes[JUNCTIONS + y] = corners;
    }
    if (this.hilly) chunk.levels = new Float32Array(CHUNK_COLUMNS);
    for (let y = 0, at = SIDE + 1; chunk.levels && y < CHUNK_SIZE; y++, at += SIDE) {
      chunk.levels.set(this.heights.subarray(at, at + CHUNK_SIZE), y << CHUNK_SHIFT);
    }
    drawing.drawInto(lanes);
    chunk.plain = true;
    return chunk;
  }

  /** A bit each for the cell above, the cell itself and the one below. */
  private columnAt(at: number): number {
    const { kinds } = this;
    return kinds[at - SIDE] | (kinds[at] << 1) | (kinds[at + SIDE] << 2);
  }
}
