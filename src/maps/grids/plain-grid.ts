// What the values of a CSV, text or JSON grid mean.
import { show } from "../../base/errors.ts";
import type { CellSpec } from "../../terrain/cell.ts";
import { Fields, isRecord } from "../input/fields.ts";
import { MAX_CELLS, MAX_LINES, requireMapSize, tooLarge } from "../limits.ts";
import type { LoadOptions } from "../load-options.ts";
import { MapOptionError, malformed, type SpellOptions } from "../map-error.ts";
import { legendLookup } from "../sheet/cell-properties.ts";
import type { Sheet, SheetTile } from "../sheet/sheet.ts";
import { GRID_LAYER, SymbolGrid } from "./symbol-grid.ts";

const WALL = { blocked: true };
const STANDARD: Record<string, CellSpec> = { 0: {}, 1: WALL, ".": {}, " ": {}, "#": WALL };
const GRID_KEYS = ["grid", "rows", "cells", "tiles", "map", "matrix", "data"];
const MOST_SHOWN = 8;
/** What Tiled's CSV export writes where a layer has no tile. Its tiles count from 0. */
export const NO_TILE = "-1";

function unexplainedError(
  grid: SymbolGrid,
  file: string,
  legend: Record<string, CellSpec>,
  standard = STANDARD,
): Error | undefined {
  const lookUp = legendLookup({ ...standard, ...legend });
  const all = grid.tiles.filter((tile) => !lookUp(tile));
  const unknown = all.slice(0, MOST_SHOWN);
  if (unknown.length === 0) return undefined;
  const [column, row] = grid.find(unknown[0]);
  const symbols = unknown.map(({ type }) => show(type)).join(", ");
  const known = standard === STANDARD ? '0, 1, "." and "#"' : "the numbers of tiles and -1";
  const cause = `${file} holds ${symbols} (first at column ${column}, row ${row}), but only ${known} are known.`;
  const asWalls = (tiles: SheetTile[]): LoadOptions => ({
    legend: { ...legend, ...Object.fromEntries(tiles.map(({ type }) => [type, WALL])) },
  });
  const values = grid.tiles.map(({ id }) => id).filter((id) => Number.isInteger(id) && id > 0 && standard === STANDARD);
  const rule = { intGrid: GRID_LAYER, values: values.sort((a, b) => a - b).slice(0, MOST_SHOWN) };
  const explain = (spell: SpellOptions): string => {
    const byRule = values.length > 0 ? `, or list the values that block, as in ${spell({ collision: rule })}` : "";
    return `${cause} Say what the others are, as in ${spell(asWalls(unknown))}${byRule}.`;
  };
  return new MapOptionError("ambiguous-collision", explain, asWalls(all));
}

/** Among nothing but 0 and 1, a few −1 may as well be walls or unknown cells. */
function isDoubtful(grid: SymbolGrid): boolean {
  const tally = grid.tally();
  const isCommonest = tally.get(NO_TILE) === Math.max(...tally.values());
  return !isCommonest && !grid.tiles.some(({ id }) => Math.abs(id) > 1);
}

function doubtAbout(grid: SymbolGrid, file: string): Error | undefined {
  if (!isDoubtful(grid)) return undefined;
  const exported = { legend: { [NO_TILE]: {}, 0: WALL } };
  const explain = (spell: SpellOptions): string =>
    `${file} holds -1. If it is Tiled's export of a layer, where -1 is empty and every tile blocks, pass ${spell(exported)}. If -1 blocks and 0 is open, pass ${spell({ legend: { [NO_TILE]: WALL } })}.`;
  return new MapOptionError("ambiguous-collision", explain, exported);
}

/** A layer as Tiled exports it: every tile blocks, as on a collision layer. A word may be a tile's name, or a slip. */
function exportToSheet(grid: SymbolGrid, file: string, legend: Record<string, CellSpec>): Sheet {
  const numbers = grid.tiles.filter(({ id }) => Number.isInteger(id));
  const standard = Object.fromEntries(numbers.map(({ type }) => [type, type === NO_TILE ? {} : WALL]));
  return grid.toSheet("grid", file, {
    description: `every cell but -1${Object.keys(legend).length > 0 ? " and those in the legend" : ""}, as in a layer that Tiled exported`,
    legend: standard,
    unexplained:
      unexplainedError(grid, file, legend, standard) ?? (legend[NO_TILE] ? undefined : doubtAbout(grid, file)),
  });
}

/** A legend may give -1 a meaning of its own, such as a wall or water, beside an open 0. */
function isExport(grid: SymbolGrid, legend: Record<string, CellSpec>): boolean {
  if (!grid.tiles.some(({ type }) => type === NO_TILE)) return false;
  if (!Object.hasOwn(legend, NO_TILE)) return true;
  const { blocked, ...more } = legend[NO_TILE];
  if (blocked) return false;
  // A plain grid leaves no number unexplained, and only one of 0 and 1 has a few -1 that are plain ground too.
  const described = legendLookup(legend);
  if (grid.tiles.some((tile) => Math.abs(tile.id) > 1 && !described(tile))) return true;
  return Object.keys(more).length === 0 && !(isDoubtful(grid) && grid.tiles.some(({ id }) => id === 1));
}

export function gridToSheet(grid: SymbolGrid, file: string, { legend = {} }: LoadOptions): Sheet {
  if (isExport(grid, legend)) return exportToSheet(grid, file, legend);
  const lookUp = legendLookup({ ...STANDARD, ...legend });
  const walls = grid.tiles.filter((tile) => lookUp(tile)?.blocked).map(({ type }) => show(type));
  return grid.toSheet("grid", file, {
    description: walls.length > 0 ? `cells that hold ${walls.sort().join(" or ")}` : "nothing blocks",
    legend: STANDARD,
    unexplained: unexplainedError(grid, file, legend),
  });
}

/** The rows of a JSON grid: a list of rows, or an object that holds one, or a flat list with a width. */
export function findJsonRows(json: unknown, file: string): unknown[] | undefined {
  const list = isRecord(json) ? GRID_KEYS.map((key) => json[key]).find(Array.isArray) : json;
  if (!Array.isArray(list) || isRecord(list[0])) return undefined;
  if (typeof list[0] !== "number" && typeof list[0] !== "boolean") return list;
  const width = new Fields(isRecord(json) ? json : {}, file).size("width");
  if (list.length / width > MAX_LINES) throw tooLarge(`${file} has too many rows`, list.length / width, MAX_LINES);
  return Array.from({ length: Math.ceil(list.length / width) }, (_, y) => list.slice(y * width, (y + 1) * width));
}

/** A row is a list of numbers, booleans or words, or text with a character for each cell. */
export function readRows(rows: readonly unknown[], file: string): SymbolGrid {
  const cellsOf = (y: number): readonly unknown[] => {
    const row = rows[y];
    if (typeof row !== "string" && !Array.isArray(row))
      throw malformed(file, `has ${show(row)} where row ${y} should be`);
    if (row.length > MAX_CELLS) requireMapSize(row.length, 1);
    return typeof row === "string" ? [...row] : row;
  };
  const width = rows.length > 0 ? cellsOf(0).length : 0;
  if (width === 0) throw malformed(file, "holds no cells");
  const grid = new SymbolGrid(width, rows.length);
  for (let y = 0; y < rows.length; y++) {
    const cells = cellsOf(y);
    if (cells.length !== width)
      throw malformed(
        file,
        `is read as a plain grid, and has ${cells.length} cells in row ${y}, but ${width} in row 0`,
      );
    for (let x = 0; x < width; x++) {
      const cell = cells[x] ?? 0;
      if (typeof cell === "object") throw malformed(file, `has ${show(cell)} at column ${x} of row ${y}`);
      grid.set(x, y, String(typeof cell === "boolean" ? Number(cell) : cell));
    }
  }
  return grid;
}
