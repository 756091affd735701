import { clamp } from "../base/point.ts";

/** How long a frame's time of arrival counts. The quickest in that time sets the clock. */
const SAMPLE_LIFE_MS = 2500;
const ROUND_TRIPS_KEPT = 8;
/** A clock that is further off is set; a nearer one runs up to a tenth fast or slow. */
const RESET_BEYOND_MS = 200;
const SLEW = 0.1;
/** How late a frame may be before drawn time starts to slow, and how much further it then gets. */
const GRACE_MS = 150;
const COAST_MS = 300;
const FIRST_PINGS = 4;
const FIRST_PINGS_MS = 250;
const PING_MS = 2000;

/** Estimates the zone's present from when frames arrive and how long pings take. */
export class ServerClock {
  /** The zone's present, and the tick to draw, which falls behind when frames stop coming. */
  tick = 0;
  drawnTick = 0;
  /** Whether `drawnTick` leapt in the last `advance`. */
  jumped = false;
  readonly #tickMs: number;
  readonly #frameMs: number;
  #samples: { atMs: number; offsetMs: number }[] = [];
  readonly #roundTrips: number[] = [];
  /** The zone's time less the caller's. */
  #offsetMs = NaN;
  #frameTick = 0;
  #coasting = false;
  #pings = 0;
  readonly #pingedAt = new Map<number, number>();
  #nextPingMs = -Infinity;

  constructor(tickRate: number, frameTicks: number) {
    this.#tickMs = 1000 / tickRate;
    this.#frameMs = frameTicks * this.#tickMs;
  }

  /** The mean of the last few. */
  get roundTripMs(): number {
    const recent = this.#roundTrips.slice(-3);
    return recent.reduce((sum, ms) => sum + ms, 0) / Math.max(1, recent.length);
  }

  onFrame(tick: number, nowMs: number): void {
    const offsetMs = tick * this.#tickMs - nowMs;
    this.#samples = this.#samples.filter((old) => old.atMs > nowMs - SAMPLE_LIFE_MS && old.offsetMs > offsetMs);
    this.#samples.push({ atMs: nowMs, offsetMs });
    this.#frameTick = tick;
    this.tick = Math.max(this.tick, tick);
    this.drawnTick = Math.max(this.drawnTick, tick);
    this.jumped ||= this.#coasting;
  }

  /** The number of a ping to send now, if one is due. */
  duePing(nowMs: number): number | undefined {
    if (nowMs < this.#nextPingMs) return undefined;
    this.#nextPingMs = nowMs + (this.#pings < FIRST_PINGS ? FIRST_PINGS_MS : PING_MS);
    const ping = this.#pings++ % 16;
    this.#pingedAt.set(ping, nowMs);
    return ping;
  }

  onPong(ping: number, nowMs: number): void {
    const sentMs = this.#pingedAt.get(ping);
    this.#pingedAt.delete(ping);
    if (sentMs !== undefined && this.#roundTrips.push(Math.max(0, nowMs - sentMs)) > ROUND_TRIPS_KEPT)
      this.#roundTrips.shift();
  }

  advance(nowMs: number, elapsedMs: number): void {
    if (this.#samples.length === 0) return;
    // The quickest round trip is the one that waited in no queue, as the quickest frame is.
    const oneWayMs = this.#roundTrips.length > 0 ? Math.min(...this.#roundTrips) / 2 : 0;
    const errorMs = this.#samples[0].offsetMs + oneWayMs - this.#offsetMs;
    if (Math.abs(errorMs) <= RESET_BEYOND_MS) this.#offsetMs += clamp(errorMs, -SLEW * elapsedMs, SLEW * elapsedMs);
    else {
      this.#offsetMs = this.#samples[0].offsetMs + oneWayMs;
      this.jumped = true;
    }
    this.tick = Math.max(this.#frameTick, (nowMs + this.#offsetMs) / this.#tickMs);
    const lateMs = Math.max(0, (this.tick - this.#frameTick) * this.#tickMs - oneWayMs - this.#frameMs - GRACE_MS);
    this.#coasting = lateMs > 0;
    this.drawnTick = this.tick - (lateMs - COAST_MS * (1 - Math.exp(-lateMs / COAST_MS))) / this.#tickMs;
  }
}
