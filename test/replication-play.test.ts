import { describe, expect, it } from "vitest";
import { distance } from "../src/base/point.ts";
import { createZone, Terrain } from "../src/index.ts";
import { drawRows } from "./support/grounds.ts";
import { Link, play } from "./support/link.ts";

const kinds = {
  hero: { speed: 4, fields: { doing: "action", mood: { oneOf: ["calm", "cross"] } } },
  pawn: { speed: 4, movement: "tiles-4" },
  duck: { speed: 2, swims: true },
};

function scene({ terrain = Terrain.flat(600, 64), kind = "hero", replication = {}, ...options } = {}) {
  const zone = createZone({ terrain, kinds, replication });
  const hero = zone.spawn(kind, { at: { x: 4.5, y: 4.5 }, owner: "ada" });
  const link = new Link(zone, { controls: hero, view: { radius: 60 }, delayMs: 75, jitterMs: 10, ...options });
  const run = (seconds, each) => play(zone, link, seconds, each);
  run(2);
  return { zone, terrain, hero, link, client: link.client, run };
}

describe("a player's own entity", () => {
  it("sets out at a click, round a wall, without a jump or a step back", async () => {
    const terrain = Terrain.fromRows(drawRows(80, 20, (x, y) => (x === 9 && y < 9 ? "#" : ".")));
    const { hero, client, run } = scene({ terrain });
    const goal = { x: 60.3, y: 12.1 };
    const arrival = client.me.travelTo(goal);
    let last = { ...client.me };
    run(0.05);
    expect(distance(client.me, last)).toBeGreaterThan(0.1);
    expect(hero.x).toBe(4.5);
    last = { ...client.me };
    run(10, () => {
      expect(client.me.x).toBeGreaterThanOrEqual(last.x);
      expect(distance(client.me, last)).toBeLessThan(0.4);
      last = { ...client.me };
    });
    expect(client.me.route.at(-1).x).toBeCloseTo(goal.x, 0);
    run(7);
    expect(await arrival).toMatchObject({ reason: "arrived", at: goal });
    expect(distance(client.me, goal)).toBeLessThan(0.02);
    expect(client.me.route).toEqual([]);
  });

  it("is put right when the zone has a wall that the client had not heard of", () => {
    const { hero, terrain, client, run } = scene();
    client.me.steer(1, 0);
    run(0.2);
    for (let y = 0; y < 10; y++) terrain.setBlocked(6, y, true);
    run(2);
    expect(hero.x).toBeCloseTo(5.7);
    expect(distance(client.me, hero)).toBeLessThan(0.02);
  });

  it("loses the inputs that were in flight across a teleport", () => {
    const { hero, client, run } = scene({ delayMs: 200 });
    client.me.steer(1, 0);
    run(1);
    client.me.steer(0, 0);
    hero.teleport({ x: 30.5, y: 30.5 });
    run(1);
    expect([hero.x, client.me.x]).toEqual([30.5, 30.5]);
  });

  it("finishes its step as a tile mover", () => {
    const { hero, client, run } = scene({ kind: "pawn" });
    client.me.steer(1, 0.4);
    run(0.3);
    client.me.steer(0, 0);
    run(1);
    expect(distance(hero, { x: 6.5, y: 4.5 })).toBeLessThan(0.01);
  });

  it("can be swapped for one that was ordered from afar", async () => {
    const { zone, hero, client, run } = scene();
    const scout = zone.spawn("hero", { at: { x: 500.5, y: 9.5 }, owner: "ada" });
    const ends = [];
    client.on("journey-end", ({ id, reason }) => ends.push([id, reason]));
    run(0.5);
    const refusal = client.travel(scout.id, [{ x: -50, y: 0 }]).catch(({ code }) => code);
    const arrival = client.travel(scout.id, [{ x: 510.5, y: 9.5 }], { name: "Errand" });
    run(1);
    expect(client.owned.get(scout.id).journey.name).toBe("Errand");
    expect(distance(client.owned.get(scout.id), scout)).toBeLessThan(0.35);
    client.control(scout.id);
    run(3);
    expect([await refusal, (await arrival).reason, ends]).toEqual([
      "out-of-bounds",
      "arrived",
      [[scout.id, "arrived"]],
    ]);
    expect([client.me.id, client.entities.has(hero.id), client.terrain.isBlocked(520, 9)]).toEqual([
      scout.id,
      true,
      false,
    ]);
  });
});

describe("other entities", () => {
  it("cost nothing and never jitter while they stand", () => {
    const costs = [0, 200].map((count) => {
      const { zone, link, client, run } = scene();
      for (let i = 0; i < count; i++)
        zone.spawn("hero", { at: { x: 5 + i / 7, y: 20.3 } }).travelTo({ x: 5 + i / 7, y: 22.1 });
      run(3);
      const [bytes, drawn] = [link.bytes, JSON.stringify([...client.entities.values()])];
      run(10);
      expect(JSON.stringify([...client.entities.values()])).toBe(drawn);
      return link.bytes - bytes;
    });
    expect(Math.abs(costs[1] - costs[0])).toBeLessThan(6);
  });

  it("leave no trace in the bytes while they are hidden", () => {
    const streams = [false, true].map((present) => {
      const { zone, link, run } = scene({ replication: { hide: () => true } });
      const thief = present ? zone.spawn("hero", { at: { x: 9, y: 9 } }) : undefined;
      thief?.travelTo({ x: 50, y: 40 });
      thief?.set("mood", "cross");
      run(5);
      return link.received;
    });
    expect(streams[1]).toEqual(streams[0]);
  });

  it("get their height and gait from the terrain, on a bridge and under it", () => {
    const river = (y) => (y === 20 ? [{ height: -4, water: 3 }, { height: 0.5 }] : { height: -4, water: 3 });
    const terrain = Terrain.fromFunction({ x: 0, y: 0, width: 40, height: 40 }, (x, y) =>
      x >= 15 && x < 25 ? river(y) : {},
    );
    const { zone, client, run } = scene({ terrain });
    const walker = zone.spawn("hero", { at: { x: 10.5, y: 20.5 } });
    const duck = zone.spawn("duck", { at: { x: 20.5, y: 16.5 } });
    walker.travelTo({ x: 30.5, y: 20.5 });
    duck.travelTo({ x: 20.5, y: 26.5 });
    run(0.5);
    run(2, () => {
      expect(client.entities.get(walker.id).z).toBeGreaterThanOrEqual(0);
      expect(client.entities.get(duck.id)).toMatchObject({ z: duck.z, gait: "swim" });
    });
    expect(client.entities.get(walker.id)).toMatchObject({ z: 0.5, gait: "run", facing8: "east" });
    expect(client.entities.get(duck.id).facing4).toBe("south");
  });

  it("are never reported faster than their kind, coast to a stop without frames, and recover at once", () => {
    const { zone, link, client, run } = scene();
    const runner = zone.spawn("duck", { at: { x: 5, y: 30 } });
    run(1, () => runner.place({ x: runner.x + 0.5, y: 30 }));
    const drawn = client.entities.get(runner.id);
    expect(drawn.speed).toBeLessThanOrEqual(4);
    runner.travelTo({ x: 55, y: 30 });
    run(1);
    link.stalled = true;
    run(4);
    expect(drawn.speed).toBeLessThan(0.01);
    link.stalled = link.drawing = false;
    run(10);
    link.drawing = true;
    run(0.05);
    expect(distance(drawn, runner)).toBeLessThan(0.35);
  });

  it("can be looked back at for a second, but not through a teleport", () => {
    const { zone, hero, run } = scene();
    const past = new Map();
    hero.travelTo({ x: 90, y: 4.5 });
    run(3, () => past.set(zone.tick, hero.x) && zone.tick === 90 && hero.teleport({ x: 300, y: 9 }));
    for (let tick = 80; tick <= 100; tick++) expect(zone.positionAt(hero, tick).x).toBe(past.get(tick));
    expect(zone.positionAt(hero, 84.5).x).toBeCloseTo(past.get(84) + 0.1);
    expect([zone.positionAt(hero, 90.5).x, zone.positionAt(hero, 0).x]).toEqual([past.get(90), past.get(80)]);
  });
});

describe("a connection", () => {
  it("carries fields and typed messages both ways", () => {
    const messages = {
      toServer: { cast: { record: { spell: "text", at: { listOf: "number" } } } },
      toClient: { hit: "integer" },
    };
    const { zone, hero, client, run } = scene({
      replication: { messages, onMessage: (from, _, { at }) => from.send("hit", at.length) },
    });
    const heard = [];
    client.onMessage("hit", (value) => heard.push(value));
    client.on("field", ({ value }) => heard.push(value));
    client.send("cast", { spell: "🔥", at: [0.1, 2] });
    run(0.5);
    const swing = { name: "swing", startTick: zone.tick };
    for (const action of [swing, swing, undefined]) {
      hero.set("doing", action);
      run(0.3);
    }
    expect(heard).toEqual([2, swing, undefined]);
    expect(Math.abs(client.tick - zone.tick)).toBeLessThan(1.1);
    expect(() => client.send("cast", { spell: 3 })).toThrow(/"cast"\.spell must be text/);
  });

  it("queues a bounded amount for a slow reader, then brings it up to date", () => {
    const { zone, link, client, run } = scene({ replication: { maxBacklog: 2000 } });
    const crowd = Array.from({ length: 200 }, (_, i) => zone.spawn("hero", { at: { x: 10 + i / 10, y: 20 } }));
    for (const creature of crowd) creature.wander({ radius: 9 });
    run(1);
    link.stalled = true;
    run(40);
    expect(link.backlog).toBeLessThan(3000);
    for (const creature of crowd) creature.stop();
    link.stalled = false;
    run(1);
    for (const creature of crowd)
      expect(distance(client.entities.get(creature.id), creature)).toBeLessThanOrEqual(0.25);
  });

  it("starts afresh in another zone, without being sent the terrain that it has", () => {
    const rough = Terrain.fromFunction({ x: 0, y: 0, width: 256, height: 256 }, (x, y) => ({
      height: ((x * x + 7 * y * y) % 13) / 16,
    }));
    const { link, client, hero } = scene({ terrain: rough, view: { radius: 200 } });
    const [firstBytes, chunks] = [link.bytes, client.chunks().length];
    const next = createZone({ terrain: rough.fork(), kinds: { elk: { speed: 1 } } });
    const left = [];
    client.on("leave", ({ id }) => left.push(id));
    link.connect(next, { controls: next.spawn("elk", { at: { x: 4.5, y: 4.5 } }) });
    play(next, link, 2);
    expect([left, client.me.kind, client.chunks().length]).toEqual([[hero.id], "elk", chunks]);
    expect(link.bytes - firstBytes).toBeLessThan(firstBytes / 4);
  });
});
