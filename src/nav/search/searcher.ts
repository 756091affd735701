import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import { Budget, UNLIMITED } from "../budget.ts";
import { type PausedSearch, type Route, type RouteRequest, requestInCells, routeInMetres } from "../grid/route.ts";
import { Indexes } from "../index/indexes.ts";
import { Reachability } from "../index/reachability.ts";
import { RouteSearch } from "./route-search.ts";

/** The share of an allowance that is kept back for smoothing what a search found before it ran out. */
const SMOOTHING_SHARE = 1 / 8;
/** The longest straight stretch, in metres, of a paused search and of any other. */
const LONGEST_PAUSED_LINE = 1024;
export const LONGEST_LINE = 2 ** 18;
const MOST_SPARE_SEARCHES = 4;

/** Finds routes for one class of mover. Its answers depend only on the terrain and on the work that it has done. */
export class Searcher {
  readonly walk: WalkMap;
  private readonly indexes: Indexes;
  private readonly reachability: Reachability;
  private readonly spare: RouteSearch[] = [];

  /** With `adoptPrepared` it starts from the indexes of a `prepareSearch`, unless the terrain has changed since. */
  constructor(walk: WalkMap, options: { adoptPrepared?: boolean } = {}) {
    this.walk = walk;
    this.indexes = new Indexes(walk);
    this.reachability = new Reachability(walk);
    if (options.adoptPrepared) this.indexes.adoptPrepared();
  }

  /** Running out of `maxNodes` gives the best partial route. */
  search(request: RouteRequest, maxNodes: number): Route {
    const search = this.takeSearch();
    const reserve = request.smooth && maxNodes !== Infinity ? Math.floor(maxNodes * SMOOTHING_SHARE) : 0;
    search.start(requestInCells(request), maxNodes, Math.min(maxNodes, LONGEST_LINE));
    search.advance(maxNodes - reserve);
    const route = search.route ?? search.cutShort(reserve);
    this.giveBack(search, route.nodes);
    return routeInMetres(route, request.agent);
  }

  /** A search that is never cut short, except by the limit on its memory. */
  begin(request: RouteRequest): PausedSearch {
    let search: RouteSearch | undefined = this.takeSearch();
    search.start(requestInCells(request), Infinity, LONGEST_PAUSED_LINE);
    const paused = {
      route: undefined as Route | undefined,
      advance: (maxNodes: number): number => {
        if (!search) return 0;
        const work = search.advance(maxNodes);
        paused.route = search.route && routeInMetres(search.route, request.agent);
        if (paused.route) paused.cancel();
        return work;
      },
      cancel: (): void => {
        if (search) this.giveBack(search, paused.route?.nodes ?? 0);
        search = undefined;
      },
    };
    return paused;
  }

  /** Does a slice of the work on labels and landmarks, and returns how much. 0 means that there is none to do. */
  improve(maxNodes: number): number {
    return this.indexes.improve(maxNodes);
  }

  /** Builds every index now, for this searcher and for those that adopt them. */
  prepare(): void {
    this.indexes.prepare();
  }

  /** Whether there is a way between two spots, however long that takes. Undefined if both sides are too large to tell. */
  reaches(from: NavPosition, to: NavPosition): boolean | undefined {
    const budget = new Budget();
    budget.left = UNLIMITED;
    return this.reachability.ask(this.nodeOf(from), this.nodeOf(to), budget).next().value ?? undefined;
  }

  /** From the labels alone, so undefined while they are missing or out of date. */
  canReach(from: NavPosition, to: NavPosition): boolean | undefined {
    return this.indexes.canReach(this.nodeOf(from), this.nodeOf(to));
  }

  private nodeOf({ x, y, layer }: NavPosition): NavPosition {
    const { offset, store } = this.walk;
    return { x: Math.floor(x / store.cellSize - offset), y: Math.floor(y / store.cellSize - offset), layer };
  }

  private takeSearch(): RouteSearch {
    return this.spare.pop() ?? new RouteSearch(this.walk, this.indexes);
  }

  private giveBack(search: RouteSearch, work: number): void {
    this.indexes.noteSearch(work, search.crossed);
    if (this.spare.length < MOST_SPARE_SEARCHES && !search.isBulky) this.spare.push(search);
  }
}
