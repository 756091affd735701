import { expect, test } from "vitest";
import { Random } from "./random.ts";
import { TimerWheel } from "./timer-wheel.ts";

test("every timer rings once at its tick, however far ahead, unless it was replaced or cancelled", () => {
  const random = new Random(3);
  const wheel = new TimerWheel(0);
  const due = new Map();
  let rung = 0;
  for (let tick = 1; tick <= 20_000; tick++) {
    wheel.run(tick, (slot) => {
      expect(due.get(slot)).toBe(tick);
      due.delete(slot);
      rung++;
    });
    const slot = random.below(5000);
    due.set(slot, tick + 1 + random.below(9000));
    wheel.set(slot, due.get(slot));
    if (tick % 7 === 0 && due.delete(slot)) wheel.cancel(slot);
  }
  expect([...due.values()].every((tick) => tick > 20_000)).toBe(true);
  expect([wheel.size, rung > 5000]).toEqual([due.size, true]);
});
