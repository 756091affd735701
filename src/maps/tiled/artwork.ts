// What Tiled shows of each kind of layer.

import { readColour } from "../art/images.ts";
import type { Fields } from "../input/fields.ts";
import { MAX_SPRITES } from "../limits.ts";
import type { Pixel, TileLayout } from "../projection.ts";
import { isPlainlyCollision } from "../sheet/conventions.ts";
import { centreOfTile, imageBox } from "../sheet/footprint.ts";
import { type Mapping, placeImage, shiftBy } from "../sheet/shapes.ts";
import { type Figure, forEachTile, type Pen, type SheetTile, type TileLayer } from "../sheet/sheet.ts";
import { transformOf } from "../sheet/sheet-art.ts";
import { imageOf } from "./tileset.ts";

/** How a layer is shown, with what its groups hand down. */
export interface Style {
  /** 0 for a layer that is hidden. */
  opacity: number;
  tint?: string;
}

export function styleOf(layer: Fields, outer: Style): Style {
  const tint = readColour(layer.text("tintcolor", ""));
  const opacity = layer.has("visible") && !layer.flag("visible") ? 0 : layer.number("opacity", 1);
  return { opacity: outer.opacity * opacity * (tint?.opacity ?? 1), tint: tint?.colour ?? outer.tint };
}

function figureOf({ picture }: SheetTile, place: Mapping, { opacity, tint }: Style): Figure | undefined {
  if (!picture) return undefined;
  const { source, ...image } = picture;
  return { fill: { ...image, tint }, source, transform: transformOf(place), opacity };
}

/** Tiles that overlap are drawn in the map's `renderorder`, which only square grids have. */
export function drawTiles(layer: TileLayer, style: Style, layout: TileLayout, renderOrder: string, pen: Pen): void {
  const drawn: { figure: Figure; column: number; at: Pixel; line: number }[] = [];
  const isSquare = layout.orientation === "orthogonal" || layout.orientation === "oblique";
  const isMarked = isPlainlyCollision(layer.name);
  forEachTile(layer, (stamp) => {
    // Such tiles are marks for the program, which the author never meant players to see.
    if (isMarked && isPlainlyCollision(stamp.tile.tileset)) return undefined;
    const figure = figureOf(stamp.tile, placeImage(stamp, imageBox(layout, stamp)), style);
    if (!figure) return undefined;
    return (column, row) => {
      const at = shiftBy(layer.offset)(centreOfTile(layout, column, row));
      // Past the limit, the pen throws.
      if (drawn.length > MAX_SPRITES) pen(figure, at);
      else drawn.push({ figure, column, at, line: isSquare ? row : Math.round(at.y) });
    };
  });
  const across = isSquare && renderOrder.startsWith("left") ? -1 : 1;
  const down = isSquare && renderOrder.endsWith("up") ? -1 : 1;
  drawn.sort((a, b) => down * (a.line - b.line) || across * (a.column - b.column));
  for (const { figure, at } of drawn) pen(figure, at);
}

/** A tile object, and where its image goes in the map's pixels. */
export interface Prop {
  tile: SheetTile;
  place: Mapping;
  /** Its anchor's pixel y. */
  depth: number;
  opacity: number;
}

export function drawProps(props: Prop[], style: Style, drawOrder: string, pen: Pen): void {
  for (const { tile, place, opacity } of drawOrder === "index" ? props : props.toSorted((a, b) => a.depth - b.depth)) {
    const figure = figureOf(tile, place, { ...style, opacity: style.opacity * opacity });
    if (figure?.opacity) pen(figure, { x: 0, y: 0 });
  }
}

export function drawImageLayer(layer: Fields, file: string, offset: Pixel, { opacity, tint }: Style, pen: Pen): void {
  const image = imageOf(layer, file);
  if (image) pen({ fill: { ...image, tint }, transform: [1, 0, 0, 1, 0, 0], opacity }, offset);
}
