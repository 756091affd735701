import { show, WayfareError } from "../base/errors.ts";
import { invalid, requireArray, requireObject } from "../base/validation.ts";
import { BLOCKED, type CellSpec, type Floor, GROUND, readFloor } from "./cell.ts";
import { columnSource, type TerrainSource } from "./source.ts";

/** A source drawn as text, one character a cell. */
export function rowsSource(rows: readonly string[], legend: Record<string, CellSpec>): TerrainSource {
  const floors = new Map<string, Floor>([
    [".", GROUND],
    ["#", { ...GROUND, traits: BLOCKED }],
  ]);
  for (const [character, spec] of Object.entries(requireObject("legend", legend))) {
    floors.set(character, readFloor(spec, GROUND, `legend[${show(character)}]`));
  }
  const grid = requireArray("rows", rows).map((row, y) => {
    if (typeof row !== "string") throw invalid(`rows[${y}]`, "text", row);
    // A character such as an emoji takes two code units but is one cell.
    return /[\ud800-\udfff]/.test(row) ? [...row] : row;
  });
  const width = grid[0]?.length ?? 0;
  if (width === 0) throw new WayfareError("invalid-argument", "rows must hold at least one row of at least one cell.");
  for (const [y, row] of grid.entries()) {
    if (row.length !== width) throw invalid(`the length of rows[${y}]`, `${width}, like the first row`, row.length);
    for (let x = 0; x < width; x++) {
      if (floors.has(row[x])) continue;
      const cause = `Row ${y} has ${show(row[x])} at column ${x}`;
      throw new WayfareError("invalid-argument", `${cause}. Use "." or "#", or add the character to the legend.`);
    }
  }
  const source = columnSource({ x: 0, y: 0, width, height: grid.length }, (x, y) => floors.get(grid[y][x]) ?? GROUND);
  return { ...source, cheapestCost: Math.min(...[...floors.values()].map(({ traits }) => traits.cost)) };
}
