import { MinHeap } from "../base/min-heap.ts";
import { distance, length } from "../base/point.ts";
import type { Spot } from "../terrain/footing.ts";
import { Sweep } from "../terrain/sweep.ts";
import { DIRECTION_X, DIRECTION_Y, type LeapKind } from "../terrain/walk-chunk.ts";
import { NO_LAYER } from "../terrain/walk-graph.ts";
import type { WalkMap } from "../terrain/walk-map.ts";
import type { PausedSearch, Route, RoutePoint, RouteRequest, RouteStatus } from "./route.ts";

interface Visit extends Spot {
  cost: number;
  parent: Visit | undefined;
  via: LeapKind | undefined;
  closed: boolean;
}

class Search implements PausedSearch {
  route: Route | undefined;
  private readonly request: RouteRequest;
  private readonly heap = new MinHeap();
  private readonly visits: Visit[] = [];
  private readonly numbers = new Map<string, number>();
  private readonly goal: Spot;
  private best: Visit;
  private nodes = 0;

  constructor(request: RouteRequest) {
    const { footing, from, to } = request;
    this.request = request;
    this.goal = { x: footing.nodeOf(to.x), y: footing.nodeOf(to.y), layer: to.layer };
    this.reach(footing.nodeOf(from.x), footing.nodeOf(from.y), from.layer, 0, undefined, undefined);
    this.best = this.visits[0];
  }

  advance(maxNodes: number): number {
    const { walk } = this.request.footing;
    const before = this.nodes;
    while (!this.route && this.nodes - before < maxNodes) {
      if (this.heap.size === 0 || (this.goal.layer === NO_LAYER && !this.request.nearest)) {
        this.finish(this.request.nearest ? "nearest" : "no-route");
        break;
      }
      const visit = this.visits[this.heap.pop()];
      if (visit.closed) continue;
      const { x, y, layer } = visit;
      visit.closed = true;
      this.nodes++;
      if (distance(visit, this.goal) < distance(this.best, this.goal)) this.best = visit;
      if (x === this.goal.x && y === this.goal.y && layer === this.goal.layer) {
        this.best = visit;
        this.finish("found");
        break;
      }
      const go = (toX: number, toY: number, toLayer: number, metres: number, via?: LeapKind): void => {
        const cost = (metres * (walk.costAt(x, y, layer) + walk.costAt(toX, toY, toLayer))) / 2;
        this.reach(toX, toY, toLayer, visit.cost + cost, visit, via);
      };
      for (let d = 0; d < 8; d++) {
        const next = walk.stepLayer(x, y, layer, d);
        if (next !== NO_LAYER) go(x + DIRECTION_X[d], y + DIRECTION_Y[d], next, d < 4 ? 1 : Math.SQRT2);
      }
      for (const leap of walk.leapsAt(x, y, layer)) go(leap.x, leap.y, leap.layer, leap.length, leap.kind);
    }
    return this.nodes - before;
  }

  cancel(): void {
    this.heap.clear();
  }

  finish(status: RouteStatus): Route {
    const points = status === "no-route" ? [] : this.trace(status === "found");
    const metres = points.reduce((sum, point, i) => sum + (i > 0 ? distance(point, points[i - 1]) : 0), 0);
    this.route = { status, points, length: metres, nodes: this.nodes };
    return this.route;
  }

  private trace(found: boolean): RoutePoint[] {
    const { footing, from, to, smooth } = this.request;
    const free = footing.rules.movement === "free";
    const place = ({ x, y, layer }: Spot): RoutePoint => ({ x, y, z: footing.levelAt(x, y, layer), layer });
    const cells: RoutePoint[] = [];
    for (let at: Visit | undefined = this.best; at; at = at.parent) {
      cells.push(place({ x: footing.centreOf(at.x), y: footing.centreOf(at.y), layer: at.layer }));
      if (at.via) cells[cells.length - 1].via = at.via;
    }
    if (free && distance(from, cells[cells.length - 1]) > 0) cells.push(place(from));
    cells.reverse();
    if (free && found && distance(to, cells[cells.length - 1]) > 0) cells.push(place(to));
    const sweep = new Sweep(footing);
    const points = [cells[0]];
    for (let i = 1; i < cells.length; i++) {
      const [anchor, here, next] = [points[points.length - 1], cells[i], cells[i + 1]];
      const skips =
        next &&
        !here.via &&
        !next.via &&
        ((smooth && free) || (here.x - anchor.x) * (next.y - here.y) === (here.y - anchor.y) * (next.x - here.x)) &&
        sweep.along(anchor.x, anchor.y, anchor.layer, next.x, next.y) === next.layer &&
        sweep.dearest <= 1 &&
        !sweep.crossedOneWay;
      if (!skips) points.push(here);
    }
    return points;
  }

  private reach(x: number, y: number, layer: number, cost: number, parent?: Visit, via?: LeapKind): void {
    const key = `${x},${y},${layer}`;
    const number = this.numbers.get(key) ?? this.visits.length;
    if (this.visits[number]?.cost <= cost) return;
    this.numbers.set(key, number);
    this.visits[number] = { x, y, layer, cost, parent, via, closed: false };
    this.heap.push(number, cost + length(x - this.goal.x, y - this.goal.y));
  }
}

/** Finds routes for one class of mover. */
export class Searcher {
  readonly walk: WalkMap;

  constructor(walk: WalkMap, _options: { adoptPrepared?: boolean } = {}) {
    this.walk = walk;
  }

  search(request: RouteRequest, maxNodes: number): Route {
    const search = new Search(request);
    search.advance(maxNodes);
    return search.route ?? search.finish("partial");
  }

  begin(request: RouteRequest): PausedSearch {
    return new Search(request);
  }

  improve(_maxNodes: number): number {
    return 0;
  }

  canReach(_from: Spot, _to: Spot): boolean | undefined {
    return undefined;
  }
}
