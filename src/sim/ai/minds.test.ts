import { expect, test } from "vitest";
import { centre } from "../../../test/support/grounds.ts";
import { finish, openZone, steps, stepUntil } from "../../../test/support/zones.ts";
import { distance } from "../../base/point.ts";
import { behaviour, restoreZone, Terrain } from "../../index.ts";

const { sequence, selector, condition, wait, act, travel, wander, follow } = behaviour;

test("a sequence goes through its leaves in turn, and takes up where it was after a restore", () => {
  const log = [];
  const note = (word) => act((entity) => log.push(`${word} ${entity.x}`));
  const kinds = {
    porter: {
      speed: 4,
      mind: sequence(
        travel(centre(9, 1)),
        note("there"),
        wait(2000),
        travel(({ home }) => home),
        note("back"),
        wait(60_000),
      ),
    },
  };
  const zone = openZone(40, 40, { kinds });
  zone.spawn("porter", { at: centre(1, 1) });
  stepUntil(zone, () => log.length === 1);
  steps(zone, 10);
  const restored = restoreZone(zone.snapshot(), { terrain: Terrain.flat(40, 40), kinds });
  const ticks = stepUntil(restored, () => log.length === 2);
  expect([log, ticks >= 70 && ticks < 80]).toEqual([["there 9.5", "back 1.5"], true]);
});

test("when the tree moves on, its journey is dropped quietly", () => {
  const mind = selector(
    sequence(
      condition(({ data }) => !data.tired),
      travel(centre(38, 1)),
    ),
    wait(60_000),
  );
  const zone = openZone(40, 40, { kinds: { porter: { speed: 4, mind } } });
  const ends = [];
  zone.on("order-end", ({ reason }) => ends.push(reason));
  const porter = zone.spawn("porter", { at: centre(1, 1) });
  steps(zone, 40);
  porter.data.tired = true;
  steps(zone, 6);
  expect([porter.journey, ends, porter.x > 5 && porter.x < 12]).toEqual([undefined, [], true]);
});

test("a player's order or driving suspends the mind, and home is where it takes over again", () => {
  const zone = openZone(200, 40, { kinds: { dog: { speed: 8, mind: wander({ radius: 3 }) } } });
  const dog = zone.spawn("dog", { at: centre(10, 20), owner: "ada" });
  steps(zone, 50);
  expect(finish(zone, dog.travelTo(centre(100, 20)))).toBe("arrived");
  steps(zone, 300, () => expect(distance(dog, centre(100, 20))).toBeLessThanOrEqual(3));
  expect([dog.home, dog.order !== undefined]).toEqual([{ ...centre(100, 20), z: 0 }, true]);

  const connection = zone.connect({ send() {}, controls: dog });
  finish(zone, dog.travelTo(centre(150, 20)));
  steps(zone, 200, () => expect(dog.x).toBe(150.5));
  connection.close();
  stepUntil(zone, () => dog.x !== 150.5, 50);
  expect(dog.home.x).toBe(150.5);
});

const hunter = {
  speed: 6,
  notices: 15,
  mind: selector(
    follow(({ enemy }) => enemy, { within: 1 }),
    wait(60_000),
  ),
};

test("wild creatures find an owned one that is out alone, and owned ones leave each other be", () => {
  const zone = openZone(1000, 60, { kinds: { hunter, pet: { speed: 3 } }, sleepBeyond: 100 });
  const wolf = zone.spawn("hunter", { at: centre(500, 40) });
  const hound = zone.spawn("hunter", { at: centre(100, 40), owner: "bo" });
  const pet = zone.spawn("pet", { at: centre(5, 30), owner: "ada" });
  pet.travelTo(centre(990, 30));
  stepUntil(zone, () => wolf.target === pet, 4000);
  expect([distance(wolf, pet) > 13, hound.x]).toEqual([true, 100.5]);
  pet.kill();
  steps(zone, 10);
  expect(wolf.target).toBeUndefined();
});

test("a game can replace the hostility rule, and a mind that throws harms no other", () => {
  const errors = [];
  const broken = { speed: 1, mind: act(() => JSON.parse("{")) };
  const zone = openZone(60, 60, {
    kinds: { hunter, broken },
    hostile: (a, b) => a.owner !== b.owner,
    onError: (error) => errors.push(error),
  });
  zone.spawn("broken", { at: centre(55, 55) });
  const [a, b] = ["ada", "bo"].map((owner, i) => zone.spawn("hunter", { at: centre(10 + 10 * i, 10), owner }));
  steps(zone, 40);
  expect([a.target, b.target, errors.length]).toEqual([b, a, 8]);
});

test.each([
  ["keep-walking", (pet) => pet.x > 25],
  ["flee", (pet, wolf) => pet.x < 20 && distance(pet, wolf) > 12],
  ["fight", (pet, wolf) => distance(pet, wolf) <= 1.3 && pet.target === wolf],
])("an attacked traveller can %s, and then arrives", (whenAttacked, hasAnswered) => {
  const zone = openZone(120, 120, { kinds: { pet: { speed: 4, whenAttacked: "flee" }, wolf: { speed: 0 } } });
  const pet = zone.spawn("pet", { at: centre(20, 60), owner: "ada" });
  const wolf = zone.spawn("wolf", { at: centre(25, 65) });
  const order = pet.travelTo(centre(110, 60), { whenAttacked });
  steps(zone, 2);
  pet.attackedBy(wolf);
  steps(zone, 60);
  expect([hasAnswered(pet, wolf), order.end]).toEqual([true, undefined]);
  wolf.kill();
  expect(finish(zone, order)).toBe("arrived");
});
