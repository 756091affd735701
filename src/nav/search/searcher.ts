import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import { AreaMap } from "../areas/area-map.ts";
import type { Budget, Sliced } from "../budget.ts";
import { type PausedSearch, type Route, type RouteRequest, requestInCells, routeInMetres } from "../grid/route.ts";
import { SearchIndex } from "../index/search-index.ts";
import { validateAreas, validateIndex } from "../index/validate-index.ts";
import { EvenWay } from "./even-way.ts";
import { RouteSearch } from "./route-search.ts";

/** The share of an allowance that is kept back for smoothing what a search found before it ran out. */
const SMOOTHING_SHARE = 1 / 8;
const MOST_SPARE_SEARCHES = 4;

export interface SearcherOptions {
  /** Whether to start from the indexes of a `prepareSearch`, unless the terrain has changed since. */
  adoptPrepared?: boolean;
  /** For one outside any zone. It does no work ahead of need, and its choice among equal routes may depend on others. */
  standalone?: boolean;
}

function reserveOf({ smooth }: RouteRequest, allowance: number): number {
  return smooth && allowance !== Infinity ? Math.floor(allowance * SMOOTHING_SHARE) : 0;
}

/** Finds routes for one class of mover. Its answers depend only on the terrain and on the work that it has done. */
export class Searcher {
  readonly walk: WalkMap;
  private readonly index: SearchIndex;
  private readonly areas: AreaMap;
  private readonly evenWay: EvenWay;
  private readonly spare: RouteSearch[] = [];

  constructor(walk: WalkMap, options: SearcherOptions = {}) {
    this.walk = walk;
    this.index = new SearchIndex(walk, options.standalone ?? false);
    this.areas = new AreaMap(walk);
    this.evenWay = new EvenWay(this.areas, this.index);
    if (options.adoptPrepared) this.index.adoptPrepared();
  }

  /** Running out of `maxNodes` gives the best partial route. */
  search(request: RouteRequest, maxNodes: number): Route {
    const search = this.takeSearch();
    const reserve = reserveOf(request, maxNodes);
    search.start(requestInCells(request), maxNodes, true);
    search.advance(maxNodes - reserve);
    const route = search.route ?? search.cutShort(reserve);
    this.giveBack(search);
    return routeInMetres(route, request.agent);
  }

  /** A search that pauses. Running out of `allowance`, or of memory, gives the best partial route. */
  begin(request: RouteRequest, allowance = Infinity): PausedSearch {
    let search: RouteSearch | undefined = this.takeSearch();
    const reserve = reserveOf(request, allowance);
    let spent = 0;
    search.start(requestInCells(request), allowance, false);
    const paused = {
      route: undefined as Route | undefined,
      advance: (maxNodes: number): number => {
        if (!search) return 0;
        let work = search.advance(Math.min(maxNodes, allowance - reserve - spent));
        let { route } = search;
        // Smoothing what it has cannot pause, so that starts a slice of its own unless the reserve fits this one.
        if (!route && spent + work >= allowance - reserve && (work === 0 || maxNodes - work >= reserve)) {
          route = search.cutShort(Math.min(reserve, maxNodes - work));
          work = route.nodes - spent;
        }
        spent += work;
        paused.route = route && routeInMetres(route, request.agent);
        if (paused.route) paused.cancel();
        return work;
      },
      cancel: (): void => {
        if (search) this.giveBack(search);
        search = undefined;
      },
    };
    return paused;
  }

  /** Whether its own work has had every chunk made, so that a route will not wait for any. */
  get hasSurveyed(): boolean {
    return this.index.surveyed;
  }

  /** Does a slice of the work on the indexes, and returns how much. 0 means that there is none to do. */
  improve(maxNodes: number): number {
    const work = this.areas.improve(maxNodes);
    return work + this.index.improve(maxNodes - work);
  }

  /** Builds every index now, for this searcher and for those that adopt them. */
  prepare(): void {
    this.index.prepare();
    // On cells of a metre only short trips gain, so areas wait until searches have earned them.
    if (this.walk.store.cellSize < 1 && this.index.surveyed) this.areas.prepare();
  }

  /** Whether one spot leads to another, where that is known without any work. */
  canReach(from: NavPosition, to: NavPosition): boolean | undefined {
    return this.index.reachability.known(this.nodeOf(from), this.nodeOf(to));
  }

  /** Finds that out. Undefined if an end is closed, or both sides are too large to tell. */
  reaches(from: NavPosition, to: NavPosition, budget: Budget): Sliced<boolean | undefined> {
    return this.index.reachability.ask(this.nodeOf(from), this.nodeOf(to), budget);
  }

  /** Throws if any index is not as the ground has it. It changes no later answer. */
  validate(): void {
    validateIndex(this.index);
    validateAreas(this.areas);
  }

  private nodeOf({ x, y, layer }: NavPosition): NavPosition {
    const { offset, store } = this.walk;
    return { x: Math.floor(x / store.cellSize - offset), y: Math.floor(y / store.cellSize - offset), layer };
  }

  private takeSearch(): RouteSearch {
    return this.spare.pop() ?? new RouteSearch(this.index, this.evenWay);
  }

  private giveBack(search: RouteSearch): void {
    if (this.spare.length < MOST_SPARE_SEARCHES && !search.isBulky) this.spare.push(search);
  }
}
