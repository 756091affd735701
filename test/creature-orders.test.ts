import { describe, expect, it } from "vitest";
import { wrapAngle } from "../src/base/angles.ts";
import { distance } from "../src/base/point.ts";
import { arena, open, placesOf } from "./support/crowds.ts";
import { centre, clearance, drawRows } from "./support/grounds.ts";

describe("follow", () => {
  it("keeps up until replaced, and stands while within reach", () => {
    const { spawn, play } = arena(drawRows(60, 20, (x, y) => (x === 30 && y > 2 ? "#" : ".")));
    const [dog, owner] = [spawn("walker", 2, 10), spawn("walker", 6, 10)];
    const order = dog.follow(owner, { within: 2 });
    owner.setSpeed(3);
    owner.travelTo(centre(55, 15));
    play(20);
    play(400, () => expect(distance(dog, owner)).toBeLessThan(3.5));
    const rest = placesOf([dog]);
    play(40);
    expect(placesOf([dog])).toEqual(rest);
    expect(distance(dog, owner)).toBeLessThanOrEqual(2);
    expect(distance(dog, owner)).toBeGreaterThan(1);
    expect(order.end).toBeUndefined();
  });

  it.each(["walker", "solid", "rook", "king", "bird"])("%s: catches a slower runner with once", (kind) => {
    const { spawn, finish } = arena(open(80, 30));
    const [hunter, prey] = [spawn(kind, 2, 2), spawn("walker", 12, 12)];
    prey.setSpeed(2);
    prey.travelTo(centre(78, 12));
    expect(finish(hunter.follow(prey, { within: 1.5, once: true }), 400)).toBe("arrived");
    expect(distance(hunter, prey)).toBeLessThan(1.65);
  });

  it("ends at its leash", () => {
    const { spawn, finish } = arena(open(60, 5));
    const [guard, thief] = [spawn("walker", 2, 2), spawn("walker", 50, 2)];
    expect(finish(guard.follow(thief, { within: 1, leash: 10 }), 100)).toBe("leashed");
    expect(guard.x).toBeGreaterThan(12.5);
    expect(guard.x).toBeLessThan(13.5);
  });

  it("counts touching as within reach for two solids", () => {
    const { spawn, finish } = arena(open(20, 9));
    expect(finish(spawn("ogre", 2, 4).follow(spawn("ogre", 15, 4), { within: 1, once: true }), 100)).toBe("arrived");
  });

  it("goes round dear ground", () => {
    const { spawn, finish } = arena([".mmmmm.", ".mmmmm.", "......."]);
    const unit = spawn("walker", 0, 0);
    const order = unit.follow(spawn("walker", 6, 0), { within: 0.5, once: true });
    expect(finish(order, 200, () => expect(unit.x < 1.1 || unit.x > 5.9 || unit.y > 1.9).toBe(true))).toBe("arrived");
  });

  it("takes the stairs to a target overhead", () => {
    const { terrain, zone, spawn, finish } = arena(open(20, 5));
    for (let x = 2; x < 10; x++) terrain.setFloors(x, 2, [{}, { height: 4 }]);
    for (let x = 10; x < 13; x++) terrain.setCell(x, 2, { height: 13 - x });
    const [unit, target] = [spawn("walker", 3, 2), zone.spawn("walker", { at: { ...centre(3, 2), z: 4 } })];
    expect(finish(unit.follow(target, { within: 1, once: true }), 200)).toBe("arrived");
    expect(unit.z).toBe(4);
  });

  it("walks straight without a search budget, and is stopped by walls", () => {
    const { spawn, play } = arena(["....#...", "....#...", "........"], { search: { nodesPerTick: 0 } });
    const unit = spawn("walker", 0, 0);
    unit.follow(spawn("walker", 7, 0), { within: 1 });
    play(100);
    expect(unit.x).toBeCloseTo(3.67, 1);
  });
});

describe("an order whose target leaves the zone", () => {
  it.each(["remove", "withdraw"])("ends as target-lost on %s", (leave) => {
    const { spawn, play } = arena(open(30, 30));
    const target = spawn("walker", 15, 15);
    const orders = [
      spawn("solid", 1, 1).follow(target, { within: 1 }),
      spawn("walker", 14, 14).flee(target, { distance: 12 }),
      spawn("walker", 3, 3).face(target),
    ];
    play(5);
    target[leave]();
    expect(orders.map(({ end }) => end?.reason)).toEqual(["target-lost", "target-lost", "target-lost"]);
    play(5);
  });
});

describe("flee", () => {
  it.each(["walker", "solid", "rook"])("%s: runs until far enough, along a wall if it must", (kind) => {
    const { spawn, finish } = arena(open(12, 80));
    const [deer, wolf] = [spawn(kind, 8, 40), spawn("walker", 6, 40)];
    expect(finish(deer.flee(wolf, { distance: 25 }), 200)).toBe("arrived");
    expect(distance(deer, wolf)).toBeGreaterThanOrEqual(25);
  });

  it("leaves a room by its door", () => {
    const wall = (x, y) => Math.max(Math.abs(x - 30), Math.abs(y - 30)) === 4 && !(x === 30 && y === 26);
    const { spawn, finish } = arena(drawRows(60, 60, (x, y) => (wall(x, y) ? "#" : ".")));
    expect(finish(spawn("walker", 32, 30).flee(spawn("walker", 28, 30), { distance: 15 }), 200)).toBe("arrived");
  });

  it("follows a passage that bends", () => {
    const { spawn, finish } = arena(drawRows(30, 30, (x, y) => ((y === 5 && x < 6) || (x === 5 && y > 5) ? "." : "#")));
    expect(finish(spawn("walker", 3, 5).flee(spawn("walker", 1, 5), { distance: 20 }), 200)).toBe("arrived");
  });

  it("is stuck when cornered, and runs from the very spot of the threat", () => {
    const { spawn, finish } = arena(open(6, 1));
    const [deer, wolf] = [spawn("walker", 1, 0), spawn("walker", 1, 0)];
    expect(finish(deer.flee(wolf, { distance: 20 }), 400)).toBe("stuck");
    expect(deer.x).toBeGreaterThan(5);
  });
});

describe("patrol", () => {
  const square = [centre(5, 5), centre(15, 5), centre(15, 15), centre(5, 15)];

  function visitsOf(kind, options, ticks) {
    const { spawn, finish } = arena(open(22, 22));
    const unit = spawn(kind, 2, 5);
    const visits = [];
    const reason = finish(unit.patrol(square, options), ticks, () => {
      const at = square.findIndex((point) => distance(point, unit) < 0.01);
      if (at >= 0 && visits.at(-1) !== at) visits.push(at);
    });
    return `${visits.slice(0, 8).join("")} ${reason}`;
  }

  it.each([
    ["walker", false],
    ["solid", true],
    ["rook", true],
  ])("%s, spline %s: loops, goes back and forth, or goes once", (kind, spline) => {
    expect(visitsOf(kind, { spline }, 700)).toBe("01230123 unfinished");
    expect(visitsOf(kind, { spline, mode: "back-and-forth" }, 700)).toBe("01232101 unfinished");
    expect(visitsOf(kind, { spline, mode: "once" }, 700)).toBe("0123 arrived");
  });

  it("walks a spline smoothly, with no stop and no search", () => {
    const { zone, spawn, play } = arena(open(22, 22));
    const unit = spawn("walker", 5, 5);
    unit.patrol(square, { spline: true });
    play(5);
    const { searches } = zone.stats.search;
    let last = { x: unit.x, y: unit.y, yaw: unit.yaw };
    play(450, () => {
      expect(distance(unit, last)).toBeGreaterThan(0);
      expect(Math.abs(wrapAngle(unit.yaw - last.yaw))).toBeLessThan(0.35);
      last = { x: unit.x, y: unit.y, yaw: unit.yaw };
    });
    expect(zone.stats.search.searches).toBe(searches);
  });

  it("pauses only at the points given, and takes a spline round a wall", () => {
    const { terrain, spawn, finish } = arena(drawRows(22, 22, (x, y) => (x === 10 && y > 1 && y < 9 ? "#" : ".")));
    const unit = spawn("walker", 5, 5);
    const pauses = new Set();
    let [before] = placesOf([unit]);
    const reason = finish(unit.patrol(square, { spline: true, pauseMs: 500, mode: "once" }), 400, () => {
      expect(clearance(terrain, unit, 1)).toBeGreaterThan(0.299);
      if (distance(unit, before) === 0) pauses.add(`${unit.x} ${unit.y}`);
      [before] = placesOf([unit]);
    });
    expect(reason).toBe("arrived");
    expect([...pauses]).toEqual(square.slice(0, 3).map(({ x, y }) => `${x} ${y}`));
  });

  it("goes on along its spline after a push, without turning back", () => {
    const { spawn, play } = arena(open(60, 22));
    const unit = spawn("walker", 2, 10);
    unit.patrol([centre(2, 10), centre(40, 12), centre(55, 5)], { spline: true });
    play(100);
    unit.push({ x: 0, y: 2 });
    const { x } = unit;
    play(40, () => expect(unit.x).toBeGreaterThanOrEqual(x));
    expect(unit.x).toBeGreaterThan(x + 4);
  });

  it("skips a point that is sealed off, and says so of the last", () => {
    const { spawn, finish } = arena(["..........#.."]);
    const points = [centre(12, 0), centre(2, 0), centre(12, 0)];
    expect(finish(spawn("walker", 0, 0).patrol(points, { mode: "once" }), 400)).toBe("nearest");
  });
});

describe("face", () => {
  it("turns to a yaw or a point and ends, or tracks an entity", () => {
    const { spawn, finish, play } = arena(open(20, 20));
    const [unit, other] = [spawn("walker", 10, 10), spawn("walker", 15, 10)];
    expect(finish(unit.face(1), 2)).toBe("arrived");
    unit.face(centre(10, 10));
    expect(unit.yaw).toBe(1);
    unit.face(centre(10, 2));
    expect(unit.yaw).toBeCloseTo(-Math.PI / 2);
    const order = unit.face(other);
    other.travelTo(centre(10, 15));
    play(60);
    expect(unit.yaw).toBeCloseTo(Math.PI / 2);
    expect(order.end).toBeUndefined();
  });
});

describe("push", () => {
  it("moves a body over its duration, after which its order goes on", () => {
    const { spawn, play, finish } = arena(open(30, 12));
    const unit = spawn("walker", 2, 2);
    const order = unit.travelTo(centre(25, 2));
    play(10);
    const { x } = unit;
    unit.push({ x: 0, y: 6 }, { durationMs: 300 });
    play(6);
    expect(unit.x).toBe(x);
    expect(unit.y).toBeCloseTo(8.5);
    expect(finish(order, 200)).toBe("arrived");
  });

  it("slides along walls and goes over ledges", () => {
    const { spawn, play } = arena(["^^^...#.", "^^^...#.", "^^^...#."]);
    const unit = spawn("walker", 1, 0);
    unit.push({ x: 40, y: 2 }, { durationMs: 50 });
    play(1);
    expect([unit.x, unit.y, unit.z].map((metres) => metres.toFixed(2))).toEqual(["5.70", "2.50", "0.00"]);
  });

  it("stops a solid at another unless told otherwise", () => {
    const { spawn, play } = arena(open(20, 3));
    const [unit] = [spawn("solid", 2, 1), spawn("solid", 6, 1)];
    unit.push({ x: 10, y: 0 });
    play(5);
    expect(unit.x).toBeCloseTo(5.85, 0.7);
    unit.push({ x: 5, y: 0 }, { throughSolids: true });
    play(5);
    expect(unit.x).toBeGreaterThan(10);
  });
});

describe.each(["walker", "solid", "rook"])("a %s", (kind) => {
  it("changes speed at once, up to its kind's most, and waits at 0 without giving up", () => {
    const { spawn, play } = arena(open(90, 3));
    const unit = spawn(kind, 1, 1);
    const order = unit.travelTo(centre(88, 1));
    const metresIn = (ticks, speed) => {
      const { x } = unit;
      unit.setSpeed(speed);
      play(ticks);
      return Number((unit.x - x).toFixed(6));
    };
    play(4);
    expect([metresIn(20, 1), metresIn(20, 100), metresIn(800, 0), metresIn(20, 4)]).toEqual([1, 8, 0, 4]);
    expect(order.end).toBeUndefined();
  });

  it("stops when killed, and takes orders again when revived", () => {
    const { spawn, play, finish } = arena(open(30, 3));
    const unit = spawn(kind, 1, 1);
    const order = unit.patrol([centre(28, 1), centre(1, 1)]);
    play(13);
    unit.kill();
    const rest = placesOf([unit]);
    play(10);
    expect(order.end.reason).toBe("died");
    expect(placesOf([unit])).toEqual(rest);
    expect(() => unit.travelTo(centre(9, 1))).toThrow(/revive/);
    unit.revive();
    expect(finish(unit.travelTo(centre(9, 2)), 100)).toBe("arrived");
    expect(unit).toMatchObject(centre(9, 2));
  });
});
