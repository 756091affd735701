import type { Budget, Sliced } from "../../nav/budget.ts";
import type { Route, RouteRequest } from "../../nav/grid/route.ts";
import { Searcher } from "../../nav/search/searcher.ts";
import type { NavAgent } from "../../terrain/walk/nav-agent.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import type { KindRules } from "../entities/kind.ts";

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

  /** Running out of `allowance` gives the best partial route. It pauses only if the budget has less left than that. */
  *searchWithin(budget: Budget, request: RouteRequest, allowance: number): Sliced<Route> {
    if (budget.left < allowance) return (yield* this.searchInSlices(budget, request, Infinity, allowance)) as Route;
    const route = this.search(request, allowance);
    budget.charge(Math.min(route.nodes, allowance));
    return route;
  }

  /** Returns undefined if the search needs more than `limit` nodes. */
  *searchInSlices(
    budget: Budget,
    request: RouteRequest,
    limit = Infinity,
    allowance = Infinity,
  ): Sliced<Route | undefined> {
    if (!canSetOut(request)) return noRoute();
    const search = this.of(request.agent).begin(request, allowance);
    try {
      for (const last = budget.spent + limit; ; yield) {
        budget.charge(search.advance(budget.left));
        if (search.route || budget.spent >= last) return search.route;
      }
    } finally {
      if (!search.route) search.cancel();
    }
  }

  /** Builds and repairs the indexes with up to `maxNodes` of work, and returns the work done. */
  improve(maxNodes: number): number {
    let left = maxNodes;
    for (const searcher of this.byWalk.values()) if (left > 0) left -= searcher.improve(left);
    return maxNodes - left;
  }

  /** Throws if any index is not as the ground has it. */
  validate(): void {
    for (const searcher of this.byWalk.values()) searcher.validate();
  }
}
