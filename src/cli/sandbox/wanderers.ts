// The sandbox's creatures. They are stored, so flags that differ from those of a stored world make them anew.
import { Random } from "../../base/random.ts";
import type { Zone } from "../../zone/zone.ts";
import type { SpawnArea } from "./spawn-area.ts";

export interface WandererFlags {
  creatures?: number;
  seed?: number;
}

export const WANDERERS = {
  sheep: { speed: 1.1 },
  fox: { speed: 2.6 },
  slime: { speed: 1.4 },
  hen: { speed: 1.6 },
  pig: { speed: 1.3 },
};
export const DEFAULT_SEED = 1;
const KINDS = Object.keys(WANDERERS);
const WANDER_RADIUS = 12;
const MOST_BY_DEFAULT = 300;
const SQUARE_METRES_BY_DEFAULT = 40;

export function addWanderers(zone: Zone, area: SpawnArea, { creatures, seed = DEFAULT_SEED }: WandererFlags): void {
  const random = new Random(seed);
  const count = creatures ?? Math.min(MOST_BY_DEFAULT, Math.floor(area.area / SQUARE_METRES_BY_DEFAULT));
  for (let made = 0; made < count; made++) {
    const at = area.anywhere(random);
    zone.spawn(KINDS[made % KINDS.length], { at, persistent: true }).wander({ radius: WANDER_RADIUS });
  }
  if (seed !== (zone.data.seed ?? DEFAULT_SEED)) zone.data.seed = seed;
}

/** Returns what it did, in words. */
export function renewWanderers(zone: Zone, area: SpawnArea, flags: WandererFlags): string[] {
  const stored = zone.entities(...KINDS);
  const storedSeed = Number(zone.data.seed ?? DEFAULT_SEED);
  const { creatures = stored.length, seed = storedSeed } = flags;
  if (creatures === stored.length && seed === storedSeed) return [];
  for (const wanderer of stored) wanderer.remove();
  addWanderers(zone, area, { creatures, seed });
  return [`the stored world's ${stored.length} wanderers are replaced by ${creatures}, of seed ${seed}`];
}
