import { length } from "../../base/point.ts";
import type { SceneGroup } from "./scene-group.ts";
import { ARRIVED, MOVED, packed, REMOVED, type SceneLayout, SQUAD_SIZE } from "./scene-layout.ts";
import type { SceneMember } from "./scene-member.ts";
import type { Sight } from "./sight.ts";

/** Metres. Keeps rounding from deciding whether a whole group is within reach. */
const HAIR = 0.01;

/** Less than 0 stays so. */
function squared(metres: number): number {
  return metres * Math.abs(metres);
}

function squareOf(dx: number, dy: number): number {
  return dx * dx + dy * dy;
}

/** The place of a number's lowest one. */
export function lowestOf(bits: number): number {
  return 31 - Math.clz32(bits & ((0 - bits) | 0));
}

/** 1 if a `packed` offset is less than the root of `beyond` long, and else 0. Within a view, squares fit 31 bits. */
function isWithin(offset: number, beyond: number): number {
  const dy = (offset << 16) >> 16;
  const dx = (offset - dy) >> 16;
  return (Math.imul(dx, dx) + Math.imul(dy, dy) - beyond) >>> 31;
}

function allWithin(marks: Int32Array, first: number, count: number, eye: number, beyond: number): number {
  let bits = 0;
  for (let at = first + count - 1; at >= first; at--) bits = (bits << 1) | isWithin((marks[at] - eye) | 0, beyond);
  return bits;
}

/**
 * Finds which members of a squad one client knows, as a bit for each. At the edge of a view about half of them are
 * within reach, so a branch for each would cost several times the arithmetic.
 */
export class Sieve {
  /** Of the last squad: those that the client knows after this frame, and those that it knew before. */
  is = 0;
  was = 0;
  /** Squared metres from the eye: what is within the reach of both this frame and the last, and what is of neither. */
  both = 0.5;
  neither = 0.5;
  private readonly layout: SceneLayout;
  private sight!: Sight;
  private lastSight!: Sight;
  private isWide = false;
  private hasPins = false;
  /** Squared metres: the reach in this frame and the last. */
  private now = 0.5;
  private last = 0.5;
  /** The same for tiles, as the least whole square that is out of reach, and the two eyes `packed`. */
  private beyond = 0;
  private lastBeyond = 0;
  private eye = 0;
  private lastEye = 0;

  constructor(layout: SceneLayout) {
    this.layout = layout;
  }

  /** `isWide` is for the group that is seen across the zone. */
  aim(sight: Sight, lastSight: Sight, isWide: boolean): void {
    const now = isWide ? sight.wide : sight.near;
    const last = isWide ? lastSight.wide : lastSight.near;
    const moved = length(sight.x - lastSight.x, sight.y - lastSight.y);
    this.sight = sight;
    this.lastSight = lastSight;
    this.isWide = isWide;
    this.hasPins = !isWide && (sight.pins !== undefined || lastSight.pins !== undefined);
    this.now = squared(now);
    this.last = squared(last);
    this.both = squared(Math.min(now, last) - moved - HAIR);
    this.neither = this.hasPins ? Infinity : squared(Math.max(now, last) + moved + HAIR);
    this.beyond = (Math.floor(this.now) + 1) | 0;
    this.lastBeyond = (Math.floor(this.last) + 1) | 0;
    this.eye = packed(sight.x, sight.y);
    this.lastEye = packed(lastSight.x, lastSight.y);
  }

  /**
   * For the `count` members of a group from `rank` on. `first` and `squad` are their places in the layout, and
   * `wasCovered` is whether the client watched the group before.
   */
  sift(index: number, rank: number, count: number, first: number, squad: number, wasCovered: boolean): void {
    const { groups, squads } = this.layout;
    if (this.isWide) this.measureFar(groups[index], rank, count, squads[squad + MOVED]);
    else this.measureNear(first, count, squads[squad + MOVED]);
    if (this.hasPins) this.addPins(groups[index], rank, count);
    if (!wasCovered) this.was = 0;
    this.is &= ~squads[squad + REMOVED];
    if (squads[squad + ARRIVED] !== 0) this.placeArrivals(groups[index], rank, squads[squad + ARRIVED]);
  }

  reaches(x: number, y: number): boolean {
    return squareOf(x - this.sight.x, y - this.sight.y) <= this.now;
  }

  /** A client follows those that it knows from tile to tile by itself. */
  knewArrival({ id, cameFrom, lastX, lastY }: SceneMember): boolean {
    const { cover, pins } = this.lastSight;
    if (cameFrom === undefined || !cover.has(cameFrom.x, cameFrom.y)) return false;
    return this.reached(lastX, lastY) || (this.hasPins && pins?.has(id) === true);
  }

  private reached(x: number, y: number): boolean {
    return squareOf(x - this.lastSight.x, y - this.lastSight.y) <= this.last;
  }

  private measureNear(first: number, count: number, moved: number): void {
    const { eye, beyond, lastEye, lastBeyond } = this;
    const { marks, lastMarks } = this.layout;
    const is = allWithin(marks, first, count, eye, beyond);
    let was =
      (eye === lastEye && beyond === lastBeyond ? is : allWithin(marks, first, count, lastEye, lastBeyond)) & ~moved;
    for (let left = moved; left !== 0; left &= (left - 1) | 0) {
      const place = lowestOf(left);
      was |= isWithin((lastMarks[first + place] - lastEye) | 0, lastBeyond) << place;
    }
    this.is = is;
    this.was = was;
  }

  private measureFar({ marks, members }: SceneGroup, rank: number, count: number, moved: number): void {
    this.is = this.was = 0;
    for (let place = 0; place < count; place++) {
      const x = marks[2 * (rank + place)];
      const y = marks[2 * (rank + place) + 1];
      const member = members[rank + place];
      if (this.reaches(x, y)) this.is |= 1 << place;
      if (moved & (1 << place) ? this.reached(member.lastX, member.lastY) : this.reached(x, y)) this.was |= 1 << place;
    }
  }

  private addPins({ ids }: SceneGroup, rank: number, count: number): void {
    const { sight, lastSight } = this;
    for (let left = ~(this.is & this.was) & (-1 >>> (SQUAD_SIZE - count)); left !== 0; left &= (left - 1) | 0) {
      const place = lowestOf(left);
      if (sight.pins?.has(ids[rank + place])) this.is |= 1 << place;
      if (lastSight.pins?.has(ids[rank + place])) this.was |= 1 << place;
    }
  }

  private placeArrivals({ members }: SceneGroup, rank: number, arrived: number): void {
    this.was &= ~arrived;
    for (let left = arrived; left !== 0; left &= (left - 1) | 0) {
      const place = lowestOf(left);
      if (this.knewArrival(members[rank + place])) this.was |= 1 << place;
    }
  }
}
