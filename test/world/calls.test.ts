import { expect, test } from "vitest";
import { WayfareError } from "../../src/base/errors.ts";
import { copyData, decodeData, encodeData } from "../../src/base/plain-data.ts";
import { launchHere } from "../../src/server/runtime/launch-here.ts";
import { follow, steppedWorld } from "../support/stepped-world.ts";

const list = { state: () => [], on: { put: ({ state }, coin) => state.push(coin), read: ({ state }) => state } };

/** A coin goes from the town to the bank, the vault, a tracker, and an instance that nobody has visited. */
function passing(next) {
  const put = (context, coin) => {
    context.state.push(coin);
    next(context, coin);
  };
  return { ...list, on: { ...list.on, put } };
}
const CHAIN = {
  maps: { town: {}, mine: { instanced: {} } },
  services: {
    bank: passing(({ call }, coin) => call("vault", "put", coin)),
    vault: passing(({ track }, coin) => track("ann", "put", coin)),
  },
  tracker: passing(({ callZone }, coin) => callZone({ map: "mine", instance: "ann" }, "put", coin)),
  onCall: { put: ({ zone }, coin) => Object.assign(zone.data, { coins: [...(zone.data.coins ?? []), coin] }) },
};

test.each([1, 2])("every coin that was paid arrives once and in order, through kills (seed %i)", async (seed) => {
  const world = await steppedWorld(CHAIN);
  let state = seed;
  const next = (below) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % below;
  };
  const { commit } = world.store;
  for (let kills = 0; kills < 8; kills++) {
    const [{ town }, realm] = [world.zones, world.realms.town];
    town.data.paid ??= 0;
    town.every(50, () => realm.call("bank", "put", ++town.data.paid));
    // One link of the chain cannot store for a while before the kill, as with a slow disk.
    const stuck = ["town", "#service/bank", "#service/vault", "#trackers", "mine"][next(5)];
    await world.pass(50 + next(1500));
    world.store.commit = (lease, writes) =>
      lease.unit.startsWith(stuck) ? new Promise(() => {}) : commit(lease, writes);
    await world.pass(next(400));
    await world.kill();
    world.store.commit = commit;
    await world.start(CHAIN);
  }
  await world.pass(5000);
  const paid = Array.from({ length: world.zones.town.data.paid }, (_, i) => i + 1);
  const realm = world.realms.town;
  const lists = [realm.call("bank", "read"), realm.call("vault", "read"), realm.track("ann", "read")];
  expect(paid.length).toBeGreaterThan(20);
  expect(await world.settle(Promise.all(lists))).toEqual([paid, paid, paid]);
  expect([[...world.zones["mine#ann"].data.coins], world.logged]).toEqual([paid, []]);
});

test("a call whose answer is late is not rejected, and more calls than one reading holds keep their order", async () => {
  const world = await steppedWorld({ tickRate: 2, maps: { town: {} }, services: { bank: list } });
  const calls = Array.from({ length: 1100 }, (_, i) => world.realm.call("bank", "put", i));
  const first = follow(calls[0]);
  const { commit } = world.store;
  world.store.commit = (lease, writes) =>
    lease.unit === "town" ? commit(lease, writes) : Promise.reject(new WayfareError("store-full", "No room."));
  await world.pass(25_000);
  expect(first.settled).toBe(false);
  world.store.commit = commit;
  expect(await world.settle(Promise.all(calls))).toEqual(calls.map((_, i) => i + 1));
});

test("dates, maps, sets, bigints and odd text pass through calls and states unchanged", async () => {
  const odd = [new Date(5), new Map([[1, new Set([2n ** 70n])]]), -0, undefined, "\ufeffa\0\ud800", { a: undefined }];
  const world = await steppedWorld(CHAIN);
  await world.settle(world.realms.town.call("bank", "put", odd));
  await world.kill();
  await world.start(CHAIN);
  await world.pass(5000);
  const { town } = world.realms;
  const lists = await world.settle(Promise.all([town.call("vault", "read"), town.track("ann", "read")]));
  expect([...lists, copyData(world.zones["mine#ann"].data.coins)]).toStrictEqual([[odd], [odd], [odd]]);
});

test("a handler that throws makes no call", async () => {
  const bank = passing(({ call }, coin) => {
    call("vault", "put", coin);
    if (coin === "bad") call("vault", "missing");
  });
  const world = await steppedWorld({ maps: { town: {} }, services: { bank, vault: list } });
  const { realm } = world;
  await expect(world.settle(realm.call("bank", "put", "bad"))).rejects.toMatchObject({ code: "handler-failed" });
  await world.settle(realm.call("bank", "put", "good"));
  expect(await world.settle(realm.call("vault", "read"))).toEqual(["good"]);
});

test("a call that ends its worker twice is refused, and those behind it run", async () => {
  let run = { stop(_save) {} };
  const hang = () => run.stop(false);
  const world = await steppedWorld({ maps: { town: {} }, tracker: { ...list, on: { ...list.on, hang } } });
  const [unit, host] = ["#trackers/99", "node-1"];
  const call = (name) => ({ id: name, to: unit, contents: encodeData({ name, account: "ann", awaited: true }) });
  await world.store.place(unit);
  await world.store.commit(await world.store.acquire(unit, host), { number: 1, calls: [call("hang"), call("put")] });
  for (const ends of [true, false]) {
    const events = [];
    run = launchHere(world.platform)(await world.store.acquire(unit, host), ({ type }) => events.push(type), true);
    await world.pass(10);
    expect(events.includes("end")).toBe(ends);
  }
  const outcomes = await Promise.all(["hang", "put"].map(world.store.findCommand));
  expect(outcomes.map(decodeData)).toMatchObject([{ failure: { code: "handler-failed" } }, { value: 1 }]);
});

test("a write that can never be stored fails its zone at once, by name, and nothing of it is acknowledged", async () => {
  const world = await steppedWorld({ maps: { town: {} } });
  const { commit } = world.store;
  const wolf = world.zones.town.spawn("wolf", { at: { x: 3, y: 3 } });
  world.store.commit = (lease, writes) =>
    commit(lease, { ...writes, entities: writes.entities?.map((row) => ({ ...row, x: NaN })) });
  const saved = follow(world.zones.town.saved());
  await world.pass(2000);
  expect(world.logged.join("\n")).toMatch(new RegExp(`entities with id ${wolf.id} cannot be stored`));
  expect([saved.settled, world.starts.town, world.stateOf("town")]).toEqual([false, 2, "running"]);
});
