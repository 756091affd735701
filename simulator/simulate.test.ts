import { expect, onTestFinished, test, vi } from "vitest";
import { Beliefs } from "../src/sim/journeys/beliefs.ts";
import { simulate } from "./simulate.ts";

const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8];

test("every invariant holds through faults, moves and restores", async () => {
  const happened = new Set();
  for (const seed of SEEDS) {
    const { violation, counts } = await simulate(seed);
    expect(violation, `Replay it with: npm run simulate -- --seed ${seed} --diary`).toBeUndefined();
    expect(counts.get("phase")).toBe(3);
    for (const what of counts.keys()) happened.add(what);
  }
  const wanted = [
    "fault: crash",
    "fault: loss",
    "fault: failure",
    "restored",
    "handed over",
    "evicted",
    "acknowledged: socket order",
    "migrated",
    "move: moved",
    "belief by sight",
    "on a ladder",
    "follower: to another map",
    "census",
    "trade with a sleeper",
    "acknowledged: deposit",
    "tunnel restored",
  ];
  expect(wanted.filter((what) => !happened.has(what))).toEqual([]);
});

test("it notices when a removed creature's beliefs are kept", async () => {
  const fault = vi.spyOn(Beliefs.prototype, "forget").mockImplementation(() => {});
  onTestFinished(() => fault.mockRestore());
  let violation: unknown;
  for (const seed of SEEDS) violation ??= (await simulate(seed)).violation;
  expect(violation).toMatchObject({ invariant: "leftovers" });
});

test("a seed replays the same run, also after another", async () => {
  const diaryOf = async (seed) => {
    const lines = [];
    const { digest } = await simulate(seed, (line) => lines.push(line));
    return { digest, lines };
  };
  const [first, other, again] = [await diaryOf(5), await diaryOf(6), await diaryOf(5)];
  expect(again).toEqual(first);
  expect(other.digest).not.toBe(first.digest);
});
