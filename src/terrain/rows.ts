import { show, WayfareError } from "../base/errors.ts";
import { invalid, requireArray, requireObject } from "../base/validation.ts";
import { BLOCKED, type CellSpec, type Floor, GROUND, readFloor } from "./cell.ts";
import { CHUNK_SIZE, Chunk } from "./chunk.ts";
import { columnSource, type TerrainSource } from "./source.ts";

const ASCII = 128;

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
  // Only the characters that are used count, since searches take the cheapest for their estimates.
  const used = new Map<string, Floor>();
  for (const [y, row] of grid.entries()) {
    if (row.length !== width) throw invalid(`the length of rows[${y}]`, `${width}, like the first row`, row.length);
    for (let x = 0; x < width; x++) {
      if ((x > 0 && row[x] === row[x - 1]) || used.has(row[x])) continue;
      const floor = floors.get(row[x]);
      const cause = `Row ${y} has ${show(row[x])} at column ${x}`;
      if (!floor)
        throw new WayfareError("invalid-argument", `${cause}. Use "." or "#", or add the character to the legend.`);
      used.set(row[x], floor);
    }
  }
  const bounds = { x: 0, y: 0, width, height: grid.length };
  const cheapestCost = [...used.values()].reduce((least, { traits }) => Math.min(least, traits.cost), Infinity);
  const isLevel = [...used].every(
    ([text, { height, water }]) => height === 0 && water === 0 && text.charCodeAt(0) < ASCII,
  );
  if (isLevel) return { bounds, cheapestCost, makeChunk: levelChunks(grid as string[], used) };
  return { ...columnSource(bounds, (x, y) => used.get(grid[y][x]) ?? GROUND), cheapestCost };
}

/** A short way to the chunks of the commonest maps, whose floors differ only in their traits. */
function levelChunks(rows: readonly string[], used: ReadonlyMap<string, Floor>): TerrainSource["makeChunk"] {
  const palette = [GROUND.traits];
  const indexes = new Uint8Array(ASCII);
  for (const [character, { traits }] of used) {
    if (traits !== GROUND.traits) indexes[character.charCodeAt(0)] = palette.push(traits) - 1;
  }
  return (chunkX, chunkY) => {
    const chunk = new Chunk();
    const { traitIndexes } = chunk;
    const [left, top] = [chunkX * CHUNK_SIZE, chunkY * CHUNK_SIZE];
    chunk.palette = [...palette];
    for (let y = Math.max(0, top); y < Math.min(rows.length, top + CHUNK_SIZE); y++) {
      const row = rows[y];
      const end = Math.min(row.length, left + CHUNK_SIZE);
      const shift = (y - top) * CHUNK_SIZE - left;
      for (let x = Math.max(0, left); x < end; x++) traitIndexes[x + shift] = indexes[row.charCodeAt(x)];
    }
    return chunk;
  };
}
