import { CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE, columnOf } from "../../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y, type WalkChunk } from "../../terrain/walk/walk-chunk.ts";
import { haltsAt, isUniform } from "../../terrain/walk/walk-lanes.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import type { Frontier } from "./frontier.ts";

/** As a mask on a coordinate: no scan ends just because it has gone far. */
const ANY_DISTANCE = 0x3fffffff;

/**
 * Jump point search over uniform ground. Of all equally good paths it follows only the one that takes its diagonal steps
 * first (its vertical ones, without diagonals), and adds a node only where that path may have to turn.
 */
export class JumpScan {
  /** Words of lanes read since the caller last set this to 0. */
  words = 0;
  private readonly walk: WalkMap;
  private readonly frontier: Frontier;
  private span = CHUNK_MASK;
  private goalX = 0;
  private goalY = 0;
  // The node being expanded, and the cost of a metre round it.
  private parent = 0;
  private perMetre = 1;

  constructor(walk: WalkMap, frontier: Frontier) {
    this.walk = walk;
    this.frontier = frontier;
  }

  /** Unless `farSighted`, every jump ends at the edge of a chunk, so that none is made before the search gets there. */
  aim(goalX: number, goalY: number, farSighted: boolean): void {
    this.goalX = goalX | 0;
    this.goalY = goalY | 0;
    this.span = farSighted ? ANY_DISTANCE : CHUNK_MASK;
  }

  /** Jumps from a uniform node in each of `directions`, a mask of its links. */
  expand(node: number, chunk: WalkChunk, x: number, y: number, directions: number): void {
    const cost = this.frontier.costs[node];
    const gliding = this.walk.diagonals ? 0xf0 : 0b1010;
    this.parent = node;
    this.perMetre = chunk.costOf(columnOf(x, y));
    for (let rest = directions; rest !== 0; rest &= rest - 1) {
      const direction = 31 - Math.clz32(rest & -rest);
      if (gliding & (1 << direction)) this.glide(chunk, x, y, direction, cost);
      else this.scan(chunk.lanes, x, y, direction, cost);
    }
  }

  /** Goes cell by cell, scanning to both sides. */
  private glide(firstChunk: WalkChunk, fromX: number, fromY: number, direction: number, fromCost: number): void {
    const dx = DIRECTION_X[direction];
    const dy = DIRECTION_Y[direction];
    const diagonal = direction >= 4;
    const side = diagonal ? direction - 4 : 0;
    const otherSide = diagonal ? (direction - 3) & 3 : 2;
    const stepCost = diagonal ? this.perMetre * Math.SQRT2 : this.perMetre;
    let x = fromX + dx;
    let y = fromY + dy;
    let cost = fromCost + stepCost;
    const { links, lanes } = ((x ^ fromX) | (y ^ fromY)) >> CHUNK_SHIFT ? this.walk.chunkOf(x, y) : firstChunk;
    for (;;) {
      const open = links[columnOf(x, y)];
      const goesOn = (open & (1 << direction)) !== 0;
      const leavesChunk = goesOn && ((x ^ (x + dx)) | (y ^ (y + dy))) >> CHUNK_SHIFT !== 0;
      if (leavesChunk || !isUniform(lanes, x, y) || (x === this.goalX && y === this.goalY)) break;
      if (open & (1 << side)) this.scan(lanes, x, y, side, cost);
      if (open & (1 << otherSide)) this.scan(lanes, x, y, otherSide, cost);
      if (!goesOn) return;
      x += dx;
      y += dy;
      cost += stepCost;
    }
    this.frontier.reach(x, y, 0, cost, this.parent, direction);
  }

  /** Goes straight, 32 cells at a time. Flipping a coordinate's bits makes west and north count upwards too. */
  private scan(firstLanes: Int32Array, x: number, y: number, direction: number, cost: number): void {
    const level = (direction & 1) === 0;
    const flip = 0 - (direction >> 1);
    const from = (level ? x : y) ^ flip;
    const word = haltsAt(direction, level ? y : x);
    const farthest = (from + 1) | this.span;
    let lanes = firstLanes;
    let last = from | CHUNK_MASK;
    let halts = lanes[word] & (0x7fffffff >> (from & CHUNK_MASK));
    let words = 1;
    while (halts === 0 && last < farthest) {
      last += CHUNK_SIZE;
      lanes = this.walk.chunkOf(level ? last ^ flip : x, level ? y : last ^ flip).lanes;
      halts = lanes[word];
      words++;
    }
    this.words += words;
    let to = halts === 0 ? last : last - CHUNK_MASK + Math.clz32(halts);
    let turns = halts === 0 || lanes[word + 1] << (to & CHUNK_MASK) < 0;
    if (level ? y === this.goalY : x === this.goalX) {
      const goal = (level ? this.goalX : this.goalY) ^ flip;
      if (goal > from && goal <= to) {
        to = goal;
        turns = true;
      }
    }
    if (!turns) return;
    const arrivalCost = cost + (to - from) * this.perMetre;
    this.frontier.reach(level ? to ^ flip : x, level ? y : to ^ flip, 0, arrivalCost, this.parent, direction);
  }
}
