import type { Box, Point } from "../base/point.ts";
import type { Roads } from "../nav/roads/roads.ts";
import type { Terrain } from "../terrain/terrain.ts";
import type { MapArt } from "./art/drawing.ts";
import { doorsAmong, entrancesAmong, type MapPlace } from "./landmarks.ts";
import type { Collision, Properties } from "./load-options.ts";
import { type MapProjection, tileToMetres } from "./projection.ts";

/** The kinds of file that `loadMap` reads. */
export type MapFormat = "tiled" | "tiled-world" | "ldtk" | "heightmap" | "vox" | "moving-ai" | "grid" | "gltf" | "obj";

/** What an object is for, going by its class, its name and its layer. */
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
  /** From the lines drawn as roads, bridges and gates. */
  roads?: Roads;
  /** In the editor's columns and rows. */
  tiles: Box;
  /** That tile's centre, in metres. */
  tile(column: number, row: number): Point;
  /** Plain data for `pixelToMetres` and its kin, which a server can send to its clients. */
  projection: MapProjection;
  /** How it was decided what blocks. */
  convention: Convention;
  /** For a world, where each of its maps or levels lies. */
  levels: MapLevel[];
  /** The map's own custom properties. */
  properties: Properties;
  /** Every object or entity in the file, whatever its role. */
  objects: MapObject[];
  /** The objects whose role is "spawn". */
  spawns: MapObject[];
  /** The spawns that are for players and not for monsters or things, the surest first. */
  entrances: MapObject[];
  /** Its doors and portals. */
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
