/** A place in metres. The ground is the x,y plane; without `z`, the nearest dry floor is meant. */
export interface Point {
  /** Metres east. */
  x: number;
  /** Metres south: it grows with a map's row number. */
  y: number;
  /** Metres up. */
  z?: number;
}

/** A place whose floor is known. */
export interface Position extends Point {
  /** Metres up: the height at which it stands. */
  z: number;
}

/** A point that a journey goes through. */
export interface Waypoint extends Point {
  /** In a served world, the map that the point is on. Default: the one that the traveller is on. */
  map?: string;
}

/** An upright rectangle. */
export interface Box {
  /** The western edge, in metres. */
  x: number;
  /** The northern edge, in metres. */
  y: number;
  /** Metres along x. */
  width: number;
  /** Metres along y. */
  height: number;
}

/** Used instead of `Math.hypot`, whose last digit differs between engines. */
export function length(dx: number, dy: number): number {
  return Math.sqrt(dx * dx + dy * dy);
}

/** Distance over the ground; height is ignored. */
export function distance(a: Point, b: Point): number {
  return length(a.x - b.x, a.y - b.y);
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}

export function scaleBox({ x, y, width, height }: Box, factor: number): Box {
  return { x: x * factor, y: y * factor, width: width * factor, height: height * factor };
}

export function contains(box: Box, x: number, y: number): boolean {
  return x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;
}

/** Distance from (x, y) to the segment from (ax, ay) to (bx, by). */
export function distanceToSegment(x: number, y: number, ax: number, ay: number, bx: number, by: number): number {
  const dx = bx - ax;
  const dy = by - ay;
  const squared = dx * dx + dy * dy;
  const share = squared > 0 ? clamp(((x - ax) * dx + (y - ay) * dy) / squared, 0, 1) : 0;
  return length(ax + dx * share - x, ay + dy * share - y);
}
