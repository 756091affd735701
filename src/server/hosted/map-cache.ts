import { show } from "../../base/errors.ts";
import { requireObject } from "../../base/validation.ts";
import { withFirstReading } from "../../maps/node-first-reading.ts";
import { requireTerrain } from "../../terrain/terrain.ts";
import type { Ground } from "../game/player.ts";
import { requireMap } from "../game/units.ts";
import type { WorldDefinition } from "../game/world.ts";
import type { ZoneNotes } from "./zone-commands.ts";

/** The maps that one thread has loaded. Instances share one, and it is let go when the last of them ends. */
export class MapCache {
  private readonly world: WorldDefinition;
  private readonly loaded = new Map<string, { ground: Promise<Ground>; users: number }>();

  constructor(world: WorldDefinition) {
    this.world = world;
  }

  /** Its terrain is shared, so fork it. With a zone's `notes` it is the ground on which that zone was made. */
  borrow(
    map: string,
    progress: (share: number) => void,
    notes?: ZoneNotes,
  ): { ground: Promise<Ground>; giveBack(): void } {
    const version = (notes ? notes.generator?.game : requireMap(this.world, map).definition.generated?.version) ?? 0;
    const isFirstReading = notes !== undefined && !notes.unmirrored;
    const key = `${version} ${isFirstReading} ${map}`;
    const load = (): Promise<Ground> => this.load(map, version, progress);
    const entry = this.loaded.get(key) ?? {
      ground: isFirstReading ? withFirstReading(`The map ${show(map)}`, load) : load(),
      users: 0,
    };
    this.loaded.set(key, entry);
    entry.users++;
    return { ground: entry.ground, giveBack: () => --entry.users === 0 && this.loaded.delete(key) };
  }

  private async load(map: string, version: number, progress: (share: number) => void): Promise<Ground> {
    const { type, definition, seed = 0 } = requireMap(this.world, map);
    const loaded = await definition.load({ progress, seed, version });
    requireTerrain(requireObject(`What maps[${show(type)}].load gives`, loaded).terrain);
    return loaded;
  }
}
