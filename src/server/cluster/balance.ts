// Which zone should leave a host for another. Loads are shares of a host's threads, as the store compares them.
import { LOAD_PER_LEASE } from "../store/store.ts";

/** Two hosts count as even while they differ by less than two idle zones, or by a quarter of the busier one's load. */
const LEAST_GAP = 1.5 * LOAD_PER_LEASE;
const LEAST_SHARE = 0.25;
/** Of the gap. What is left the other way round is then too small for the zone to be sent back. */
const HEAVIEST_MOVE = 0.7;

/** What a unit that ticks for the share `busy` of the time adds to a host's load. */
export function weightOf(busy: number, threads: number): number {
  return busy / threads + LOAD_PER_LEASE;
}

export function isUneven(giver: number, taker: number): boolean {
  return giver - taker >= Math.max(LEAST_GAP, LEAST_SHARE * giver);
}

/** Whether both hosts would be clearly less loaded than the giver is now. `weight` is the unit's on the taker. */
export function evensOut(giver: number, taker: number, weight: number): boolean {
  return isUneven(giver, taker) && weight <= HEAVIEST_MOVE * (giver - taker);
}

/** The one whose move leaves the two hosts most alike, if any helps. */
export function chooseMove<Unit extends { busy: number }>(
  units: readonly Unit[],
  giver: number,
  taker: { load: number; threads: number },
): Unit | undefined {
  const weight = ({ busy }: Unit): number => weightOf(busy, taker.threads);
  const miss = (unit: Unit): number => Math.abs(weight(unit) - (giver - taker.load) / 2);
  return units.filter((unit) => evensOut(giver, taker.load, weight(unit))).sort((a, b) => miss(a) - miss(b))[0];
}
