// Draws what stands on the ground of a chunk: fields, dens, roads, towns, trees, boulders and bridges.
import { distanceToSegment, length } from "../base/point.ts";
import { hashIntegers } from "../base/random.ts";
import { forEachSquare } from "../nav/roads/squares.ts";
import { type Floor, quantiseHeight } from "../terrain/cell.ts";
import { CHUNK_COLUMNS, CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE, columnOf } from "../terrain/chunk.ts";
import type { ChunkCanvas } from "./ground-painter.ts";
import type { Rivers } from "./land/rivers.ts";
import type { BridgeDeck } from "./settlement/bridges.ts";
import type { Place } from "./settlement/settlement.ts";
import { isField, plotAt, type Town } from "./settlement/town-plan.ts";
import { PAINT, PALETTE } from "./surfaces.ts";

/** Metres either side of a course that are paved, and that are kept free of trees and boulders. */
const HALF_ROAD = 2.3;
export const HALF_CLEARING = 3.2;
/** Each slot of this many cells a side holds at most one tree or boulder, and keeps its last row and column free. */
const SLOT = 4;
/** Of 256 slots, how many hold a tree and how many a boulder, by the ground there. */
const TREES = new Map([
  [PAINT.forest, 120],
  [PAINT.grass, 1],
]);
const BOULDERS = new Map([
  [PAINT.rock, 14],
  [PAINT.snow, 4],
  [PAINT.forest, 1],
  [PAINT.den, 150],
]);

/** A straight piece of an edge's course. */
export interface Stretch {
  readonly ax: number;
  readonly ay: number;
  readonly bx: number;
  readonly by: number;
  readonly paved: boolean;
}

/** Visits each column with the centre of its cell. */
function forEachCell({ left, top }: ChunkCanvas, visit: (column: number, x: number, y: number) => void): void {
  for (let column = 0; column < CHUNK_COLUMNS; column++) {
    visit(column, left + (column & CHUNK_MASK) + 0.5, top + (column >> CHUNK_SHIFT) + 0.5);
  }
}

/** Round a town the woods are felled, and some of the ground is tilled. */
export function farmedPaint(town: Town, paint: number, x: number, y: number): number {
  if (paint !== PAINT.grass && paint !== PAINT.forest) return paint;
  if (isField(town, x - town.x, y - town.y)) return PAINT.field;
  return length(x - town.x, y - town.y) < town.radius + 26 ? PAINT.grass : paint;
}

export function drawFarmland(canvas: ChunkCanvas, town: Town): void {
  forEachCell(canvas, (column, x, y) => {
    canvas.paints[column] = farmedPaint(town, canvas.paints[column], x, y);
  });
}

export function drawDen(canvas: ChunkCanvas, den: Place): void {
  forEachCell(canvas, (column, x, y) => {
    if (length(x - den.x, y - den.y) < den.radius) canvas.paints[column] = PAINT.den;
  });
}

export function drawRoad({ left, top, waters, paints }: ChunkCanvas, { ax, ay, bx, by }: Stretch): void {
  const pave = (x: number, y: number): void => {
    const onRoad = distanceToSegment(x + 0.5, y + 0.5, ax, ay, bx, by) < HALF_ROAD;
    if (onRoad && waters[columnOf(x, y)] === 0) paints[columnOf(x, y)] = PAINT.road;
  };
  forEachSquare([ax, ay, bx, by], 0, 1, HALF_ROAD, pave, { x: left, y: top, width: CHUNK_SIZE, height: CHUNK_SIZE });
}

/** Scatters trees and boulders off the courses. They never touch, so they never shut anything in. */
export function drawScatter(canvas: ChunkCanvas, seed: number, stretches: readonly Stretch[]): void {
  const { left, top, heights, paints } = canvas;
  for (let slotY = 0; slotY < CHUNK_SIZE; slotY += SLOT) {
    for (let slotX = 0; slotX < CHUNK_SIZE; slotX += SLOT) {
      const bits = hashIntegers(seed, left + slotX, top + slotY);
      const ground = paints[(slotY + 1) * CHUNK_SIZE + slotX + 1];
      const isTree = (bits & 255) < (TREES.get(ground) ?? 0);
      if (!isTree && 255 - (bits & 255) >= (BOULDERS.get(ground) ?? 0)) continue;
      const side = isTree ? 1 : 1 + ((bits >> 8) & 1);
      const [i, j] = [slotX + (((bits >> 9) & 63) % (SLOT - side)), slotY + (((bits >> 15) & 63) % (SLOT - side))];
      const [x, y] = [left + i + side / 2, top + j + side / 2];
      const room = HALF_CLEARING + (side - 1) / 2;
      if (stretches.some(({ ax, ay, bx, by }) => distanceToSegment(x, y, ax, ay, bx, by) < room)) continue;
      const tallness = (bits >>> 28) / 15;
      for (let part = 0; part < side * side; part++) {
        const column = (j + (part >> 1)) * CHUNK_SIZE + i + (part & 1);
        if (paints[column] !== ground) continue;
        paints[column] = isTree ? PAINT.tree : PAINT.boulder;
        heights[column] += isTree ? 6 + 5 * tallness : 1.2 + side * tallness;
      }
    }
  }
}

export function drawTown(canvas: ChunkCanvas, town: Town, rivers: Rivers): void {
  const floorLevels = new Map<number, number>();
  const levelAt = (x: number, y: number): number => {
    const key = (y - canvas.top) * 4 * CHUNK_SIZE + x - canvas.left;
    const level = floorLevels.get(key) ?? rivers.groundAt(x, y);
    floorLevels.set(key, level);
    return level;
  };
  forEachCell(canvas, (column, x, y) => {
    const plot = plotAt(town, x - town.x, y - town.y);
    if (!plot) return;
    const { paint, rise, agent } = plot;
    canvas.paints[column] = paint;
    canvas.heights[column] = rise + (agent ? levelAt(x + agent.x, y + agent.y) : canvas.heights[column]);
  });
}

/** Over water the deck is a floor of its own, added to `upper`. On the banks it is solid. */
export function drawDeck(canvas: ChunkCanvas, deck: BridgeDeck, upper: Map<number, readonly Floor[]>): void {
  forEachCell(canvas, (column, x, y) => {
    const height = deck.heightAt(x, y);
    if (height === undefined) return;
    if (canvas.waters[column] > 0) {
      upper.set(column, [{ height: quantiseHeight(height), water: 0, traits: PALETTE[PAINT.bridge] }]);
    } else {
      canvas.heights[column] = height;
      canvas.paints[column] = PAINT.bridge;
    }
  });
}
