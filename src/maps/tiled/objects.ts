import { Fields } from "../input/fields.ts";
import type { Pixel, TileLayout } from "../projection.ts";
import { baseOf } from "../sheet/footprint.ts";
import { cornersOf, type Mapping, mapShape, placeImage, shiftBy, turnAbout } from "../sheet/shapes.ts";
import type { SheetObject } from "../sheet/sheet.ts";
import type { Prop } from "./artwork.ts";
import type { Classes } from "./classes.ts";
import { readClass, readProperties } from "./document.ts";
import type { Template } from "./library.ts";
import { fromIsometric, readShape } from "./object-shape.ts";
import type { TilesetList } from "./tileset.ts";

export interface ObjectContext {
  layout: TileLayout;
  tilesets: TilesetList;
  classes: Classes;
  /** Of the layer and its groups. */
  offset: Pixel;
}

const SHAPE_KEYS = ["polygon", "polyline", "ellipse", "capsule", "point"];

function drawnPixels({ layout, offset }: ObjectContext): Mapping {
  const { orientation, tileWidth, tileHeight, originX = 0, skewX = 0, skewY = 0 } = layout;
  if (orientation === "oblique") {
    return ({ x, y }) => shiftBy(offset)({ x: x + (y * skewX) / tileHeight, y: y + (x * skewY) / tileWidth });
  }
  if (orientation !== "isometric") return shiftBy(offset);
  return fromIsometric(tileWidth, tileHeight, { x: originX + offset.x, y: offset.y });
}

/** The anchor's place in the image, as shares of its size. */
function anchorOf(alignment: string, layout: TileLayout): Pixel {
  if (alignment === "unspecified") return { x: layout.orientation === "isometric" ? 0.5 : 0, y: 1 };
  const share = (low: string, high: string): number =>
    alignment.includes(low) ? 0 : alignment.includes(high) ? 1 : 0.5;
  return { x: share("left", "right"), y: share("top", "bottom") };
}

function readTileObject(
  object: Fields,
  context: ObjectContext,
): Required<Pick<SheetObject, "shape" | "tile" | "tileShapes" | "properties">> & { prop: Prop } {
  const stamp = context.tilesets.find(object.integer("gid"));
  const { image } = stamp.tile;
  const [width, height] = [object.number("width", 0) || image.width, object.number("height", 0) || image.height];
  const origin = drawnPixels(context)({ x: object.number("x", 0), y: object.number("y", 0) });
  const anchor = anchorOf(stamp.tileset.alignment, context.layout);
  const x = origin.x + (image.x / image.width - anchor.x) * width;
  const y = origin.y + (image.y / image.height - anchor.y) * height;
  const box = { x, y, width, height };
  const turn = turnAbout(origin, object.number("rotation", 0));
  const place: Mapping = (pixel) => turn(placeImage(stamp, box)(pixel));
  const outline = context.layout.orientation === "isometric" ? baseOf(context.layout, box) : cornersOf(box);
  const isHidden = object.has("visible") && !object.flag("visible");
  return {
    prop: { tile: stamp.tile, place, depth: origin.y, opacity: isHidden ? 0 : object.number("opacity", 1) },
    tile: stamp.tile,
    properties: stamp.tileset.stated.get(stamp.tile.id) ?? {},
    shape: { kind: "polygon", points: outline.map(turn) },
    tileShapes: stamp.tile.shapes.map((shape) => mapShape(shape, place)),
  };
}

function overTemplate(instance: Fields, template: Fields): Fields {
  const reshaped = SHAPE_KEYS.some((key) => instance.has(key));
  const inherited = Object.entries(template.record).filter(([key]) => !(reshaped && SHAPE_KEYS.includes(key)));
  return new Fields({ ...Object.fromEntries(inherited), ...instance.record }, instance.where);
}

/** An object's own values lie over its template's, those over its tile's, and those over its class's. */
export function readObject(
  instance: Fields,
  template: Template | undefined,
  context: ObjectContext,
): SheetObject & { prop?: Prop } {
  const object = template ? overTemplate(instance, template.object) : instance;
  const tilesets = template && !instance.has("gid") ? template.tilesets : context.tilesets;
  const body = object.integer("gid", 0) === 0 ? undefined : readTileObject(object, { ...context, tilesets });
  const { classes } = context;
  const type = readClass(instance) || readClass(object) || (body?.tile.type ?? "");
  return {
    ...(body ?? { shape: readShape(object, drawnPixels(context)) }),
    id: object.text("id", ""),
    name: object.text("name", ""),
    type,
    properties: classes.fill(type, {
      ...body?.properties,
      ...(template && readProperties(template.object, classes)),
      ...readProperties(instance, classes),
    }),
    marker: body !== undefined,
  };
}
