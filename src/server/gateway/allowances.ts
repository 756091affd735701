import type { HostClock } from "../platform/clock.ts";
import { type Limits, TokenBucket } from "./limits.ts";

/** Each login costs a zone a whole view, and the store a commit. */
const LOGINS_PER_SECOND = 2;
/** By then an account has earned back all that it can have spent. */
const KEPT_MS = 10_000;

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
export class Allowances {
  private readonly byAccount = new Map<string, { allowance: ClientAllowance; sockets: number; idleSinceMs: number }>();
  private readonly limits: Limits;
  private readonly clock: HostClock;

  constructor(limits: Limits, clock: HostClock) {
    this.limits = limits;
    this.clock = clock;
  }

  /** Call `giveBack` when the socket has closed. */
  borrow(account: string): { allowance: ClientAllowance; giveBack(): void } {
    const { byAccount, limits, clock } = this;
    const kept = byAccount.get(account) ?? {
      allowance: new ClientAllowance(limits, clock.nowMs()),
      sockets: 0,
      idleSinceMs: 0,
    };
    byAccount.set(account, kept);
    kept.sockets++;
    const giveBack = (): void => {
      kept.sockets--;
      kept.idleSinceMs = clock.nowMs();
    };
    return { allowance: kept.allowance, giveBack };
  }

  /** For every so often. */
  forgetIdle(): void {
    const nowMs = this.clock.nowMs();
    for (const [account, { sockets, idleSinceMs }] of this.byAccount)
      if (sockets === 0 && nowMs - idleSinceMs >= KEPT_MS) this.byAccount.delete(account);
  }
}
