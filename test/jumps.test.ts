import { describe, expect, it } from "vitest";
import { Random } from "../src/base/random.ts";
import { createZone, restoreZone, Terrain } from "../src/index.ts";
import { encodeCommand } from "../src/protocol/commands.ts";
import { JUMP, STILL } from "../src/protocol/steering.ts";
import { defineWorld } from "../src/server/index.ts";
import { testWorld } from "../src/testing/index.ts";
import { Link, play } from "./support/link.ts";

const kinds = { hero: { speed: 5, jumpHeight: 1.5, climb: 0.4 }, goat: { speed: 3, climb: 0.4, drop: 20 } };
const strip = (cellAt, cellSize = 1) =>
  Terrain.fromFunction({ x: 0, y: 0, width: 30, height: 5 }, cellAt, { cellSize });

function arena(terrain, at, options = {}) {
  const zone = createZone({ terrain, kinds, gravity: 20, tickRate: 30, ...options });
  const hero = zone.spawn("hero", { at, owner: "a" });
  const landings = [];
  zone.on("landed", ({ entity, metres }) => landings.push([entity.kind, Math.round(metres * 10) / 10]));
  const link = new Link(zone, { controls: hero, delayMs: 75, jitterMs: 20 });
  play(zone, link, 1.5);
  return { zone, hero, link, me: link.client.me, landings };
}

describe("a jump", () => {
  it.each([1, 0.25])("gets onto what is below its height, and nothing higher, on cells of %d m", (cellSize) => {
    for (const height of [0.75, 1.4, 1.75]) {
      const { zone, hero, link, me } = arena(
        strip((x) => ({ height: x >= 10 ? height : 0 }), cellSize),
        { x: 9, y: 2.5 },
      );
      me.steer(1, 0);
      play(zone, link, 0.6);
      expect(hero.z).toBe(0);
      me.jump();
      play(zone, link, 1.5);
      expect(hero.z).toBeCloseTo(height < 1.5 ? height : 0, 1);
    }
  });

  it.each([1, 2, 3, 4])("is predicted exactly over rough ground, and passes nothing solid (seed %d)", (seed) => {
    const random = new Random(seed);
    const looks = [
      {},
      {},
      {},
      {},
      { height: 1 },
      { height: 2.25 },
      { blocked: true },
      { headroom: 2.25 },
      { walls: ["east"] },
    ];
    const cells = Array.from({ length: 150 }, () => looks[random.below(looks.length)]);
    const terrain = strip((x, y) => cells[30 * Math.floor(y) + Math.floor(x)]);
    const { zone, hero, link, me } = arena(terrain, { x: 15.5, y: 2.5 }, { tickRate: seed % 2 ? 20 : 60 });
    const { driven } = link.client.state;
    let [worst, flown] = [0, 0];
    for (let turn = 0; turn < 30; turn++) {
      me.steer(random.between(-1, 1), random.between(-1, 1));
      if (random.below(3) > 0) me.jump();
      play(zone, link, 0.4, () => {
        const { blocked, height, headroom } = terrain.cellAt(hero.x, hero.y);
        if (blocked || hero.z < height || hero.z + 1.8 > height + headroom + 1e-4)
          expect.fail(`inside at ${zone.tick}`);
        worst = Math.max(worst, Math.hypot(me.x - me.predicted.x, me.y - me.predicted.y));
        flown += Number(hero.airborne);
      });
    }
    me.steer(0, 0);
    play(zone, link, 1.5);
    expect(driven.body.air).toBeUndefined();
    expect([worst, me.x, me.y, me.z]).toEqual([0, hero.x, hero.y, hero.z]);
    expect(flown / zone.tickRate).toBeGreaterThan(3);
  });

  it.each([1, 2, 3])("keeps nobody up, whatever they send or hold back (seed %d)", (seed) => {
    const random = new Random(seed);
    const { zone, hero, link } = arena(
      strip(() => ({})),
      { x: 15, y: 2.5 },
    );
    const { epoch } = link.client.state.driven.body;
    let [seq, top, aloft, longest] = [0, 0, 0, 0];
    zone.on("landed", () => (aloft = 0));
    for (let tick = 0; tick < 600; tick++) {
      for (let burst = random.below(4 * seed) === 0 ? random.below(6) : 0; burst > 0; burst--) {
        const input = [STILL, random.below(STILL)][random.below(2)] + JUMP * random.below(2);
        link.connection.receive(encodeCommand({ type: "steer", seq: ++seq, epoch, input }));
      }
      zone.step();
      aloft += Number(hero.airborne);
      [top, longest] = [Math.max(top, hero.z), Math.max(longest, aloft)];
    }
    expect(top).toBeGreaterThan(1.4);
    expect(top).toBeLessThanOrEqual(1.5);
    // The arc takes 0.77 s.
    expect(longest / 30).toBeLessThan(0.77 + 0.15);
  });

  it("is seen by others as an arc, for a few bytes", () => {
    const { zone, hero, link, me, landings } = arena(
      strip(() => ({})),
      { x: 15, y: 2.5 },
    );
    const watcher = new Link(zone, { view: { at: hero, radius: 20 }, delayMs: 40 });
    play(zone, [link, watcher], 2);
    const seen = watcher.client.entities.get(hero.id);
    const [bytes, frames] = [watcher.bytes, watcher.received.length];
    const heights = [];
    me.jump();
    play(zone, [link, watcher], 1.5, () => heights.push(seen.z));
    expect(Math.max(...heights)).toBeCloseTo(1.5, 0.6);
    expect(Math.max(...heights.slice(1).map((z, i) => Math.abs(z - heights[i])))).toBeLessThan(0.6);
    expect([seen.z, seen.airborne, landings]).toEqual([0, false, [["hero", 1.5]]]);
    // An empty frame has three bytes.
    expect(watcher.bytes - bytes - 3 * (watcher.received.length - frames)).toBeLessThan(16);
  });

  it.each([0, 0.2])("does not end the order that a click gives %d s later", async (seconds) => {
    const { zone, hero, link, me } = arena(
      strip(() => ({})),
      { x: 5, y: 2.5 },
    );
    me.jump();
    if (seconds > 0) play(zone, link, seconds);
    const order = me.travelTo({ x: 15.5, y: 2.5 });
    play(zone, link, 4);
    expect([(await order).reason, hero.z, me.z]).toEqual(["arrived", 0, 0]);
  });

  it("is nothing without gravity, where a drop takes no time", () => {
    const { zone, hero, link, me, landings } = arena(
      strip((x) => ({ height: x < 5 ? 2 : 0 })),
      { x: 3, y: 2.5 },
      { gravity: undefined },
    );
    const heights = new Set();
    me.jump();
    me.steer(1, 0);
    play(zone, link, 1.5, () => heights.add(hero.z));
    expect([[...heights], landings]).toEqual([[2, 0], []]);
  });
});

describe("a fall", () => {
  const cliff = () => strip((x) => ({ height: x < 10 ? 10 : x < 20 ? 0 : -0.25 }));

  it.each(["walks", "is pushed", "loses its floor"])(
    "takes its time for a creature that %s, and is told once",
    (how) => {
      const { zone, link, landings } = arena(cliff(), { x: 1, y: 1 });
      const goat = zone.spawn("goat", { at: { x: 9.5, y: 3.5 } });
      if (how === "walks") goat.travelTo({ x: 25.5, y: 3.5 });
      else if (how === "is pushed") goat.push({ x: 2, y: 0 });
      else zone.terrain.setFloors(9, 3, [{ height: 0 }]);
      let ticks = 0;
      play(zone, link, 7, () => (ticks += Number(goat.airborne)));
      expect(ticks / 30).toBeCloseTo(1, 1);
      expect(landings).toEqual([["goat", 10]]);
      expect(link.client.entities.get(goat.id).z).toBe(goat.z);
    },
  );

  /** A roof 4 m up that begins `gap` metres from the foot of the cliff. */
  function overRoof(kind, gap, cellSize = 1) {
    const terrain = strip(
      (x) => (x < 10 ? { height: 10 } : x >= 10 + gap && x < 20 ? [{ headroom: 3.5 }, { height: 4 }] : {}),
      cellSize,
    );
    const zone = createZone({ terrain, kinds: { goat: { ...kinds.goat, ...kind } }, gravity: 20 });
    const goat = zone.spawn("goat", { at: { x: 8.5, y: 2.5 } });
    const run = () =>
      play(zone, [], 5, () => {
        if (goat.x > 10 + gap && goat.x < 20 && goat.z > 3.5 - 1.8 && goat.z < 4)
          expect.fail(`in the roof at ${goat.z}`);
        if (goat.x > 10 + gap && goat.z >= 4) wasOver = true;
      });
    let wasOver = false;
    return { goat, run, wasOver: () => wasOver };
  }

  it.each([
    [{ speed: 6 }, 1, 1],
    [{ speed: 6 }, 2, 0.25],
    [{ speed: 40 }, 1, 1],
    [{ speed: 6, solid: true }, 2, 1],
    [{ speed: 6, radius: 0.9 }, 3, 1],
    [{ speed: 6, movement: "tiles-4" }, 1, 1],
    [{ speed: 6, movement: "tiles-8", solid: true }, 2, 1],
  ])("goes under a roof that its path goes under, and not through it (%j, %d m off)", (kind, gap, cellSize) => {
    const { goat, run, wasOver } = overRoof(kind, gap, cellSize);
    const order = goat.travelTo({ x: 16.5, y: 2.5, z: 0 });
    run();
    expect([order.end?.reason, goat.z, wasOver()]).toEqual(["arrived", 0, false]);
  });

  it.each([1, 0.25])("ends on a roof that it is pushed over, on cells of %d m", (cellSize) => {
    const { goat, run } = overRoof({}, 2, cellSize);
    goat.push({ x: 7, y: 0 });
    run();
    expect([goat.x, goat.z]).toEqual([expect.closeTo(15.5), 4]);
  });

  it.each([{}, { solid: true }, { movement: "tiles-4" }])("ends before a jump link is taken (%j)", (kind) => {
    const terrain = strip((x) =>
      x < 10 ? { height: 10 } : x === 11 ? { jumps: [{ dx: 3, dy: 0 }] } : { blocked: x === 12 || x === 13 },
    );
    const zone = createZone({ terrain, kinds: { goat: { ...kinds.goat, speed: 6, ...kind } }, gravity: 20 });
    const goat = zone.spawn("goat", { at: { x: 8.5, y: 2.5 } });
    const landings = [];
    zone.on("landed", ({ metres }) => landings.push(metres));
    const order = goat.travelTo({ x: 18.5, y: 2.5 });
    play(zone, [], 5);
    expect([order.end?.reason, landings]).toEqual(["arrived", [10]]);
  });

  it("is not escaped by logging out", async () => {
    const game = defineWorld({
      kinds: { goat: kinds.goat },
      gravity: 20,
      maps: {
        crag: {
          load: () => ({ terrain: cliff() }),
          onStart: (zone) => void zone.on("landed", ({ entity, metres }) => (entity.data.fell = metres)),
        },
      },
      newAccount: { map: "crag", kind: "goat", at: { x: 9.5, y: 2.5 } },
    });
    const world = await testWorld(game);
    const ann = await world.join("ann");
    const goat = world.zone("crag").entity(ann.me.id);
    ann.me.steer(1, 0);
    await world.until(() => goat.airborne);
    ann.close();
    await world.until(() => goat.removed);
    const { me } = await world.join("ann");
    expect([world.zone("crag").entity(me.id).data.fell, me.z]).toEqual([10, 0]);
    await world.close();
  });

  it("goes on after a restore, and ends with a teleport or a change of zone", () => {
    const options = { kinds, gravity: 20 };
    const zone = createZone({ ...options, terrain: cliff() });
    const [goat, second, third] = [1.5, 2.5, 3.5].map((y) => zone.spawn("goat", { at: { x: 9.5, y } }));
    for (const each of [goat, second, third]) each.travelTo({ x: 12.5, y: each.y });
    play(zone, [], 0.6);
    second.teleport({ x: 2, y: 2 });
    expect([second.airborne, second.z, third.airborne, third.withdraw().z]).toEqual([false, 10, true, 0]);
    const copy = restoreZone(zone.snapshot(), { ...options, terrain: cliff() });
    expect(copy.stateHash()).toBe(zone.stateHash());
    play(zone, [], 1.5, () => {
      copy.step();
      expect(copy.entity(goat.id).z).toBe(goat.z);
    });
    expect(goat.z).toBe(0);
  });
});

describe("canPlace", () => {
  it("counts one who is in the air over the site as standing on it", () => {
    const zone = createZone({ terrain: strip(() => ({ height: 10 })), kinds, gravity: 20 });
    const goat = zone.spawn("goat", { at: { x: 9.5, y: 3.5 } });
    zone.terrain.setFloors(9, 3, [{ height: 0 }]);
    play(zone, [], 0.3);
    expect(goat.z).toBeGreaterThan(2);
    expect(zone.canPlace({ x: 9, y: 3, width: 1, height: 1 }).free).toBe(false);
  });
});
