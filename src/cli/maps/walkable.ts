// Why a map has hardly anywhere to walk, and what to pass about it.
import type { LoadedMap } from "../../maps/loaded-map.ts";

/** Caves with thick walls are well over this. */
const FEW = 0.05;
const SAMPLES_A_SIDE = 200;

function percent(share: number): string {
  return `${Number((100 * share).toPrecision(2))}%`;
}

/** Nothing for an ordinary map. `area` is the square metres that a player can get to. */
export function explainUnwalkable(
  { terrain, format, convention, notes, entrances }: LoadedMap,
  area: number,
): string[] {
  const { x, y, width, height } = terrain.bounds;
  const step = Math.ceil(Math.max(width, height) / SAMPLES_A_SIDE);
  const isFlat = format !== "heightmap" && format !== "vox";
  // A mesh's bounds say little, and a steep heightmap has its own note.
  if (terrain.cellSize < 1 || area >= FEW * width * height || notes.some((note) => note.includes("too steep")))
    return [];
  const counts = { blocked: 0, wet: 0, open: 0 };
  for (let row = y; row < y + height; row += step) {
    for (let column = x; column < x + width; column += step) {
      const top = terrain.cellsAt(column, row).at(-1);
      if (top) counts[top.blocked ? "blocked" : top.water > 1 ? "wet" : "open"]++;
    }
  }
  const total = counts.blocked + counts.wet + counts.open;
  const share = area / (total * step * step);
  if (!(share < FEW) && area > 0) return [];
  const part = area > 0 ? `Only ${percent(share)} of the map` : "Nothing on this map";
  const lead = `${part} can be walked on${area > 0 && entrances.length > 0 ? " from its spawn" : ""}`;
  if (counts.blocked > 0.8 * total) {
    const mend = convention.collision
      ? "Pass --collision none, or a rule that `wayfare inspect` lists"
      : "Say which values are open with --legend";
    return [`${lead}: ${percent(counts.blocked / total)} is blocked by ${convention.description}. ${mend}.`];
  }
  if (counts.wet > 0.5 * total) {
    const mend = isFlat ? "Pass --ignore-properties, or --legend" : "Pass a lower --water-level";
    return [`${lead}: ${percent(counts.wet / total)} is under deep water. ${mend}.`];
  }
  if (format === "vox") return [`${lead}: its floors are not joined. Pass --voxel-ground to walk between its models.`];
  if (format === "heightmap") return [`${lead}: cliffs part it. Pass --height-scale 0.5, or less, to lower them.`];
  return [`${lead}: walls part it. \`wayfare inspect --png\` shows where, and lists other rules for what blocks.`];
}
