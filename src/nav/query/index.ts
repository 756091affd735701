export type { LeapKind } from "../../terrain/walk/walk-chunk.ts";
export {
  findPath,
  findPathToNearest,
  type Path,
  type PathOptions,
  type PathPoint,
  type PathToNearest,
  prepareSearch,
} from "./find-path.ts";
export { hasLineOfSight, type SightOptions } from "./line-of-sight.ts";
export {
  canReach,
  canWalkStraight,
  type NearestPointOptions,
  nearestWalkablePoint,
  type QueryOptions,
} from "./queries.ts";
export { type RandomPointOptions, randomReachablePoint } from "./random-point.ts";
