import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { type Landmarks, MAX_LANDMARKS } from "./landmarks.ts";

/** The least that a node's way to a goal could cost if it takes any way newer than the landmarks, or else `ceiling`. */
export type Detours = (x: number, y: number, layer: number, ceiling: number) => number;

/** A lower bound on the cost from any node to one goal: distance on the grid, raised by landmarks if there are any. */
export class Estimate {
  /** The cost of a metre of the cheapest ground. */
  cheapest = 1;
  /** How far rounding may have moved a bound. */
  rounding = 0;
  /** What the shorter side of a trip adds to the longer, per cell. */
  private readonly sideways: number;
  private perMetre = 1;
  private goalX = 0;
  private goalY = 0;
  private landmarks: Landmarks | undefined;
  private detours: Detours | undefined;
  private unit = 0;
  private landmarkCount = 0;
  private readonly goalDistances = new Int32Array(MAX_LANDMARKS);

  constructor(diagonals: boolean) {
    this.sideways = diagonals ? Math.SQRT2 - 1 : 1;
  }

  /** A `haste` above 1 overestimates, which finds a route sooner but perhaps not the best. */
  aim(goal: NavPosition, cheapest: number, landmarks: Landmarks | undefined, haste: number, detours?: Detours): void {
    this.goalX = goal.x | 0;
    this.goalY = goal.y | 0;
    this.cheapest = cheapest;
    this.perMetre = haste > 1 ? haste : cheapest;
    this.landmarks = landmarks;
    this.detours = detours;
    this.unit = landmarks?.unit ?? 0;
    this.rounding = 3 * this.unit;
    if (!landmarks) return;
    this.landmarkCount = landmarks.count;
    const first = landmarks.firstOf(goal.x, goal.y, goal.layer);
    for (let i = 0; i < landmarks.count; i++) this.goalDistances[i] = landmarks.distances[first + i];
  }

  from(x: number, y: number, layer: number): number {
    const { landmarks, detours } = this;
    if (!landmarks) return this.onGrid(x, y);
    const byOldWays = this.bound(x, y, landmarks.distances, landmarks.firstOf(x, y, layer));
    return detours ? Math.max(this.onGrid(x, y), detours(x, y, layer, byOldWays)) : byOldWays;
  }

  /** For a node whose distances from the landmarks start at `distances[first]`. */
  bound(x: number, y: number, distances: Int32Array, first: number): number {
    const { goalDistances, landmarkCount } = this;
    let widest = 0;
    for (let i = 0; i < landmarkCount; i++) {
      const difference = (distances[first + i] - goalDistances[i]) | 0;
      // The size of the difference, give or take one, and then the greater of two, without a branch to mispredict.
      const excess = ((difference ^ (difference >> 31)) - widest) | 0;
      widest = (widest + (excess & ~(excess >> 31))) | 0;
    }
    return Math.max(widest * this.unit, this.onGrid(x, y));
  }

  private onGrid(x: number, y: number): number {
    const dx = Math.abs(x - this.goalX);
    const dy = Math.abs(y - this.goalY);
    const shorter = dx + ((dy - dx) & ((dy - dx) >> 31));
    return (dx + dy - shorter + shorter * this.sideways) * this.perMetre;
  }
}
