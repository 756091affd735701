import type { Traits } from "../cell.ts";
import { CHUNK_COLUMNS, CHUNK_SHIFT, CHUNK_SIZE, columnOf } from "../chunk.ts";
import type { ChunkStore } from "../chunk-store.ts";
import { type MoverRules, steepestRiseOf } from "./mover.ts";
import { Stance, takeStance } from "./step-rules.ts";
import { bareLinks, OPEN_NODE, WalkChunk } from "./walk-chunk.ts";
import { LaneDrawing } from "./walk-lanes.ts";

/** The chunk and one cell round it. */
const SIDE = CHUNK_SIZE + 2;
const CLOSED = 0;
/** Anything but dry ground of cost 1 and speed 1 with nothing on its edges. */
const SPECIAL = 2;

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
    const kindsByIndex = chunk.palette.map((traits) => this.kindOf(traits));
    this.hilly ||= heights !== undefined;
    for (let y = fromY; y < endY; y++) {
      const first = columnOf(fromX, y);
      let at = (y - top) * SIDE + fromX - left;
      for (let column = first; column < first + endX - fromX; column++, at++) {
        const kind = kindsByIndex[traitIndexes[column]];
        if (kind === SPECIAL || (waters && waters[column] !== 0)) return false;
        this.kinds[at] = kind;
        this.heights[at] = heights ? heights[column] : 0;
      }
    }
    return true;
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
    const directions = this.rules.movement === "tiles-4" ? 0x0f : 0xff;
    if (this.hilly) chunk.levels = new Float32Array(CHUNK_COLUMNS);
    for (let y = -1; y <= CHUNK_SIZE; y++) {
      const row = (y + 1) * SIDE + 1;
      let cells = 0;
      for (let x = 0; x < CHUNK_SIZE; x++) cells |= kinds[row + x] << x;
      drawing.setRow(y, kinds[row - 1], cells, kinds[row + CHUNK_SIZE]);
      if (y < 0 || y === CHUNK_SIZE) continue;
      if (cells !== 0) chunk.cheapest = 1;
      for (let x = 0, at = row, column = y << CHUNK_SHIFT; x < CHUNK_SIZE; x++, at++, column++) {
        if (chunk.levels) chunk.levels[column] = this.heights[at];
        if (kinds[at] === CLOSED) continue;
        const straight = kinds[at + 1] | (kinds[at + SIDE] << 1) | (kinds[at - 1] << 2) | (kinds[at - SIDE] << 3);
        const corners =
          kinds[at + SIDE + 1] |
          (kinds[at + SIDE - 1] << 1) |
          (kinds[at - SIDE - 1] << 2) |
          (kinds[at - SIDE + 1] << 3);
        chunk.flags[column] = OPEN_NODE;
        chunk.links[column] = bareLinks(straight, corners) & directions;
      }
    }
    drawing.drawInto(chunk.lanes);
    chunk.plain = true;
    return chunk;
  }
}
