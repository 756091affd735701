import type { LoadOptions, MeshOptions } from "./load-options.ts";
import type { LoadedMap } from "./loaded-map.ts";
import { type MapSource, meshOf, openUrl } from "./map-source.ts";
import type { Mesh } from "./mesh/buildings.ts";

export type { Drawing, MapArt, MeshDrawing, Sprite, SpriteSheet, TileDrawing, VoxelDrawing } from "./art/drawing.ts";
export type { MapPlace } from "./landmarks.ts";
export type {
  Collision,
  CollisionCallback,
  CollisionRule,
  LoadOptions,
  PlacedTile,
  Properties,
  VoxelOptions,
} from "./load-options.ts";
export type { Convention, LoadedMap, MapFormat, MapLevel, MapObject, ObjectRole } from "./loaded-map.ts";
export type { MapSource } from "./map-source.ts";
export type { MapProjection, Pixel } from "./projection.ts";
export { metresToPixel, metresToTile, pixelToMetres, tileToMetres } from "./projection.ts";

/**
 * Reads a map as its editor saved it, from a path in Node, from a URL in a browser, or from its bytes in either.
 *
 * Limits: `cellsPerTile` is at most 32, a flat map has at most 65,535 different cells, and a voxel scene is at most
 * 4,096 high. A map of over 2,097,152 tiles or runs of voxels is played, but not drawn in its own looks. A world's
 * patterns may have 6 repeats or choices each, and no repeated group. The other limits guard against crafted files.
 *
 * Checksums of zlib, gzip and PNG are checked, and zstd's optional one is not.
 */
export async function loadMap(source: MapSource, options: LoadOptions = {}): Promise<LoadedMap> {
  return (await openUrl(source, options)).build(options);
}

/** Reads a glTF, GLB or OBJ file for `Buildings`, from the same sources as `loadMap`. */
export async function loadMesh(source: MapSource, options: MeshOptions = {}): Promise<Mesh> {
  return meshOf(await openUrl(source, options), options);
}
export type { CellProperty, FileContents, MeshOptions } from "./load-options.ts";
export { type Building, type BuildingOptions, Buildings, type Mesh } from "./mesh/buildings.ts";
