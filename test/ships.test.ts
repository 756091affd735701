import { describe, expect, it } from "vitest";
import { Random } from "../src/base/random.ts";
import { createZone, restoreZone, Terrain } from "../src/index.ts";
import { defineWorld } from "../src/server/index.ts";
import { testWorld } from "../src/testing/index.ts";
import { Link, play } from "./support/link.ts";

const kinds = {
  hero: { speed: 5, jumpHeight: 1.2, climb: 0.5 },
  guard: { speed: 3, solid: true },
  ship: { speed: 4, swims: true },
  balloon: { speed: 4, flies: true, altitude: 10 },
  wagon: { speed: 3 },
};
/** Indexing the whole harbour for every kind would be most of the work, and no route here needs it. */
const search = { indexNodesPerTick: 0 };
const SEA = { height: -4, water: 4 };
/** A quay to the north, and a spit that parts the sea but for a gap of 3 m and one of 9 m. */
const harbour = () =>
  Terrain.fromFunction({ x: 0, y: 0, width: 120, height: 90 }, (x, y) =>
    y < 10 || (x >= 60 && x < 63 && !(y >= 12 && y < 15) && !(y >= 70 && y < 79)) ? { height: 1 } : SEA,
  );
/** With a cabin's wall across most of it. */
const plan = (cellSize = 1) =>
  Terrain.fromFunction(
    { x: 0, y: 0, width: 13, height: 5 },
    (x, y) => ({ height: 1, blocked: Math.floor(x) === 8 && y < 3 }),
    { cellSize },
  );

const onDeck = (ship, { x, y }) => {
  const [cos, sin] = [Math.cos(ship.yaw), Math.sin(ship.yaw)];
  return { x: (x - ship.x) * cos + (y - ship.y) * sin, y: (y - ship.y) * cos - (x - ship.x) * sin };
};
const inWorld = (ship, x, y) => {
  const [cos, sin] = [Math.cos(ship.yaw), Math.sin(ship.yaw)];
  return { x: ship.x + x * cos - y * sin, y: ship.y + x * sin + y * cos };
};
const near = (x, y, digits = 2) => ({ x: expect.closeTo(x, digits), y: expect.closeTo(y, digits) });
const ROUND = [
  { x: 45, y: 25 },
  { x: 45, y: 60 },
  { x: 15, y: 60 },
  { x: 15, y: 25 },
];

function docked(options = {}, cellSize = 1) {
  const zone = createZone({ terrain: harbour(), kinds, gravity: 20, search, ...options });
  const ship = zone.spawn("ship", { at: { x: 20.5, y: 13 }, carries: plan(cellSize) });
  const run = (seconds, links = [], each = () => {}) => {
    play(zone, links, seconds, each);
    zone.simulation.validate();
  };
  return { zone, ship, run };
}

describe("a ship", () => {
  it("keeps to water that is wide enough for it, and turns at its own rate", () => {
    const { zone, ship, run } = docked({ sleepBeyond: 50 });
    const order = ship.travelTo({ x: 100.5, y: 13.5 });
    let { yaw } = ship;
    let southmost = 0;
    run(45, [], () => {
      expect(Math.abs(Math.sin(ship.yaw - yaw)) * zone.tickRate).toBeLessThanOrEqual(8 / 13);
      [yaw, southmost] = [ship.yaw, Math.max(southmost, ship.y)];
    });
    expect([order.end.reason, ship.z, southmost > 72]).toEqual(["arrived", 0, true]);
    const ashore = ship.travelTo({ x: 100.5, y: 3.5 });
    run(2);
    expect(ashore.end.reason).toBe("no-route");
  });

  it("patrols while nobody watches, and its sleeping riders go along", () => {
    const { zone, ship, run } = docked({ sleepBeyond: 50 });
    const guard = zone.spawn("guard", { at: inWorld(ship, -4, 1) });
    ship.patrol(ROUND);
    run(20);
    expect([guard.asleep, ship.y > 50, onDeck(ship, guard), ship.riders]).toEqual([
      true,
      true,
      near(-4, 1, 6),
      [guard],
    ]);
  });

  it.each([
    ["balloon", 10 + 1],
    ["wagon", 1],
  ])("may be a %s", (kind, z) => {
    const { zone, run } = docked();
    const carrier = zone.spawn(kind, { at: { x: 80.5, y: 4.5 }, carries: plan() });
    const hero = zone.spawn("hero", { at: { x: 78.5, y: 4.5, z: z + 1 } });
    const order = carrier.travelTo({ x: 110.5, y: 5.5 });
    run(12);
    expect([order.end.reason, hero.aboard, hero.z, onDeck(carrier, hero)]).toEqual([
      "arrived",
      carrier,
      z + 1,
      near(-2, 0),
    ]);
  });

  it("is steered by the player who drives it", () => {
    const { zone, ship, run } = docked();
    const guard = zone.spawn("guard", { at: inWorld(ship, -4, 1) });
    const link = new Link(zone, { controls: ship, delayMs: 60 });
    run(1, link);
    link.client.me.steer(0, 1);
    run(5, link);
    link.client.me.steer(0, -1);
    run(8, link);
    expect([ship.y, link.client.me.y, onDeck(link.client.me, link.client.entities.get(guard.id))]).toEqual([
      expect.closeTo(12.5),
      ship.y,
      near(-4, 1, 0.5),
    ]);
  });

  it("puts its riders ashore when it is removed, and keeps them when it is killed or moved", async () => {
    const { zone, ship, run } = docked();
    const guard = zone.spawn("guard", { at: inWorld(ship, -4, 1), partOf: ship });
    ship.teleport({ x: 90, y: 40 });
    expect(onDeck(ship, guard)).toEqual(near(-4, 1));
    expect(await ship.relocate({ x: 30, y: 20 })).toEqual({ moved: true });
    ship.kill();
    run(1);
    expect([guard.aboard, onDeck(ship, guard)]).toEqual([ship, near(-4, 1)]);
    expect(() => ship.withdraw()).toThrow(/portal/);
    ship.remove();
    run(1);
    expect([guard.aboard, guard.y < 10, guard.z]).toEqual([undefined, true, 1]);
  });
});

describe("a ship's ends", () => {
  /** Metres by which its hull reaches furthest onto land, to within 0.1. */
  function overlapOf(terrain, ship, { length, beam }) {
    const isDry = (ahead, across) => {
      const { x, y } = inWorld(ship, ahead, across);
      return terrain.cellAt(x, y).water === 0;
    };
    for (let inset = 0; ; inset += 0.1) {
      const [stern, port] = [inset - (length >> 1) - 0.5, inset - (beam >> 1) - 0.5];
      const [long, wide] = [length - 2 * inset, beam - 2 * inset];
      const touches = (share) =>
        [0, 1].some(
          (end) => isDry(stern + share * long, port + end * wide) || isDry(stern + end * long, port + share * wide),
        );
      if (wide <= 0 || !Array.from({ length: 15 }, (_, i) => i / 14).some(touches)) return inset;
    }
  }

  function launch(terrain, at, size) {
    const zone = createZone({ terrain, kinds, search });
    const ship = zone.spawn("ship", { at, carries: Terrain.flat(size.length, size.beam) });
    const sail = (to, links = []) => {
      const order = ship.travelTo(to, { nearest: true });
      let [worst, drawn] = [0, 0];
      for (let second = 0; second < 90 && !order.end; second++) {
        play(zone, links, 1, () => {
          if (zone.tick % 4 !== 0) return;
          worst = Math.max(worst, overlapOf(terrain, ship, size));
          for (const { client } of links)
            drawn = Math.max(drawn, overlapOf(terrain, client.entities.get(ship.id), size));
        });
      }
      return { reason: order.end?.reason, worst, drawn };
    };
    return { zone, ship, sail };
  }
  const waters = (isWet) =>
    Terrain.fromFunction({ x: 0, y: 0, width: 120, height: 90 }, (x, y) => (isWet(x, y) ? SEA : { height: 1 }));

  it.each([1, 2, 3, 4, 5, 6])("keep off the banks as it berths, turns and rounds islands (seed %d)", (seed) => {
    const random = new Random(seed);
    const size = { length: 7 + random.below(9), beam: 3 + random.below(3) };
    const isles = [35, 80].map((x) => ({ x, y: random.between(40, 50), radius: random.between(4, 12) }));
    const terrain = waters(
      (x, y) => y >= 10 && y < 80 && isles.every((isle) => Math.hypot(x - isle.x, y - isle.y) > isle.radius),
    );
    const { sail } = launch(terrain, { x: 35, y: 70 }, size);
    for (const y of [9, 9, 81]) {
      const { reason, worst } = sail({ x: random.between(20, 100), y }, []);
      expect([reason, worst < 0.55]).toEqual([expect.stringMatching(/nearest|arrived/), true]);
    }
  });

  it("are drawn off the quay too, as it comes alongside and goes back along it", () => {
    const terrain = harbour();
    const { zone, ship, sail } = launch(terrain, { x: 30.5, y: 50 }, { length: 13, beam: 5 });
    const link = new Link(zone, { view: { at: { x: 30, y: 30 }, radius: 60 }, delayMs: 30 });
    play(zone, link, 1);
    for (const x of [30.5, 45.5, 15.5]) {
      const { reason, drawn } = sail({ x, y: 12.5 }, [link]);
      expect([reason, Math.abs(Math.sin(ship.yaw)) < 0.05, drawn < 1]).toEqual(["arrived", true, true]);
    }
  });

  it.each([
    [0, -1],
    [0.5, -1],
  ])("keep off a bank that its player steers for (%d, %d), who is never pulled back", (dx, dy) => {
    const [terrain, size] = [waters((_, y) => y >= 10), { length: 13, beam: 5 }];
    const { zone, ship } = launch(terrain, { x: 40.5, y: 35 }, size);
    const link = new Link(zone, { controls: ship, delayMs: 60, jitterMs: 20 });
    play(zone, link, 1);
    const { me } = link.client;
    let [worst, pulled] = [0, 0];
    for (const way of [1, -1]) {
      me.steer(way * dx, way * dy);
      play(zone, link, way > 0 ? 9 : 4, () => {
        if (zone.tick % 4 === 0) worst = Math.max(worst, overlapOf(terrain, ship, size));
        pulled = Math.max(pulled, Math.hypot(me.x - me.predicted.x, me.y - me.predicted.y));
      });
      expect(ship.y < 13).toBe(way > 0);
    }
    expect(pulled).toBe(0);
    expect(worst).toBeLessThan(0.55);
  });

  it("lie along a canal from the start, and it goes astern where it cannot turn", () => {
    const terrain = waters((x, y) => x >= 20 && x < 27 && y > 5 && y < 85);
    const { ship, sail } = launch(terrain, { x: 23.5, y: 30 }, { length: 13, beam: 5 });
    expect(overlapOf(terrain, ship, { length: 13, beam: 5 })).toBeLessThan(0.35);
    for (const y of [60, 20]) {
      const { reason, worst } = sail({ x: 23.5, y });
      expect([reason, ship.y, worst < 0.55]).toEqual(["arrived", y, true]);
    }
  });

  it.each([
    [6, "stuck"],
    [12, "arrived"],
  ])("decide whether it gets round the bend of a canal %d m wide", (width, end) => {
    const terrain = waters((x, y) => x >= 20 && y >= 20 && (x < 20 + width || y < 20 + width));
    const { reason, worst } = launch(terrain, { x: 23, y: 60 }, { length: 15, beam: 5 }).sail({ x: 60, y: 23 });
    expect([reason, worst < 0.55]).toEqual([end, true]);
  });

  /** A canal leaves a basin to the north. A side canal is the short way to a second basin, and a pool further on the long one. */
  function locks(seed) {
    const random = new Random(seed);
    const size = { length: 13 + random.below(5), beam: 3 + 2 * random.below(2) };
    const [width, branch] = [size.beam + random.below(2), 40 + random.below(8)];
    const turn = (x, y) => (seed % 2 ? { x, y } : { x: 120 - x, y: 90 - y });
    const boxes = [
      [4, 62, 30, 26],
      [16, 20, width, 50],
      [16, branch, 70, width],
      [4, 2, 30, 26],
      [30, 12, 60, width],
      [76, 2, 34, 60],
    ];
    const terrain = waters((cellX, cellY) => {
      const { x, y } = turn(Math.floor(cellX) + 0.5, Math.floor(cellY) + 0.5);
      return boxes.some(([left, top, wide, deep]) => x > left && x < left + wide && y > top && y < top + deep);
    });
    return { terrain, size, from: turn(19, 75), to: turn(95, 48) };
  }

  it.each([2, 3, 9])("send it the long way where the short one has too tight a bend (seed %d)", (seed) => {
    const { terrain, size, from, to } = locks(seed);
    const { ship, sail } = launch(terrain, from, size);
    const { reason, worst } = sail(to);
    expect([reason, ship.x, ship.y, worst < 0.55]).toEqual(["arrived", to.x, to.y, true]);
  });

  it("do not keep it searching the sea for a way up a creek that has none", () => {
    const isWet = (x, y) => y >= 40 || (x >= 20 && x < 25 && y >= 10) || (x >= 20 && x < 50 && y >= 10 && y < 15);
    const { zone, ship } = launch(waters(isWet), { x: 22.5, y: 60 }, { length: 15, beam: 5 });
    ship.travelTo({ x: 40, y: 12.5 });
    play(zone, [], 1);
    expect(ship.y).toBeLessThan(60);
  });

  it("send it the long way on a patrol too", () => {
    const { terrain, size, from, to } = locks(4);
    const { zone, ship } = launch(terrain, from, size);
    const order = ship.patrol([to], { mode: "once" });
    for (let second = 0; second < 90 && !order.end; second++) play(zone, [], 1);
    expect([order.end?.reason, ship.x, ship.y]).toEqual(["arrived", to.x, to.y]);
  });

  it.each([1, 2])("keep off the banks however suddenly its player turns (seed %d)", (seed) => {
    const random = new Random(seed);
    const size = { length: 11 + random.below(6), beam: 3 + random.below(3) };
    // A pool, and a side canal that only its beam fits into.
    const terrain = waters((x, y) => (x >= 30 && x < 60 && y >= 20 && y < 40) || (x >= 42 && x < 48 && y < 40));
    const { zone, ship } = launch(terrain, { x: 45, y: 30 }, size);
    const link = new Link(zone, { controls: ship, delayMs: 60 });
    play(zone, link, 1);
    const { me } = link.client;
    let [worst, sailed] = [0, 0];
    for (let turn = 0; turn < 10; turn++) {
      const { x, y } = ship;
      me.steer(random.between(-1, 1), random.between(-1, 1));
      play(zone, link, 2, () => {
        if (zone.tick % 4 === 0) worst = Math.max(worst, overlapOf(terrain, ship, size));
      });
      sailed += Math.hypot(ship.x - x, ship.y - y);
    }
    me.steer(0, 0);
    play(zone, link, 1.5);
    expect(worst).toBeLessThan(0.55);
    expect([sailed > 20, me]).toMatchObject([true, near(ship.x, ship.y)]);
  });
});

describe("a rider", () => {
  it.each([1, 0.25])("finds its way round the cabin to a place that sails on, on cells of %d m", (cellSize) => {
    const { zone, ship, run } = docked({}, cellSize);
    const hero = zone.spawn("hero", { at: inWorld(ship, -5, -1) });
    ship.patrol(ROUND);
    run(7);
    const order = hero.travelTo([inWorld(ship, 5, -1), inWorld(ship, -3, -2)]);
    let bowmost = 0;
    run(8, [], () => {
      const { x, y } = onDeck(ship, hero);
      expect(Math.abs(x - 2) > 0.5 || y > 0.5).toBe(true);
      bowmost = Math.max(bowmost, x);
    });
    expect([order.end.reason, bowmost, onDeck(ship, hero)]).toEqual(["arrived", expect.closeTo(5), near(-3, -2)]);
    const [walled, ashore] = [inWorld(ship, 0, 0), { x: 5, y: 5 }].map((to, i) =>
      zone.spawn("hero", { at: to }).travelTo(i ? inWorld(ship, 0, 0) : { x: 5, y: 5 }),
    );
    run(2);
    expect([walled.end.reason, ashore.end.reason]).toEqual(["no-route", "no-route"]);
  });

  it("wanders, chases, faces and is knocked about on deck", () => {
    const { zone, ship, run } = docked();
    const [prey, hunter] = [5, -5].map((x) => zone.spawn("guard", { at: inWorld(ship, x, -1) }));
    ship.patrol(ROUND);
    const chase = hunter.follow(prey, { within: 1, once: true });
    run(8);
    expect([chase.end.reason, Math.hypot(prey.x - hunter.x, prey.y - hunter.y) <= 1.01]).toEqual(["arrived", true]);
    const turn = hunter.face(1);
    run(0.2);
    expect([turn.end.reason, hunter.yaw]).toEqual(["arrived", expect.closeTo(1, 0.5)]);
    prey.push({ x: 30 * Math.cos(ship.yaw), y: 30 * Math.sin(ship.yaw) }, { throughSolids: true });
    run(1);
    expect(onDeck(ship, prey).x).toBeCloseTo(6.2, 1);
    prey.wander({ radius: 6, maxPauseMs: 100 });
    const places = new Set();
    run(20, [], () => places.add(Math.round(onDeck(ship, prey).x)));
    expect([places.size > 3, prey.aboard, prey.z]).toEqual([true, ship, 1]);
    const lost = hunter.follow(prey, { within: 1 });
    run(1);
    prey.remove();
    run(1);
    expect(lost.end.reason).toBe("target-lost");
  });

  it("boards from a quay and leaves by an order, at a walk, and its follower does too", () => {
    const { zone, ship, run } = docked();
    const [hero, pet] = [40, 42].map((x) => zone.spawn("hero", { at: { x, y: 3 } }));
    pet.follow(hero, { within: 1.5 });
    let last = { x: hero.x, y: hero.y };
    const walks = () => {
      expect(Math.hypot(hero.x - last.x, hero.y - last.y)).toBeLessThan(5.01 / zone.tickRate);
      last = { x: hero.x, y: hero.y };
    };
    const boarding = hero.travelTo(inWorld(ship, -3, 2));
    run(10, [], walks);
    expect([boarding.end.reason, onDeck(ship, hero), ship.riders]).toEqual(["arrived", near(-3, 2), [hero, pet]]);
    const leaving = hero.travelTo({ x: 5.5, y: 2.5 });
    run(10, [], walks);
    expect([leaving.end, ship.riders, Math.hypot(pet.x - 5.5, pet.y - 2.5) < 2]).toEqual([
      { reason: "arrived", at: { x: 5.5, y: 2.5, z: 1 } },
      [],
      true,
    ]);
  });

  it.each([
    ["hero", 2],
    ["hero", 6],
    ["guard", 4],
  ])("has its pet come aboard and ashore with it, though that is in reach already (%s within %d m)", (kind, within) => {
    const { zone, ship, run } = docked();
    const [hero, pet] = [18, 19].map((x) => zone.spawn(kind, { at: { x, y: 9.5 }, owner: "ada" }));
    pet.follow(hero, { within });
    for (const [to, aboard] of [
      [inWorld(ship, -2.5, -2), ship],
      [{ x: 18, y: 9.5 }, undefined],
    ]) {
      hero.travelTo(to);
      run(3);
      expect([hero.aboard?.id, pet.aboard?.id]).toEqual([aboard?.id, aboard?.id]);
    }
  });

  it.each([
    ["hero", 15],
    ["guard", 25],
    ["hero", 55],
  ])("has its pet catch up with a ship that has cast off, and follow it ashore (%s, %d m behind)", (kind, behind) => {
    const { zone, ship, run } = docked();
    const hero = zone.spawn("hero", { at: { x: 18, y: 9.5 }, owner: "ada" });
    const pet = zone.spawn(kind, { at: { x: 18 + behind, y: 3 }, owner: "ada" });
    const order = pet.follow(hero, { within: 2 });
    hero.travelTo(inWorld(ship, -2.5, -2));
    run(1);
    ship.travelTo({ x: 20.5, y: 50 });
    run(14);
    expect([hero.aboard?.id, pet.aboard?.id, Math.hypot(pet.x - hero.x, pet.y - hero.y) < 2.5]).toEqual([
      ship.id,
      ship.id,
      true,
    ]);
    ship.teleport({ x: 20.5, y: 12.5 });
    pet.addSpeedEffect("mud", { factor: 0, durationMs: 8000 });
    hero.travelTo({ x: 20, y: 5 });
    run(5);
    ship.travelTo({ x: 20.5, y: 50 });
    run(10);
    expect([hero.aboard, pet.aboard?.id, pet.y < 10, order.end]).toEqual([undefined, undefined, true, undefined]);
  });

  it("has its pet come aboard whatever the game's rule for enemies says of the two", () => {
    const { zone, ship, run } = docked({ hostile: (_, other) => other.kind === "hero" });
    const [hero, pet] = [18, 19].map((x) => zone.spawn("hero", { at: { x, y: 9.5 }, owner: "ada" }));
    pet.follow(hero, { within: 6 });
    hero.travelTo(inWorld(ship, -2.5, -2));
    run(3);
    expect(pet.aboard?.id).toBe(ship.id);
  });

  it("jumps off a balloon that it would not walk off", () => {
    const zone = createZone({ terrain: Terrain.flat(60, 60), kinds, gravity: 20, search });
    const balloon = zone.spawn("balloon", { at: { x: 30, y: 30 }, carries: Terrain.flat(5, 5) });
    const hero = zone.spawn("hero", { at: { x: 30, y: 30, z: balloon.z }, owner: "a" });
    const link = new Link(zone, { controls: hero, delayMs: 40 });
    const landings = [];
    zone.on("landed", ({ metres }) => landings.push(metres));
    play(zone, link, 1);
    link.client.me.steer(1, 0);
    play(zone, link, 1);
    expect(hero.aboard?.id).toBe(balloon.id);
    link.client.me.jump();
    play(zone, link, 2.5);
    expect([hero.aboard?.id, link.client.me.z, landings]).toEqual([undefined, 0, [expect.closeTo(11.2, 0.5)]]);
  });

  it("has no pet come aboard that never had a way there", () => {
    const { zone, ship, run } = docked();
    const hero = zone.spawn("hero", { at: inWorld(ship, 0, 0), owner: "ada" });
    const pet = zone.spawn("hero", { at: { x: 18, y: 9 }, owner: "ada" });
    ship.teleport({ x: 20.5, y: 30 });
    pet.follow(hero, { within: 2 });
    run(3);
    expect(pet.aboard?.id).toBeUndefined();
  });

  it.each([
    ["ship", 0.2, 1.2],
    ["ship", 0.6, 1.2],
    ["balloon", 0.3, 12.2],
  ])("lands once if its %s is removed %d s into a jump", (kind, seconds, metres) => {
    const zone = createZone({ terrain: harbour(), kinds, gravity: 20, search });
    const ship = zone.spawn(kind, { at: { x: 20.5, y: kind === "ship" ? 13 : 5 }, carries: plan() });
    const hero = zone.spawn("hero", { at: { ...inWorld(ship, -3, 0), z: ship.z + 1 }, owner: "a" });
    const link = new Link(zone, { controls: hero, delayMs: 30 });
    const landings = [];
    zone.on("landed", (landing) => landings.push(landing.metres));
    play(zone, link, 1);
    link.client.me.jump();
    play(zone, link, seconds);
    ship.remove();
    play(zone, link, 2.5);
    expect([landings, hero.z, link.client.me.z]).toEqual([[expect.closeTo(metres, 0.5)], 1, expect.closeTo(1)]);
  });

  it("lands from a jump before it walks aboard", () => {
    const { zone, ship, run } = docked();
    const hero = zone.spawn("hero", { at: { x: 17.5, y: 9.5 }, owner: "a" });
    const link = new Link(zone, { controls: hero, delayMs: 30 });
    const landings = [];
    zone.on("landed", ({ metres }) => landings.push(metres));
    run(1, link);
    link.client.me.jump();
    run(0.2, link);
    hero.travelTo(inWorld(ship, -3, 0));
    run(4, link);
    expect([hero.aboard === ship, landings]).toEqual([true, [expect.closeTo(1.2, 1)]]);
  });

  it("is kept from boarding by a railing, and from leaving by the sea", () => {
    const { zone, ship, run } = docked();
    for (let x = 0; x < 13; x++) ship.deck.setFloors(x, 0, [{ height: 1, walls: ["north"] }]);
    const links = [{ x: 18, y: 8 }, inWorld(ship, -4, 0)].map(
      (at, i) => new Link(zone, { controls: zone.spawn("hero", { at, owner: `${i}` }) }),
    );
    run(1, links);
    for (const { client } of links) client.me.steer(0, 1);
    run(3, links);
    expect(links.map(({ client }) => [client.me.aboard, client.me.y])).toEqual([
      [undefined, expect.closeTo(9.7)],
      [ship.id, expect.closeTo(15.2)],
    ]);
  });

  it.each([1, 2, 3])("steers aboard, about and ashore, and is drawn smoothly by all (seed %d)", (seed) => {
    const random = new Random(seed);
    const { zone, ship, run } = docked({ tickRate: 30 });
    const hero = zone.spawn("hero", { at: { x: 17, y: 7 }, owner: "a" });
    const links = [{ controls: hero }, { view: { at: { x: 30, y: 40 }, radius: 60 } }].map(
      (options) => new Link(zone, { ...options, delayMs: 75, jitterMs: 20 }),
    );
    run(1.5, links);
    const [{ client }, { client: other }] = links;
    const { me } = client;
    const seen = other.entities.get(hero.id);
    let last = { x: me.x, y: me.y };
    const smooth = () => {
      expect(Math.hypot(me.x - last.x, me.y - last.y)).toBeLessThan(0.9);
      expect(other.entities.get(hero.id)).toBe(seen);
      last = { x: me.x, y: me.y };
    };
    me.steer(0, 1);
    run(1.5, links, smooth);
    me.steer(0, 0);
    expect([hero.aboard, me.aboard, seen.aboard]).toEqual([ship, ship.id, ship.id]);
    const voyage = ship.travelTo([
      { x: 35, y: 30 },
      { x: 10.5, y: 13 },
      { x: 25.5, y: 13 },
    ]);
    run(2, links, smooth);
    for (let turn = 0; turn < 12; turn++) {
      me.steer(random.between(-1, 1), random.between(-1, 1));
      if (turn % 4 === 0) me.jump();
      run(0.4, links, () => {
        smooth();
        expect(me).toMatchObject(near(me.predicted.x, me.predicted.y, 6));
      });
    }
    me.steer(0, 0);
    run(18, links, smooth);
    const place = onDeck(ship, hero);
    expect([voyage.end.reason, onDeck(client.entities.get(ship.id), me), me.z]).toEqual([
      "arrived",
      near(place.x, place.y),
      1,
    ]);
    expect(onDeck(other.entities.get(ship.id), seen)).toEqual(near(place.x, place.y, 0.3));
    void me.travelTo(inWorld(ship, -3, 0));
    run(4, links, smooth);
    me.steer(0, -1);
    run(1.5, links, smooth);
    me.steer(0, 0);
    run(1, links, smooth);
    expect([hero.aboard, me.aboard, me.x, me.y, hero.y < 9]).toEqual([undefined, undefined, hero.x, hero.y, true]);
  });

  it("costs no bytes while it stands", () => {
    const bytes = [0, 20].map((riders) => {
      const { zone, ship, run } = docked();
      for (let i = 0; i < riders; i++) zone.spawn("hero", { at: inWorld(ship, (i % 6) - 5, (i % 4) - 2) });
      const link = new Link(zone, { view: { at: { x: 30, y: 40 }, radius: 60 } });
      run(2, link);
      const before = link.bytes;
      run(3, link);
      ship.patrol(ROUND);
      run(30, link);
      expect(link.client.entities.size).toBe(riders + 1);
      return link.bytes - before;
    });
    expect(bytes[1]).toBe(bytes[0]);
  });

  it("is restored with its ship, its deck's edits and its orders", () => {
    const { zone, ship, run } = docked();
    const [guard, hero] = ["guard", "hero"].map((kind, i) => zone.spawn(kind, { at: inWorld(ship, -5, i) }));
    ship.patrol(ROUND);
    ship.deck.setBlocked(3, 4, true);
    guard.patrol([inWorld(ship, -5, -2), inWorld(ship, 0, -2)]);
    run(9);
    hero.travelTo(inWorld(ship, 5, -2));
    run(0.5);
    const copy = restoreZone(zone.snapshot(), { terrain: harbour(), kinds, gravity: 20, search });
    expect(copy.stateHash()).toBe(zone.stateHash());
    const again = copy.entity(ship.id);
    play(copy, [], 6);
    expect([
      again.deck.isBlocked(3, 4),
      onDeck(again, copy.entity(hero.id)),
      onDeck(again, copy.entity(guard.id)).y,
    ]).toEqual([true, near(5, -2), expect.closeTo(-2)]);
  });
});

describe("in a served world", () => {
  const game = defineWorld({
    kinds,
    gravity: 20,
    maps: {
      port: {
        load: () => ({ terrain: harbour() }),
        onCreate: (zone) => void zone.spawn("ship", { at: { x: 20.5, y: 13 }, carries: plan() }),
        onStart: (zone) =>
          void zone.addArea({
            name: "strait",
            x: 10,
            y: 80,
            width: 30,
            height: 10,
            portal: { map: "bay", x: 90, y: 30 },
          }),
      },
      bay: { load: () => ({ terrain: harbour() }) },
    },
    newAccount: { map: "port", kind: "hero", at: { x: 17, y: 5 } },
  });

  it("takes all aboard through a portal and a crash, those who logged out too", async () => {
    const world = await testWorld(game, { latencyMs: 40 });
    const [ann, bob] = [await world.join("ann"), await world.join("bob")];
    const [ship] = world.zone("port").entities("ship");
    const shipNow = () => world.zoneOf(ship.id).entity(ship.id);
    await world.settle(Promise.all([ann, bob].map(({ me }, i) => me.travelTo(inWorld(ship, -4, i)))));
    const expectAboard = ({ me }, across) => {
      const rider = world.zoneOf(ship.id).entity(me.id);
      expect([me.aboard, rider.aboard, onDeck(shipNow(), rider)]).toEqual([ship.id, shipNow(), near(-4, across)]);
    };
    bob.close();
    await world.advance(1000);
    ship.travelTo({ map: "bay", x: 100.5, y: 70.5 });
    await world.advance(5000);
    const woken = await world.join("bob");
    expectAboard(woken, 1);
    woken.close();
    await world.until(() => ship.removed, { withinMs: 30_000 });
    await world.advance(3000);
    expectAboard(ann, 0);
    ann.me.jump();
    await world.advance(300);
    await world.settle(world.zone("bay").saved());
    await world.restart(game, { crash: true });
    const back = [await world.join("ann"), await world.join("bob")];
    await world.advance(15_000);
    back.forEach(expectAboard);
    expect([shipNow().map, shipNow().x, shipNow().y, back[0].me.z]).toEqual(["bay", 100.5, 70.5, 1]);
    await world.close();
  });
});

describe("reach and sight aboard", () => {
  it("does not reach the ground from a balloon", () => {
    const zone = createZone({ terrain: Terrain.flat(60, 60), kinds });
    const balloon = zone.spawn("balloon", { at: { x: 30, y: 30 }, carries: Terrain.flat(4, 4) });
    const rider = zone.spawn("hero", { at: { x: 30, y: 30, z: balloon.z } });
    const below = zone.spawn("hero", { at: { x: 30.5, y: 30, z: 0 } });
    expect([rider.aboard?.id, below.aboard?.id]).toEqual([balloon.id, undefined]);
    const order = rider.follow(below, { within: 2, once: true, giveUpAfterMs: 2000 });
    play(zone, [], 4);
    expect(order.end?.reason).toBe("stuck");
  });

  it("does not notice through a cabin's wall", () => {
    const { zone, ship, run } = docked({ kinds: { ...kinds, guard: { speed: 3, notices: 10 } } });
    const guard = zone.spawn("guard", { at: inWorld(ship, 3, -2) });
    const hero = zone.spawn("hero", { at: inWorld(ship, 0, -2), owner: "ada" });
    run(0.1);
    expect(guard.enemy?.id).toBeUndefined();
    hero.teleport(inWorld(ship, 5, 0));
    run(0.1);
    expect(guard.enemy?.id).toBe(hero.id);
  });

  it("neither notices nor reaches through a ship's walls from the quay", () => {
    const { zone, ship, run } = docked({ kinds: { ...kinds, guard: { speed: 0, notices: 10 } } });
    for (let x = 0; x < 13; x++) ship.deck.setBlocked(x, 0, true);
    const guard = zone.spawn("guard", { at: { x: 18, y: 9 } });
    const hero = zone.spawn("hero", { at: { x: 18, y: 13 }, owner: "ada" });
    run(0.2);
    expect(guard.enemy?.id).toBeUndefined();
    const order = guard.follow(hero, { within: 6, once: true });
    run(1);
    expect(order.end?.reason).not.toBe("arrived");
    for (let x = 0; x < 13; x++) ship.deck.setBlocked(x, 0, false);
    const again = guard.follow(hero, { within: 6, once: true });
    run(1);
    expect([guard.enemy?.id, again.end?.reason]).toEqual([hero.id, "arrived"]);
  });

  it("has a group face the way that was asked, whichever way the ship lies", () => {
    const zone = createZone({ terrain: Terrain.flat(60, 60), kinds });
    const wagon = zone.spawn("wagon", { at: { x: 30, y: 30 }, yaw: 1, carries: Terrain.flat(12, 6) });
    const crew = [-1, 1].map((y) => zone.spawn("hero", { at: { ...inWorld(wagon, -4, y), z: 0 } }));
    expect(crew[0].aboard?.id).toBe(wagon.id);
    zone.moveGroup(crew, inWorld(wagon, 3, 0), { facing: 0.5 });
    play(zone, [], 4);
    for (const { yaw } of crew) expect(yaw).toBeCloseTo(0.5);
  });
});
