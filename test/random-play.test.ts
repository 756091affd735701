import { expect, test } from "vitest";
import { RandomPlay } from "./support/random-play.ts";

const count = Number(process.env.WAYFARE_SEEDS ?? 2);
const seeds = Array.from({ length: count }, (_, seed) => seed);

test.each(seeds)("random play %i keeps every promise of a zone, and leaves nothing behind", (seed) => {
  expect(() => new RandomPlay(seed).play(600).windDown()).not.toThrow();
});

test.each(seeds)("two restores of random play %i run alike, though one is read all over", (seed) => {
  const snapshot = new RandomPlay(seed).play(200).zone.snapshot();
  const [quiet, nosy] = [false, true].map((nosy) => new RandomPlay(seed, { snapshot, nosy }).play(200).zone);
  expect(nosy.stateHash()).toBe(quiet.stateHash());
});

test("a fixed play ends on a pinned hash, on every machine and engine", () => {
  // It changes with any change to what a zone does. Pin the new value only when that change is meant.
  expect(new RandomPlay(1).play(200).zone.stateHash()).toBe("a00bee334e9ba4e6");
});
