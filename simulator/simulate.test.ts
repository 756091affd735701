import { expect, test } from "vitest";
import { simulate } from "./simulate.ts";

test.each([1, 2, 3, 4])("every invariant holds with seed %i", async (seed) => {
  const { violation, counts } = await simulate(seed);
  expect(violation, `Replay it with: npm run simulate -- --seed ${seed} --diary`).toBeUndefined();
  expect(counts.get("phase")).toBe(3);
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
