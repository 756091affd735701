import { expect, test } from "vitest";
import { encodeData } from "../../../src/base/plain-data.ts";
import { AWKWARD_TEXTS, beat, bytes, creature, runZone } from "../stored-things.ts";
import type { OpenSubject } from "./store-contract.ts";

const EMPTY = { entities: [], edits: [], knowledge: [] };
const end = (owner: string, entity: number) => ({
  owner,
  entity,
  map: "m",
  reason: "arrived",
  at: { x: 1, y: 2, z: 3 },
});

export function commitContract(open: OpenSubject) {
  test("a zone comes back exactly as it was committed", async () => {
    const { store } = await open();
    expect(await store.loadZone("town")).toStrictEqual(EMPTY);
    const { commit } = await runZone(store, "town");
    const entities = [
      creature(1, { x: 0.1 + 0.2, y: 5e-324, z: -1.7e308, record: bytes() }),
      creature(2 ** 53 - 1, { owner: "ann", hasJourney: true, record: bytes(9, 0, 255, 9).subarray(1, 3) }),
    ];
    const [a, b] = ["B", "a"].map((key) => ({ key, value: bytes(key.charCodeAt(0)) }));
    await commit({
      header: bytes(7),
      entities: [creature(1), creature(5)],
      edits: [b, { key: "gone", value: bytes(1) }],
    });
    await commit({ entities, removed: [5], edits: [{ key: "B" }, a, { key: "gone" }], knowledge: [b], states: [a] });
    expect(await store.loadZone("town")).toStrictEqual({
      header: bytes(7),
      entities,
      edits: [a, b],
      knowledge: [b],
    });
    expect(await store.knowledgeOf("a")).toEqual([{ zone: "town", value: b.value }]);
    expect(await store.readState("B")).toEqual(a.value);
    await commit({ states: [{ key: "B" }] });
    expect(await store.readState("B")).toBeUndefined();
  });

  test("a repeated commit or command does nothing", async () => {
    const { store } = await open();
    const { lease } = await runZone(store, "town");
    const first = {
      number: 1,
      header: bytes(1),
      journeyEnds: [end("ann", 1)],
      commands: [{ id: "c", result: bytes(1) }],
    };
    expect(await Promise.all([store.commit(lease, first), store.commit(lease, first)])).toEqual([true, true]);
    await store.commit(lease, { number: 2, header: bytes(2), commands: [{ id: "c", result: bytes(2) }] });
    expect(await store.commit(lease, first)).toBe(true);
    expect((await store.loadZone("town")).header).toEqual(bytes(2));
    expect(await store.journeyEndsOf("ann", 0)).toHaveLength(1);
    expect([await store.findCommand("c"), await store.findCommand("d")]).toEqual([bytes(1), undefined]);
  });

  test.each([
    ["a position that is no number", { entities: [creature(1, { x: NaN })] }],
    ["an id with a fraction", { entities: [creature(1.5)] }],
    ["a boolean for bytes", { states: [{ key: "k", value: true as never }] }],
    ["a key that no index can hold", { states: [{ key: "狼".repeat(900), value: bytes() }] }],
  ])("a commit with %s is refused whole, and harms none beside it", async (_, fault) => {
    const { store } = await open();
    const [town, cave] = [await runZone(store, "town"), await runZone(store, "cave")];
    const results = await Promise.allSettled([
      town.commit({ header: bytes(1), ...fault }),
      cave.commit({ header: bytes(2) }),
    ]);
    expect(results).toMatchObject([{ reason: { code: "invalid-argument" } }, { value: true }]);
    expect(await store.loadZone("town")).toEqual(EMPTY);
    expect((await store.loadZone("cave")).header).toEqual(bytes(2));
  });

  test("a character logs out, outlasts a wipe, and comes back", async () => {
    const { store } = await open();
    const { commit } = await runZone(store, "town");
    const [hero, pet] = [creature(1, { hasJourney: true }), creature(2, { owner: "ann" })];
    await commit({ header: bytes(1), entities: [hero, pet, creature(3)], characters: [{ account: "ann", id: 1 }] });
    const bed = { id: 1, x: 0.1, y: 8, z: -9 };
    await commit({ loggedOut: [bed], edits: [{ key: "k", value: bytes() }] });
    await commit({ wipe: true });
    expect(await store.loadZone("town")).toStrictEqual({ ...EMPTY, entities: [pet] });
    const character = { ...hero, ...bed, hasJourney: false, zone: "town", state: "logged-out" };
    expect(await store.readAccount("ann")).toEqual({ session: 0, character });
    await commit({ entities: [hero] });
    expect(await store.findEntity(1)).toEqual({ ...hero, zone: "town", state: "present" });
    await commit({ removed: [1] });
    expect(await store.readAccount("ann")).toStrictEqual({ session: 0 });
  });

  test("a transfer moves its entities, which their old zone then cannot remove or send", async () => {
    const { store } = await open();
    const [town, cave] = [await runZone(store, "town"), await runZone(store, "cave")];
    await town.commit({
      entities: [creature(1)],
      reservations: ["z", "off", "stale"].map((id) => ({ id, to: "cave" })),
    });
    const transfer = (id: string, to: string) => ({ id, to, entities: [1, 99], contents: bytes(4) });
    await town.commit({ transfers: [transfer("z", "cave")], cancelledReservations: ["off"] });
    await town.commit({
      removed: [1],
      loggedOut: [{ id: 1, x: 0, y: 0, z: 0 }],
      transfers: [transfer("x", "moon"), transfer("a", "cave")],
    });
    expect(await store.findEntity(1)).toMatchObject({ zone: "cave", state: "arriving" });
    expect([await store.loadZone("town"), await store.loadZone("cave")]).toEqual([EMPTY, EMPTY]);
    expect(await store.readInbox("cave")).toEqual({
      transfers: ["z", "a"].map((id) => ({ id, contents: bytes(4) })),
      calls: [],
      reservations: ["stale"],
    });
    expect(await store.heartbeat(beat("host"))).toMatchObject([{ hasInbox: true }, { hasInbox: false }]);
    await cave.commit({ takenTransfers: ["z", "a"], entities: [creature(1)] });
    await store.release(town.lease);
    expect(await store.readInbox("cave")).toEqual({ transfers: [], calls: [], reservations: [] });
    expect((await store.loadZone("cave")).entities).toEqual([creature(1)]);
  });

  test("calls wait in the order of their commits until their receiver takes them", async () => {
    const { store } = await open();
    const [town, cave] = [await runZone(store, "town"), await runZone(store, "cave")];
    const call = (id: string) => ({ id, to: "bank", contents: bytes(1) });
    const waiting = async () => (await store.readInbox("bank")).calls.map(({ id }) => id);
    await town.commit({ calls: [call("z"), call("y")] });
    await cave.commit({ calls: [call("x")] });
    expect(await store.neglectedUnits()).toEqual(["bank"]);
    const bank = await runZone(store, "bank");
    await bank.commit({ takenCalls: ["z"] });
    await town.commit({ calls: [call("a")] });
    expect(await waiting()).toEqual(["y", "x", "a"]);
    expect(await store.heartbeat(beat("host"))).toContainEqual({ ...bank.lease, hasInbox: true });
    await bank.commit({ takenCalls: ["y", "x", "a"] });
    expect(await waiting()).toEqual([]);
  });

  test("a shift moves those who logged out inside its area, and nobody else", async () => {
    const { store } = await open();
    const { commit } = await runZone(store, "town");
    const entities = [1, 2, 3].map((id) => creature(id, { owner: `p${id}`, x: 1, y: 1, z: 0 }));
    const beds = [
      { id: 1, x: 0.5, y: 0.5, z: 0 },
      { id: 2, x: 2.5, y: 1, z: 0 },
    ];
    const from = { x: 0.5, y: 0.5, width: 2, height: 2 };
    await commit({ entities, loggedOut: beds });
    expect(await store.restingIn("town", from)).toEqual(["p1"]);
    await commit({ restingShifts: [{ from, by: { x: 0.25, y: 10, z: 1.5 }, to: "isle" }] });
    expect(await Promise.all([1, 2, 3].map(store.findEntity))).toMatchObject([
      { zone: "isle", state: "logged-out", x: 0.75, y: 10.5, z: 1.5 },
      { zone: "town", x: 2.5 },
      { zone: "town", x: 1 },
    ]);
  });

  test("a guest is swept when its time is up, and nothing else is", async () => {
    const { store } = await open();
    const [town, home] = [await runZone(store, "town"), await runZone(store, "home#gone")];
    const accounts = ["gone", "back", "online", "named"];
    await town.commit({
      entities: [...accounts.map((owner, i) => creature(i + 1, { owner })), creature(9, { owner: "gone" })],
      characters: accounts.map((account, i) => ({ account, id: i + 1 })),
      loggedOut: [1, 2, 4].map((id) => ({ id, x: 0, y: 0, z: 0 })),
      states: accounts.map((account) => ({ key: `tracker/${account}`, value: bytes(1) })),
      journeyEnds: [end("gone", 1)],
    });
    await store.putEntry({ account: "gone", collection: "c", key: "k", value: 1, maxEntries: 9 });
    await home.commit({ header: bytes(1), entities: [creature(10)] });
    await store.release(home.lease);
    await store.keepGuest("back", 1000);
    for (const account of ["gone", "back", "online"]) await store.keepGuest(account, -2 * 86_400_000);
    await store.sweep(["home"]);
    const left = await Promise.all([1, 2, 3, 4, 9, 10].map(store.findEntity));
    expect(left.map((entity) => entity?.id)).toEqual([undefined, 2, 3, 4, 9, undefined]);
    expect([await store.readState("tracker/gone"), await store.readEntry("gone", "c", "k")]).toEqual([
      undefined,
      undefined,
    ]);
    expect([await store.journeyEndsOf("gone", 0), await store.loadZone("home#gone")]).toEqual([[], EMPTY]);
    expect(await store.readState("tracker/online")).toEqual(bytes(1));
    expect((await runZone(store, "home#gone")).lease.epoch).toBeGreaterThan(home.lease.epoch);
  });

  test("a zone is loaded with the beliefs of those owners alone who have an entity in it", async () => {
    const { store } = await open();
    const { commit } = await runZone(store, "town");
    const piece = (key: string) => ({ key, value: bytes(1) });
    const present = ["data:0", "entity:3", "owner:ann"].map(piece);
    const entities = [creature(1, { owner: "ann" }), creature(2, { owner: "bo" }), creature(4, { owner: "cy" })];
    await commit({ entities, knowledge: present, loggedOut: [{ id: 2, x: 0, y: 0, z: 0 }] });
    expect(await store.loadZone("town")).not.toHaveProperty("hasAbsentOwners");
    await commit({ knowledge: [piece("owner:bo")] });
    expect(await store.loadZone("town")).toMatchObject({ knowledge: present, hasAbsentOwners: true });
  });

  test("an expired instance is wiped a day late, unless it is in use", async () => {
    const { store } = await open();
    const wiped = ["cave#a#b", "cave#rested", "isle:7#a"];
    const units = [...wiped, "cave#young", "cave#runs", "cave#pet", "cave#bound", "cave#called", "home#a", "town"];
    for (const [id, unit] of units.entries()) {
      const { lease, commit } = await runZone(store, unit);
      await commit({
        header: bytes(1),
        entities: [creature(id, /rested|pet/.test(unit) ? { owner: "ann" } : {})],
        loggedOut: unit === "cave#rested" ? [{ id, x: 0, y: 0, z: 0 }] : [],
        calls: unit === "cave#called" ? [{ id: "call", to: unit, contents: bytes(1) }] : [],
        states: [{ key: `zone/${unit}`, value: encodeData({ createdAtMs: unit === "cave#young" ? 2 : 0 }) }],
      });
      if (unit !== "cave#runs") await store.release(lease);
    }
    await store.lockOut("ann", "cave", "bound", 60_000);
    const limits = ["cave#", "isle:#"].map((type) => [type, 86_400_001]);
    expect(await store.wipeExpired(limits, "")).toBeUndefined();
    const headers = await Promise.all(units.map(store.readHeader));
    expect(units.filter((_, i) => !headers[i])).toEqual(wiped);
    expect([await store.findEntity(0), (await store.findEntity(1))?.state]).toEqual([undefined, "logged-out"]);
  });

  test("a refusal names the row", async () => {
    const { commit } = await runZone((await open()).store, "town");
    const entities = [creature(1), creature(2, { owner: "狼".repeat(900) }), creature(3), creature(4)];
    await expect(commit({ entities })).rejects.toThrow(/entities with id 2 cannot be stored.*too long/);
    await expect(commit({ entities: [creature(1), creature(7, { y: NaN })] })).rejects.toThrow(/id 7 .*NaN/);
  });

  test("journey ends from zones at the same moment are numbered without gaps, and the last 100 are kept", async () => {
    const { store } = await open();
    const zones = await Promise.all(["a", "b", "c", "d"].map((unit) => runZone(store, unit)));
    const ends = Array.from({ length: 60 }, (_, index) => end(index % 2 ? "ann" : "bob", index));
    await Promise.all(zones.map(({ commit }, index) => commit({ journeyEnds: index % 2 ? ends : ends.toReversed() })));
    expect((await store.journeyEndsOf("ann", 0)).map(({ number }) => number)).toEqual(
      Array.from({ length: 100 }, (_, index) => 21 + index),
    );
    const named = { ...end("bob", 7), name: "Home", route: "" };
    await zones[0].commit({ journeyEnds: [named] });
    expect(await store.journeyEndsOf("bob", 120)).toStrictEqual([
      { ...named, number: 121, endedAtMs: expect.any(Number) },
    ]);
  });

  test("lists are not limited by the size of a statement or a page", async () => {
    const { store } = await open();
    const { commit } = await runZone(store, "town");
    const entities = Array.from({ length: 4500 }, (_, index) => creature(index + 1, { owner: "ann" }));
    await commit({ entities, removed: Array.from({ length: 70_000 }, (_, index) => index) });
    expect((await store.loadZone("town")).entities.map(({ id }) => id)).toEqual(entities.map(({ id }) => id));
    expect((await store.entitiesOf("ann", 4000, 2)).map(({ id }) => id)).toEqual([4001, 4002]);
  });

  test("any text is kept as it is, and apart from any other", async () => {
    const { store } = await open();
    for (const [index, text] of AWKWARD_TEXTS.entries()) {
      const { commit, lease } = await runZone(store, text);
      expect(lease).toEqual({ unit: text, epoch: 2 });
      const entity = creature(index, { kind: text, owner: text });
      await commit({ entities: [entity], knowledge: [{ key: text, value: bytes(index) }] });
      expect(await store.entitiesOf(text, -1, 9)).toEqual([{ ...entity, zone: text, state: "present" }]);
      expect(await store.knowledgeOf(text)).toEqual([{ zone: text, value: bytes(index) }]);
    }
  });
}
