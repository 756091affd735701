import { behaviour, type Entity, type Mind, type Point } from "wayfare";
import { distance, nearestFirst } from "./geometry.ts";

const { selector, sequence, condition, follow, flee, patrol, travel, wait, wander } = behaviour;

/** Chases what comes within `territory` metres of its home, and otherwise strays up to `range` from there. */
export function hunter(territory: number, range: number): Mind {
  return selector(
    sequence(
      condition(({ enemy, home }) => enemy && distance(enemy, home) < territory),
      follow(({ enemy }) => enemy, { within: 2 }),
    ),
    wander({ radius: range }),
  );
}

export const grazer = selector(
  flee(({ enemy }) => enemy, { distance: 9 }),
  wander({ radius: 12 }),
);

function fartherMarket(caravan: Entity): Point | undefined {
  return nearestFirst(caravan.data.markets as Point[], caravan).at(-1);
}

export const trader = selector(sequence(travel(fartherMarket, { nearest: true }), wait(10_000)), wait(30_000));

export const watchman = patrol(({ data }) => data.beat as Point[], { pauseMs: 2000 });
