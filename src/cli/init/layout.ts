// Where a new game's players, door and creatures go on its map.
import { WayfareError } from "../../base/errors.ts";
import { type Box, distance, type Point } from "../../base/point.ts";
import type { LoadedMap } from "../../maps/loaded-map.ts";
import { findPath } from "../../nav/query/index.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import { areaToPlay } from "../sandbox/spawn-area.ts";

/** Metres from the entrance: where the door is best placed, and how far it and the creatures may be. */
const DOOR_DISTANCE = 5;
const DOOR_REACH = 8;
const PASTURE_REACH = 60;
const NEIGHBOURS = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dy) => ({ dx, dy })));

export interface Layout {
  entrance: Point;
  door: Point;
  pasture: Box;
  /** Square metres of open, dry ground in the pasture. */
  room: number;
}

/** A short walk from the entrance, and in the open, where nobody must step on it to get past. */
function doorNear(terrain: Terrain, entrance: Point): Point {
  const spots: { door: Point; faults: number }[] = [];
  for (let y = entrance.y - DOOR_REACH; y <= entrance.y + DOOR_REACH; y++) {
    for (let x = entrance.x - DOOR_REACH; x <= entrance.x + DOOR_REACH; x++) {
      const door = { x, y };
      if (distance(door, entrance) < 1 || terrain.floorsAt(x, y).length === 0) continue;
      const { status, length } = findPath(terrain, entrance, door, { maxNodes: 5000 });
      if (status !== "found") continue;
      const walls = NEIGHBOURS.filter(({ dx, dy }) => terrain.isBlocked(x + dx, y + dy)).length;
      // Off the axes, so that a first press of one key does not lead into it.
      const inLine = Math.min(Math.abs(x - entrance.x), Math.abs(y - entrance.y)) < 2 ? 1 : 0;
      // Those who come back arrive on a column's lowest floor, which may be cut off from the others.
      const storeyed = terrain.floorsAt(x, y).length > 1 ? 4 * DOOR_REACH : 0;
      spots.push({ door, faults: 2 * walls + inLine + storeyed + Math.abs(length - DOOR_DISTANCE) });
    }
  }
  const [best] = spots.sort((a, b) => a.faults - b.faults);
  if (best) return best.door;
  const message = "Nobody can take a step on this map. `wayfare inspect` shows which rule blocks what.";
  throw new WayfareError("no-open-ground", message);
}

function roomIn(terrain: Terrain, { x, y, width, height }: Box): number {
  const cells = Array.from({ length: width * height }, (_, i) =>
    terrain.cellAt(x + (i % width), y + Math.floor(i / width)),
  );
  return cells.filter(({ blocked, water }) => !blocked && water === 0).length;
}

export function layOut(map: LoadedMap, progress: (share: number) => void): Layout {
  const { terrain } = map;
  const { entrance, area } = areaToPlay(map, progress);
  const { bounds } = terrain;
  const [x, y] = [
    Math.max(bounds.x, Math.floor(entrance.x) - PASTURE_REACH),
    Math.max(bounds.y, Math.floor(entrance.y) - PASTURE_REACH),
  ];
  const width = Math.min(2 * PASTURE_REACH, bounds.x + bounds.width - x);
  const height = Math.min(2 * PASTURE_REACH, bounds.y + bounds.height - y);
  const pasture = { x, y, width, height };
  return { entrance, door: doorNear(terrain, entrance), pasture, room: Math.min(area, roomIn(terrain, pasture)) };
}
