import { fetchedFiles } from "./input/fetched-files.ts";
import { loadMapFrom, type MapSource } from "./load-map.ts";
import type { LoadOptions } from "./load-options.ts";
import type { LoadedMap } from "./loaded-map.ts";

export type { LoadOptions } from "./load-options.ts";
export type { LoadedMap, MapObject } from "./loaded-map.ts";
export type { MapProjection, Pixel } from "./projection.ts";
export { metresToPixel, metresToTile, pixelToMetres, tileToMetres } from "./projection.ts";

export function loadMap(source: MapSource, options: LoadOptions = {}): Promise<LoadedMap> {
  return loadMapFrom(fetchedFiles(String(source)), source, options);
}
