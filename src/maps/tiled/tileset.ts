import type { Box } from "../../base/point.ts";
import { readColour } from "../art/images.ts";
import { type Fields, isRecord } from "../input/fields.ts";
import { resolvePath } from "../input/map-files.ts";
import type { Properties } from "../load-options.ts";
import { malformed } from "../map-error.ts";
import type { Mapping } from "../sheet/shapes.ts";
import { type ImageFile, plainTile, type SheetTile, type Stamp } from "../sheet/sheet.ts";
import { Classes } from "./classes.ts";
import { readClass, readProperties } from "./document.ts";
import { fromIsometric, readShape } from "./object-shape.ts";

const FLIP_X = 0x80000000;
const FLIP_Y = 0x40000000;
/** On hexagonal maps, a turn of 60°. */
const FLIP_DIAGONAL = 0x20000000;
const TURN_120 = 0x10000000;
const ID_BITS = 0x0fffffff;

/** Before Tiled 1.2, JSON kept tiles and their properties in two objects, by id. */
function tileEntries(tileset: Fields): [number, Fields, Fields | undefined][] {
  if (!isRecord(tileset.record.tiles) && !tileset.has("tileproperties")) {
    return tileset.list("tiles").map((tile) => [tile.integer("id"), tile, undefined]);
  }
  const [tiles, properties] = [tileset.child("tiles"), tileset.child("tileproperties")];
  const ids = Object.keys({ ...tiles.record, ...properties.record }).filter((id) => /^\d+$/.test(id));
  return ids.map((id) => [Number(id), tiles.child(id), properties.child(id)]);
}

/** With an isometric grid, shapes are stored along the axes of one diamond at the bottom left of the image. */
function shapeMapping(grid: Fields, image: Box): Mapping | undefined {
  if (grid.text("orientation", "") !== "isometric") return undefined;
  const [width, height] = [grid.size("width"), grid.size("height")];
  return fromIsometric(width, height, { x: width / 2, y: image.height - height });
}

/** That of a tileset, a tile or an image layer in `file`. */
export function imageOf(owner: Fields, file: string): ImageFile | undefined {
  const { image, transparentcolor } = owner.record;
  if (typeof image !== "string" || image === "") return undefined;
  return { path: resolvePath(file, image), transparent: readColour(String(transparentcolor))?.colour };
}

/** Gives where each tile is in a tileset's one image. Old files do not count its columns, and some do not measure it. */
function atlasOf(tileset: Fields, file: string, { width, height }: Box): (id: number) => SheetTile["picture"] {
  const image = imageOf(tileset, file);
  const [margin, spacing, imageWidth, stated] = ["margin", "spacing", "imagewidth", "columns"].map(
    (key) => Number(tileset.record[key]) || 0,
  );
  const columns = stated || Math.floor((imageWidth - margin + spacing) / (width + spacing));
  if (!image) return () => undefined;
  if (!(columns >= 1)) {
    return (id) => ({
      ...image,
      wrap: { margin, spacing },
      source: { x: id * (width + spacing), y: 0, width, height },
    });
  }
  return (id) => {
    const [x, y] = [
      margin + (id % columns) * (width + spacing),
      margin + Math.floor(id / columns) * (height + spacing),
    ];
    return { ...image, source: { x, y, width, height } };
  };
}

export class Tileset {
  readonly name: string;
  /** Where tile objects are anchored, such as "bottomleft". */
  readonly alignment: string;
  /** The tiles that the file says something about. */
  readonly known: SheetTile[] = [];
  /** Tiles' properties without their classes' defaults, by id. An object may be of another class than its tile. */
  readonly stated = new Map<number, Properties>();
  private readonly image: Box;
  private readonly fitsGrid: boolean;
  private readonly pictureOf: (id: number) => SheetTile["picture"];
  private readonly tiles = new Map<number, SheetTile>();

  constructor(tileset: Fields, file: string, classes = new Classes()) {
    if (["map", "template"].includes(tileset.text("type", ""))) throw malformed(tileset.where, "is not a tileset");
    const offset = tileset.child("tileoffset");
    this.name = tileset.text("name", "") || "unnamed";
    this.alignment = tileset.text("objectalignment", "unspecified");
    const sizeOf = (owner: Fields, key: string): number => Math.max(0, owner.number(key, 0));
    const [width, height] = [sizeOf(tileset, "tilewidth") || 1, sizeOf(tileset, "tileheight") || 1];
    this.image = { x: offset.number("x", 0), y: offset.number("y", 0), width, height };
    this.fitsGrid = tileset.text("tilerendersize", "") === "grid";
    this.pictureOf = atlasOf(tileset, file, this.image);
    for (const [id, fields, oldProperties] of tileEntries(tileset)) {
      const shapes = fields.child("objectgroup").list("objects");
      const image = {
        ...this.image,
        width: sizeOf(fields, "width") || sizeOf(fields, "imagewidth") || width,
        height: sizeOf(fields, "height") || sizeOf(fields, "imageheight") || height,
      };
      const own = imageOf(fields, file);
      const source = { ...image, x: sizeOf(fields, "x"), y: sizeOf(fields, "y") };
      const toImage = shapeMapping(tileset.child("grid"), image);
      const stated = oldProperties?.record ?? readProperties(fields, classes);
      this.stated.set(id, stated);
      const tile = {
        ...plainTile(this.name, id, readClass(fields)),
        properties: classes.fill(readClass(fields), stated),
        shapes: shapes.map((object) => readShape(object, toImage)).filter(({ kind }) => kind !== "point"),
        image,
        fitsGrid: this.fitsGrid,
        picture: own ? { ...own, source } : this.pictureOf(id),
      };
      this.tiles.set(id, tile);
      this.known.push(tile);
    }
  }

  tile(id: number): SheetTile {
    const { name, image, fitsGrid } = this;
    const tile = this.tiles.get(id) ?? { ...plainTile(name, id), image, fitsGrid, picture: this.pictureOf(id) };
    this.tiles.set(id, tile);
    return tile;
  }
}

/** The tilesets of a map or a template, which global tile ids point into. */
export class TilesetList {
  readonly known: SheetTile[];
  private readonly entries: { firstGid: number; tileset: Tileset }[];
  private readonly where: string;

  constructor(entries: { firstGid: number; tileset: Tileset }[], where: string) {
    this.entries = entries.toSorted((a, b) => a.firstGid - b.firstGid);
    this.known = [...new Set(entries.map(({ tileset }) => tileset))].flatMap(({ known }) => known);
    this.where = where;
  }

  find(gid: number, hexagonal = false): Stamp & { tileset: Tileset } {
    const id = gid & ID_BITS;
    const entry = this.entries.findLast(({ firstGid }) => firstGid <= id);
    if (!entry) throw malformed(this.where, `uses tile ${id}, which is in none of its tilesets`);
    return {
      tileset: entry.tileset,
      tile: entry.tileset.tile(id - entry.firstGid),
      flipX: (gid & FLIP_X) !== 0,
      flipY: (gid & FLIP_Y) !== 0,
      flipDiagonal: !hexagonal && (gid & FLIP_DIAGONAL) !== 0,
      turn: hexagonal ? (gid & FLIP_DIAGONAL ? 60 : 0) + (gid & TURN_120 ? 120 : 0) : 0,
    };
  }
}
