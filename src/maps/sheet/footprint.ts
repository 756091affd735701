// Where a tile's image lies, and which of the grid's tiles a larger one stands on.
import type { Box } from "../../base/point.ts";
import {
  metresToPixel,
  metresToTile,
  type Pixel,
  pixelToMetres,
  type TileLayout,
  tileToMetres,
} from "../projection.ts";
import type { Canvas } from "./canvas.ts";
import { boxRound, cornersOf } from "./shapes.ts";
import type { SheetShape, Stamp } from "./sheet.ts";

/** Images on the other grids often stick out a little, and are as tall as what they show. */
const SLANTED_SLACK = 1.5;

/** In pixels. */
export function centreOfTile(layout: TileLayout, column: number, row: number): Pixel {
  const projection = { ...layout, cellsPerTile: 1 };
  return metresToPixel(projection, tileToMetres(projection, column, row));
}

/** From the centre of its tile. Tiled draws an image from the bottom left of its tile's box. */
export function imageBox({ tileWidth, tileHeight, skewX = 0, skewY = 0 }: TileLayout, stamp: Stamp): Box {
  const { image, fitsGrid } = stamp.tile;
  const size = fitsGrid ? [tileWidth, tileHeight] : [image.width, image.height];
  const [width, height] = stamp.flipDiagonal ? size.reverse() : size;
  return { x: image.x + (skewX - tileWidth) / 2, y: image.y + (tileHeight - skewY) / 2 - height, width, height };
}

export function isLargerThanTile({ orientation, tileWidth, tileHeight, skewX = 0 }: TileLayout, box: Box): boolean {
  if (orientation === "orthogonal") return box.width > tileWidth || box.height > tileHeight;
  return box.width >= SLANTED_SLACK * (tileWidth + Math.abs(skewX));
}

/** An upright image stands on a square, or a diamond, that is as wide as itself. */
export function baseOf({ orientation, tileWidth, tileHeight }: TileLayout, box: Box): Pixel[] {
  const depth = (box.width * tileHeight) / tileWidth;
  const [middle, bottom] = [box.x + box.width / 2, box.y + box.height];
  if (orientation !== "isometric" && orientation !== "staggered") {
    return cornersOf({ ...box, y: bottom - Math.min(depth, box.height), height: Math.min(depth, box.height) });
  }
  return [
    { x: middle, y: bottom - depth },
    { x: box.x + box.width, y: bottom - depth / 2 },
    { x: middle, y: bottom },
    { x: box.x, y: bottom - depth / 2 },
  ];
}

/** Blocks the tiles whose centres a shape covers, and the one under its middle, so that a thin trunk blocks too. */
export function blockTilesUnder(canvas: Canvas, shape: SheetShape): void {
  const { projection } = canvas;
  const blockAt = (pixel: Pixel): void => {
    const { column, row } = metresToTile(projection, pixelToMetres(projection, pixel));
    canvas.paintTile(column, row, canvas.block);
  };
  if (shape.kind === "polyline") {
    canvas.obstruct(shape);
    return;
  }
  const { x, y, width, height } = boxRound(shape.points);
  let covered = false;
  canvas.forEachTileUnder(shape, (column, row) => {
    covered = true;
    canvas.paintTile(column, row, canvas.block);
  });
  if (covered) return;
  // It is thinner than a tile, as a fence is: block all along it.
  const steps = Math.min(Math.ceil(Math.max(width / projection.tileWidth, height / projection.tileHeight)), 256);
  for (let step = 0; step < steps; step++) {
    const share = (step + 0.5) / steps;
    const isWide = width / projection.tileWidth > height / projection.tileHeight;
    blockAt({ x: x + width * (isWide ? share : 0.5), y: y + height * (isWide ? 0.5 : share) });
  }
}
