import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import type { Budget } from "../budget.ts";
import type { Landmarks } from "./landmarks.ts";
import { NewWays } from "./new-ways.ts";
import { gatesOf, MOST_GATES, type OpenedChunk, Openings } from "./openings.ts";

const WORK_PER_CHUNK = 32;
const WORK_PER_END = 1 / 2;
const WORK_PER_PAIR_OF_GATES = 1 / 4;
const MOST_OPENED_CHUNKS = 64;

/** Follows the edits made since some landmarks were built, to tell how far they can still be trusted. */
export class LandmarkWatch {
  readonly landmarks: Landmarks;
  /** Set while they are sound but ways have opened. */
  openings: Openings | undefined;
  private readonly walk: WalkMap;
  private readonly unchecked = new Set<number>();
  private readonly opened = new Map<number, OpenedChunk>();
  private gateCount = 0;
  private openingsOutdated = false;
  private checkedVersion: number;

  constructor(walk: WalkMap, landmarks: Landmarks) {
    this.walk = walk;
    this.landmarks = landmarks;
    this.checkedVersion = landmarks.version;
  }

  get hasChecksToDo(): boolean {
    return this.checkedVersion !== this.walk.version || this.unchecked.size > 0;
  }

  /** Whether the landmarks may be used, along with the `openings`. */
  get isSound(): boolean {
    return !this.hasChecksToDo && this.gateCount <= MOST_GATES && this.opened.size <= MOST_OPENED_CHUNKS;
  }

  /** Looks at edited chunks until the budget is down to `keep`. */
  check(budget: Budget, keep: number): void {
    const { walk, landmarks, unchecked, opened } = this;
    for (const index of landmarks.numbers.grid.indexesOf(walk.changedSince(this.checkedVersion))) unchecked.add(index);
    this.checkedVersion = walk.version;
    for (const index of unchecked) {
      if (budget.left <= keep) return;
      unchecked.delete(index);
      budget.left -= this.checkChunk(index);
    }
    if (!this.openingsOutdated) return;
    this.openingsOutdated = false;
    this.openings = opened.size > 0 && this.isSound ? new Openings(landmarks, [...opened.values()]) : undefined;
    if (this.openings) budget.left -= this.gateCount * this.gateCount * WORK_PER_PAIR_OF_GATES;
  }

  /** Returns the work that it took. */
  private checkChunk(index: number): number {
    const { walk, landmarks, opened } = this;
    const [chunkX, chunkY] = [landmarks.numbers.grid.chunkX(index), landmarks.numbers.grid.chunkY(index)];
    const chunk = walk.chunkAt(chunkX, chunkY);
    const { found, ends } = new NewWays(landmarks.numbers, index, chunk);
    const gates = gatesOf(ends, landmarks, walk.diagonals);
    this.gateCount += gates.length - (opened.get(index)?.gates.length ?? 0);
    if (opened.delete(index) || found) this.openingsOutdated = true;
    if (found) opened.set(index, { chunkX, chunkY, cheapest: chunk.cheapest, gates });
    return WORK_PER_CHUNK + ends.length * WORK_PER_END;
  }
}
