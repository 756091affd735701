import { expect, test } from "vitest";
import { centre } from "../../../test/support/grounds.ts";
import { codeOf, finish, steps } from "../../../test/support/zones.ts";
import { distance } from "../../base/point.ts";
import { createZone, restoreZone, Terrain } from "../../index.ts";
import { admitAll, packCarrier } from "./relocation.ts";

const kinds = { castle: { speed: 0, type: "vehicle" }, guard: { speed: 4, opensDoors: true } };
const keep = Terrain.fromRows(["#######", "#.....#", "#.....#", "#.....D", "#.....#", "#.....#", "#######"], {
  D: { door: "shut" },
});
/** A plain, and east of x = 60 a plateau. */
const land = () => Terrain.fromFunction({ x: 0, y: 0, width: 100, height: 40 }, (x) => ({ height: x < 60 ? 0 : 10 }));

function manned() {
  const zone = createZone({ terrain: land(), kinds });
  zone.terrain.setCell(20, 20, { surface: "well" });
  const castle = zone.spawn("castle", { at: centre(20, 20), carries: keep, owner: "ada" });
  const lord = zone.spawn("guard", { at: { x: 19.25, y: 19.75 }, data: { title: "lord" } });
  const page = zone.spawn("guard", { at: centre(21, 21) });
  const sentry = zone.spawn("guard", { at: centre(28, 20), partOf: castle });
  const peasant = zone.spawn("guard", { at: centre(24, 25) });
  page.follow(lord, { within: 4 });
  zone.terrain.setCell(23, 20, { door: "open" });
  return { zone, castle, lord, page, sentry, peasant };
}

const placeOf = ({ x, y, z }) => [x, y, z];

test("a castle moves with its building, parts and occupants, and the ground is put back", async () => {
  const { zone, castle, lord, page, sentry, peasant } = manned();
  sentry.wander({ radius: 1 });
  expect(await castle.relocate(centre(80, 10))).toEqual({ moved: true });
  expect([castle, lord, sentry, peasant].map(placeOf)).toEqual([
    [80.5, 10.5, 10],
    [79.25, 9.75, 10],
    [88.5, 10.5, 10],
    [24.5, 25.5, 0],
  ]);
  expect([castle.area, page.target]).toEqual([{ x: 77, y: 7, width: 7, height: 7 }, lord]);
  expect([zone.terrain.cellAt(83, 10).door, zone.terrain.isBlocked(77, 7), zone.terrain.isBlocked(17, 17)]).toEqual([
    "open",
    true,
    false,
  ]);
  expect(zone.terrain.cellAt(20, 20).surface).toBe("well");
  steps(zone, 200, () => expect(distance(sentry, centre(88, 10))).toBeLessThanOrEqual(1));
  expect(finish(zone, lord.travelTo(centre(90, 20)))).toBe("arrived");
});

test("a move onto its own ground, a restore and a removal leave no trace of it", async () => {
  const { zone, castle, lord } = manned();
  await castle.relocate(centre(23, 21));
  expect(placeOf(lord)).toEqual([22.25, 20.75, 0]);
  const restored = restoreZone(zone.snapshot(), { terrain: land(), kinds });
  restored.entity(castle.id).remove();
  expect(restored.terrain.store.edits().map(({ x, y }) => [x, y])).toEqual([[20, 20]]);
});

test("a site that is out of bounds, occupied or reserved refuses it, and nothing changes", async () => {
  const { zone, castle } = manned();
  zone.spawn("castle", { at: centre(40, 20), carries: keep });
  zone.simulation.carriers.reserve(999, keep.bounds, centre(80, 20));
  const before = zone.stateHash();
  const results = await Promise.all([centre(2, 20), centre(34, 20), centre(80, 25)].map((to) => castle.relocate(to)));
  expect(results.map(({ reason }) => reason)).toEqual(["out-of-bounds", "occupied", "occupied"]);
  expect(codeOf(() => zone.spawn("castle", { at: centre(22, 22), carries: keep }))).toBe("occupied");
  expect(codeOf(() => castle.teleport(centre(5, 5)))).toBe("is-carrier");
  expect(zone.stateHash()).toBe(before);
});

test("packed into records, it arrives whole in another zone", async () => {
  const { zone, castle, lord, page, sentry, peasant } = manned();
  const there = createZone({ terrain: land(), kinds });
  const site = there.simulation.carriers.reserve(castle.id, castle.area, centre(80, 10));
  const { records } = packCarrier(zone.simulation, zone.simulation.population.table.slotOf(castle.id), site);
  admitAll(there.simulation, records);
  expect([zone.entities(), zone.terrain.store.edits().length]).toEqual([[peasant], 1]);
  expect([placeOf(there.entity(lord.id)), there.entity(lord.id).data]).toEqual([[79.25, 9.75, 10], { title: "lord" }]);
  expect([there.entity(page.id).target.id, there.terrain.cellAt(83, 10).door]).toEqual([lord.id, "open"]);
  await there.entity(castle.id).relocate(centre(20, 30));
  expect(placeOf(there.entity(sentry.id))).toEqual([28.5, 30.5, 0]);
});
