import { CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE } from "../../terrain/chunk.ts";
import type { NavAgent, NavPosition } from "../../terrain/walk/nav-agent.ts";
import { SOLID, UNIFORM } from "../../terrain/walk/walk-lanes.ts";

/** "uniform" is certainly clear, level with the start and of its cost. "unsure" needs a sweep. */
export type LineVerdict = "calm" | "blocked" | "unsure";

/** Metres of overlap that count as touching. Less than a sweep allows, so that a sweep agrees. */
const TOUCH = 1e-6;
/** Even a point may not slip between two cells that meet at a corner. */
const THINNEST = 1e-3;

/** Judges straight lines a row of cells at a time, which is many times quicker than sweeping them. */
export class UniformLine {
  /** Words of lanes that the last line took. */
  words = 0;

  /** For a body that starts on the lowest floor. */
  judge(agent: NavAgent, { x: fromX, y: fromY }: NavPosition, { x: toX, y: toY }: NavPosition): LineVerdict {
    const { walk } = agent;
    const margin = Math.max(THINNEST, agent.margin - TOUCH);
    // Lanes run along the longer side of the line.
    const level = Math.abs(toX - fromX) >= Math.abs(toY - fromY);
    const fromAlong = (level ? fromX : fromY) - walk.offset;
    const toAlong = (level ? toX : toY) - walk.offset;
    const fromAcross = (level ? fromY : fromX) - walk.offset;
    const toAcross = (level ? toY : toX) - walk.offset;
    const lowest = Math.floor(Math.min(fromAlong, toAlong) - margin) | 0;
    const highest = Math.floor(Math.max(fromAlong, toAlong) + margin) | 0;
    const heading = toAcross >= fromAcross ? 1 : -1;
    const firstLane = Math.floor(fromAcross - heading * margin) | 0;
    const lastLane = Math.floor(toAcross + heading * margin) | 0;
    const straight = toAcross === fromAcross;
    const slope = straight ? 0 : (toAlong - fromAlong) / (toAcross - fromAcross);
    const span = highest - lowest;
    const halfWidth = straight ? span + 1 : Math.abs(slope) / 2 + margin * Math.sqrt(1 + slope * slope);
    const firstWord = level ? 0 : CHUNK_SIZE;
    let heldAt = Math.floor(fromAlong) | 0;
    let heldLane = firstLane;
    let { lanes } = walk.chunkOf(level ? heldAt : heldLane, level ? heldLane : heldAt);
    let words = 0;
    for (let lane = firstLane; ; lane += heading) {
      // Counted from the lowest cell, so that cutting off the fraction rounds down.
      const middle = fromAlong - lowest + (lane + 0.5 - fromAcross) * slope;
      const first = middle > halfWidth ? (lowest + ((middle - halfWidth) | 0)) | 0 : lowest;
      const last = middle + halfWidth < span ? (lowest + ((middle + halfWidth) | 0)) | 0 : highest;
      for (let at = first; at <= last; at = (at | CHUNK_MASK) + 1) {
        if (((at ^ heldAt) | (lane ^ heldLane)) >> CHUNK_SHIFT !== 0) {
          lanes = walk.chunkOf(level ? at : lane, level ? lane : at).lanes;
          heldAt = at;
          heldLane = lane;
        }
        const covered = (-1 << at) & (last >= (at | CHUNK_MASK) ? -1 : ~(-2 << last));
        const word = firstWord + (lane & CHUNK_MASK);
        words++;
        if ((covered & ~lanes[UNIFORM + word]) === 0) continue;
        this.words = words;
        if ((covered & lanes[SOLID + word]) === 0) return "unsure";
        // Round an end that is off centre, the band covers more than the body does.
        const nearStart = Math.abs(lane + 0.5 - fromAcross) < 1.5 && isOffCentre(fromAlong, fromAcross);
        const nearEnd = Math.abs(lane + 0.5 - toAcross) < 1.5 && isOffCentre(toAlong, toAcross);
        return nearStart || nearEnd ? "unsure" : "blocked";
      }
      if (lane === lastLane) break;
    }
    this.words = words;
    return "calm";
  }
}

function isOffCentre(x: number, y: number): boolean {
  return x - Math.floor(x) !== 0.5 || y - Math.floor(y) !== 0.5;
}
