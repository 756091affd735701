import { contains, distance, type Point, type Position } from "../../base/point.ts";
import { invalid, requireNumber, requireObject, requirePoint } from "../../base/validation.ts";
import { MAX_HEIGHT } from "../../terrain/cell.ts";
import type { ChunkStore } from "../../terrain/chunk-store.ts";
import { castRay } from "../../terrain/ray.ts";
import { requireTerrain, type Terrain } from "../../terrain/terrain.ts";

/** For `hasLineOfSight`. */
export interface SightOptions {
  /** Metres from each point up to the eye. Default 1.6. */
  eyeHeight?: number;
}

const USUAL_EYE_HEIGHT = 1.6;
/** Metres. */
const LONGEST_SIGHT = 2 ** 16;

/**
 * Whether an eye above one point sees an eye above the other. Blocked cells, thin walls, shut doors, hills, floors
 * and ceilings are in the way; water and drops are not. An obstacle does not hide a point in its own cell.
 *
 * A locked door is in the way too. The line may be up to 65,536 m long.
 */
export function hasLineOfSight(terrain: Terrain, from: Point, to: Point, options: SightOptions = {}): boolean {
  const { store, bounds } = requireTerrain(terrain);
  const { eyeHeight = USUAL_EYE_HEIGHT } = requireObject("options", options);
  requireNumber("eyeHeight", eyeHeight, { min: 0, max: MAX_HEIGHT });
  const [a, b] = [requirePoint("from", from), requirePoint("to", to)];
  if (!contains(bounds, a.x, a.y) || !contains(bounds, b.x, b.y)) return false;
  const metres = distance(a, b);
  if (metres > LONGEST_SIGHT) throw invalid("the distance between the points", `at most ${LONGEST_SIGHT}`, metres);
  const eyeAt = (point: Point): Position => ({ ...point, z: footHeight(store, point) + eyeHeight });
  return castRay(store, eyeAt(a), eyeAt(b), true) === Infinity;
}

/** Without `z`, the lowest dry floor, or else the surface of the water. */
function footHeight(store: ChunkStore, { x, y, z }: Point): number {
  if (z !== undefined) return z;
  const floors = store.floorsAt(store.cellOf(x), store.cellOf(y));
  const { height, water } = floors.find((floor) => floor.water === 0 && !floor.traits.blocked) ?? floors[0];
  return height + water;
}
