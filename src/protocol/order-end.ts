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

export interface OrderEnd {
  reason: EndReason;
  at: Point;
}
