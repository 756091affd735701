import { expect, test } from "vitest";
import { SlotSet } from "./slot-set.ts";

test("tidying puts a large set in order, and it can still be deleted from", () => {
  const set = new SlotSet();
  for (let i = 0; i < 2000; i++) set.add((i * 7) % 3001);
  const sorted = set.toArray().sort((a, b) => a - b);
  set.tidy();
  expect(set.toArray()).toEqual(sorted);
  for (const slot of sorted.slice(1)) set.delete(slot);
  expect(set.toArray()).toEqual([sorted[0]]);
});
