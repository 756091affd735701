// What solids and groups are in the middle of, across all that can interrupt it; and their options.
import { describe, expect, it } from "vitest";
import { distance } from "../src/base/point.ts";
import { behaviour, createZone, restoreZone, Terrain } from "../src/index.ts";
import { storedRecordOf } from "../src/zone/persistence/entity-record.ts";
import { centre, drawRows } from "./support/grounds.ts";
import { Link, play } from "./support/link.ts";
import { codeOf, finish, steps, stepUntil } from "./support/zones.ts";

const kinds = {
  walker: { speed: 4 },
  solid: { speed: 4, solid: true },
  slow: { speed: 2, solid: true },
  giant: { speed: 0, radius: 2 },
  barn: { speed: 0, footprint: { width: 10, height: 4 } },
  keep: { speed: 0 },
};
const doorway = (x, y) => (x === 10 && y !== 5 ? "#" : ".");
const zoneOn = (terrain, options = {}) => createZone({ terrain, kinds, ...options });
const squad = (zone, at = centre(3, 3)) =>
  ["solid", "slow", "solid", "solid"].map((kind, i) => zone.spawn(kind, { at: { x: at.x + i, y: at.y + (i % 2) } }));

describe("an idler that has stepped aside", () => {
  function aside(zone) {
    const idler = zone.spawn("solid", { at: centre(10, 5), owner: "ada", yaw: 2 });
    zone.spawn("solid", { at: centre(7, 5), owner: "ada" }).travelTo(centre(18, 5));
    stepUntil(zone, () => distance(idler, centre(10, 5)) > 0.5);
    return idler;
  }
  const rows = drawRows(21, 11, doorway);

  it("goes back after a restore", () => {
    const zone = zoneOn(Terrain.fromRows(rows));
    const { id } = aside(zone);
    const restored = restoreZone(zone.snapshot(), { terrain: zone.terrain.fork(), kinds });
    steps(restored, 200);
    expect(restored.entity(id)).toMatchObject({ ...centre(10, 5), yaw: 2, order: undefined });
    expect(restored.entities().map(({ x }) => x)).toContain(18.5);
  });

  it("is stored and withdrawn as standing at its post", () => {
    const zone = zoneOn(Terrain.fromRows(rows));
    const idler = aside(zone);
    const slot = zone.simulation.population.table.slotOf(idler.id);
    expect(storedRecordOf(zone.simulation, slot, undefined)).toMatchObject({ ...centre(10, 5), yaw: 2 });
    expect(idler.withdraw()).toMatchObject({ ...centre(10, 5), yaw: 2 });
    steps(zone, 100);
  });

  it("is carried to its post when its castle moves", () => {
    const zone = zoneOn(Terrain.flat(100, 11));
    const keep = zone.spawn("keep", { at: centre(10, 5), carries: Terrain.fromRows(rows) });
    const idler = aside(zone);
    keep.relocate(centre(60, 5));
    steps(zone, 200);
    expect([idler.x, idler.y, idler.yaw]).toEqual([60.5, 5.5, 2]);
  });

  it("forgets its post when it gets an order", () => {
    const zone = zoneOn(Terrain.fromRows(rows));
    const idler = aside(zone);
    expect(finish(zone, idler.travelTo(centre(15, 9)))).toBe("arrived");
    steps(zone, 100);
    expect([idler.x, idler.y]).toEqual([15.5, 9.5]);
  });

  it("lets its owner steer through a door, and a stranger not", () => {
    const reached = ["ada", "bo"].map((owner) => {
      const zone = zoneOn(Terrain.fromRows(rows));
      const pet = zone.spawn("solid", { at: centre(10, 5), owner: "ada" });
      const hero = zone.spawn("solid", { at: centre(7, 5), owner });
      const link = new Link(zone, { controls: hero });
      play(zone, link, 1);
      link.client.me.steer(1, 0);
      play(zone, link, 10);
      expect(distance(pet, centre(10, 5))).toBeLessThan(0.01);
      return hero.x > 15;
    });
    expect(reached).toEqual([true, false]);
  });
});

describe("a group", () => {
  it("costs one search, and each order ends once with its tag", () => {
    const zone = zoneOn(Terrain.fromRows(drawRows(60, 20, doorway)));
    const ends = [];
    zone.on("order-end", ({ order, tag, reason }) => ends.push(`${order} ${tag} ${reason}`));
    const members = squad(zone);
    const orders = zone.moveGroup(members, centre(50, 10), { tag: "drill", facing: 1 });
    stepUntil(zone, () => orders.every(({ end }) => end));
    expect(ends).toEqual(members.map(() => "group drill arrived"));
    expect(members.map(({ yaw }) => yaw)).toEqual([1, 1, 1, 1]);
    expect(zone.stats.search.searches).toBe(1);
  });

  it("goes on while asleep, after a push, without one that is rooted, and faster once the slowest has left", () => {
    const zone = zoneOn(Terrain.flat(200, 20), { sleepBeyond: 10 });
    const [first, slow, rooted, last] = squad(zone);
    const orders = zone.moveGroup([first, slow, rooted, last], centre(150, 10));
    steps(zone, 100);
    expect([first.asleep, first.x < 15]).toEqual([true, true]);
    first.push({ x: -2, y: 3 });
    rooted.setSpeed(0);
    slow.stop();
    expect(stepUntil(zone, () => orders[0].end && orders[3].end)).toBeLessThan(20 * 42);
    rooted.setSpeed(4);
    expect(finish(zone, orders[2])).toBe("arrived");
    expect(Math.max(...[first, rooted, last].map((member) => distance(member, centre(150, 10))))).toBeLessThan(2.5);
  });

  it("goes on in another zone, and in a castle that moves", () => {
    const [here, there] = [0, 1].map(() => zoneOn(Terrain.flat(120, 30)));
    const members = squad(here);
    here.moveGroup(members, centre(20, 15));
    steps(here, 40);
    const admitted = members.map((member) => there.admit(member.withdraw()));
    const keep = there.spawn("keep", { at: centre(14, 14), carries: Terrain.flat(29, 29) });
    steps(there, 20);
    keep.relocate(centre(84, 14));
    expect(admitted.map(({ order }) => finish(there, order ?? { end: { reason: "arrived" } }))).toEqual(
      Array(4).fill("arrived"),
    );
    expect(Math.max(...admitted.map((member) => distance(member, centre(90, 15))))).toBeLessThan(2.5);
  });

  it("says no-route for a sealed goal, or goes as near as it can, and leaves behind only one that is penned in", () => {
    const rows = drawRows(40, 12, (x, y) => (x === 30 || (y === 9 && x < 30) ? "#" : "."));
    const reasonsFor = (to, options) => {
      const zone = zoneOn(Terrain.fromRows(rows));
      const orders = zone.moveGroup([...squad(zone), zone.spawn("solid", { at: centre(4, 10) })], to, options);
      stepUntil(zone, () => orders.every(({ end }) => end));
      return orders.map(({ end }) => end.reason).join();
    };
    expect(reasonsFor(centre(35, 5))).toBe(Array(5).fill("no-route").join());
    expect(reasonsFor(centre(35, 5), { nearest: true })).toBe(Array(5).fill("nearest").join());
    expect(reasonsFor(centre(25, 5))).toBe("arrived,arrived,arrived,arrived,no-route");
  });

  it("walks straight with no search budget", () => {
    const zone = zoneOn(Terrain.flat(60, 20), { search: { nodesPerTick: 0 } });
    const orders = zone.moveGroup(squad(zone), centre(40, 10));
    expect(orders.map((order) => finish(zone, order))).toEqual(Array(4).fill("arrived"));
  });

  it("refuses mistakes, and then changes nothing", () => {
    const zone = zoneOn(Terrain.flat(30, 30));
    const [one, two, dead] = squad(zone);
    dead.kill();
    const mistakes = [
      [[one, one], centre(9, 9)],
      [[one, dead], centre(9, 9)],
      [[one], centre(99, 9)],
      [[one, two], centre(9, 9), { formation: "wedge" }],
      [one, centre(9, 9)],
    ];
    expect(mistakes.map((args) => codeOf(() => zone.moveGroup(...args)))).toEqual([
      "invalid-argument",
      "entity-dead",
      "out-of-bounds",
      "invalid-argument",
      "invalid-argument",
    ]);
    expect([one.order, zone.moveGroup([], centre(9, 9))]).toEqual([undefined, []]);
  });
});

describe("reach to an edge", () => {
  it.each(["walker", "solid"])("%s: is measured to a radius, a footprint or a carrier's wall", (kind) => {
    const zone = zoneOn(Terrain.flat(100, 60));
    const walls = Terrain.fromRows(drawRows(11, 11, (x, y) => (x % 10 === 0 || y % 10 === 0 ? "#" : ".")));
    const targets = [
      zone.spawn("giant", { at: centre(50, 5) }),
      zone.spawn("barn", { at: centre(50, 20) }),
      zone.spawn("keep", { at: centre(50, 45), carries: walls }),
    ];
    const stops = targets.map((target) => {
      const attacker = zone.spawn(kind, { at: { x: 5, y: target.y } });
      expect(finish(zone, attacker.follow(target, { within: 1, to: "edge", once: true }))).toBe("arrived");
      return target.x - attacker.x;
    });
    for (const [i, edge] of [2, 5, 5.5].entries()) expect(stops[i]).toBeCloseTo(edge + 0.9, 0.6);
  });

  it("lets a pack line the walls of a castle", () => {
    const zone = zoneOn(Terrain.flat(60, 40));
    const keep = zone.spawn("keep", { at: centre(40, 20), carries: Terrain.fromRows(drawRows(5, 5, () => "#")) });
    const pack = Array.from({ length: 20 }, (_, i) => zone.spawn("solid", { at: centre(5 + (i >> 2), 18 + (i % 4)) }));
    for (const attacker of pack) attacker.follow(keep, { within: 0.8, to: "edge" });
    steps(zone, 600);
    const gaps = pack.map(({ x, y }) =>
      Math.hypot(...[x - keep.x, y - keep.y].map((off) => Math.max(0, Math.abs(off) - 2.5))),
    );
    expect(Math.max(...gaps)).toBeLessThanOrEqual(0.8);
  });
});

describe("notices", () => {
  const { follow } = behaviour;
  function watcher(rules) {
    const terrain = Terrain.fromRows(drawRows(30, 30, (x, y) => (x === 15 && y > 5 ? "#" : ".")));
    const zone = createZone({ terrain, kinds: { ...kinds, wolf: { speed: 0, notices: 25, ...rules } } });
    return {
      zone,
      wolf: zone.spawn("wolf", { at: centre(12, 20) }),
      hero: zone.spawn("walker", { at: centre(18, 20), owner: "ada" }),
    };
  }

  it("needs sight, unless the kind says otherwise", () => {
    const { zone, wolf } = watcher({});
    expect(wolf.enemy).toBeUndefined();
    const seen = zone.spawn("walker", { at: centre(2, 2), owner: "ada" });
    expect(wolf.enemy?.id).toBe(seen.id);
    const psychic = watcher({ noticesThroughWalls: true });
    expect(psychic.wolf.enemy?.id).toBe(psychic.hero.id);
  });

  it("keeps the target of a chase for ten seconds out of sight", () => {
    const { zone, wolf, hero } = watcher({ mind: follow(({ enemy }) => enemy, { within: 1 }) });
    hero.teleport(centre(5, 20));
    steps(zone, 20);
    hero.teleport(centre(18, 20));
    steps(zone, 180);
    expect(wolf.target?.id).toBe(hero.id);
    steps(zone, 40);
    expect(wolf.target).toBeUndefined();
  });
});

it.each([0.5, 0.25])(
  "on cells of %f m, solids go round, flee, march and are built on as on coarse ones",
  (cellSize) => {
    const isWall = (x, y) => Math.floor(x) === 20 && Math.floor(y) !== 5 && Math.floor(y) !== 25;
    const zone = zoneOn(
      Terrain.fromFunction({ x: 0, y: 0, width: 60, height: 30 }, (x, y) => ({ blocked: isWall(x, y) }), { cellSize }),
    );
    const guard = zone.spawn("solid", { at: centre(20, 5) });
    const runner = zone.spawn("solid", { at: centre(15, 5) });
    expect(finish(zone, runner.travelTo(centre(30, 5)))).toBe("arrived");
    const prey = zone.spawn("walker", { at: centre(15, 5) });
    expect(finish(zone, prey.flee(guard, { distance: 34 }))).toBe("arrived");
    const orders = zone.moveGroup(squad(zone, centre(5, 25)), centre(40, 20));
    expect(orders.map((order) => finish(zone, order))).toEqual(Array(4).fill("arrived"));
    expect(zone.canPlace({ x: 20, y: 25, width: 1, height: 1 }).ok).toBe(true);
    const leaner = zone.spawn("walker", { at: { x: 19.6, y: 15.5 } });
    for (let i = 0; i < 9 / cellSize ** 2; i++)
      zone.terrain.setBlocked(17 + ((i * cellSize) % 3), 14 + Math.floor((i * cellSize) / 3) * cellSize, true);
    expect([leaner.x < 20, zone.terrain.isBlocked(leaner.x, leaner.y)]).toEqual([true, false]);
  },
);
