import { describe, expect, test } from "vitest";
import { distance } from "../src/base/point.ts";
import { Random } from "../src/base/random.ts";
import { behaviour, createRoads, createZone, Terrain } from "../src/index.ts";

const MOVEMENTS = ["free", "tiles-4", "tiles-8"];
const centre = (x, y) => ({ x: x + 0.5, y: y + 0.5 });
const seeds = (count) => Array.from({ length: count }, (_, i) => i + 1);
const ground = (width, height, isWall) =>
  Terrain.fromFunction({ x: 0, y: 0, width, height }, (x, y) => ({ blocked: isWall(x, y) }));
const diceOf = (seed) => {
  const random = new Random(seed);
  const below = (count) => Math.floor(random.next() * count);
  return {
    below,
    between: (low, high) => low + random.next() * (high - low),
    pick: (list) => list[below(list.length)],
  };
};

function run(zone, done, ticks = 3000) {
  for (let tick = 0; tick < ticks && !done(); tick++) zone.step();
}

function previewOf(zone, entity, waypoints, nearest = false) {
  const ways = [];
  zone.host.preview(entity, { waypoints, nearest }, (way) => ways.push(way));
  run(zone, () => ways.length > 0);
  return ways[0];
}

/** Two halves that only a pad joins, from west to east. */
function halves(kinds, pad = {}, options = {}) {
  const zone = createZone({ kinds, terrain: ground(80, 20, (x) => x === 40), ...options });
  zone.addArea({ name: "pad", ...centre(15, 10), radius: 1, portal: centre(60, 10), ...pad });
  return zone;
}

describe("a fast body", () => {
  const SHAPES = [
    (x, width) => ({ x, y: 0, width, height: 20 }),
    (x, width) => ({ x, y: 10.5, radius: width / 2 }),
    (x, width) => ({
      points: [
        { x, y: 0 },
        { x: x + 2 * width, y: 20 },
        { x, y: 20 },
      ],
    }),
  ];

  test.each(seeds(40))("enters and leaves each area on its way, in order (seed %i)", (seed) => {
    const { between, pick } = diceOf(seed);
    const kinds = { hero: { speed: between(20, 400), movement: pick(MOVEMENTS), solid: pick([false, false, true]) } };
    const zone = createZone({ kinds, terrain: Terrain.flat(140, 20), tickRate: pick([5, 20]) });
    for (const i of [2, 0, 1])
      zone.addArea({ name: `${i}`, ...pick(SHAPES)(29 + 3 * i + between(0, 1), between(0.1, 0.9)) });
    const heard = [];
    for (const event of ["area-enter", "area-leave"]) zone.on(event, ({ area }) => heard.push(`${event} ${area}`));
    const hero = zone.spawn("hero", { at: centre(5, 10) });
    if (seed % 2) hero.travelTo(centre(120, 10));
    else hero.push({ x: 100, y: 0 }, { durationMs: between(200, 2000) });
    run(zone, () => hero.x > 100);
    expect(heard).toEqual([0, 1, 2].flatMap((i) => [`area-enter ${i}`, `area-leave ${i}`]));
  });

  test.each(seeds(20))("that is thrown is taken by the first pad, also off a journey (seed %i)", (seed) => {
    const { between, pick } = diceOf(seed);
    const zone = createZone({ kinds: { hero: { speed: 1 } }, terrain: Terrain.flat(200, 40) });
    zone.addArea({ name: "second", ...pick(SHAPES)(24, 0.5), portal: centre(100, 30) });
    zone.addArea({ name: "first", ...pick(SHAPES)(20, between(0.1, 1)), portal: centre(150, 30) });
    const hero = zone.spawn("hero", { at: { x: between(10, 19), y: 10.5 }, owner: "ann" });
    if (seed % 2) hero.travelTo(centre(2, 10));
    hero.push({ x: 20, y: 0 }, { durationMs: between(50, 600) });
    run(zone, () => hero.y > 20, 20);
    expect(hero.x).toBeCloseTo(150.5);
  });

  test("that rounds a corner in one tick meets what is on its trail, and nothing behind the wall", () => {
    const zone = createZone({
      kinds: { hero: { speed: 1000 } },
      terrain: ground(20, 20, (x, y) => x >= 5 && x <= 9 && y < 15 && !(x === 7 && y === 2)),
    });
    zone.addArea({ name: "vault", x: 7, y: 2, width: 1, height: 1 });
    zone.addArea({ name: "bend", x: 7, y: 15, width: 1, height: 5 });
    const heard = [];
    zone.on("area-enter", ({ area }) => heard.push(area));
    const order = zone.spawn("hero", { at: centre(2, 2) }).travelTo(centre(12, 2));
    run(zone, () => order.end);
    expect(heard).toEqual(["bend"]);
  });

  test("that is teleported crosses nothing", () => {
    const zone = halves({ hero: { speed: 5 } });
    const hero = zone.spawn("hero", { at: centre(5, 10), owner: "ann" });
    hero.teleport(centre(25, 10));
    zone.step();
    expect(hero.x).toBe(25.5);
  });
});

describe("pads", () => {
  test.each(seeds(30))(
    "join sealed rooms for a journey, whose preview and estimate agree with it (seed %i)",
    (seed) => {
      const { below, pick } = diceOf(seed);
      const rooms = 3 + below(6);
      const kinds = {
        hero: { speed: 10, movement: pick(MOVEMENTS), radius: pick([0.3, 0.3, 0.9]) },
        other: { speed: 1 },
      };
      const zone = createZone({ kinds, terrain: ground(20 * rooms, 20, (x) => x % 20 === 19) });
      const links = Array.from({ length: 2 * rooms }, () => ({
        from: below(rooms),
        to: below(rooms),
        shut: below(5) === 0,
      }));
      for (const [i, { from, to, shut }] of links.entries()) {
        const at = centre(20 * from + 2 + 4 * (i % 4), 2 + 3 * (i >> 2));
        zone.addArea({
          name: "pad",
          ...at,
          radius: 0.6,
          kinds: shut ? ["other"] : undefined,
          portal: centre(20 * to + 9, 16),
        });
      }
      const reached = new Set([0]);
      for (const room of reached) for (const { from, to, shut } of links) if (from === room && !shut) reached.add(to);
      for (let room = 1; room < rooms; room++) {
        const hero = zone.spawn("hero", { at: centre(9, 16), owner: pick(["ann", undefined]) });
        const goal = centre(20 * room + 4, 16);
        const preview = previewOf(zone, hero, [goal]);
        const [order, began] = [hero.travelTo(goal), zone.tick];
        run(zone, () => order.end || hero.journey.ahead.some(({ via }) => via));
        const etaMs = hero.journey?.etaMs;
        run(zone, () => order.end);
        expect([preview.status, order.end.reason]).toEqual(
          reached.has(room) ? ["found", "arrived"] : ["no-route", "no-route"],
        );
        expect(distance(hero, reached.has(room) ? goal : centre(9, 16))).toBeLessThan(0.01);
        const slack = 300 * preview.points.filter(({ via }) => via).length;
        for (const estimate of reached.has(room) ? [etaMs, preview.etaMs] : [])
          expect(Math.abs(estimate - 50 * (zone.tick - began))).toBeLessThan(slack);
        hero.remove();
      }
      zone.simulation.validate();
    },
  );

  test.each([
    [190, true],
    [30, false],
  ])("are taken to a goal at x = %i only where that is shorter", (x, taken) => {
    const roads = createRoads({
      nodes: [5, 195].map((x) => ({ id: `${x}`, ...centre(x, 10) })),
      edges: [{ id: "road", from: "5", to: "195", kind: "road" }],
    });
    for (const options of [{}, { roads }]) {
      const zone = createZone({ kinds: { hero: { speed: 10 } }, terrain: Terrain.flat(200, 20), ...options });
      zone.addArea({ name: "pad", ...centre(15, 10), radius: 1, portal: centre(180, 10) });
      const hero = zone.spawn("hero", { at: centre(5, 10), owner: "ann" });
      let jumps = 0;
      zone.on("moved", ({ teleported }) => (jumps += teleported));
      const order = hero.travelTo(centre(x, 10));
      run(zone, () => order.end);
      expect([order.end.reason, jumps]).toEqual(["arrived", Number(taken)]);
    }
  });

  test("lead as near as may be to a goal in a wall beyond them", () => {
    const zone = halves({ hero: { speed: 10 } });
    zone.terrain.setBlocked(70, 10, true);
    const hero = zone.spawn("hero", { at: centre(5, 10), owner: "ann" });
    const order = hero.travelTo(centre(70, 10), { nearest: true });
    run(zone, () => order.end);
    expect([order.end.reason, distance(hero, centre(70, 10)) < 1.5]).toEqual(["nearest", true]);
  });

  test.each(["removed", "walled in"])("give way to another when one is %s on the way", (how) => {
    const zone = halves({ hero: { speed: 10 } }, centre(2, 2));
    const remove = zone.addArea({ name: "near", ...centre(35, 10), radius: 0.5, portal: centre(69, 10) });
    const order = zone.spawn("hero", { at: centre(20, 10), owner: "ann" }).travelTo(centre(70, 10));
    run(zone, () => false, 10);
    if (how === "removed") remove.remove();
    else for (let y = 0; y < 20; y++) zone.terrain.setBlocked(33, y, true);
    run(zone, () => order.end);
    expect(order.end.reason).toBe("arrived");
  });

  test("take one who has just arrived in them only when sent into them", () => {
    const zone = halves({ hero: { speed: 10 } });
    zone.addArea({ name: "back", ...centre(60, 10), radius: 1, portal: centre(15, 10) });
    const hero = zone.spawn("hero", { at: centre(5, 10), owner: "ann" });
    const sides = [15, 60, 15].map((x) => {
      hero.travelTo(centre(x, 10));
      run(zone, () => false, 60);
      return hero.x;
    });
    expect(sides).toEqual([60.5, 15.5, 60.5]);
  });
});

describe("followers", () => {
  const leaders = new Map();
  const kinds = {
    hero: { speed: 6 },
    hound: { speed: 7 },
    snail: { speed: 0.5, movement: "tiles-8" },
    cat: { speed: 7, mind: behaviour.follow(({ data }) => leaders.get(data.leader), { within: 2 }) },
  };

  test.each(seeds(16))("go with their leader, and keep following, while chasers stay (seed %i)", (seed) => {
    const { between, pick } = diceOf(seed);
    const zone = halves(kinds);
    const spawn = (kind, owner) => zone.spawn(kind, { at: { x: between(2, 38), y: pick([2.5, 17.5]) }, owner });
    const leader = spawn("hero", "ann");
    const party = [spawn("cat", "ann"), spawn("hound", "ann"), spawn("snail", "ann"), spawn("hero", "bo")];
    leaders.set(seed, leader);
    party[0].data.leader = seed;
    const orders = party
      .slice(1)
      .map((member, i) => member.follow(pick([leader, ...party.slice(0, i + 1)]), { within: between(1, 4) }));
    const wolf = spawn("hound", undefined);
    wolf.follow(leader, { within: 1 });
    leader.travelTo(centre(70, 10));
    run(zone, () => [leader, ...party].some(({ x }) => x > 40));
    expect([leader, ...party].every(({ x }) => x > 40)).toBe(true);
    run(zone, () => false, 100);
    expect([wolf.x < 40, orders.some(({ end }) => end)]).toEqual([true, false]);
  });

  test("are not taken by a pad that they cross after a leader who only passes it", () => {
    const zone = halves(kinds);
    const [hero, hound] = [12, 8].map((x, i) => zone.spawn(i ? "hound" : "hero", { at: centre(x, 10), owner: "ann" }));
    hound.follow(hero, { within: 2 });
    hero.travelTo(centre(30, 10));
    run(zone, () => false, 100);
    expect([hero.x, hound.x > 25 && hound.x < 40]).toEqual([30.5, true]);
  });

  test("stay at a pad that is not for their kind, and join a teleport only when asked", () => {
    const zone = halves(kinds, { kinds: ["hero"] });
    const [hero, hound] = ["hero", "hound"].map((kind) => zone.spawn(kind, { at: centre(5, 10), owner: "ann" }));
    hound.follow(hero, { within: 2 });
    hero.travelTo(centre(70, 10));
    run(zone, () => false, 100);
    hero.teleport(centre(75, 10));
    expect([hero.x, hound.x < 40]).toEqual([75.5, true]);
    hero.teleport(centre(50, 5), { followers: true });
    expect(hound.x).toBe(50.5);
  });
});

describe("a pad leaves alone", () => {
  test.each(MOVEMENTS)("a group that marches over it (%s)", (movement) => {
    const zone = halves({ hero: { speed: 4, movement } }, { radius: 3 });
    const members = [8, 10, 12].map((y) => zone.spawn("hero", { at: centre(3, y), owner: "ada" }));
    const orders = zone.moveGroup(members, centre(30, 10));
    run(zone, () => orders.every(({ end }) => end), 400);
    expect(orders.map(({ end }) => end?.reason)).toEqual(["arrived", "arrived", "arrived"]);
    expect(Math.max(...members.map(({ x }) => x))).toBeLessThan(40);
  });

  test.each(MOVEMENTS)("an idler that steps aside onto it (%s)", (movement) => {
    const terrain = ground(80, 20, (x, y) => x === 40 || (x < 40 && y !== 10 && !(x === 16 && y === 9)));
    const zone = createZone({ kinds: { hero: { speed: 4, solid: true, movement } }, terrain });
    zone.addArea({ name: "pad", x: 16, y: 9, width: 1, height: 1.2, portal: centre(60, 10) });
    const entered = [];
    zone.on("area-enter", ({ entity }) => entered.push(entity));
    const [idler, walker] = [15, 10].map((x) => zone.spawn("hero", { at: centre(x, 10), owner: "ada" }));
    walker.travelTo(centre(25, 10));
    run(zone, () => false, 300);
    expect(entered.includes(idler)).toBe(true);
    expect([idler.x, walker.x]).toEqual([15.5, 25.5]);
  });
});

describe("one who comes out of a portal", () => {
  const { selector, follow, wander } = behaviour;

  test.each(seeds(6))("has its leash measured from there (seed %i)", (seed) => {
    const { pick, between } = diceOf(seed);
    const [leash, movement, byMind] = [between(12, 18), pick(MOVEMENTS), seed % 2 === 0];
    const mind = selector(
      follow(() => hero, { within: 2, leash }),
      wander({ radius: 2 }),
    );
    const zone = halves({ hero: { speed: 4 }, dog: { speed: 5, movement, mind: byMind ? mind : undefined } });
    const hero = zone.spawn("hero", { at: centre(10, 10), owner: "ann" });
    const dog = zone.spawn("dog", { at: centre(8, 10), owner: "ann" });
    const order = byMind ? undefined : dog.follow(hero, { within: 2, leash });
    const journey = hero.travelTo(centre(68, 10));
    run(zone, () => journey.end && distance(dog, hero) <= 2, 300);
    expect([hero.x, distance(dog, hero) <= 2, order?.end]).toEqual([68.5, true, undefined]);
    if (byMind) expect(dog.home).toMatchObject(centre(60, 10));
  });

  test("wanders round that place, and in another zone too, but not after merely coming back in", () => {
    const kinds = { sheep: { speed: 4 } };
    const zone = halves(kinds, { kinds: ["sheep"], radius: 2 });
    const sheep = zone.spawn("sheep", { at: centre(12, 10) });
    sheep.wander({ centre: centre(15, 10), radius: 2, maxPauseMs: 500 });
    run(zone, () => sheep.x > 40);
    const strays = (within, body, from) => {
      let [furthest, metres] = [0, 0];
      for (let tick = 0; tick < 200; tick++) {
        const before = { x: body.x, y: body.y };
        within.step();
        [furthest, metres] = [Math.max(furthest, distance(body, from)), metres + distance(body, before)];
      }
      expect([furthest <= 2, metres > 5]).toEqual([true, true]);
    };
    strays(zone, sheep, centre(60, 10));
    const other = createZone({ kinds, terrain: Terrain.flat(80, 20) });
    const moved = other.admit(sheep.withdraw(), { at: centre(30, 10) });
    strays(other, moved, centre(30, 10));
    const record = moved.withdraw();
    strays(other, other.admit(record, { at: record }), centre(30, 10));
  });
});
