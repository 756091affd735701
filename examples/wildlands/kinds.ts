import { behaviour, type Entity, type Point } from "wayfare";
import { distance, nearestFirst } from "./geometry.ts";

const { selector, sequence, condition, follow, flee, travel, wait, wander } = behaviour;

/** Metres from its den beyond which a wolf gives up a chase. */
const TERRITORY = 60;

function fartherMarket(caravan: Entity): Point | undefined {
  return nearestFirst(caravan.data.markets as Point[], caravan).at(-1);
}

export const kinds = {
  wayfarer: { speed: 5, opensDoors: true },
  stag: { speed: 5, radius: 0.45 },
  hound: { speed: 7, swims: true, mind: wander({ radius: 4 }) },
  villager: { speed: 1.3, wakes: "in-view", mind: wander({ radius: 22 }) },
  hen: { speed: 1.2, wakes: "in-view", mind: wander({ radius: 6 }) },
  sheep: {
    speed: 1.4,
    notices: 5,
    mind: selector(
      flee(({ enemy }) => enemy, { distance: 9 }),
      wander({ radius: 12 }),
    ),
  },
  wolf: {
    speed: 4.2,
    notices: 25,
    mind: selector(
      sequence(
        condition(({ enemy, home }) => enemy && distance(enemy, home) < TERRITORY),
        follow(({ enemy }) => enemy, { within: 2.5 }),
      ),
      wander({ radius: 25 }),
    ),
  },
  // Out of sight, a caravan is only a course and a start time, so it need never sleep.
  caravan: {
    speed: 2.4,
    radius: 0.5,
    wakes: "always",
    mind: selector(sequence(travel(fartherMarket, { nearest: true }), wait(10_000)), wait(30_000)),
  },
} as const;
