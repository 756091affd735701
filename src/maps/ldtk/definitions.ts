import { type Fields, isRecord } from "../input/fields.ts";
import { parseJson } from "../input/text.ts";
import type { Properties } from "../load-options.ts";
import { plainTile, type SheetTile } from "../sheet/sheet.ts";

/** The tiles of a tileset or the values of an IntGrid, by id. */
export class TileTable {
  /** Those that the project says something about. */
  readonly known: SheetTile[] = [];
  private readonly tiles = new Map<number, SheetTile>();
  private readonly tileset: string;

  constructor(tileset: string) {
    this.tileset = tileset;
  }

  tile(id: number): SheetTile {
    const tile = this.tiles.get(id) ?? plainTile(this.tileset, id);
    this.tiles.set(id, tile);
    return tile;
  }

  define(id: number): SheetTile {
    if (!this.tiles.has(id)) this.known.push(this.tile(id));
    return this.tile(id);
  }
}

/** A tile's custom data is free text. As a JSON object it gives properties. */
function customProperties(data: string): Properties {
  try {
    // Pasted text often has no-break spaces, which JSON does not take for spaces.
    const parsed = parseJson(data.replaceAll("\u00a0", " "), "custom data");
    return isRecord(parsed) ? parsed : { data };
  } catch {
    return { data };
  }
}

function readTileset(definition: Fields): TileTable {
  const table = new TileTable(definition.text("identifier", "") || "unnamed");
  const add = (id: unknown, properties: Properties): void => {
    const tile = table.define(Number(id));
    tile.properties = { ...tile.properties, ...properties };
  };
  for (const tag of definition.list("enumTags")) {
    for (const id of tag.array("tileIds")) if (typeof id === "number") add(id, { [tag.text("enumValueId", "")]: true });
  }
  for (const custom of definition.list("customData")) {
    add(custom.integer("tileId"), customProperties(custom.text("data", "")));
  }
  return table;
}

function readIntGrid(definition: Fields): TileTable {
  const table = new TileTable("");
  for (const [i, value] of definition.list("intGridValues").entries()) {
    const tile = table.define(value.integer("value", i + 1));
    tile.type = value.text("identifier", "");
    tile.colour = value.text("color", "");
  }
  return table;
}

/** What a project's levels have in common. A level read from its own file has none of it. */
export class Definitions {
  private readonly tilesets: Map<number, TileTable>;
  private readonly intGrids: Map<number, TileTable>;
  private readonly resizable: Set<number>;
  private readonly images: Map<number, Fields>;

  constructor(defs: Fields) {
    const byUid = (key: string, read: (definition: Fields) => TileTable): Map<number, TileTable> =>
      new Map(defs.list(key).map((definition) => [definition.integer("uid"), read(definition)]));
    this.tilesets = byUid("tilesets", readTileset);
    this.intGrids = byUid("layers", readIntGrid);
    this.images = new Map(defs.list("tilesets").map((tileset) => [tileset.integer("uid"), tileset]));
    const resizable = defs.list("entities").filter((entity) => entity.flag("resizableX") || entity.flag("resizableY"));
    this.resizable = new Set(resizable.map((entity) => entity.integer("uid")));
  }

  tilesOf(layer: Fields): TileTable {
    return this.tilesets.get(layer.integer("__tilesetDefUid", -1)) ?? new TileTable("unnamed");
  }

  valuesOf(layer: Fields): TileTable {
    return this.intGrids.get(layer.integer("layerDefUid", -1)) ?? new TileTable("");
  }

  /** LDtk's own icons have no file. */
  imageOf(tilesetUid: number): { path: string; tileSize: number } | undefined {
    const tileset = this.images.get(tilesetUid);
    const path = tileset?.text("relPath", "");
    return tileset && path ? { path, tileSize: tileset.number("tileGridSize", 0) } : undefined;
  }

  isResizable(entity: Fields): boolean {
    return this.resizable.has(entity.integer("defUid", -1));
  }
}
