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

/**
 * Why an order ended. More reasons may be added in later releases.
 *
 * | Reason | When |
 * |---|---|
 * | `arrived` | It is at the very point asked for. A tile mover is at that tile's centre, and a solid may stop beside a crowd that stands there. |
 * | `nearest` | It is as near as it can get: with `nearest: true`, or because the point is too close to a wall for its body. |
 * | `no-route` | No way is known. |
 * | `stuck` | It made no progress. |
 * | `replaced` | It got another order, or its player steered. |
 * | `stopped` | `stop`, `teleport` or `place`. |
 * | `died`, `removed`, `transferred` | `kill`, `remove`, or it went on to another zone. |
 * | `target-lost`, `leashed` | Its target left the zone, or it reached the end of its leash. |
 */
export type EndReason = (typeof END_REASONS)[number];

/** How an order ended. */
export interface OrderEnd {
  /** Why. Later releases may add reasons. */
  reason: EndReason;
  /** Where the entity stood, in metres. */
  at: Point;
}
