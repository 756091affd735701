import { type Command, InvalidArgumentError, Option } from "commander";
import { WayfareError } from "../../base/errors.ts";
import {
  CELL_PROPERTIES,
  COLLISION_PRESETS,
  type CollisionRule,
  HEIGHT_ENCODINGS,
  type LoadOptions,
} from "../../maps/load-options.ts";
import type { LoadedMap } from "../../maps/loaded-map.ts";
import { MapOptionError, type SpellOptions } from "../../maps/map-error.ts";
import { openSource } from "../../maps/map-source.ts";
import { diskFiles } from "../../maps/node-files.ts";
import { buildForZone } from "../../maps/node-first-reading.ts";

/** What commander makes of the flags of `addMapOptions`. */
export interface MapFlags {
  collision?: (typeof COLLISION_PRESETS)[number];
  collisionLayer?: string[];
  tileIds?: number[];
  collisionLayerProperty?: string[];
  collisionTileProperty?: string[];
  onLayer?: string[];
  collisionTileShapes?: "whole-tile" | "exact";
  collisionObjectLayer?: string[];
  collisionObjectType?: string[];
  collisionIntGrid?: string[];
  values?: number[];
  level?: string;
  project?: string | false;
  cellsPerTile?: number;
  property?: Exclude<LoadOptions["properties"], false>;
  ignoreProperties?: boolean;
  legend?: LoadOptions["legend"];
  heights?: LoadOptions["heights"];
  heightScale?: number;
  waterLevel?: number;
  voxelWater?: number[];
  voxelLadder?: number[];
  voxelAir?: number[];
  voxelGround?: boolean;
  voxelMirror?: boolean;
  cellSize?: number;
  scale?: number;
  up?: LoadOptions["up"];
}

export function parseNumber(text: string): number {
  if (text.trim() === "" || !Number.isFinite(Number(text))) throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

export function parseNumbers(text: string): number[] {
  return text.split(",").map(parseNumber);
}

function collect(name: string, earlier: string[] = []): string[] {
  return [...earlier, name];
}

function collectNumbers(text: string, earlier: number[] = []): number[] {
  return [...earlier, ...parseNumbers(text)];
}

function parseHeights(text: string): LoadOptions["heights"] {
  const encoding = HEIGHT_ENCODINGS.find((name) => name === text.toLowerCase());
  if (encoding) return encoding;
  if (text.split(",").length !== 2)
    throw new InvalidArgumentError("Give MIN,MAX in metres, as in 0,40, or terrain-rgb or terrarium.");
  const [min, max] = parseNumbers(text);
  return { min, max };
}

function parseLegend(text: string): LoadOptions["legend"] {
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError(`It must be JSON, as in '{"2":{"cost":3}}'.`);
  }
}

function collectProperty(text: string, earlier: MapFlags["property"]): MapFlags["property"] {
  const [, field, name] = /^(\w+)=(.*)$/.exec(text) ?? [];
  if (!CELL_PROPERTIES.some((known) => known === field)) {
    throw new InvalidArgumentError(`Give FIELD=NAME, where FIELD is one of ${CELL_PROPERTIES.join(", ")}.`);
  }
  return { ...earlier, [field]: name || false };
}

/** Adds a flag for every collision rule and load option. */
export function addMapOptions(command: Command): Command {
  const option = (flags: string, description: string): Option => new Option(flags, description);
  const rules = [
    option("--collision-layer <name>", "every tile on this layer blocks").argParser(collect),
    option("--tile-ids <ids>", "with --collision-layer: only these tiles, as in 1,5").argParser(collectNumbers),
    option("--collision-layer-property <name>", "layers with this property block").argParser(collect),
    option("--collision-tile-property <name>", "tiles with this property block").argParser(collect),
    option("--on-layer <name>", "with --collision-tile-property: only on this layer").argParser(collect),
    option("--collision-tile-shapes <mode>", "tiles' collision shapes block").choices(["whole-tile", "exact"]),
    option("--collision-object-layer <name>", "objects on this layer block").argParser(collect),
    option("--collision-object-type <name>", "objects of this class block").argParser(collect),
    option("--collision-int-grid <name>", "this IntGrid layer blocks; a plain grid's is grid").argParser(collect),
    option("--values <values>", "with --collision-int-grid: only these values").argParser(collectNumbers),
  ];
  const preset = option("--collision <preset>", "an engine's own convention, or nothing blocks")
    .choices(COLLISION_PRESETS)
    .conflicts(rules.map((rule) => rule.attributeName()));
  const others = [
    option("--level <name>", "one LDtk level or world, or one map of a Tiled world"),
    option("--project <file>", "the Tiled project with the classes, relative to the map (default: the nearest)"),
    option("--no-project", "give classes no defaults"),
    option("--cells-per-tile <count>", "metres along a tile (default: 1, or 4 for hexagons)").argParser(parseNumber),
    option("--property <field=name>", "read a field from another property: height=elevation").argParser(
      collectProperty,
    ),
    option("--ignore-properties", `read no ${CELL_PROPERTIES.join(", ")} from properties`).conflicts("property"),
    option("--legend <json>", `cells by value or tile class: '{"2":{"cost":3}}'`).argParser(parseLegend),
    option("--heights <min,max>", "a heightmap's metres for black and white, terrain-rgb or terrarium").argParser(
      parseHeights,
    ),
    option("--height-scale <factor>", "lowers a heightmap, as in 0.1").argParser(parseNumber),
    option("--water-level <metres>", "floods a heightmap or a voxel scene to this height").argParser(parseNumber),
    option("--voxel-water <indexes>", "palette indexes that are water").argParser(collectNumbers),
    option("--voxel-ladder <indexes>", "palette indexes that are ladders").argParser(collectNumbers),
    option("--voxel-air <indexes>", "palette indexes that can be walked through").argParser(collectNumbers),
    option("--voxel-ground", "the editor's ground plane can be walked on"),
    option("--voxel-mirror", "read a voxel scene as its mirror image"),
    option("--cell-size <metres>", "of a mesh: 1, 0.5, 0.25 or 0.125 (default: 0.25)").argParser(parseNumber),
    option("--scale <metres>", "to a unit of a mesh, as in 0.01 for centimetres (default: 1)").argParser(parseNumber),
    option("--up <axis>", "of a mesh (default: y)").choices(["y", "z"]),
  ];
  for (const rule of [...rules, preset]) {
    command.addOption(rule.helpGroup("What blocks (detected by default; rules add up, and * matches anything):"));
  }
  for (const other of others) command.addOption(other.helpGroup("Reading the map:"));
  return command;
}

function rulesOf(flags: MapFlags): CollisionRule[] {
  const narrowed: [unknown, unknown, string][] = [
    [flags.tileIds, flags.collisionLayer, "--tile-ids needs --collision-layer"],
    [flags.onLayer, flags.collisionTileProperty, "--on-layer needs --collision-tile-property"],
    [flags.values, flags.collisionIntGrid, "--values needs --collision-int-grid"],
  ];
  for (const [narrowing, rule, message] of narrowed) {
    if (narrowing && !rule) throw new WayfareError("invalid-argument", `${message}.`);
  }
  return [
    ...(flags.collisionLayer ?? []).map((layer) => ({ layer, tileIds: flags.tileIds })),
    ...(flags.collisionLayerProperty ?? []).map((layerProperty) => ({ layerProperty })),
    ...(flags.collisionTileProperty ?? []).map((tileProperty) => ({ tileProperty, layers: flags.onLayer })),
    ...(flags.collisionTileShapes ? [{ tileShapes: flags.collisionTileShapes }] : []),
    ...(flags.collisionObjectLayer ?? []).map((objectLayer) => ({ objectLayer })),
    ...(flags.collisionObjectType ?? []).map((objectType) => ({ objectType })),
    ...(flags.collisionIntGrid ?? []).map((intGrid) => ({ intGrid, values: flags.values })),
  ];
}

/** Plain data, so that it can be sent to a worker. */
export function toLoadOptions(flags: MapFlags): LoadOptions {
  const { level, project, cellsPerTile, legend, heights, heightScale, waterLevel, cellSize, scale, up } = flags;
  const { voxelWater: water, voxelLadder: ladder, voxelAir: air, voxelGround: ground, voxelMirror: mirror } = flags;
  const rules = rulesOf(flags);
  return {
    collision: rules.length > 0 ? rules : flags.collision,
    level,
    project,
    cellsPerTile,
    properties: flags.ignoreProperties ? false : flags.property,
    legend,
    heights,
    heightScale,
    waterLevel,
    cellSize,
    scale,
    up,
    voxels: water || ladder || air || ground || mirror ? { water, ladder, air, ground, mirror } : undefined,
  };
}

function flag(name: string, value: unknown): string[] {
  if (value === undefined || value === false) return [];
  if (value === true) return [`--${name}`];
  const text = String(value);
  const quoted = /^[\w.,/=+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
  return [`--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)} ${quoted}`];
}

function ruleFlags(rule: CollisionRule): string[] {
  return Object.entries(rule).flatMap(([key, value]: [string, unknown]) => {
    if (key === "layers") return ((value ?? []) as string[]).flatMap((layer) => flag("on-layer", layer));
    return flag(key === "tileIds" || key === "values" ? key : `collision${key[0].toUpperCase()}${key.slice(1)}`, value);
  });
}

export const spellAsFlags: SpellOptions = ({ collision, heights, legend, properties, voxels, ...plain }) =>
  [
    ...(typeof collision === "object" ? [collision].flat().flatMap(ruleFlags) : flag("collision", collision)),
    ...flag("heights", typeof heights === "object" ? [heights.min, heights.max] : heights),
    ...flag("legend", legend && JSON.stringify(legend)),
    ...(properties === false ? ["--ignore-properties"] : []),
    ...Object.entries(properties || {}).flatMap(([field, name]) => flag("property", `${field}=${name || ""}`)),
    ...Object.entries(voxels ?? {}).flatMap(([block, indexes]) => flag(`voxel-${block}`, indexes)),
    ...(plain.project === false ? ["--no-project"] : []),
    ...Object.entries(plain).flatMap(([name, value]) => flag(name, value)),
  ].join(" ");

/** Throws the error again, naming flags where it named options. */
export function rethrowWithFlags(error: unknown): never {
  throw error instanceof MapOptionError ? new WayfareError(error.code, error.explain(spellAsFlags)) : error;
}

/** `flags` may hold a command's other options too. */
export async function loadMapFromOptions(
  file: string,
  flags: MapFlags,
  onProgress?: (share: number) => void,
): Promise<LoadedMap> {
  const options = { ...toLoadOptions(flags), onProgress };
  return openSource(file, diskFiles, options)
    .then((opened) => buildForZone(opened, options, spellAsFlags))
    .catch(rethrowWithFlags);
}
