import { CHUNK_COLUMNS, CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE, columnOf } from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import {
  DIRECTION_X,
  DIRECTION_Y,
  type Leap,
  OPEN_NODE,
  opposite,
  type WalkChunk,
} from "../../terrain/walk/walk-chunk.ts";
import { NO_CHUNK } from "../grid/chunk-grid.ts";
import type { NodeNumbers } from "./node-numbers.ts";

/** Infinity where there is no open node. */
function costIn(chunk: WalkChunk, column: number, layer: number): number {
  if (layer >= chunk.layersIn(column)) return Infinity;
  const slot = chunk.slotOf(column, layer);
  return chunk.flags[slot] & OPEN_NODE ? chunk.costOf(slot) : Infinity;
}

function isMatched({ x, y, layer, length }: Leap, earlier: readonly Leap[] = []): boolean {
  return earlier.some((old) => old.x === x && old.y === y && old.layer === layer && old.length <= length);
}

/** Compares one chunk with what it was, to find the steps and leaps that are new or have become cheaper. */
export class NewWays {
  /** Whether there is any, or any new node. */
  found = false;
  /** The ends of those ways that were open before too. Some are listed twice. */
  readonly ends: NavPosition[] = [];
  private readonly before: NodeNumbers;
  private readonly index: number;
  private readonly old: WalkChunk;
  private readonly now: WalkChunk;
  private readonly left: number;
  private readonly top: number;

  constructor(before: NodeNumbers, index: number, now: WalkChunk) {
    this.before = before;
    this.index = index;
    this.old = before.chunks[index];
    this.now = now;
    this.left = before.grid.chunkX(index) * CHUNK_SIZE;
    this.top = before.grid.chunkY(index) * CHUNK_SIZE;
    if (now === this.old) return;
    for (let column = 0; column < CHUNK_COLUMNS; column++) {
      for (let layer = now.layersIn(column) - 1; layer >= 0; layer--) this.compare(column, layer);
    }
    if (this.found) this.noteCheaperLandings();
  }

  private isCheaper(column: number, layer: number): boolean {
    return costIn(this.now, column, layer) < costIn(this.old, column, layer);
  }

  private compare(column: number, layer: number): void {
    const { now, old } = this;
    const slot = now.slotOf(column, layer);
    if ((now.flags[slot] & OPEN_NODE) === 0) return;
    const cheaper = this.isCheaper(column, layer);
    const oldSlot = cheaper ? 0 : old.slotOf(column, layer);
    const x = this.left + (column & CHUNK_MASK);
    const y = this.top + (column >> CHUNK_SHIFT);
    if (cheaper) this.noteStepsInto(x, y, layer);
    const doubtful = cheaper || now.targetLayers || old.targetLayers ? 0xff : ~old.links[oldSlot];
    for (let rest = now.links[slot] & doubtful; rest !== 0; rest &= rest - 1) {
      const direction = 31 - Math.clz32(rest & -rest);
      const target = now.targetLayer(slot, direction);
      if (!cheaper && old.stepsTo(oldSlot, direction, target)) continue;
      this.note(x, y, layer);
      this.note(x + DIRECTION_X[direction], y + DIRECTION_Y[direction], target);
    }
    if (!now.leaps) return;
    for (const leap of now.leaps.get(slot) ?? []) {
      if (!cheaper && isMatched(leap, old.leaps?.get(oldSlot))) continue;
      this.note(x, y, layer);
      this.note(leap.x, leap.y, leap.layer);
    }
  }

  /** The old steps onto a cheaper node are cheaper too, though their own chunks may show no change. */
  private noteStepsInto(x: number, y: number, layer: number): void {
    const { grid, chunks } = this.before;
    this.note(x, y, layer);
    for (let direction = 0; direction < 8; direction++) {
      const fromX = x + DIRECTION_X[direction];
      const fromY = y + DIRECTION_Y[direction];
      const index = grid.indexOfCell(fromX, fromY);
      if (index === NO_CHUNK) continue;
      const chunk = chunks[index];
      const column = columnOf(fromX, fromY);
      for (let from = chunk.layersIn(column) - 1; from >= 0; from--) {
        if (chunk.stepsTo(chunk.slotOf(column, from), opposite(direction), layer)) this.note(fromX, fromY, from);
      }
    }
  }

  /** The same for old leaps, which start no further off than the next chunk. */
  private noteCheaperLandings(): void {
    const { grid, chunks } = this.before;
    const landsCheaper = ({ x, y, layer }: Leap): boolean =>
      grid.indexOfCell(x, y) === this.index && this.isCheaper(columnOf(x, y), layer);
    for (let top = this.top - CHUNK_SIZE; top <= this.top + CHUNK_SIZE; top += CHUNK_SIZE) {
      for (let left = this.left - CHUNK_SIZE; left <= this.left + CHUNK_SIZE; left += CHUNK_SIZE) {
        const index = grid.indexOfCell(left, top);
        if (index === NO_CHUNK) continue;
        for (const [slot, leaps] of chunks[index].leaps ?? []) {
          if (!leaps.some(landsCheaper)) continue;
          const { column, layer } = chunks[index].placeOf(slot);
          this.note(left + (column & CHUNK_MASK), top + (column >> CHUNK_SHIFT), layer);
        }
      }
    }
  }

  private note(x: number, y: number, layer: number): void {
    this.found = true;
    if (this.before.isOpen(x, y, layer)) this.ends.push({ x, y, layer });
  }
}
