import { describe, expect, it } from "vitest";
import { distance } from "../src/base/point.ts";
import { Random } from "../src/base/random.ts";
import { createZone, Terrain } from "../src/index.ts";
import { Link, play } from "./support/link.ts";

const BOUNDS = { x: -96, y: -64, width: 256, height: 160 };
const OWNERS = ["ada", "bo", undefined];
const fields = { health: "integer", gold: { type: "integer", ownerOnly: true, initial: 3 } };
const kinds = {
  walker: { speed: 4, zoneWide: "when-driven", fields, hideable: false },
  ox: { speed: 2, solid: true, radius: 0.7, tolerance: 0.1, fields, hideable: false },
  thief: { speed: 6, zoneWide: "when-driven", fields },
  dragon: { speed: 9, flies: true, zoneWide: true, fields, hideable: false },
  ghost: { speed: 3, zoneWide: true, fields },
};

class Chaos {
  readonly players = [];
  readonly hidden = new Set();
  readonly terrain = Terrain.fromFunction(BOUNDS, (x, y) => ({
    height: (x + y) / 32,
    blocked: (x * 7 + y * 13) % 41 === 0,
  }));
  readonly zone;
  readonly random;

  constructor(seed) {
    this.random = new Random(seed);
    const hide = (entity, viewer) => this.hidden.has(entity.id) && viewer.owner !== "bo";
    this.zone = createZone({
      terrain: this.terrain,
      kinds,
      seed,
      replication: { hide, maxBacklog: 1024, pathAhead: 15 },
    });
    for (let i = 0; i < 120; i++) this.spawn();
    for (let i = 0; i < 3; i++) this.join();
  }

  get links() {
    return this.players.map(({ link }) => link);
  }

  pick = (items) => items[this.random.below(items.length)];
  spot = () => ({ x: this.random.between(-90, 150), y: this.random.between(-60, 90) });
  near = ({ x, y }, metres) => ({
    x: Math.max(-90, Math.min(150, x + this.random.between(-metres, metres))),
    y: Math.max(-60, Math.min(90, y + this.random.between(-metres, metres))),
  });

  spawn() {
    const kind = this.pick(["walker", "walker", "walker", ...Object.keys(kinds)]);
    return this.zone.spawn(kind, { at: this.spot(), owner: this.random.next() < 0.15 ? this.pick(OWNERS) : undefined });
  }

  join() {
    const owner = this.pick(OWNERS);
    const controls = owner && this.zone.spawn("walker", { at: this.spot(), owner });
    const view = { at: owner ? undefined : this.spot(), radius: this.random.between(10, 70) };
    const link = new Link(this.zone, { controls, view, delayMs: this.pick([0, 60, 140]), jitterMs: 20 });
    const present = new Set();
    const unpaired = [];
    link.client.on("enter", ({ id }) => present.size === present.add(id).size && unpaired.push(`${id} entered twice`));
    link.client.on("leave", ({ id }) => present.delete(id) || unpaired.push(`${id} left twice`));
    this.players.push({ link, view, present, unpaired });
  }

  stir() {
    const { zone, random } = this;
    const entity = this.pick(zone.entities().filter(({ dead }) => !dead));
    const player = this.pick(this.players);
    const { link } = player;
    const changes = [
      () => this.spawn(),
      () => entity.remove(),
      () => zone.admit(entity.withdraw()),
      () => entity.travelTo(this.near(entity, 70), { nearest: true }),
      () => entity.travelTo(this.near(entity, 70), { nearest: true }),
      () => entity.wander({ radius: 10 }),
      () => entity.teleport(this.pick([this.spot(), this.near(entity, 20)])),
      () => entity.place({ ...this.near(entity, this.pick([1, 60])), yaw: random.between(-3, 3) }),
      () => entity.push({ x: 3, y: -2 }),
      () => entity.push({ x: random.between(-20, 20), y: 9 }, { durationMs: this.pick([0, 700, 3000]) }),
      () =>
        entity.addSpeedEffect(this.pick(["a", "b"]), {
          factor: this.pick([0, 0.4, 2]),
          durationMs: random.below(2000),
        }),
      () => entity.removeSpeedEffect("a"),
      () => entity.setSpeed(random.between(0, 4)),
      () => random.next() < 0.2 && entity.kill(),
      () => entity.set(this.pick(["health", "gold"]), random.below(100)),
      () => this.hidden.delete(entity.id) || this.hidden.add(entity.id),
      () => {
        const { x, y } = this.spot();
        this.terrain.setCell(x, y, { blocked: random.next() < 0.5, surface: this.pick(["", "road"]) });
      },
      () => link.client.me?.steer(random.between(-1, 1), random.between(-1, 1)),
      () => link.client.me?.travelTo(this.near(link.client.me, 40)).catch(() => {}),
      () => link.client.owned.size > 0 && link.client.control(this.pick([...link.client.owned.keys()])),
      () => {
        const { at } = player.view;
        player.view = { at: at && this.near(at, this.pick([10, 100])), radius: random.between(10, 70) };
        link.connection.setView(player.view);
      },
      () => {
        link.stalled = random.next() < 0.3;
        const fault = random.next() < 0.2;
        link.copies = () => (fault ? this.pick([0, 1, 1, 1, 1, 1, 2]) : 1);
      },
      () => random.next() < 0.1 && this.players.length < 6 && this.join(),
      () =>
        random.next() < 0.1 &&
        link.connect(zone, {
          owner: link.connection.owner,
          view: player.view,
          controls: zone.entity(link.connection.controls ?? 0),
        }),
    ];
    if (link.errors.length > 0) throw link.errors[0];
    this.pick(changes)();
  }

  calm() {
    for (const link of this.links) {
      link.stalled = false;
      link.copies = () => 1;
    }
    play(this.zone, this.links, 9);
    for (const { client } of this.links) client.me?.steer(0, 0);
    play(this.zone, this.links, 2);
    for (const entity of this.zone.entities()) if (!entity.dead) entity.stop();
    play(this.zone, this.links, 3);
  }
}

function expectAgreement({ zone, terrain, hidden, links }, { link, present, unpaired }) {
  const { client, connection } = link;
  const driven = new Set(links.map((other) => other.connection.controls));
  expect(link.errors).toEqual([]);
  expect(unpaired).toEqual([]);
  expect(client.me?.id).toBe(connection.controls);
  expect([...client.entities.keys()].sort()).toEqual([...present].sort());
  expect([...client.entities.keys()].filter((id) => !zone.entity(id))).toEqual([]);
  for (const entity of zone.entities()) {
    const kind = kinds[entity.kind];
    const drawn = client.entities.get(entity.id);
    const owned = connection.owner !== undefined && entity.owner === connection.owner;
    const beyond = client.view ? distance(entity, client.view) - client.view.radius : Infinity;
    const wide = kind.zoneWide === true || (kind.zoneWide && driven.has(entity.id));
    expect(client.owned.has(entity.id)).toBe(owned);
    if (kind.hideable !== false && hidden.has(entity.id) && connection.owner !== "bo" && !owned)
      expect(drawn).toBeUndefined();
    else if (owned || wide || beyond < -1) expect(drawn).toBeDefined();
    else if (beyond > 5) expect(drawn).toBeUndefined();
    if (!drawn) continue;
    expect(distance(drawn, entity)).toBeLessThanOrEqual(owned || beyond < -1 ? (kind.tolerance ?? 0.25) : 4);
    expect(drawn.fields).toEqual({ health: entity.get("health"), gold: owned ? entity.get("gold") : undefined });
    expect(drawn.gait === "dead").toBe(entity.dead);
    if (beyond < -1) expect(Math.abs(drawn.z - entity.z)).toBeLessThan(0.3);
  }
  if (!client.view) return;
  const { x, y, radius } = client.view;
  const wrong = [];
  for (let dy = -radius; dy <= radius; dy++) {
    for (let dx = -radius; dx <= radius; dx++) {
      if (Math.hypot(dx, dy) > radius - 1) continue;
      const [got, real] = [client.terrain, terrain].map((ground) => ground.cellAt(x + dx, y + dy));
      if (got.blocked !== real.blocked || got.height !== real.height || got.surface !== real.surface)
        wrong.push([dx, dy]);
    }
  }
  expect(wrong).toEqual([]);
}

describe("under random spawns, edits, orders, view moves, joins, stalls and lost frames", () => {
  const seeds = Array.from({ length: Number(process.env.SEEDS ?? 2) }, (_, i) => i + 1);
  it.each(seeds)("every client converges on the zone's state (seed %i)", (seed) => {
    const chaos = new Chaos(seed);
    for (let round = 0; round < 2; round++) {
      for (let tick = 0; tick < 400; tick++) {
        for (let i = 0; i < 3; i++) chaos.stir();
        play(chaos.zone, chaos.links, 0.05);
      }
      chaos.calm();
      for (const player of chaos.players) expectAgreement(chaos, player);
    }
  });
});
