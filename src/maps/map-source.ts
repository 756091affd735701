import { invalid } from "../base/validation.ts";
import { type FileSystem, MapFiles, toBytes } from "./input/map-files.ts";
import { checkLoadOptions, type LoadOptions } from "./load-options.ts";
import { type OpenedMap, openMap } from "./open-map.ts";

/** A path in Node or a URL in a browser, or the file's bytes. */
export type MapSource = string | URL | Uint8Array | ArrayBuffer;

/** What bytes are called in errors. The files that they refer to are looked for beside it. */
const UNNAMED = "the map";
const NO_FILES: FileSystem = {
  read: () => undefined,
  advice: "A map given as bytes gets its other files from the readFile option",
};

/** `system` is used where the source is a path and the caller has no `readFile`. */
export async function openSource(source: unknown, system: FileSystem, options: LoadOptions): Promise<OpenedMap> {
  checkLoadOptions(options);
  const { readFile, listFolder } = options;
  const filesOf = (usual: FileSystem): MapFiles =>
    new MapFiles({ ...(readFile ? { read: readFile } : usual), ...(listFolder && { list: listFolder }) });
  if (typeof source === "string") {
    if (source.includes("\n")) throw invalid("source", "a path, or bytes from new TextEncoder().encode(text)", source);
    const files = filesOf(system);
    return openMap(await files.read("map", source), source, files, options);
  }
  const files = filesOf(NO_FILES);
  const bytes = toBytes("source", "a path or the file's bytes", source);
  files.bytes.spend(bytes.length);
  return openMap(bytes, UNNAMED, files, options);
}
