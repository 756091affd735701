import type { Spot } from "../terrain/footing.ts";
import { type Landmarks, MAX_LANDMARKS } from "./landmarks.ts";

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
  private readonly goalDistances = new Float32Array(MAX_LANDMARKS);

  constructor(diagonals: boolean) {
    this.sideways = diagonals ? Math.SQRT2 - 1 : 1;
  }

  /** A `haste` above 1 overestimates, which finds a route sooner but perhaps not the best. */
  aim(goal: Spot, cheapest: number, landmarks: Landmarks | undefined, haste: number): void {
    this.goalX = goal.x;
    this.goalY = goal.y;
    this.cheapest = cheapest;
    this.perMetre = haste > 1 ? haste : cheapest;
    this.landmarks = landmarks;
    this.rounding = landmarks?.rounding ?? 0;
    if (!landmarks) return;
    const first = landmarks.firstOf(goal.x, goal.y, goal.layer);
    for (let i = 0; i < landmarks.count; i++) this.goalDistances[i] = landmarks.distances[first + i];
  }

  from(x: number, y: number, layer: number): number {
    const dx = Math.abs(x - this.goalX);
    const dy = Math.abs(y - this.goalY);
    let bound = (dx > dy ? dx + dy * this.sideways : dy + dx * this.sideways) * this.perMetre;
    const { landmarks, goalDistances } = this;
    if (landmarks === undefined) return bound;
    const { distances, count } = landmarks;
    const first = landmarks.firstOf(x, y, layer);
    for (let i = 0; i < count; i++) {
      const gap = Math.abs(distances[first + i] - goalDistances[i]);
      if (gap > bound) bound = gap;
    }
    return bound;
  }
}
