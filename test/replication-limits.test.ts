import { describe, expect, it } from "vitest";
import { createZone, Terrain } from "../src/index.ts";
import { encodeCommand, MAX_OFFERED_CHUNKS } from "../src/protocol/commands.ts";
import { Link, play } from "./support/link.ts";

const many = (length, item) => Array.from({ length }, (_, i) => item(i));
const chunks = (length) => many(length, (x) => ({ x, y: 0, hash: 1 }));
const points = (length) => many(length, () => ({ x: 5, y: 5 }));

function plain(kind = {}) {
  const zone = createZone({ terrain: Terrain.flat(2000, 200), kinds: { hero: { speed: 4, ...kind } } });
  const [hero, twin, stranger] = ["ada", "ada", "bo"].map((owner, i) =>
    zone.spawn("hero", { at: { x: 100 + 800 * i, y: 100 }, owner }),
  );
  const link = new Link(zone, { controls: hero, view: { radius: 60 } });
  play(zone, link, 0.5);
  return { zone, hero, twin, stranger, link };
}

describe("a player far away", () => {
  it.each([
    [undefined, false],
    ["when-driven", true],
  ])("with zoneWide %s is known: %s", (zoneWide, known) => {
    const { zone, stranger, link } = plain({ zoneWide });
    const other = new Link(zone, { controls: stranger });
    play(zone, [link, other], 0.5);
    expect(link.client.entities.has(stranger.id)).toBe(known);
  });
});

it("a view keeps columns for those that it sees, however many others the zone has", () => {
  const zone = createZone({ terrain: Terrain.flat(2000, 200), kinds: { hero: { speed: 4 } } });
  for (let i = 0; i < 2000; i++) zone.spawn("hero", { at: { x: 1500, y: 100 } });
  const link = new Link(zone, { view: { at: { x: 100, y: 100 }, radius: 40 } });
  for (let round = 0; round < 20; round++) {
    const walkers = many(5, (i) => zone.spawn("hero", { at: { x: 90, y: 95 + i } }));
    for (const walker of walkers) walker.travelTo({ x: 120, y: 100 });
    play(zone, link, 0.5);
    expect([...link.client.entities.keys()].sort()).toEqual(walkers.map(({ id }) => id).sort());
    for (const walker of walkers) walker.remove();
  }
  const { tracks, marks, runs } = zone.simulation.replication.state.near;
  expect(Math.max(tracks.length, marks.length, runs.values.length, runs.trails.length)).toBeLessThan(100);
});

describe("a list in a command", () => {
  const order = { seq: 1, nearest: false };
  it.each([
    ["chunks", MAX_OFFERED_CHUNKS, (n) => ({ type: "resync", ask: 1, chunks: chunks(n) })],
    ["waypoints", 64, (n) => ({ type: "travel", ...order, id: 1, append: false, waypoints: points(n) })],
    ["corners", 64, (n) => ({ type: "click", ...order, epoch: 1, waypoints: points(1), leg: points(n) })],
  ])("has a limit on its %s", (_, limit, command) => {
    const { zone, link } = plain();
    link.connection.receive(encodeCommand(command(limit)));
    expect(link.connection.closed).toBe(false);
    link.connection.receive(encodeCommand(command(limit + 1)));
    play(zone, link, 0.1);
    expect(link.errors).toMatchObject([{ code: "malformed-message" }]);
  });

  it("is refused by an honest client, which stays connected", async () => {
    const { zone, hero, link } = plain();
    await expect(link.client.me.travelTo(points(65))).rejects.toMatchObject({ code: "too-many-waypoints" });
    await expect(link.client.travel(hero.id, points(65))).rejects.toMatchObject({ code: "too-many-waypoints" });
    play(zone, link, 0.2);
    expect(link.connection.closed).toBe(false);
  });
});

describe("a whole new view", () => {
  it("comes no sooner for connecting again", () => {
    let { zone, hero, twin, link } = plain();
    let leaps = 0;
    for (let round = 0; round < 12; round++) {
      link.connection.close();
      link = new Link(zone, { controls: hero, view: { radius: 60 } });
      link.connection.setView({ at: { x: twin.x, y: twin.y }, radius: 60 });
      play(zone, link, 0.25);
      if (Math.abs(link.client.view.x - twin.x) < 1) leaps++;
    }
    expect(leaps).toBeGreaterThan(3);
    expect(leaps).toBeLessThanOrEqual(7);
  });

  it.each(["control", "setView"])("comes once a second by %s, and the last one asked for holds", (way) => {
    const { zone, hero, twin, link } = plain();
    let [leaps, asked, x] = [0, 0, link.client.view.x];
    const ask = (entity) => {
      if (way === "control") link.client.control(entity.id);
      else link.connection.setView({ at: { x: entity.x, y: entity.y }, radius: 60 });
    };
    play(zone, link, 6, () => {
      if (zone.tick % 2 === 0 && (way === "setView" || asked++ < 20)) ask(zone.tick % 4 ? twin : hero);
      if (Math.abs(link.client.view.x - x) > 100) leaps++;
      x = link.client.view.x;
    });
    expect(leaps).toBeGreaterThan(3);
    expect(leaps).toBeLessThanOrEqual(10);
    ask(twin);
    play(zone, link, 12);
    expect(link.client.view.x).toBeCloseTo(twin.x);
  });
});
