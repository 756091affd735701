import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { LocalBus } from "../bus/local-bus.ts";
import { systemClock } from "../platform/clock.ts";
import { type Request, subjects } from "./messages.ts";
import { Answerer, Asker } from "./requests.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("many questions to a unit that is away are seldom repeated, and go and come back together", async () => {
  const bus = new LocalBus((error) => expect.unreachable(String(error)));
  const place = vi.fn(async () => undefined);
  const platform = { bus, clock: { ...systemClock, nowMs: () => Date.now() }, store: { place } };
  const [unit, asker] = ["#service/bank", new Asker("ann", platform)];
  const [asked, answered] = [[], []];
  bus.subscribe(subjects.unit(unit), (request) => asked.push((request as Request).questions.length));
  bus.subscribe(subjects.answers("ann"), (answers) => answered.push(answers.length));
  const calls = Array.from({ length: 200 }, (_, i) => [`call ${i}`]);
  const answers = Promise.all(calls.map((call) => asker.ask(unit, { type: "results", calls: call })));
  await vi.advanceTimersByTimeAsync(400);
  expect(asked[0]).toBe(200);
  expect(asked.slice(1).reduce((sum, count) => sum + count)).toBeLessThan(30);
  expect(place).toHaveBeenCalledOnce();

  const answerer = new Answerer(platform, async (question) => question.calls);
  bus.subscribe(subjects.unit(unit), (request) => answerer.receive(request as Request));
  asker.hurry(new Map([[unit, 1]]));
  expect(await answers).toEqual(calls);
  expect([answered, vi.getTimerCount()]).toEqual([[200], 0]);
});
