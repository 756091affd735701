import { length, type Point } from "./point.ts";

/** A straight line over the ground, for many quick tests. A ray shortens it to the nearest thing that it has met. */
export class GroundLine {
  readonly x: number = 0;
  readonly y: number = 0;
  /** Its direction, a metre long. A line of no length points along +x. */
  readonly aheadX: number = 0;
  readonly aheadY: number = 0;
  metres = 0;

  constructor(from: Point, to: Point) {
    this.x = from.x;
    this.y = from.y;
    this.metres = length(to.x - from.x, to.y - from.y);
    this.aheadX = this.metres > 0 ? (to.x - from.x) / this.metres : 1;
    this.aheadY = this.metres > 0 ? (to.y - from.y) / this.metres : 0;
  }

  /** Whether a point is within `reach` metres of it, both across and along. */
  isNear(x: number, y: number, reach: number): boolean {
    const dx = x - this.x;
    const dy = y - this.y;
    if (Math.abs(dx * this.aheadY - dy * this.aheadX) > reach) return false;
    const along = dx * this.aheadX + dy * this.aheadY;
    return along >= -reach && along <= this.metres + reach;
  }
}
