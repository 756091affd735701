// A vale with a river and two bridges, hills beyond one portal with a cell that only another leads into, and a crypt with an instance for each account.
import { type Box, clamp, type Point } from "../../src/base/point.ts";
import { hashIntegers } from "../../src/base/random.ts";
import { type CellSpec, createRoads, Terrain } from "../../src/index.ts";
import type { Ground } from "../../src/server/game/player.ts";
import type { Portal } from "../../src/server/game/world.ts";
import type { Dice } from "../dice.ts";

export const MAPS = ["vale", "hills", "crypt"] as const;
export type MapName = (typeof MAPS)[number];
/** Each has its rocks in other places. */
export const LANDSCAPES = 4;

export const BOUNDS: Record<MapName, Box> = {
  vale: { x: 0, y: 0, width: 256, height: 64 },
  hills: { x: -32, y: 0, width: 64, height: 48 },
  crypt: { x: 0, y: 0, width: 24, height: 24 },
};
export const ENTRANCES: Record<MapName, Point> = {
  vale: { x: 40.5, y: 14.5 },
  hills: { x: -20.5, y: 20.5 },
  crypt: { x: 6.5, y: 12.5 },
};
/** The middle of a walled room in the hills. Its door is locked until the game opens it. */
export const CELL = { x: -19.5, y: 9.5 };
const CELL_WALL = 4;
export const CELL_DOOR = { x: CELL.x, y: CELL.y + CELL_WALL };
export const PORTALS: Record<MapName, Portal[]> = {
  vale: [
    { name: "to the hills", x: 24, y: 24, radius: 2.5, portal: { map: "hills" } },
    { name: "ferry", x: 50, y: 28, radius: 2, portal: { x: 200.5, y: 14.5 } },
    { name: "to the cell", x: 58, y: 8, radius: 1.5, portal: { map: "hills", ...CELL } },
  ],
  hills: [
    { name: "to the vale", x: -24, y: 28, radius: 2.5, portal: { map: "vale" } },
    { name: "to the crypt", x: -8, y: 16, radius: 2.5, portal: { map: "crypt" } },
    { name: "out of the cell", x: CELL.x + 2, y: CELL.y, radius: 1, portal: { map: "vale" } },
  ],
  crypt: [{ name: "way out", x: 6, y: 18, radius: 2, portal: { map: "hills", area: "to the crypt" } }],
};
/** Nothing is built or sent north of this row, which leaves room for monuments. */
const FIRST_ROW = 4;

const RIVER = { west: 76, east: 84 };
const BED: CellSpec = { height: -4, water: 3 };
export const BRIDGE_ROWS = [14, 50];
const NODE_COLUMNS = [10, 70, 90, 170, 246];

const KEEP_ROWS = ["##.##", "#...#", "....#", "#...#", "#####"];

export function keepBlueprint(): Terrain {
  return Terrain.fromRows(KEEP_ROWS);
}

/** A ship that rolls, so that it can go wherever the others do. */
export function wagonBlueprint(): Terrain {
  return Terrain.fromRows(["=====", "==#==", "====="], { "=": { height: 0.5 } });
}

export function setBridge(terrain: Terrain, row: number, stands: boolean): void {
  for (let x = RIVER.west; x < RIVER.east; x++)
    for (let y = row - 2; y <= row + 2; y++) terrain.setFloors(x, y, stands ? [BED, {}] : [BED]);
}

/** The nearest point at which the game may do things. */
export function onMap(map: MapName, { x, y }: Point): Point {
  const bounds = BOUNDS[map];
  return { x: clamp(x, bounds.x, bounds.x + bounds.width - 0.01), y: clamp(y, FIRST_ROW, bounds.height - 0.01) };
}

export function anywhereOn(map: MapName, dice: Dice): Point {
  const { x, width, height } = BOUNDS[map];
  return onMap(map, { x: dice.between(x, x + width), y: dice.between(FIRST_ROW, height) });
}

function isRock(landscape: number, x: number, y: number): boolean {
  return hashIntegers(x >> 1, y >> 1, landscape) % 100 < 3 * landscape;
}

function cellWallAt(x: number, y: number): CellSpec {
  const ring = Math.max(Math.abs(x + 0.5 - CELL.x), Math.abs(y + 0.5 - CELL.y));
  if (x + 0.5 === CELL_DOOR.x && y + 0.5 === CELL_DOOR.y) return { blocked: false, door: "locked" };
  return ring > CELL_WALL ? {} : { blocked: ring === CELL_WALL };
}

function valeCell(landscape: number, x: number, y: number): CellSpec | CellSpec[] {
  const onRoad = BRIDGE_ROWS.some((row) => Math.abs(y - row) <= 2);
  if (x >= RIVER.west && x < RIVER.east) return onRoad ? [BED, {}] : BED;
  // One landscape has rocks on its roads too, which the graph does not know of.
  const cleared = landscape !== 1 && (onRoad || NODE_COLUMNS.some((column) => Math.abs(x - column) <= 2));
  return { blocked: !cleared && isRock(landscape, x, y) };
}

function valeRoads(): Ground["roads"] {
  const id = (column: number, row: number): string => `${column}/${row}`;
  const edge = (from: string, to: string, kind: "road" | "bridge") => ({ id: `${from}-${to}`, from, to, kind });
  const along = BRIDGE_ROWS.flatMap((row) =>
    NODE_COLUMNS.slice(1).map((column, i) =>
      edge(id(NODE_COLUMNS[i], row), id(column, row), i === 1 ? "bridge" : "road"),
    ),
  );
  const across = NODE_COLUMNS.map((column) => edge(id(column, BRIDGE_ROWS[0]), id(column, BRIDGE_ROWS[1]), "road"));
  return createRoads({
    nodes: BRIDGE_ROWS.flatMap((y) => NODE_COLUMNS.map((x) => ({ id: id(x, y), x: x + 0.5, y: y + 0.5 }))),
    edges: [...along, ...across],
  });
}

function makeGround(map: MapName, landscape: number): Ground {
  const cells: Record<MapName, (x: number, y: number) => CellSpec | CellSpec[]> = {
    vale: (x, y) => valeCell(landscape, x, y),
    // Terraces, with a ledge that can be dropped from anywhere but climbed only in the south, or by a ladder.
    hills: (x, y) => ({
      height: (y >> 3) / 2 + (y < 36 ? (x > 10 ? 2 : 0) : clamp((x - 6) / 4, 0, 2)),
      blocked: isRock(landscape, x, y),
      ladder: x === 10 && y % 8 === 4 ? 2 : 0,
      ...cellWallAt(x, y),
    }),
    crypt: (x, y) => ({ blocked: x === 12 && y % 8 > 2 }),
  };
  const { store } = Terrain.fromFunction(BOUNDS[map], cells[map]);
  // Each run of a zone surveys the source for water, which would otherwise make every chunk again.
  const terrain = Terrain.fromSource({ ...store.source, makeChunk: (x, y) => store.chunkAt(x, y) });
  return { terrain, roads: map === "vale" ? valeRoads() : undefined };
}

/** Zones only ever fork a ground, so runs can share one and save making its chunks. */
const grounds = new Map<string, Ground>();

export function groundOf(map: MapName, landscape: number): Ground {
  const key = `${map} ${landscape}`;
  const ground = grounds.get(key) ?? makeGround(map, landscape);
  grounds.set(key, ground);
  return ground;
}
