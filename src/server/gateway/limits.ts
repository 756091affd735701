import { requireChoice, requireNumber, requireObject } from "../../base/validation.ts";

/**
 * What one server allows its sockets. Past a limit, the socket is closed with a code that names it.
 *
 * An account may log in twice a second, after a burst of 10. A login past that, or with an allowance used up, waits.
 *
 * A frame may have 32,768 bytes. A larger one closes its socket with WebSocket code 1009, and a malformed one with
 * `malformed-message`. An HTTP request has 60 s to arrive, except on a `server` of your own.
 *
 * - Entering waits at most 10 s, and so does a socket for `authenticate`. A zone lets in 8 players a tick.
 */
export interface Limits {
  /**
   * Sockets open at once. Default 10,000.
   *
   * Past it: "server-full".
   */
  connections: number;
  /**
   * From one address, other than this machine's own. Default 200.
   *
   * An IPv6 /64 is one address. Past it: "too-many-connections".
   */
  connectionsPerAddress: number;
  /**
   * Different tokens refused for one address, on sockets and over HTTP. Past it, only Wayfare's own are tried. Default 60.
   *
   * Past it: "rate-limit".
   */
  refusalsPerMinute: number;
  /**
   * Journeys ordered by one account, with the same room for a burst as messages. Default 50.
   *
   * Past it: "too-many-orders".
   */
  ordersPerSecond: number;
  /**
   * From one account, however often it connects. Five seconds' worth may come at once, as they do after a stall. Default 200.
   *
   * Counted on each node. Past it: "too-many-messages".
   */
  messagesPerSecond: number;
  /**
   * From one account, with the WebSocket's own framing, and with the same room for a burst. Default 32,768.
   *
   * Past it: "too-many-bytes".
   */
  bytesPerSecond: number;
  /**
   * Bytes waiting for one slow reader. The zone stops sending long before; past this the socket is cut. Default 8 MB.
   *
   * The code is "too-slow", but the socket is not told.
   */
  backlog: number;
  /**
   * A socket that is silent for one to two such intervals, though pinged, is cut. Default 10,000.
   *
   * The code is "silent".
   */
  heartbeatMs: number;
}

const DEFAULTS: Limits = {
  connections: 10_000,
  connectionsPerAddress: 200,
  refusalsPerMinute: 60,
  ordersPerSecond: 50,
  messagesPerSecond: 200,
  bytesPerSecond: 32_768,
  backlog: 8e6,
  heartbeatMs: 10_000,
};
const BURST_SECONDS = 5;

export function readLimits(given: Partial<Limits> = {}): Limits {
  const limits = { ...DEFAULTS };
  for (const [key, value] of Object.entries(requireObject("limits", given))) {
    const name = requireChoice("A limit's name", key, Object.keys(DEFAULTS)) as keyof Limits;
    limits[name] = requireNumber(`limits.${name}`, value ?? DEFAULTS[name], { min: 1, max: 2 ** 31 - 1 });
  }
  return limits;
}

/** Lets an amount a second through, and five seconds' worth at once. */
export class TokenBucket {
  private readonly perSecond: number;
  private left: number;
  private refilledMs: number;

  constructor(perSecond: number, nowMs: number) {
    this.perSecond = perSecond;
    this.left = perSecond * BURST_SECONDS;
    this.refilledMs = nowMs;
  }

  /** False when there is nothing left to spend. */
  spend(nowMs: number, amount = 1): boolean {
    const earned = (Math.max(0, nowMs - this.refilledMs) / 1000) * this.perSecond;
    const burst = this.perSecond * BURST_SECONDS;
    this.left = Math.max(Math.min(this.left + earned, burst) - amount, -burst);
    this.refilledMs = nowMs;
    return this.left >= 0;
  }

  /** How long it is until a second's worth is left. */
  msUntilRested(nowMs: number): number {
    this.spend(nowMs, 0);
    return Math.max(0, Math.ceil(1000 * (1 - this.left / this.perSecond)));
  }
}
