import { expect, onTestFinished, test } from "vitest";
import { storeContract } from "../../../test/support/contracts/store-contract.ts";
import { bytes, creature, runZone } from "../../../test/support/stored-things.ts";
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

test("an instance that was reset is swept after a day, unless it was visited again or holds what is owned", async () => {
  let nowMs = 0;
  const store = openMemoryStore(() => nowMs);
  const units = ["cave#left", "cave#visited", "cave#stable"];
  for (const [id, unit] of units.entries()) {
    const { lease, commit } = await runZone(store, unit);
    await commit({ header: bytes(1), entities: [creature(id, unit === "cave#stable" ? { owner: "ann" } : {})] });
    await commit({ wipe: true, states: [{ key: `zone/${unit}`, value: bytes(1) }] });
    if (unit === "cave#visited") await commit({ header: bytes(2) });
    await store.release(lease);
  }
  nowMs = 86_400_001;
  await store.sweep([]);
  const notes = await Promise.all(units.map((unit) => store.readState(`zone/${unit}`)));
  expect(notes).toEqual([undefined, bytes(1), bytes(1)]);
  await store.close();
});
