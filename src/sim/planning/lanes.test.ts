import { expect, test } from "vitest";
import { Clock } from "../../base/clock.ts";
import { Random } from "../../base/random.ts";
import { TicketLane } from "./lanes.ts";

function rig() {
  const lane = new TicketLane(new Clock(20));
  const [done, budgets] = [[], []];
  const submit = (owner, nodes) =>
    lane.submit(owner, function* (budget) {
      budgets.push({ owner, budget });
      yield* budget.pay(nodes);
      return () => done.push(owner);
    });
  const spentBy = (who) => budgets.reduce((sum, { owner, budget }) => sum + (owner === who ? budget.spent : 0), 0);
  return { lane, done, budgets, submit, spentBy };
}

test.each([1, 2, 3, 4, 5, 6])(
  "owners get equal work however many requests each has, and none is left over (%i)",
  (seed) => {
    const random = new Random(seed);
    const { lane, submit, spentBy } = rig();
    const owners = Array.from({ length: 2 + random.below(6) }, (_, i) => `owner ${i}`);
    for (const owner of owners) {
      const count = [1, 7, 600][random.below(3)];
      for (let i = 0; i < count; i++) submit(owner, Math.ceil(1e6 / count));
    }
    for (let tick = 0; tick < 40; tick++) {
      const nodes = 1 + random.below(20_000);
      expect(lane.serve(nodes)).toBe(nodes);
    }
    const spent = owners.map(spentBy);
    expect(Math.max(...spent) - Math.min(...spent)).toBeLessThanOrEqual(1024);
  },
);

test("owners who ask anew in every tick do not starve one who waits", () => {
  const { lane, done, submit } = rig();
  submit("patient", 20_000);
  let cancels = [];
  for (let tick = 0; tick < 200; tick++) {
    for (const cancel of cancels) cancel();
    cancels = Array.from({ length: 10 }, (_, i) => submit(i, 1e6));
    lane.serve(2048);
  }
  expect(done).toEqual(["patient"]);
});

test("few long tasks run at once, short ones pass them, and all end though some are cancelled", () => {
  const { lane, done, budgets, submit } = rig();
  const cancels = Array.from({ length: 30 }, (_, owner) => submit(owner, 300_000));
  for (let tick = 0; tick < 100; tick++) lane.serve(20_000);
  expect(budgets.filter(({ budget }) => budget.spent > 40_000)).toHaveLength(8);
  submit("short", 2000);
  lane.serve(20_000);
  expect(done).toEqual(["short"]);
  for (const owner of [0, 3, 8, 20, 20]) cancels[owner]();
  for (let tick = 0; tick < 400; tick++) lane.serve(20_000);
  expect([done.length, lane.waiting]).toEqual([27, 0]);
});

test.each([1, 2, 3, 4])("under random requests and cancels, every other task ends exactly once (%i)", (seed) => {
  const random = new Random(seed);
  const { lane, done, submit } = rig();
  const cancels = [];
  let cancelled = 0;
  for (let step = 0; step < 1500; step++) {
    cancels.push(submit(random.below(25), 1 + random.below([300, 90_000][random.below(2)])));
    const before = lane.waiting;
    cancels[random.below(cancels.length)]();
    cancelled += before - lane.waiting;
    lane.serve(random.below(30_000));
    lane.queue.validate();
  }
  lane.serve(1e9);
  expect([done.length + cancelled, lane.waiting]).toEqual([1500, 0]);
});

test("cancelling a task that is over leaves alone the one that has its ticket now", () => {
  const { lane, done, submit } = rig();
  const cancel = submit("a", 10);
  lane.serve(100);
  submit("b", 10);
  cancel();
  lane.serve(100);
  expect(done).toEqual(["a", "b"]);
});
