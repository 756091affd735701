import { deepStrictEqual } from "node:assert";
import { encode } from "@msgpack/msgpack";
import { expect, test } from "vitest";
import { copyData, decodeData, encodeData, requirePlainData } from "./plain-data.ts";
import { Random } from "./random.ts";

const TEXTS = ["", "a", "__proto__", "\uFEFF", "\uD800", "x\uDFFF", "😀", "constructor"];
const LEAVES = [
  undefined,
  null,
  true,
  0,
  -0,
  NaN,
  -Infinity,
  2 ** 53,
  0.1,
  -(2n ** 70n),
  0n,
  new Date(-1),
  Uint8Array.of(1),
];

function anyValue(random: Random, depth: number) {
  const text = () => TEXTS[random.below(TEXTS.length)].repeat(random.below(2) ? 1 : 300);
  const some = (make) => Array.from({ length: random.below(4) }, make);
  const member = () => anyValue(random, depth - 1);
  const object = () => Object.fromEntries(some(() => [text(), member()]));
  const makers = [
    text,
    () => LEAVES[random.below(LEAVES.length)],
    object,
    () => Object.setPrototypeOf(object(), null),
    () => some(member),
    () => Object.assign(new Array(5), { [random.below(5)]: member() }),
    () => new Map(some(() => [member(), member()])),
    () => new Set(some(member)),
  ];
  return makers[random.below(depth > 0 ? makers.length : 2)]();
}

test("any storable value comes back as it went in", () => {
  const random = new Random(5);
  for (let i = 0; i < 1000; i++) {
    const value = anyValue(random, 3);
    requirePlainData("value", value);
    deepStrictEqual(copyData(value), value);
  }
  expect(copyData(new Date(NaN)).getTime()).toBeNaN();
});

test("what MessagePack keeps by itself has MessagePack's bytes", () => {
  const value = { list: [1, 0.5, null, "é"], bytes: Uint8Array.of(1), nested: { yes: true } };
  expect(encodeData(value)).toEqual(encode(value));
  expect(decodeData(encode(value))).toEqual(value);
});

test("a flaw is named by its path", () => {
  const loop = { list: [] };
  loop.list.push(loop);
  expect(() => requirePlainData("x", loop)).toThrow("x.list[0] is an object that contains itself");
  expect(() => requirePlainData("x", new Map([["k", { f() {} }]]))).toThrow('x["k"].f is a function');
  expect(() => requirePlainData("x", [new (class Sword {})()])).toThrow("x[0] is a Sword");
});
