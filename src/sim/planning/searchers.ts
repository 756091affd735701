import type { Budget, Sliced } from "../../nav/budget.ts";
import type { Route, RouteRequest } from "../../nav/grid/route.ts";
import { Searcher } from "../../nav/search/searcher.ts";
import { CHUNK_COLUMNS } from "../../terrain/chunk.ts";
import type { NavAgent } from "../../terrain/walk/nav-agent.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import type { KindRules } from "../entities/kind.ts";

/** About what labelling a chunk is charged. That leaves out making it, which for a generator is far more. */
const NODES_A_CHUNK = 400;
const FIRST_LABELLED_A_TICK = 8;

export function noRoute(): Route {
  return { status: "no-route", points: [], length: 0, nodes: 0 };
}

/** False for a body that is walled in with no free spot in reach. */
function canSetOut({ agent, from }: RouteRequest): boolean {
  return agent.walk.isOpen(agent.nodeOf(from.x), agent.nodeOf(from.y), from.layer);
}

/** A zone's search state, one searcher for each class of mover. */
export class Searchers {
  private readonly byWalk = new Map<WalkMap, Searcher>();
  /** The work that each has done on its indexes. The first of it makes every chunk of the map, and so is rationed. */
  private readonly indexed = new Map<Searcher, number>();

  /** A restored zone adopts no prepared indexes, so that it runs the same wherever it is restored. */
  constructor(kinds: readonly KindRules[], adoptPrepared: boolean) {
    for (const { agent } of kinds) {
      if (!this.byWalk.has(agent.walk)) this.byWalk.set(agent.walk, new Searcher(agent.walk, { adoptPrepared }));
    }
  }

  of({ walk }: NavAgent): Searcher {
    const searcher = this.byWalk.get(walk) ?? new Searcher(walk);
    this.byWalk.set(walk, searcher);
    return searcher;
  }

  search(request: RouteRequest, maxNodes: number): Route {
    return canSetOut(request) ? this.of(request.agent).search(request, maxNodes) : noRoute();
  }

  /** Returns undefined if the search needs more than `limit` nodes. */
  *searchInSlices(budget: Budget, request: RouteRequest, limit = Infinity): Sliced<Route | undefined> {
    if (!canSetOut(request)) return noRoute();
    const search = this.of(request.agent).begin(request);
    try {
      for (const last = budget.spent + limit; ; yield) {
        budget.charge(search.advance(budget.left));
        if (search.route || budget.spent >= last) return search.route;
      }
    } finally {
      if (!search.route) search.cancel();
    }
  }

  /** Builds labels and landmarks with up to `maxNodes` of work, and returns the work done. */
  improve(maxNodes: number): number {
    let left = maxNodes;
    let ration = FIRST_LABELLED_A_TICK * NODES_A_CHUNK;
    for (const searcher of this.byWalk.values()) {
      const { width, height } = searcher.walk.bounds;
      const before = this.indexed.get(searcher) ?? 0;
      const rationed = before < (NODES_A_CHUNK * width * height) / CHUNK_COLUMNS;
      const granted = rationed ? Math.min(left, ration) : left;
      if (granted === 0) continue;
      const work = searcher.improve(granted);
      left -= work;
      if (!rationed) continue;
      ration -= work;
      this.indexed.set(searcher, work < granted ? Infinity : before + work);
    }
    return maxNodes - left;
  }
}
