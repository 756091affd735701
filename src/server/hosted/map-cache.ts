import { show } from "../../base/errors.ts";
import { requireObject } from "../../base/validation.ts";
import { requireTerrain } from "../../terrain/terrain.ts";
import type { Ground } from "../game/player.ts";
import { requireMap } from "../game/units.ts";
import type { WorldDefinition } from "../game/world.ts";

/** The maps that one thread has loaded. Instances share one, and it is let go when the last of them ends. */
export class MapCache {
  private readonly world: WorldDefinition;
  private readonly loaded = new Map<string, { ground: Promise<Ground>; users: number }>();

  constructor(world: WorldDefinition) {
    this.world = world;
  }

  /** Its terrain is shared, so fork it. */
  borrow(
    map: string,
    version: number,
    progress: (share: number) => void,
  ): { ground: Promise<Ground>; giveBack(): void } {
    const key = `${version} ${map}`;
    const entry = this.loaded.get(key) ?? { ground: this.load(map, version, progress), users: 0 };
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
