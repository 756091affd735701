// The names under which zones, services and trackers are leased, stored and reached.
import { show, WayfareError } from "../../base/errors.ts";
import { hashBytes } from "../../base/plain-data.ts";
import type { Unit } from "../store/store.ts";
import type { ServiceDefinition, TrackerDefinition } from "./service.ts";
import type { MapDefinition, WorldDefinition } from "./world.ts";

/** Trackers run in this many groups, each of which can be on another worker. */
const TRACKER_GROUPS = 8;
const SERVICE_PREFIX = "#service/";
const TRACKERS_PREFIX = "#trackers/";
const GENERATED_NAME = /^([^:]+):(0|[1-9]\d{0,14})$/;

export interface ZoneName {
  map: string;
  /** The account or group that owns it, on an instanced map. */
  instance?: string;
}

export function zoneUnit({ map, instance }: ZoneName): Unit {
  return instance === undefined ? map : `${map}#${instance}`;
}

/** A map's name has no "#", so the first one ends it. */
export function zoneNameOf(unit: Unit): ZoneName {
  const mark = unit.indexOf("#");
  return mark < 0 ? { map: unit } : { map: unit.slice(0, mark), instance: unit.slice(mark + 1) };
}

export function isZone(unit: Unit): boolean {
  return !unit.startsWith("#");
}

export function serviceUnit(name: string): Unit {
  return SERVICE_PREFIX + name;
}

/** For a unit that is no zone. Undefined if the game has dropped it. */
export function findService(
  { services = {}, tracker }: WorldDefinition,
  unit: Unit,
): ServiceDefinition | TrackerDefinition | undefined {
  if (!unit.startsWith(SERVICE_PREFIX)) return tracker;
  const name = unit.slice(SERVICE_PREFIX.length);
  return Object.hasOwn(services, name) ? services[name] : undefined;
}

export function trackersUnit(account: string): Unit {
  const hash = Number.parseInt(hashBytes(new TextEncoder().encode(account)).slice(0, 8), 16);
  return TRACKERS_PREFIX + (hash % TRACKER_GROUPS);
}

export interface FoundMap {
  /** Its name in the game's `maps`. */
  type: string;
  definition: MapDefinition;
  /** For a generated map, whose name is its header: "isle:7" is the isle of seed 7. */
  seed: number | undefined;
}

export function findMap({ maps }: WorldDefinition, map: string): FoundMap | undefined {
  const [, type = map, seed] = GENERATED_NAME.exec(map) ?? [];
  if (!Object.hasOwn(maps, type) || (maps[type].generated === undefined) !== (seed === undefined)) return undefined;
  return { type, definition: maps[type], seed: seed === undefined ? seed : Number(seed) };
}

export function requireMap(world: WorldDefinition, map: string): FoundMap {
  const found = findMap(world, map);
  if (found) return found;
  throw new WayfareError("unknown-map", `The game has no map ${show(map)}.`);
}

/** Checks a zone's name: a map's, or "map#instance" if the map is instanced. */
export function requireZone(world: WorldDefinition, unit: Unit): Unit {
  const { map, instance } = zoneNameOf(unit);
  const { instanced } = requireMap(world, map).definition;
  if (Boolean(instanced) === (instance !== undefined)) return unit;
  const mend = instanced ? `is instanced. Name the instance, as in ${show(`${map}#alice`)}` : "has no instances";
  throw new WayfareError("invalid-argument", `The map ${show(map)} ${mend}.`);
}

/** Where an account without a character enters. */
export function entranceOf({ maps, newAccount: { map } }: WorldDefinition, account: string): Unit {
  return zoneUnit({ map, instance: maps[map].instanced && account });
}

/** What runs whether or not anyone needs it. */
export function bootUnits({ maps, newAccount, services = {} }: WorldDefinition): Unit[] {
  const boots = (map: string): boolean => maps[map].boot ?? (map === newAccount.map && !maps[map].instanced);
  return [...Object.keys(maps).filter(boots), ...Object.keys(services).map(serviceUnit)];
}
