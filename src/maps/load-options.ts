import {
  invalid,
  requireArray,
  requireBoolean,
  requireChoice,
  requireFunction,
  requireNumber,
  requireObject,
  requireText,
} from "../base/validation.ts";
import { type CellSpec, GROUND, MAX_HEIGHT, readFloor } from "../terrain/cell.ts";
import { MAX_CELLS_PER_TILE } from "./limits.ts";

/** Custom properties, as the editor typed them. */
export type Properties = Record<string, unknown>;

/** Names match without regard to case, and `*` matches anything. */
export type CollisionRule =
  /** Every tile on the layer, or only those with these ids within their own tileset. */
  | { layer: string; tileIds?: number[] }
  /** Everything on the layers where this property is true. */
  | { layerProperty: string }
  /** Tiles for which this property is true. */
  | { tileProperty: string; layers?: string[] }
  /** The shapes drawn in Tiled's collision editor. */
  | { tileShapes: "whole-tile" | "exact" }
  /** Cells whose centre a shape covers. Polylines become thin walls. */
  | { objectLayer: string }
  | { objectType: string }
  /** These values, or all but 0, of an LDtk IntGrid layer or a plain grid. */
  | { intGrid: string; values?: number[] };

/** A tile on a layer, or a value of an IntGrid or a plain grid. */
export interface PlacedTile {
  /** In the editor's tiles. */
  column: number;
  /** In the editor's tiles. */
  row: number;
  /** The name of its layer. */
  layer: string;
  /** The custom properties of its layer. */
  layerProperties: Properties;
  /** The name of its tileset. */
  tileset: string;
  /** Within its tileset. For a grid, the value. */
  id: number;
  /** Its class in Tiled, the value's name in LDtk, or the text in a plain grid. */
  type: string;
  /** The tile's custom properties. */
  properties: Properties;
}

/** Asked about every tile, bottom layer first. `true` blocks, and a `CellSpec` is merged into the cell. */
export type CollisionCallback = (tile: PlacedTile) => boolean | CellSpec | undefined;

export const COLLISION_PRESETS = ["grid-engine", "rpgjs", "none"] as const;
/**
 * What blocks: a rule, several rules, the name of a convention, or a function of your own.
 *
 * A property must be `true`, `"true"` or `1`. A rule that matches nothing is an error. A function is asked about every
 * tile, bottom layer first.
 *
 * A layer can be named as `Group/Layer` or by its group, and hidden layers count.
 *
 * A closed shape blocks the cells whose centres it covers, and a polyline becomes a thin wall between cells.
 *
 * On an isometric map, a tile object blocks the diamond that it stands on.
 *
 * A tile that is larger than the grid blocks the tiles under its collision shapes. Without any, it blocks its base: as
 * wide as its image, and at most as deep.
 *
 * A layer's offset moves its objects. It moves its tiles on orthogonal maps only, since on the others an offset draws
 * height.
 *
 * | Rule | Flags | Blocks |
 * |---|---|---|
 * | `{ layer, tileIds? }` | `--collision-layer`, `--tile-ids` | Every tile on the layer, or those with these ids within their own tileset |
 * | `{ layerProperty }` | `--collision-layer-property` | Everything on layers with the property, their own or their group's |
 * | `{ tileProperty, layers? }` | `--collision-tile-property`, `--on-layer` | Tiles and tile objects with the property. In LDtk, a tile's enum tags are properties |
 * | `{ tileShapes: "whole-tile" }` | `--collision-tile-shapes` | Tiles that have any shape in Tiled's collision editor |
 * | `{ tileShapes: "exact" }` | `--collision-tile-shapes` | Those shapes themselves, flipped with their tile |
 * | `{ objectLayer }` | `--collision-object-layer` | The objects on the layer |
 * | `{ objectType }` | `--collision-object-type` | Objects of the class, or LDtk entities with the identifier |
 * | `{ intGrid, values? }` | `--collision-int-grid`, `--values` | These values of an IntGrid layer, or all but 0. A plain grid's layer is `grid` |
 * | `"grid-engine"` | `--collision` | Tiles with `ge_collide`, and cells with no tile. `ge_collide_up`, `_down`, `_left` and `_right` stop entry from that side |
 * | `"rpgjs"` | `--collision` | By the `collision` of the topmost tile whose `z` plus its layer's is 0. A cell with no such tile blocks |
 * | `"none"` | `--collision` | Nothing |
 * | `(tile) => …` | | Where it gives `true`. It may give a cell such as `{ cost: 3 }` instead |
 */
export type Collision = CollisionRule | CollisionRule[] | (typeof COLLISION_PRESETS)[number] | CollisionCallback;

export const CELL_PROPERTIES = ["cost", "water", "height", "door", "surface"] as const;
/** A field of a cell that a custom property can set. */
export type CellProperty = (typeof CELL_PROPERTIES)[number];

/** A file as bytes or as text. */
export type FileContents = Uint8Array | ArrayBuffer | string;

/**
 * Colours go by the index that the editor shows, from 1 to 255.
 *
 * A column keeps its 60 roomiest floors, and one without any is blocked.
 *
 * A lone MagicaVoxel model starts at (0, 0, 0). A scene keeps the editor's coordinates, at its first frame and without
 * what is hidden. The editor's y runs north and Wayfare's south, so it is negated.
 */
export interface VoxelOptions {
  /** The colours that are water. Default: none. */
  water?: number[];
  /** The colours that are ladders. Default: none. */
  ladder?: number[];
  /** The colours that can be walked through. Default: none. */
  air?: number[];
  /** Whether the editor's ground plane can be walked on. Default false. */
  ground?: boolean;
  /** Takes the file's y as it is, which gives the scene's mirror image. Default: only in a world that Wayfare 0.1 stored. */
  mirror?: boolean;
  /** @internal Colours go by the index in the file, and not by the one that the editor shows. */
  fileIndexes?: boolean;
}

/** For `loadMap`. An ordinary map needs none of them. */
export interface LoadOptions {
  /** What blocks. By default it is detected, and the load fails unless exactly one convention fits. */
  collision?: Collision;
  /**
   * LDtk: "Level", "World/Level" or "World". A Tiled world: one of its maps. By default, all of it.
   *
   * `level` (`--level`) picks one map by its file name, or `"Level"`, `"World/Level"` or `"World"` in LDtk. A single
   * level has its own coordinates. A project with several worlds needs it. LDtk layers on different grids are sampled
   * onto the finest that a rule names. Where the rules of an IntGrid `Ground` draw from a tileset with tags or custom
   * data, those tiles are the layer `Ground tiles`.
   */
  level?: string;
  /** Cells, and so metres, along a tile. Default 1, or 4 for hexagons. */
  cellsPerTile?: number;
  /** Which custom property gives each field of a cell. By default the one of the same name; `false` reads none. */
  properties?: Partial<Record<CellProperty, string | false>> | false;
  /**
   * Cells by a grid's value, an IntGrid value or its name, or a tile's class, as in `{ 2: { cost: 3 } }`.
   *
   * In LDtk, an IntGrid value named water, river, lake, sea, ocean or pond is 2 m deep, or 0.5 m if it is also named
   * shallow. One named lava, magma or acid has the surface `lava`, and blocks unless you pass `collision`. `notes`
   * lists each other value that does not block. A `legend` overrides all of this.
   */
  legend?: Record<string, CellSpec>;
  /**
   * Tiled: the project that has the defaults of custom classes, relative to the map. By default the nearest.
   *
   * The defaults are read from the nearest `.tiled-project` in the map's folder or the eight above it. For a map that
   * is fetched, name the project, or Tiled's JSON export of its types, in `project`. The `objecttypes.xml` of Tiled
   * before 1.9 is not read.
   */
  project?: string | false;
  /**
   * Heightmaps: the metres of black and of white, or Mapbox's or Mapzen's encoding. Default 0 to 32, or by the colours.
   *
   * Terrain-RGB and Terrarium are recognised by their colours, and alpha is ignored.
   */
  heights?: { min: number; max: number } | "terrain-rgb" | "terrarium";
  /** Heightmaps: what every height is multiplied by, up to 1, to flatten a real mountain. Default 1. */
  heightScale?: number;
  /** Heightmaps and voxels: open ground below this height is under water. Default: none is. */
  waterLevel?: number;
  /** For a MagicaVoxel file. */
  voxels?: VoxelOptions;
  /** Meshes: metres along a cell. It is rounded to 1, 0.5, 0.25 or 0.125. Default 0.25. */
  cellSize?: number;
  /** Meshes: metres to a unit of the file, such as 0.01 for centimetres. Default 1. */
  scale?: number;
  /** Meshes: the file's axis that points up. With "z", its y runs north. Default "y". */
  up?: "y" | "z";
  /** Meshes: makes the decoder for Draco, as `createDecoderModule` of draco3dgltf does. Node has its own. */
  dracoDecoder?: () => Promise<unknown>;
  /** Hears how far the load has got, from 0 to 1. A game's `load` can pass on its `progress`. */
  onProgress?: (share: number) => void;
  /** Reads the files that a map refers to. Gives undefined for one that is not there. */
  readFile?: (path: string) => FileContents | undefined | Promise<FileContents | undefined>;
  /** Gives the names in a folder, for the patterns of a `.world` file and to find a Tiled project. */
  listFolder?: (folder: string) => string[] | Promise<string[]>;
}

/** For `loadMesh`. */
export type MeshOptions = Pick<LoadOptions, "scale" | "up" | "dracoDecoder" | "readFile">;

const MAX_NAME = 1000;
export const HEIGHT_ENCODINGS = ["terrain-rgb", "terrarium"] as const;

const OPTION_NAMES = [
  "collision",
  "level",
  "cellsPerTile",
  "properties",
  "legend",
  "heights",
  "heightScale",
  "waterLevel",
  "voxels",
  "project",
  "cellSize",
  "scale",
  "up",
  "dracoDecoder",
  "onProgress",
  "readFile",
  "listFolder",
];
/** Each rule's own key, and the key that may narrow it. */
const RULE_KEYS = [
  ["layer", "tileIds"],
  ["layerProperty"],
  ["tileProperty", "layers"],
  ["tileShapes"],
  ["objectLayer"],
  ["objectType"],
  ["intGrid", "values"],
];

function requireKeys(name: string, value: object, keys: readonly string[]): void {
  for (const key of Object.keys(requireObject(name, value))) requireChoice(`each key of ${name}`, key, keys);
}

function requireWholeNumbers(name: string, values: readonly number[], range = {}): void {
  for (const value of requireArray(name, values)) requireNumber(`each of ${name}`, value, { whole: true, ...range });
}

function checkRule(name: string, rule: CollisionRule): void {
  const fields: Record<string, unknown> = requireObject(name, rule);
  const keys = RULE_KEYS.find(([key]) => fields[key] !== undefined);
  if (!keys) throw invalid(name, `a rule with one of ${RULE_KEYS.map(([key]) => key).join(", ")}`, rule);
  requireKeys(name, rule, keys);
  requireText(`${name}.${keys[0]}`, fields[keys[0]], MAX_NAME);
  if ("tileShapes" in rule) requireChoice(`${name}.tileShapes`, rule.tileShapes, ["whole-tile", "exact"]);
  if ("tileIds" in rule && rule.tileIds !== undefined) requireWholeNumbers(`${name}.tileIds`, rule.tileIds);
  if ("values" in rule && rule.values !== undefined) requireWholeNumbers(`${name}.values`, rule.values);
  if ("layers" in rule && rule.layers !== undefined) {
    for (const layer of requireArray(`${name}.layers`, rule.layers))
      requireText(`each of ${name}.layers`, layer, MAX_NAME);
  }
}

function checkCollision(collision: Collision): void {
  if (typeof collision === "string") requireChoice("collision", collision, COLLISION_PRESETS);
  else if (Array.isArray(collision)) {
    if (collision.length === 0) throw invalid("collision", 'at least one rule, or "none" for an open map', collision);
    for (const [i, rule] of collision.entries()) checkRule(`collision[${i}]`, rule);
  } else if (typeof collision !== "function") checkRule("collision", collision);
}

export function checkLoadOptions(options: LoadOptions): void {
  requireKeys("options", options, OPTION_NAMES);
  const { collision, level, cellsPerTile, properties, legend, heights, waterLevel, voxels, readFile } = options;
  const metres = { min: -MAX_HEIGHT / 2, max: MAX_HEIGHT / 2 };
  if (collision !== undefined) checkCollision(collision);
  if (level !== undefined) requireText("level", level, MAX_NAME);
  if (cellsPerTile !== undefined) {
    requireNumber("cellsPerTile", cellsPerTile, { whole: true, min: 1, max: MAX_CELLS_PER_TILE });
  }
  if (properties !== undefined && properties !== false) {
    requireKeys("properties", properties, CELL_PROPERTIES);
    for (const [field, name] of Object.entries(properties))
      if (name) requireText(`properties.${field}`, name, MAX_NAME);
  }
  if (legend !== undefined) {
    for (const [key, cell] of Object.entries(requireObject("legend", legend))) readFloor(cell, GROUND, `legend.${key}`);
  }
  if (heights !== undefined && !HEIGHT_ENCODINGS.some((name) => name === heights)) {
    if (typeof heights !== "object" || heights === null)
      throw invalid("heights", '{ min, max }, "terrain-rgb" or "terrarium"', heights);
    requireNumber("heights.max", heights.max, { ...metres, min: requireNumber("heights.min", heights.min, metres) });
  }
  if (options.heightScale !== undefined) requireNumber("heightScale", options.heightScale, { above: 0, max: 1 });
  if (waterLevel !== undefined) requireNumber("waterLevel", waterLevel, metres);
  if (voxels !== undefined) {
    requireKeys("voxels", voxels, ["water", "ladder", "air", "ground", "mirror"]);
    const { ground = false, mirror = false, fileIndexes: _, ...blocks } = voxels;
    requireBoolean("voxels.mirror", mirror);
    requireBoolean("voxels.ground", ground);
    for (const [block, indexes] of Object.entries(blocks)) {
      requireWholeNumbers(`voxels.${block}`, indexes ?? [], { min: 1, max: 255 });
    }
  }
  if (options.project !== undefined && options.project !== false) requireText("project", options.project, MAX_NAME);
  if (options.cellSize !== undefined) requireNumber("cellSize", options.cellSize, { above: 0 });
  if (options.scale !== undefined) requireNumber("scale", options.scale, { min: 1e-6, max: 1e6 });
  if (options.up !== undefined) requireChoice("up", options.up, ["y", "z"]);
  if (options.dracoDecoder !== undefined) requireFunction("dracoDecoder", options.dracoDecoder);
  if (options.onProgress !== undefined) requireFunction("onProgress", options.onProgress);
  if (readFile !== undefined) requireFunction("readFile", readFile);
  if (options.listFolder !== undefined) requireFunction("listFolder", options.listFolder);
}
