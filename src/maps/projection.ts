// Converts between an editor's pixels or tiles and metres. It imports no code, so that it is cheap on a client.
import type { Point } from "../base/point.ts";

/** A place on the map as its editor draws it. */
export interface Pixel {
  /** Pixels to the right. */
  x: number;
  /** Pixels down. */
  y: number;
}

/** How an editor lays out its tiles. */
export interface TileLayout {
  /** The map's orientation, by Tiled's names. */
  orientation: "orthogonal" | "isometric" | "staggered" | "hexagonal" | "oblique";
  /** Pixels. */
  tileWidth: number;
  /** Pixels. */
  tileHeight: number;
  /** Isometric: the pixel x of the top corner of tile (0, 0). */
  originX?: number;
  /** Staggered and hexagonal: whether every other row ("y", the default) or column ("x") is shifted. */
  staggerAxis?: "x" | "y";
  /** Which of them are shifted. Default "odd". */
  staggerIndex?: "odd" | "even";
  /** Hexagonal: the pixels of the two sides that run along the stagger axis. */
  hexSide?: number;
  /** Oblique: the pixels by which each row lies further right than the one before. Default 0. */
  skewX?: number;
  /** Oblique: the pixels by which each column lies further down than the one before. Default 0. */
  skewY?: number;
}

/**
 * Plain data that survives JSON. In metres, diamonds and slanted tiles are squares, and hexagons are regular.
 *
 * A bundler that is given only the functions that convert pixels leaves the readers out. Pixels are those of the map as
 * the editor draws it, and height is ignored.
 *
 * In metres, diamonds and oblique tiles are squares, and hexagons are regular with their centres `cellsPerTile` apart
 * (default 4, at least 3). The terrain's bounds can be negative, and cells outside the map's tiles are blocked.
 */
export interface MapProjection extends TileLayout {
  /** Metres from a tile's centre to that of its neighbour. */
  cellsPerTile: number;
}

/** For formats without pixels: one pixel, one tile, one metre. */
export const UNIT_LAYOUT: TileLayout = { orientation: "orthogonal", tileWidth: 1, tileHeight: 1 };

/** The distance between rows of regular hexagons, whose centres are 1 apart. */
const HEX_ROW_PITCH = 0.8660254037844386;

/** Staggered tiles lie in lines, every other one shifted by half a tile. Lengths are in pixels. */
interface Lines {
  upright: boolean;
  /** A tile's size along its line and across it. */
  along: number;
  across: number;
  /** From one line to the next. */
  pitch: number;
}

function linesOf({ staggerAxis, tileWidth, tileHeight, hexSide = 0 }: TileLayout): Lines {
  const upright = staggerAxis === "x";
  const [along, across] = upright ? [tileHeight, tileWidth] : [tileWidth, tileHeight];
  return { upright, along, across, pitch: (across + hexSide) / 2 };
}

/** In tiles. */
function shiftOf(layout: TileLayout, line: number): number {
  return (line & 1) === (layout.staggerIndex === "even" ? 0 : 1) ? 0.5 : 0;
}

function isStaggered({ orientation }: TileLayout): boolean {
  return orientation === "staggered" || orientation === "hexagonal";
}

function isDiamond({ orientation }: TileLayout): boolean {
  return orientation === "isometric" || orientation === "staggered";
}

/** The pixel x of the corner of a diamond that lies at (0, 0) in metres. */
function diamondOrigin(layout: TileLayout): number {
  if (layout.orientation === "isometric") return layout.originX ?? 0;
  return layout.tileWidth * (0.5 + shiftOf(layout, 0));
}

/** The pixels that `cellsPerTile` metres span along each axis, for squares and hexagons. */
function pixelsPerTile(layout: TileLayout): Pixel {
  if (layout.orientation === "orthogonal") return { x: layout.tileWidth, y: layout.tileHeight };
  const { upright, along, pitch } = linesOf(layout);
  return upright ? { x: pitch / HEX_ROW_PITCH, y: along } : { x: along, y: pitch / HEX_ROW_PITCH };
}

/** The point on the ground that the editor draws at a pixel: where a click on the picture leads. */
export function pixelToMetres(projection: MapProjection, { x, y }: Pixel): Point {
  const { tileWidth, tileHeight, cellsPerTile } = projection;
  if (projection.orientation === "oblique") {
    const { skewX = 0, skewY = 0 } = projection;
    const scale = cellsPerTile / (tileWidth * tileHeight - skewX * skewY);
    return { x: (x * tileHeight - y * skewX) * scale, y: (y * tileWidth - x * skewY) * scale };
  }
  if (isDiamond(projection)) {
    const right = (x - diamondOrigin(projection)) / tileWidth;
    const down = y / tileHeight;
    return { x: (down + right) * cellsPerTile, y: (down - right) * cellsPerTile };
  }
  const scale = pixelsPerTile(projection);
  return { x: (x / scale.x) * cellsPerTile, y: (y / scale.y) * cellsPerTile };
}

/** Height is ignored: it is the renderer's choice how far up a metre is drawn. */
export function metresToPixel(projection: MapProjection, point: Point): Pixel {
  const x = point.x / projection.cellsPerTile;
  const y = point.y / projection.cellsPerTile;
  if (projection.orientation === "oblique") {
    const { tileWidth, tileHeight, skewX = 0, skewY = 0 } = projection;
    return { x: x * tileWidth + y * skewX, y: y * tileHeight + x * skewY };
  }
  if (isDiamond(projection)) {
    return {
      x: diamondOrigin(projection) + ((x - y) * projection.tileWidth) / 2,
      y: ((x + y) * projection.tileHeight) / 2,
    };
  }
  const scale = pixelsPerTile(projection);
  return { x: x * scale.x, y: y * scale.y };
}

/** The centre of a tile. */
export function tileToMetres(projection: MapProjection, column: number, row: number): Point {
  const { cellsPerTile } = projection;
  if (!isStaggered(projection)) return { x: (column + 0.5) * cellsPerTile, y: (row + 0.5) * cellsPerTile };
  const { upright, along, across, pitch } = linesOf(projection);
  const [line, place] = upright ? [column, row] : [row, column];
  const lengthwise = (place + 0.5 + shiftOf(projection, line)) * along;
  const crosswise = line * pitch + across / 2;
  return pixelToMetres(projection, upright ? { x: crosswise, y: lengthwise } : { x: lengthwise, y: crosswise });
}

/** The tile that holds a point. */
export function metresToTile(projection: MapProjection, point: Point): { column: number; row: number } {
  const { cellsPerTile } = projection;
  if (!isStaggered(projection)) {
    return { column: Math.floor(point.x / cellsPerTile), row: Math.floor(point.y / cellsPerTile) };
  }
  const { upright, along, across, pitch } = linesOf(projection);
  const { x, y } = metresToPixel(projection, point);
  const [crosswise, lengthwise] = upright ? [x, y / along] : [y, x / along];
  let line = Math.floor(crosswise / pitch);
  // A line's tips reach in between the tiles of the line before it.
  const shifted = lengthwise - shiftOf(projection, line);
  const fromTip = Math.abs(shifted - Math.floor(shifted) - 0.5) * 2;
  if (crosswise - line * pitch < fromTip * (across - pitch)) line--;
  const place = Math.floor(lengthwise - shiftOf(projection, line));
  return upright ? { column: line, row: place } : { column: place, row: line };
}
