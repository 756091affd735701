import { expect, it } from "vitest";
import { Random } from "../../base/random.ts";
import { createZone, restoreZone, Terrain } from "../../index.ts";

const options = () => ({ terrain: Terrain.flat(400, 10), kinds: { hero: { speed: 4, maxSpeed: 10 } } });
const step = (zone, ticks) => Array.from({ length: ticks }, () => zone.step());

function runner() {
  const zone = createZone(options());
  return { zone, hero: zone.spawn("hero", { at: { x: 1.5, y: 5.5 }, owner: "ada" }) };
}

it("stacks effects by name, up to the kind's limit, and ends each on its tick", () => {
  const { zone, hero } = runner();
  hero.addSpeedEffect("sprint", { factor: 2, durationMs: 100 });
  hero.addSpeedEffect("sprint", { factor: 3, durationMs: 200 });
  expect([hero.speed, hero.effectiveSpeed]).toEqual([4, 10]);
  hero.addSpeedEffect("mud", { factor: 0.5 });
  hero.addSpeedEffect("root", { factor: 0, durationMs: 100 });
  const speeds = Array.from({ length: 5 }, () => zone.step() ?? hero.effectiveSpeed);
  expect(speeds).toEqual([0, 6, 6, 2, 2]);
  hero.setSpeed(6);
  expect([hero.effectiveSpeed, hero.speedEffects]).toEqual([3, [{ name: "mud", factor: 0.5, leftMs: Infinity }]]);
  expect([hero.removeSpeedEffect("mud"), hero.removeSpeedEffect("mud"), hero.effectiveSpeed]).toEqual([true, false, 6]);
  expect(() => hero.addSpeedEffect("curse", { factor: -1 })).toThrow(/factor/);
});

it.each([1, 2, 3, 4, 5, 6])("keeps them through a snapshot and a move to another zone (seed %i)", (seed) => {
  const random = new Random(seed);
  const { zone, hero } = runner();
  for (const name of ["a", "b", "c"]) {
    hero.addSpeedEffect(name, { factor: random.between(0, 2), durationMs: 50 * (10 + random.below(30)) });
    step(zone, random.below(6));
  }
  const [restored, other] = [restoreZone(zone.snapshot(), options()), createZone(options())];
  step(other, 77);
  const moved = other.admit(restoreZone(zone.snapshot(), options()).entity(hero.id).withdraw());
  for (let tick = 0; tick < 45; tick++) {
    expect([restored.entity(hero.id).effectiveSpeed, moved.effectiveSpeed]).toEqual([
      hero.effectiveSpeed,
      hero.effectiveSpeed,
    ]);
    for (const each of [zone, restored, other]) each.step();
  }
  expect([moved.effectiveSpeed, moved.speedEffects, restored.stateHash()]).toEqual([4, [], zone.stateHash()]);
});

it("ages them by time that passed without ticks", () => {
  const { zone, hero } = runner();
  hero.addSpeedEffect("root", { factor: 0, durationMs: 60_000 });
  zone.passTime(59_900);
  expect(hero.speedEffects).toEqual([{ name: "root", factor: 0, leftMs: 100 }]);
  step(zone, 2);
  expect(hero.effectiveSpeed).toBe(4);
});
