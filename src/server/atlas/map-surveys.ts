// Surveys of a game's maps: of a running zone, of a map's ground alone, and of what the game declares.
import { encodeData, hashBytes } from "../../base/plain-data.ts";
import type { Box, Point } from "../../base/point.ts";
import { boxAround, requireShape, type Shape } from "../../base/shapes.ts";
import {
  ANYWHERE,
  type Door,
  type MapSurvey,
  type PortalArea,
  surveyGround,
  UNSURVEYED,
} from "../../nav/atlas/survey.ts";
import type { Budget, Sliced } from "../../nav/budget.ts";
import { MAX_COORDINATE } from "../../terrain/chunk.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import { type MoverRules, readMover, walkClassOf } from "../../terrain/walk/mover.ts";
import { NavAgent } from "../../terrain/walk/nav-agent.ts";
import type { Destination } from "../../zone/core/outside.ts";
import type { Ground } from "../game/player.ts";
import { requireMap } from "../game/units.ts";
import type { Portal, WorldDefinition } from "../game/world.ts";
import { fixedEntrance, pointInside } from "../hosted/places.ts";
import { type HostClock, pause } from "../platform/clock.ts";

/** Nodes of work between two chances for zones to tick. */
const SLICE_NODES = 20_000;
const EVERYWHERE: Box = {
  x: -MAX_COORDINATE,
  y: -MAX_COORDINATE,
  width: 2 * MAX_COORDINATE,
  height: 2 * MAX_COORDINATE,
};

/** A class of mover, and the short name under which its surveys are stored. */
export interface MoverClass {
  key: string;
  rules: MoverRules;
}

export interface NamedArea {
  name: string;
  shape: Shape;
  minZ: number;
  maxZ: number;
  kinds: readonly string[] | undefined;
  portal: Destination | undefined;
}

export interface MapFacts {
  map: string;
  /** It must not change while it is surveyed. */
  terrain: Terrain;
  hasRoads: boolean;
  areas: readonly NamedArea[];
  entrance: Point | undefined;
  /** Leaves the ground out. */
  blind?: boolean;
}

/** A survey as it is stored. */
export interface SignedSurvey {
  signature: string;
  survey: MapSurvey;
}

export function moverClassOf({ kinds }: WorldDefinition, kind: string): MoverClass {
  const rules = readMover(kinds[kind]);
  // The radius and the way of moving decide where in a small portal a body fits.
  return { key: hashBytes(encodeData([walkClassOf(rules, 1), rules.radius, rules.movement])), rules };
}

/** Changes with all that can be told of a map without loading it. */
export function signatureOf(world: WorldDefinition, map: string): string {
  const { load, portals, entrance, leadsTo } = requireMap(world, map).definition;
  const declared = JSON.stringify([load, portals, entrance, leadsTo], (_, value) =>
    typeof value === "function" ? String(value) : value,
  );
  return hashBytes(encodeData(declared));
}

export async function inSlices<Result>(clock: HostClock, budget: Budget, work: Sliced<Result>): Promise<Result> {
  for (; ; await pause(clock, 0)) {
    budget.left = SLICE_NODES;
    const step = work.next();
    if (step.done) return step.value;
  }
}

export function* surveyMap(facts: MapFacts, mover: MoverRules, budget: Budget): Sliced<MapSurvey> {
  const { map, terrain, hasRoads, areas, entrance, blind } = facts;
  const portals = areas.flatMap(({ portal, ...area }): PortalArea | [] =>
    portal ? { ...area, to: { ...portal, map: portal.map ?? map } } : [],
  );
  const ground = yield* surveyGround({ agent: new NavAgent(terrain, mover), portals, hasRoads, blind }, budget);
  return { ...ground, areas: areas.map(({ name, shape }) => [name, pointInside(terrain, shape)]), entrance };
}

export function areaOf(portal: Portal): NamedArea {
  const { name, minZ = -Infinity, maxZ = Infinity, kinds } = portal;
  return { name, shape: requireShape("portal", portal), minZ, maxZ, kinds, portal: portal.portal };
}

/** A door from anywhere for each map in `leadsTo` that no known door leads to. */
function withDeclaredDoors(world: WorldDefinition, map: string, survey: MapSurvey): MapSurvey {
  const { leadsTo = [] } = requireMap(world, map).definition;
  const { x, y, width, height } = survey.bounds;
  const declared = leadsTo
    .filter((other) => survey.doors.every(({ to }) => to.map !== other))
    .map((other): Door => ({ at: { x: x + width / 2, y: y + height / 2 }, room: ANYWHERE, to: { map: other } }));
  return { ...survey, doors: [...survey.doors, ...declared], provisional: true };
}

/** For a map whose zone must not be started just to look at it: an instance, or a generated map before its first visit. */
export function* surveyUnstarted(
  world: WorldDefinition,
  map: string,
  ground: Ground,
  mover: MoverRules,
  budget: Budget,
): Sliced<MapSurvey> {
  const { portals = [], onCreate, onStart } = requireMap(world, map).definition;
  const facts = {
    map,
    terrain: ground.terrain.fork(),
    hasRoads: ground.roads !== undefined,
    areas: (typeof portals === "function" ? portals(ground) : portals).map(areaOf),
    entrance: fixedEntrance(world, map, ground),
    // The map's own code may build anything.
    blind: onCreate !== undefined || onStart !== undefined,
  };
  return withDeclaredDoors(world, map, yield* surveyMap(facts, mover, budget));
}

/** For a map that cannot be looked at just now. It has the portals that the game lists, and no walls. */
export function sketchOf(world: WorldDefinition, map: string): MapSurvey {
  const { portals = [] } = requireMap(world, map).definition;
  const doors = (typeof portals === "function" ? [] : portals).map((portal): Door => {
    const { x, y, width, height } = boxAround(portal);
    const to = { ...portal.portal, map: portal.portal.map ?? map };
    return { at: { x: x + width / 2, y: y + height / 2 }, room: UNSURVEYED, to, kinds: portal.kinds };
  });
  return withDeclaredDoors(world, map, {
    bounds: EVERYWHERE,
    cellSize: 1,
    offset: 0,
    chunks: [],
    drops: [],
    doors,
    areas: [],
  });
}
