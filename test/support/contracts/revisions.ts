import { expect, test } from "vitest";
import { beat, bytes, creature, runZone } from "../stored-things.ts";
import type { OpenSubject } from "./store-contract.ts";

const GAME = { id: "second", unitTypes: ["a", "b#", "#service/x"], description: bytes(1) };
const SORTS = ["zones", "transfers", "entities", "states", "calls", "entries"];

function reviser(revision = {}, methods = {}) {
  const unchanged = Object.fromEntries(SORTS.map((sort) => [sort, () => []]));
  const begin = () => ({ game: GAME, sorts: SORTS, zoneData: true, renames: [], alone: true, ...revision });
  return { ...unchanged, begin, progress() {}, end() {}, ...methods };
}

export function revisionContract(open: OpenSubject) {
  test("renames reach seeds and instances and no other name, may be exchanges, and never repeat an epoch", async () => {
    const { store } = await open();
    const moves = { é𝒳: "b", "é𝒳#a#\0": "b#a#\0", "é𝒳:7#x": "b:7#x", b: "é𝒳", "b%": "b%", "bb#b": "bb#b" };
    const runs = [];
    for (const [i, unit] of Object.keys(moves).entries()) {
      const run = await runZone(store, unit);
      const piece = [{ key: "k", value: bytes(i) }];
      const states = [{ key: `zone/${unit}`, value: bytes(i) }];
      const calls = [{ id: `call ${i}`, to: unit, contents: bytes(i) }];
      await run.commit({ header: bytes(i), edits: piece, knowledge: piece, states, calls });
      runs.push(run);
    }
    await store.lockOut("ann", "é𝒳", "x", 600_000);
    const maps = [
      ["é𝒳", "b"],
      ["b", "é𝒳"],
    ];
    const game = { ...GAME, unitTypes: ["b"] };
    await store.reviseGame(reviser({ game, renames: [{ maps, services: [] }] }), "commit");

    for (const [i, unit] of Object.values(moves).entries()) {
      const piece = [{ key: "k", value: bytes(i) }];
      expect(await store.loadZone(unit)).toEqual({ header: bytes(i), edits: piece, knowledge: piece, entities: [] });
      expect(await store.readState(`zone/${unit}`)).toEqual(bytes(i));
      expect((await store.readInbox(unit)).calls).toEqual([{ id: `call ${i}`, contents: bytes(i) }]);
      expect(await runs[i].commit({ header: bytes(99) })).toBe(false);
    }
    expect(await store.lockoutsOf("ann")).toMatchObject([{ map: "b", instance: "x" }]);
    await store.heartbeat(beat("new", { game: GAME.id }));
    expect((await store.acquire("b", await store.place("b"))).epoch).toBeGreaterThan(runs[3].lease.epoch);
  });

  test("every page is shown once, and one that fails at the end, or is rehearsed, changes nothing", async () => {
    const { store } = await open();
    const { commit } = await runZone(store, "a");
    const entities = Array.from({ length: 600 }, (_, id) => creature(id + 1, { owner: `owner ${id % 300}` }));
    await commit({ entities, characters: [{ account: "owner 0", id: 301 }] });
    const seen = [];
    const change = (page) => {
      seen.push(...page);
      return page.map((row) => ({ ...row, kind: "changed" }));
    };
    const kinds = async () => [...new Set((await store.loadZone("a")).entities.map(({ kind }) => kind))];
    const end = () => Promise.reject(new Error("It does not fit."));

    await expect(store.reviseGame(reviser({}, { entities: change, end }), "commit")).rejects.toThrow("does not fit");
    expect(seen.map(({ id }) => id)).toEqual(entities.map(({ id }) => id));
    expect(seen.filter(({ isCharacter }) => isCharacter)).toMatchObject([{ id: 301 }]);
    await store.reviseGame(reviser({}, { entities: change }), "rehearse");
    expect([await kinds(), await store.readGame(), await commit({})]).toEqual([
      [entities[0].kind],
      { busy: [""] },
      true,
    ]);
    await store.reviseGame(reviser({}, { entities: change }), "commit");
    expect([await kinds(), await store.readGame()]).toEqual([["changed"], { game: GAME, busy: [] }]);
  });

  test("only the stored game's units are placed, and only on its hosts", async () => {
    const { store } = await open();
    await store.reviseGame(reviser(), "commit");
    await store.heartbeat(beat("idle", { game: "first" }));
    expect([await store.place("a"), (await store.readGame()).busy]).toEqual([undefined, []]);
    await store.heartbeat(beat("loaded", { game: GAME.id, load: 1 }));
    for (const unit of ["a", "b#ann:1", "#service/x"]) expect(await store.place(unit)).toBe("loaded");
    for (const unit of ["a#ann", "a:1", "b", "c", "#service/y", "#trackers/1"])
      expect(await store.place(unit)).toBeUndefined();
  });
}
