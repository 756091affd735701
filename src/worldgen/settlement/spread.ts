import { distance, type Point } from "../../base/point.ts";
import { chunkKey } from "../../terrain/chunk.ts";

/** Keeps points at least `spacing` metres apart. */
export class Spread {
  private readonly spacing: number;
  private readonly bySquare = new Map<number, Point[]>();

  constructor(spacing: number) {
    this.spacing = spacing;
  }

  add(point: Point): void {
    const key = this.keyOf(point, 0, 0);
    this.bySquare.set(key, [...(this.bySquare.get(key) ?? []), point]);
  }

  hasRoomAt(point: Point): boolean {
    const isNear = (other: Point): boolean => distance(point, other) < this.spacing;
    for (let dy = -1; dy <= 1; dy++) {
      for (let dx = -1; dx <= 1; dx++) if (this.bySquare.get(this.keyOf(point, dx, dy))?.some(isNear)) return false;
    }
    return true;
  }

  private keyOf({ x, y }: Point, dx: number, dy: number): number {
    return chunkKey(Math.floor(x / this.spacing) + dx, Math.floor(y / this.spacing) + dy);
  }
}
