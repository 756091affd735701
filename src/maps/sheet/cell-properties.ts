// Cost, water, height, doors and surfaces, from custom properties and from the caller's legend.
import { show, WayfareError } from "../../base/errors.ts";
import { type CellSpec, readFloor } from "../../terrain/cell.ts";
import { findProperty, foldName } from "../input/names.ts";
import { CELL_PROPERTIES, type CellProperty, type LoadOptions, type Properties } from "../load-options.ts";
import { MapOptionError } from "../map-error.ts";
import type { Canvas } from "./canvas.ts";
import { roleOf } from "./map-objects.ts";
import { forEachTile, type Sheet, type SheetTile, tileLayersOf } from "./sheet.ts";

/** Metres, for water that is only said to be there: too deep to wade. */
export const UNSTATED_DEPTH = 2;
const DOOR_SYNONYMS = new Map([
  ["true", "shut"],
  ["closed", "shut"],
  ["false", "none"],
]);

function toFieldValue(field: CellProperty, value: unknown): unknown {
  const text = foldName(String(value));
  if (field === "door") return DOOR_SYNONYMS.get(text) ?? text;
  if (field === "water" && (text === "true" || text === "false")) return text === "true" ? UNSTATED_DEPTH : 0;
  return field !== "surface" && typeof value === "string" && Number.isFinite(Number(value)) ? Number(value) : value;
}

export class PropertyReader {
  readonly notes = new Set<string>();
  private readonly names: { field: CellProperty; name: string; chosen: boolean }[];
  private readonly found = new Set<CellProperty>();

  constructor(option: LoadOptions["properties"] = {}) {
    this.names = CELL_PROPERTIES.flatMap((field) => {
      const name = option && (option[field] ?? field);
      return name ? [{ field, name, chosen: option[field] !== undefined }] : [];
    });
  }

  /** A property that merely shares a field's name may mean something else, so a wrong value there is only noted. */
  read(properties: Properties, owner: () => string, fields: readonly CellProperty[] = CELL_PROPERTIES): CellSpec {
    const spec: CellSpec = {};
    for (const { field, name, chosen } of this.names) {
      const value = findProperty(properties, name) ?? "";
      if (value === "" || !(chosen || fields.includes(field))) continue;
      try {
        const part = { [field]: typeof value === "object" ? value : toFieldValue(field, value) };
        readFloor(part, undefined, "the cell");
        Object.assign(spec, part);
        this.found.add(field);
        this.notes.add(`The property ${show(name)} gives cells their ${field}.`);
      } catch (error) {
        const problem = `The property ${show(name)} of ${owner()} cannot be used: ${(error as Error).message}`;
        if (chosen) throw new WayfareError("malformed-map", problem);
        if (this.notes.size < 20) this.notes.add(problem);
      }
    }
    return spec;
  }

  requireChosenFound(file: string): void {
    const lost = this.names.find(({ field, chosen }) => chosen && !this.found.has(field));
    if (!lost) return;
    const option = { properties: { [lost.field]: lost.name } };
    throw new MapOptionError(
      "no-match",
      (spell) => `${spell(option)} matches nothing in ${file}: no tile, layer or object has that property.`,
    );
  }
}

function isEmpty(spec: CellSpec): boolean {
  return Object.keys(spec).length === 0;
}

/** Upper layers lie over lower ones, and a tile's or object's values over its layer's. Returns notes. */
export function paintProperties(canvas: Canvas, sheet: Sheet, option: LoadOptions["properties"]): string[] {
  const reader = new PropertyReader(option);
  for (const layer of sheet.layers) {
    const shared = reader.read(layer.properties, () => `the layer ${show(layer.name)}`);
    if (layer.kind === "objects") {
      for (const object of layer.objects) {
        // The cost or height of a chest or a spawn point is not that of the ground under it.
        const fields = roleOf(object, layer) === "area" ? CELL_PROPERTIES : (["door"] as const);
        const own = reader.read(object.properties, () => `the object ${show(object.name || object.id)}`, fields);
        const spec = { ...shared, ...own };
        if (!isEmpty(spec)) canvas.fill(object.shape, canvas.brush(spec));
      }
      continue;
    }
    forEachTile(layer, ({ tile }) => {
      const spec = { ...shared, ...reader.read(tile.properties, () => `tile ${tile.id} of ${show(tile.tileset)}`) };
      const brush = isEmpty(spec) ? undefined : canvas.brush(spec);
      return brush && ((column, row) => canvas.paintTile(column, row, brush, layer.offset));
    });
  }
  reader.requireChosenFound(sheet.file);
  return [...reader.notes];
}

/** Looks tiles up by class or symbol, and a grid's values by number too. */
export function legendLookup(legend: Record<string, CellSpec>): (tile: SheetTile) => CellSpec | undefined {
  const exact = new Map(Object.entries(legend));
  const folded = new Map([...exact].map(([key, spec]) => [foldName(key), spec]));
  return ({ type, id, tileset }) =>
    exact.get(type) ??
    (type.length > 1 ? folded.get(foldName(type)) : undefined) ??
    (tileset === "" ? exact.get(String(id)) : undefined);
}

/** Returns whether it matched any tile. */
export function paintLegend(canvas: Canvas, sheet: Sheet, legend: Record<string, CellSpec>): boolean {
  const lookUp = legendLookup(legend);
  let matched = false;
  for (const layer of tileLayersOf(sheet)) {
    forEachTile(layer, ({ tile }) => {
      const spec = lookUp(tile);
      matched ||= spec !== undefined;
      const brush = spec && !isEmpty(spec) ? canvas.brush(spec) : undefined;
      return brush && ((column, row) => canvas.paintTile(column, row, brush, layer.offset));
    });
  }
  return matched;
}
