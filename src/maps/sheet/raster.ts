// Which cells a shape in metres covers or walls off. A cell counts by its centre; left and top edges are inclusive.
import type { Box } from "../../base/point.ts";
import type { Allowance } from "../limits.ts";
import type { Pixel } from "../projection.ts";

/** The cells from `left` up to, but without, `right`. */
export type SpanVisitor = (y: number, left: number, right: number) => void;

/** The first cell whose centre is at or past `edge`. The slack absorbs the rounding of a rotation. */
export function firstCellFrom(edge: number): number {
  return Math.ceil(edge - 0.5 - 1e-7);
}

/** Visits each line of centres from `first` up to `end` that the segment crosses, with where along it that is. */
function crossLines(
  from: [across: number, along: number],
  to: [across: number, along: number],
  [first, end]: [number, number],
  work: Allowance,
  visit: (line: number, along: number) => void,
): void {
  const low = Math.max(first, firstCellFrom(Math.min(from[0], to[0])));
  const high = Math.min(end, firstCellFrom(Math.max(from[0], to[0])));
  // A crossing costs about as much as painting this many cells.
  work.spend(8 * (1 + Math.max(0, high - low)));
  for (let line = low; line < high; line++) {
    visit(line, from[1] + ((line + 0.5 - from[0]) * (to[1] - from[1])) / (to[0] - from[0]));
  }
}

/** By the even-odd rule. */
export function fillPolygon(points: readonly Pixel[], clip: Box, work: Allowance, visit: SpanVisitor): void {
  const crossings = new Map<number, number[]>();
  for (const [i, from] of points.entries()) {
    const to = points[(i + 1) % points.length];
    crossLines([from.y, from.x], [to.y, to.x], [clip.y, clip.y + clip.height], work, (y, x) => {
      if (!crossings.get(y)?.push(x)) crossings.set(y, [x]);
    });
  }
  for (const [y, xs] of crossings) {
    xs.sort((a, b) => a - b);
    for (let i = 0; i + 1 < xs.length; i += 2) visit(y, firstCellFrom(xs[i]), firstCellFrom(xs[i + 1]));
  }
}

/** `corners` are those of the parallelogram round the ellipse. */
export function fillEllipse(corners: readonly Pixel[], clip: Box, work: Allowance, visit: SpanVisitor): void {
  const [origin, right, opposite, down] = corners;
  const centre = { x: (origin.x + opposite.x) / 2, y: (origin.y + opposite.y) / 2 };
  const a = { x: (right.x - origin.x) / 2, y: (right.y - origin.y) / 2 };
  const b = { x: (down.x - origin.x) / 2, y: (down.y - origin.y) / 2 };
  const reachSquared = a.y * a.y + b.y * b.y;
  const reach = Math.sqrt(reachSquared);
  const lean = (a.x * a.y + b.x * b.y) / reachSquared;
  const stretch = Math.abs(a.x * b.y - a.y * b.x) / reachSquared;
  crossLines([centre.y - reach, 0], [centre.y + reach, 0], [clip.y, clip.y + clip.height], work, (y) => {
    const dy = y + 0.5 - centre.y;
    const half = stretch * Math.sqrt(Math.max(0, reachSquared - dy * dy));
    visit(y, firstCellFrom(centre.x + lean * dy - half), firstCellFrom(centre.x + lean * dy + half));
  });
}

/** Visits each cell that the line parts from its neighbour to the west, or to the north. */
export function traceWalls(
  points: readonly Pixel[],
  clip: Box,
  work: Allowance,
  visit: (x: number, y: number, side: "west" | "north") => void,
): void {
  // Nudged off the centres, so that rows and columns agree about which side of the line each centre is on.
  const nudged = points.map(({ x, y }) => ({ x: x - 1.37e-4, y: y - 0.61e-4 }));
  for (let i = 1; i < nudged.length; i++) {
    const [from, to] = [nudged[i - 1], nudged[i]];
    crossLines([from.y, from.x], [to.y, to.x], [clip.y, clip.y + clip.height], work, (y, x) =>
      visit(firstCellFrom(x), y, "west"),
    );
    crossLines([from.x, from.y], [to.x, to.y], [clip.x, clip.x + clip.width], work, (x, y) =>
      visit(x, firstCellFrom(y), "north"),
    );
  }
}
