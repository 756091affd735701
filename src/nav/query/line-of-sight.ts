import { contains, distance, type Point, type Position } from "../../base/point.ts";
import { invalid, requireNumber, requireObject, requirePoint } from "../../base/validation.ts";
import { CHASM, type Floor, MAX_HEIGHT, riseTo } from "../../terrain/cell.ts";
import type { ChunkStore } from "../../terrain/chunk-store.ts";
import { requireTerrain, type Terrain } from "../../terrain/terrain.ts";
import { DIRECTION_X, DIRECTION_Y, opposite } from "../../terrain/walk/walk-chunk.ts";

/** For `hasLineOfSight`. */
export interface SightOptions {
  /** Metres from each point up to the eye. Default 1.6. */
  eyeHeight?: number;
}

const USUAL_EYE_HEIGHT = 1.6;
/** Metres. */
const LONGEST_SIGHT = 2 ** 16;
/** Shares of the line closer than this are one crossing, through a corner. */
const SAME_CROSSING = 1e-9;

/**
 * Whether an eye above one point sees an eye above the other. Blocked cells, thin walls, shut doors, hills, floors
 * and ceilings are in the way; water and drops are not. An obstacle does not hide a point in its own cell.
 */
export function hasLineOfSight(terrain: Terrain, from: Point, to: Point, options: SightOptions = {}): boolean {
  const { store, bounds, cellSize } = requireTerrain(terrain);
  const { eyeHeight = USUAL_EYE_HEIGHT } = requireObject("options", options);
  requireNumber("eyeHeight", eyeHeight, { min: 0, max: MAX_HEIGHT });
  const [a, b] = [requirePoint("from", from), requirePoint("to", to)];
  if (!contains(bounds, a.x, a.y) || !contains(bounds, b.x, b.y)) return false;
  const metres = distance(a, b);
  if (metres > LONGEST_SIGHT) throw invalid("the distance between the points", `at most ${LONGEST_SIGHT}`, metres);
  const eyeAt = (point: Point): Position => ({
    x: point.x / cellSize,
    y: point.y / cellSize,
    z: footHeight(store, point) + eyeHeight,
  });
  return new Ray(store, eyeAt(a), eyeAt(b)).isClear();
}

/** Without `z`, the lowest dry floor, or else the surface of the water. */
function footHeight(store: ChunkStore, { x, y, z }: Point): number {
  if (z !== undefined) return z;
  const floors = store.floorsAt(store.cellOf(x), store.cellOf(y));
  const { height, water } = floors.find((floor) => floor.water === 0 && !floor.traits.blocked) ?? floors[0];
  return height + water;
}

function isOpaque({ traits }: Floor): boolean {
  return (traits.blocked && traits.surface !== CHASM) || traits.door === "shut" || traits.door === "locked";
}

/** Its ends are in cells, with heights in metres. Places along it are shares of its length. */
class Ray {
  private readonly store: ChunkStore;
  private readonly from: Position;
  private readonly to: Position;

  constructor(store: ChunkStore, from: Position, to: Position) {
    this.store = store;
    this.from = from;
    this.to = to;
  }

  isClear(): boolean {
    const { from, to } = this;
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const [lastX, lastY] = [Math.floor(to.x), Math.floor(to.y)];
    const [alongX, alongY] = [dx > 0 ? 0 : 2, dy > 0 ? 1 : 3];
    let [x, y] = [Math.floor(from.x), Math.floor(from.y)];
    for (let entered = 0, first = true; ; first = false) {
      const leavesX = x === lastX ? Infinity : (x + (dx > 0 ? 1 : 0) - from.x) / dx;
      const leavesY = y === lastY ? Infinity : (y + (dy > 0 ? 1 : 0) - from.y) / dy;
      const left = Math.min(leavesX, leavesY, 1);
      const last = x === lastX && y === lastY;
      const floor = this.floorUnder(x, y, entered, left);
      if (!floor || (isOpaque(floor) && !first && !last)) return false;
      if (last) return true;
      const crossesX = leavesX < leavesY + SAME_CROSSING;
      const crossesY = leavesY < leavesX + SAME_CROSSING;
      const passes =
        crossesX && crossesY
          ? this.roundsCorner(x, y, alongX, alongY, left) || this.roundsCorner(x, y, alongY, alongX, left)
          : this.crossesEdge(x, y, crossesX ? alongX : alongY, left);
      if (!passes) return false;
      if (crossesX) x += DIRECTION_X[alongX];
      if (crossesY) y += DIRECTION_Y[alongY];
      entered = left;
    }
  }

  /** The floor that the ray stays above and within the headroom of, between two places. */
  private floorUnder(x: number, y: number, entered: number, left: number): Floor | undefined {
    const { from, to } = this;
    const zAt = (share: number): number => from.z + (to.z - from.z) * share;
    const isAbove = ({ height, rise = 0 }: Floor, share: number): boolean =>
      height + riseTo(rise, from.x + (to.x - from.x) * share - x - 0.5, from.y + (to.y - from.y) * share - y - 0.5) <=
      zAt(share);
    const floor = this.store.floorsAt(x, y).findLast((each) => isAbove(each, entered) || isAbove(each, left));
    if (!floor || !isAbove(floor, entered) || !isAbove(floor, left)) return undefined;
    return Math.max(zAt(entered), zAt(left)) <= floor.height + floor.traits.headroom ? floor : undefined;
  }

  private crossesEdge(x: number, y: number, direction: number, at: number): boolean {
    const near = this.floorUnder(x, y, at, at);
    const far = this.floorUnder(x + DIRECTION_X[direction], y + DIRECTION_Y[direction], at, at);
    if (!near || !far) return false;
    return (near.traits.walls & (1 << direction)) === 0 && (far.traits.walls & (1 << opposite(direction))) === 0;
  }

  private roundsCorner(x: number, y: number, first: number, second: number, at: number): boolean {
    const [besideX, besideY] = [x + DIRECTION_X[first], y + DIRECTION_Y[first]];
    const beside = this.floorUnder(besideX, besideY, at, at);
    if (!beside || isOpaque(beside)) return false;
    return this.crossesEdge(x, y, first, at) && this.crossesEdge(besideX, besideY, second, at);
  }
}
