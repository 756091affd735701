import { expect, test } from "vitest";
import { Pace } from "./load-shedder.ts";

function levelAfter(...phases) {
  const pace = new Pace(50, { warn() {}, info() {} });
  for (const [ticks, tookMs] of phases) for (let tick = 0; tick < ticks; tick++) pace.note(tookMs, 0);
  return pace.level;
}

test("a zone that was overloaded stops shedding once it has room, though its ticks still fill half the time", () => {
  expect(levelAfter([20, 60])).toBe(3);
  expect(levelAfter([20, 60], [400, 40])).toBe(3);
  expect(levelAfter([20, 60], [400, 25])).toBe(0);
});
