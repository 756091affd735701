import { expect, test } from "vitest";
import { Terrain } from "../../src/index.ts";
import { flat, START, steppedWorld } from "../support/stepped-world.ts";

async function dungeonWorld(instanced = {}, rest = {}) {
  const dungeon = { instanced, onCreate: (zone) => zone.spawn("wolf", { at: START }), ...rest };
  // Few ticks, so that minutes pass quickly.
  const game = { tickRate: 4, maps: { town: {}, dungeon } };
  const world = await steppedWorld(game);
  const mule = (owner, group) => world.zones.town.spawn("mule", { at: START, owner, data: { group } }).id;
  /** Gives where it is afterwards, or the refusal. */
  const send = async (id, map, instance) => {
    const { reason } = await world.settle(world.zones[world.whereIs(id)[0]].entity(id).transfer({ map, instance }));
    await world.until(() => world.whereIs(id).length > 0);
    return reason ?? world.whereIs(id)[0];
  };
  const wolvesIn = (instance) => world.zones[`dungeon#${instance}`].entities("wolf");
  return { world, game, mule, send, wolvesIn };
}

const byGroup = { of: (entity) => entity.data.group };

test("a group shares an instance, one without a group has its own, and edits stay in theirs", async () => {
  const { world, mule, send } = await dungeonWorld(byGroup);
  expect(await send(mule("ann", "reds"), "dungeon")).toBe("dungeon#reds");
  expect(await send(mule("bob", "reds"), "dungeon")).toBe("dungeon#reds");
  world.zones["dungeon#reds"].terrain.setBlocked(9, 9, true);
  expect(await send(mule("cy"), "dungeon")).toBe("dungeon#cy");
  expect([world.starts["dungeon#reds"], world.zones["dungeon#cy"].terrain.isBlocked(9, 9)]).toEqual([1, false]);
});

test("a lockout holds an account to its instance across a restart, until it ends", async () => {
  const { world, game, mule, send } = await dungeonWorld({ ...byGroup, lockoutMs: 30_000 });
  await send(mule("ann", "reds"), "dungeon");
  await world.kill();
  await world.start(game);
  expect(await send(mule("ann", "blues"), "dungeon")).toBe("dungeon#reds");
  expect(await send(mule("ann"), "dungeon", "blues")).toBe("locked-out");
  expect(await world.settle(world.realm.reset("dungeon", "reds"))).toBe("locked");
  await world.pass(30_000);
  expect(await send(mule("ann", "blues"), "dungeon")).toBe("dungeon#blues");
});

test("the game can lock an account out itself", async () => {
  const { world, mule, send } = await dungeonWorld(byGroup);
  await send(mule("ann", "reds"), "dungeon");
  await world.settle(world.realm.lockOut("bob", 60_000));
  expect(await send(mule("bob", "blues"), "dungeon")).toBe("dungeon#reds");
});

test("a reset waits for players to leave, makes the instance anew, and keeps what is owned", async () => {
  const { world, mule, send, wolvesIn } = await dungeonWorld();
  const { realm } = world;
  const [ann, pet] = [await world.logIn("ann"), mule("ann")];
  for (const id of [ann.id, pet]) await send(id, "dungeon");
  const [wolf] = wolvesIn("ann");
  world.zones["dungeon#ann"].terrain.setBlocked(9, 9, true);
  expect(await world.settle(realm.reset("dungeon", "ann"))).toBe("occupied");
  ann.leave();
  await world.pass(1000);
  expect(await world.settle(realm.reset("dungeon", "ann"))).toBe("reset");
  expect((await world.logIn("ann")).id).toBe(ann.id);
  expect(wolvesIn("ann").map(({ id }) => id === wolf.id)).toEqual([false]);
  expect([world.whereIs(pet), world.zones["dungeon#ann"].terrain.isBlocked(9, 9)]).toEqual([["dungeon#ann"], false]);
});

test.each([
  ["loaded", 600_000],
  ["unloaded", 2000],
])(
  "an instance that expires while %s is new at the next visit, and does not run until then",
  async (_, unloadAfterMs) => {
    const { world, mule, send, wolvesIn } = await dungeonWorld({ resetAfterMs: 10_000 }, { unloadAfterMs });
    await send(mule("ann"), "dungeon");
    wolvesIn("ann")[0].remove();
    await world.pass(40_000);
    expect([world.stateOf("dungeon#ann"), world.starts["dungeon#ann"]]).toEqual([undefined, 1]);
    await send(mule("ann"), "dungeon");
    expect(wolvesIn("ann")).toHaveLength(1);
  },
);

test("an instance unloads after ten minutes empty, and comes back as it was left", async () => {
  const { world, mule, send, wolvesIn } = await dungeonWorld();
  await send(mule("ann"), "dungeon");
  wolvesIn("ann")[0].data.wounds = 2;
  await world.pass(595_000);
  expect(world.stateOf("dungeon#ann")).toBe("running");
  await world.pass(10_000);
  expect([world.stateOf("dungeon#ann"), world.stateOf("town")]).toEqual([undefined, "running"]);
  await send(mule("ann"), "dungeon");
  expect(wolvesIn("ann")).toMatchObject([{ data: { wounds: 2 } }]);
});

test("a player or a journey keeps a zone loaded, and a journey has it start at boot", async () => {
  const { world, game, mule, send } = await dungeonWorld({}, { unloadAfterMs: 2000, load: flat(200) });
  const [bob, id] = [await world.logIn("bob"), mule("ann")];
  for (const each of [bob.id, id]) await send(each, "dungeon");
  world.zones["dungeon#ann"].entity(id).travelTo({ x: 190.5, y: 190.5 });
  await world.pass(8000);
  expect([world.starts["dungeon#ann"], world.stateOf("dungeon#bob")]).toEqual([1, "running"]);
  await world.kill();
  await (await world.start(game)).pass(100);
  expect([world.stateOf("dungeon#ann"), world.stateOf("dungeon#bob")]).toEqual(["running", undefined]);
  await world.until(() => world.stateOf("dungeon#ann") === undefined);
  expect(await world.store.findEntity(id)).toMatchObject({ x: 190.5, y: 190.5, hasJourney: false });
});

test("a carrier goes to the instance that its owner is bound to, and binds all aboard or is refused for them", async () => {
  const { world, mule, send } = await dungeonWorld({ ...byGroup, lockoutMs: 60_000 });
  const { town } = world.zones;
  await send(mule("ann", "reds"), "dungeon");
  await send(mule("bob", "blues"), "dungeon");
  const castle = town.spawn("castle", { at: START, owner: "ann", carries: Terrain.flat(5, 5) });
  const relocate = (instance) => castle.relocate({ map: "dungeon", instance, x: 30, y: 30 });
  const refused = { moved: false, reason: "locked-out" };
  expect(await world.settle(relocate("greens"))).toEqual(refused);

  const [bob] = [await world.logIn("bob"), mule("cy")];
  expect(await world.settle(relocate())).toEqual(refused);
  bob.leave();
  await world.pass(1000);
  expect([await world.settle(relocate()), await world.store.lockoutsOf("cy")]).toEqual([refused, []]);

  await world.logIn("bob");
  town.entity(bob.id).teleport({ x: 40.5, y: 40.5 });
  const moving = relocate();
  // Someone boards at the last moment, when the others are bound already.
  await world.until(async () => (await world.store.lockoutsOf("cy")).length > 0);
  const late = mule("di");
  expect(await world.settle(moving)).toEqual({ moved: true });
  await world.pass(1000);
  expect([castle.id, late].flatMap((id) => world.whereIs(id))).toEqual(["dungeon#reds", "dungeon#reds"]);
  for (const account of ["cy", "di"])
    expect(await world.store.lockoutsOf(account)).toMatchObject([{ instance: "reds" }]);
});

test("instances that expired and that nobody visits again are wiped without being started", async () => {
  const { world, game, mule, send } = await dungeonWorld({ resetAfterMs: 3_600_000 });
  const owners = Array.from({ length: 22 }, (_, i) => `owner ${i}`);
  for (const id of owners.map((owner) => mule(owner))) {
    await send(id, "dungeon");
    await send(id, "town");
  }
  const kept = async () =>
    (await Promise.all(owners.map((owner) => world.store.readHeader(`dungeon#${owner}`)))).filter(Boolean);
  for (const [hours, left] of [
    [24, 22],
    [2, 0],
  ]) {
    await world.settle(world.node.close());
    await world.kill();
    await world.pass(hours * 3_600_000);
    await world.start(game);
    await world.pass(5000);
    expect(await kept()).toHaveLength(left);
  }
  expect(world.starts["dungeon#owner 0"]).toBe(1);
});
