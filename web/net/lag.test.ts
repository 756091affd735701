import { expect, onTestFinished, test, vi } from "vitest";
import { DelayLine } from "./lag.ts";

test("a delay line holds each message for half the round trip, and keeps their order under jitter", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const line = new DelayLine({ roundTripMs: 150, jitterMs: 60 });
  const arrivals: { sentMs: number; tookMs: number }[] = [];
  for (let count = 0; count < 200; count++) {
    const sentMs = performance.now();
    line.carry(() => arrivals.push({ sentMs, tookMs: performance.now() - sentMs }));
    vi.advanceTimersByTime(5);
  }
  vi.advanceTimersByTime(200);
  expect(arrivals).toHaveLength(200);
  expect(arrivals).toEqual(arrivals.toSorted((a, b) => a.sentMs - b.sentMs));
  expect(arrivals.filter(({ tookMs }) => tookMs < 75 || tookMs > 137)).toEqual([]);
});
