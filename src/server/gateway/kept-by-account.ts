import type { HostClock } from "../platform/clock.ts";

/** By then an account has earned back all that it can have spent. */
export const KEPT_MS = 10_000;

/** One thing for each account, which outlasts its sockets for a while. */
export class KeptByAccount<Kept> {
  private readonly byAccount = new Map<string, { kept: Kept; sockets: number; idleSinceMs: number }>();
  private readonly make: () => Kept;
  private readonly clock: HostClock;

  constructor(make: () => Kept, clock: HostClock) {
    this.make = make;
    this.clock = clock;
  }

  /** Call `giveBack` when the socket has closed. */
  borrow(account: string): { kept: Kept; giveBack(): void } {
    const entry = this.byAccount.get(account) ?? { kept: this.make(), sockets: 0, idleSinceMs: 0 };
    this.byAccount.set(account, entry);
    entry.sockets++;
    const giveBack = (): void => {
      entry.sockets--;
      entry.idleSinceMs = this.clock.nowMs();
    };
    return { kept: entry.kept, giveBack };
  }

  /** For every so often. */
  forgetIdle(): void {
    const nowMs = this.clock.nowMs();
    for (const [account, { sockets, idleSinceMs }] of this.byAccount)
      if (sockets === 0 && nowMs - idleSinceMs >= KEPT_MS) this.byAccount.delete(account);
  }
}
