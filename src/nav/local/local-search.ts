import { cosine, sine } from "../../base/angles.ts";
import { MinHeap } from "../../base/min-heap.ts";
import { distance, length } from "../../base/point.ts";
import { MAX_JUMP } from "../../terrain/cell.ts";
import type { NavAgent, NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { Sweep } from "../../terrain/walk/sweep.ts";
import { DIRECTION_X, DIRECTION_Y, type LeapKind, opposite } from "../../terrain/walk/walk-chunk.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { Budget, Sliced } from "../budget.ts";
import type { RoutePoint } from "../grid/route.ts";
import { bars, covers, type Obstacle, type Obstacles } from "./obstacles.ts";

/** Nodes from the start, along each axis, that a key can hold. */
const RANGE = 1023;
/** What a search is charged, in the nodes of a budget. */
const WORK = { vertex: 3, edge: 1 / 4, sweep: 1, look: 1 / 32 };
/** The corners of a polygon that just clears a circle of radius 1. */
const RING = Array.from({ length: 8 }, (_, i) => {
  const out = 1.005 / cosine(Math.PI / 8);
  return { x: out * cosine((i * Math.PI) / 4), y: out * sine((i * Math.PI) / 4) };
});
/** The share of the distance between two obstacles below which the room between them is tight, and metres before it. */
const TIGHT_GAP = 0.1;
const MOUTH = 0.5;
/** Vertices that one straight line may skip. */
const LONGEST_PULL = 24;

export interface LocalQuery {
  from: RoutePoint;
  obstacles: Obstacles;
  /** Metres that are left to a goal, which guide the search. */
  estimate(at: RoutePoint): number;
  /** Asked once of each place, the nearest first. */
  isGoal(at: RoutePoint): boolean;
  /** Where no goal is found, the way leads to the place of most worth. Default: nowhere. */
  worth?(at: RoutePoint): number;
  /** Places to try besides the search's own, such as an exact goal. */
  marks?: readonly RoutePoint[];
  /** Takes no leap, and no step that cannot be taken back. */
  reversible?: boolean;
  /** No way that costs more is tried. */
  maxCost?: number;
}

interface Vertex extends RoutePoint {
  readonly node: LocalNode;
  cost: number;
  parent: Vertex | undefined;
  closed: boolean;
}

interface LocalNode {
  readonly x: number;
  readonly y: number;
  readonly layer: number;
  readonly z: number;
  readonly links: number;
  readonly groundCost: number;
  readonly obstacles: readonly Obstacle[];
  readonly vertices: Vertex[];
}

/**
 * A best-first search near one body, among other bodies, for any kind of goal. Its vertices are the centres of nodes
 * and, for a body that walks freely, a ring of points round each obstacle, so it finds gaps that lie between centres.
 *
 * Bodies are no part of the walk data. Searches and their indexes know only the ground. A solid that is held up runs a
 * local search among bodies (`nav/local/`), and its trail is diverted with no word to its order, so every order gets
 * detours and turns at doors for nothing. A body that gives way has a trail that leads back, so none of this needs
 * saving.
 */
export class LocalSearch {
  /** "exhausted" once every place within reach has been tried. */
  status: "searching" | "found" | "exhausted" = "searching";
  /** Places tried so far. */
  tried = 0;
  private readonly agent: NavAgent;
  private readonly sweep: Sweep;
  private readonly query: LocalQuery;
  private readonly free: boolean;
  private readonly nodes = new Map<number, LocalNode>();
  private readonly marks = new Map<number, RoutePoint[]>();
  private readonly squares = new Map<number, LocalNode>();
  /** The square metres in and next to which marks lie. */
  private readonly markedSquares = new Set<number>();
  private readonly queued: Vertex[] = [];
  private readonly open = new MinHeap();
  private readonly originX: number;
  private readonly originY: number;
  private readonly start: Vertex;
  private readonly isPressed: boolean;
  private end: Vertex;
  private bestWorth = -Infinity;
  private ownWork = 0;

  constructor(sweep: Sweep, query: LocalQuery) {
    const { agent } = sweep;
    const { from } = query;
    this.agent = agent;
    this.sweep = sweep;
    this.query = query;
    this.free = agent.rules.movement === "free";
    this.originX = agent.nodeOf(from.x);
    this.originY = agent.nodeOf(from.y);
    for (const mark of query.marks ?? []) {
      const key = this.keyOf(agent.nodeOf(mark.x), agent.nodeOf(mark.y), mark.layer);
      this.marks.set(key, [...(this.marks.get(key) ?? []), mark]);
      for (let i = 0; i < 9 && agent.cellsPerMetre > 1; i++)
        this.markedSquares.add(
          this.squareOf(agent.nodeOf(mark.x + (i % 3) - 1), agent.nodeOf(mark.y + Math.floor(i / 3) - 1), 0),
        );
    }
    const node = this.nodeAt(this.originX, this.originY, from.layer);
    this.isPressed = this.free && distance(agent.fit(from.x, from.y, from.layer), from) > 0;
    this.start = this.end = vertexAt(node, from);
    if (agent.walk.isOpen(node.x, node.y, node.layer)) this.relax(this.start, undefined, 0, undefined);
  }

  /** In the nodes of a budget. */
  get work(): number {
    return Math.ceil(this.ownWork + this.query.obstacles.work);
  }

  /** Of the way that `route` gives, tolls included. */
  get cost(): number {
    return this.end.cost;
  }

  /** Goes on until it has ended or done `maxWork` in all. */
  run(maxWork: number): this {
    while (this.status === "searching" && this.work < maxWork) this.step();
    return this;
  }

  /** The same, pausing whenever the budget has run out. The budget is charged `price` times the work. */
  *runInSlices(budget: Budget, maxWork: number, price = 1): Sliced<this> {
    while (this.status === "searching" && this.work < maxWork) {
      const before = this.work;
      this.run(Math.min(maxWork, before + Math.max(1, budget.left / price)));
      yield* budget.pay(price * (this.work - before));
    }
    return this;
  }

  /** From the start to the goal or to the place of most worth, pulled taut unless the body takes tile steps. */
  route(): RoutePoint[] {
    const chain: Vertex[] = [];
    for (let vertex: Vertex | undefined = this.end; vertex; vertex = vertex.parent) chain.push(vertex);
    chain.reverse();
    const kept = [chain[0]];
    for (let at = 0; at < chain.length - 1; ) {
      at = this.free ? this.furthestInLine(chain, at) : at + 1;
      kept.push(chain[at]);
    }
    return kept.map(({ x, y, layer, via }) => ({
      x,
      y,
      z: this.agent.levelAt(x, y, layer),
      layer,
      ...(via && { via }),
    }));
  }

  private step(): void {
    if (this.open.size === 0) {
      this.status = "exhausted";
      return;
    }
    const vertex = this.queued[this.open.pop()];
    if (vertex.closed) return;
    vertex.closed = true;
    this.tried++;
    this.ownWork += WORK.vertex;
    if (this.query.isGoal(vertex)) {
      this.status = "found";
      this.end = vertex;
      return;
    }
    const worth = this.query.worth?.(vertex) ?? -Infinity;
    if (worth > this.bestWorth) [this.end, this.bestWorth] = [vertex, worth];
    this.expand(vertex);
  }

  private expand(vertex: Vertex): void {
    const { walk } = this.agent;
    const { node } = vertex;
    const { x, y, layer } = node;
    if (Math.max(Math.abs(x - this.originX), Math.abs(y - this.originY)) >= RANGE - 2 * MAX_JUMP) return;
    if (this.free) this.walkTo(vertex, node);
    for (let direction = 0; direction < 8; direction++) {
      if ((node.links & (1 << direction)) === 0) continue;
      const next = this.nextNode(node, direction);
      if (next) this.walkTo(vertex, next);
    }
    if (this.query.reversible || !this.isCentred(vertex)) return;
    for (const leap of walk.leapsAt(x, y, layer)) {
      const landing = this.nodeAt(leap.x, leap.y, leap.layer);
      const [centre] = landing.vertices;
      const cost = (leap.length * this.agent.cellSize * (node.groundCost + landing.groundCost)) / 2;
      if (centre && this.isCentred(centre)) this.relax(centre, vertex, vertex.cost + cost, leap.kind);
    }
  }

  /**
   * The neighbour in a direction. Where cells are finer than a metre, open ground is crossed a metre at a time and keeps
   * one node for each square metre, so that a search costs about the same as on coarse cells.
   */
  private nextNode(node: LocalNode, direction: number): LocalNode | undefined {
    const { walk, cellsPerMetre } = this.agent;
    let { x, y, layer } = node;
    for (let steps = this.isOpenGround(node) ? cellsPerMetre : 1; steps > 0; steps--) {
      const before = layer;
      layer = walk.stepLayer(x, y, layer, direction);
      x += DIRECTION_X[direction];
      y += DIRECTION_Y[direction];
      if (this.query.reversible && walk.stepLayer(x, y, layer, opposite(direction)) !== before) return undefined;
      if (steps > 1 && (walk.linksAt(x, y, layer) !== 0xff || walk.costAt(x, y, layer) !== node.groundCost)) break;
    }
    const next = this.nodeAt(x, y, layer);
    if (!this.isOpenGround(next)) return next;
    const square = this.squareOf(x, y, layer);
    if (!this.squares.has(square)) this.squares.set(square, next);
    return this.squares.get(square) === next ? next : undefined;
  }

  private isOpenGround({ x, y, layer, links, obstacles }: LocalNode): boolean {
    if (this.agent.cellsPerMetre === 1 || links !== 0xff || obstacles.length > 0) return false;
    return !this.markedSquares.has(this.squareOf(x, y, 0)) && this.agent.walk.leapsAt(x, y, layer).length === 0;
  }

  private squareOf(x: number, y: number, layer: number): number {
    const corner = -this.agent.cellsPerMetre;
    return this.keyOf(x & corner, y & corner, layer);
  }

  private walkTo(from: Vertex, node: LocalNode): void {
    const perMetre = (from.node.groundCost + node.groundCost) / 2;
    for (const to of node.vertices) {
      if (to.closed) continue;
      this.ownWork += WORK.edge;
      let cost = from.cost + length(to.x - from.x, to.y - from.y) * perMetre;
      if (cost >= to.cost) continue;
      for (const obstacle of node.obstacles) if (bars(obstacle, from, to)) cost += obstacle.toll;
      for (const obstacle of from.node.obstacles)
        if (obstacle.toll === Infinity && bars(obstacle, from, to)) cost = Infinity;
      if (cost < to.cost && this.isWalkable(from, to)) this.relax(to, from, cost, undefined);
    }
  }

  private isWalkable(from: Vertex, to: Vertex): boolean {
    if (!this.free || (this.isCentred(from) && this.isCentred(to))) return true;
    const { sweep } = this;
    this.ownWork += WORK.sweep;
    // A body that has been pressed against a wall must be able to leave it.
    const margin = from === this.start && this.isPressed ? 0 : this.agent.margin;
    if (sweep.along(from.x, from.y, from.layer, to.x, to.y, margin) !== to.layer) return false;
    return !(this.query.reversible && sweep.crossedOneWay);
  }

  private relax(vertex: Vertex, parent: Vertex | undefined, cost: number, via: LeapKind | undefined): void {
    if (vertex.closed || cost >= vertex.cost || cost > (this.query.maxCost ?? Infinity)) return;
    vertex.cost = cost;
    vertex.parent = parent;
    vertex.via = via;
    this.open.push(this.queued.push(vertex) - 1, cost + this.query.estimate(vertex));
  }

  private isCentred({ x, y, node }: Vertex): boolean {
    return x === this.agent.centreOf(node.x) && y === this.agent.centreOf(node.y);
  }

  private keyOf(x: number, y: number, layer: number): number {
    const [column, row] = [x - this.originX + RANGE, y - this.originY + RANGE];
    return column < 0 || row < 0 || column > 2 * RANGE || row > 2 * RANGE ? -1 : (layer << 22) | (row << 11) | column;
  }

  private nodeAt(x: number, y: number, layer: number): LocalNode {
    const key = this.keyOf(x, y, layer);
    const known = this.nodes.get(key);
    if (known) return known;
    const { agent } = this;
    const { walk } = agent;
    const centre = { x: agent.centreOf(x), y: agent.centreOf(y), layer };
    const node: LocalNode = {
      x,
      y,
      layer,
      z: agent.levelAt(centre.x, centre.y, layer),
      links: walk.linksAt(x, y, layer),
      groundCost: walk.costAt(x, y, layer),
      obstacles: this.query.obstacles.near(centre.x, centre.y),
      vertices: [],
    };
    this.nodes.set(key, node);
    this.offer(node, centre);
    if (!this.free) return node;
    for (const mark of this.marks.get(key) ?? []) if (distance(mark, centre) > 0) this.offer(node, mark);
    const fixed = node.obstacles.filter(({ toll }) => toll === Infinity);
    // A body that is hemmed in may have to back off a little before any other point is in the clear.
    const { from } = this.query;
    if (fixed.length > 0 && distance(from, centre) < 2 * MOUTH + agent.cellSize)
      for (const corner of RING) this.offerWithin(node, from.x + corner.x * MOUTH, from.y + corner.y * MOUTH);
    for (const [i, one] of fixed.entries()) {
      for (const corner of RING)
        this.offerWithin(node, one.x + corner.x * one.clearance, one.y + corner.y * one.clearance);
      for (let j = 0; j < i; j++) this.offerGap(node, one, fixed[j]);
    }
    this.ownWork += fixed.length * fixed.length * WORK.look;
    return node;
  }

  /** The rings miss a gap that is only just wide enough, so that gets a point in it and one before each mouth. */
  private offerGap(node: LocalNode, a: Obstacle, b: Obstacle): void {
    const [dx, dy] = [b.x - a.x, b.y - a.y];
    const apart = length(dx, dy);
    const spare = apart - a.clearance - b.clearance;
    if (spare < 0 || spare > TIGHT_GAP * apart) return;
    const share = (a.clearance + spare / 2) / apart;
    for (const out of [0, MOUTH / apart, -MOUTH / apart])
      this.offerWithin(node, a.x + dx * share - dy * out, a.y + dy * share + dx * out);
  }

  private offerWithin(node: LocalNode, x: number, y: number): void {
    const { agent } = this;
    if (agent.nodeOf(x) === node.x && agent.nodeOf(y) === node.y) this.offer(node, agent.fit(x, y, node.layer));
  }

  private offer(node: LocalNode, at: NavPosition): void {
    const vertex = vertexAt(node, at);
    this.ownWork += WORK.edge;
    if (!node.obstacles.some((obstacle) => obstacle.toll === Infinity && covers(obstacle, vertex)))
      node.vertices.push(vertex);
  }

  /** The last of the vertices after `first` that a straight line reaches at no more cost, short of any leap. */
  private furthestInLine(chain: readonly Vertex[], first: number): number {
    const { sweep } = this;
    const from = chain[first];
    let last = first + 1;
    if (chain[last].via) return last;
    while (last + 1 < chain.length && last - first < LONGEST_PULL && !chain[last + 1].via) {
      const to = chain[last + 1];
      const layer = sweep.along(from.x, from.y, from.layer, to.x, to.y);
      this.ownWork += sweep.visited * WORK.edge;
      if (layer === NO_LAYER || layer !== to.layer || sweep.crossedOneWay) break;
      if (sweep.cost > (to.cost - from.cost) * 1.001 || this.query.obstacles.bar(from, to)) break;
      last++;
    }
    return last;
  }
}

function vertexAt(node: LocalNode, { x, y }: NavPosition): Vertex {
  return { x, y, z: node.z, layer: node.layer, via: undefined, node, cost: Infinity, parent: undefined, closed: false };
}
