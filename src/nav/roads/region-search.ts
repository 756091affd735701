import { MinHeap } from "../../base/min-heap.ts";
import { distance, length, type Point } from "../../base/point.ts";
import { CHUNK_SIZE, chunkKey } from "../../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import type { Sliced } from "../budget.ts";
import { type OffRoadMap, regionOf } from "./off-road-map.ts";

/** Regions round an end on a shore in which open ground is looked for. */
const LANDING_REACH = 2;
const STEP_WORK = 1;
/** How much longer a way in eight directions can be than the same way pulled straight. */
const GRID_STRETCH = 1.09;
/** Of equally good regions, prefers the one nearest a target. */
const TIE_BREAK = 1.001;
const GRID_SLACK = 2 * CHUNK_SIZE;
/** The most regions that one straight piece of a way spans, so that pulling takes time in proportion to length. */
const LONGEST_PULL = 32;

/** Metres a side of the squares that find land narrower than a region, such as a causeway or a bank between rivers. */
const STRIP = 4;
/** And of those that find what is narrower still, such as a plank. */
const CELL = 1;
/** Work after which a direct way is not worth waiting for, or the far end is looked at in case it is an island. */
const FIRST_TRY_WORK = 3_000_000;
const ISLAND_WORK = 2_000_000;
/** Squares that one search holds in memory, at about 100 bytes each. */
const MOST_SQUARES = 2 ** 18;

export interface RoughWay {
  /** The index of the target that it leads to. */
  readonly target: number;
  /** A polyline, with both ends. */
  readonly way: number[];
}

/** "no-way" is certain, since all the land in reach was searched. */
type Outcome = RoughWay | "no-way" | "unfinished";

/**
 * A way round water to one of the targets. With a `maxLength` it is only an alternative, and is looked for briefly.
 * Without, undefined means that there is none, unless `land.gaveUp` is set.
 */
export function* findRoughWay(
  land: OffRoadMap,
  from: Point,
  targets: readonly Point[],
  maxLength = Infinity,
): Sliced<RoughWay | undefined> {
  for (const [target, to] of targets.entries()) {
    if (yield* land.isClear(from, to, true)) return { target, way: [from.x, from.y, to.x, to.y] };
  }
  const search = new RegionSearch(land, from, targets, CHUNK_SIZE);
  let outcome = yield* search.run(FIRST_TRY_WORK, maxLength);
  if (maxLength === Infinity && typeof outcome === "string") {
    if (outcome === "unfinished") {
      if (yield* areOnIslands(land, targets, from)) return undefined;
      outcome = yield* search.run(Infinity);
    }
    // The closer look is dear, so it is kept for when the other choice is not to go at all.
    if (typeof outcome === "string") outcome = yield* new RegionSearch(land, from, targets, STRIP).run(Infinity);
    if (outcome === "no-way") outcome = yield* new RegionSearch(land, from, targets, CELL).run(Infinity);
    if (outcome === "unfinished" && !(yield* areOnIslands(land, targets, from))) land.gaveUp = true;
  }
  return typeof outcome === "string" ? undefined : outcome;
}

function* areOnIslands(land: OffRoadMap, targets: readonly Point[], from: Point): Sliced<boolean> {
  for (const target of targets) {
    if ((yield* new RegionSearch(land, target, [from], CELL).run(ISLAND_WORK)) !== "no-way") return false;
  }
  return true;
}

interface Visit {
  readonly open: boolean;
  /** Its first column and row, and the squares along its side: more than one where it stands for a larger square. */
  readonly column: number;
  readonly row: number;
  readonly span: number;
  metres: number;
  before: Visit | undefined;
  settled: boolean;
}

/** A* over regions, strips or cells. A larger square that is all open still counts as one, so only shores cost more. */
class RegionSearch {
  private readonly land: OffRoadMap;
  private readonly from: Point;
  private readonly targets: readonly Point[];
  /** The targets that no wall keeps it from. */
  private readonly sought: readonly Point[];
  /** Metres a side of a square. */
  private readonly size: number;
  private readonly visits = new Map<number, Visit>();
  private readonly plainRegions = new Map<number, boolean>();
  private readonly frontier = new MinHeap();
  private readonly targetByLanding = new Map<Visit, number>();

  constructor(land: OffRoadMap, from: Point, targets: readonly Point[], size: number) {
    this.land = land;
    this.from = from;
    this.targets = targets;
    this.sought = targets.filter((to) => !land.areWalledApart(from, to));
    this.size = size;
  }

  /** Goes on from where it was left unfinished. */
  *run(maxWork: number, maxLength = Infinity): Sliced<Outcome> {
    const { frontier, visits } = this;
    const { budget } = this.land;
    if (visits.size === 0) yield* this.start();
    const lastWork = budget.spent + maxWork;
    const longest = maxLength * GRID_STRETCH + GRID_SLACK;
    while (frontier.size > 0 && frontier.lowest <= longest) {
      if (budget.spent >= lastWork || visits.size >= MOST_SQUARES) return "unfinished";
      const visit = visits.get(frontier.pop()) as Visit;
      if (visit.settled) continue;
      visit.settled = true;
      const target = this.targetByLanding.get(visit);
      if (target !== undefined) return { target, way: yield* this.pull(visit, this.targets[target]) };
      for (let direction = 0, openSides = 0; direction < 8; direction++) {
        // A diagonal step needs the straight ones on both sides of it, which come first.
        const sides = direction < 4 ? 0 : (1 << (direction & 3)) | (1 << ((direction + 1) & 3));
        if ((openSides & sides) === sides && this.step(visit, direction)) openSides |= 1 << direction;
        if (budget.charge(STEP_WORK)) yield;
      }
    }
    return "no-way";
  }

  private *start(): Sliced<void> {
    for (const to of this.sought.toReversed()) {
      for (const landing of yield* this.landingsOf(to)) this.targetByLanding.set(landing, this.targets.indexOf(to));
    }
    if (this.targetByLanding.size === 0) return;
    for (const landing of yield* this.landingsOf(this.from))
      this.reach(landing, distance(this.from, this.aimIn(landing)), undefined);
  }

  /** The open squares that an end leads into: its own, or on a shore those that it reaches on its own bank. */
  private *landingsOf(end: Point): Sliced<Visit[]> {
    const [endX, endY] = [Math.floor(end.x / this.size), Math.floor(end.y / this.size)];
    if (this.visitAt(endX, endY).open) return [this.visitAt(endX, endY)];
    const landings: Visit[] = [];
    for (let y = endY - LANDING_REACH; y <= endY + LANDING_REACH; y++) {
      for (let x = endX - LANDING_REACH; x <= endX + LANDING_REACH; x++) {
        if (this.land.budget.charge(STEP_WORK)) yield;
        const visit = this.visitAt(x, y);
        if (visit.open && (yield* this.land.isClear(end, this.land.aimIn(x, y, this.size), true))) landings.push(visit);
      }
    }
    return landings;
  }

  private aimIn({ column, row, span }: Visit): Point {
    return this.land.aimIn(column / span, row / span, this.size * span);
  }

  private visitAt(x: number, y: number): Visit {
    const span = this.spanAt(x * this.size, y * this.size) / this.size;
    const [column, row] = [x & -span, y & -span];
    let visit = this.visits.get(chunkKey(column, row));
    if (!visit) {
      const open = span > 1 || this.land.isOpen(x, y, this.size);
      visit = { open, column, row, span, metres: Infinity, before: undefined, settled: false };
      this.visits.set(chunkKey(column, row), visit);
    }
    return visit;
  }

  /** Metres a side of the square that stands for a point. */
  private spanAt(x: number, y: number): number {
    const { size, land } = this;
    if (size < CHUNK_SIZE && this.isPlain(regionOf(x), regionOf(y))) return CHUNK_SIZE;
    return size < STRIP && land.isOpen(Math.floor(x / STRIP), Math.floor(y / STRIP), STRIP) ? STRIP : size;
  }

  private isPlain(regionX: number, regionY: number): boolean {
    const key = chunkKey(regionX, regionY);
    const plain = this.plainRegions.get(key) ?? this.land.isPlain(regionX, regionY);
    this.plainRegions.set(key, plain);
    return plain;
  }

  /** Reaches all that lies along one side, or at one corner. Returns whether all of that is open. */
  private step(visit: Visit, direction: number): boolean {
    const { column, row, span } = visit;
    const [dx, dy] = [DIRECTION_X[direction], DIRECTION_Y[direction]];
    const [x, y] = [column + (dx > 0 ? span : dx), row + (dy > 0 ? span : dy)];
    let open = true;
    for (let along = 0; along < (direction < 4 ? span : 1); ) {
      const next = this.visitAt(dx === 0 ? x + along : x, dy === 0 ? y + along : y);
      const between = (next.span - span) / 2;
      const squares = length(next.column - column + between, next.row - row + between);
      if (next.open) this.reach(next, visit.metres + this.size * squares, visit);
      open &&= next.open;
      along += next.span;
    }
    return open;
  }

  private reach(visit: Visit, metres: number, before: Visit | undefined): void {
    if (visit.settled || metres >= visit.metres) return;
    visit.metres = metres;
    visit.before = before;
    this.frontier.push(chunkKey(visit.column, visit.row), metres + TIE_BREAK * this.estimateFrom(visit));
  }

  private estimateFrom({ column, row, span }: Visit): number {
    let least = Infinity;
    for (const { x, y } of this.sought) {
      const dx = Math.abs((column + span / 2) * this.size - x);
      const dy = Math.abs((row + span / 2) * this.size - y);
      least = Math.min(least, Math.max(dx, dy) + (Math.SQRT2 - 1) * Math.min(dx, dy));
    }
    return least;
  }

  /** The way through the squares up to `last` and on to the target, with needless corners taken out. */
  private *pull(last: Visit, target: Point): Sliced<number[]> {
    const aims = [target];
    for (let visit: Visit | undefined = last; visit; visit = visit.before) aims.push(this.aimIn(visit));
    aims.push(this.from);
    aims.reverse();
    const way = [this.from.x, this.from.y];
    for (let corner = 0; corner < aims.length - 1; ) {
      let next = corner + 1;
      const farthest = Math.min(aims.length - 1, corner + LONGEST_PULL);
      while (next < farthest && (yield* this.land.isClear(aims[corner], aims[next + 1], this.size < CHUNK_SIZE)))
        next++;
      way.push(aims[next].x, aims[next].y);
      corner = next;
    }
    return way;
  }
}
