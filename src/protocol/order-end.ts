import type { Point } from "../base/point.ts";

export const END_REASONS = [
  "arrived",
  "nearest",
  "no-route",
  "stuck",
  "died",
  "replaced",
  "stopped",
  "removed",
  "transferred",
  "target-lost",
  "leashed",
] as const;

/** More reasons may be added in later releases. */
export type EndReason = (typeof END_REASONS)[number];

/** How an order ended. */
export interface OrderEnd {
  /** Why. Later releases may add reasons. */
  reason: EndReason;
  /** Where the entity stood, in metres. */
  at: Point;
}
