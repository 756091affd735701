import { WayfareError } from "../../base/errors.ts";
import { type Box, clamp, distance, type Point, type Position, scaleBox } from "../../base/point.ts";
import type { Random } from "../../base/random.ts";
import { CHUNK_SHIFT, chunkKey } from "../../terrain/chunk.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import { readMover } from "../../terrain/walk/mover.ts";
import { NavAgent, type NavPosition } from "../../terrain/walk/nav-agent.ts";
import { findIslands, type Seed } from "../maps/islands.ts";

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
/** Metres from a marker within which there must be room to stand. */
const SPAWN_REACH = 4;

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

/**
 * The largest area of a map in which everyone can reach everyone. Players enter at the first of `spawns` in it. In a mesh,
 * whose largest area may well be a roof, it is the one round the first spawn.
 */
export function largestArea(terrain: Terrain, spawns: readonly Point[], progress: (share: number) => void): SpawnArea {
  const agent = new NavAgent(terrain, readMover());
  const { walk, cellSize } = agent;
  const start = spawns[0]?.z === undefined ? undefined : agent.nearestFreeSpot(spawns[0], SPAWN_REACH);
  const seed = start && ([agent.nodeOf(start.x), agent.nodeOf(start.y), start.layer] as Seed);
  let { main, isIsland } = findIslands(walk, progress, cellsToFlood(terrain, spawns), seed);
  if (!main && cellSize < 1) ({ main, isIsland } = findIslands(walk, progress));
  if (!main) {
    const message = "Nothing on this map can be walked on. `wayfare inspect` shows which rule blocks what.";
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
  const marked = spawns
    .map(({ x, y }) => ({ x: agent.nodeOf(x), y: agent.nodeOf(y) }))
    .find(({ x, y }) => belongs(x, y, 0));
  const entrance = start ? placeOf(start) : marked && { x: agent.centreOf(marked.x), y: agent.centreOf(marked.y) };
  const { cells } = main;
  return {
    area: cells * cellSize * cellSize,
    entrance: entrance ?? heartOf(cells, floorAt),
    anywhere: (random) => floorAt(random.below(cells)),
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
