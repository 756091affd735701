import { show } from "../../base/errors.ts";
import { Fields } from "../input/fields.ts";
import { type MapFiles, resolvePath } from "../input/map-files.ts";
import { nameMatcher } from "../input/names.ts";
import { decodeText, parseJson } from "../input/text.ts";
import type { LoadOptions } from "../load-options.ts";
import { LevelError, malformed } from "../map-error.ts";
import type { Pixel } from "../projection.ts";
import { chooseLevel, joinSheets } from "../sheet/join.ts";
import type { Sheet } from "../sheet/sheet.ts";
import { Definitions } from "./definitions.ts";
import { readLevel } from "./level.ts";

const DEFAULT_GRID_SIZE = 16;

/** What the `level` option can name: a level, or a world with all of its own. */
interface Choice {
  names: string[];
  levels: Fields[];
  world?: Fields;
}

function choicesOf(project: Fields): { worlds: Choice[]; levels: Choice[] } {
  const named = project.list("worlds");
  const worlds = (named.length > 0 ? named : [project]).map((world) => ({
    names: [world.text("identifier", "World")],
    // A level's own file is the level itself.
    levels: world.has("layerInstances") ? [world] : world.list("levels"),
    world,
  }));
  const levels = worlds.flatMap(({ names: [world], levels }) =>
    levels.map((level) => {
      const names = [level.text("identifier"), `${world}/${level.text("identifier")}`];
      return { names: worlds.length > 1 ? names.reverse() : names, levels: [level] };
    }),
  );
  return { worlds, levels };
}

function choose(project: Fields, file: string, wanted: string | undefined): Choice {
  const { worlds, levels } = choicesOf(project);
  if (levels.length === 0) throw malformed(file, "has no levels");
  if (wanted !== undefined) {
    const isLevel = levels.some(({ names }) => names.some(nameMatcher(wanted)));
    return chooseLevel(isLevel ? levels : [...worlds, ...levels], wanted, file);
  }
  if (levels.length === 1) return levels[0];
  if (worlds.length === 1) return worlds[0];
  const names = [...worlds, ...levels].map((choice) => choice.names[0]);
  throw new LevelError("ambiguous-level", `${file} holds ${worlds.length} worlds.`, names);
}

async function withLayers(level: Fields, file: string, files: MapFiles): Promise<Fields> {
  if (level.has("layerInstances") || !level.has("externalRelPath")) return level;
  const path = resolvePath(file, level.text("externalRelPath"));
  return new Fields(parseJson(decodeText(await files.read("level", path, file)), path), path);
}

/** The finest grid among the layers that the rules name, or else among the IntGrids, or else among all. */
function tileSizeOf(levels: Fields[], { collision }: LoadOptions): number {
  const rules = typeof collision === "object" ? [collision].flat() : [];
  const named = rules.flatMap((rule) => ("intGrid" in rule ? [rule.intGrid] : "layer" in rule ? [rule.layer] : []));
  const layers = levels.flatMap((level) => level.list("layerInstances"));
  const preferred = [
    layers.filter((layer) => named.some((name) => nameMatcher(name)(layer.text("__identifier")))),
    layers.filter((layer) => layer.text("__type") === "IntGrid"),
    layers,
  ].find((some) => some.length > 0);
  return preferred?.reduce((least, layer) => Math.min(least, layer.size("__gridSize")), Infinity) ?? DEFAULT_GRID_SIZE;
}

/**
 * In a linear layout every level claims (−1, −1), and only their order counts. Before LDtk 0.6 levels had no place at
 * all. Both kinds are laid edge to edge.
 */
function positionsOf(world: Fields, levels: Fields[], tileSize: number): Pixel[] {
  const layout = world.text("worldLayout", "").toLowerCase();
  const upright = layout === "linearvertical";
  const claimed = levels.map((level) => ({ x: level.number("worldX", 0), y: level.number("worldY", 0) }));
  const isStacked = levels.length > 1 && claimed.every(({ x, y }) => x === claimed[0].x && y === claimed[0].y);
  if (!layout.startsWith("linear") && !isStacked) return claimed;
  let next = 0;
  return levels.map((level) => {
    const start = next;
    next += Math.ceil(level.size(upright ? "pxHei" : "pxWid") / tileSize) * tileSize;
    return upright ? { x: 0, y: start } : { x: start, y: 0 };
  });
}

export async function readLdtk(project: Fields, file: string, files: MapFiles, options: LoadOptions): Promise<Sheet> {
  const { world, levels: all } = choose(project, file, options.level);
  // Levels at another depth are storeys, which would overlap on one sheet.
  const depths = all.map((level) => level.integer("worldDepth", 0));
  const depth = depths.includes(0) ? 0 : depths[0];
  const listed = all.filter((_, i) => depths[i] === depth);
  const levels: Fields[] = [];
  for (const level of listed) levels.push(await withLayers(level, file, files));
  const tileSize = tileSizeOf(levels, options);
  const context = { file, files, tileSize, definitions: new Definitions(project.child("defs")) };
  if (!world) return readLevel(levels[0], context);
  const parts = positionsOf(world, listed, tileSize).map((at, i) => ({
    name: listed[i].text("identifier"),
    sheet: readLevel(levels[i], context),
    at,
  }));
  const others = all.filter((_, i) => depths[i] !== depth).map((level) => show(level.text("identifier")));
  const notes = others.length > 0 ? [`Levels at another depth are left out: ${others.join(", ")}.`] : [];
  return joinSheets(parts, { format: "ldtk", file, notes });
}
