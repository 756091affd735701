import { expect, test } from "vitest";
import { readDestination } from "./outside.ts";

const world = { hasMap: () => true };

test.each([
  ["at", { map: "cave", at: { x: 3, y: 4 } }],
  ["at", { at: { x: 3, y: 4 } }],
  ["place", { map: "cave", place: "well" }],
  ["instanceId", { map: "cave", area: "well", instanceId: "7" }],
])("a destination with %s is refused, and does not mean the entrance", (member, to) => {
  expect(() => readDestination("to", to, world)).toThrow(`to has the unknown member "${member}"`);
});

test("a map's object is still a point, and a map alone is its entrance", () => {
  const well = { name: "well", x: 3, y: 4, properties: {} };
  expect(readDestination("to", { map: "cave", ...well }, world)).toEqual({ map: "cave", x: 3, y: 4 });
  expect(readDestination("to", { map: "cave", at: undefined }, world)).toEqual({ map: "cave" });
});
