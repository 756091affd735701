import type { Box } from "../../base/point.ts";

/**
 * Visits each square of a grid that a segment passes within `margin` of (along either axis), once.
 * `within`, in squares, limits the visit to part of the grid.
 */
export function forEachSquare(
  segment: ArrayLike<number>,
  at: number,
  size: number,
  margin: number,
  visit: (column: number, row: number) => void,
  within?: Box,
): void {
  const [ax, ay, bx, by] = [segment[at], segment[at + 1], segment[at + 2], segment[at + 3]];
  const [left, right] = [Math.min(ax, bx), Math.max(ax, bx)];
  const firstColumn = Math.max(Math.floor((left - margin) / size), within ? within.x : -Infinity);
  const lastColumn = Math.min(Math.floor((right + margin) / size), within ? within.x + within.width - 1 : Infinity);
  const upright = right - left < 1e-9;
  const slope = (by - ay) / (bx - ax);
  for (let column = firstColumn; column <= lastColumn; column++) {
    const enters = upright ? ay : ay + slope * (Math.max(left, column * size - margin) - ax);
    const leaves = upright ? by : ay + slope * (Math.min(right, (column + 1) * size + margin) - ax);
    const firstRow = Math.max(Math.floor((Math.min(enters, leaves) - margin) / size), within ? within.y : -Infinity);
    const lastRow = Math.min(
      Math.floor((Math.max(enters, leaves) + margin) / size),
      within ? within.y + within.height - 1 : Infinity,
    );
    for (let row = firstRow; row <= lastRow; row++) visit(column, row);
  }
}
