import { expect, onTestFinished, test } from "vitest";
import { storeContract } from "../../../test/support/contracts/store-contract.ts";
import { bytes, runZone } from "../../../test/support/stored-things.ts";
import { openMemoryStore } from "./memory-store.ts";
import { COMMANDS_KEPT_MS } from "./store.ts";

async function open() {
  let nowMs = 0.5;
  const store = openMemoryStore(() => nowMs);
  onTestFinished(store.close);
  return { store, pass: async (ms: number) => (nowMs += ms) };
}

storeContract(open);

test("calls settle before the event loop turns", async () => {
  let hasTurned = false;
  setImmediate(() => (hasTurned = true));
  const { store } = await open();
  expect(await (await runZone(store, "town")).commit({ header: bytes(1) })).toBe(true);
  expect(hasTurned).toBe(false);
});

test("commands are forgotten after a day", async () => {
  const { store, pass } = await open();
  await (await runZone(store, "town")).commit({ commands: [{ id: "c", result: bytes(1) }] });
  const findAfter = (ms: number) =>
    pass(ms)
      .then(() => store.forgetExpired())
      .then(() => store.findCommand("c"));
  expect([await findAfter(COMMANDS_KEPT_MS - 1), await findAfter(1)]).toEqual([bytes(1), undefined]);
});
