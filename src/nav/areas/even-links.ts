// Even ground is where every step can be taken back and costs the same. Four nodes with such steps all round make a square,
// and a body can walk any line that keeps to squares and steps.
import { columnOf } from "../../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y, opposite, ROUGH_NODE } from "../../terrain/walk/walk-chunk.ts";
import { NO_LAYER, type WalkGraph } from "../../terrain/walk/walk-graph.ts";

/** Beside the eight directions: some step or leap from the node leaves even ground. */
export const EXIT = 256;
/** The four diagonal directions. */
export const SQUARES = 0xf0;

/** A bit for each straight direction with an even step and each diagonal one with a square, and `EXIT`. */
export function evenLinksAt(walk: WalkGraph, x: number, y: number, layer: number): number {
  const chunk = walk.chunkOf(x, y);
  const slot = chunk.slotOf(columnOf(x, y), layer);
  const links = chunk.links[slot];
  if ((chunk.flags[slot] & ROUGH_NODE) === 0) return links;
  let even = 0;
  for (let direction = 0; direction < 4; direction++) {
    if (evenStep(walk, x, y, layer, direction) === NO_LAYER) continue;
    even |= 1 << direction;
    const turned = (direction + 1) & 3;
    const corner = evenSteps(walk, x, y, layer, direction, turned);
    if (corner !== NO_LAYER && corner === evenSteps(walk, x, y, layer, turned, direction)) even |= 16 << direction;
  }
  return even !== links || chunk.leaps?.has(slot) ? even | EXIT : even;
}

function evenStep(walk: WalkGraph, x: number, y: number, layer: number, direction: number): number {
  const next = walk.stepLayer(x, y, layer, direction);
  if (next === NO_LAYER) return NO_LAYER;
  const nextX = x + DIRECTION_X[direction];
  const nextY = y + DIRECTION_Y[direction];
  const leadsBack = walk.stepLayer(nextX, nextY, next, opposite(direction)) === layer;
  return leadsBack && walk.costAt(nextX, nextY, next) === walk.costAt(x, y, layer) ? next : NO_LAYER;
}

function evenSteps(walk: WalkGraph, x: number, y: number, layer: number, first: number, second: number): number {
  const next = evenStep(walk, x, y, layer, first);
  return next === NO_LAYER ? next : evenStep(walk, x + DIRECTION_X[first], y + DIRECTION_Y[first], next, second);
}
