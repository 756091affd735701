import { expect, test } from "vitest";
import { Allowances } from "./allowances.ts";
import { readLimits } from "./limits.ts";

test("an account logs in twice a second after a burst, waits out what it overspent, and is then forgotten", () => {
  let nowMs = 0;
  const allowances = new Allowances(readLimits(), { nowMs: () => nowMs });
  const { kept: allowance, giveBack } = allowances.borrow("ann");
  let logins = 0;
  for (; nowMs < 10_000; nowMs += 10) if (allowance.logIn(nowMs) === 0) logins++;
  expect(logins).toBeGreaterThan(25);
  expect(logins).toBeLessThanOrEqual(30);
  allowance.bytes.spend(nowMs, 1e9);
  expect([allowance.logIn(nowMs), allowances.borrow("bo").kept.logIn(nowMs)]).toEqual([6000, 0]);
  giveBack();
  for (const [ms, isKept] of [
    [9000, true],
    [10_000, false],
  ]) {
    nowMs += ms;
    allowances.forgetIdle();
    const again = allowances.borrow("ann");
    expect(again.kept === allowance).toBe(isKept);
    again.giveBack();
  }
});
