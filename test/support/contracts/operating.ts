import { expect, test } from "vitest";
import { AWKWARD_TEXTS } from "../stored-things.ts";
import type { OpenSubject } from "./store-contract.ts";

export function operatingContract(open: OpenSubject) {
  test("a ban keeps any text, replaces an earlier one, and ends by the store's clock", async () => {
    const { store, pass } = await open();
    for (const text of AWKWARD_TEXTS) {
      const ban = await store.putBan({ account: text, reason: text, by: text });
      expect(ban).toEqual({ account: text, reason: text, by: text, atMs: expect.any(Number) });
      expect([await store.readStanding(text), await store.listBans()]).toEqual([{ ban }, [ban]]);
      await store.deleteBan(text);
    }
    await store.putBan({ account: "bo", reason: "Spam", by: "owner" });
    await store.putBan({ account: "ann", reason: "Spam", by: "owner" });
    const { atMs, untilMs } = await store.putBan({ account: "ann", reason: "Less", by: "owner" }, 200);
    expect(untilMs - atMs).toBeCloseTo(200);
    await pass(250);
    expect(await store.readAccount("ann")).toEqual({ session: 0 });
    await store.forgetExpired();
    expect(await store.listBans()).toMatchObject([{ account: "bo" }]);
  });

  test("an account is kept out until it is erased, and its old tokens for good", async () => {
    const { store } = await open();
    await store.revokeTokens("ann", 60_000);
    await store.revokeTokens("ann");
    expect(await store.readStanding("ann")).toEqual({ tokensFromMs: expect.any(Number), deleting: true });
    expect(await store.eraseAccount("ann", ["nowhere"])).toEqual([]);
    expect(await store.readStanding("ann")).toEqual({ tokensFromMs: expect.any(Number) });
  });

  test("actions that are noted at once each get a number of their own", async () => {
    const { store } = await open();
    const action = { by: "owner", action: "kick", target: "ann", detail: "" };
    const numbers = await Promise.all([1, 2, 3, 4].map(() => store.noteAction(action)));
    expect(numbers.sort()).toEqual([1, 2, 3, 4]);
    await store.noteFailure(2, "No");
    expect(await store.listActions(4, 2)).toEqual([
      { ...action, number: 3, atMs: expect.any(Number) },
      { ...action, number: 2, atMs: expect.any(Number), failure: "No" },
    ]);
  });
}
