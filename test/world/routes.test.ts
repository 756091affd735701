import { expect, test } from "vitest";
import { distance } from "../../src/base/point.ts";
import { Random } from "../../src/base/random.ts";
import { createRoads, Terrain } from "../../src/index.ts";
import { flat, START, steppedWorld } from "../support/stepped-world.ts";

const WIDTH = 12;
const KINDS = {
  player: { speed: 20 },
  mule: { speed: 20 },
  ogre: { speed: 20, radius: 0.9 },
  pawn: { speed: 20, movement: "tiles-4" },
  castle: { speed: 0 },
};
const centre = (x, y) => ({ x: x + 0.5, y: y + 0.5 });
const inRoom = (map, room) => ({ map, ...centre(WIDTH * room + 5, 9) });
const rooms =
  (count, cellSize = 1) =>
  () => ({
    terrain: Terrain.fromFunction(
      { x: 0, y: 0, width: count * WIDTH, height: 12 },
      (x) => ({ blocked: x % WIDTH >= WIDTH - 1 }),
      { cellSize },
    ),
  });
/** The nth door of a room. */
const door = (room, n, to, more = {}) => ({
  name: "door",
  x: WIDTH * room + 1 + 3 * (n % 3),
  y: 1 + 3 * Math.floor(n / 3),
  width: 2,
  height: 2,
  portal: to,
  ...more,
});
function counting(loads, maps) {
  const counted =
    (name, { load = flat() }) =>
    () => {
      loads.push(name);
      return load();
    };
  return Object.fromEntries(Object.entries(maps).map(([name, map]) => [name, { ...map, load: counted(name, map) }]));
}

async function send(world, entity, to, options) {
  const before = (await world.store.journeyEndsOf(entity.owner, 0)).length;
  entity.travelTo(to, options);
  await world.until(async () => (await world.store.journeyEndsOf(entity.owner, before)).length > 0);
  return (await world.store.journeyEndsOf(entity.owner, before))[0];
}

const spawn = (world, kind = "mule", owner = "ann", map = "a") =>
  world.zones[map].spawn(kind, { at: centre(5, 9), owner });

async function preview(world, entity, waypoints) {
  await world.settle(world.zones.a.saved());
  return world.settle(world.node.access.preview(entity.owner, entity.id, { waypoints }, new AbortController().signal));
}

async function restart(world, game) {
  await world.pass(2000);
  await world.kill();
  await world.pass(100);
  return world.start(game);
}

test.each([1, 2, 3, 4, 5, 6])(
  "journeys reach just the rooms that one-way doors lead to, for their kind (seed %i)",
  async (seed) => {
    const random = new Random(seed);
    const below = (count) => Math.floor(random.next() * count);
    const [names, kind] = [["a", "b", "c", "d"], ["mule", "ogre", "pawn"][seed % 3]];
    const all = names.flatMap((map) => [0, 1, 2].map((room) => ({ map, room, leads: [] })));
    const portals = Object.fromEntries(names.map((map) => [map, []]));
    for (const from of all) {
      for (let n = 0, count = from === all[0] ? 3 : 1 + below(3); n < count; n++) {
        const [to, shut] = [all[below(all.length)], below(6) === 0];
        const place = below(2) ? inRoom(to.map, to.room) : { map: to.map, area: `hall ${to.room}` };
        portals[from.map].push(door(from.room, n, place, { kinds: shut ? ["player"] : undefined }));
        if (!shut) from.leads.push(to);
      }
    }
    const reached = new Set([all[0]]);
    for (const { leads } of reached) for (const to of leads) reached.add(to);
    const define = (map, i) => ({
      load: rooms(3, kind !== "pawn" && i === 2 ? 0.5 : 1),
      portals: [portals[map], () => portals[map], []][(i + seed) % 3],
      onStart(zone) {
        for (const room of [0, 1, 2]) zone.addArea({ name: `hall ${room}`, ...inRoom(map, room), radius: 1 });
        if ((i + seed) % 3 === 2) for (const portal of portals[map]) zone.addArea(portal);
      },
    });
    const world = await steppedWorld({
      kinds: { player: KINDS.player, [kind]: KINDS[kind] },
      maps: Object.fromEntries(names.map((map, i) => [map, define(map, i)])),
    });
    const goals = all.slice(1).map(({ map, room }) => inRoom(map, room));
    const travellers = goals.map((_, i) => spawn(world, kind, `owner ${i}`));
    const home = { x: travellers[0].x, y: travellers[0].y };
    const previews = [];
    for (const goal of goals) previews.push(await preview(world, travellers[0], [goal]));
    for (const [i, traveller] of travellers.entries()) traveller.travelTo(goals[i]);
    for (const [i, goal] of goals.entries()) {
      await world.until(async () => (await world.store.journeyEndsOf(`owner ${i}`, 0)).length > 0);
      const [{ reason, map, at }] = await world.store.journeyEndsOf(`owner ${i}`, 0);
      const [expected, end] = reached.has(all[i + 1])
        ? [["found", "arrived", goal.map], goal]
        : [["no-route", "no-route", "a"], home];
      expect([previews[i].status, reason, map]).toEqual(expected);
      expect([distance(at, end), distance(previews[i].points.at(-1), end)]).toEqual([0, 0]);
    }
    expect(world.logged).toEqual([]);
  },
);

/** a → b → c, and many more maps off a. Only the second room of b has the door on. */
const chain = (b = {}) => ({
  a: { load: rooms(1), portals: [door(0, 0, inRoom("b", 0)), door(0, 1, { map: "far" })] },
  b: { load: rooms(2), portals: () => [door(1, 0, inRoom("c", 0))], ...b },
  c: { load: rooms(1) },
  far: {},
});
const OPEN = () => ({ terrain: Terrain.flat(2 * WIDTH, 12) });

test("what was learnt outlasts a restart, so that planning loads nothing, and maps that were only looked at are unloaded", async () => {
  const loads = [];
  const game = { kinds: KINDS, maps: counting(loads, chain({ load: OPEN })) };
  const world = await steppedWorld(game);
  const { id } = spawn(world);
  expect((await preview(world, world.zones.a.entity(id), [inRoom("c", 0)])).status).toBe("found");
  await world.pass(8000);
  expect(["b", "c", "far"].map((map) => world.stateOf(map))).toEqual([undefined, undefined, undefined]);
  await restart(world, game);
  loads.length = 0;
  expect((await preview(world, world.zones.a.entity(id), [inRoom("c", 0)])).status).toBe("found");
  expect(loads).toEqual([]);
  expect(await send(world, world.zones.a.entity(id), inRoom("c", 0))).toMatchObject({ reason: "arrived" });
  expect(loads).toEqual(["b", "c"]);
});

test.each([true, false])("a map whose file has changed is learnt again (opened: %s)", async (opened) => {
  let isOpen = !opened;
  const loads = [];
  const game = { kinds: KINDS, maps: counting(loads, chain({ load: () => (isOpen ? OPEN : rooms(2))() })) };
  const world = await steppedWorld(game);
  await preview(world, spawn(world), [inRoom("c", 0)]);
  isOpen = opened;
  await restart(world, game);
  expect(await send(world, spawn(world), inRoom("c", 0))).toMatchObject(
    opened ? { reason: "arrived" } : { reason: "no-route", map: "b" },
  );
  if (opened) return;
  expect(await send(world, spawn(world), inRoom("c", 0))).toMatchObject({ reason: "no-route", map: "a" });
  await world.pass(8000);
  loads.length = 0;
  await send(world, spawn(world), inRoom("c", 0));
  expect(loads).toEqual([]);
});

test("an edit of another map counts at once, and after that map is unloaded", async () => {
  const world = await steppedWorld({ kinds: KINDS, maps: chain({ unloadAfterMs: 3000 }) });
  const tryIt = () => send(world, spawn(world), inRoom("c", 0));
  expect(await tryIt()).toMatchObject({ reason: "no-route", map: "a" });
  world.zones.b.terrain.setBlocked(WIDTH - 1, 5, false);
  await world.pass(100);
  expect(await tryIt()).toMatchObject({ reason: "arrived" });
  world.zones.b.terrain.setCell(WIDTH - 1, 5, { door: "locked" });
  await world.until(() => !world.stateOf("b"));
  expect(await tryIt()).toMatchObject({ reason: "no-route", map: "a" });
});

test("a traveller whose door is walled up on the way takes another", async () => {
  const maps = chain({ load: OPEN, portals: [door(1, 0, inRoom("c", 0)), door(0, 0, { map: "far" })] });
  const world = await steppedWorld({ kinds: KINDS, maps: { ...maps, far: { portals: [door(4, 0, inRoom("c", 0))] } } });
  const mule = spawn(world);
  const end = send(world, mule, inRoom("c", 0));
  world.zones.a.on("area-enter", () => {
    for (let y = 0; y < 12; y++) world.zones.b.terrain.setBlocked(WIDTH - 1, y, true);
  });
  expect(await end).toMatchObject({ reason: "arrived", map: "c" });
});

test("the preview, the way ahead and the estimate cover every map and waypoint", async () => {
  const maze = () => ({
    terrain: Terrain.fromFunction({ x: 0, y: 0, width: 24, height: 90 }, (x, y) => ({
      walls: x === 10 && y < 80 ? ["east"] : [],
    })),
  });
  const maps = chain({ load: maze });
  maps.c.portals = [door(0, 0, inRoom("a", 0))];
  const world = await steppedWorld({ kinds: { ...KINDS, mule: { speed: 5 } }, maps });
  const mule = spawn(world);
  const waypoints = [{ map: "a", ...centre(9, 9) }, inRoom("c", 0), { map: "a", ...centre(2, 9) }];
  const shown = await preview(world, mule, waypoints);
  const beganMs = world.clock.nowMs();
  mule.travelTo(waypoints);
  await world.pass(300);
  const { ahead, etaMs } = mule.journey;
  await world.until(async () => (await world.store.journeyEndsOf("ann", 0)).length > 0);
  for (const [points, estimate] of [
    [shown.points, shown.etaMs],
    [ahead, etaMs],
  ]) {
    expect(points.filter(({ via }) => via).map(({ map }) => map)).toEqual(["b", "c", "a"]);
    expect(Math.max(...points.map(({ y }) => y))).toBeGreaterThan(80);
    expect(points.at(-1)).toEqual(waypoints[2]);
    expect(estimate / (world.clock.nowMs() - beganMs)).toBeCloseTo(1, 1);
  }
});

test.each(["a", "b"])("a preview shows no way to a goal at sea on the large map %s", async (map) => {
  const roads = createRoads({
    nodes: [5, 400].map((x) => ({ id: `${x}`, ...centre(x, 9) })),
    edges: [{ id: "road", from: "5", to: "400", kind: "road" }],
  });
  const load = () => ({
    roads,
    terrain: Terrain.fromFunction({ x: 0, y: 0, width: 640, height: 640 }, (x) =>
      x > 420 ? { height: -5, water: 5 } : {},
    ),
  });
  const world = await steppedWorld({
    kinds: KINDS,
    maps: { a: { load, portals: [door(0, 0, inRoom("b", 0))] }, b: { load } },
  });
  const mule = spawn(world);
  const statuses = [];
  for (const x of [410, 440]) statuses.push((await preview(world, mule, [{ map, ...centre(x, 9) }])).status);
  expect(statuses).toEqual(["found", "no-route"]);
});

test("no way leads through an instance that the traveller is locked out of, or has none of", async () => {
  const maps = {
    a: { load: rooms(1), portals: [door(0, 0, { map: "b", instance: "raid" })] },
    b: { load: rooms(1), instanced: {}, portals: () => [door(0, 0, inRoom("c", 0))] },
    c: { load: rooms(1), portals: [door(0, 0, { map: "b" })] },
  };
  const world = await steppedWorld({ kinds: KINDS, maps });
  await world.store.lockOut("bo", "b", "other", 1e6);
  expect((await preview(world, spawn(world, "mule", "bo"), [inRoom("c", 0)])).status).toBe("no-route");
  expect(await send(world, spawn(world), inRoom("c", 0))).toMatchObject({ reason: "arrived" });
  const stray = world.zones.c.spawn("mule", { at: centre(5, 9) });
  expect(await world.settle(stray.travelTo(inRoom("b", 0)).done)).toMatchObject({
    reason: "no-route",
    at: centre(5, 9),
  });
  expect(Object.keys(world.starts).filter((unit) => unit.startsWith("b"))).toEqual(["b#raid"]);
});

test("with nearest, a goal in a sealed room of another map is approached", async () => {
  const world = await steppedWorld({ kinds: KINDS, maps: chain() });
  const { reason, map, at } = await send(world, spawn(world), inRoom("b", 1), { nearest: true });
  expect([reason, map, Math.floor(at.x)]).toEqual(["nearest", "b", WIDTH - 2]);
});

test("a map that cannot be loaded leaves a journey stuck, and never refused", async () => {
  const load = () => Promise.reject(new Error("The file is gone."));
  const world = await steppedWorld({ kinds: KINDS, travel: { stuckAfterMs: 3000 }, maps: chain({ load }) });
  expect(await send(world, spawn(world), inRoom("c", 0))).toMatchObject({ reason: "stuck", map: "a" });
});

const ring = () => ({
  a: { load: rooms(2), portals: [door(0, 0, inRoom("b", 0))] },
  b: { load: rooms(1), portals: [door(0, 0, inRoom("c", 0))] },
  c: { load: rooms(1), portals: [door(0, 0, inRoom("a", 1))] },
});

test.each([
  ["two maps on", inRoom("c", 0), "arrived"],
  ["where it lands", inRoom("b", 0), "arrived"],
  ["back on its own map", centre(WIDTH + 2, 9), "arrived"],
  ["in a portal", { map: "b", ...centre(1, 1) }, "arrived"],
  ["beyond the last map's edge", [inRoom("b", 0), { map: "b", x: 500, y: 5 }], "no-route"],
])("a client's promise ends as the journey does, with a goal %s", async (_, to, reason) => {
  const world = await steppedWorld({ kinds: KINDS, maps: ring() });
  const mule = spawn(world);
  const { client, id } = await world.logIn("ann");
  for (const traveller of [mule.id, id]) {
    const end = await world.settle(client.travel(traveller, [to].flat()));
    await world.pass(500);
    const stored = (await world.store.journeyEndsOf("ann", 0)).at(-1);
    expect([end.reason, stored.reason, stored.entity, distance(end.at, stored.at)]).toEqual([
      reason,
      reason,
      traveller,
      0,
    ]);
  }
});

test("an order that is given as soon as the last one ends on another map is heard", async () => {
  const world = await steppedWorld({ kinds: KINDS, maps: ring() });
  const { client, id } = await world.logIn("ann");
  const tour = async () => {
    const reasons = [];
    for (const to of [inRoom("b", 0), inRoom("c", 0), inRoom("a", 1)])
      reasons.push((await client.travel(id, [to])).reason);
    return reasons;
  };
  expect(await world.settle(tour())).toEqual(["arrived", "arrived", "arrived"]);
  expect(world.zones.a.entity(id)).toMatchObject(inRoom("a", 1));
});

test("followers go through with their leader in one transfer, another player among them, and follow on", async () => {
  const world = await steppedWorld({ kinds: KINDS, maps: ring() });
  const [ann, bo] = [await world.logIn("ann"), await world.logIn("bo")];
  const [leader, friend] = [ann, bo].map(({ id }) => world.zones.a.entity(id));
  const [pet, cub, wolf] = [spawn(world), spawn(world, "ogre"), world.zones.a.spawn("mule", { at: START })];
  for (const [follower, ahead] of [
    [cub, pet],
    [pet, leader],
    [friend, leader],
    [wolf, leader],
  ])
    follower.follow(ahead, { within: 2 });
  await world.settle(ann.client.me.travelTo(inRoom("c", 0)));
  await world.pass(2000);
  expect([cub, pet, friend, wolf].map(({ id }) => world.whereIs(id))).toEqual([["c"], ["c"], ["c"], ["a"]]);
  expect([cub, pet, friend].map(({ id }) => world.zones.c.entity(id).target.id)).toEqual([
    pet.id,
    leader.id,
    leader.id,
  ]);
  expect(bo.client.entities.has(leader.id)).toBe(true);
});

test("a follower of another account goes to its own instance", async () => {
  const world = await steppedWorld({ kinds: KINDS, maps: { ...ring(), b: { load: rooms(1), instanced: {} } } });
  const [leader, pet, friend] = [spawn(world), spawn(world), spawn(world, "mule", "bo")];
  for (const follower of [pet, friend]) follower.follow(leader, { within: 2 });
  await send(world, leader, inRoom("b", 0));
  await world.pass(1000);
  expect([pet, friend].map(({ id }) => world.whereIs(id))).toEqual([["b#ann"], ["b#bo"]]);
});

test("a logged-out character that is sent into a portal comes out beyond it, however long that map takes to load", async () => {
  const load = () => new Promise((resolve) => world.clock.after(4000, () => resolve(rooms(1)())));
  const world = await steppedWorld({ kinds: KINDS, maps: { ...ring(), b: { load } } });
  const { id, leave } = await world.logIn("ann");
  leave();
  await world.pass(1000);
  await world.settle(world.node.access.order("ann", id, { waypoints: [centre(1, 1)] }));
  await world.pass(8000);
  expect((await world.store.findEntity(id)).zone).toBe("b");
});

test.each(["a", "b"])("a passenger's follower comes along when a carrier moves to %s", async (map) => {
  const world = await steppedWorld({ kinds: KINDS, maps: { a: {}, b: {} } });
  const castle = world.zones.a.spawn("castle", { at: centre(20, 20), carries: Terrain.flat(5, 5), owner: "bo" });
  const [passenger, pet] = [centre(20, 20), centre(30, 20)].map((at) =>
    world.zones.a.spawn("mule", { at, owner: "ann" }),
  );
  pet.follow(passenger, { within: 12 });
  await world.settle(castle.relocate({ map, ...centre(50, 50) }));
  await world.pass(500);
  expect(world.zones[map].entity(pet.id)).toMatchObject({ ...centre(50, 50), target: { id: passenger.id } });
});
