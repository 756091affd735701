import { clamp, length, type Point } from "../../base/point.ts";

/** Finds the points nearest a place, in a grid with about two points a square. */
export class PointIndex {
  private readonly points: readonly Point[];
  private readonly left: number;
  private readonly top: number;
  private readonly spacing: number;
  private readonly side: number;
  /** Linked lists: the first point of each square, and the next after each point. −1 ends one. */
  private readonly first: Int32Array;
  private readonly next: Int32Array;

  constructor(points: readonly Point[]) {
    this.points = points;
    this.left = points.reduce((least, { x }) => Math.min(least, x), points[0]?.x ?? 0);
    this.top = points.reduce((least, { y }) => Math.min(least, y), points[0]?.y ?? 0);
    const span = points.reduce((most, { x, y }) => Math.max(most, x - this.left, y - this.top), 1);
    this.side = Math.max(1, Math.ceil(Math.sqrt(points.length / 2)));
    this.spacing = span / this.side;
    this.first = new Int32Array(this.side * this.side).fill(-1);
    this.next = new Int32Array(points.length);
    for (const [index, { x, y }] of points.entries()) {
      const square = this.squareOf(y - this.top) * this.side + this.squareOf(x - this.left);
      this.next[index] = this.first[square];
      this.first[square] = index;
    }
  }

  /** The first point at exactly (x, y), or −1. */
  exactlyAt(x: number, y: number): number {
    let index = this.first[this.squareOf(y - this.top) * this.side + this.squareOf(x - this.left)];
    while (index >= 0 && (this.points[index].x !== x || this.points[index].y !== y)) index = this.next[index];
    return index;
  }

  /** Up to `count` points, nearest first. */
  nearest(x: number, y: number, count: number): number[] {
    const { side, points } = this;
    const [column, row] = [this.squareOf(x - this.left), this.squareOf(y - this.top)];
    const found: { index: number; gap: number }[] = [];
    for (let ring = 0; ring < side; ring++) {
      for (let j = Math.max(0, row - ring); j <= Math.min(side - 1, row + ring); j++) {
        for (let i = column - ring; i <= column + ring; i += Math.abs(j - row) === ring ? 1 : 2 * ring) {
          if (i < 0 || i >= side) continue;
          for (let index = this.first[j * side + i]; index >= 0; index = this.next[index]) {
            found.push({ index, gap: length(points[index].x - x, points[index].y - y) });
          }
        }
      }
      found.sort((a, b) => a.gap - b.gap).splice(count);
      if (found.length === count && found[count - 1].gap <= ring * this.spacing) break;
    }
    return found.map(({ index }) => index);
  }

  private squareOf(metres: number): number {
    return clamp(Math.floor(metres / this.spacing), 0, this.side - 1);
  }
}
