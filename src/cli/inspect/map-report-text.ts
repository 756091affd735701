import type { Box } from "../../base/point.ts";
import { FORMAT_NAMES } from "../../maps/open-map.ts";
import { counted } from "../../maps/sheet/conventions.ts";
import type { Island } from "../maps/islands.ts";
import { formatPoint } from "../terminal.ts";
import type { MapReport } from "./map-report.ts";

const SHOWN_ISLANDS = 8;
const SHOWN_POSSIBILITIES = 6;
const SHOWN_ROWS = 40;
const WIDEST_COLUMN = 56;
const LAYER_NOUNS = { tiles: "tile", intGrid: "value", objects: "object" };

/** Nothing where there are no rows. */
function section(title: string, rows: string[][], total = rows.length): string[] {
  const shown = rows.slice(0, SHOWN_ROWS);
  const width = Math.min(WIDEST_COLUMN, Math.max(...shown.map(([first]) => first.length)));
  const lines = shown.map(([first, second = ""]) => `  ${first.padEnd(width)}  ${second}`.trimEnd());
  if (total > shown.length) lines.push(`  and ${(total - shown.length).toLocaleString("en-US")} more`);
  return rows.length > 0 ? ["", title, ...lines] : [];
}

function formatBox({ x, y, width, height }: Box, unit: string): string {
  return `${width} × ${height} ${unit}${x !== 0 || y !== 0 ? ` from ${formatPoint({ x, y })}` : ""}`;
}

function summary({
  format,
  tiles,
  bounds,
  cellSize,
  projection,
  cells,
  convention,
  objects,
  roads,
}: MapReport): string[][] {
  const { orientation, tileWidth, tileHeight } = projection;
  const drawn = tileWidth > 1 ? `, ${orientation}, ${tileWidth} × ${tileHeight} px each` : "";
  const kinds = [
    [cells.open, "open"],
    [cells.blocked, "blocked"],
    [cells.water, "under water"],
    [cells.doors, "with a door"],
    [cells.stacked, "with floors above one another"],
  ].filter(([count], i) => i < 2 || count);
  const roles = [...new Set(objects.map(({ role }) => role))].sort();
  const [lowest, highest] = [cells.lowest, cells.highest].map((height = 0) => Number(height.toFixed(2)));
  return [
    ["Format", FORMAT_NAMES[format]],
    format === "gltf" || format === "obj"
      ? ["Cell size", `${cellSize} m`]
      : ["Tiles", formatBox(tiles, "tiles") + drawn],
    ["Terrain", formatBox(bounds, "m") + (highest > lowest ? `, heights from ${lowest} to ${highest} m` : "")],
    ["Cells", kinds.map(([count, kind]) => `${count.toLocaleString("en-US")} ${kind}`).join(", ")],
    [convention.detected ? "Detected" : "Read as", convention.description],
    ["Objects", roles.map((role) => counted(objects.filter((object) => object.role === role).length, role)).join(", ")],
    ["Roads", roads ? `${counted(roads.edges, "edge")} between ${counted(roads.nodes, "junction")}` : ""],
  ].filter(([, text]) => text !== "");
}

function islandLines({ main, islands, islandCount, islandCells }: MapReport): string[] {
  if (!main) return ["", "There is nowhere that the mover can stand."];
  const from = `the main part (${counted(main.cells, "cell")}, around ${formatPoint(main.at)})`;
  if (islandCount === 0) return ["", `No islands: everything open can be reached from ${from}.`];
  const row = ({ cells, at, box }: Island): string[] => [
    counted(cells, "cell"),
    `at ${formatPoint(at)}, within ${box.width} × ${box.height} m`,
  ];
  const title = `${counted(islandCount, "island")} of ${counted(islandCells, "cell")} cannot be reached from ${from}`;
  return section(title, islands.slice(0, SHOWN_ISLANDS).map(row), islandCount);
}

/** The choices that an error lists stand in the report already. */
function firstLine(message: string): string {
  return message.split("\n")[0].replace(/one of these(.*):$/, "one of the flags below$1.");
}

export function reportLines(report: MapReport): string[] {
  const { levels, layers, conventions, undecided, notes } = report;
  const [likely, possible] = [true, false].map((wanted) =>
    conventions.filter((each) => each.likely === wanted).map(({ flags, description }) => [flags, description]),
  );
  return [
    ...undecided.flatMap(({ message, assumed }) => [firstLine(message), `This report assumes ${assumed}`, ""]),
    ...section(report.file, summary(report)).slice(1),
    ...section(
      "Levels, for --level",
      levels.map(({ name, tiles }) => [name, tiles ? formatBox(tiles, "tiles") : ""]),
    ),
    ...section(
      "Layers, bottom first",
      layers.map(({ name, kind, count }) => [name, counted(count, LAYER_NOUNS[kind])]),
    ),
    ...section("Collision conventions that match", likely),
    ...section("Other rules that would match", possible.slice(0, SHOWN_POSSIBILITIES), possible.length),
    ...islandLines(report),
    ...section(
      "Notes",
      notes.map((note) => [note]),
    ),
  ];
}
