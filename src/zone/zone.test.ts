import { describe, expect, test } from "vitest";
import { centre, clearance, drawRows } from "../../test/support/grounds.ts";
import { codeOf, finish, KINDS, openZone, steps, stepUntil } from "../../test/support/zones.ts";
import { distance } from "../base/point.ts";
import { Random } from "../base/random.ts";
import { createZone, Terrain, typeOfId } from "../index.ts";

describe("orders", () => {
  test("an arrival is at the very point, through every waypoint", async () => {
    const zone = openZone();
    const walker = zone.spawn("walker", { at: { x: 1.1, y: 1.2 } });
    const order = walker.travelTo([
      { x: 20.01, y: 3.99 },
      { x: 7.25, y: 30.8 },
    ]);
    let nearest = Infinity;
    finish(zone, order, 400, () => (nearest = Math.min(nearest, distance(walker, { x: 20.01, y: 3.99 }))));
    expect(nearest).toBe(0);
    expect(await order.done).toEqual({ reason: "arrived", at: { x: 7.25, y: 30.8, z: 0 } });
  });

  test("a point too near a wall for the body ends as nearest, clear of the wall", () => {
    const zone = openZone(5, 5);
    const walker = zone.spawn("walker", { at: centre(2, 2) });
    expect(finish(zone, walker.travelTo({ x: 4.9, y: 2.5 }))).toBe("nearest");
    expect(walker.x).toBeCloseTo(4.7);
  });

  test("each way of ending gives its reason once, to listeners and to the zone's event", () => {
    const zone = openZone();
    const walker = zone.spawn("walker", { at: centre(1, 1) });
    const [heard, told] = [[], []];
    zone.on("order-end", ({ reason, tag }) => told.push(`${tag} ${reason}`));
    const ends = {
      replaced: () => walker.wander({ radius: 3, tag: "idle" }).end ?? walker.stop(),
      stopped: () => walker.teleport(centre(5, 5)),
      died: () => walker.kill() ?? walker.revive(),
      removed: () => walker.remove(),
    };
    for (const end of Object.values(ends)) {
      walker.travelTo(centre(30, 30), { tag: "trip" }).onEnd(({ reason }) => heard.push(reason));
      steps(zone, 3);
      end();
    }
    expect(heard).toEqual(Object.keys(ends));
    expect(told).toEqual(["trip replaced", "idle stopped", "trip stopped", "trip died", "trip removed"]);
  });

  test("a listener that gives an order on being replaced wins, and the replacement ends too", () => {
    const zone = openZone();
    const walker = zone.spawn("walker", { at: centre(1, 1) });
    const answers = [];
    walker.travelTo(centre(9, 9)).onEnd(() => answers.push(walker.travelTo(centre(3, 1))));
    expect(walker.travelTo(centre(1, 9)).end.reason).toBe("replaced");
    expect(finish(zone, answers[0])).toBe("arrived");
  });

  test("a listener that throws spoils neither the tick nor other listeners", () => {
    const zone = openZone();
    const orders = [1, 2].map((y) => zone.spawn("walker", { at: centre(1, y) }).travelTo(centre(2, y)));
    let heard = 0;
    orders[1].onEnd(() => {
      throw new Error("the game's fault");
    });
    for (const order of orders) order.onEnd(() => heard++);
    expect(() => steps(zone, 20)).toThrow("the game's fault");
    expect(heard).toBe(2);
    zone.every(0, () => zone.step());
    expect(codeOf(() => zone.step())).toBe("nested-step");
  });

  test("a removed entity can be read but not ordered, even once its slot is taken", () => {
    const zone = openZone();
    const gone = zone.spawn("walker", { at: centre(3, 4), data: { name: "old" } });
    gone.remove();
    const heir = zone.spawn("walker", { at: centre(9, 9) });
    gone.remove();
    expect([gone.x, gone.y, gone.data.name, gone.removed, heir.removed]).toEqual([3.5, 4.5, "old", true, false]);
    expect(codeOf(() => gone.travelTo(centre(1, 1)))).toBe("entity-removed");
    expect(codeOf(() => heir.follow(gone, { within: 1 }))).toBe("entity-removed");
  });

  test("a refused journey leaves the one under way untouched", () => {
    const zone = openZone();
    const walker = zone.spawn("walker", { at: centre(1, 1) });
    const order = walker.travelTo(centre(9, 1));
    const many = Array.from({ length: 64 }, () => centre(2, 2));
    expect(codeOf(() => walker.travelTo([...many, centre(1, 1)]))).toBe("too-many-waypoints");
    expect(codeOf(() => walker.travelTo(many, { append: true }))).toBe("too-many-waypoints");
    expect(codeOf(() => walker.travelTo([centre(1, 1), centre(40, 1)]))).toBe("out-of-bounds");
    expect(codeOf(() => walker.travelTo([]))).toBe("invalid-argument");
    expect(finish(zone, order)).toBe("arrived");
    walker.kill();
    expect(codeOf(() => walker.travelTo(centre(1, 1)))).toBe("entity-dead");
  });

  test("a journey can be appended to, paused and resumed, and tells its way and time", () => {
    const zone = openZone(60, 60);
    const walker = zone.spawn("walker", { at: centre(1, 1) });
    const order = walker.travelTo(centre(41, 1), { name: "Errand", route: "errand" });
    expect(walker.travelTo(centre(41, 21), { append: true })).toBe(order);
    steps(zone, 50);
    expect(walker.journey).toMatchObject({
      next: 0,
      name: "Errand",
      route: "errand",
      etaMs: 12_500,
      ahead: [centre(41, 1), centre(41, 21)],
    });
    walker.pause();
    const { x } = walker;
    steps(zone, 1000);
    expect([walker.x, walker.journey.paused, order.end]).toEqual([x, true, undefined]);
    walker.resume();
    expect(stepUntil(zone, () => order.end)).toBeOneOf([250, 251]);
  });
});

describe("the ground", () => {
  test("a wall built on a body moves it within that very call", () => {
    const zone = openZone(9, 9);
    const walker = zone.spawn("walker", { at: { x: 4.8, y: 4.5 } });
    zone.terrain.setBlocked(4, 4, true);
    expect([walker.x, walker.y]).toEqual([5.3, 4.5]);
  });

  test("mud laid ahead is walked round", () => {
    const zone = openZone(40, 9);
    const walker = zone.spawn("walker", { at: centre(1, 4) });
    const order = walker.travelTo(centre(38, 4));
    steps(zone, 10);
    for (let y = 3; y <= 5; y++) zone.terrain.setCell(20, y, { cost: 50 });
    finish(zone, order, 400, () => expect(zone.terrain.cellAt(walker.x, walker.y).cost).toBe(1));
  });

  test("a surface changes speed, up to maxSpeed", () => {
    const terrain = Terrain.fromRows(["=".repeat(42)], { "=": { surface: "road" } });
    const ticksAt = (maxSpeed) => {
      const zone = createZone({ terrain, kinds: { cart: { speed: 4, maxSpeed, surfaces: { road: { speed: 2 } } } } });
      const order = zone.spawn("cart", { at: centre(0, 0) }).travelTo(centre(40, 0));
      return stepUntil(zone, () => order.end);
    };
    expect([ticksAt(8), ticksAt(5)]).toEqual([expect.toBeOneOf([100, 101]), expect.toBeOneOf([160, 161])]);
  });

  test("one who opens doors opens a shut one, and a locked one stops everyone", () => {
    const terrain = Terrain.fromRows(["..D.."], { D: { door: "shut" } });
    const zone = createZone({ terrain, kinds: { cat: { speed: 4 }, maid: { speed: 4, opensDoors: true } } });
    const trip = (kind) => finish(zone, zone.spawn(kind, { at: centre(0, 0) }).travelTo(centre(4, 0)));
    expect([trip("cat"), trip("maid"), terrain.cellAt(2, 0).door, trip("cat")]).toEqual([
      "no-route",
      "arrived",
      "open",
      "arrived",
    ]);
    terrain.setCell(2, 0, { door: "locked" });
    expect(trip("maid")).toBe("no-route");
  });

  test("a walker keeps to its floor under and over a bridge, and leaves one that falls", () => {
    const terrain = Terrain.fromRows(drawRows(21, 7, () => "."));
    for (let x = 1; x < 20; x++)
      terrain.setFloors(x, 3, Math.min(x, 20 - x) < 4 ? [{ height: Math.min(x, 20 - x) }] : [{}, { height: 4 }]);
    const zone = createZone({ terrain, kinds: KINDS });
    const [under, over] = [centre(10, 0), centre(0, 3)].map((at) => zone.spawn("walker", { at }));
    finish(zone, under.travelTo(centre(10, 6)), 100, () => expect(under.z).toBe(0));
    expect(finish(zone, over.travelTo({ ...centre(10, 3), z: 4 }))).toBe("arrived");
    expect(over.z).toBe(4);
    for (let x = 4; x <= 16; x++) terrain.setFloors(x, 3, [{}]);
    expect(over.z).toBeLessThan(4);
    expect(finish(zone, over.travelTo(centre(10, 0)))).toBe("arrived");
  });

  test("a leap is finished before a new order takes effect", () => {
    const terrain = Terrain.fromRows(["J####."], { J: { jumps: [{ dx: 5, dy: 0 }] } });
    const zone = createZone({ terrain, kinds: KINDS });
    const walker = zone.spawn("walker", { at: centre(0, 0) });
    walker.travelTo(centre(5, 0));
    steps(zone, 10);
    walker.stop();
    steps(zone, 30);
    expect(walker.x).toBe(5.5);
  });

  test("a tile mover takes whole steps along the axes, also when it is turned back", () => {
    const zone = openZone(20, 20, { kinds: { hero: { speed: 3, movement: "tiles-4" } } });
    const hero = zone.spawn("hero", { at: { x: 1.2, y: 1.9 } });
    const onGrid = () => expect(hero.x % 1 === 0.5 || hero.y % 1 === 0.5).toBe(true);
    hero.travelTo(centre(15, 12));
    steps(zone, 23, onGrid);
    expect(finish(zone, hero.travelTo({ x: 0.1, y: 7.9 }), 400, onGrid)).toBe("arrived");
    expect([hero.x, hero.y]).toEqual([0.5, 7.5]);
  });

  test.each([1, 2, 3])(
    "under random edits no body is in a wall or too fast, and every order ends once (seed %d)",
    (seed) => {
      const random = new Random(seed);
      const kinds = { walker: { speed: 4 }, giant: { speed: 3, radius: 0.9 }, pawn: { speed: 5, movement: "tiles-8" } };
      const zone = openZone(48, 48, { kinds, seed });
      const anywhere = () => ({ x: random.between(0, 48), y: random.between(0, 48) });
      const bodies = Array.from({ length: 30 }, (_, i) => zone.spawn(Object.keys(kinds)[i % 3], { at: anywhere() }));
      let open = 0;
      for (let tick = 0; tick < 1500; tick++) {
        if (tick < 900 && tick % 2 === 0)
          zone.terrain.setBlocked(random.below(48), random.below(48), random.next() < 0.5);
        if (tick < 900 && tick % 5 === 0) {
          open++;
          bodies[random.below(30)].travelTo(anywhere(), { nearest: random.next() < 0.5 }).onEnd(() => open--);
        }
        const before = bodies.map(({ x, y }) => ({ x, y }));
        zone.step();
        if (tick % 50 === 0) zone.simulation.validate();
        for (const [i, body] of bodies.entries()) {
          const { radius = 0.3, speed } = kinds[body.kind];
          if (distance(body, before[i]) > speed / 20 + 1e-6)
            expect.fail(`a ${body.kind} went too fast at tick ${tick}`);
          if (clearance(zone.terrain, body, radius) < radius - 1e-3)
            expect.fail(`a ${body.kind} is in a wall at tick ${tick}`);
        }
      }
      expect(open).toBe(0);
    },
  );
});

test("radius and nearest queries agree with looking at everyone", () => {
  const random = new Random(5);
  const zone = openZone(3000, 3000);
  const anywhere = () => ({ x: random.between(1, 2999), y: random.between(1, 2999) });
  const all = Array.from({ length: 2000 }, (_, i) => zone.spawn(i % 50 ? "walker" : "horse", { at: anywhere() }));
  for (const entity of all.slice(0, 500)) entity.travelTo(anywhere());
  steps(zone, 100);
  for (const radius of [0, 30, 200, 5000]) {
    const at = anywhere();
    const sorted = all.toSorted((a, b) => distance(a, at) - distance(b, at));
    expect(zone.within(at, radius).map(({ id }) => id)).toEqual(
      sorted.filter((entity) => distance(entity, at) <= radius).map(({ id }) => id),
    );
    expect(zone.nearest(at, { where: ({ kind }) => kind === "horse" })).toBe(
      sorted.find(({ kind }) => kind === "horse"),
    );
  }
  expect(zone.nearest(all[0])).not.toBe(all[0]);
  expect(zone.nearest(all[0], { where: () => false })).toBeUndefined();
});

test("an id's range tells the type", () => {
  const zone = openZone(9, 9, {
    kinds: { hero: { speed: 1, type: "player" }, cart: { speed: 1, type: "vehicle" }, rat: { speed: 1 } },
  });
  const ids = ["hero", "cart", "rat"].map((kind) => zone.spawn(kind, { at: centre(1, 1) }).id);
  expect(ids.map(typeOfId)).toEqual(["player", "vehicle", "creature"]);
  expect(ids.every(Number.isSafeInteger)).toBe(true);
});

test.each([
  [{ speed: 1, radius: -1 }, 'kinds["bad"].radius'],
  [{ speed: 1, radius: 9 }, "at most 8"],
  [{ speed: 1, surfaces: { mud: { cost: 0 } } }, 'kinds["bad"].surfaces["mud"].cost'],
  [{ speed: 3, maxSpeed: 2 }, 'kinds["bad"].maxSpeed'],
  [{}, 'kinds["bad"].speed'],
  [{ speed: 1, mind: "wander" }, 'kinds["bad"].mind'],
])("the kind %j is refused when it is defined", (bad, named) => {
  expect(() => openZone(9, 9, { kinds: { bad } })).toThrow(named);
});
