import { WayfareError } from "../../base/errors.ts";
import { type Box, clamp, contains, distance, type Point, type Position, scaleBox } from "../../base/point.ts";
import type { Random } from "../../base/random.ts";
import type { LoadedMap, MapObject } from "../../maps/loaded-map.ts";
import { boxRound } from "../../maps/sheet/shapes.ts";
import { CHUNK_SHIFT, chunkKey } from "../../terrain/chunk.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import { readMover } from "../../terrain/walk/mover.ts";
import { NavAgent, type NavPosition } from "../../terrain/walk/nav-agent.ts";
import { entranceOf, findIslands } from "../maps/islands.ts";
import { explainUnwalkable } from "../maps/walkable.ts";

/** Where a sandbox puts its creatures and its players. */
export interface SpawnArea {
  /** Square metres. */
  area: number;
  entrance: Point;
  anywhere(random: Random): Point;
}

/** Metres round a generated world's first town that are peopled, at the least. */
const COUNTRY_RADIUS = 260;
const SQUARE_METRES_EACH = 30;
/** Cells a side. */
const FLOODED_CELLS = 512;
/** Metres a side. */
const SMALLEST_RANGE = 12;
const MOST_HOMES = 100_000;

/** The middle of the chunk that holds most of the area, which is where there is most to see. */
function heartOf(count: number, floorAt: (index: number) => Position): Position {
  const keyOf = ({ x, y }: Point): number => chunkKey(Math.floor(x) >> CHUNK_SHIFT, Math.floor(y) >> CHUNK_SHIFT);
  const chunks = new Map<number, Position[]>();
  const middle = { x: 0, y: 0 };
  // A sample is enough. The step is odd, so that it does not keep to a few columns.
  const step = Math.floor(count / 50_000) | 1;
  for (let index = 0; index < count; index += step) {
    const floor = floorAt(index);
    const floors = chunks.get(keyOf(floor)) ?? [];
    floors.push(floor);
    chunks.set(keyOf(floor), floors);
    middle.x += (floor.x * step) / count;
    middle.y += (floor.y * step) / count;
  }
  const appeal = (floors: Position[]): number => floors.length * step - distance(floors[0], middle);
  const best = [...chunks.values()].reduce((a, b) => (appeal(b) > appeal(a) ? b : a));
  const few = best.filter((_, i) => i % (Math.floor(best.length / 2048) | 1) === 0 || best.length <= 4096);
  const spread = (floor: Position): number => few.reduce((sum, other) => sum + distance(floor, other), 0);
  return few.map((floor) => ({ floor, sum: spread(floor) })).reduce((a, b) => (b.sum < a.sum ? b : a)).floor;
}

/** Of a level with fine cells, the part round its first spawn or its middle: to flood it all would slow every start. */
function cellsToFlood({ store, cellSize }: Terrain, spawns: readonly Point[]): Box {
  const { bounds } = store;
  if (cellSize === 1) return bounds;
  const span = (start: number, size: number, metres: number | undefined): [number, number] => {
    const length = Math.min(size, FLOODED_CELLS);
    const middle = metres === undefined ? start + (size >> 1) : store.cellOf(metres);
    return [clamp(middle - (length >> 1), start, start + size - length), length];
  };
  const [[x, width], [y, height]] = [
    span(bounds.x, bounds.width, spawns[0]?.x),
    span(bounds.y, bounds.height, spawns[0]?.y),
  ];
  return { x, y, width, height };
}

/** Where a creature's spawn puts it: within its outline, or a few steps from its point. */
function rangeOf({ points }: MapObject): Box {
  const { x, y, width, height } = boxRound(points);
  const margin = Math.max(0, (SMALLEST_RANGE - Math.max(width, height)) / 2);
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

/**
 * All that can be reached from the author's spawn for players, or without one the largest area in which everyone can
 * reach everyone. Creatures live round the other spawns in it, or without those all over it.
 */
export function areaToPlay(map: LoadedMap, progress: (share: number) => void): SpawnArea & { notes: string[] } {
  const { terrain, entrances, spawns } = map;
  const agent = new NavAgent(terrain, readMover());
  const { walk, cellSize } = agent;
  const seed = entranceOf(agent, entrances);
  let { main, isIsland } = findIslands(walk, progress, cellsToFlood(terrain, entrances), seed);
  if (!main && cellSize < 1) ({ main, isIsland } = findIslands(walk, progress));
  if (!main) {
    const message =
      explainUnwalkable(map, 0)[0] ?? "Nothing on this map can be walked on. `wayfare inspect` shows what blocks.";
    throw new WayfareError("no-open-ground", message);
  }
  const belongs = (x: number, y: number, layer: number): boolean => walk.isOpen(x, y, layer) && !isIsland(x, y, layer);
  const nodes = new Int32Array(3 * main.cells);
  const { x: left, y: top, width, height } = scaleBox(main.box, agent.cellsPerMetre);
  for (let y = top, filled = 0; y < top + height; y++) {
    for (let x = left; x < left + width; x++) {
      for (let layer = 0; layer < walk.layersAt(x, y); layer++) {
        if (belongs(x, y, layer)) nodes.set([x, y, layer], 3 * filled++);
      }
    }
  }
  const placeOf = ({ x, y, layer }: NavPosition): Position => ({ x, y, z: agent.levelAt(x, y, layer) });
  const floorAt = (index: number): Position => {
    const [x, y, layer] = nodes.subarray(3 * index, 3 * index + 3);
    return placeOf({ x: agent.centreOf(x), y: agent.centreOf(y), layer });
  };
  const { cells } = main;
  const ranges = spawns.filter((spawn) => !entrances.includes(spawn)).map(rangeOf);
  const homes: number[] = [];
  const step = Math.floor(cells / MOST_HOMES) | 1;
  for (let index = 0; ranges.length > 0 && index < cells; index += step) {
    const [x, y] = [agent.centreOf(nodes[3 * index]), agent.centreOf(nodes[3 * index + 1])];
    if (ranges.some((range) => contains(range, x, y))) homes.push(index);
  }
  const isLost = entrances.length > 0 && !seed;
  return {
    area: (homes.length * step || cells) * cellSize * cellSize,
    entrance: seed
      ? placeOf({ x: agent.centreOf(seed[0]), y: agent.centreOf(seed[1]), layer: seed[2] })
      : heartOf(cells, floorAt),
    anywhere: (random) => floorAt(homes.length > 0 ? homes[random.below(homes.length)] : random.below(cells)),
    notes: [
      ...(isLost ? ["There is no open ground at the players' spawn, so they start elsewhere."] : []),
      ...explainUnwalkable(map, cells),
    ],
  };
}

/** The dry, open ground round a town, with room for `creatures`. A generated world is too large to flood. */
export function countryRound(terrain: Terrain, town: Point, creatures: number): SpawnArea {
  const radius = Math.max(COUNTRY_RADIUS, Math.sqrt(creatures * SQUARE_METRES_EACH) / 2);
  const anywhere = (random: Random): Point => {
    for (;;) {
      // Denser towards the middle, where the player is.
      const near = (middle: number): number => Math.floor(middle + radius * (random.next() - random.next())) + 0.5;
      const [x, y] = [near(town.x), near(town.y)];
      const { blocked, water } = terrain.cellAt(x, y);
      if (!blocked && water === 0) return { x, y };
    }
  };
  return { area: 4 * radius * radius, entrance: { x: town.x, y: town.y }, anywhere };
}
