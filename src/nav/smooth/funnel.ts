import { grown } from "../grown.ts";

/** A queue of whole-number points, open at both ends. */
export class Chain {
  first = 0;
  end = 0;
  xs = new Int32Array(64);
  ys = new Int32Array(64);
  /** Whatever else its user needs to know of each. */
  tags = new Int32Array(64);

  restart(x: number, y: number, tag: number): void {
    this.first = this.end = 0;
    this.push(x, y, tag);
  }

  push(x: number, y: number, tag: number): void {
    if (this.end === this.xs.length) {
      this.xs = grown(this.xs, 2 * this.end);
      this.ys = grown(this.ys, 2 * this.end);
      this.tags = grown(this.tags, 2 * this.end);
    }
    this.tags[this.end] = tag;
    this.xs[this.end] = x;
    this.ys[this.end++] = y;
  }

  /** Positive where (x, y) lies to the right of the line from point `at` to the next, looking along it with y down. */
  sideOf(at: number, x: number, y: number): number {
    const { xs, ys } = this;
    return (xs[at + 1] - xs[at]) * (y - ys[at]) - (ys[at + 1] - ys[at]) * (x - xs[at]);
  }
}

/** Finds the shortest line that passes posts on the sides given. They must be given in the order they are passed. */
export class Funnel {
  /** The line so far. */
  readonly corners = new Chain();
  /** The shortest lines from the last corner to the latest post on each side. */
  private readonly left = new Chain();
  private readonly right = new Chain();

  start(x: number, y: number, tag: number): void {
    this.corners.restart(x, y, tag);
    this.left.restart(x, y, tag);
    this.right.restart(x, y, tag);
  }

  /** `side` is 1 for a post on the right, and −1 for one on the left. */
  pass(x: number, y: number, tag: number, side: number): void {
    const own = side > 0 ? this.right : this.left;
    const other = side > 0 ? this.left : this.right;
    while (own.end - own.first > 1 && own.sideOf(own.end - 2, x, y) * side <= 0) own.end--;
    if (own.end - own.first === 1) {
      while (other.end - other.first > 1 && other.sideOf(other.first, x, y) * side < 0) {
        other.first++;
        this.corners.push(other.xs[other.first], other.ys[other.first], other.tags[other.first]);
      }
      own.restart(other.xs[other.first], other.ys[other.first], other.tags[other.first]);
    }
    if (x !== own.xs[own.end - 1] || y !== own.ys[own.end - 1]) own.push(x, y, tag);
  }

  /** Takes the line to a point, and starts afresh from there. */
  pinAt(x: number, y: number, tag: number): void {
    const { right, corners } = this;
    this.pass(x, y, tag, 1);
    for (let at = right.first + 1; at < right.end; at++) corners.push(right.xs[at], right.ys[at], right.tags[at]);
    this.left.restart(x, y, tag);
    right.restart(x, y, tag);
  }
}
