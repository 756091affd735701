import { isMovingAi, readMovingAi } from "./grids/moving-ai.ts";
import { type FileSystem, MapFiles, toBytes } from "./input/map-files.ts";
import { decodeText } from "./input/text.ts";
import { checkLoadOptions, type LoadOptions } from "./load-options.ts";
import type { LoadedMap } from "./loaded-map.ts";
import { buildSheet } from "./sheet/build.ts";
import { parseTiled } from "./tiled/document.ts";
import { Library } from "./tiled/library.ts";
import { readTiledMap } from "./tiled/map.ts";

export type MapSource = string | Uint8Array | ArrayBuffer;

export async function loadMapFrom(system: FileSystem, source: MapSource, options: LoadOptions): Promise<LoadedMap> {
  checkLoadOptions(options);
  const files = new MapFiles(system);
  const file = typeof source === "string" ? source : "map";
  const bytes = typeof source === "string" ? await files.read("map", source) : toBytes("source", source);
  const text = decodeText(bytes);
  if (isMovingAi(text)) return buildSheet(readMovingAi(text, file, options), options);
  return buildSheet(await readTiledMap(parseTiled(bytes, file), file, new Library(files)), options);
}
