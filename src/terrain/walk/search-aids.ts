import { CHUNK_COLUMNS, CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE } from "../chunk.ts";
import type { ChunkStore } from "../chunk-store.ts";
import { clearancesOf } from "./clearances.ts";
import type { MoverRules } from "./mover.ts";
import { NO_NODE, type NodePatch, PATCH_BORDER, PATCH_SIZE, PATCH_STRIDES } from "./node-patch.ts";
import { BareChunks } from "./walk-bare.ts";
import { CORNER_NODE, ONE_WAY_NODE, OPEN_NODE, opposite, ROUGH_NODE, type WalkChunk } from "./walk-chunk.ts";
import { isUniform, JUNCTIONS, LaneDrawing, ROUGH } from "./walk-lanes.ts";
import { WalkMap } from "./walk-map.ts";

/** Draws the lanes, and flags the corners and rough nodes, of the chunk that was last packed from a patch. */
export class PatchLanes {
  private readonly patch: NodePatch;
  private readonly isFine: boolean;
  private readonly drawing = new LaneDrawing();

  constructor(patch: NodePatch, cellSize: number) {
    this.patch = patch;
    this.isFine = cellSize < 1;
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
    for (let column = 0; column < CHUNK_COLUMNS; column++) {
      const [x, y] = [column & CHUNK_MASK, column >> CHUNK_SHIFT];
      const at = (y + PATCH_BORDER) * PATCH_SIZE + PATCH_BORDER + x;
      for (let layer = chunk.layersIn(column) - 1; layer >= 0; layer--) {
        const slot = chunk.slotOf(column, layer);
        if (chunk.flags[slot] === 0 || (chunk.links[slot] === 0xff && isUniform(chunk.lanes, x, y))) continue;
        const flags = this.classify(this.patch.first[at] + layer, at);
        chunk.flags[slot] |= flags;
        if (flags !== 0) chunk.lanes[JUNCTIONS + y] |= 1 << x;
        if (flags & ROUGH_NODE) chunk.lanes[ROUGH + y] |= 1 << x;
        chunk.rough ||= (flags & ROUGH_NODE) !== 0;
      }
    }
    if (this.isFine) chunk.clearances = clearancesOf(chunk);
  }

  /** The flags that tell a search what to expect round an open node. */
  private classify(node: number, at: number): number {
    const { first, steps, costs, leaps } = this.patch;
    let flags = leaps.size > 0 && leaps.has(node) ? ROUGH_NODE : 0;
    for (let direction = 0; direction < 4; direction++) {
      const ahead = steps[node * 4 + direction];
      const next = at + PATCH_STRIDES[direction];
      for (let other = first[next]; other < first[next + 1]; other++) {
        if ((steps[other * 4 + opposite(direction)] === node) !== (other === ahead)) flags |= ROUGH_NODE | ONE_WAY_NODE;
      }
      if (ahead === NO_NODE) continue;
      if (costs[ahead] !== costs[node]) flags |= ROUGH_NODE;
      const turned = (direction + 1) & 3;
      const beside = steps[node * 4 + turned];
      if (beside === NO_NODE) continue;
      const corner = steps[ahead * 4 + turned];
      const isSquare = corner !== NO_NODE && corner === steps[beside * 4 + direction];
      if (!isSquare) flags |= CORNER_NODE;
      else if (this.differs(ahead, corner, turned) || this.differs(beside, corner, direction)) flags |= ROUGH_NODE;
      const across = at + PATCH_STRIDES[direction + 4];
      for (let other = first[across]; other < first[across + 1]; other++) {
        const leadsHere =
          steps[other * 4 + opposite(turned)] === ahead && steps[other * 4 + opposite(direction)] === beside;
        if (leadsHere && !(isSquare && other === corner)) flags |= ROUGH_NODE;
      }
    }
    return flags;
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
    const isTwoWay = steps[node * 4 + direction] === next && steps[next * 4 + opposite(direction)] === node;
    return !isTwoWay || costs[node] !== costs[next];
  }
}

/** Readies a store for searches: its walk maps get lanes, and bare chunks the short way. A client does without. */
export function addSearchAids(store: ChunkStore): void {
  WalkMap.aid(store, {
    lanesFor: (patch: NodePatch) => new PatchLanes(patch, store.cellSize),
    bareFor: (rules: MoverRules) => new BareChunks(store, rules),
    originFor: (rules: MoverRules) => {
      const { origin } = store;
      if (!origin) return undefined;
      addSearchAids(origin);
      return WalkMap.of(origin, rules);
    },
    invalidate() {},
  });
}
