import type { NavPosition } from "../../terrain/walk/nav-agent.ts";

/** A lower bound on the cost from any node to one goal: distance on the grid, over the cheapest ground. */
export class Estimate {
  /** The cost of a metre of the cheapest ground. */
  cheapest = 1.5;
  /** What the shorter side of a trip adds to the longer, per cell. */
  private readonly sideways: number;
  private perMetre = 1.5;
  private goalX = 0;
  private goalY = 0;

  constructor(diagonals: boolean) {
    this.sideways = diagonals ? Math.SQRT2 - 1 : 1;
  }

  /** A `haste` above 1 overestimates, which finds a route sooner but perhaps not the best. */
  aim(goal: NavPosition, cheapest: number, haste: number): void {
    this.goalX = goal.x | 0;
    this.goalY = goal.y | 0;
    this.cheapest = cheapest;
    this.perMetre = haste > 1 ? haste : cheapest;
  }

  from(x: number, y: number): number {
    const dx = Math.abs((x | 0) - this.goalX);
    const dy = Math.abs((y | 0) - this.goalY);
    const shorter = dx + ((dy - dx) & ((dy - dx) >> 31));
    return (dx + dy - shorter + shorter * this.sideways) * this.perMetre;
  }
}
