import { deepStrictEqual } from "node:assert";
import { inspect } from "node:util";
import { expect, test } from "vitest";
import { centre } from "../../../test/support/grounds.ts";
import { openZone } from "../../../test/support/zones.ts";
import { copyData } from "../../index.ts";

const sample = () => ({ list: [{ n: 1 }], map: new Map([["k", { n: 2 }]]), set: new Set([3]), at: new Date(4) });
const spawn = (data) => openZone().spawn("walker", { at: centre(1, 1), data });

test("data compares, prints, spreads and copies as the plain objects do", () => {
  const { data } = spawn(sample());
  for (const form of [data, { ...data }, copyData(data), structuredClone(copyData(data))])
    deepStrictEqual(form, sample());
  expect(data).toEqual(sample());
  expect([JSON.stringify(data), inspect(data.list)]).toEqual([JSON.stringify(sample()), inspect(sample().list)]);
  expect([Array.isArray(data.list), data.list[0] === data.list.at(0), new Map(data.map).size]).toEqual([true, true, 1]);
});

test("an object is found by its original and by what is read back", () => {
  const sword = { name: "sword" };
  const items = [{}, sword];
  const { data } = spawn({ items, set: new Set([sword]), map: new Map([[sword, 1]]) });
  for (const form of [sword, data.items[1]])
    expect([data.items.indexOf(form), data.items.includes(form), data.set.has(form), data.map.get(form)]).toEqual([
      1,
      true,
      true,
      1,
    ]);
  data.items.reverse();
  expect(items[0]).toBe(sword);
});

test("frozen objects can be put in, and data can be frozen", () => {
  const constant = Object.freeze({ inner: { n: 1 } });
  const { data } = spawn({ constant, later: { inner: { n: 2 } } });
  expect(data.constant).toBe(constant);
  expect(Object.freeze(data.later).inner.n).toBe(2);
});

test.each([
  ["data.run is a function", (data) => (data.run = () => {})],
  ["data.list[1].run is a function", (data) => data.list.push({ run() {} })],
  ["data.list[1] is a function", (data) => data.list.unshift(1, () => {})],
  ["data.list[0] is a function", (data) => data.list.splice(0, 0, () => {})],
  ["data.list[0].up is an object that contains itself", (data) => (data.list[0].up = data.list)],
  ['data.map["j"] is a Promise', (data) => data.map.set("j", Promise.resolve())],
  ['data.map["k"].id is a symbol', (data) => (data.map.get("k").id = Symbol())],
  ["data.set[1] is a RegExp", (data) => data.set.add(/x/)],
  ["data.n is an accessor", (data) => Object.defineProperty(data, "n", { get: () => 1 })],
])("%s, and is refused where it is assigned", (message, spoil) => {
  const { data } = spawn(sample());
  expect(() => spoil(data)).toThrow(message);
  deepStrictEqual(data, sample());
});

test("a spawn with data that cannot be stored spawns nothing, and what has left the data is free", () => {
  const zone = openZone();
  expect(() => zone.spawn("walker", { at: centre(1, 1), data: { f() {} } })).toThrow("data.f is a function");
  expect(zone.entities()).toEqual([]);
  const item = spawn(sample()).data.list.pop();
  item.use = () => 1;
  expect(item.use()).toBe(1);
});

test("a named member of an array is refused, since it would not come back", () => {
  const { data } = spawn({ bag: ["sword"] });
  for (const key of ["total", -1, 0.5, "01"])
    expect(() => (data.bag[key] = 3)).toThrow(`data.bag[${key}] is a named member`);
  expect(() => (data.list = Object.assign([1], { total: 1 }))).toThrow("data.list[total] is a named member");
  data.bag[4e9] = "far";
  data.bag.length = 1;
  expect(copyData(data)).toEqual({ bag: ["sword"] });
});
