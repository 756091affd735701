import { WayfareError } from "../base/errors.ts";
import { invalid } from "../base/validation.ts";
import { fetchedFiles, withoutQuery } from "./input/fetched-files.ts";
import { type FileSystem, MapFiles, toBytes } from "./input/map-files.ts";
import { checkLoadOptions, type LoadOptions } from "./load-options.ts";
import { Mesh } from "./mesh/buildings.ts";
import { inMetres } from "./mesh/units.ts";
import { FORMAT_NAMES, type OpenedMap, openMap } from "./open-map.ts";

/**
 * A path in Node or a URL in a browser, or the file's bytes.
 *
 * In Node a string is a path, and the files that a map refers to are found in any letter case and with either slash. In
 * a browser it is a URL, and they are fetched from the same server, without the map's query string. A `URL` object
 * works in both. Text may be UTF-8 or UTF-16, with any line ending.
 */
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
  const { readFile, listFolder, dracoDecoder = system.dracoDecoder } = options;
  options.onProgress?.(0);
  const filesOf = (usual: FileSystem): MapFiles =>
    new MapFiles({ ...(readFile ? { read: readFile } : usual), ...(listFolder && { list: listFolder }), dracoDecoder });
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

export function meshOf({ format, mesh }: OpenedMap, options: LoadOptions): Mesh {
  if (mesh) return new Mesh(inMetres(mesh, options));
  throw new WayfareError("unknown-format", `loadMesh reads glTF, GLB and OBJ, and this is a ${FORMAT_NAMES[format]}.`);
}

/** Text is a URL, unless the caller has a `readFile`. */
export function openUrl(
  source: MapSource,
  options: LoadOptions,
  dracoDecoder?: FileSystem["dracoDecoder"],
): Promise<OpenedMap> {
  const given = source instanceof URL ? source.href : source;
  const url = typeof given === "string" && !options?.readFile ? given : "";
  // Text with a line break is a map's contents, which is refused as such.
  const named = url && !url.includes("\n") ? withoutQuery(url) : given;
  return openSource(named, { ...fetchedFiles(url), dracoDecoder }, options);
}
