import { expect, test } from "vitest";
import { systemClock } from "../platform/clock.ts";
import { Log } from "../platform/log.ts";
import { warmUp } from "./warm-up.ts";

test("the made-up zone gets as far as frames in each of its runs, and logs nothing", async () => {
  const entries = [];
  expect(await warmUp(systemClock, new Log((entry) => entries.push(entry), systemClock))).toBe(16);
  expect(entries).toEqual([]);
});
