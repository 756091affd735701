import { diskFiles } from "./input/disk-files.ts";
import { loadMapFrom, type MapSource } from "./load-map.ts";
import type { LoadOptions } from "./load-options.ts";
import type { LoadedMap } from "./loaded-map.ts";

export { metresToPixel, metresToTile, pixelToMetres, tileToMetres } from "./projection.ts";

export function loadMap(source: MapSource, options: LoadOptions = {}): Promise<LoadedMap> {
  return loadMapFrom(diskFiles, source, options);
}
