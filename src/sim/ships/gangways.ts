// Where a body can step between a deck and the ground, or another deck.
import { cosine, sine } from "../../base/angles.ts";
import { distance, type Point, type Position } from "../../base/point.ts";
import { castRay } from "../../terrain/ray.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import { Deck, type Level } from "./deck.ts";

/** Metres of water or air between two edges that a body steps over. */
const WIDEST_GAP = 1.5;
const PROBE_STEP = 0.25;
/** Metres above the higher floor at which the way must be clear, so that a railing bars it. */
const KNEE = 0.5;

/** A place on a level. `z` is in that level's metres too. */
export interface GangwayEnd extends NavPosition, Position {
  level: Level;
}

/** The two ends of a step from one level to another. */
export interface Gangway {
  from: GangwayEnd;
  to: GangwayEnd;
}

/** Where a body whose feet are at a point of the world would stand on a level, within what it climbs and drops. One in the air drops any height. */
export function landingAt(level: Level, kind: number, feet: Position, isInAir = false): GangwayEnd | undefined {
  const { agent, mover } = level.movement.population.kinds[kind];
  const place = level.fromWorld(feet);
  const layer = agent.layerOf(place);
  if (layer === NO_LAYER) return undefined;
  const spot = agent.fit(place.x, place.y, layer);
  const z = agent.levelAt(spot.x, spot.y, layer);
  return z - place.z <= mover.climb && (isInAir || place.z - z <= mover.drop) ? { ...spot, z, level } : undefined;
}

function isClear(level: Level, from: Position, to: Position): boolean {
  const z = Math.max(from.z, to.z) + KNEE;
  const { store } = level.movement.terrain;
  return castRay(store, level.fromWorld({ ...from, z }), level.fromWorld({ ...to, z })) === Infinity;
}

/** The first place of `to` that a body on `from` can step to, going from `feet` in the direction `yaw`. */
export function stepAcross(
  from: Level,
  to: Level,
  kind: number,
  feet: Position,
  yaw: number,
  isInAir = false,
): GangwayEnd | undefined {
  const reach = WIDEST_GAP + 2 * from.movement.population.kinds[kind].mover.radius;
  for (let metres = PROBE_STEP; metres <= reach; metres += PROBE_STEP) {
    const ahead = { x: feet.x + cosine(yaw) * metres, y: feet.y + sine(yaw) * metres, z: feet.z };
    // What lies under a deck is not reached through it.
    if (from instanceof Deck && landingAt(from, kind, ahead, isInAir)) continue;
    const landing = landingAt(to, kind, ahead, isInAir);
    if (!landing) continue;
    const end = to.toWorld(landing);
    return isClear(from, feet, end) && isClear(to, feet, end) ? landing : undefined;
  }
  return undefined;
}

/** The steps off a deck onto another level, about one for each metre of its edges. */
function* waysOff(deck: Deck, other: Level, kind: number): Generator<Gangway> {
  const { agent } = deck.movement.population.kinds[kind];
  const { walk } = agent;
  const every = Math.max(1, agent.cellsPerMetre / 2);
  for (let y = 0; y < walk.bounds.height; y++) {
    for (let x = 0; x < walk.bounds.width; x++) {
      for (let layer = 0; layer < walk.layersAt(x, y); layer++) {
        const closed = walk.isOpen(x, y, layer) ? ~walk.linksAt(x, y, layer) : 0;
        for (let direction = 0; direction < 4; direction++) {
          if (!(closed & (1 << direction)) || (direction & 1 ? x : y) % every !== 0) continue;
          const spot = { x: agent.centreOf(x), y: agent.centreOf(y), layer };
          const from = { ...spot, z: agent.levelAt(spot.x, spot.y, layer), level: deck };
          const to = stepAcross(deck, other, kind, deck.toWorld(from), deck.yaw + (direction * Math.PI) / 2);
          if (to) yield { from, to };
        }
      }
    }
  }
}

/** The step from one level to another that least lengthens the line between two points of the world, if they touch. */
export function findGangway(from: Level, to: Level, kind: number, start: Point, goal: Point): Gangway | undefined {
  const { mover } = from.movement.population.kinds[kind];
  const ways =
    from instanceof Deck
      ? [...waysOff(from, to, kind)]
      : [...waysOff(to as Deck, from, kind)].map((way) => ({ from: way.to, to: way.from }));
  let [best, least]: [Gangway | undefined, number] = [undefined, Infinity];
  for (const way of ways) {
    const [near, far] = [from.toWorld(way.from), to.toWorld(way.to)];
    const metres = distance(start, near) + distance(near, far) + distance(far, goal);
    if (metres < least && far.z - near.z <= mover.climb && near.z - far.z <= mover.drop) [best, least] = [way, metres];
  }
  return best;
}
