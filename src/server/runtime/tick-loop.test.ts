import { expect, test } from "vitest";
import { startTickLoop } from "./tick-loop.ts";

/** Runs a loop of 50 ms on a clock whose timers are always `lateMs` late. */
function runLoop({ untilMs, lateMs = 0, costMs = (_tick: number) => 0, stopAt = Infinity }) {
  let now = 0;
  let timer: { dueMs: number; callback(): void } | undefined;
  const result = { starts: [] as number[], overloads: 0 };
  const after = (delayMs, callback) => {
    timer = { dueMs: now + delayMs + lateMs, callback };
    return () => {
      timer = undefined;
    };
  };
  const stop = startTickLoop({
    clock: { nowMs: () => now, after },
    intervalMs: 50,
    tick() {
      now += costMs(result.starts.push(now));
      if (result.starts.length === stopAt) stop();
    },
    onOverload: () => result.overloads++,
  });
  while (timer && timer.dueMs <= untilMs) {
    now = Math.max(now, timer.dueMs);
    timer.callback();
  }
  return result;
}

test("late timers and slow ticks do not add up to drift", () => {
  const { starts, overloads } = runLoop({ untilMs: 60_010, lateMs: 7, costMs: () => 20 });
  expect([starts.length, starts.at(-1), overloads]).toEqual([1200, 60_007, 0]);
});

test("a short stall is caught up", () => {
  const { starts, overloads } = runLoop({ untilMs: 1000, costMs: (tick) => (tick === 2 ? 300 : 0) });
  expect([starts.length, overloads]).toEqual([20, 0]);
});

test("a long stall is given up and reported, and the world does not race", () => {
  const { starts, overloads } = runLoop({ untilMs: 5200, costMs: (tick) => (tick === 2 ? 5000 : 0) });
  expect([starts, overloads]).toEqual([[50, 100, 5100, 5150, 5200], 1]);
});

test("it can be stopped from inside a tick", () => {
  expect(runLoop({ untilMs: 1000, stopAt: 3 }).starts).toEqual([50, 100, 150]);
});
