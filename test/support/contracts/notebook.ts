import { expect, test } from "vitest";
import { AWKWARD_TEXTS, beat } from "../stored-things.ts";
import type { OpenSubject } from "./store-contract.ts";

const at = (key: string, changes = {}) => ({ account: "ann", collection: "routes", key, maxEntries: 32, ...changes });

export function notebookContract(open: OpenSubject) {
  test("each write takes its collection's next number, and pages follow one another", async () => {
    const { store } = await open();
    expect(await store.listEntries("ann", "routes", { limit: 9 })).toEqual({ revision: 0, entries: [], more: false });
    for (const key of ["c", "a", "B", "d"]) await store.putEntry({ ...at(key), value: { key } });
    expect(await store.deleteEntry(at("c"))).toEqual({ outcome: "written", revision: 5 });
    expect(await store.deleteEntry(at("c"))).toEqual({ outcome: "unchanged", revision: 5 });
    for (const other of [{ account: "bob" }, { collection: "marks" }]) {
      expect(await store.putEntry({ ...at("a", other), value: null })).toEqual({ outcome: "written", revision: 1 });
    }
    const entry = (key: string, revision: number) => ({ key, value: { key }, revision });
    expect(await store.listEntries("ann", "routes", { limit: 2 })).toEqual({
      revision: 5,
      entries: [entry("B", 3), entry("a", 2)],
      more: true,
    });
    expect(await store.listEntries("ann", "routes", { after: "a", limit: 1 })).toEqual({
      revision: 5,
      entries: [entry("d", 4)],
      more: false,
    });
    expect([await store.readEntry("ann", "routes", "a"), await store.readEntry("ann", "routes", "c")]).toEqual([
      entry("a", 2),
      undefined,
    ]);
  });

  test("of two devices that expect one revision, one wins, and its repeat is no conflict", async () => {
    const { store } = await open();
    const put = (value: number) => store.putEntry({ ...at("a"), value, expectedRevision: 0 });
    const outcomes = (await Promise.all([put(0), put(1)])).map(({ outcome }) => outcome);
    expect(outcomes.toSorted()).toEqual(["conflict", "written"]);
    expect(await put(outcomes.indexOf("written"))).toEqual({ outcome: "unchanged", revision: 1 });
    expect(await store.deleteEntry(at("a", { expectedRevision: 7 }))).toEqual({ outcome: "conflict", revision: 1 });
    expect(await store.deleteEntry(at("a", { expectedRevision: 1 }))).toEqual({ outcome: "written", revision: 2 });
    expect(await store.putEntry({ ...at("a"), value: 1, expectedRevision: 1 })).toEqual({
      outcome: "conflict",
      revision: 0,
    });
  });

  test("a late repeat of a request does not undo a later write", async () => {
    const { store } = await open();
    const first = { ...at("a"), value: "first", requestId: "r" };
    await store.putEntry(first);
    await store.putEntry({ ...at("a"), value: "second" });
    await store.heartbeat(beat("host"));
    expect(await store.putEntry(first)).toEqual({ outcome: "unchanged", revision: 1 });
    expect(await store.readEntry("ann", "routes", "a")).toMatchObject({ value: "second", revision: 2 });
  });

  test("writes at the same moment stop exactly at the limit", async () => {
    const { store } = await open();
    const results = await Promise.all(
      Array.from({ length: 40 }, (_, index) => store.putEntry({ ...at(`k${index}`), value: index })),
    );
    expect(new Set(results.filter(({ outcome }) => outcome === "written").map(({ revision }) => revision)).size).toBe(
      32,
    );
    expect(results.filter(({ outcome }) => outcome === "full")).toHaveLength(8);
    const [{ key }] = (await store.listEntries("ann", "routes", { limit: 1 })).entries;
    expect(await store.putEntry({ ...at(key), value: 0 })).toEqual({ outcome: "written", revision: 33 });
    await store.deleteEntry(at(key));
    expect(await store.putEntry({ ...at("new"), value: 0 })).toEqual({ outcome: "written", revision: 35 });
  });

  test("any text is a key or a value, and a name that is too long is refused", async () => {
    const { store } = await open();
    const entries = AWKWARD_TEXTS.map((key) => ({ key, value: Object.fromEntries([[key, key]]) }));
    for (const { key, value } of entries) await store.putEntry({ ...at(key, { collection: "__proto__" }), value });
    const listed = (await store.listEntries("ann", "__proto__", { limit: 99 })).entries;
    const inOrderWritten = listed.sort((a, b) => a.revision - b.revision).map(({ key, value }) => ({ key, value }));
    expect(JSON.stringify(inOrderWritten)).toBe(JSON.stringify(entries));
    const longest = "狼".repeat(256);
    expect(await store.putEntry({ ...at(longest, { account: longest, collection: longest }), value: 1 })).toMatchObject(
      { outcome: "written" },
    );
    await expect(store.putEntry({ ...at(`${longest}!`), value: 1 })).rejects.toThrow("key must be text of at most 256");
    await expect(store.putEntry({ ...at("a"), value: undefined })).rejects.toMatchObject({ code: "invalid-argument" });
  });

  test("a pairing code works once, and only in time", async () => {
    const { store, pass } = await open();
    await store.keepPairingCode("fresh", "ann", 600_000);
    await store.keepPairingCode("brief", "ann", 20);
    await pass(40);
    const codes = ["brief", "unknown", "fresh", "fresh", "fresh"];
    const accounts = await Promise.all(codes.map((code) => store.redeemPairingCode(code)));
    expect(accounts.filter(Boolean)).toEqual(["ann"]);
  });
}
