import { MinHeap } from "../../base/min-heap.ts";
import { distance, type Point } from "../../base/point.ts";
import { CHUNK_SIZE, chunkKey, chunkXOf, chunkYOf } from "../../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import type { OffRoadMap } from "./off-road-map.ts";
import type { Sliced } from "./work-meter.ts";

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

interface Scale {
  /** Metres a side of a square. */
  readonly size: number;
  /** A search that has found nothing after this much work gives up. */
  readonly maxWork: number;
}

const REGIONS: Scale = { size: CHUNK_SIZE, maxWork: 3_000_000 };
/** For strips of land that are narrower than a region, such as a causeway or the bank between two rivers. */
const STRIPS: Scale = { size: 4, maxWork: 300_000 };

export interface RoughWay {
  /** The index of the target that it leads to. */
  readonly target: number;
  /** A polyline, with both ends. */
  readonly way: number[];
}

/** A way round water to one of the targets, unless there is none of about `maxLength` or less. */
export function* findRoughWay(
  land: OffRoadMap,
  from: Point,
  targets: readonly Point[],
  maxLength = Infinity,
): Sliced<RoughWay | undefined> {
  for (const [target, to] of targets.entries()) {
    if (yield* land.isClear(from, to, true)) return { target, way: [from.x, from.y, to.x, to.y] };
  }
  const found = yield* new RegionSearch(land, from, REGIONS).wayToAny(targets, maxLength);
  // The closer look is dear, so it is kept for when the other choice is not to go at all.
  if (found || maxLength < Infinity) return found;
  return yield* new RegionSearch(land, from, STRIPS).wayToAny(targets, maxLength);
}

interface Visit {
  readonly open: boolean;
  metres: number;
  /** The key of the region before, unless this is the first. */
  before: number | undefined;
  settled: boolean;
}

/** A* over the region grid, or over parts of its regions. */
class RegionSearch {
  private readonly land: OffRoadMap;
  private readonly from: Point;
  private readonly scale: Scale;
  private readonly visits = new Map<number, Visit>();
  private readonly frontier = new MinHeap();
  private targets: readonly Point[] = [];

  constructor(land: OffRoadMap, from: Point, scale: Scale) {
    this.scale = scale;
    this.land = land;
    this.from = from;
  }

  *wayToAny(targets: readonly Point[], maxLength: number): Sliced<RoughWay | undefined> {
    const { land, from, frontier } = this;
    this.targets = targets.filter((to) => !land.areWalledApart(from, to));
    const targetByRegion = new Map<number, number>();
    for (const to of this.targets.toReversed()) {
      for (const key of yield* this.landingsOf(to)) targetByRegion.set(key, targets.indexOf(to));
    }
    if (targetByRegion.size === 0) return undefined;
    for (const key of yield* this.landingsOf(from)) {
      this.reach(key, this.visitOf(key), distance(from, this.aimIn(key)), undefined);
    }

    const lastWork = land.meter.spent + this.scale.maxWork;
    const longest = maxLength * GRID_STRETCH + GRID_SLACK;
    while (frontier.size > 0 && frontier.lowest <= longest && land.meter.spent < lastWork) {
      const key = frontier.pop();
      const visit = this.visitOf(key);
      if (visit.settled) continue;
      visit.settled = true;
      const target = targetByRegion.get(key);
      if (target !== undefined) return { target, way: yield* this.pull(key, targets[target]) };
      for (let direction = 0, openSides = 0; direction < 8; direction++) {
        // A diagonal step needs the straight ones on both sides of it, which come first.
        const sides = direction < 4 ? 0 : (1 << (direction & 3)) | (1 << ((direction + 1) & 3));
        if ((openSides & sides) === sides && this.step(key, visit, direction)) openSides |= 1 << direction;
        if (land.meter.charge(STEP_WORK)) yield;
      }
    }
    return undefined;
  }

  /** The open regions that an end leads into: its own, or on a shore those that it reaches on its own bank. */
  private *landingsOf(end: Point): Sliced<number[]> {
    const [endX, endY] = [Math.floor(end.x / this.scale.size), Math.floor(end.y / this.scale.size)];
    if (this.visitOf(chunkKey(endX, endY)).open) return [chunkKey(endX, endY)];
    const landings: number[] = [];
    for (let y = endY - LANDING_REACH; y <= endY + LANDING_REACH; y++) {
      for (let x = endX - LANDING_REACH; x <= endX + LANDING_REACH; x++) {
        if (this.land.meter.charge(STEP_WORK)) yield;
        if (!this.visitOf(chunkKey(x, y)).open) continue;
        if (yield* this.land.isClear(end, this.aimIn(chunkKey(x, y)), true)) landings.push(chunkKey(x, y));
      }
    }
    return landings;
  }

  private aimIn(key: number): Point {
    return this.land.aimIn(chunkXOf(key), chunkYOf(key), this.scale.size);
  }

  private visitOf(key: number): Visit {
    let visit = this.visits.get(key);
    if (!visit) {
      const open = this.land.isOpen(chunkXOf(key), chunkYOf(key), this.scale.size);
      visit = { open, metres: Infinity, before: undefined, settled: false };
      this.visits.set(key, visit);
    }
    return visit;
  }

  /** Returns whether the region in that direction is open. */
  private step(key: number, { metres }: Visit, direction: number): boolean {
    const next = chunkKey(chunkXOf(key) + DIRECTION_X[direction], chunkYOf(key) + DIRECTION_Y[direction]);
    const visit = this.visitOf(next);
    if (visit.open) this.reach(next, visit, metres + this.scale.size * (direction < 4 ? 1 : Math.SQRT2), key);
    return visit.open;
  }

  private reach(key: number, visit: Visit, metres: number, before: number | undefined): void {
    if (visit.settled || metres >= visit.metres) return;
    visit.metres = metres;
    visit.before = before;
    this.frontier.push(key, metres + TIE_BREAK * this.estimateFrom(key));
  }

  private estimateFrom(key: number): number {
    let least = Infinity;
    for (const { x, y } of this.targets) {
      const dx = Math.abs((chunkXOf(key) + 0.5) * this.scale.size - x);
      const dy = Math.abs((chunkYOf(key) + 0.5) * this.scale.size - y);
      least = Math.min(least, Math.max(dx, dy) + (Math.SQRT2 - 1) * Math.min(dx, dy));
    }
    return least;
  }

  /** The way through the regions up to `last` and on to the target, with needless corners taken out. */
  private *pull(last: number, target: Point): Sliced<number[]> {
    const aims = [target];
    for (let key: number | undefined = last; key !== undefined; key = this.visitOf(key).before) {
      aims.push(this.aimIn(key));
    }
    aims.push(this.from);
    aims.reverse();
    const closely = this.scale === STRIPS;
    const way = [this.from.x, this.from.y];
    for (let corner = 0; corner < aims.length - 1; ) {
      let next = corner + 1;
      const farthest = Math.min(aims.length - 1, corner + LONGEST_PULL);
      while (next < farthest && (yield* this.land.isClear(aims[corner], aims[next + 1], closely))) next++;
      way.push(aims[next].x, aims[next].y);
      corner = next;
    }
    return way;
  }
}
