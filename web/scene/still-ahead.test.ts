import { expect, test } from "vitest";
import { stillAhead } from "./still-ahead.ts";

const WAY = [
  { x: 10, y: 0 },
  { x: 20, y: 0 },
  { x: 20, y: 30 },
];

test.each([
  [2, 0, 0],
  [14, 0.5, 1],
  [19.5, 12, 2],
])("from (%d, %d) the way goes on at point %i", (x, y, next) => {
  expect(stillAhead({ x, y }, WAY)).toEqual(WAY.slice(next));
});
