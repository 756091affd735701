import { CHUNK_MASK, CHUNK_SIZE } from "../terrain/chunk.ts";
import type { Footing } from "../terrain/footing.ts";
import { CALM, SOLID } from "../terrain/walk-lanes.ts";

/** "calm" is certainly clear, level with the start and of its cost. "unsure" needs a sweep. */
export type LineVerdict = "calm" | "blocked" | "unsure";

/** Metres of overlap that count as touching. Less than a sweep allows, so that a sweep agrees. */
const TOUCH = 1e-6;
/** Even a point may not slip between two cells that meet at a corner. */
const THINNEST = 1e-3;

/** Judges straight lines a row of cells at a time, which is many times quicker than sweeping them. */
export class CalmLine {
  /** Words of lanes read since the caller last set this to 0. */
  words = 0;

  /** For a body that starts on the lowest floor. */
  judge(footing: Footing, fromX: number, fromY: number, toX: number, toY: number): LineVerdict {
    const { walk } = footing;
    const margin = Math.max(THINNEST, footing.margin - TOUCH);
    // Lanes run along the longer side of the line.
    const level = Math.abs(toX - fromX) >= Math.abs(toY - fromY);
    const fromAlong = (level ? fromX : fromY) - walk.offset;
    const toAlong = (level ? toX : toY) - walk.offset;
    const fromAcross = (level ? fromY : fromX) - walk.offset;
    const toAcross = (level ? toY : toX) - walk.offset;
    const lowest = Math.floor(Math.min(fromAlong, toAlong) - margin);
    const highest = Math.floor(Math.max(fromAlong, toAlong) + margin);
    const heading = toAcross >= fromAcross ? 1 : -1;
    const lastLane = Math.floor(toAcross + heading * margin);
    const straight = toAcross === fromAcross;
    const slope = straight ? 0 : (toAlong - fromAlong) / (toAcross - fromAcross);
    const halfWidth = straight
      ? CHUNK_SIZE + highest - lowest
      : Math.abs(slope) / 2 + margin * Math.sqrt(1 + slope * slope);
    const words = level ? 0 : CHUNK_SIZE;
    for (let lane = Math.floor(fromAcross - heading * margin); ; lane += heading) {
      const middle = fromAlong + (lane + 0.5 - fromAcross) * slope;
      const first = Math.max(lowest, Math.floor(middle - halfWidth)) | 0;
      const last = Math.min(highest, Math.floor(middle + halfWidth)) | 0;
      for (let at = first; at <= last; at = (at | CHUNK_MASK) + 1) {
        const { lanes } = level ? walk.chunkOf(at, lane) : walk.chunkOf(lane, at);
        const covered = (-1 << at) & (last >= (at | CHUNK_MASK) ? -1 : ~(-2 << last));
        const word = words + (lane & CHUNK_MASK);
        this.words++;
        if ((covered & ~lanes[CALM + word]) === 0) continue;
        if ((covered & lanes[SOLID + word]) === 0) return "unsure";
        // Round an end that is off centre, the band covers more than the body does.
        const nearStart = Math.abs(lane + 0.5 - fromAcross) < 1.5 && isOffCentre(fromAlong, fromAcross);
        const nearEnd = Math.abs(lane + 0.5 - toAcross) < 1.5 && isOffCentre(toAlong, toAcross);
        return nearStart || nearEnd ? "unsure" : "blocked";
      }
      if (lane === lastLane) return "calm";
    }
  }
}

function isOffCentre(x: number, y: number): boolean {
  return x - Math.floor(x) !== 0.5 || y - Math.floor(y) !== 0.5;
}
