import { fetchedFiles, withoutQuery } from "./input/fetched-files.ts";
import type { LoadOptions } from "./load-options.ts";
import type { LoadedMap } from "./loaded-map.ts";
import { type MapSource, openSource } from "./map-source.ts";

export type {
  Collision,
  CollisionCallback,
  CollisionRule,
  LoadOptions,
  PlacedTile,
  Properties,
} from "./load-options.ts";
export type { Convention, LoadedMap, MapFormat, MapLevel, MapObject, ObjectRole } from "./loaded-map.ts";
export type { MapSource } from "./map-source.ts";
export type { MapProjection, Pixel } from "./projection.ts";
export { metresToPixel, metresToTile, pixelToMetres, tileToMetres } from "./projection.ts";

/** Reads a map as its editor saved it, from a path in Node, from a URL in a browser, or from its bytes in either. */
export async function loadMap(source: MapSource, options: LoadOptions = {}): Promise<LoadedMap> {
  const given = source instanceof URL ? source.href : source;
  const url = typeof given === "string" && !options?.readFile ? given : "";
  // Text with a line break is a map's contents, which is refused as such.
  const named = url && !url.includes("\n") ? withoutQuery(url) : given;
  return (await openSource(named, fetchedFiles(url), options)).build(options);
}
export type { CellProperty, FileContents } from "./load-options.ts";
