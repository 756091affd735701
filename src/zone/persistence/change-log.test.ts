import { expect, test } from "vitest";
import { centre } from "../../../test/support/grounds.ts";
import { finish, KINDS, openZone, riverWorld, steps } from "../../../test/support/zones.ts";
import { distance } from "../../base/point.ts";
import { Terrain } from "../../index.ts";
import { ChangeLog } from "./change-log.ts";
import { restoreStored } from "./stored-zone.ts";

/** Keeps a zone's rows as a store does. */
function shelve(zone) {
  const log = new ChangeLog(zone.simulation);
  const rows = { entities: new Map(), chunks: new Map(), knowledge: new Map() };
  const put = (table, key, bytes) => (bytes ? rows[table].set(key, bytes) : rows[table].delete(key));
  const shelf = { header: undefined, writes: 0 };
  shelf.save = (options) => {
    const changes = log.drain(options);
    shelf.header = changes?.header ?? shelf.header;
    shelf.writes += changes?.entities.length ?? 0;
    for (const id of changes?.removed ?? []) put("entities", id);
    for (const { id, record } of changes?.entities ?? []) put("entities", id, record);
    for (const { x, y, edits } of changes?.chunks ?? []) put("chunks", `${x},${y}`, edits);
    for (const { knower, record } of changes?.knowledge ?? []) put("knowledge", knower, record);
    return changes;
  };
  shelf.restore = (options) => {
    const [entities, chunks, knowledge] = Object.values(rows).map((table) => [...table.values()]);
    return restoreStored(
      { header: shelf.header, entities, chunks, knowledge },
      { terrain: Terrain.flat(40, 40), kinds: KINDS, ...options },
    );
  };
  return shelf;
}

test("orders, data, edits and removals are written at once, positions within 5 s, and nothing at rest", () => {
  const zone = openZone();
  const shelf = shelve(zone);
  const [walker, doomed] = [1, 2].map((y) => zone.spawn("walker", { at: centre(1, y) }));
  zone.spawn("walker", { at: centre(9, 9), persistent: false });
  shelf.save();
  walker.setSpeed(1);
  const order = walker.travelTo(centre(38, 1));
  walker.data.gold = 3;
  doomed.remove();
  zone.terrain.setBlocked(5, 5, true);
  shelf.save();
  const early = shelf.restore().zone;
  expect(early.entities().map(({ id, data, journey }) => [id, data, journey.next])).toEqual([
    [walker.id, { gold: 3 }, 0],
  ]);
  expect(early.terrain.isBlocked(5, 5)).toBe(true);
  finish(zone, order, 1000, () => {
    shelf.save();
    if (zone.tick % 37 === 0) expect(walker.x - shelf.restore().zone.entity(walker.id).x).toBeLessThan(5);
  });
  steps(zone, 100, () => shelf.save());
  steps(zone, 100, () => expect([walker.data.gold, shelf.save()]).toEqual([3, undefined]));
});

test("data that is changed through a kept object is found, and data that cannot be saved is reported", () => {
  const zone = openZone();
  const shelf = shelve(zone);
  const walker = zone.spawn("walker", { at: centre(1, 1) });
  const { data } = walker;
  shelf.save();
  data.gold = 1;
  shelf.save({ all: true });
  data.pet = new Map();
  walker.teleport(centre(7, 7));
  expect(shelf.save({ all: true }).problems.map(({ code }) => code)).toEqual(["not-plain-data"]);
  expect(shelf.restore().zone.entity(walker.id)).toMatchObject({ x: 7.5, data: { gold: 1 } });
});

test("a far traveller is not written again as it goes, and comes back where it should be, with beliefs kept", () => {
  const { zone, zoneOptions, home, market } = riverWorld();
  const shelf = shelve(zone);
  zone.spawn("walker", { at: centre(380, 440), owner: "ada" });
  zone.setEdgeBlocked("sw-se", true);
  const walker = zone.spawn("walker", { at: home });
  walker.travelTo(market);
  steps(zone, 300, () => shelf.save());
  const { writes } = shelf;
  steps(zone, 1000, () => shelf.save());
  expect(shelf.writes).toBe(writes);
  const restored = shelf.restore({ ...zoneOptions, terrain: zone.terrain.fork() }).zone;
  expect(distance(restored.entity(walker.id), walker)).toBeLessThan(5 * 4);
  expect([restored.isEdgeBlocked("sw-se"), restored.beliefsOf("ada").length]).toEqual([true, 1]);
  expect(finish(restored, restored.entity(walker.id).order, 5000)).toBe("arrived");
});

test("on a changed map the edits are kept, entities leave new walls, and it is all reported", () => {
  const zone = openZone();
  const shelf = shelve(zone);
  const [walled, cutOff] = [centre(1, 1), centre(35, 1), centre(9, 9)].map((at) => zone.spawn("walker", { at }));
  zone.spawn("horse", { at: centre(5, 5) });
  for (const x of [6, 36]) zone.terrain.setBlocked(x, 6, true);
  shelf.save();
  const terrain = Terrain.fromFunction({ x: 0, y: 0, width: 30, height: 40 }, (x, y) => ({ blocked: x < 3 && y < 3 }));
  const { zone: restored, report } = shelf.restore({ terrain, kinds: { walker: KINDS.walker } });
  expect(report).toEqual({ moved: [walled.id, cutOff.id], unknownKinds: { horse: 1 }, editsOutside: 1 });
  expect([terrain.isBlocked(6, 6), restored.entities().some(({ x, y }) => terrain.isBlocked(x, y))]).toEqual([
    true,
    false,
  ]);
});
