// Who stands where in a group.
import { cosine, sine } from "../../base/angles.ts";
import { distance, length, type Point } from "../../base/point.ts";
import type { Budget, Sliced } from "../../nav/budget.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import { LocalSearch } from "../../nav/local/local-search.ts";
import { Obstacles } from "../../nav/local/obstacles.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { KindRules } from "../entities/kind.ts";
import { pointAt } from "../trails/trails.ts";

export const FORMATIONS = ["block", "line", "column", "as-they-stand"] as const;
/** The shape in which a group marches and stands. */
export type Formation = (typeof FORMATIONS)[number];

/** Metres between two neighbours' edges, unless the game says otherwise. One of the usual size can just pass. */
const USUAL_GAP = 0.7;
/** The most bodies in a rank or a file. */
const LONGEST_ROW = 64;
/** In the nodes of a budget, for looking over the ground at the goal. */
const MOST_WORK = 100_000;

export interface Member extends Point {
  readonly kind: KindRules;
}

/** Metres ahead of the group's middle, and to the right of it. */
export interface Offset {
  along: number;
  across: number;
}

export function usualSpacing(members: readonly Member[]): number {
  // Tiles of a turned grid must not round to one tile.
  const widthOf = ({ kind }: Member): number =>
    kind.mover.movement === "free" ? 2 * kind.mover.radius + USUAL_GAP : 1.5 * kind.agent.walk.footprint;
  return Math.max(...members.map(widthOf));
}

export function middleOf(points: readonly Point[]): Point {
  const mean = (axis: "x" | "y"): number => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return { x: mean("x"), y: mean("y") };
}

/** Each member's offset for a march that sets out towards `forward`. Those in front stay so, and nobody crosses over. */
export function offsetsOf(members: readonly Point[], formation: Formation, spacing: number, forward: Point): Offset[] {
  const middle = middleOf(members);
  const offsets = members.map(({ x, y }) => ({
    along: (x - middle.x) * forward.x + (y - middle.y) * forward.y,
    across: (y - middle.y) * forward.x - (x - middle.x) * forward.y,
  }));
  if (formation === "as-they-stand") return offsets;
  const count = members.length;
  const files = {
    block: Math.ceil(Math.sqrt(1.5 * count)),
    line: Math.min(count, LONGEST_ROW),
    column: Math.max(count > 3 ? 2 : 1, Math.ceil(count / LONGEST_ROW)),
  }[formation];
  const ranks = Math.ceil(count / files);
  const frontFirst = [...offsets].sort((a, b) => b.along - a.along);
  for (let rank = 0; rank < ranks; rank++) {
    const row = frontFirst.slice(rank * files, (rank + 1) * files).sort((a, b) => a.across - b.across);
    for (const [file, offset] of row.entries()) {
      offset.along = ((ranks - 1) / 2 - rank) * spacing;
      offset.across = (file - (row.length - 1) / 2) * spacing;
    }
  }
  return offsets;
}

export function placeAt(goal: Point, { along, across }: Offset, facing: number): Point {
  const [x, y] = [cosine(facing), sine(facing)];
  return { x: goal.x + along * x - across * y, y: goal.y + along * y + across * x };
}

/** The wanted places where they can be walked to from the goal without a long way round, and others near it for the rest. */
export function* fitPlaces(
  leader: KindRules,
  goal: RoutePoint,
  members: readonly Member[],
  wanted: readonly Point[],
  spacing: number,
  budget: Budget,
): Sliced<RoutePoint[]> {
  const flood = (isGoal: (at: RoutePoint) => boolean, maxCost: number): Sliced<LocalSearch> =>
    new LocalSearch(leader.sweep, {
      from: goal,
      obstacles: new Obstacles(() => []),
      reversible: true,
      estimate: () => 0,
      isGoal,
      maxCost,
    }).runInSlices(budget, MOST_WORK);
  const squareOf = ({ x, y }: Point): string => `${Math.floor(x)},${Math.floor(y)}`;
  const heights = new Map<string, number>();
  const radius = Math.max(...wanted.map((place) => distance(place, goal)));
  const groundCost = leader.agent.walk.costAt(leader.agent.nodeOf(goal.x), leader.agent.nodeOf(goal.y), goal.layer);
  yield* flood(
    (at) => {
      if (!heights.has(squareOf(at))) heights.set(squareOf(at), at.z);
      return false;
    },
    (1.3 * radius + 3) * Math.max(1, groundCost),
  );

  const places: (RoutePoint | undefined)[] = members.map(() => undefined);
  const seat = (i: number, at: Point, z: number | undefined, gap: number): boolean => {
    const { agent, mover } = members[i].kind;
    const layer = z === undefined ? NO_LAYER : agent.layerOf({ x: at.x, y: at.y, z });
    if (layer === NO_LAYER) return false;
    const place = pointAt(agent, agent.fit(at.x, at.y, layer));
    const crowds = (other: RoutePoint | undefined, j: number): boolean =>
      other !== undefined &&
      length(other.x - place.x, other.y - place.y) < Math.max(gap, mover.radius + members[j].kind.mover.radius) - 1e-6;
    if (places.some(crowds)) return false;
    places[i] = place;
    return true;
  };
  yield* budget.pay((members.length * members.length) >> 5);
  const unseated = members.map((_, i) => i).filter((i) => !seat(i, wanted[i], heights.get(squareOf(wanted[i])), 0));
  if (unseated.length > 0) {
    yield* flood((at) => {
      if (seat(unseated[unseated.length - 1], at, at.z, 0.75 * spacing)) unseated.pop();
      return unseated.length === 0;
    }, Infinity);
  }
  return places.map((place) => place ?? goal);
}

/** Where the ground breaks the formation up, members of one kind swap places, so that the first to come go furthest in. */
export function fillFromTheBack(
  places: RoutePoint[],
  members: readonly Member[],
  offsets: readonly Offset[],
  approach: Point,
): void {
  for (const kind of new Set(members.map((member) => member.kind))) {
    const alike = members.flatMap((member, i) => (member.kind === kind ? [i] : []));
    const furthestFirst = alike.map((i) => places[i]).sort((a, b) => distance(b, approach) - distance(a, approach));
    for (const [rank, i] of alike.sort((a, b) => offsets[b].along - offsets[a].along).entries())
      places[i] = furthestFirst[rank];
  }
}
