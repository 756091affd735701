import type { KindRules } from "../entities/kind.ts";
import type { Route, RouteRequest } from "../search/route.ts";
import { Searcher } from "../search/searcher.ts";
import type { Footing } from "../terrain/footing.ts";
import type { WalkMap } from "../terrain/walk-map.ts";

export function noRoute(): Route {
  return { status: "no-route", points: [], length: 0, nodes: 0 };
}

/** False for a body that is walled in with no free spot in reach. */
export function canSetOut({ footing, from }: RouteRequest): boolean {
  return footing.walk.isOpen(footing.nodeOf(from.x), footing.nodeOf(from.y), from.layer);
}

/** A zone's search state, one searcher for each class of mover. */
export class Searchers {
  private readonly byWalk = new Map<WalkMap, Searcher>();

  /** A restored zone adopts no prepared indexes, so that it runs the same wherever it is restored. */
  constructor(kinds: readonly KindRules[], adoptPrepared: boolean) {
    for (const { footing } of kinds) {
      if (!this.byWalk.has(footing.walk)) this.byWalk.set(footing.walk, new Searcher(footing.walk, { adoptPrepared }));
    }
  }

  of({ walk }: Footing): Searcher {
    const searcher = this.byWalk.get(walk) ?? new Searcher(walk);
    this.byWalk.set(walk, searcher);
    return searcher;
  }

  search(request: RouteRequest, maxNodes: number): Route {
    return canSetOut(request) ? this.of(request.footing).search(request, maxNodes) : noRoute();
  }

  /** Builds labels and landmarks with up to `maxNodes` of work, and returns the work done. */
  improve(maxNodes: number): number {
    let left = maxNodes;
    for (const searcher of this.byWalk.values()) if (left > 0) left -= searcher.improve(left);
    return maxNodes - left;
  }
}
