import { show } from "../../base/errors.ts";
import type { CellSpec } from "../../terrain/cell.ts";
import { splitLines } from "../input/text.ts";
import { requireMapSize } from "../limits.ts";
import type { LoadOptions } from "../load-options.ts";
import { MapOptionError, malformed } from "../map-error.ts";
import type { Sheet } from "../sheet/sheet.ts";
import { SymbolGrid } from "./symbol-grid.ts";

const WALL = { blocked: true };
/** The format's water cannot be entered from land. */
const LEGEND: Record<string, CellSpec> = { ".": {}, G: {}, S: {}, "@": WALL, O: WALL, T: WALL, W: { water: 2 } };
const HEADER_LINES = 16;

export function isMovingAi(text: string): boolean {
  return /^\s*type[ \t]+octile\b/im.test(text.slice(0, 200));
}

export function readMovingAi(text: string, file: string, { legend = {} }: LoadOptions): Sheet {
  const lines = splitLines(text, file)
    .map((line) => line.trim())
    .filter(Boolean);
  const start = lines.slice(0, HEADER_LINES).findIndex((line) => line.toLowerCase() === "map") + 1;
  const header = lines.slice(0, start).join("\n");
  const [width, height] = [/^width\s+(\d+)$/im, /^height\s+(\d+)$/im].map((line) => Number(line.exec(header)?.[1]));
  if (!(width > 0 && height > 0)) throw malformed(file, 'should have the lines "height N", "width N" and "map" on top');
  requireMapSize(width, height);
  const rows = lines.slice(start);
  if (rows.length !== height) throw malformed(file, `should have ${height} rows, but has ${rows.length}`);
  const uneven = rows.findIndex((row) => row.length !== width);
  if (uneven >= 0) throw malformed(file, `should be ${width} wide, but row ${uneven} has ${rows[uneven].length} cells`);
  const grid = new SymbolGrid(width, height);
  for (const [y, given] of rows.entries()) {
    const row = given.replace(/[gsotw]/g, (letter) => letter.toUpperCase());
    for (let x = 0; x < width; x++) grid.set(x, y, row[x]);
  }
  const unknown = grid.tiles.find(({ type }) => !Object.hasOwn(LEGEND, type) && !Object.hasOwn(legend, type));
  if (unknown) {
    const cause = `${file} has ${show(unknown.type)} at (${grid.find(unknown).join(", ")}), which the format does not define.`;
    const example = { legend: { [unknown.type]: WALL } };
    throw new MapOptionError("malformed-map", (spell) => `${cause} Say what it is, as in ${spell(example)}.`);
  }
  return grid.toSheet("moving-ai", file, { description: "Moving AI's letters: @, O and T block", legend: LEGEND });
}
