// A sheet is a flat map in no editor's own terms. Tiled, LDtk and plain grids become sheets, and rules work on those.

import type { Box } from "../../base/point.ts";
import type { CellSpec } from "../../terrain/cell.ts";
import type { Sprite, SpriteSheet } from "../art/drawing.ts";
import type { MapFiles } from "../input/map-files.ts";
import type { Properties } from "../load-options.ts";
import type { MapFormat, MapLevel } from "../loaded-map.ts";
import type { Pixel, TileLayout } from "../projection.ts";

/** An ellipse is given by the four corners of the parallelogram round it, so that it survives any projection. */
export interface SheetShape {
  kind: "point" | "polyline" | "polygon" | "ellipse";
  points: Pixel[];
}

/** A tile of a tileset, or a value of a grid. */
export interface SheetTile {
  tileset: string;
  id: number;
  type: string;
  properties: Properties;
  /** Collision shapes, in the pixels of its image. */
  shapes: SheetShape[];
  /** The size of its image, and how far that is drawn from its place. */
  image: Box;
  /** Whether layers draw it at the size of the map's tiles rather than at its own. */
  fitsGrid?: boolean;
  /** Where its pixels are. Without `source`, it is the whole image. */
  picture?: ImageFile & { source?: Box };
  /** Of an IntGrid's value. */
  colour?: string;
}

export type ImageFile = Omit<SpriteSheet, "file"> & { path: string };

/** A sprite that names its image by path. */
export type Figure = Omit<Sprite, "fill"> & { fill: ImageFile | string };

/** Draws a figure over all that came before. `at` is in the map's pixels. */
export type Pen = (figure: Figure, at: Pixel) => void;

/** What the editor shows. */
export interface Artwork {
  files: MapFiles;
  background?: string;
  draw(pen: Pen): void;
}

/** A tile as a layer holds it. The diagonal flip swaps x and y, and comes first. */
export interface Stamp {
  tile: SheetTile;
  flipX?: boolean;
  flipY?: boolean;
  flipDiagonal?: boolean;
  /** Hexagonal maps only: degrees clockwise. */
  turn?: number;
}

/** A rectangle of a layer, row by row. 0 is no tile. */
export interface Patch extends Box {
  values: Uint32Array | Uint16Array;
}

interface LayerBase {
  name: string;
  /** The groups round it, outermost first. */
  groups: string[];
  /** With those of its groups. */
  properties: Properties;
  /** In a world, the map or level that it belongs to. */
  level?: string;
}

export interface TileLayer extends LayerBase {
  kind: "tiles" | "intGrid";
  /** In pixels, with that of its groups. */
  offset: Pixel;
  patches: Patch[];
  stampOf(value: number): Stamp;
  /** The tiles that it could hold and that have a meaning. */
  known: readonly SheetTile[];
}

export interface SheetObject {
  id: string;
  name: string;
  type: string;
  properties: Properties;
  /** In the map's pixels. */
  shape: SheetShape;
  /** For a tile object: the tile, and its collision shapes in the map's pixels. */
  tile?: SheetTile;
  tileShapes?: SheetShape[];
  /** Whether it stands for a thing, such as a chest, rather than for a stretch of ground. */
  marker?: boolean;
  /** Properties that are places, and so have to become metres. */
  places?: { name: string; pixels: Pixel[]; isList: boolean }[];
}

export interface ObjectLayer extends LayerBase {
  kind: "objects";
  objects: SheetObject[];
}

export type Layer = TileLayer | ObjectLayer;

export interface Sheet {
  format: MapFormat;
  file: string;
  layout: TileLayout;
  /** The tiles that exist: one box for a map, several for a world. All else is void. */
  areas: Box[];
  levels?: MapLevel[];
  /** Bottom first. */
  layers: Layer[];
  properties: Properties;
  notes: string[];
  artwork?: Artwork;
  /** What the format itself says about its values, and the error for a value that nothing explains. */
  standard?: { description: string; legend: Record<string, CellSpec>; unexplained?: Error };
}

export function plainTile(tileset: string, id: number, type = ""): SheetTile {
  return { tileset, id, type, properties: {}, shapes: [], image: { x: 0, y: 0, width: 1, height: 1 } };
}

export function tileLayersOf(sheet: Sheet): TileLayer[] {
  return sheet.layers.filter((layer) => layer.kind !== "objects");
}

export function objectLayersOf(sheet: Sheet): ObjectLayer[] {
  return sheet.layers.filter((layer) => layer.kind === "objects");
}

export function pathOf(layer: Layer): string {
  return [...layer.groups, layer.name].join("/");
}

/** Calls `choose` once for each different stamp, and what that gives for each place where the stamp lies. */
export function forEachTile(
  layer: TileLayer,
  choose: (stamp: Stamp) => ((column: number, row: number) => void) | undefined,
): void {
  const visitors = new Map<number, ReturnType<typeof choose>>();
  let lastValue = 0;
  let visit: ReturnType<typeof choose>;
  for (const { x, y, width, values } of layer.patches) {
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if (value === 0) continue;
      if (value !== lastValue) {
        if (!visitors.has(value)) visitors.set(value, choose(layer.stampOf(value)));
        visit = visitors.get(value);
        lastValue = value;
      }
      visit?.(x + (i % width), y + Math.floor(i / width));
    }
  }
}

/** How often each tile lies on the layer. */
export function countTiles(layer: TileLayer): Map<SheetTile, number> {
  const tallies: { tile: SheetTile; count: number }[] = [];
  forEachTile(layer, ({ tile }) => {
    const tally = { tile, count: 0 };
    tallies.push(tally);
    return () => tally.count++;
  });
  const counts = new Map<SheetTile, number>();
  for (const { tile, count } of tallies) counts.set(tile, (counts.get(tile) ?? 0) + count);
  return counts;
}
