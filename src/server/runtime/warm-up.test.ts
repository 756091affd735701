import { expect, test } from "vitest";
import { systemClock } from "../platform/clock.ts";
import { Log } from "../platform/log.ts";
import { warmUp } from "./warm-up.ts";

test("the made-up zone gets as far as frames in each of its runs, and logs nothing", async () => {
  const entries = [];
  const log = new Log((entry) => entries.push(entry), systemClock);
  let asked = 0;
  // The thread is needed after five runs.
  expect(await warmUp(systemClock, log, () => asked++ < 5)).toBe(10);
  expect(entries).toEqual([]);
});
