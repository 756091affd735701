// Seeded families of what a player feels: solids, knocks, timed speeds and stalls.
import { describe, expect, it } from "vitest";
import { distance } from "../src/base/point.ts";
import { Random } from "../src/base/random.ts";
import { createZone, Terrain } from "../src/index.ts";
import { drawRows } from "./support/grounds.ts";
import { Extremes, FRAME_RATE, Screens } from "./support/screens.ts";

const SEEDS = Array.from({ length: Number(process.env.WAYFARE_SEEDS ?? 12) }, (_, i) => i + 1);
const WAYS = [0, 1, 2, 3].map((i) => ({ x: [1, 0, -1, 0][i], y: [0, 1, 0, -1][i] }));
/** Metres. Places are sent in steps of a sixth. */
const STEP = 0.17;
const MIDDLE = { x: 20.5, y: 20.5 };

const pick = (random, choices) => choices[random.below(choices.length)];
const beyond = (way, metres) => ({ x: MIDDLE.x + way.x * metres, y: MIDDLE.y + way.y * metres });
const along = (way, { x, y }) => (x - MIDDLE.x) * way.x + (y - MIDDLE.y) * way.y;
const across = (way, { x, y }) => (y - MIDDLE.y) * way.x - (x - MIDDLE.x) * way.y;
const ground = (at, legend) =>
  Terrain.fromRows(
    drawRows(41, 41, (x, y) => at({ x: x + 0.5, y: y + 0.5 })),
    legend,
  );

describe("a steered solid", () => {
  it.each(SEEDS)("is stopped by another in a passage, on its own screen too (seed %i)", (seed) => {
    const random = new Random(seed);
    const [way, movement] = [pick(random, WAYS), pick(random, ["free", "free", "tiles-4", "tiles-8"])];
    const [hero, guard] = [0, 1].map(() => ({
      speed: random.between(2, 9),
      solid: true,
      radius: random.between(0.3, 0.5),
    }));
    const terrain = ground((at) => (across(way, at) === 0 ? "." : "#"));
    const zone = createZone({ terrain, kinds: { hero: { ...hero, movement }, guard } });
    const mine = zone.spawn("hero", { at: beyond(way, -4), owner: "ada" });
    const other = zone.spawn("guard", { at: beyond(way, random.between(0, 1)) });
    const [stood, touching] = [along(way, other), hero.radius + guard.radius];
    const screens = new Screens(zone);
    const { client } = screens.join({ controls: mine }, random.between(0, 120));
    screens.play(1.2);
    client.me.steer(way.x, way.y);
    const [apart, drawnApart] = [new Extremes(), new Extremes()];
    screens.play(3.5, () => {
      apart.add(distance(mine, other));
      drawnApart.add(distance(client.me, other));
    });
    expect(apart.least).toBeGreaterThan(touching - 1e-3);
    expect(drawnApart.least).toBeGreaterThan(touching - 0.13);
    expect(along(way, other)).toBe(stood);
    expect(stood - along(way, mine)).toBeLessThan(movement === "free" ? touching + 0.01 : 2);
    expect(distance(client.me, mine)).toBeLessThan(0.003);
    other.kill();
    screens.play(2);
    expect(along(way, mine)).toBeGreaterThan(stood + 1);
  });

  it.each(SEEDS)("slides through a camp, overlaps nobody and ends where it is drawn (seed %i)", (seed) => {
    const random = new Random(seed);
    const kinds = {
      hero: { speed: 5, solid: true },
      ogre: { speed: 1, solid: true, radius: random.between(0.2, 1.2) },
    };
    const zone = createZone({ terrain: Terrain.flat(41, 41), kinds });
    const spot = (i) => ({ x: 12 + 4 * (i % 5) + random.next(), y: 12 + 4 * Math.floor(i / 5) + random.next() });
    const camp = Array.from({ length: 25 }, (_, i) => zone.spawn("ogre", { at: spot(i) }));
    const mine = zone.spawn("hero", { at: { x: 9, y: 20 }, owner: "ada" });
    const screens = new Screens(zone);
    const { client } = screens.join({ controls: mine }, random.between(0, 100));
    screens.play(1.2);
    const gapOf = (body) => Math.min(...camp.map((ogre) => distance(ogre, body))) - 0.3 - kinds.ogre.radius;
    const [gap, drawnGap] = [new Extremes(), new Extremes()];
    for (let leg = 0; leg < 5; leg++) {
      const { x, y } = pick(random, camp);
      client.me.steer(x - mine.x, y - mine.y);
      screens.play(1, () => {
        gap.add(gapOf({ x: mine.x, y: mine.y }));
        drawnGap.add(gapOf(client.me));
      });
    }
    expect(gap.least).toBeGreaterThan(-1e-3);
    expect(drawnGap.least).toBeGreaterThan(-0.2);
    client.me.steer(0, 0);
    screens.play(1);
    expect(distance(client.me, mine)).toBeLessThan(0.003);
  });

  it("is stopped by a hidden one, of which its client hears nothing", () => {
    const kinds = { hero: { speed: 4, solid: true } };
    const terrain = ground((at) => (at.y === MIDDLE.y ? "." : "#"));
    const zone = createZone({ terrain, kinds, replication: { hide: () => true } });
    const [mine, thief] = [-2, 0].map((metres) => zone.spawn("hero", { at: beyond(WAYS[0], metres) }));
    const screens = new Screens(zone);
    const { client } = screens.join({ controls: mine }, 0);
    screens.play(1);
    client.me.steer(1, 0);
    screens.play(2, () => expect(client.state.driven.body.solids).toEqual([]));
    expect(distance(mine, thief)).toBeCloseTo(0.6);
  });
});

describe("a knock", () => {
  it.each([...SEEDS, ...SEEDS.map((seed) => -seed)])("is drawn to its end and no further, by all (seed %i)", (seed) => {
    const random = new Random(seed);
    const way = pick(random, WAYS);
    const [obstacle, wallAt] = [pick(random, ["none", "block", "fence", "solid"]), 1 + random.below(3)];
    const side = ["west", "north", "east", "south"][WAYS.indexOf(way)];
    const mark = { block: "#", fence: "|" }[obstacle] ?? ".";
    const terrain = ground((at) => (along(way, at) === wallAt ? mark : "."), { "|": { walls: [side] } });
    const movement = pick(random, ["free", "free", "tiles-4"]);
    const victim = { speed: 5, movement, solid: obstacle === "solid", radius: pick(random, [0.05, 0.3, 0.45]) };
    const zone = createZone({ terrain, kinds: { victim } });
    const body = zone.spawn("victim", { at: MIDDLE, owner: "ada" });
    if (obstacle === "solid") zone.spawn("victim", { at: beyond(way, wallAt + 1) });
    const screens = new Screens(zone);
    const links = [{ controls: body }, { view: { at: MIDDLE } }].map((to) => screens.join(to, random.between(0, 120)));
    screens.play(1.2 + random.below(6) / FRAME_RATE);
    if (random.next() < 0.5) {
      body.travelTo(beyond(way, -15));
      screens.play(0.3);
      body.setSpeed(0);
    }
    const [metres, slant] = [random.between(3, 9), obstacle === "solid" ? 0 : random.between(-0.6, 0.6)];
    const by = { x: metres * (way.x - slant * way.y), y: metres * (way.y + slant * way.x) };
    body.push(by, { durationMs: pick(random, [0, 100, 200, 350, 900]) });
    let furthest = -Infinity;
    screens.play(2.5, () => {
      for (const { client } of links) furthest = Math.max(furthest, along(way, client.entities.get(body.id)));
    });
    // A tile mover is drawn where it is while it slides past the centre that it will end at.
    expect(furthest).toBeLessThan(along(way, body) + (movement === "free" ? STEP : 0.6));
    if (mark !== ".") expect(furthest).toBeLessThan(wallAt - 0.5);
    for (const { client } of links) expect(distance(client.entities.get(body.id), body)).toBeLessThan(0.26);
  });
});

describe("the end of a timed speed", () => {
  it.each([...SEEDS, ...SEEDS.map((seed) => -seed)])("brings no lurch to any screen (seed %i)", (seed) => {
    const random = new Random(seed);
    const zone = createZone({ terrain: Terrain.flat(200, 20), kinds: { hero: { speed: 5 } } });
    const hero = zone.spawn("hero", { at: { x: 5.5, y: 10.5 }, owner: "ada" });
    const screens = new Screens(zone);
    const own = screens.join({ controls: hero }, random.between(20, 120)).client;
    const other = screens.join({ view: { at: { x: 50, y: 10 } } }, random.between(20, 120)).client;
    screens.play(1.5);
    const steers = random.next() < 0.5;
    if (steers) own.me.steer(1, 0);
    else own.me.travelTo({ x: 195.5, y: 10.5 });
    screens.play(1 + random.next());
    const [factor, seconds] = [pick(random, [0, 0.3, 1.8]), random.between(1.5, 3)];
    hero.addSpeedEffect("spell", { factor, durationMs: 1000 * seconds });
    screens.play(seconds - 0.4);
    // Nobody can foresee another player's steering, so only a walker is judged on other screens.
    const watched = [own.me, ...(steers ? [] : [other.entities.get(hero.id)])];
    let last = watched.map(({ x }) => x);
    const speed = new Extremes();
    screens.play(1.5, () => {
      for (const [i, { x }] of watched.entries()) speed.add((x - last[i]) * FRAME_RATE);
      last = watched.map(({ x }) => x);
    });
    expect(speed.most).toBeLessThan(5 * Math.max(1, factor) + 0.6);
    expect(speed.least).toBeGreaterThan(5 * Math.min(1, factor) - 0.6);
    expect(hero.effectiveSpeed).toBe(5);
  });
});

describe("a stall of the network", () => {
  it.each(SEEDS)("leaves no delay behind, and makes nobody faster (seed %i)", (seed) => {
    const random = new Random(seed);
    const tickRate = pick(random, [10, 20, 30, 60]);
    const zone = createZone({ terrain: Terrain.flat(200, 8), tickRate, kinds: { hero: { speed: 5 } } });
    const hero = zone.spawn("hero", { at: { x: 5.5, y: 4.5 }, owner: "ada" });
    const screens = new Screens(zone);
    const link = screens.join({ controls: hero }, random.between(10, 100));
    const { client } = link;
    const delayMs = () => {
      let metres = 0;
      screens.play(1, () => (metres += (client.me.x - hero.x) / FRAME_RATE));
      return (1000 * metres) / 5;
    };
    screens.play(1.2);
    client.me.steer(1, 0);
    screens.play(1);
    const before = delayMs();
    link.stalledUntilMs = screens.nowMs + pick(random, [150, 300, 700, 2500]);
    let [x, drawn] = [hero.x, client.me.x];
    const [step, drawnSpeed] = [new Extremes(), new Extremes()];
    screens.play(10, () => {
      step.add(hero.x - x);
      drawnSpeed.add((client.me.x - drawn) * FRAME_RATE);
      [x, drawn] = [hero.x, client.me.x];
    });
    expect(step.most).toBeLessThanOrEqual(5 / tickRate);
    expect(drawnSpeed.most).toBeLessThan(7.6);
    expect(delayMs()).toBeLessThan(before + 1000 / tickRate);
  });
});
