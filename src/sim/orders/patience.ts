import type { Clock } from "../../base/clock.ts";
import { requireNumber } from "../../base/validation.ts";

/** Metres that count as a gain. */
const LEAST_GAIN = 0.5;
/** No more than this is counted between two looks, since the order may have been held up or in another zone. */
const LONGEST_LOOK_MS = 1000;

/** An order about another entity, which gives up when it gains nothing for too long. */
export interface Striving {
  giveUpAfterMs?: number;
  /** Its best score so far in metres, the time counted since, and the tick of the last look. */
  strife?: { best: number; spentMs: number; lookedAt: number };
}

export function readGiveUp(ms: number | undefined): number | undefined {
  return ms === undefined ? ms : requireNumber("giveUpAfterMs", ms, { above: 0, unlimited: true });
}

/** Notes a score, of which more is better. The time since the last look counts `weight` times. */
export function runsOutOfPatience(
  record: Striving,
  clock: Clock,
  score: number,
  weight: number,
  usualMs: number,
): boolean {
  record.strife ??= { best: score, spentMs: 0, lookedAt: clock.tick };
  const { strife } = record;
  const sinceMs = Math.min(Math.abs(clock.tick - strife.lookedAt) * (1000 / clock.tickRate), LONGEST_LOOK_MS);
  strife.lookedAt = clock.tick;
  if (score >= strife.best + LEAST_GAIN) [strife.best, strife.spentMs] = [score, 0];
  else strife.spentMs += weight * sinceMs;
  return strife.spentMs >= (record.giveUpAfterMs ?? usualMs);
}
