import fc from "fast-check";
import { expect, test } from "vitest";
import { centre, scatteredWalls } from "../../../test/support/grounds.ts";
import { codeOf, finish, KINDS, openZone, riverWorld, steps } from "../../../test/support/zones.ts";
import { Random } from "../../base/random.ts";
import { behaviour, createZone, findPath, prepareSearch, restoreZone, Terrain } from "../../index.ts";

const SIZE = 64;
const kinds = {
  walker: { speed: 4, fields: { health: "integer" } },
  solid: { speed: 3, solid: true },
  giant: { speed: 2, radius: 0.9 },
  pawn: { speed: 3, movement: "tiles-4" },
  thinker: {
    speed: 3,
    mind: behaviour.sequence(
      behaviour.wait(400),
      behaviour.travel(({ home }) => home),
      behaviour.wander({ radius: 8 }),
    ),
  },
};

/** Plays random commands, the same for the same seed. */
function play(zone, seed, ticks) {
  const random = new Random(seed);
  const anywhere = () => ({ x: random.between(0, SIZE), y: random.between(0, SIZE) });
  const commands = [
    (one) => one.travelTo([anywhere(), anywhere()], { nearest: true }),
    (one) => one.wander({ radius: 10 }),
    (one, other) => one.follow(other, { within: 2 }),
    (one, other) => one.flee(other, { distance: 20 }),
    (one) => one.patrol([anywhere(), anywhere(), anywhere()], { spline: random.next() < 0.5 }),
    (one) => one.push({ x: 2, y: -1 }, { durationMs: 500 }),
    (one) => one.setSpeed(random.between(0, 6)),
    (one) => one.setTimer("bell", 700, { rung: zone.tick }),
    (one) => one.place(anywhere()),
    (one) => one.remove(),
    () => zone.terrain.setBlocked(random.below(SIZE), random.below(SIZE), random.next() < 0.6),
  ];
  steps(zone, ticks, () => {
    if (zone.stats.entities < 25)
      zone.spawn(Object.keys(kinds)[random.below(5)], { at: anywhere(), data: { born: zone.tick } });
    const all = zone.entities();
    const [one, other] = [all[random.below(all.length)], all[random.below(all.length)]];
    if (one !== other) commands[random.below(commands.length)](one, other);
  });
}

const terrainFor = (seed) => scatteredWalls(new Random(seed), SIZE, 0.08);

test("two restores of a snapshot run alike, whatever their terrains have been used for", () => {
  const property = fc.property(fc.nat(), fc.integer({ min: 30, max: 150 }), (seed, ticks) => {
    const original = createZone({ terrain: terrainFor(seed), kinds, seed });
    play(original, seed, ticks);
    const used = terrainFor(seed);
    used.setBlocked(3, 3, true);
    prepareSearch(used);
    findPath(used, centre(1, 1), centre(60, 60));
    const twins = [terrainFor(seed), used].map((terrain) => restoreZone(original.snapshot(), { terrain, kinds }));
    const places = (zone) => zone.entities().map(({ id, x, y }) => [id, x, y]);
    expect(places(twins[0])).toEqual(places(original));
    for (const twin of twins) play(twin, seed + 1, 150);
    expect(twins[0].stateHash()).toBe(twins[1].stateHash());
    expect(twins[0].stateHash()).not.toBe(original.stateHash());
  });
  fc.assert(property, { seed: 1, numRuns: 12 });
});

test("a restore has the same hash, edits, data, fields and timers, and its orders go on", () => {
  const zone = createZone({ terrain: Terrain.flat(40, 40), kinds });
  const walker = zone.spawn("walker", { at: centre(1, 1), owner: "ada", data: { bag: ["rope", { uses: 2 }] } });
  walker.set("health", 7);
  walker.travelTo(centre(30, 1), { tag: "home" });
  zone.terrain.setFloors(9, 1, [{ blocked: true }, { height: 3, walls: ["north"] }]);
  zone.data.day = 3;
  zone.setTimer("dusk", 2000);
  steps(zone, 20);
  const restored = restoreZone(zone.snapshot(), { terrain: Terrain.flat(40, 40), kinds });
  expect(restored.stateHash()).toBe(zone.stateHash());
  const twin = restored.entity(walker.id);
  expect([twin.owner, twin.data, twin.get("health"), restored.data]).toEqual(["ada", walker.data, 7, { day: 3 }]);
  expect(restored.terrain.cellsAt(9, 1)).toEqual(zone.terrain.cellsAt(9, 1));
  const heard = [];
  restored.on("timer", ({ name }) => heard.push(`${name} ${restored.tick}`));
  restored.on("order-end", ({ tag, reason }) => heard.push(`${tag} ${reason}`));
  finish(restored, twin.order);
  expect(heard).toEqual(["dusk 40", "home arrived"]);
  expect(restored.spawn("walker", { at: centre(1, 1) }).id).toBe(walker.id + 1);
});

test("far travellers, closed edges and beliefs outlast a restore", () => {
  const { zone, zoneOptions, home, market } = riverWorld();
  zone.setEdgeBlocked("nw-ne", true);
  zone.spawn("horse", { at: centre(370, 40), owner: "ada" }).setSpeed(0);
  const rider = zone.spawn("horse", { at: market });
  const order = rider.travelTo(home);
  steps(zone, 100);
  expect(zone.stats.far).toBe(1);
  const restored = restoreZone(zone.snapshot(), { ...zoneOptions, terrain: zone.terrain.fork() });
  expect(restored.stateHash()).toBe(zone.stateHash());
  expect([restored.isEdgeBlocked("nw-ne"), restored.beliefsOf("ada")]).toEqual([true, zone.beliefsOf("ada")]);
  expect([finish(zone, order, 5000), finish(restored, restored.entity(rider.id).order, 5000)]).toEqual([
    "arrived",
    "arrived",
  ]);
  expect(Math.abs(restored.tick - zone.tick)).toBeLessThan(10);
});

test("what cannot be saved or restored is named, and the terrain is left alone", () => {
  const zone = openZone();
  const walker = zone.spawn("walker", { at: centre(1, 1) });
  const snapshot = zone.snapshot();
  const terrain = Terrain.flat(40, 40);
  terrain.setBlocked(5, 5, true);
  const restoring = (bytes, options) => codeOf(() => restoreZone(bytes, { terrain, kinds: KINDS, ...options }));
  expect(restoring(snapshot.slice(0, -1))).toBe("bad-snapshot");
  expect(restoring(new Uint8Array(100))).toBe("bad-snapshot");
  expect(restoring(snapshot.with(4, 99))).toBe("newer-snapshot");
  expect(restoring(snapshot, { kinds: {} })).toBe("unknown-kind");
  expect(restoring(snapshot, { terrain: Terrain.flat(41, 40) })).toBe("snapshot-mismatch");
  expect(restoring(snapshot, { sleepBeyond: -1 })).toBe("invalid-argument");
  expect(terrain.isBlocked(5, 5)).toBe(true);
  const kept = {};
  walker.data.kept = kept;
  kept.friends = new WeakSet();
  expect(() => zone.snapshot()).toThrow("Entity 1's data.kept.friends is a WeakSet");
});

test("a withdrawn entity goes on in another zone with its id, data, timers and journey", () => {
  const [here, there] = [openZone(), openZone()];
  steps(there, 500);
  const walker = here.spawn("walker", { at: centre(1, 1), data: { gold: 5 } });
  const order = walker.travelTo(centre(30, 30));
  walker.setTimer("hunger", 1000);
  steps(here, 10);
  const record = walker.withdraw();
  const arrival = there.admit(record, { at: centre(20, 20) });
  there.on("timer", ({ entity }) => (entity.data.hungryAt = there.tick));
  expect([order.end.reason, finish(there, arrival.order)]).toEqual(["transferred", "arrived"]);
  expect([arrival.id, arrival.data]).toEqual([walker.id, { gold: 5, hungryAt: 510 }]);
  expect(codeOf(() => there.admit(record))).toBe("duplicate-entity");
  expect(there.spawn("walker", { at: centre(1, 1) }).id).not.toBe(walker.id);
});
