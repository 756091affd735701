import { expect, test } from "vitest";
import { readTarget } from "./load.ts";
import { figuresBetween, parseMetrics } from "./metrics.ts";
import { spreadOf } from "./report.ts";

test("only this machine is a target, unless the server is said to be one's own", () => {
  expect(readTarget("http://localhost:4650/", false)).toBe("http://localhost:4650");
  expect(readTarget("http://[::1]:4650/world/index.html#token=a", false)).toBe("http://[::1]:4650/world");
  expect(readTarget("https://play.example/", true)).toBe("https://play.example");
  for (const address of ["https://play.example", "http://127.0.0.1.example", "http://localhost@play.example"])
    expect(() => readTarget(address, false)).toThrow(/--my-server/);
  for (const address of ["localhost:4650", "4650", "ws://localhost"])
    expect(() => readTarget(address, true)).toThrow(/not an http or https address/);
});

test("percentiles are by nearest rank", () => {
  const values = Array.from({ length: 200 }, (_, i) => 200 - i);
  expect(spreadOf(values)).toEqual({ samples: 200, p50: 100, p99: 198, max: 200 });
  expect(spreadOf([])).toBeNull();
});

test("tick figures are those of the time between two readings", () => {
  const reading = (atMs, quick, middling, all, seconds) =>
    parseMetrics(
      [
        `wayfare_tick_seconds_bucket{le="0.005",map="town"} ${quick}`,
        `wayfare_tick_seconds_bucket{le="0.025",map="town"} ${middling}`,
        `wayfare_tick_seconds_bucket{le="+Inf",map="town"} ${all}`,
        `wayfare_tick_seconds_count{map="town"} ${all}`,
        `wayfare_tick_seconds_sum{map="town"} ${seconds}`,
        `wayfare_zones{map="town"} 2`,
      ].join("\n"),
      atMs,
    );
  const slowStart = reading(0, 0, 0, 100, 50);
  expect(figuresBetween(slowStart, reading(10_000, 390, 398, 500, 52))).toMatchObject([
    { map: "town", ticksPerSecond: 20, meanTickMs: 5, p99TickAtMostMs: 25 },
  ]);
  expect(figuresBetween(slowStart, reading(10_000, 390, 395, 500, 52))[0].p99TickAtMostMs).toBeNull();
});
