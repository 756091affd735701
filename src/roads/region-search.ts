import { MinHeap } from "../base/min-heap.ts";
import { distance, type Point } from "../base/point.ts";
import { CHUNK_SIZE, chunkKey, chunkXOf, chunkYOf } from "../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y } from "../terrain/walk-chunk.ts";
import { type Country, regionOf } from "./country.ts";
import type { Sliced } from "./work-meter.ts";

/** Regions round an end on a shore in which open ground is looked for. */
const LANDING_REACH = 2;
/** About half a second. A search that has found nothing by then gives up. */
const MAX_WORK = 3_000_000;
const STEP_WORK = 1;
/** How much longer a way in eight directions can be than the same way pulled straight. */
const GRID_STRETCH = 1.09;
const GRID_SLACK = 2 * CHUNK_SIZE;
/** The most regions that one straight piece of a way spans, so that pulling takes time in proportion to length. */
const LONGEST_PULL = 32;

interface Visit {
  readonly open: boolean;
  metres: number;
  /** The key of the region before, unless this is the first. */
  before: number | undefined;
  settled: boolean;
}

/** A search of the region grid from one point, for rough ways round water. */
export class RegionSearch {
  private readonly country: Country;
  private readonly from: Point;
  private readonly visits = new Map<number, Visit>();
  private readonly frontier = new MinHeap();
  private goal: Point | undefined;

  constructor(country: Country, from: Point) {
    this.country = country;
    this.from = from;
  }

  /** For each target, a polyline to it from the start, unless there is none of about `maxLength` or less. */
  *waysTo(targets: readonly Point[], maxLength = Infinity): Sliced<(number[] | undefined)[]> {
    const { country, from, frontier } = this;
    const ways: (number[] | undefined)[] = targets.map(() => undefined);
    const sought = new Set<number>();
    const targetsByRegion = new Map<number, number[]>();
    for (const [index, target] of targets.entries()) {
      if (yield* country.isClear(from, target, true)) ways[index] = [from.x, from.y, target.x, target.y];
      if (ways[index] || country.areWalledApart(from, target)) continue;
      for (const key of yield* this.landingsOf(target)) {
        targetsByRegion.set(key, [...(targetsByRegion.get(key) ?? []), index]);
        sought.add(index);
      }
    }
    if (sought.size === 0) return ways;
    if (sought.size === 1) this.goal = targets[[...sought][0]];
    for (const key of yield* this.landingsOf(from)) {
      this.reach(key, distance(from, country.aimIn(chunkXOf(key), chunkYOf(key))), undefined);
    }

    const lastWork = country.meter.spent + MAX_WORK;
    const longest = maxLength * GRID_STRETCH + GRID_SLACK;
    while (sought.size > 0 && frontier.size > 0 && frontier.lowest <= longest && country.meter.spent < lastWork) {
      const key = frontier.pop();
      const visit = this.visitOf(key);
      if (visit.settled) continue;
      visit.settled = true;
      for (const index of targetsByRegion.get(key) ?? []) {
        if (sought.delete(index)) ways[index] = yield* this.pull(key, targets[index]);
      }
      // Straight steps come first, and a diagonal one needs both of its neighbours open.
      for (let direction = 0; direction < 8; direction++) {
        this.step(key, visit, DIRECTION_X[direction], DIRECTION_Y[direction]);
        if (country.meter.charge(STEP_WORK)) yield;
      }
    }
    return ways;
  }

  /** The open regions that an end leads into: its own, or on a shore those that it reaches on its own bank. */
  private *landingsOf(end: Point): Sliced<number[]> {
    const [endX, endY] = [regionOf(end.x), regionOf(end.y)];
    if (this.visitOf(chunkKey(endX, endY)).open) return [chunkKey(endX, endY)];
    const landings: number[] = [];
    for (let y = endY - LANDING_REACH; y <= endY + LANDING_REACH; y++) {
      for (let x = endX - LANDING_REACH; x <= endX + LANDING_REACH; x++) {
        if (this.country.meter.charge(STEP_WORK)) yield;
        if (!this.visitOf(chunkKey(x, y)).open) continue;
        if (yield* this.country.isClear(end, this.country.aimIn(x, y), true)) landings.push(chunkKey(x, y));
      }
    }
    return landings;
  }

  private visitOf(key: number): Visit {
    let visit = this.visits.get(key);
    if (!visit) {
      const open = this.country.isOpen(chunkXOf(key), chunkYOf(key));
      visit = { open, metres: Infinity, before: undefined, settled: false };
      this.visits.set(key, visit);
    }
    return visit;
  }

  private step(key: number, visit: Visit, dx: number, dy: number): void {
    const [x, y] = [chunkXOf(key), chunkYOf(key)];
    const diagonal = dx !== 0 && dy !== 0;
    if (diagonal && !(this.visitOf(chunkKey(x + dx, y)).open && this.visitOf(chunkKey(x, y + dy)).open)) return;
    this.reach(chunkKey(x + dx, y + dy), visit.metres + CHUNK_SIZE * (diagonal ? Math.SQRT2 : 1), key);
  }

  private reach(key: number, metres: number, before: number | undefined): void {
    const visit = this.visitOf(key);
    if (!visit.open || visit.settled || metres >= visit.metres) return;
    visit.metres = metres;
    visit.before = before;
    this.frontier.push(key, metres + this.estimateFrom(key));
  }

  private estimateFrom(key: number): number {
    if (!this.goal) return 0;
    const dx = Math.abs((chunkXOf(key) + 0.5) * CHUNK_SIZE - this.goal.x);
    const dy = Math.abs((chunkYOf(key) + 0.5) * CHUNK_SIZE - this.goal.y);
    return Math.max(dx, dy) + (Math.SQRT2 - 1) * Math.min(dx, dy);
  }

  /** The way through the regions up to `last` and on to the target, with needless corners taken out. */
  private *pull(last: number, target: Point): Sliced<number[]> {
    const aims = [target];
    for (let key: number | undefined = last; key !== undefined; key = this.visitOf(key).before) {
      aims.push(this.country.aimIn(chunkXOf(key), chunkYOf(key)));
    }
    aims.push(this.from);
    aims.reverse();
    const way = [this.from.x, this.from.y];
    for (let corner = 0; corner < aims.length - 1; ) {
      let next = corner + 1;
      const farthest = Math.min(aims.length - 1, corner + LONGEST_PULL);
      while (next < farthest && (yield* this.country.isClear(aims[corner], aims[next + 1], false))) next++;
      way.push(aims[next].x, aims[next].y);
      corner = next;
    }
    return way;
  }
}
