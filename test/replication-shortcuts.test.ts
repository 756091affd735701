// Two ways in which a zone spares work, each against the long way.
import { expect, it, onTestFinished, vi } from "vitest";
import { Random } from "../src/base/random.ts";
import { createZone, Terrain } from "../src/index.ts";
import { Audience } from "../src/replication/connection/audience.ts";
import { Lulls } from "../src/replication/connection/lulls.ts";
import { Scene } from "../src/replication/relay/scene.ts";
import { Link, play } from "./support/link.ts";

const SEEDS = Array.from({ length: Number(process.env.WAYFARE_SEEDS ?? 2) }, (_, i) => i + 1);
const SIZE = 96;
const fields = { gold: { type: "integer", ownerOnly: true, initial: 3 } };
const kinds = { hero: { speed: 5, fields, hideable: false }, pet: { speed: 3, wakes: "in-view", hideable: false } };

const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString("hex");

/** What each client was sent. A zone with a rule for hiding lulls nobody. */
function playOut(seed: number, hide?: () => boolean): string[][] {
  const random = new Random(seed);
  const terrain = Terrain.flat(2 * SIZE, SIZE);
  const zone = createZone({ terrain, kinds, seed, sleepBeyond: 32, replication: { hide, maxBacklog: 1024 } });
  const spot = () => ({ x: random.between(1, 2 * SIZE - 1), y: random.between(1, SIZE - 1) });
  for (let i = 0; i < 12; i++) zone.spawn("pet", { at: spot() }).wander({ radius: 5 });
  const players = ["ada", "bo", "cy"].map((owner) => {
    const hero = zone.spawn("hero", { at: spot(), owner });
    return { hero, link: new Link(zone, { controls: hero, view: { radius: 50 }, delayMs: random.below(3) * 50 }) };
  });
  const links = players.map(({ link }) => link);
  const pets = [];
  for (let turn = 0; turn < 90; turn++) {
    const { hero, link } = players[random.below(players.length)];
    const changes = [
      () => hero.travelTo(spot()),
      () => hero.travelTo(spot()),
      () => link.client.me?.travelTo(spot()).catch(() => {}),
      () => link.client.me?.steer(random.below(2), 0),
      () => link.client.me?.steer(0, 0),
      () => hero.stop(),
      () => hero.teleport(spot()),
      () => hero.place({ x: hero.x, y: Math.max(1, hero.y - 0.3) }),
      () => hero.push({ x: -2, y: 1 }, { durationMs: 100 }),
      () => hero.setSpeed(random.between(2, 5)),
      () => hero.addSpeedEffect("spell", { factor: 0.5 + random.below(2) / 2, durationMs: 400 }),
      () => hero.set("gold", turn),
      () => (pets.length > 0 ? pets.pop().remove() : pets.push(zone.spawn("pet", { at: spot(), owner: hero.owner }))),
      () => terrain.setCell(Math.floor(hero.x), 0, { blocked: turn % 2 === 0 }),
      () => link.connection.setView({ radius: random.between(48, 60) }),
      () => link.connection.setControls(link.connection.controls ? undefined : hero),
    ];
    changes[random.below(changes.length)]();
    play(zone, links, (1 + random.below(8)) / zone.tickRate);
  }
  return links.map(({ received }) => received.map(hex));
}

it.each(SEEDS)("lulls change no byte that a client gets (seed %i)", (seed) => {
  const begin = vi.spyOn(Lulls.prototype, "begin");
  onTestFinished(() => begin.mockRestore());
  const attended = playOut(seed, () => false);
  expect(begin).not.toHaveBeenCalled();
  expect(playOut(seed)).toEqual(attended);
  expect(begin.mock.results.filter(({ value }) => value).length).toBeGreaterThan(10);
});

it.each(SEEDS)("a relay in the zone's thread makes the frames that one makes from bulletins (seed %i)", (seed) => {
  const random = new Random(seed);
  const deer = { speed: 6, wakes: "always", fields: { health: "integer" } };
  const zone = createZone({
    terrain: Terrain.flat(SIZE, SIZE),
    kinds: { deer, kite: { ...deer, zoneWide: true } },
    seed,
  });
  const spot = () => ({ x: random.between(1, SIZE - 1), y: random.between(1, SIZE - 1) });
  const spawn = () => zone.spawn(random.below(20) === 0 ? "kite" : "deer", { at: spot() });
  // More than a squad to a tile.
  const herd = Array.from({ length: 400 }, spawn);
  const [audience, scene, local, remote] = [new Audience(), new Scene(), [], []];
  const viewer = scene.addViewer(1);
  const view = { at: spot(), radius: 20 };
  const twins = [
    zone.connect({ view, send: (bytes) => local.push(hex(bytes)) }),
    zone.connect({ view, send() {}, remote: { audience, number: 1, onEvents() {} } }),
  ];
  for (let tick = 0; tick < 160; tick++) {
    const index = random.below(herd.length);
    const moved = { at: spot(), radius: random.between(10, 40) };
    const changes = [
      () => herd[index].wander({ radius: 30, maxPauseMs: 1000, minPauseMs: 0 }),
      () => herd[index].travelTo(spot()),
      () => herd[index].teleport(spot()),
      () => herd[index].set("health", tick),
      () => herd.splice(index, 1, spawn())[0].remove(),
      () => tick % 3 === 0 && twins.map((twin) => twin.setView(moved)),
    ];
    changes[random.below(changes.length)]();
    zone.step();
    if (audience.bulletin) scene.read(audience.bulletin);
    audience.bulletin = undefined;
    const frame = viewer.nextFrame(0);
    if (frame) remote.push(hex(frame.padded()));
  }
  expect(local.length).toBeGreaterThan(60);
  expect(local).toEqual(remote);
});
