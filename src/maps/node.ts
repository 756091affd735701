import { fileURLToPath } from "node:url";
import { loadMap as fetchMap } from "./index.ts";
import type { LoadOptions } from "./load-options.ts";
import type { LoadedMap } from "./loaded-map.ts";
import { type MapSource, openSource } from "./map-source.ts";
import { diskFiles } from "./node-files.ts";

export * from "./index.ts";

/** Text is always a path. Only a `URL` object is ever fetched. */
export async function loadMap(source: MapSource, options: LoadOptions = {}): Promise<LoadedMap> {
  if (source instanceof URL && source.protocol !== "file:") return fetchMap(source, options);
  const given = source instanceof URL ? fileURLToPath(source) : source;
  return (await openSource(given, diskFiles, options)).build(options);
}
