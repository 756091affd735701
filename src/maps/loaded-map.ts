import type { Box, Point } from "../base/point.ts";
import type { Roads } from "../nav/roads/roads.ts";
import type { Terrain } from "../terrain/terrain.ts";
import type { MapArt } from "./art/drawing.ts";
import { doorsAmong, entrancesAmong, type MapPlace } from "./landmarks.ts";
import type { Collision, Properties } from "./load-options.ts";
import { type MapProjection, tileToMetres } from "./projection.ts";

/**
 * The kinds of file that `loadMap` reads.
 *
 * A plain grid with `-1` is taken for a layer that Tiled exported: `-1` is open and every tile blocks. If it holds only
 * a few among 0 and 1, you are asked which is meant. Where `legend` makes `-1` a wall, or other ground in a grid that it
 * explains whole, `0` stays open.
 *
 * Commas, semicolons, tabs, bars or spaces may part the cells. Titles, footnotes, empty margins, and numbering of four
 * or more rows or columns are left out. An empty cell is 0. JSON is a list of rows, or an object with one under `grid`,
 * `rows`, `cells`, `tiles`, `map`, `matrix` or `data`; a flat list needs a `width` beside it.
 */
export type MapFormat = "tiled" | "tiled-world" | "ldtk" | "heightmap" | "vox" | "moving-ai" | "grid" | "gltf" | "obj";

/**
 * What an object is for, going by its class, its name and its layer.
 *
 * | Role | Is |
 * |---|---|
 * | `obstacle` | Whatever a collision rule took |
 * | `spawn` | Named spawn, start or player, or just hero. A point or a marker named just entrance |
 * | `portal` | Named portal, warp, teleport or exit |
 * | `patrol` | A line named patrol, path or route, or a polygon named patrol. In LDtk, a list of points with such a name |
 * | `road` | A line named road, bridge or gate, which is also its kind of edge |
 * | `area` | Any other closed shape, but not a tile object or an LDtk entity of fixed size |
 * | `other` | The rest |
 */
export type ObjectRole = "spawn" | "portal" | "patrol" | "road" | "obstacle" | "area" | "other";

/** A Tiled object, an LDtk entity or a marker in a mesh, in metres. `x` and `y` are a point's place, a line's start or a shape's middle. */
export interface MapObject extends Point {
  /** Its id in the editor. */
  id: string;
  /** Its name in the editor. */
  name: string;
  /** Its class in Tiled, its identifier in LDtk. */
  type: string;
  /** The name of its layer. */
  layer: string;
  /** In a world, the map or level that it is in. */
  level?: string;
  /** What it is taken for, such as a spawn point or a portal. */
  role: ObjectRole;
  /** How to read `points`. */
  shape: "point" | "polyline" | "polygon";
  /** Its point, the corners of its line, or its outline, in metres. */
  points: Point[];
  /** In a mesh, the height in metres below which a polygon does not hold, as `zone.addArea` takes it. */
  minZ?: number;
  /** Likewise above. */
  maxZ?: number;
  /** Its custom properties. */
  properties: Properties;
}

/** How it was decided what blocks. */
export interface Convention {
  /** The `collision` option that gives this result. Undefined where the format itself decides. */
  collision?: Collision;
  /** False where the caller chose it. */
  detected: boolean;
  /** The convention in words, for people. */
  description: string;
}

/** A map of a Tiled world, or a level of an LDtk world. */
export interface MapLevel {
  /** What the option `level` takes to load it alone. */
  name: string;
  /** Where it lies in the world, in the editor's columns and rows. */
  tiles: Box;
  /** Its custom properties. */
  properties: Properties;
}

/** What `loadMap` gives: the ground, and all else that the file holds. A game's `load` can return it as it is. */
export interface LoadedMap {
  /** What kind of file it was. */
  format: MapFormat;
  /** The ground. */
  terrain: Terrain;
  /**
   * From the lines drawn as roads, bridges and gates.
   *
   * Roads join where one ends within half a tile of another, or where two share a corner. An edge's id is its line's
   * name, then `name#2` and so on. A `width` property, in metres, limits who takes it.
   */
  roads?: Roads;
  /** In the editor's columns and rows. */
  tiles: Box;
  /** That tile's centre, in metres. */
  tile(column: number, row: number): Point;
  /** Plain data for `pixelToMetres` and its kin, which a server can send to its clients. */
  projection: MapProjection;
  /** How it was decided what blocks. */
  convention: Convention;
  /**
   * For a world, where each of its maps or levels lies.
   *
   * Each map keeps its own size, whatever the world lists, and is moved to the nearest whole tile. Linear LDtk layouts,
   * and projects too old to have one, are laid edge to edge, and levels at another depth are left out.
   */
  levels: MapLevel[];
  /** The map's own custom properties. */
  properties: Properties;
  /** Every object or entity in the file, whatever its role. */
  objects: MapObject[];
  /** The objects whose role is "spawn". */
  spawns: MapObject[];
  /**
   * The spawns that are for players and not for monsters or things, the surest first.
   *
   * First come those named player or hero, then start, then plain spawn. A spawn whose name, layer or properties speak
   * of monsters, enemies or items is not among them, nor is a wide area with a name of its own. A tile layer named
   * start is a spawn too.
   */
  entrances: MapObject[];
  /**
   * Its doors and portals.
   *
   * A door is whatever is named door.
   */
  places: MapPlace[];
  /** How a Tiled, LDtk, MagicaVoxel, glTF or OBJ map looks in its editor. The viewer and the companion draw that. */
  art?: MapArt;
  /** The objects whose role is "area". */
  areas: MapObject[];
  /** The objects whose role is "portal". */
  portals: MapObject[];
  /** The objects whose role is "patrol". */
  patrols: MapObject[];
  /** What the author may want to know about how the file was read. */
  notes: string[];
}

type Essentials = Pick<LoadedMap, "format" | "terrain" | "tiles" | "projection" | "convention">;

export function loadedMap(map: Essentials & Partial<LoadedMap>): LoadedMap {
  const { objects = [], projection } = map;
  const withRole = (role: ObjectRole): MapObject[] => objects.filter((object) => object.role === role);
  return {
    properties: {},
    levels: [],
    notes: [],
    ...map,
    tile: (column, row) => tileToMetres(projection, column, row),
    objects,
    spawns: withRole("spawn"),
    entrances: entrancesAmong(withRole("spawn")),
    places: doorsAmong(objects),
    areas: withRole("area"),
    portals: withRole("portal"),
    patrols: withRole("patrol"),
  };
}
