import { expect, test } from "vitest";
import { steps, stepUntil } from "../../../../test/support/zones.ts";
import { GroundLine } from "../../../base/ground-line.ts";
import { distance, distanceToSegment } from "../../../base/point.ts";
import { Random } from "../../../base/random.ts";
import { shapeHolds } from "../../../base/shapes.ts";
import { createRoads, createZone, restoreZone, Terrain } from "../../../index.ts";
import { chunkKey } from "../../../terrain/chunk.ts";
import { FAR } from "../../entities/entity-table.ts";
import { chunkOf } from "../../entities/population.ts";

const SIZE = 1000;
const kinds = { horse: { speed: 9 }, courier: { speed: 16 }, comet: { speed: 170 } };
/** It rises to the east. */
const { source } = Terrain.fromFunction({ x: -SIZE / 2, y: -SIZE / 2, width: SIZE, height: SIZE }, (x) => ({
  height: Math.floor((x + SIZE) / 100) / 4,
})).store;
/** Every row of chunks is the same, so one is made, and not a million cells. */
const row = Array.from({ length: 32 }, (_, i) => source.makeChunk(i - 16, 0));
const ground = Terrain.fromSource({ ...source, cheapestCost: 1, makeChunk: (chunkX) => row[chunkX + 16] });

/** Nine towns with bent roads between neighbours. Some lie exactly on a chunk's border or corner. */
function roadsFor(random) {
  const nudge = (at) => (random.below(2) ? at : at + random.between(-40, 40));
  const nodes = [-320, 0, 320].flatMap((y) =>
    [-320, 0, 320].map((x) => ({ id: `${x},${y}`, x: nudge(x), y: nudge(y) })),
  );
  const pairs = nodes.flatMap((a, i) => [i % 3 < 2 && i + 1, i < 6 && i + 3].filter(Boolean).map((j) => [a, nodes[j]]));
  const edges = pairs.map(([a, b]) => ({
    id: `${a.id} ${b.id}`,
    from: a.id,
    to: b.id,
    kind: "road",
    points: random.below(3) ? [{ x: nudge((a.x + b.x) / 2), y: nudge((a.y + b.y) / 2) }] : [],
  }));
  const roads = createRoads({ nodes, edges });
  roads.graph.knownWalkable = true;
  return roads;
}

/** A zone in which things happen at random. Two with the same seed are given the same orders. */
function busyZone(seed) {
  const random = new Random(seed);
  const roads = roadsFor(random);
  const options = {
    roads,
    kinds,
    tickRate: 4,
    sleepBeyond: seed % 2 ? 90 : undefined,
    travel: { believeSightMs: 40_000, detourRatio: 100, sightChunks: seed % 3 },
    search: { journeyNodesPerTick: 1e6, indexNodesPerTick: 0 },
  };
  const zone = createZone({ ...options, terrain: ground.fork() });
  const pick = (list) => list[random.below(list.length)];
  const travellers = Array.from({ length: 30 }, () => zone.spawn(pick(Object.keys(kinds)), { at: pick(roads.nodes) }));
  const onRoad = () => {
    const line = roads.graph.polylineOf(random.below(roads.edges.length));
    const share = random.next();
    return { x: line[0] + (line[2] - line[0]) * share, y: line[1] + (line[3] - line[1]) * share };
  };
  const areas = [];
  const addArea = (shape, rest) =>
    areas.push({ shape, ...rest, area: zone.addArea({ name: `${areas.length}`, ...shape, ...rest }) });
  const views = [];
  const deeds = [
    () => zone.setEdgeBlocked(pick(roads.edges).id, true),
    () => zone.setEdgeBlocked((roads.edges.find(({ id }) => zone.isEdgeBlocked(id)) ?? roads.edges[0]).id, false),
    () => views.push(zone.connect({ send() {}, view: { at: onRoad(), radius: 10 } })),
    () => views.shift()?.close(),
    () => pick(travellers).setSpeed(random.below(4) ? random.between(4, 16) : 0),
    () => addArea({ ...onRoad(), radius: 3 }),
    () => addArea({ ...onRoad(), radius: 3 }, { kinds: ["horse"], portal: { x: 400, y: 400 } }),
  ];
  addArea({ x: -480, y: -70, width: 960, height: 140 }, seed % 4 ? {} : { minZ: 2.6 });
  const heard = [];
  for (const name of ["belief", "area-enter", "area-leave", "order-end"]) {
    zone.on(name, ({ entity, knower, edge, blocked, area, reason }) =>
      heard.push([name, (entity ?? knower).id, edge, blocked, area, reason].join()),
    );
  }
  const step = () => {
    for (const traveller of travellers) if (!traveller.order) traveller.travelTo(pick(roads.nodes));
    if (zone.tick % 8 === 7) pick(deeds)();
    zone.step();
    return heard.splice(0).sort();
  };
  return { zone, options, travellers, areas, step };
}

const idsOf = (entities) => entities.map(({ id }) => id).sort((a, b) => a - b);
const chunksApart = (a, b) => Math.max(Math.abs(chunkOf(a.x) - chunkOf(b.x)), Math.abs(chunkOf(a.y) - chunkOf(b.y)));

test.each([1, 2, 3, 4])("queries, views and areas agree with a look at every traveller (seed %i)", (seed) => {
  const { zone, travellers, areas, step } = busyZone(seed);
  const { population, residency } = zone.simulation;
  const sense = zone.addSense({ radius: 40 });
  const random = new Random(seed);
  let farTicks = 0;
  const wrong = [];
  for (let tick = 0; tick < 200; tick++) {
    step();
    if (tick % 8 === 0) zone.simulation.validate();
    farTicks += zone.stats.far;
    const { x, y } = travellers[random.below(travellers.length)];
    const at = { x: x + random.between(-9, 9), y: y + random.between(-9, 9) };
    const end = { x: random.between(-500, 500), y: random.between(-500, 500) };
    const radius = [3, 20, 200, Infinity][tick % 4];
    const agree = (what, found, isRight) => {
      if (idsOf(found).join() !== idsOf(travellers.filter(isRight)).join()) wrong.push(`${what} in tick ${tick}`);
    };
    const along = [];
    const visit = (slot) => {
      const { id, x, y } = population.table;
      if (distanceToSegment(x[slot], y[slot], at.x, at.y, end.x, end.y) <= 12) along.push({ id: id[slot] });
    };
    population.visitAlong(new GroundLine(at, end), 12, { visit });
    agree("within", zone.within(at, radius), (other) => distance(other, at) <= radius);
    agree("along", along, (other) => distanceToSegment(other.x, other.y, at.x, at.y, end.x, end.y) <= 12);
    agree("covering", sense.covering(at), (other) => chunksApart(other, at) <= 2);
    for (const { area, shape, minZ, portal } of areas)
      if (!portal && !minZ) agree("area", area.entities(), (other) => shapeHolds(shape, other.x, other.y));
    agree("view", [], (other) => {
      const isFar = population.table.has(population.table.slotOf(other.id), FAR);
      // One that is exactly on a border has not crossed it yet.
      const isInside = other.x % 32 !== 0 && other.y % 32 !== 0;
      return isFar && isInside && residency.isHeld(chunkKey(chunkOf(other.x), chunkOf(other.y)));
    });
  }
  expect(wrong).toEqual([]);
  expect(farTicks).toBeGreaterThan(200 * 10);
});

test.each([5, 6, 7, 8])("beliefs, sleep, areas and pads are as if each stopped at every border (seed %i)", (seed) => {
  const [lazy, plain] = [busyZone(seed), busyZone(seed)];
  plain.zone.on("moved", () => {});
  const stateOf = ({ zone, travellers }) =>
    JSON.stringify(travellers.map((one) => [one.x, one.y, one.asleep, zone.beliefsOf(one)]));
  const heard = [];
  for (let tick = 0; tick < 300; tick++) {
    const events = lazy.step();
    expect([tick, events, stateOf(lazy)]).toEqual([tick, plain.step(), stateOf(plain)]);
    heard.push(...events);
  }
  for (const { zone } of [lazy, plain]) zone.simulation.validate();
  expect(new Set(heard.map((event) => event.split(",")[0])).size).toBe(4);
  const restored = restoreZone(lazy.zone.snapshot(), { ...lazy.options, terrain: ground.fork() });
  steps(restored, 20, () => restored.simulation.validate());
});

test.each([1, 2, 3, 4, 5])("one that nobody watches learns what a watched one does, and where (seed %i)", (seed) => {
  const [watched, unwatched] = [true, false].map((isWatched) => {
    const random = new Random(seed);
    const roads = roadsFor(random);
    const travel = { detourRatio: 100, sightChunks: 1 + (seed % 2) };
    const zone = createZone({ terrain: ground.fork(), roads, kinds, tickRate: 4, travel });
    // One way to the far corner is shut, and one road into the middle.
    for (const edge of [[11, 9][random.below(2)], [3, 5][random.below(2)]])
      zone.setEdgeBlocked(roads.edges[edge].id, true);
    // The ground round an owned entity is held, as it is in a view.
    const rider = zone.spawn("courier", { at: roads.nodes[0], owner: isWatched ? "ada" : undefined });
    const lessons = [];
    let far = 0;
    zone.on("belief", ({ edge, blocked }) => lessons.push({ news: `${edge} ${blocked}`, far, x: rider.x, y: rider.y }));
    rider.travelTo([roads.nodes[4], roads.nodes[8]]);
    stepUntil(zone, () => {
      far = zone.stats.far;
      return !rider.order;
    });
    return { lessons, learnedFar: lessons.some(({ far }) => far), missedBy: distance(rider, roads.nodes[8]) };
  });
  expect([watched.learnedFar, unwatched.learnedFar, watched.missedBy, unwatched.missedBy]).toEqual([false, true, 0, 0]);
  expect(unwatched.lessons.map(({ news }) => news)).toEqual(watched.lessons.map(({ news }) => news));
  // A stride is 4 m, and each learns at the end of the one that takes it over a chunk's border.
  for (const [i, place] of watched.lessons.entries()) expect(distance(place, unwatched.lessons[i])).toBeLessThan(4.1);
});

function longRoad(options = {}) {
  const nodes = [-480, 0, 480].map((x) => ({ id: `${x}`, x: x + 0.5, y: 10.5 }));
  const edges = [0, 1].map((i) => ({ id: `${i}`, from: nodes[i].id, to: nodes[i + 1].id, kind: "road" }));
  const roads = createRoads({ nodes, edges });
  roads.graph.knownWalkable = true;
  const zone = createZone({ terrain: ground.fork(), roads, kinds, ...options });
  const rider = zone.spawn("courier", { at: nodes[0] });
  rider.travelTo(nodes[2]);
  stepUntil(zone, () => zone.stats.far === 1);
  return { zone, rider };
}

test("one that nobody watches has an event at the end of each edge, and no other", () => {
  const { zone, rider } = longRoad();
  const { far } = zone.simulation.roadTravel;
  const { onTimer } = far;
  const stops = [];
  far.onTimer = (slot, passage) => {
    stops.push(Math.round(rider.x - 0.5));
    return onTimer.call(far, slot, passage);
  };
  stepUntil(zone, () => !rider.order);
  expect(stops).toEqual([0, 480]);
});

test.each([
  ["a sense", (zone, hear) => zone.addSense({ radius: 0, onNear: (_, [chunk]) => hear(chunk.x) }).remove],
  ["a listener for moves", (zone, hear) => zone.on("moved", ({ entity }) => hear(32 * chunkOf(entity.x)))],
])("%s that comes in the middle of an edge hears of each chunk from there on", (_, listen) => {
  const { zone, rider } = longRoad();
  stepUntil(zone, () => rider.x > -300);
  const chunks = [];
  const stop = listen(zone, (x) => chunks.push(x));
  stepUntil(zone, () => rider.x > -200);
  stop();
  stepUntil(zone, () => rider.x > -100);
  expect(chunks).toEqual([-288, -256, -224]);
});

test("a listener for nearness that comes in the middle of an edge hears of one that passes", () => {
  const { zone, rider } = longRoad();
  zone.spawn("horse", { at: { x: -200, y: 20 } });
  const heard = [];
  zone.onNear({ kinds: ["horse"], of: ["courier"], within: 40 }, ({ near }) => heard.push(near));
  stepUntil(zone, () => rider.x > -100);
  expect(heard).toEqual([true, false]);
});

test.each([0, 1, 2, 3, 4, 5])("a creature at ease notices a far enemy as soon as it is in range (%i)", (delay) => {
  const { zone, rider } = longRoad({ kinds: { ...kinds, guard: { speed: 1, notices: 30 } }, hostile: () => true });
  steps(zone, 10 * delay);
  const guard = zone.spawn("guard", { at: { x: -225, y: 12 } });
  const { enemies, population } = zone.simulation;
  stepUntil(zone, () => enemies.nearestTo(population.table.slotOf(guard.id)) >= 0);
  expect([zone.stats.far, distance(guard, rider)]).toEqual([1, expect.closeTo(29.6, 0)]);
});

test.each([
  ["passed its stop", (far) => far.stops.fill(0)],
  ["agrees with its passage", (far) => far.index.entries[0][1]++],
  ["leads back to it", (far) => far.index.places[0]++],
  ["counts its checkpoints", (far) => far.checkpoints.counts[0]++],
  [
    "next border that matters",
    (far) => {
      far.checkpoints.count(-3, 0, 1);
      far.checkpoints.gained.clear();
    },
  ],
])("the validator knows: %s", (message, spoil) => {
  const { zone } = longRoad();
  steps(zone, 10);
  zone.simulation.validate();
  spoil(zone.simulation.roadTravel.far);
  expect(() => zone.simulation.validate()).toThrow(message);
});
