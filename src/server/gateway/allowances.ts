import type { HostClock } from "../platform/clock.ts";
import { KeptByAccount } from "./kept-by-account.ts";
import { type Limits, TokenBucket } from "./limits.ts";

/** Each login costs a zone a whole view, and the store a commit. */
const LOGINS_PER_SECOND = 2;

/** What a client may still send. */
export class ClientAllowance {
  readonly messages: TokenBucket;
  readonly bytes: TokenBucket;
  readonly orders: TokenBucket;
  private readonly logins: TokenBucket;

  constructor(limits: Limits, nowMs: number) {
    this.messages = new TokenBucket(limits.messagesPerSecond, nowMs);
    this.bytes = new TokenBucket(limits.bytesPerSecond, nowMs);
    this.orders = new TokenBucket(limits.ordersPerSecond, nowMs);
    this.logins = new TokenBucket(LOGINS_PER_SECOND, nowMs);
  }

  /** Counts a login and gives 0, or else gives how long it must wait. One that came in with nothing left would be closed at once. */
  logIn(nowMs: number): number {
    const { messages, bytes, orders, logins } = this;
    const waitMs = Math.max(...[messages, bytes, orders, logins].map((bucket) => bucket.msUntilRested(nowMs)));
    if (waitMs === 0) logins.spend(nowMs);
    return waitMs;
  }
}

/** One allowance for each account, which outlasts its sockets, so that connecting again gains nothing. */
export class Allowances extends KeptByAccount<ClientAllowance> {
  constructor(limits: Limits, clock: HostClock) {
    super(() => new ClientAllowance(limits, clock.nowMs()), clock);
  }
}
