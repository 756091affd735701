import type { Box, Point } from "../base/point.ts";
import type { Roads } from "../nav/roads/roads.ts";
import type { Terrain } from "../terrain/terrain.ts";
import type { Collision, Properties } from "./load-options.ts";
import { type MapProjection, tileToMetres } from "./projection.ts";

export type MapFormat = "tiled" | "tiled-world" | "ldtk" | "heightmap" | "vox" | "moving-ai" | "grid";

/** What an object is for, going by its class, its name and its layer. */
export type ObjectRole = "spawn" | "portal" | "patrol" | "road" | "obstacle" | "area" | "other";

/** A Tiled object or an LDtk entity, in metres. `x` and `y` are a point's place, a line's start or a shape's middle. */
export interface MapObject extends Point {
  id: string;
  name: string;
  /** Its class in Tiled, its identifier in LDtk. */
  type: string;
  layer: string;
  /** In a world, the map or level that it is in. */
  level?: string;
  role: ObjectRole;
  shape: "point" | "polyline" | "polygon";
  points: Point[];
  properties: Properties;
}

/** How it was decided what blocks. */
export interface Convention {
  /** The `collision` option that gives this result. Undefined where the format itself decides. */
  collision?: Collision;
  /** False where the caller chose it. */
  detected: boolean;
  description: string;
}

/** A map of a Tiled world, or a level of an LDtk world. */
export interface MapLevel {
  name: string;
  tiles: Box;
  properties: Properties;
}

export interface LoadedMap {
  format: MapFormat;
  terrain: Terrain;
  /** From the lines drawn as roads, bridges and gates. */
  roads?: Roads;
  /** In the editor's columns and rows. */
  tiles: Box;
  /** That tile's centre, in metres. */
  tile(column: number, row: number): Point;
  /** Plain data for `pixelToMetres` and its kin, which a server can send to its clients. */
  projection: MapProjection;
  convention: Convention;
  /** For a world, where each of its maps or levels lies. */
  levels: MapLevel[];
  /** The map's own custom properties. */
  properties: Properties;
  objects: MapObject[];
  /** The objects of each role. */
  spawns: MapObject[];
  areas: MapObject[];
  portals: MapObject[];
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
    areas: withRole("area"),
    portals: withRole("portal"),
    patrols: withRole("patrol"),
  };
}
