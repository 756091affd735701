import { expect, test } from "vitest";
import { Random } from "../src/base/random.ts";
import { createZone, Terrain } from "../src/index.ts";
import { Link, play } from "./support/link.ts";

const BUDGET = 400;
const CENTRE = { x: 100, y: 100 };

/** A hero amid a restless crowd whose news is well over the budget. */
function crowded(seed: number, hideable: boolean) {
  const random = new Random(seed);
  const zone = createZone({
    seed,
    terrain: Terrain.flat(200, 200),
    kinds: { hero: { speed: 4 }, ant: { speed: 3, hideable } },
    replication: { bytesPerSecond: BUDGET, hide: () => false },
  });
  const hero = zone.spawn("hero", { at: CENTRE, owner: "ada" });
  const anywhere = () => ({ x: random.between(30, 170), y: random.between(30, 170) });
  const ants = Array.from({ length: 400 }, () => zone.spawn("ant", { at: anywhere() }));
  const pet = zone.spawn("ant", { at: { x: 175, y: 100 }, owner: "ada" });
  const link = new Link(zone, { controls: hero, view: { radius: 120 } });
  const stir = () => {
    for (let i = 0; i < 12; i++) ants[Math.floor(random.next() * ants.length)].travelTo(anywhere());
  };
  const metresTo = (known: boolean) =>
    ants
      .filter(({ id }) => link.client.entities.has(id) === known)
      .map(({ x, y }) => Math.hypot(x - hero.x, y - hero.y));
  return { zone, hero, ants, pet, link, stir, metresTo };
}

test.each([
  [1, false],
  [2, true],
])(
  "over its budget a client keeps the nearest and its own, and gets the rest back (seed %i, hideable %s)",
  (seed, hideable) => {
    const { zone, ants, pet, link, stir, metresTo } = crowded(seed, hideable);
    play(zone, link, 3, stir);
    const before = link.bytes;
    play(zone, link, 10, () => {
      stir();
      if (zone.tick % 20 > 0) return;
      // A mark may be 2 m from its entity.
      expect(Math.max(...metresTo(true))).toBeLessThan(Math.min(...metresTo(false)) + 4.5);
      expect(Math.min(...metresTo(false))).toBeGreaterThan(8);
      expect(link.client.entities.has(pet.id)).toBe(true);
    });
    expect(metresTo(false).length).toBeGreaterThan(100);
    expect(metresTo(true).length).toBeGreaterThan(10);
    // It may have saved up two seconds' worth, and frames have headers.
    expect(link.bytes - before).toBeLessThan(12 * BUDGET + 100 * 5);
    for (const ant of ants) ant.stop();
    play(zone, link, 20);
    expect([metresTo(false), link.errors]).toEqual([[], []]);
  },
);

test("a command is answered as soon in a crowd as alone", async () => {
  const ticksToAnswer = async (isCrowded: boolean) => {
    const { zone, hero, ants, link, stir } = crowded(4, false);
    if (!isCrowded) for (const ant of ants) ant.remove();
    const each = isCrowded ? stir : undefined;
    play(zone, link, 3, each);
    const start = zone.tick;
    let end: { reason: string } | undefined;
    void link.client.travel(hero.id, [{ x: 102, y: 100 }]).then((result) => (end = result));
    while (!end && zone.tick < start + 100) await play(zone, link, 0.05, each);
    expect(end?.reason).toBe("arrived");
    return zone.tick - start;
  };
  expect(await ticksToAnswer(true)).toBe(await ticksToAnswer(false));
});
