import { expect, test } from "vitest";
import { centre } from "../../../test/support/grounds.ts";
import { finish, KINDS, openZone, riverWorld, steps } from "../../../test/support/zones.ts";
import { decodeData, encodeData } from "../../base/plain-data.ts";
import { distance } from "../../base/point.ts";
import { Random } from "../../base/random.ts";
import { createZone, restoreZone, Terrain, VoxelTerrain } from "../../index.ts";
import { restoreStored } from "../stored-zone.ts";

/** Keeps a zone's rows as a store does. */
function shelve(zone) {
  const log = zone.simulation.logChanges();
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

const pick = (random, choices) => choices[random.below(choices.length)];

/** Every object within `value` that can hold another, reached as a game would reach it. */
function holdersIn(value, found = new Set()) {
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return found;
  found.add(value);
  const members = value instanceof Map || value instanceof Set ? [...value.values()] : Object.values(value);
  for (const member of members) holdersIn(member, found);
  return found;
}

function change(random, holder, value) {
  const key = pick(random, ["a", "b", "c"]);
  if (holder instanceof Date) return holder.setTime(random.below(1000));
  const open = { value, writable: true, enumerable: true, configurable: true };
  let ways = [() => (holder[key] = value), () => delete holder[key], () => Object.defineProperty(holder, key, open)];
  if (holder instanceof Map) ways = [() => holder.set(key, value), () => holder.delete(key), () => holder.clear()];
  if (holder instanceof Set) ways = [() => holder.add(value), () => holder.delete([...holder][0])];
  if (Array.isArray(holder)) {
    ways = [() => holder.push(value), () => holder.unshift(value), () => holder.shift(), () => holder.reverse()];
    ways.push(
      () => holder.splice(1, 1, value),
      () => Object.assign(holder, { length: 1 }),
    );
  }
  pick(random, ways)();
}

test.each([1, 2, 3, 4])("every commit holds all changes to data, however it was reached (seed %i)", (seed) => {
  const random = new Random(seed);
  let zone = openZone();
  for (const x of [1, 2, 3]) zone.spawn("walker", { at: centre(x, 1), data: { a: [{}], b: new Map([["a", []]]) } });
  // What a restore made has never been in the game's hands.
  if (seed % 2) zone = restoreZone(zone.snapshot(), { terrain: Terrain.flat(40, 40), kinds: KINDS });
  const shelf = shelve(zone);
  for (const entity of zone.entities()) entity.teleport(entity);
  zone.data.a = [];
  const dataOf = (of) => [of, ...of.entities()].map(({ data }) => data);
  const kept = [];
  for (let round = 0; round < 60; round++) {
    for (let writes = 1 + random.below(3); writes > 0; writes--) {
      kept.push(pick(random, [...holdersIn(dataOf(zone))].slice(1)));
      const fresh = pick(random, [{}, [{}], new Map(), new Set([[]]), new Date(5)]);
      const [holder, value] = [pick(random, kept.slice(-12)), pick(random, [round, fresh, fresh, pick(random, kept)])];
      const { targetOf } = zone.simulation.data.tracker;
      if (![...holdersIn(value)].map(targetOf).includes(targetOf(holder))) change(random, holder, value);
      if (value === fresh) kept.push(...holdersIn(fresh));
    }
    if (round % 5 === 0) change(random, zone.data, [round]);
    if (round % 3 === 0) zone.data.round = round;
    shelf.save({ saved: round % 3 !== 0 });
    expect(dataOf(shelf.restore().zone).map((data) => encodeData(data))).toEqual(
      dataOf(zone).map((d) => encodeData(d)),
    );
  }
});

test("a change to an original that the game kept is stored though nothing else happens", () => {
  const zone = openZone();
  const shelf = shelve(zone);
  const rows = Array.from({ length: 2000 }, () => ({ bytes: new Uint8Array(1) }));
  zone.data.rows = rows;
  shelf.save();
  rows[1990].bytes[0] = 7;
  steps(zone, 90, () => shelf.save());
  expect(shelf.restore().zone.data.rows[1990].bytes[0]).toBe(7);
});

test("what cannot be stored, put into a kept original, is named and left out, and the rest is stored", () => {
  const zone = openZone();
  const shelf = shelve(zone);
  const bag = { gold: 1 };
  const walker = zone.spawn("walker", { at: centre(1, 1), data: { bag } });
  shelf.save();
  Object.assign(bag, { gold: 2, open() {}, self: bag });
  expect(shelf.save({ saved: true }).problems[0].message).toContain("data.bag.open is a function");
  expect(shelf.restore().zone.entity(walker.id).data).toEqual({ bag: { gold: 2 } });
  expect(walker.withdraw().data).toEqual({ bag: { gold: 2 } });
});

test("saved() writes owned and pushed bodies, but no wanderer, no equal value and no untouched zone.data", () => {
  const zone = openZone();
  const shelf = shelve(zone);
  const [wild, owned, pushed, idle] = [undefined, "ada", undefined, undefined].map((owner, y) =>
    zone.spawn("walker", { at: centre(1, 3 * y + 1), owner, data: { gold: 1, bag: [1] } }),
  );
  zone.data.note = "untouched";
  for (const entity of [wild, owned]) entity.travelTo(centre(38, entity.y));
  pushed.push({ x: 10, y: 0 }, { durationMs: 2000 });
  steps(zone, 3);
  shelf.save({ all: true });
  zone.step();
  Object.assign(idle.data, { gold: 1, bag: [1] });
  idle.setSpeed(idle.speed);
  const { entities, knowledge, header } = shelf.save({ saved: true });
  expect(new Set(entities.map(({ id }) => id))).toEqual(new Set([owned.id, pushed.id]));
  expect([knowledge, decodeData(header).data]).toEqual([[], undefined]);
  expect(shelf.save({ all: true }).entities.map(({ id }) => id)).toContain(wild.id);
});

test("a member of zone.data is written alone, and members keep their order", () => {
  const zone = openZone();
  const shelf = shelve(zone);
  Object.assign(zone.data, { first: 1, table: new Array(5000).fill(7), counter: { n: 0 } });
  shelf.save();
  zone.data.counter.n++;
  expect(shelf.save().knowledge.map(({ record }) => decodeData(record).data)).toEqual([{ counter: { n: 1 } }]);
  delete zone.data.first;
  zone.data.first = 1;
  expect(() => Object.assign(zone.data.counter, { up: zone.data })).toThrow("zone.data.counter.up is an object that");
  shelf.save();
  const restored = shelf.restore().zone;
  expect([Object.keys(restored.data), restored.host.drain().knowledge]).toEqual([["table", "counter", "first"], []]);
});

test("zone.data that format 1 kept in the header moves to rows of its own with the first commit", () => {
  const { header } = shelve(openZone()).save();
  const old = encodeData({ ...decodeData(header), data: { king: "ada" } });
  const open = (rows) =>
    restoreStored({ entities: [], chunks: [], ...rows }, { terrain: Terrain.flat(40, 40), kinds: KINDS });
  const first = open({ header: old, knowledge: [] }).zone.host.drain();
  expect(open({ header: first.header, knowledge: [first.knowledge[0].record] }).zone.data).toEqual({ king: "ada" });
});

test("dug voxels outlast their blocks, also after a restart that still had them", () => {
  const voxels = (dug) =>
    VoxelTerrain.fromBlocks({
      bounds: { x: 0, y: 0, width: 40, height: 40 },
      maxZ: 12,
      blockAt: (x, y, z) => (z < 10 && !(dug.has(`${x},${y}`) && z > 2 && z < 6) ? "solid" : "air"),
    });
  const dug = new Set();
  const zone = createZone({ terrain: voxels(dug), kinds: KINDS });
  const shelf = shelve(zone);
  dug.add("5,5");
  zone.terrain.blocksChanged(5, 5);
  zone.spawn("walker", { at: { ...centre(5, 5), z: 3 } });
  shelf.save();
  const snapshot = shelf.restore({ terrain: voxels(dug) }).zone.snapshot();
  const terrain = voxels(new Set());
  for (const later of [
    shelf.restore({ terrain: terrain.fork() }).zone,
    restoreZone(snapshot, { terrain, kinds: KINDS }),
  ])
    expect([later.terrain.floorsAt(5, 5), later.entities()[0].z]).toEqual([[3, 10], 3]);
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

test("far travellers come back from the store with no ground made, no row to write again, and their course shared", () => {
  const { zone, zoneOptions, home, market } = riverWorld();
  const shelf = shelve(zone);
  for (const [at, to] of [
    [home, market],
    [market, home],
    [home, market],
  ])
    zone.spawn("walker", { at }).travelTo(to);
  steps(zone, 300, () => shelf.save());
  const terrain = Terrain.fromFunction(zone.terrain.bounds, () => ({}));
  const restored = shelf.restore({ ...zoneOptions, terrain }).zone;
  expect(restored.stats).toMatchObject({ far: 3, chunks: { loaded: 0 } });
  const [there, back, alike] = [0, 1, 2].map(
    (slot) => restored.simulation.movement.orders.recordOf(slot).passage.course,
  );
  expect([there === alike, there === back]).toEqual([true, false]);
  restored.step();
  steps(restored, 100, () => expect(restored.host.drain()?.entities ?? []).toEqual([]));
});

test("a far traveller whose kind is far faster after a restart is still on its road, and arrives", () => {
  const { zone, zoneOptions, home, market } = riverWorld();
  const shelf = shelve(zone);
  zone.spawn("walker", { at: home }).travelTo(market);
  steps(zone, 1000, () => shelf.save());
  const kinds = { walker: { speed: 100 } };
  const restored = shelf.restore({ ...zoneOptions, kinds, terrain: zone.terrain.fork() }).zone;
  const [walker] = restored.entities();
  restored.simulation.validate();
  expect(restored.within(market, 0.01)).toEqual([walker]);
  expect(finish(restored, walker.order)).toBe("arrived");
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
