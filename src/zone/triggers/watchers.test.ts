import { expect, test } from "vitest";
import { centre } from "../../../test/support/grounds.ts";
import { codeOf, finish, openZone, riverWorld, steps } from "../../../test/support/zones.ts";

function listen(zone) {
  const heard = [];
  for (const name of ["area-enter", "area-leave"])
    zone.on(name, ({ area, entity }) => heard.push(`${name} ${area} ${Math.round(entity.x)}`));
  return heard;
}

test("areas of each shape tell who enters and leaves, but not who was inside when they were added", () => {
  const zone = openZone(100, 20);
  const walker = zone.spawn("walker", { at: centre(1, 10) });
  const heard = listen(zone);
  const yard = zone.addArea({ name: "yard", x: 0, y: 0, width: 5, height: 20 });
  zone.addArea({ name: "pond", x: 30, y: 10.5, radius: 4 });
  zone.addArea({
    name: "field",
    points: [
      { x: 50, y: 0 },
      { x: 70, y: 21 },
      { x: 50, y: 21 },
    ],
  });
  zone.addArea({ name: "stable", x: 0, y: 0, width: 100, height: 20, kinds: ["horse"] });
  zone.addArea({ name: "loft", x: 0, y: 0, width: 100, height: 20, minZ: 3 });
  expect(yard.entities()).toEqual([walker]);
  finish(zone, walker.travelTo(centre(90, 10)));
  expect(heard).toEqual([
    "area-leave yard 5",
    "area-enter pond 26",
    "area-leave pond 34",
    "area-enter field 50",
    "area-leave field 60",
  ]);
  expect(codeOf(() => zone.addArea({ name: "flat", x: 0, y: 0, width: 0, height: 1 }))).toBe("invalid-argument");
});

test("a far traveller is noticed at the very edge of an area", () => {
  const { zone, home, market } = riverWorld();
  const heard = listen(zone);
  zone.addArea({ name: "toll", x: 210, y: 30, width: 4, height: 20 });
  finish(zone, zone.spawn("walker", { at: home }).travelTo(market), 5000);
  expect(heard).toEqual(["area-enter toll 210", "area-leave toll 214"]);
});

test("a portal takes one who is bound for it, not one who passes, and does not bounce it back", () => {
  const zone = openZone(100, 20);
  zone.addArea({ name: "in", x: 10, y: 9, width: 3, height: 3, portal: centre(80, 10) });
  zone.addArea({ name: "out", x: 79, y: 9, width: 3, height: 3, portal: centre(11, 10) });
  const walker = zone.spawn("walker", { at: centre(1, 10), owner: "ada" });
  finish(zone, walker.travelTo(centre(20, 10)));
  expect(walker.x).toBe(20.5);
  expect(finish(zone, walker.travelTo([centre(11, 10), centre(90, 10)]), 110)).toBe("arrived");
});

test("moved is raised for real moves and teleports, and not for a tremble", () => {
  const zone = openZone();
  const walker = zone.spawn("walker", { at: centre(1, 1) });
  const moves = [];
  zone.on("moved", ({ metres, teleported }) => moves.push(teleported ? "teleport" : metres));
  steps(zone, 20, () => walker.place({ x: 1.5 + (zone.tick % 2) / 10, y: 1.5 }));
  expect(moves).toEqual([]);
  finish(zone, walker.travelTo(centre(31, 1)));
  expect(moves.reduce((sum, metres) => sum + metres)).toBeCloseTo(30, 0);
  walker.teleport(centre(31, 2));
  zone.step();
  expect(moves.at(-1)).toBe("teleport");
});

test("near is raised once on meeting and once on parting or leaving", () => {
  const zone = openZone(100, 20);
  const heard = [];
  zone.onNear({ kinds: ["horse"], of: ["walker"], within: 10 }, ({ entity, other, near }) =>
    heard.push([entity.kind, Math.round(other.x), near]),
  );
  zone.spawn("horse", { at: { x: 50, y: 10.5 } });
  const walker = zone.spawn("walker", { at: centre(1, 10) });
  finish(zone, walker.travelTo([centre(90, 10), centre(55, 10)]));
  walker.remove();
  expect(heard).toEqual([
    ["horse", 40, true],
    ["horse", 61, false],
    ["horse", 60, true],
    ["horse", 56, false],
  ]);
});

test("systems run at their own rates, and named timers once, replaced or cleared by name", () => {
  const zone = openZone();
  const heard = [];
  const stop = zone.every(250, () => heard.push(zone.tick));
  steps(zone, 11);
  stop();
  zone.on("timer", ({ name, data }) => heard.push(`${name} ${data} ${zone.tick}`));
  zone.setTimer("bell", 100, "first");
  zone.setTimer("bell", 500, "second");
  zone.setTimer("dawn", 3_600_000, "day");
  zone.setTimer("never", 100);
  expect([zone.clearTimer("never"), zone.clearTimer("never")]).toEqual([true, false]);
  steps(zone, 20);
  zone.passTime(3_600_000);
  steps(zone, 5);
  expect(heard).toEqual([5, 10, "bell second 21", "dawn day 32"]);
});
