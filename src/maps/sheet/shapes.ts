import { cosine, sine } from "../../base/angles.ts";
import type { Box } from "../../base/point.ts";
import type { Pixel } from "../projection.ts";
import type { SheetShape, Stamp } from "./sheet.ts";

export type Mapping = (pixel: Pixel) => Pixel;

const ELLIPSE_CORNERS = 32;

export function mapShape({ kind, points }: SheetShape, mapping: Mapping): SheetShape {
  return { kind, points: points.map(mapping) };
}

export function shiftBy(by: Pixel): Mapping {
  return ({ x, y }) => ({ x: x + by.x, y: y + by.y });
}

/** Clockwise as drawn. */
export function turnAbout(centre: Pixel, degrees: number): Mapping {
  if (degrees === 0) return (pixel) => pixel;
  const cos = cosine((degrees * Math.PI) / 180);
  const sin = sine((degrees * Math.PI) / 180);
  return ({ x, y }) => ({
    x: centre.x + (x - centre.x) * cos - (y - centre.y) * sin,
    y: centre.y + (x - centre.x) * sin + (y - centre.y) * cos,
  });
}

/** Clockwise from the top left. */
export function cornersOf({ x, y, width, height }: Box): Pixel[] {
  return [
    { x, y },
    { x: x + width, y },
    { x: x + width, y: y + height },
    { x, y: y + height },
  ];
}

export function boxRound(points: readonly Pixel[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y } of points) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x);
    bottom = Math.max(bottom, y);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export function unionOf(boxes: readonly Box[]): Box {
  return boxRound(boxes.flatMap(cornersOf));
}

/** A box whose corners are quarters of an ellipse with these radii. */
export function roundedCorners({ x, y, width, height }: Box, radiusX: number, radiusY: number): Pixel[] {
  return Array.from({ length: ELLIPSE_CORNERS }, (_, i) => {
    const angle = ((i + 0.5) * 2 * Math.PI) / ELLIPSE_CORNERS;
    const [cos, sin] = [cosine(angle), sine(angle)];
    return {
      x: (cos > 0 ? x + width - radiusX : x + radiusX) + cos * radiusX,
      y: (sin > 0 ? y + height - radiusY : y + radiusY) + sin * radiusY,
    };
  });
}

/** The corners of a polygon that follows the shape. */
export function outlineOf({ kind, points }: SheetShape): Pixel[] {
  if (kind !== "ellipse") return points;
  const [origin, right, , down] = points;
  return roundedCorners({ x: 0, y: 0, width: 1, height: 1 }, 0.5, 0.5).map(({ x, y }) => ({
    x: origin.x + x * (right.x - origin.x) + y * (down.x - origin.x),
    y: origin.y + x * (right.y - origin.y) + y * (down.y - origin.y),
  }));
}

/** Takes the pixels of a stamp's image to where they are when it is flipped and stretched over `box`. */
export function placeImage({ tile, flipX, flipY, flipDiagonal, turn = 0 }: Stamp, box: Box): Mapping {
  const turned = turnAbout({ x: box.x + box.width / 2, y: box.y + box.height / 2 }, turn);
  return (pixel) => {
    const shares = [pixel.x / tile.image.width, pixel.y / tile.image.height];
    const [x, y] = flipDiagonal ? shares.reverse() : shares;
    return turned({ x: box.x + (flipX ? 1 - x : x) * box.width, y: box.y + (flipY ? 1 - y : y) * box.height });
  };
}
