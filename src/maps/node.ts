import { fileURLToPath } from "node:url";
import type { LoadOptions, MeshOptions } from "./load-options.ts";
import type { LoadedMap } from "./loaded-map.ts";
import { type MapSource, meshOf, openSource, openUrl } from "./map-source.ts";
import type { Mesh } from "./mesh/buildings.ts";
import { diskFiles } from "./node-files.ts";
import { buildForZone } from "./node-first-reading.ts";
import type { OpenedMap } from "./open-map.ts";

export * from "./index.ts";

function open(source: MapSource, options: LoadOptions): Promise<OpenedMap> {
  if (source instanceof URL && source.protocol !== "file:") return openUrl(source, options, diskFiles.dracoDecoder);
  return openSource(source instanceof URL ? fileURLToPath(source) : source, diskFiles, options);
}

/** Text is always a path. Only a `URL` object is ever fetched. */
export async function loadMap(source: MapSource, options: LoadOptions = {}): Promise<LoadedMap> {
  return buildForZone(await open(source, options), options);
}

/** Reads a glTF, GLB or OBJ file for `Buildings`, from the same sources as `loadMap`. */
export async function loadMesh(source: MapSource, options: MeshOptions = {}): Promise<Mesh> {
  return meshOf(await open(source, options), options);
}
