import type { Clock } from "../../base/clock.ts";
import { distance, type Point } from "../../base/point.ts";
import { CHUNK_SIZE } from "../../terrain/chunk.ts";

/** Whole views that may be sent one after another. */
const BURST = 4;

/** The share of a view, from 0 to 1, that is new to a client when its centre moves. */
export function shareRenewed(from: Point | undefined, to: Point | undefined, radius: number): number {
  return from && to ? Math.min(1, distance(from, to) / (2 * radius + CHUNK_SIZE)) : 0;
}

/**
 * Rations the dearest thing that a few bytes can ask for: all the entities and terrain of a view. A client gets one
 * whole view a second, whether it looks elsewhere, changes its body or asks for a fresh frame.
 */
export class ViewAllowance {
  private readonly clock: Clock;
  /** The tick by which all that was spent is earned back. */
  private repaidAt = 0;

  constructor(clock: Clock) {
    this.clock = clock;
  }

  get isFull(): boolean {
    return this.repaidAt <= this.clock.tick;
  }

  /** False, and nothing is spent, if the client must wait. */
  spend(views: number): boolean {
    const { tick, tickRate } = this.clock;
    const repaidAt = Math.max(this.repaidAt, tick) + views * tickRate;
    if (repaidAt > tick + BURST * tickRate) return false;
    this.repaidAt = repaidAt;
    return true;
  }
}

/** Keeps what an owner's closed connection had spent for the next one, so that connecting again gains nothing. */
export class ViewAllowances {
  private readonly clock: Clock;
  /** By owner, oldest first. */
  private readonly left = new Map<string, ViewAllowance>();

  constructor(clock: Clock) {
    this.clock = clock;
  }

  take(owner: string | undefined): ViewAllowance {
    const kept = owner === undefined ? undefined : this.left.get(owner);
    if (owner !== undefined) this.left.delete(owner);
    return kept ?? new ViewAllowance(this.clock);
  }

  leave(owner: string | undefined, allowance: ViewAllowance): void {
    for (const [other, { isFull }] of this.left) {
      if (!isFull) break;
      this.left.delete(other);
    }
    if (owner !== undefined && !allowance.isFull) this.left.set(owner, allowance);
  }
}
