import type { Fields } from "../input/fields.ts";
import type { Pixel } from "../projection.ts";
import { cornersOf, type Mapping, mapShape, roundedCorners, shiftBy, turnAbout } from "../sheet/shapes.ts";
import type { SheetShape } from "../sheet/sheet.ts";

/** Isometric objects are stored along the tiles' axes, a tile's height to a tile, from the corner drawn at `origin`. */
export function fromIsometric(tileWidth: number, tileHeight: number, origin: Pixel): Mapping {
  return ({ x, y }) => ({ x: origin.x + ((x - y) * tileWidth) / tileHeight / 2, y: origin.y + (x + y) / 2 });
}

function localShape(object: Fields): SheetShape {
  for (const kind of ["polygon", "polyline"] as const) {
    const points = object.list(kind).map((point) => ({ x: point.number("x"), y: point.number("y") }));
    if (points.length > 1) return { kind, points };
  }
  const box = { x: 0, y: 0, width: object.number("width", 0), height: object.number("height", 0) };
  if (object.flag("point") || (box.width === 0 && box.height === 0)) return { kind: "point", points: [{ x: 0, y: 0 }] };
  // A box without thickness is drawn, and meant, as a line.
  if (box.width === 0 || box.height === 0) {
    return {
      kind: "polyline",
      points: [
        { x: 0, y: 0 },
        { x: box.width, y: box.height },
      ],
    };
  }
  const radius = Math.min(box.width, box.height) / 2;
  if (object.flag("capsule")) return { kind: "polygon", points: roundedCorners(box, radius, radius) };
  return { kind: object.flag("ellipse") ? "ellipse" : "polygon", points: cornersOf(box) };
}

/** The shape of an object that is not a tile. Tiled rotates it as drawn, so after `toDrawn`. */
export function readShape(object: Fields, toDrawn: Mapping = (pixel) => pixel): SheetShape {
  const origin = { x: object.number("x", 0), y: object.number("y", 0) };
  const place = shiftBy(origin);
  const turn = turnAbout(toDrawn(origin), object.number("rotation", 0));
  return mapShape(localShape(object), (pixel) => turn(toDrawn(place(pixel))));
}
