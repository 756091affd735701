import { createHash } from "node:crypto";
import { WayfareError } from "../../base/errors.ts";

const WINDOW_MS = 60_000;
/** Past so many addresses in one window, the one that was noted first is forgotten. */
const MAX_ADDRESSES = 10_000;

/** Limits guessing. Only different credentials count, so a device that keeps trying a stale one locks nobody out. */
export class RefusalLimit {
  private readonly perMinute: number;
  /** In the order in which their windows began. */
  private readonly byAddress = new Map<string, { untilMs: number; refused: Set<string> }>();

  constructor(perMinute: number) {
    this.perMinute = perMinute;
  }

  /** Throws if the address has used its refusals up. */
  check(address: string): void {
    const { untilMs = 0, refused } = this.byAddress.get(address) ?? {};
    const seconds = Math.ceil((untilMs - Date.now()) / 1000);
    if (seconds > 0 && refused && refused.size >= this.perMinute)
      throw new WayfareError(
        "rate-limit",
        `Too many tokens from this address were refused: try again in ${seconds} s.`,
      );
  }

  note(address: string, credential: string): void {
    const nowMs = Date.now();
    for (const [oldest, { untilMs }] of this.byAddress) {
      if (untilMs > nowMs && this.byAddress.size < MAX_ADDRESSES) break;
      this.byAddress.delete(oldest);
    }
    const window = this.byAddress.get(address) ?? { untilMs: nowMs + WINDOW_MS, refused: new Set<string>() };
    window.refused.add(createHash("sha256").update(credential).digest("base64"));
    this.byAddress.set(address, window);
  }
}
