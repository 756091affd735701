import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { BucketQueue } from "../grid/bucket-queue.ts";
import { grown } from "../grown.ts";
import type { AreaMap } from "./area-map.ts";
import {
  CORNER_ESCAPES,
  CORNER_LINKS,
  CORNER_NEXT,
  CORNER_VIEWS,
  CORNER_VISIT,
  CORNER_X,
  CORNER_Y,
  ESCAPE_PARTS,
  UNLINKED,
} from "./corners.ts";
import { EXIT } from "./even-links.ts";
import { HAS_EXIT, NONE, POST_BEYOND, POST_CORNER, POST_WORDS, POST_X, POST_Y, TO_LAST_POST } from "./outline.ts";
import { PLOT_SIZE } from "./plot.ts";
import { ALONG_X, ALONG_Y, QUADRANT_X, QUADRANT_Y, quadrantOf, wrapsTo } from "./quadrants.ts";
import { WayEnd } from "./way-end.ts";

/** Cells between two lengths that are only rounding. */
const SAME_LENGTH = 1e-9;
const BUCKETS_PER_CELL = 4;
/** Each post of an outline can add a visit and a cone. */
const WORDS_PER_STEP = 2 * 4 * 2 * PLOT_SIZE;
/** The slope of a line along a column. No other is as steep. */
const STEEPEST = 1e18;
const ANY_BUCKET = 2 ** 29;
const START = 0;

/** A visit's whole numbers: its corner, the visit before it, and the direction that it came in (4 + the quadrant if aslant). */
const CORNER = 0;
const PARENT = 1;
const HEADING = 2;
/** Its fractions: its place, the length of the way there, and the slope at which that arrives. */
const X = 0;
const Y = 1;
const LENGTH = 2;
const SLOPE = 3;
/** A cone's whole numbers: no corner, its view, the visit at its tip, and the cone that `look` takes after it. */
const VIEW = 1;
const TIP = 2;
const AFTER = 3;
/** Its fractions: its two slopes, and the least that a way through it can be long. */
const LOW = 0;
const HIGH = 1;
const LEAST = 2;

/**
 * Finds the shortest line at any angle over even ground. Like Polyanya (Cui, Harabor and Grastien) it follows cones of
 * sight from area to area, the most promising first, and starts new cones behind the corners that they graze. A visit is
 * the start, or a corner that it has reached. A cone keeps to one quadrant, so it is just two slopes.
 *
 * Every way along the grid is such a line too, so none is shorter. It gives up where a way might gain by leaving even
 * ground, or by crossing a plot that is not linked. The map must not change between `begin` and its end.
 */
export class AreaSearch {
  readonly start = new WayEnd();
  readonly goal = new WayEnd();
  /** Of the best way so far, in cells. */
  length = 0.5;
  /** Cones and corners that the last search looked at. */
  steps = 0;
  private readonly map: AreaMap;
  /** Of visits and cones, which are numbered together in fours. */
  private readonly queue = new BucketQueue();
  private end = 0;
  private wholes = new Int32Array(2 * WORDS_PER_STEP);
  private fractions = new Float64Array(2 * WORDS_PER_STEP);
  /** The length of the straight line, from which buckets are counted. */
  private straight = 0.5;
  private lastBucket = 0;
  /** The last visit of the best way. */
  private last = START;
  private mostSteps = 0;
  private metExit = false;

  constructor(map: AreaMap) {
    this.map = map;
  }

  /** Between two spots in cells, to take at most `mostSteps` in all. False if it cannot start or end there. */
  begin(from: NavPosition, to: NavPosition, mostSteps: number): boolean {
    const { map } = this;
    map.refresh();
    this.steps = 0;
    this.mostSteps = mostSteps;
    if (!this.start.moveTo(map, from) || !this.goal.moveTo(map, to)) return false;
    this.setOut();
    return true;
  }

  /** True once it has the way, and false if there is none or it gives up. Undefined if it is past `pauseAt` steps first. */
  run(pauseAt: number): boolean | undefined {
    const { queue } = this;
    while (this.steps < this.mostSteps) {
      if (this.steps >= pauseAt) return undefined;
      const item = queue.pop(this.metExit ? 0 : this.lastBucket);
      // No exit can beat the straight line.
      if (item < 0) return this.length < (this.metExit ? this.straight + SAME_LENGTH : Infinity);
      if (item & 1) this.turn(item - 1);
      else this.look(item);
    }
    return false;
  }

  /** The corners of the way that was found, from the goal back. */
  bends(): number[] {
    const { wholes } = this;
    const bends: number[] = [];
    for (let visit = this.last; visit !== START; visit = wholes[visit + PARENT]) bends.push(wholes[visit + CORNER]);
    return bends;
  }

  private setOut(): void {
    const { start, goal, fractions } = this;
    const dx = goal.x - start.x;
    const dy = goal.y - start.y;
    this.queue.reset(0);
    this.straight = Math.sqrt(dx * dx + dy * dy);
    this.length = Infinity;
    this.lastBucket = ANY_BUCKET;
    this.end = 4;
    this.metExit = false;
    fractions[X] = start.x;
    fractions[Y] = start.y;
    // The last to be queued is taken first.
    for (let turn = 1, towards = quadrantOf(dx, dy); turn <= 4; turn++)
      this.open(START, 4 * start.area + ((towards + turn) & 3), true, true);
  }

  /** Makes sure that one more step has room for all that it can add. */
  private makeRoom(): void {
    if (this.end + WORDS_PER_STEP <= this.wholes.length) return;
    this.wholes = grown(this.wholes, 2 * this.wholes.length);
    this.fractions = grown(this.fractions, this.wholes.length);
  }

  /** For ground that it cannot go on over. Where that is only not linked yet, the map hears of it. */
  private stopAt(x: number, y: number): void {
    this.map.has(x, y);
    this.metExit = true;
  }

  /** Goes on from a corner in the directions that keep the line taut. */
  private turn(visit: number): void {
    const { words } = this.map;
    const corner = this.wholes[visit + CORNER];
    if (words[corner + CORNER_VISIT] !== visit) return;
    const links = words[corner + CORNER_LINKS];
    const heading = this.wholes[visit + HEADING];
    this.makeRoom();
    this.steps++;
    if (links === UNLINKED || links & EXIT) {
      this.stopAt(words[corner + CORNER_X], words[corner + CORNER_Y]);
      return;
    }
    let directions = 0;
    if (heading >= 4) {
      const quadrant = heading - 4;
      const toX = wrapsTo(links, quadrant, ALONG_X[quadrant]);
      const toY = wrapsTo(links, quadrant, ALONG_Y[quadrant]);
      directions = (toX ? 1 << ALONG_X[quadrant] : 0) | (toY ? 1 << ALONG_Y[quadrant] : 0);
      this.open(visit, words[corner + CORNER_VIEWS + quadrant], toX, toY);
    } else {
      directions = 1 << heading;
      for (let side = 1; side < 4; side += 2) {
        const direction = (heading + side) & 3;
        const quadrant = side === 1 ? heading : direction;
        if (!wrapsTo(links, quadrant, direction)) continue;
        directions |= 1 << direction;
        this.open(visit, words[corner + CORNER_VIEWS + quadrant], true, true);
      }
    }
    for (; directions !== 0; directions &= directions - 1) {
      const direction = 31 - Math.clz32(directions & -directions);
      this.reach(words[corner + CORNER_NEXT + direction], visit, direction);
    }
  }

  /** Starts a cone. It reaches from the slope of the visit's arrival to the row, to the column, or to both. */
  private open(visit: number, view: number, toX: boolean, toY: boolean): void {
    if (view === NONE) return;
    const { wholes, fractions, queue, end: cone } = this;
    this.end += 4;
    wholes[cone + CORNER] = NONE;
    wholes[cone + VIEW] = view;
    wholes[cone + TIP] = visit;
    fractions[cone + LOW] = toX ? 0 : fractions[visit + SLOPE];
    fractions[cone + HIGH] = toY ? STEEPEST : fractions[visit + SLOPE];
    fractions[cone + LEAST] = this.straight;
    queue.push(cone, queue.cursor);
  }

  private reach(corner: number, parent: number, heading: number): void {
    if (corner === NONE) return;
    const { wholes, fractions, goal, end: visit } = this;
    const { words } = this.map;
    const x = words[corner + CORNER_X];
    const y = words[corner + CORNER_Y];
    const dx = x - fractions[parent + X];
    const dy = y - fractions[parent + Y];
    const length = fractions[parent + LENGTH] + Math.sqrt(dx * dx + dy * dy);
    const known = words[corner + CORNER_VISIT];
    const isKnown = known > START && known < visit && wholes[known + CORNER] === corner;
    if (isKnown && fractions[known + LENGTH] <= length + SAME_LENGTH) return;
    const least = length + Math.sqrt((goal.x - x) * (goal.x - x) + (goal.y - y) * (goal.y - y));
    if (least >= this.length - SAME_LENGTH) return;
    const bucket = ((least - this.straight) * BUCKETS_PER_CELL) | 0;
    this.end += 4;
    words[corner + CORNER_VISIT] = visit;
    wholes[visit + CORNER] = corner;
    wholes[visit + PARENT] = parent;
    wholes[visit + HEADING] = heading;
    fractions[visit + X] = x;
    fractions[visit + Y] = y;
    fractions[visit + LENGTH] = length;
    fractions[visit + SLOPE] = Math.abs(dy / dx);
    this.queue.push(visit + 1, bucket);
  }

  /**
   * Takes a cone across its area, and on for as long as that is as good as anything in the queue. It is in one piece so that
   * no fraction is boxed to be passed on. Places are mirrored like those of posts, and counted from the tip.
   */
  private look(first: number): void {
    const { map, goal, queue, straight } = this;
    const { words, outlines } = map;
    let { wholes, fractions } = this;
    const longest = this.length - SAME_LENGTH;
    if (fractions[first + LEAST] >= longest) return;
    const quadrant = wholes[first + VIEW] & 3;
    const tip = wholes[first + TIP];
    const soFar = fractions[tip + LENGTH];
    const tipX = fractions[tip + X] * QUADRANT_X[quadrant];
    const tipY = fractions[tip + Y] * QUADRANT_Y[quadrant];
    const goalX = goal.x * QUADRANT_X[quadrant] - tipX;
    const goalY = goal.y * QUADRANT_Y[quadrant] - tipY;
    const goalSlope = goalX < 0 || goalY < 0 ? -1 : goalX > 0 ? goalY / goalX : STEEPEST;
    const direct = soFar + Math.sqrt(goalX * goalX + goalY * goalY);
    const goalView = 4 * goal.area + quadrant;
    wholes[first + AFTER] = START;
    for (let waiting = first; waiting !== START && this.steps++ < this.mostSteps; ) {
      const view = wholes[waiting + VIEW];
      const low = fractions[waiting + LOW];
      const high = fractions[waiting + HIGH];
      waiting = wholes[waiting + AFTER];
      if (view === goalView && goalSlope >= low && goalSlope <= high) {
        if (direct >= longest) return;
        this.length = direct;
        this.lastBucket = ((direct - straight) * BUCKETS_PER_CELL) | 0;
        this.last = tip;
        return;
      }
      this.makeRoom();
      ({ wholes, fractions } = this);
      let post = outlines[view];
      if (post === NONE) {
        const { left, top } = map.rectangleOf(view >> 2);
        this.stopAt(left, top);
        continue;
      }
      if (words[post + HAS_EXIT] !== 0) this.metExit = true;
      let postX = words[post + POST_X] - tipX;
      let postY = words[post + POST_Y] - tipY;
      let slope = postX > 0 ? postY / postX : STEEPEST;
      for (const last = post + words[post + TO_LAST_POST]; post < last && slope <= high; ) {
        let x = postX;
        let y = postY;
        const from = Math.max(slope, low);
        post += POST_WORDS;
        postX = words[post + POST_X] - tipX;
        postY = words[post + POST_Y] - tipY;
        slope = postX > 0 ? postY / postX : STEEPEST;
        if (slope < low) continue;
        const corner = words[post + POST_CORNER];
        if (corner !== NONE && slope <= high && postX > 0 && postY > 0) {
          const least = words[corner + CORNER_ESCAPES + quadrant];
          const escapes = (least & 1 ? postX : postY) * ESCAPE_PARTS >= (least & 1 ? postY : postX) * (least >> 1);
          if (escapes || words[corner + CORNER_VIEWS + quadrant] === goalView) this.reach(corner, tip, 4 + quadrant);
        }
        const beyond = words[post + POST_BEYOND];
        const to = Math.min(slope, high);
        if (beyond === NONE || to <= from) continue;
        const cone = this.end;
        let bucket = 0;
        if ((beyond & 1) === 0) {
          // The best place to cross is where the line to the goal does, or that to its mirror image if it is on this side.
          if (x === postX) {
            y = (goalY * x) / (x + Math.abs(goalX - x));
            y = Math.max(from * x, Math.min(y, to * x));
          } else {
            x = (goalX * y) / (y + Math.abs(goalY - y));
            x = x * to < y ? y / to : x * from > y ? y / from : x;
          }
          const left = Math.sqrt((goalX - x) * (goalX - x) + (goalY - y) * (goalY - y));
          const least = soFar + Math.sqrt(x * x + y * y) + left;
          if (least >= longest) continue;
          fractions[cone + LEAST] = least;
          bucket = ((least - straight) * BUCKETS_PER_CELL) | 0;
        }
        this.end = cone + 4;
        wholes[cone + CORNER] = NONE;
        wholes[cone + VIEW] = beyond >> 1;
        fractions[cone + LOW] = from;
        fractions[cone + HIGH] = to;
        if (bucket <= queue.cursor) {
          wholes[cone + AFTER] = waiting;
          waiting = cone;
        } else {
          wholes[cone + TIP] = tip;
          queue.push(cone, bucket);
        }
      }
    }
  }
}
