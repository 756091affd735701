import { ArcList, TARGET_SHIFT } from "../index/arcs.ts";
import { type Landmarks, MOST_LANDMARKS, placeOf, ROW_LENGTH, ROW_MASK, ROW_SHIFT } from "../index/landmarks.ts";

/** Landmarks that a search goes by at first, and at most. */
const FIRST_CONSULTED = 3;
const MOST_CONSULTED = 12;
/** The least cost by which a further landmark must raise a bound to be worth reading from then on. */
const LEAST_GAIN = 0.5;
/** A promise is packed above the landmark that makes it, so that comparing two picks both. */
const PROMISE_SHIFT = 5;
const LANDMARK_MASK = MOST_LANDMARKS - 1;

const greater = (a: number, b: number): number => (a - ((a - b) & ((a - b) >> 31))) | 0;

/**
 * A lower bound on the cost from any junction to one goal. It reads few of the landmarks: those that promise most at the
 * start, and then any that turns out to know better somewhere on the way.
 */
export class LandmarkEstimate {
  /** The cost that a bound of 1 stands for. */
  unit = 0.5;
  /** How many it reads. */
  count = 0;
  private landmarks: Landmarks | undefined = undefined;
  pages: readonly Int32Array[] = [];
  /** The place in `consulted` of the landmark that knew best when `from` was last asked. */
  guide = 0;
  private exits = new ArcList();
  /** A junction near the goal. */
  private last = 0;
  /** For each that is read: where its row starts in a page, the goal's distance, and what the way from the last junction adds. */
  readonly consulted = new Int32Array(3 * MOST_CONSULTED);
  /** A bit for each usable landmark that is not read. */
  private untried = 0;

  /**
   * Picks the landmarks that know most about the way between two junctions. Returns whether the best of them lies beyond
   * the first, and not beyond the second.
   */
  choose(landmarks: Landmarks | undefined, first: number, second: number): boolean {
    this.count = this.untried = 0;
    if (!landmarks || landmarks.usable.length === 0) return false;
    const { usable, pages } = landmarks;
    this.landmarks = landmarks;
    this.pages = pages;
    this.unit = 1 / landmarks.scale;
    const here = pages[first >> ROW_SHIFT];
    const there = pages[second >> ROW_SHIFT];
    const hereRow = first & ROW_MASK;
    const thereRow = second & ROW_MASK;
    let best = -1;
    let next = -1;
    let third = -1;
    let untried = 0;
    for (let i = 0; i < usable.length; i++) {
      const landmark = usable[i];
      const difference = (here[hereRow + landmark * ROW_LENGTH] - there[thereRow + landmark * ROW_LENGTH]) | 0;
      const promise = (((difference ^ (difference >> 31)) >> PROMISE_SHIFT) << PROMISE_SHIFT) | landmark;
      const belowBest = (promise + best - greater(promise, best)) | 0;
      third = greater(third, (belowBest + next - greater(belowBest, next)) | 0);
      next = greater(next, belowBest);
      best = greater(best, promise);
      untried |= 1 << landmark;
    }
    this.untried = untried;
    this.count = Math.min(FIRST_CONSULTED, usable.length);
    this.consulted[0] = best & LANDMARK_MASK;
    this.consulted[3] = next & LANDMARK_MASK;
    this.consulted[6] = third & LANDMARK_MASK;
    return here[hereRow + (best & LANDMARK_MASK) * ROW_LENGTH] < there[thereRow + (best & LANDMARK_MASK) * ROW_LENGTH];
  }

  /** `exits` are the arcs into the goal, and `last` the junction of one that was given to `choose`. */
  aim(exits: ArcList, last: number): void {
    this.exits = exits;
    this.last = last;
    for (let i = 0; i < this.count; i++) this.consult(i, this.consulted[3 * i]);
  }

  /** Takes on the landmark that knows best at a junction, if that is well above `bound`, which is in units. */
  reconsider(junction: number, bound: number): void {
    if (this.count === MOST_CONSULTED || this.untried === 0) return;
    const { pages, last } = this;
    const here = pages[junction >> ROW_SHIFT];
    const there = pages[last >> ROW_SHIFT];
    const hereRow = junction & ROW_MASK;
    const thereRow = last & ROW_MASK;
    let best = -1;
    let widest = (bound + LEAST_GAIN / this.unit) | 0;
    for (let rest = this.untried; rest !== 0; rest &= rest - 1) {
      const landmark = 31 - Math.clz32(rest & -rest);
      const difference = (here[hereRow + landmark * ROW_LENGTH] - there[thereRow + landmark * ROW_LENGTH]) | 0;
      const promise = difference ^ (difference >> 31);
      if (promise <= widest) continue;
      widest = promise;
      best = landmark;
    }
    if (best >= 0) this.consult(this.count++, best);
  }

  /** In units. It must be reading a landmark. */
  from(junction: number): number {
    const { consulted } = this;
    const page = this.pages[junction >> ROW_SHIFT];
    const row = junction & ROW_MASK;
    let widest = 0;
    let guide = 0;
    for (let at = 0, end = 3 * this.count; at < end; at += 3) {
      const difference = (page[(row + consulted[at]) | 0] - consulted[at + 1]) | 0;
      // The size of the difference, give or take one, and then the greater of two, without a branch to mispredict.
      const excess = ((difference ^ (difference >> 31)) + consulted[at + 2] - widest) | 0;
      widest = (widest + (excess & ~(excess >> 31))) | 0;
      guide = at ^ ((at ^ guide) & (excess >> 31));
    }
    this.guide = guide;
    return widest;
  }

  /** Any way ends by one of the exits, so from a junction it costs at least `distance - low` and `high - distance`. */
  private consult(place: number, landmark: number): void {
    const { consulted, pages } = this;
    const { words, costs, count } = this.exits;
    const landmarks = this.landmarks as Landmarks;
    let low = -(2 ** 30);
    let high = 2 ** 31 - 1;
    for (let exit = 0; exit < count; exit++) {
      const junction = words[exit] >> TARGET_SHIFT;
      const distance = pages[junction >> ROW_SHIFT][placeOf(junction, landmark)];
      const units = landmarks.unitsOf(costs[exit]);
      low = Math.max(low, distance - units);
      high = Math.min(high, distance + units);
    }
    this.untried &= ~(1 << landmark);
    consulted[3 * place] = landmark * ROW_LENGTH;
    consulted[3 * place + 1] = low + ((high - low) >> 1);
    consulted[3 * place + 2] = (high - low) >> 1;
  }
}
