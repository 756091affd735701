// Wayfare 0.1 read voxel scenes as their mirror images, and took their colours by the index in the file. A zone that it
// stored holds places on that ground, so its map is still read that way. A game's `load` need not know.
import { AsyncLocalStorage } from "node:async_hooks";
import { WayfareError } from "../base/errors.ts";
import type { TerrainSource } from "../terrain/source.ts";
import type { Terrain } from "../terrain/terrain.ts";
import type { LoadOptions } from "./load-options.ts";
import type { LoadedMap } from "./loaded-map.ts";
import type { SpellOptions } from "./map-error.ts";
import type { OpenedMap } from "./open-map.ts";

const KEPT = "The scene is read as its mirror image, as it was when Wayfare 0.1 stored this world.";
const loading = new AsyncLocalStorage<true>();
let loads = 0;
/** The scenes that were read the right way round only because nobody said otherwise. */
const turned = new WeakSet<TerrainSource>();

/** Builds a map as the zone that it is being loaded for needs it. */
export function buildForZone(opened: OpenedMap, options: LoadOptions, spell?: SpellOptions): LoadedMap {
  if (opened.format !== "vox" || options.voxels?.mirror !== undefined) return opened.build(options, spell);
  const isFirst = loading.getStore() ?? false;
  const map = opened.build({ ...options, voxels: { ...options.voxels, mirror: isFirst, fileIndexes: isFirst } }, spell);
  if (isFirst) map.notes.push(KEPT);
  else turned.add(map.terrain.store.source);
  return map;
}

/** Runs a map's `load` for a zone that Wayfare 0.1 stored. It rejects rather than give other ground. */
export async function withFirstReading<Loaded extends { terrain: Terrain }>(
  name: string,
  load: () => Promise<Loaded>,
): Promise<Loaded> {
  loads++;
  // While the storage is enabled, every promise of the thread is slower.
  const loaded = await loading.run(true, load).finally(() => --loads === 0 && loading.disable());
  if (!turned.has(loaded.terrain.store.source)) return loaded;
  throw new WayfareError(
    "invalid-argument",
    `${name} was stored by Wayfare 0.1, which read voxel scenes as their mirror images, and the game loads its scene outside the map's load. To keep its ground, pass voxels: { mirror: true } to loadMap. Nothing was changed.`,
  );
}
