import { CHUNK_SIZE } from "../chunk.ts";
import type { ChunkStore } from "../chunk-store.ts";
import type { MoverRules } from "./mover.ts";
import { type NodePatch, PATCH_BORDER, PATCH_SIZE } from "./node-patch.ts";
import { BareChunks } from "./walk-bare.ts";
import { OPEN_NODE, type WalkChunk } from "./walk-chunk.ts";
import { LaneDrawing } from "./walk-lanes.ts";
import { WalkMap } from "./walk-map.ts";

/** Draws the lanes of the chunk that was last packed from a patch. */
export class PatchLanes {
  private readonly patch: NodePatch;
  private readonly drawing = new LaneDrawing();

  constructor(patch: NodePatch) {
    this.patch = patch;
  }

  drawLanes(chunk: WalkChunk): void {
    const { drawing } = this;
    drawing.clear();
    for (let y = -1; y <= CHUNK_SIZE; y++) {
      const row = (y + PATCH_BORDER) * PATCH_SIZE + PATCH_BORDER;
      let cells = 0;
      for (let x = 0; x < CHUNK_SIZE; x++) cells |= this.openBit(row + x) << x;
      drawing.setRow(y, this.openBit(row - 1), cells, this.openBit(row + CHUNK_SIZE));
      for (let x = -1; x <= CHUNK_SIZE; x++) this.roughenRound(x, y, row + x);
    }
    drawing.drawInto(chunk.lanes);
  }

  /** 1 if any floor of the column is open. */
  private openBit(at: number): number {
    let open = 0;
    for (let node = this.patch.first[at]; node < this.patch.first[at + 1]; node++)
      open |= this.patch.flags[node] & OPEN_NODE;
    return open;
  }

  /** Marks the cells that see something here that a bare grid does not have. */
  private roughenRound(x: number, y: number, at: number): void {
    const { drawing } = this;
    const { first } = this.patch;
    const node = first[at];
    if (first[at + 1] > node + 1) drawing.roughen(x - 1, y - 1, x + 1, y + 1);
    if ((this.patch.flags[node] & OPEN_NODE) === 0) return;
    if (x < CHUNK_SIZE && this.differs(node, first[at + 1], 0)) drawing.roughen(x, y - 1, x + 1, y + 1);
    if (y < CHUNK_SIZE && this.differs(node, first[at + PATCH_SIZE], 1)) drawing.roughen(x - 1, y, x + 1, y + 1);
    if (this.patch.leaps.size > 0 && this.patch.leaps.has(node)) drawing.roughen(x, y, x, y);
  }

  /** Whether a neighbour is open, yet of another cost or not linked both ways. */
  private differs(node: number, next: number, direction: number): boolean {
    const { steps, costs } = this.patch;
    if ((this.patch.flags[next] & OPEN_NODE) === 0) return false;
    return (
      steps[node * 4 + direction] !== next || steps[next * 4 + direction + 2] !== node || costs[node] !== costs[next]
    );
  }
}

/** Readies a store for searches: its walk maps get lanes, and bare chunks the short way. A client does without. */
export function addSearchAids(store: ChunkStore): void {
  WalkMap.aid(store, {
    lanesFor: (patch: NodePatch) => new PatchLanes(patch),
    bareFor: (rules: MoverRules) => new BareChunks(store, rules),
    invalidate() {},
  });
}
