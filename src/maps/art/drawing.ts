// What a map looks like in its editor, as plain data. It imports no code, so that it is cheap on a client.
import type { Box } from "../../base/point.ts";
import type { MapProjection } from "../projection.ts";

/** An image as a tileset or a layer uses it. Colours are written "#rrggbb". */
export interface SpriteSheet {
  /** An index into the drawing's `files`. */
  file: number;
  /** The colour that stands for no pixel at all. */
  transparent?: string;
  /** The colour by which every pixel is multiplied. */
  tint?: string;
  /** For a tileset that does not say how wide it is: its sprites' sources lie in one long row, to be wrapped at the image's edge. */
  wrap?: { margin: number; spacing: number };
}

/** A tile, flipped and sized as it is drawn. */
export interface Sprite {
  /** An index into the drawing's `sheets`, or the colour of a plain box. */
  fill: number | string;
  /** The part of the sheet, in its pixels. Default: all of it. */
  source?: Box;
  /** Takes pixels from the corner of `source` to the map's pixels from the sprite's place, in the order of a canvas's `transform`. */
  transform: [number, number, number, number, number, number];
  /** From 0 to 1. */
  opacity: number;
}

/** A Tiled or LDtk map. */
export interface TileDrawing {
  /** Tells it from the other drawings. */
  kind: "tiles";
  /** The names of its images, without their folders. */
  files: string[];
  /** Takes its pixels to metres. */
  projection: MapProjection;
  /** The colour behind all layers, where the map has one. */
  background?: string;
  /** The images. */
  sheets: SpriteSheet[];
  /** Each different tile once. */
  sprites: Sprite[];
  /** For each thing drawn, bottom first: an index into `sprites`, and its x and y in pixels. */
  placements: number[];
  /** The terrain's, in metres. */
  bounds: Box;
  /** The lengths of the runs of open and of blocked cells by turns, row by row. A cell that now differs has been edited. */
  runs: number[];
}

/** A voxel scene. */
export interface VoxelDrawing {
  /** Tells it from the other drawings. */
  kind: "voxels";
  /** It needs none. */
  files: string[];
  /** The terrain's, in metres. */
  bounds: Box;
  /** Colours as 0xrrggbb, by index. */
  palette: number[];
  /** For each column, row by row: how many runs it has, and then for each from the lowest up its z, its height and its colour's index. */
  columns: number[];
}

/** A glTF or OBJ level. */
export interface MeshDrawing {
  /** Tells it from the other drawings. */
  kind: "mesh";
  /** One uncompressed GLB of all that is to be seen, in metres with y up. Its `extras.missing` names the textures that were not found. */
  files: string[];
}

/** What the viewer and the companion draw a map from. It survives JSON. */
export type Drawing = TileDrawing | VoxelDrawing | MeshDrawing;

/**
 * A map's own looks. Nothing is worked out or read until it is asked for.
 *
 * Players are sent only the images that the map names, and only those that are PNG, JPEG, GIF, BMP or WebP. Where one
 * is missing, the log and the page say so once, and its cells get the viewer's own looks, as do cells that have been
 * blocked or cleared since. Left out are hidden layers, and a collision layer's marks from a tileset that is also named
 * collision. Tiles lie flat on the ground and are not animated. Parallax, repeated image layers and blend modes are
 * ignored.
 */
export interface MapArt {
  /** Throws "map-too-large" for a map with too much to draw. */
  drawing(): Drawing;
  /** Reads one of the drawing's `files`. Rejects, with the path that was tried, if it is missing or is not what it should be. */
  read(index: number): Promise<Uint8Array>;
}
