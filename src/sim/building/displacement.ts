// Where a body goes when the ground that it stands on is taken from it.
import { distance, length, type Position } from "../../base/point.ts";
import type { NavAgent, NavPosition } from "../../terrain/walk/nav-agent.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import { ABOARD, FALLING } from "../entities/entity-table.ts";
import type { Population } from "../entities/population.ts";
import { GroundHistory, THE_SOURCE } from "./ground-history.ts";
import { PastGround } from "./past-ground.ts";
import { PatchedGround, ReachableNodes } from "./region.ts";
import { vacantSpotNear } from "./vacancy.ts";

/** Metres. A body with no room within this stays where it is, and finds no route until the ground opens. */
export const FREE_SPOT_REACH = 256;
/** Metres. A nudge up to this is drawn as movement, and a longer one as a jump. */
const LONGEST_NUDGE = 1;
/** Square metres. Ground with no way out is a sealed room if it is smaller than this, and this many times smaller than the rest. */
const LARGEST_ROOM = 1024;
const ROOM_RATIO = 4;
/** Nodes of the old ground that are looked at, and edits that are undone one by one. */
const MOST_LOOKED_AT = 2 ** 17;
const MOST_UNDONE = 64;
/** Metres beyond its radius by which the side that a body came from counts as nearer. It decides a whole doorway. */
const BACKWARD = 0.2;

/** A body's place before it was built on. */
export interface Standpoint extends Position {
  /** The same moved a little towards where the body came from. */
  readonly behind: Position;
}

/** The floor of one that falls is the one below it, not the nearest. */
export function footingOf(population: Population, slot: number): Position {
  const { table } = population;
  const here = population.positionOf(slot);
  if (table.has(slot, FALLING))
    here.z = Math.min(here.z, population.kindOf(slot).agent.levelAt(here.x, here.y, table.layer[slot]));
  return here;
}

export function standpointOf(population: Population, slot: number): Standpoint {
  const { cameX, cameY } = population.table;
  const here = footingOf(population, slot);
  const share = (population.kindOf(slot).mover.radius + BACKWARD) / (length(cameX[slot], cameY[slot]) || 1);
  return { ...here, behind: { x: here.x + cameX[slot] * share, y: here.y + cameY[slot] * share, z: here.z } };
}

/**
 * Puts a body on ground where it is clear of walls, on the side and the level that it came from. Returns whether that
 * changed its place or layer. `horizon` is the number of the first edit that may have been built on it.
 */
export function freeBody(population: Population, slot: number, horizon?: number): boolean {
  if (population.table.has(slot, ABOARD)) return false;
  const { agent } = population.kindOf(slot);
  const here = footingOf(population, slot);
  const layer = agent.layerOf(here);
  if (layer !== NO_LAYER && !isLifted(agent, here, layer)) {
    const fitted = agent.fit(here.x, here.y, layer);
    const isNudged = horizon !== undefined && distance(fitted, here) > 0;
    return putAt(population, slot, isNudged ? vacantSpotNear(population, slot, fitted) : fitted);
  }
  const spot =
    findRefuge(agent, standpointOf(population, slot), horizon) ?? agent.nearestFreeSpot(here, FREE_SPOT_REACH);
  return spot !== undefined && putAt(population, slot, vacantSpotNear(population, slot, spot));
}

/**
 * Takes a body out of a room that the edits since `horizon` have sealed, if it was not shut in at `from` before them.
 * `built` is the square metres that they cover, of which a room may be made. Returns whether it was moved.
 */
export function unseal(population: Population, slot: number, from: Standpoint, horizon: number, built = 0): boolean {
  const { agent } = population.kindOf(slot);
  const room = regionAt(agent, population.spotOf(slot), built);
  const spot = room.isSealed ? findRefuge(agent, from, horizon, built) : undefined;
  if (!spot || room.has(nodeAt(agent, spot))) return false;
  return putAt(population, slot, vacantSpotNear(population, slot, spot));
}

/** Whether the floor has risen under a body by more than it could have climbed. */
function isLifted(agent: NavAgent, { x, y, z }: Position, layer: number): boolean {
  const { walk, rules, cellSize } = agent;
  const floor = walk.store.floorsAt(walk.store.cellOf(x), walk.store.cellOf(y))[layer];
  if (rules.flies !== false || !floor) return false;
  // A wide body stands on the highest of its cells, which need not be the one under its middle.
  const height = walk.footprint > 1 ? Math.max(floor.height, agent.levelAt(x, y, layer) - floor.water) : floor.height;
  return height - z > rules.climb + (walk.stepped ? 0 : cellSize);
}

function putAt(population: Population, slot: number, spot: NavPosition): boolean {
  const { table } = population;
  const here = population.positionOf(slot);
  const moved = spot.x !== here.x || spot.y !== here.y || spot.layer !== table.layer[slot];
  const came = [table.cameX[slot], table.cameY[slot]];
  if (distance(spot, here) > LONGEST_NUDGE) population.snapTo(slot, spot);
  else population.moveTo(slot, spot.x, spot.y, spot.layer);
  [table.cameX[slot], table.cameY[slot]] = came;
  return moved;
}

/** The nearest free spot that could have been walked to. Where it was walled in already, earlier edits are undone in turn. */
function findRefuge(agent: NavAgent, from: Standpoint, first: number | undefined, built = 0): NavPosition | undefined {
  const history = GroundHistory.of(agent.walk.store);
  for (let horizon = first ?? history.count, undone = 0; ; undone++) {
    const ground = new PastGround(agent, history, horizon);
    const spot = refugeOn(ground, agent, from, built);
    if (spot || horizon === THE_SOURCE) return spot;
    horizon = undone < MOST_UNDONE ? ground.nextHorizon : THE_SOURCE;
  }
}

function refugeOn(ground: PastGround, agent: NavAgent, from: Standpoint, built: number): NavPosition | undefined {
  const rooms: { spot: NavPosition; region: ReachableNodes }[] = [];
  let looked = 0;
  for (const { x, y, stance } of ground.nodesFrom(from, from.behind)) {
    const centre = { x: agent.centreOf(x), y: agent.centreOf(y), z: stance.level };
    if (++looked > MOST_LOOKED_AT || distance(centre, from) > FREE_SPOT_REACH) break;
    const layer = agent.layerOf(centre);
    const rise = layer === NO_LAYER ? Infinity : Math.abs(agent.walk.levelAt(x, y, layer) - stance.level);
    if (rise > Math.min(agent.rules.climb, agent.rules.height) + 0.01) continue;
    if (rooms.some(({ region }) => region.has({ x, y, layer }))) continue;
    const spot = agent.fitInto(x, y, layer, from.x, from.y);
    const region = regionAt(agent, spot, built);
    rooms.push({ spot, region });
    if (!region.isSealed) break;
  }
  const largest = Math.max(0, ...rooms.map(({ region }) => (region.isSealed ? region.size : Infinity)));
  return rooms.find(({ region }) => !region.isSealed || ROOM_RATIO * region.size > largest)?.spot;
}

function regionAt(agent: NavAgent, spot: NavPosition, built: number): ReachableNodes {
  const { cellsPerMetre } = agent;
  const nodes = Math.max(LARGEST_ROOM, built + 1) * cellsPerMetre * cellsPerMetre;
  return new ReachableNodes(new PatchedGround(agent.walk), nodeAt(agent, spot)).grow(nodes);
}

export function nodeAt(agent: NavAgent, { x, y, layer }: NavPosition): NavPosition {
  return { x: agent.nodeOf(x), y: agent.nodeOf(y), layer };
}
