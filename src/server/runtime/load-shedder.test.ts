import { expect, test } from "vitest";
import { LoadShedder } from "./load-shedder.ts";

function levelAfter(...phases) {
  const shedder = new LoadShedder(50, { warn() {}, info() {} });
  for (const [ticks, tookMs] of phases) for (let tick = 0; tick < ticks; tick++) shedder.note(tookMs, 0);
  return shedder.level;
}

test("a zone that was overloaded stops shedding once it has room, though its ticks still fill half the time", () => {
  expect(levelAfter([20, 60])).toBe(3);
  expect(levelAfter([20, 60], [400, 40])).toBe(3);
  expect(levelAfter([20, 60], [400, 25])).toBe(0);
});
