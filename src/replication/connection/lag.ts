import type { Clock } from "../../base/clock.ts";
import type { Seen } from "../../protocol/commands.ts";

const PROBE_MS = 2000;
const ROUND_TRIPS_KEPT = 3;
/** What jitter, a client's frame and the wait for a tick may add to half a round trip. */
const SLACK_MS = 100;
/** Nobody is hit for where they were longer ago than this, however slow the shooter's line. */
export const LONGEST_REWIND_MS = 500;

/** How far behind the zone one client is. The zone times that itself, since the client could say anything. */
export class Lag {
  /** What the client says that it showed when it sent its last message. */
  seen: Seen | undefined;
  /** Whether the client has shot, and so gets probes. */
  isWanted = false;
  private readonly clock: Clock;
  private roundTrips: number[] = [];
  private probedAt = 0;
  private isAnswered = true;

  constructor(clock: Clock) {
    this.clock = clock;
  }

  /** The most ticks that a message or a frame of this client's can have been on its way. */
  get allowance(): number {
    const { clock, roundTrips } = this;
    this.isWanted = true;
    const oneWay = roundTrips.length > 0 ? Math.min(...roundTrips) / 2 : 0;
    return Math.min(oneWay + (SLACK_MS * clock.tickRate) / 1000, clock.ticksIn(LONGEST_REWIND_MS));
  }

  /** The client has answered what it was sent at a tick. */
  noteAnswer(sentAt: number): void {
    this.roundTrips = [...this.roundTrips, this.clock.tick - sentAt].slice(-ROUND_TRIPS_KEPT);
  }

  /** The number of a probe to send with this frame, if one is due. None is before the client has shot. */
  dueProbe(): number | undefined {
    if (!this.isWanted || this.clock.tick - this.probedAt < this.clock.ticksIn(PROBE_MS)) return undefined;
    [this.probedAt, this.isAnswered] = [this.clock.tick, false];
    return this.probedAt % 1024;
  }

  onEcho(probe: number): void {
    if (this.isAnswered || probe !== this.probedAt % 1024) return;
    this.isAnswered = true;
    this.noteAnswer(this.probedAt);
  }
}
