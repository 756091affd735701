import { expect, test } from "vitest";
import { fence } from "../../../src/server/store/fence.ts";
import { AWKWARD_TEXTS, beat, bytes, creature, runZone } from "../stored-things.ts";
import type { OpenSubject } from "./store-contract.ts";

const times = <Result>(count: number, call: (index: number) => Promise<Result>) =>
  Promise.all(Array.from({ length: count }, (_, index) => call(index)));

export function leaseContract(open: OpenSubject) {
  test("a unit goes to the idlest living host that is not draining, and stays there", async () => {
    const { store } = await open();
    expect(await store.place("town")).toBeUndefined();
    await store.heartbeat(beat("a", { load: 0.5 }));
    await store.heartbeat(beat("b", { load: 0.25 }));
    await store.heartbeat(beat("dead", { ttlMs: 0 }));
    await store.heartbeat(beat("draining", { draining: true }));
    expect(await store.livingHosts()).toEqual([
      { host: "a", draining: false },
      { host: "b", draining: false },
      { host: "draining", draining: true },
    ]);
    expect(await store.place("town")).toBe("b");
    expect(await store.heartbeat(beat("b", { load: 1, draining: true }))).toEqual([
      { unit: "town", epoch: 1, hasInbox: false },
    ]);
    expect(await store.place("town")).toBe("b");
    expect(await store.acquire("town", "a")).toBeUndefined();
    expect(await store.acquire("town", "b")).toEqual({ unit: "town", epoch: 2 });
  });

  test("a burst of placements agrees on each unit and is spread evenly", async () => {
    const { store } = await open();
    for (const host of ["a", "b", "c"]) await store.heartbeat(beat(host));
    const hosts = await times(36, (index) => store.place(`zone ${Math.floor(index / 3)}`));
    expect(hosts).toEqual(hosts.map((_, index) => hosts[index - (index % 3)]));
    for (const host of ["a", "b", "c"]) {
      expect((await store.heartbeat(beat(host))).map(({ epoch }) => epoch)).toEqual([1, 1, 1, 1]);
    }
  });

  test("an expired lease can write and be renewed until another host takes it", async () => {
    const { store, pass } = await open();
    const old = await runZone(store, "town", "a");
    await store.heartbeat(beat("a", { ttlMs: 20 }));
    await pass(40);
    expect(await old.commit({ header: bytes(1) })).toBe(true);
    expect(await store.heartbeat(beat("a", { ttlMs: 20 }))).toMatchObject([old.lease]);
    await pass(40);
    const successor = await runZone(store, "town", "b");
    expect(await old.commit({ header: bytes(2) })).toBe(false);
    expect(await store.heartbeat(beat("a"))).toEqual([]);
    await store.release(old.lease);
    expect((await store.loadZone("town")).header).toEqual(bytes(1));
    expect(await successor.commit({})).toBe(true);
  });

  test("a new run, a release and a retirement each shut out the run before", async () => {
    const { store } = await open();
    const [first, second] = [await runZone(store, "town"), await runZone(store, "town")];
    expect(await first.commit({})).toBe(false);
    await store.release(second.lease);
    expect(await second.commit({})).toBe(false);
    const third = await runZone(store, "town");
    await store.retireHost("host");
    expect(await third.commit({})).toBe(false);
    expect(await store.place("town")).toBeUndefined();
  });

  test("once a successor has its lease, it sees all that the old run will ever have written", async () => {
    const { store } = await open();
    for (let round = 1; round <= 12; round++) {
      const old = await runZone(store, "town");
      const entities = Array.from({ length: 50 }, (_, index) => creature(index + 1));
      const takeOver = () => store.acquire("town", "host").then(() => store.readState("round"));
      const write = () => old.commit({ entities, states: [{ key: "round", value: bytes(round) }] });
      const [written, seen] =
        round % 2 ? await Promise.all([write(), takeOver()]) : (await Promise.all([takeOver(), write()])).reverse();
      expect((seen as Uint8Array | undefined)?.[0] === round).toBe(written);
    }
  });

  test("units with travellers or transfers and no living host are neglected", async () => {
    const { store } = await open();
    await (await runZone(store, "road")).commit({ entities: [creature(1, { hasJourney: true })] });
    await (await runZone(store, "Idle")).commit({
      entities: [creature(2)],
      transfers: [{ id: "p", to: "Zoo", entities: [], contents: bytes() }],
    });
    expect(await store.neglectedUnits()).toEqual(["Zoo"]);
    await store.heartbeat(beat("host", { ttlMs: 0 }));
    expect(await store.neglectedUnits()).toEqual(["Zoo", "road"]);
  });

  test("a unit whose host died with a reservation open is neglected, until its next epoch ends that", async () => {
    const { store } = await open();
    await (await runZone(store, "hills")).commit({ reservations: [{ id: "r", to: "vale" }] });
    await store.heartbeat(beat("host", { ttlMs: 0 }));
    expect(await store.neglectedUnits()).toEqual(["hills"]);
    await store.retireHost("host");
    expect([await store.neglectedUnits(), (await store.readInbox("vale")).reservations]).toEqual([[], []]);
  });

  test("callers at the same moment get their own ids and sessions, and one secret and one lockout", async () => {
    const { store } = await open();
    const blocks = (await times(20, () => store.takeIds(10))).sort((a, b) => a.next - b.next);
    expect(blocks).toEqual(blocks.map((_, index) => ({ next: index * 10 + 1, end: index * 10 + 11 })));
    expect(new Set(await times(20, () => store.beginSession("ann"))).size).toBe(20);
    expect(await store.readAccount("ann")).toStrictEqual({ session: 20 });
    expect(new Set((await times(20, (index) => store.keepFirst("secret", bytes(index)))).map(String)).size).toBe(1);
    const lockouts = await times(20, (index) => store.lockOut("ann", "cave", `run ${index}`, 600_000));
    expect(lockouts).toEqual(lockouts.map(() => lockouts[0]));
  });

  test("a lockout holds until it ends", async () => {
    const { store, pass } = await open();
    await store.lockOut("ann", "cave", "old", 20);
    await pass(40);
    expect([await store.lockoutsOf("ann"), await store.lockoutsTo("cave", "old")]).toEqual([[], []]);
    const lockout = await store.lockOut("ann", "cave", "new", 600_000);
    expect(lockout).toEqual({ account: "ann", map: "cave", instance: "new", untilMs: expect.any(Number) });
    await store.heartbeat(beat("host"));
    expect([await store.lockoutsOf("ann"), await store.lockoutsTo("cave", "new")]).toEqual([[lockout], [lockout]]);
  });

  test("surveys are read from a revision on, with the values that are new, and an old lease writes none", async () => {
    const { store } = await open();
    await store.heartbeat(beat("host"));
    await store.place("town");
    const [old, lease] = [await store.acquire("town", "host"), await store.acquire("town", "host")];
    const survey = { map: "town", mover: "walker", stale: false };
    await store.keepSurvey({ ...survey, value: bytes(1) });
    const [first] = await store.surveysSince(0);
    await store.writeAs(lease, "keepSurvey", [{ ...survey, stale: true }]);
    await store.writeAs(old, "keepSurvey", [{ ...survey, value: bytes(2) }]);
    await times(5, (index) => store.keepSurvey({ ...survey, map: `cave ${index}`, value: bytes(index) }));
    const [town, ...caves] = await store.surveysSince(first.revision);
    expect(town).toMatchObject({ map: "town", stale: true, value: undefined, checkedAtMs: expect.any(Number) });
    expect(new Set(caves.map(({ revision }) => revision)).size).toBe(5);
    expect((await store.surveysSince(0))[0].value).toEqual(bytes(1));
  });

  test("a unit's other writes hold only in its own epoch", async () => {
    const { store } = await open();
    const [old, current] = [await runZone(store, "town"), await runZone(store, "town")];
    const lost: string[] = [];
    const stale = fence(store, old.lease, () => lost.push("old"));
    void stale.takeIds(10);
    void stale.lockOut("ann", "cave", "stale", 600_000);
    void stale.putBan({ account: "ann", reason: "stale", by: "zone town" }, undefined);
    await expect.poll(() => lost).toEqual(["old", "old", "old"]);
    const fresh = fence(store, current.lease, () => lost.push("current"));
    expect(await fresh.takeIds(10)).toEqual({ next: 1, end: 11 });
    expect(await fresh.lockOut("ann", "cave", "fresh", 600_000)).toMatchObject({ instance: "fresh" });
    expect([await fresh.listBans(), lost.length]).toEqual([[], 3]);
  });

  test("a lease goes to the heir that is named, unless that takes none", async () => {
    const { store } = await open();
    const [town, cave, wood] = [
      await runZone(store, "town"),
      await runZone(store, "cave"),
      await runZone(store, "wood"),
    ];
    await store.heartbeat(beat("heir", { load: 1 }));
    await store.heartbeat(beat("draining", { draining: true }));
    await store.release(town.lease, "heir");
    await store.release(cave.lease, "draining");
    await store.release({ ...wood.lease, epoch: wood.lease.epoch - 1 }, "heir");
    const unitsOf = async (host: string) => (await store.heartbeat(beat(host))).map(({ unit }) => unit);
    expect([await unitsOf("heir"), await unitsOf("draining"), await unitsOf("host")]).toEqual([["town"], [], ["wood"]]);
    expect(await town.commit({})).toBe(false);
  });

  test("accounts that are read at once each get their own", async () => {
    const { store } = await open();
    const { commit } = await runZone(store, "town");
    const characters = AWKWARD_TEXTS.map((account, i) => ({ account, id: i + 1 }));
    await commit({ entities: characters.map(({ id }) => creature(id)), characters });
    await store.beginSession("a");
    await store.putBan({ account: "A", reason: "shouting", by: "owner" }, undefined);
    const read = await Promise.all([...AWKWARD_TEXTS, "nobody", "a"].map((account) => store.readAccount(account)));
    expect(read.map(({ character, session, ban }) => [character?.id, session, ban?.reason])).toEqual([
      ...characters.map(({ account, id }) => [id, Number(account === "a"), account === "A" ? "shouting" : undefined]),
      [undefined, 0, undefined],
      [AWKWARD_TEXTS.indexOf("a") + 1, 1, undefined],
    ]);
  });

  test("closing finishes the calls that were made, and refuses later ones", async () => {
    const { store } = await open();
    const [block] = await Promise.all([store.takeIds(1), store.close(), store.close()]);
    expect(block.next).toBe(1);
    await expect(store.takeIds(1)).rejects.toMatchObject({ code: "store-closed" });
  });
}
