import { distance, distanceToSegment, length, type Point } from "../../base/point.ts";
import { CHUNK_SHIFT, CHUNK_SIZE, chunkKey } from "../../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import type { Budget, Sliced } from "../budget.ts";
import { type Barrier, barrierAcross, crossesBarrier, distanceToBarrier } from "./barrier.ts";
import { footOn } from "./polyline.ts";
import type { RegionGrid } from "./region-grid.ts";
import type { RoadGraph } from "./road-graph.ts";
import { forEachSquare } from "./squares.ts";

/** Metres that the barrier across a shunned bridge or gate reaches to either side: wider than any deck. */
const BARRIER_REACH = 24;
/** Metres from a barrier within which a traveller would be on the bridge or in the gate. */
const BARRIER_CLEARANCE = 8;
/** Metres from an end in deep water within which a bank is looked for, and between the looks. */
const FARTHEST_BANK = 128;
const BANK_STRIDE = 2;
const BARRIER_WORK = 20;
const REGION_WORK = 2;
const CELL_WORK = 0.25;

export function regionOf(metres: number): number {
  return Math.floor(metres) >> CHUNK_SHIFT;
}

/** The land off the roads as one traveller believes it to be: its water, its town walls and its fallen bridges. */
export class OffRoadMap {
  readonly budget: Budget;
  /** Whether a search of it was left unfinished, so that finding no way proves nothing. */
  gaveUp = false;
  private readonly grid: RegionGrid;
  private readonly graph: RoadGraph;
  private readonly flies: boolean;
  private readonly shunned: Iterable<number>;
  private barriersByRegion: Map<number, Barrier[]> | undefined;

  /** `shunned` are the edges that the traveller will not use. They are read once, and only if it leaves the roads. */
  constructor(grid: RegionGrid, graph: RoadGraph, flies: boolean, shunned: Iterable<number>, budget: Budget) {
    this.grid = grid;
    this.graph = graph;
    this.flies = flies;
    this.shunned = shunned;
    this.budget = budget;
  }

  /** Whether a way may pass from any side to any other through a square of `size` metres: a region or a part of one. */
  isOpen(column: number, row: number, size: number): boolean {
    const [left, top] = [column * size, row * size];
    const [regionX, regionY] = [regionOf(left), regionOf(top)];
    if (!this.grid.holds(left, top, size)) return false;
    const barriers = this.barriersIn(regionX, regionY);
    const wall = this.graph.enclosureInChunk(regionX, regionY);
    if (size === CHUNK_SIZE) return !barriers && !wall && this.grid.regionAt(regionX, regionY) !== "water";
    const [x, y] = [left + size / 2, top + size / 2];
    if (barriers?.some((barrier) => distanceToBarrier({ x, y }, barrier) < size)) return false;
    if (wall && Math.abs(length(x - wall.x, y - wall.y) - wall.radius) < size) return false;
    return this.grid.regionAt(regionX, regionY) === "dry" || !this.grid.isAnyDeep(left, top, size);
  }

  /** Whether all of a region is open, so that there is no need to look at its parts. */
  isPlain(regionX: number, regionY: number): boolean {
    return this.isOpen(regionX, regionY, CHUNK_SIZE) && this.grid.regionAt(regionX, regionY) === "dry";
  }

  /** Where a way through an open square aims: a region's bridge, or else the centre. */
  aimIn(column: number, row: number, size: number): Point {
    const centre = this.grid.keptInside({ x: (column + 0.5) * size, y: (row + 0.5) * size });
    const bridge = size === CHUNK_SIZE ? this.grid.bridgeIn(column, row) : undefined;
    return bridge === undefined ? centre : footOn(this.graph.polylineOf(bridge), centre.x, centre.y);
  }

  /**
   * The point itself, or if it is in deep water the nearest bank. A journey can start or end in what the source calls
   * water: on a pier that was built since, or where its goal is only to be neared.
   */
  *ashore(point: Point): Sliced<Point> {
    const isDeep = ({ x, y }: Point): boolean =>
      this.grid.regionAt(regionOf(x), regionOf(y)) !== "dry" && this.grid.isAnyDeep(Math.floor(x), Math.floor(y), 1);
    if (!isDeep(point)) return point;
    for (let metres = BANK_STRIDE; metres <= FARTHEST_BANK; metres += BANK_STRIDE) {
      for (const [direction, dx] of DIRECTION_X.entries()) {
        const scale = metres / length(dx, DIRECTION_Y[direction]);
        const bank = this.grid.keptInside({ x: point.x + dx * scale, y: point.y + DIRECTION_Y[direction] * scale });
        if (!isDeep(bank)) return bank;
        if (this.budget.charge(REGION_WORK)) yield;
      }
    }
    return point;
  }

  isAtBarrier({ x, y }: Point): boolean {
    const barriers = [-BARRIER_CLEARANCE, BARRIER_CLEARANCE].flatMap((dx) =>
      [-BARRIER_CLEARANCE, BARRIER_CLEARANCE].flatMap(
        (dy) => this.barriersIn(regionOf(x + dx), regionOf(y + dy)) ?? [],
      ),
    );
    return barriers.some((barrier) => distanceToBarrier({ x, y }, barrier) < BARRIER_CLEARANCE);
  }

  /** Whether a wall lies between two points, so that only a gate leads from one to the other. */
  areWalledApart(a: Point, b: Point): boolean {
    return !this.flies && this.graph.enclosureRound(a) !== this.graph.enclosureRound(b);
  }

  /**
   * Whether the straight line crosses no deep water, wall or barrier. With `closely`, a water region is looked at cell by
   * cell, which may make its chunk; without, it stops the line.
   */
  *isClear(from: Point, to: Point, closely: boolean): Sliced<boolean> {
    if (this.flies) return true;
    if (this.areWalledApart(from, to)) return false;
    const inside = this.graph.enclosureRound(from);
    const line = [from.x, from.y, to.x, to.y];
    const shores: Point[] = [];
    const regions: number[] = [];
    forEachSquare(line, 0, CHUNK_SIZE, 0, (x, y) => regions.push(x, y));
    for (let at = 0; at < regions.length; at += 2) {
      const [x, y] = [regions[at], regions[at + 1]];
      if (this.budget.charge(REGION_WORK)) yield;
      if (this.barriersIn(x, y)?.some((barrier) => crossesBarrier(from, to, barrier))) return false;
      const wall = this.graph.enclosureInChunk(x, y);
      if (wall && !inside && distanceToSegment(wall.x, wall.y, from.x, from.y, to.x, to.y) < wall.radius) return false;
      const region = this.grid.regionAt(x, y);
      if (region === "water" && !closely) return false;
      if (region !== "dry") shores.push({ x, y });
    }
    for (const shore of shores) {
      if (this.isWetWithin(line, shore)) return false;
      if (this.budget.charge(CELL_WORK * Math.min(distance(from, to), 2 * CHUNK_SIZE))) yield;
    }
    return true;
  }

  private isWetWithin(line: number[], region: Point): boolean {
    const cells = { x: region.x * CHUNK_SIZE, y: region.y * CHUNK_SIZE, width: CHUNK_SIZE, height: CHUNK_SIZE };
    let wet = false;
    const look = (x: number, y: number): void => {
      wet ||= this.grid.isAnyDeep(x, y, 1);
    };
    forEachSquare(line, 0, 1, 0, look, cells);
    return wet;
  }

  private barriersIn(regionX: number, regionY: number): Barrier[] | undefined {
    this.barriersByRegion ??= this.placeBarriers();
    return this.barriersByRegion.get(chunkKey(regionX, regionY));
  }

  private placeBarriers(): Map<number, Barrier[]> {
    const barriers = new Map<number, Barrier[]>();
    for (const edge of this.shunned) {
      if (this.graph.kindOf(edge) !== "bridge" && this.graph.kindOf(edge) !== "gate") continue;
      const barrier = barrierAcross(this.graph.polylineOf(edge), BARRIER_REACH);
      this.budget.charge(BARRIER_WORK);
      forEachSquare([barrier[0].x, barrier[0].y, barrier[1].x, barrier[1].y], 0, CHUNK_SIZE, 0, (x, y) => {
        barriers.set(chunkKey(x, y), [...(barriers.get(chunkKey(x, y)) ?? []), barrier]);
      });
    }
    return barriers;
  }
}
