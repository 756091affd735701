import { expect, test } from "vitest";
import { Terrain } from "../../src/index.ts";
import { flat, START, steppedWorld } from "../support/stepped-world.ts";

const door = (map) => ({ name: "door", x: 10, y: 4, width: 2, height: 3, portal: { map } });
const GOAL = { map: "cave", x: 9.5, y: 9.5 };

async function endsOf(world) {
  await world.until(async () => (await world.store.journeyEndsOf("ann", 0)).length > 0);
  await world.pass(1000);
  return world.store.journeyEndsOf("ann", 0);
}

test.each([3000, 14_000])("a traveller waits at a portal whose map takes %i ms to load", async (loadMs) => {
  const load = () => new Promise((resolve) => world.clock.after(loadMs, () => resolve(flat()())));
  const world = await steppedWorld({ maps: { town: { portals: [door("cave")] }, cave: { load } } });
  world.zones.town.spawn("mule", { at: START, owner: "ann" }).travelTo(GOAL);
  expect(await endsOf(world)).toMatchObject([{ map: "cave", reason: "arrived" }]);
});

test("a journey whose waypoint turns out to lie beyond the next map's edge ends there as no-route", async () => {
  const world = await steppedWorld({ maps: { town: { portals: [door("cave")] }, cave: {} } });
  world.zones.town.spawn("mule", { at: START, owner: "ann" }).travelTo([GOAL, { ...GOAL, x: 500 }]);
  expect(await endsOf(world)).toMatchObject([{ map: "cave", reason: "no-route", at: { x: 9.5, y: 9.5 } }]);
});

test("a player whose mount goes through a portal is given the character again", async () => {
  const world = await steppedWorld({ maps: { town: { portals: [door("cave")] }, cave: {} } });
  const mule = world.zones.town.spawn("mule", { at: START, owner: "ann" });
  const { client, id } = await world.logIn("ann");
  client.control(mule.id);
  await world.until(() => client.me?.id === mule.id);
  client.me.travelTo({ x: 11, y: 5.5 });
  await world.until(() => client.me?.id === id);
  expect(mule.removed).toBe(true);
});

test("a portal to an instanced map leaves a creature without an owner to go its way", async () => {
  const world = await steppedWorld({ maps: { town: { portals: [door("cave")] }, cave: { instanced: {} } } });
  const wolf = world.zones.town.spawn("wolf", { at: START });
  const order = wolf.travelTo([11, 20].map((x) => ({ x, y: 5.5 })));
  expect(await world.settle(order.done)).toMatchObject({ reason: "arrived", at: { x: 20 } });
  expect(world.logged).toEqual([]);
});

const broken = () => {
  throw new Error("The roof has fallen in.");
};

test.each([
  ["out-of-bounds", "beyond the edge", { map: "cave", x: 500, y: 5 }, {}],
  ["unavailable", "cannot be reached just now", { map: "cave" }, { load: broken }],
])("a portal that is refused as %s tells the game and the viewer", async (reason, notice, portal, cave) => {
  const world = await steppedWorld({ maps: { town: { portals: [{ ...door("cave"), portal }] }, cave } });
  const [refusals, notices] = [[], []];
  world.zones.town.on("portal-refused", ({ entity, ...refusal }) => refusals.push({ id: entity.id, ...refusal }));
  const { client, id } = await world.logIn("ann");
  client.onMessage("viewer/notice", (text) => notices.push(text));
  client.send("viewer/look", {});
  client.me.travelTo({ x: 11, y: 5.5 });
  await world.until(() => notices.length > 0);
  await world.pass(2000);
  expect([refusals, notices]).toEqual([[{ id, area: "door", reason }], [expect.stringContaining(notice)]]);
  expect(world.whereIs(id)).toEqual(["town"]);
});

test("a wagon that follows its owner through a portal comes after, with its rider", async () => {
  const world = await steppedWorld({ maps: { town: { portals: [door("cave")] }, cave: {} } });
  const { town } = world.zones;
  const mule = town.spawn("mule", { at: START, owner: "ann" });
  const wagon = town.spawn("mule", { at: { x: 5.5, y: 14.5 }, owner: "ann", carries: Terrain.flat(3, 2) });
  const rider = town.spawn("wolf", { at: { x: 5.5, y: 14.5 } });
  wagon.follow(mule, { within: 12 });
  mule.travelTo({ x: 11, y: 5.5 });
  await world.pass(5000);
  expect([mule, wagon, rider].map(({ id }) => world.whereIs(id))).toEqual([["cave"], ["cave"], ["cave"]]);
  expect([world.zones.cave.entity(rider.id).aboard?.id, world.logged]).toEqual([wagon.id, []]);
});
