import type { Point, Position } from "../../base/point.ts";
import { requireObject } from "../../base/validation.ts";
import type { Derived } from "../../terrain/source-chunks.ts";
import { requireTerrain, type Terrain } from "../../terrain/terrain.ts";
import { type Mover, type MoverRules, readMover, requireMoverFits } from "../../terrain/walk/mover.ts";
import { NavAgent, type NavPosition } from "../../terrain/walk/nav-agent.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import { Budget, UNLIMITED } from "../budget.ts";
import type { Route, RouteRequest } from "../grid/route.ts";
import { Searcher } from "../search/searcher.ts";

const MOST_REMEMBERED_MOVERS = 16;
/** Work on indexes that a search pays for, per node of its own. */
const INDEXING_SHARE = 1;

/** One mover on one terrain, as the public functions search it. */
export class PathFinder {
  readonly agent: NavAgent;
  readonly searcher: Searcher;

  constructor(agent: NavAgent, searcher: Searcher) {
    this.agent = agent;
    this.searcher = searcher;
  }

  /** Checks both arguments. */
  static of(terrain: Terrain, mover: Mover | undefined): PathFinder {
    return requireTerrain(terrain).store.derive("path finders", makeFinders).finderFor(terrain, mover);
  }

  /** Where a point is for this mover. `standing` is where it is now, which picks the floor of a point without `z`. */
  spotOf(point: Point, standing?: NavPosition): NavPosition {
    const { agent } = this;
    const height =
      standing && point.z === undefined ? agent.levelAt(standing.x, standing.y, standing.layer) : undefined;
    const layer = agent.layerOf(point, height);
    if (agent.rules.movement === "free" || layer === NO_LAYER) return { x: point.x, y: point.y, layer };
    return agent.fit(point.x, point.y, layer);
  }

  positionOf({ x, y, layer }: NavPosition): Position {
    return { x, y, z: this.agent.levelAt(x, y, layer) };
  }

  /** Searches, and then works on the indexes in proportion. */
  route(request: RouteRequest, maxNodes: number): Route {
    const route = this.searcher.search(request, maxNodes);
    this.searcher.improve(route.nodes * INDEXING_SHARE);
    return route;
  }

  /** The cheapest route along the grid, if it costs less than `costLimit`. */
  gridRoute(from: NavPosition, to: NavPosition, costLimit = Infinity, maxNodes = Infinity): Route {
    return this.route({ agent: this.agent, from, to, nearest: false, smooth: false, costLimit }, maxNodes);
  }

  /** Undefined where both sides are too large to tell. */
  reaches(from: NavPosition, to: NavPosition): boolean | undefined {
    if (from.layer === NO_LAYER || to.layer === NO_LAYER) return false;
    const budget = new Budget();
    budget.left = UNLIMITED;
    return this.searcher.canReach(from, to) ?? this.searcher.reaches(from, to, budget).next().value ?? undefined;
  }
}

/** The finders of one terrain. Zones have searchers of their own, so nothing here affects them. */
class Finders implements Derived {
  private readonly searchers = new Map<WalkMap, Searcher>();
  /** Spares working out a mover's class on every call. */
  private readonly recent: PathFinder[] = [];
  private ordinary: PathFinder | undefined;
  /** The last mover's fields as they were given, so that the same again need not be checked. */
  private latest: { fields: (keyof Mover)[]; values: unknown[]; finder: PathFinder } | undefined;

  invalidate(): void {
    // Searchers notice edits by the walk map's version.
  }

  finderFor(terrain: Terrain, mover: Mover | undefined): PathFinder {
    if (mover === undefined) {
      this.ordinary ??= this.make(terrain, readMover());
      return this.ordinary;
    }
    const { latest } = this;
    requireObject("mover", mover);
    if (latest?.fields.every((field, i) => mover[field] === latest.values[i])) return latest.finder;
    const rules = readMover(mover);
    let finder = this.recent.find(({ agent }) => sameData(agent.rules, rules));
    if (!finder) {
      finder = this.make(terrain, rules);
      if (this.recent.unshift(finder) > MOST_REMEMBERED_MOVERS) this.recent.pop();
    }
    const fields = Object.keys(rules) as (keyof Mover)[];
    // Surfaces are objects, which may have changed within by the next call.
    if (mover.surfaces === undefined) this.latest = { fields, values: fields.map((field) => mover[field]), finder };
    return finder;
  }

  private make(terrain: Terrain, rules: MoverRules): PathFinder {
    const agent = new NavAgent(terrain, requireMoverFits(rules, terrain.cellSize));
    const searcher = this.searchers.get(agent.walk) ?? new Searcher(agent.walk, { standalone: true });
    this.searchers.set(agent.walk, searcher);
    return new PathFinder(agent, searcher);
  }
}

function makeFinders(): Finders {
  return new Finders();
}

function sameData(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return a === b;
  const [ours, theirs] = [a as Record<string, unknown>, b as Record<string, unknown>];
  for (const key in ours) if (ours[key] !== theirs[key] && !sameData(ours[key], theirs[key])) return false;
  return Object.keys(ours).length === Object.keys(theirs).length;
}
