import { describe, expect, it } from "vitest";
import { GroundLine } from "../src/base/ground-line.ts";
import { Random } from "../src/base/random.ts";
import { NO_SLOT } from "../src/base/slot-lists.ts";
import { createZone, Terrain } from "../src/index.ts";
import { Link, play } from "./support/link.ts";
import { Screens } from "./support/screens.ts";

const kinds = {
  hero: { speed: 5, jumpHeight: 1.2 },
  ogre: { speed: 2, radius: 1.5, height: 4 },
  ship: { speed: 3, swims: true },
};

const { hero } = kinds;
/** These zones search for next to nothing, and indexing their ground would be most of the work. */
const search = { indexNodesPerTick: 0 };

describe("a ray", () => {
  it.each([1, 0.5, 0.25])("ends where marching along it first finds something solid, on cells of %d m", (cellSize) => {
    const random = new Random(1 / cellSize);
    const looks = [
      [{}],
      [{}],
      [{}],
      [{ height: 1 }],
      [{ blocked: true }],
      [{ headroom: 2 }, { height: 2.5 }],
      [{ height: 0.5, rise: { x: 0.25, y: -0.125 } }],
      [{ door: "shut" }],
    ];
    const columns = Array.from({ length: 400 }, () => looks[random.below(3) === 0 ? random.below(looks.length) : 0]);
    const terrain = Terrain.fromFunction(
      { x: -10, y: -10, width: 20, height: 20 },
      (x, y) => columns[20 * Math.floor(y + 10) + Math.floor(x + 10)],
      { cellSize },
    );
    const zone = createZone({ terrain, kinds: { hero } });
    const bodies = Array.from({ length: 25 }, () =>
      zone.spawn("hero", { at: { x: random.between(-9, 9), y: random.between(-9, 9) } }),
    ).map(({ x, y, z }) => ({ x, y, z }));
    const holds = (body, { x, y, z }) =>
      (x - body.x) ** 2 + (y - body.y) ** 2 <= 0.09 && z >= body.z && z <= body.z + 1.8;
    const off = (at) => at / cellSize - Math.floor(at / cellSize) - 0.5;
    const isSolid = ({ x, y, z }) => {
      const cells = terrain.cellsAt(x, y);
      const floor = cells.findLast(({ height, rise }) => height + (rise ? rise.x * off(x) + rise.y * off(y) : 0) <= z);
      return (
        cells.length > 0 && (!floor || floor.blocked || floor.door === "shut" || z > floor.height + floor.headroom)
      );
    };
    const met = { body: 0, wall: 0, nothing: 0 };
    for (let shot = 0; shot < 120; shot++) {
      const [from, to] = [0, 1].map(() => ({
        x: random.between(-12, 12),
        y: random.between(-12, 12),
        z: random.between(-0.3, 3),
      }));
      const at = (share) => ({
        x: from.x + share * (to.x - from.x),
        y: from.y + share * (to.y - from.y),
        z: from.z + share * (to.z - from.z),
      });
      const others = bodies.filter((body) => !holds(body, from));
      const hit = zone.raycast(from, to);
      const share = hit ? (hit.at.x - from.x) / (to.x - from.x) : 1;
      for (let step = 0; step < 200 * share - 1e-3; step++) {
        const point = at(step / 200);
        if (isSolid(point) || others.some((body) => holds(body, point))) expect.fail(`shot ${shot} passed something`);
      }
      if (hit) expect(hit.entity ? holds(hit.entity, at(share + 1e-7)) : isSolid(at(share + 1e-7))).toBe(true);
      met[hit ? (hit.entity ? "body" : "wall") : "nothing"]++;
    }
    expect(Math.min(...Object.values(met))).toBeGreaterThan(3);
  });

  it("obeys its filter, passes the dead, and meets thin walls, wide bodies and ships", () => {
    const terrain = Terrain.fromFunction({ x: 0, y: 0, width: 90, height: 40 }, (x) =>
      x > 50 ? { height: -3, water: 3 } : x === 40 ? { walls: ["east"] } : {},
    );
    const zone = createZone({ terrain, kinds });
    const [me, first, ogre] = [
      ["hero", 2, 7.5],
      ["hero", 10, 7.5],
      ["ogre", 20, 8.5],
    ].map(([kind, x, y]) => zone.spawn(kind, { at: { x, y } }));
    const far = { x: 49, y: 7.5 };
    expect(zone.raycast(me, far).entity).toBe(first);
    expect(zone.raycast(me, far, { where: (entity) => entity !== first }).entity).toBe(ogre);
    expect(zone.raycast(me, far, { where: () => false }).at.x).toBeCloseTo(41);
    first.kill();
    expect(zone.raycast(me, far).entity).toBe(ogre);
    expect(zone.raycast({ x: 20, y: 8.5, z: 9 }, { x: 20, y: 8.5, z: -1 })).toEqual({
      at: { x: 20, y: 8.5, z: 4 },
      entity: ogre,
    });
    const carries = Terrain.fromFunction({ x: 0, y: 0, width: 13, height: 5 }, () => ({ height: 1 }));
    const ship = zone.spawn("ship", { at: { x: 70.5, y: 20.5 }, yaw: Math.PI / 2, carries });
    const across = (z) => zone.raycast({ x: 55, y: 25, z }, { x: 85, y: 25, z });
    expect([across(0.5).entity, across(0.5).at.x, across(1.5), across(-1)]).toEqual([
      ship,
      expect.closeTo(68),
      undefined,
      undefined,
    ]);
    expect(() => zone.raycast(me, { x: NaN, y: 0 })).toThrow(/to/);
    expect(() => zone.raycast(me, { x: 1e9, y: 0 })).toThrow(/length/);
  });
});

describe("a shot under lag", () => {
  const messages = { toServer: { shoot: { record: { tick: "number", x: "number", y: "number", z: "number" } } } };

  /** The shares of shots that hit, of those aimed at the drawn middle and those aimed a metre beside it. */
  function duel({ seed, screens, jumps = false, aboard = false, byMessage = true, backMs = 0 }) {
    const random = new Random(seed);
    const results = [];
    const judge = ({ tick, x, y, z }) => {
      const from = { x: shooter.x, y: shooter.y, z: shooter.z + 1.6 };
      const to = { x: 2 * x - from.x, y: 2 * y - from.y, z: 2 * z - from.z };
      results.push(zone.raycast(from, to, { tick })?.entity === target);
    };
    const terrain = Terrain.fromFunction({ x: 0, y: 0, width: 400, height: 200 }, (_, y) =>
      aboard && y > 90 ? { height: -3, water: 3 } : {},
    );
    const zone = createZone({
      terrain,
      kinds: { hero, ship: kinds.ship },
      search,
      tickRate: 30,
      gravity: 20,
      replication: { messages, onMessage: (_, __, shot) => judge(shot) },
    });
    const carries = Terrain.flat(41, 9);
    if (aboard) zone.spawn("ship", { at: { x: 100.5, y: 100.5 }, carries }).travelTo({ x: 300.5, y: 100.5 });
    const [shooter, target] = [10, 100].map((y, i) =>
      zone.spawn("hero", { at: { x: 100.5, y: aboard && !i ? 20 : y * i + 80 * (1 - i) }, owner: `p${y}` }),
    );
    const stage = new Screens(zone);
    const links = [shooter, target].map((controls) =>
      screens ? stage.join({ controls }, 75) : new Link(zone, { controls, delayMs: 75, jitterMs: 20 }),
    );
    const run = (seconds) => (screens ? stage.play(seconds) : play(zone, links, seconds));
    const [{ client }, { client: prey }] = links;
    run(2);
    for (let [shot, side] = [0, 1]; shot < 400; shot++) {
      if (random.below(5) === 0) side = -side;
      prey.me.steer(side, 0);
      if (jumps && random.below(8) === 0) prey.me.jump();
      run(random.below(2) ? 1 / 30 : 2 / 30);
      const { x, y, z } = client.entities.get(target.id);
      const aim = { tick: client.tick - (backMs * 30) / 1000, x: x + (shot % 2), y, z: z + 0.9 };
      if (byMessage) client.send("shoot", aim);
      else {
        run(0.1);
        judge(aim);
      }
    }
    run(0.5);
    return [0, 1].map((beside) => results.filter((hit, i) => hit && i % 2 === beside).length / 200);
  }

  it.each([
    { seed: 1 },
    { seed: 2, screens: true },
    { seed: 3, jumps: true },
    { seed: 4, screens: true, aboard: true },
    { seed: 5, backMs: 33 },
  ])("hits a strafing player who is aimed at, and no one who is not: %j", (setting) => {
    const [aimed, beside] = duel(setting);
    expect(aimed).toBeGreaterThanOrEqual(0.99);
    expect(beside).toBe(0);
  });

  it.each([{ seed: 6 }, { seed: 7, screens: true }])("hits by the tick alone, outside a message: %j", (setting) => {
    const [aimed, beside] = duel({ ...setting, byMessage: false });
    expect(aimed).toBeGreaterThanOrEqual(0.99);
    expect(beside).toBeLessThan(0.1);
  });

  it("passes over no body that it would have hit by drawing each again", () => {
    const random = new Random(8);
    const zone = createZone({
      terrain: Terrain.flat(60, 60),
      kinds: { hero, wolf: { speed: 6, solid: true } },
      search,
    });
    const anywhere = () => ({ x: random.between(10, 50), y: random.between(10, 50) });
    const bodies = Array.from({ length: 40 }, (_, i) => zone.spawn(i % 2 ? "hero" : "wolf", { at: anywhere() }));
    for (const body of bodies) body.wander({ radius: 4, maxPauseMs: 200 });
    const link = new Link(zone, { view: { at: { x: 30, y: 30 }, radius: 60 } });
    const { replication, population } = zone.simulation;
    play(zone, link, 4, () => {
      if (zone.tick % 7 === 0) bodies[random.below(40)].push({ x: 3, y: -2 });
      if (zone.tick % 11 === 0) bodies[random.below(40)].addSpeedEffect("mud", { factor: 0.3, durationMs: 300 });
      for (let shot = 0; shot < 3; shot++) {
        const past = replication.hindsight(zone.tick - random.between(-1, 8), NO_SLOT);
        for (const slot of population.table.slots())
          for (const at of past.placesOf(slot)) {
            const near = past.placesNear(slot, new GroundLine(at, at), 1e-5);
            if (!near.some(({ x, y, z }) => Math.hypot(x - at.x, y - at.y, z - at.z) <= 0.0101))
              expect.fail(`at tick ${zone.tick}`);
          }
      }
    });
  });

  it.each(["their body", "a turret"])("goes no further back than a player's latency explains, from %s", (gun) => {
    const hits = [];
    const onMessage = (_, __, { tick, x }) =>
      hits.push(zone.raycast({ x, y: 1 }, { x, y: 19 }, { tick, shooter })?.entity === runner);
    const zone = createZone({
      terrain: Terrain.flat(200, 20),
      kinds: { hero },
      search,
      tickRate: 30,
      replication: { messages, onMessage },
    });
    const runner = zone.spawn("hero", { at: { x: 5.5, y: 10.5 } });
    const shooter = gun === "a turret" ? zone.spawn("hero", { at: { x: 1, y: 18 } }) : undefined;
    const links = [20, 330].map(
      (delayMs) =>
        new Link(zone, { controls: zone.spawn("hero", { at: { x: 1, y: 1 }, owner: `${delayMs}` }), delayMs }),
    );
    runner.travelTo({ x: 190.5, y: 10.5 });
    play(zone, links, 5);
    // Both shots reach the zone 0.4 s after the tick that they name.
    for (const [i, { client }] of links.entries()) {
      const back = i === 0 ? 0.36 : 0;
      client.send("shoot", {
        tick: client.tick - 30 * back,
        x: client.entities.get(runner.id).x - 5 * back,
        y: 0,
        z: 0,
      });
      play(zone, links, 1);
    }
    expect(hits).toEqual([false, true]);
  });
});
