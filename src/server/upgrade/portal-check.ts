// Finds the portals that lead nowhere, by setting each map up as a new zone that is never run or stored.
import { show } from "../../base/errors.ts";
import { GENERATOR_VERSION } from "../../worldgen/generate-world.ts";
import type { Destination } from "../../zone/core/outside.ts";
import type { Zone } from "../../zone/zone.ts";
import type { Ground } from "../game/player.ts";
import { findMap, requireMap, zoneUnit } from "../game/units.ts";
import type { MapDefinition, WorldDefinition } from "../game/world.ts";
import { describePortal } from "../game/world-checks.ts";
import { MapCache } from "../hosted/map-cache.ts";
import type { ZoneStart } from "../hosted/zone-commands.ts";
import { systemClock } from "../platform/clock.ts";
import { failureOf, Log } from "../platform/log.ts";
import { HostedZone } from "../runtime/hosted-zone.ts";
import { ID_BLOCK } from "../runtime/zone-start.ts";

/** Stands for every seed of a generated map, and every instance. */
const SAMPLE = "1";

const REFUSALS: Record<string, string> = {
  "out-of-bounds": "lies outside",
  "no-room": "has no open ground near it on",
};

interface FoundPortal {
  name: string;
  map: string;
  to: Destination & { map: string };
  /** Of an entity that it takes. */
  kind: string;
}

function emptyStart(map: string, { instanced, generated }: MapDefinition): ZoneStart {
  const generator = generated && { game: generated.version, wayfare: GENERATOR_VERSION };
  return {
    unit: zoneUnit({ map, instance: instanced && SAMPLE }),
    epoch: 1,
    stored: { entities: [], edits: [], knowledge: [] },
    notes: { createdAtMs: 0, generator, characters: [], holds: [] },
    ids: { next: 1, end: ID_BLOCK },
    awayMs: 0,
  };
}

/** Adds every area that the map does, in its list or from its code, but as plain ones: a zone refuses an unknown map. */
function setUp(world: WorldDefinition, map: string, ground: Ground, found: FoundPortal[]): HostedZone {
  const { type, definition } = requireMap(world, map);
  const onCreate = (zone: Zone, given: Ground): void => {
    const addArea = zone.addArea.bind(zone);
    zone.addArea = ({ portal, ...area }) => {
      const kind = area.kinds?.[0] ?? world.newAccount.kind;
      if (portal) found.push({ name: area.name, map, kind, to: { ...portal, map: portal.map ?? map } });
      return addArea(area);
    };
    const { portals = [] } = definition;
    for (const portal of typeof portals === "function" ? portals(given) : portals) zone.addArea(portal);
    definition.onCreate?.(zone, given);
  };
  const maps = { ...world.maps, [type]: { ...definition, portals: [], onCreate } };
  return new HostedZone({ ...world, maps }, ground, emptyStart(map, definition), new Log(() => {}, systemClock));
}

function faultOf(world: WorldDefinition, { to, kind }: FoundPortal, zone: HostedZone | undefined): string | undefined {
  const target = findMap(world, to.map);
  if (!target) return `the game has no map ${show(to.map)}.`;
  if (to.instance !== undefined && !target.definition.instanced) return `the map ${show(to.map)} has no instances.`;
  if (!zone) return `the map ${show(to.map)} does not start.`;
  try {
    const landing = zone.apply({ type: "welcome", kind, to });
    const place = to.x === undefined ? (to.area === undefined ? "the entrance" : show(to.area)) : `(${to.x}, ${to.y})`;
    return typeof landing === "string" ? `${place} ${REFUSALS[landing]} the map ${show(to.map)}.` : undefined;
  } catch (error) {
    return failureOf(error).message.replace(/^T/, "t");
  }
}

/** One line for each map that does not start and each portal that leads nowhere, and how many portals there are. */
export async function checkPortals(
  world: WorldDefinition,
  onProgress: (task: string, share: number) => void,
): Promise<{ faults: string[]; portals: number }> {
  const cache = new MapCache(world);
  const faults: string[] = [];
  const zones = new Map<string, HostedZone | undefined>();
  const open = async (map: string, found: FoundPortal[]): Promise<void> => {
    const definition = findMap(world, map)?.definition;
    if (!definition || zones.has(map)) return;
    const progress = (share: number): void => onProgress(`Loading ${map}`, share);
    try {
      const ground = await cache.borrow(map, progress).ground;
      zones.set(map, setUp(world, map, ground, found));
    } catch (error) {
      zones.set(map, undefined);
      faults.push(`The map ${show(map)} does not start: ${failureOf(error).message}`);
    }
    progress(1);
  };

  const portals: FoundPortal[] = [];
  for (const [type, { generated, leadsTo = [] }] of Object.entries(world.maps)) {
    await open(generated ? `${type}:${SAMPLE}` : type, portals);
    for (const to of leadsTo.filter((map) => !findMap(world, map)))
      faults.push(`maps[${show(type)}].leadsTo leads nowhere: the game has no map ${show(to)}.`);
  }
  for (const portal of portals) {
    // The portals of another seed are not followed, since they may go on for ever.
    await open(portal.to.map, []);
    const fault = faultOf(world, portal, zones.get(portal.to.map));
    if (fault) faults.push(`${describePortal(portal.name, portal.map)} leads nowhere: ${fault}`);
  }
  for (const hosted of zones.values()) hosted?.zone.close();
  return { faults, portals: portals.length };
}
