import { expect, test } from "vitest";
import { Log } from "../platform/log.ts";
import { Intake } from "./intake.ts";

/** One thread, to which a batch comes every 100 ms. Like a message port, it reads all that have come before any timer. */
function threadWith(costMs: (viewShare: number) => number) {
  const seen = { nowMs: 0, taken: [] as number[], longestTurnMs: 0, waitMs: 0 };
  let timer: (() => void) | undefined;
  const after = (_delayMs: number, callback: () => void) => {
    timer = callback;
    return () => {};
  };
  const clock = { nowMs: () => seen.nowMs, after };
  const take = (batch: number) => {
    seen.taken.push(batch);
    seen.waitMs = seen.nowMs - 100 * batch;
    seen.nowMs += costMs(intake.viewShare);
  };
  const intake = new Intake({ isReadyFor: () => true, take }, clock, new Log(() => {}, clock));
  let next = 0;
  const pass = (ms: number) => {
    for (const endMs = seen.nowMs + ms; seen.nowMs < endMs; seen.nowMs++) {
      const beganMs = seen.nowMs;
      while (100 * next <= seen.nowMs && seen.nowMs < endMs) intake.add(next++);
      const due = timer;
      timer = undefined;
      due?.();
      seen.longestTurnMs = Math.max(seen.longestTurnMs, seen.nowMs - beganMs);
    }
  };
  return { intake, seen, pass };
}

test("an overloaded gateway narrows views until it keeps up, loses no batch, and widens them when it can", () => {
  let fullCostMs = 250;
  const { intake, seen, pass } = threadWith((share) => fullCostMs * share);
  pass(30_000);
  expect(intake.viewShare).toBeGreaterThan(0.1);
  expect(intake.viewShare).toBeLessThan(0.5);
  expect(seen.waitMs).toBeLessThan(500);
  fullCostMs = 60;
  pass(60_000);
  expect(intake.viewShare).toBe(1);
  expect(seen.waitMs).toBeLessThan(1);
  expect(seen.taken).toEqual(seen.taken.map((_, i) => i));
});

test("one that can never keep up still gives its thread back, and drops what is stale", () => {
  const { seen, pass } = threadWith(() => 150);
  pass(60_000);
  expect(seen.longestTurnMs).toBeLessThanOrEqual(300);
  expect(seen.waitMs).toBeLessThanOrEqual(3200);
});
