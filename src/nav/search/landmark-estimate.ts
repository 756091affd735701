import { type ArcList, TARGET_SHIFT } from "../index/arcs.ts";
import { type Landmarks, MOST_LANDMARKS, ROW_LAYOUT } from "../index/landmarks.ts";

const { ROW_MASK, ROW_SHIFT } = ROW_LAYOUT;
/** Landmarks that a search goes by at first, and at most. */
const FIRST_CONSULTED = 3;
const MOST_CONSULTED = 12;
/** The least cost by which a further landmark must raise a bound to be worth reading from then on. */
const LEAST_GAIN = 0.5;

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
  private pages: readonly Int32Array[] = [];
  private readonly exits: ArcList;
  /** For each that is read: where it starts in a page, the goal's distance, and what the way from the last junction adds. */
  private readonly consulted = new Int32Array(3 * MOST_CONSULTED);
  /** Of each usable landmark that has not been tried: where it starts in a page, and about the goal's distance. */
  private readonly untried = new Int32Array(2 * MOST_LANDMARKS);
  private untriedEnd = 0;

  /** `exits` will hold the arcs into each goal. */
  constructor(exits: ArcList) {
    this.exits = exits;
  }

  /** `first` is a junction near the start. There must be an exit. */
  aim(landmarks: Landmarks | undefined, first: number): void {
    const { exits, untried } = this;
    this.count = this.untriedEnd = 0;
    if (!landmarks) return;
    this.landmarks = landmarks;
    this.pages = landmarks.pages;
    this.unit = 1 / landmarks.scale;
    const last = exits.words[exits.cheapest()] >> TARGET_SHIFT;
    const page = landmarks.pages[last >> ROW_SHIFT];
    const { usable } = landmarks;
    for (let i = 0; i < usable.length; i++) {
      untried[2 * i] = usable[i] << ROW_SHIFT;
      untried[2 * i + 1] = page[untried[2 * i] + (last & ROW_MASK)];
    }
    this.untriedEnd = 2 * usable.length;
    for (let i = 0; i < FIRST_CONSULTED; i++) this.takeBestAt(first, -1);
  }

  /** Takes on the landmark that knows best at a junction, if that is well above `bound`, which is in units. */
  reconsider(junction: number, bound: number): void {
    if (this.count < MOST_CONSULTED) this.takeBestAt(junction, (bound + LEAST_GAIN / this.unit) | 0);
  }

  /** In units. It must be reading a landmark. */
  from(junction: number): number {
    const { consulted } = this;
    const page = this.pages[junction >> ROW_SHIFT];
    const row = junction & ROW_MASK;
    let widest = 0;
    for (let at = 0, end = 3 * this.count; at < end; at += 3) {
      const difference = (page[row + consulted[at]] - consulted[at + 1]) | 0;
      // The size of the difference, give or take one, and then the greater of two, without a branch to mispredict.
      const excess = ((difference ^ (difference >> 31)) + consulted[at + 2] - widest) | 0;
      widest = (widest + (excess & ~(excess >> 31))) | 0;
    }
    return widest;
  }

  private takeBestAt(junction: number, least: number): void {
    const { untried, untriedEnd } = this;
    if (untriedEnd === 0) return;
    const page = this.pages[junction >> ROW_SHIFT];
    let best = -1;
    let widest = least;
    for (let at = 0; at < untriedEnd; at += 2) {
      const promise = Math.abs(page[untried[at] + (junction & ROW_MASK)] - untried[at + 1]);
      if (promise <= widest) continue;
      widest = promise;
      best = at;
    }
    if (best < 0) return;
    this.consult(untried[best]);
    untried[best] = untried[untriedEnd - 2];
    untried[best + 1] = untried[untriedEnd - 1];
    this.untriedEnd -= 2;
  }

  /** Any way ends by one of the exits, so from a junction it costs at least `distance - low` and `high - distance`. */
  private consult(start: number): void {
    const { consulted, exits, pages } = this;
    const landmarks = this.landmarks as Landmarks;
    let low = -(2 ** 30);
    let high = 2 ** 31 - 1;
    for (let exit = 0; exit < exits.count; exit++) {
      const junction = exits.words[exit] >> TARGET_SHIFT;
      const distance = pages[junction >> ROW_SHIFT][start + (junction & ROW_MASK)];
      const units = landmarks.unitsOf(exits.costs[exit]);
      low = Math.max(low, distance - units);
      high = Math.min(high, distance + units);
    }
    const at = 3 * this.count++;
    consulted[at] = start;
    consulted[at + 1] = low + ((high - low) >> 1);
    consulted[at + 2] = (high - low) >> 1;
  }
}
