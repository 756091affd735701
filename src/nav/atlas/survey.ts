// What is learnt of one map for one class of mover: its rooms, which of them lead to which, and the doors in each.
import { type Box, type Point, type Position, scaleBox } from "../../base/point.ts";
import { boxAround, type Shape } from "../../base/shapes.ts";
import {
  CHUNK_COLUMNS,
  CHUNK_MASK,
  CHUNK_SHIFT,
  CHUNK_SIZE,
  chunkKey,
  chunkXOf,
  chunkYOf,
} from "../../terrain/chunk.ts";
import type { NavAgent } from "../../terrain/walk/nav-agent.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { Budget, Sliced } from "../budget.ts";
import { BOTH_WAYS, OUT, type Region } from "../index/districts.ts";
import { RegionGraph } from "../index/region-graph.ts";
import { type Doorway, spotsIn } from "./doorway.ts";

/** The "room" of a cell where the mover cannot stand. */
export const CLOSED = -1;
/** The room of all ground that was not looked at, and of whatever is joined to that. It is taken to be all of a piece. */
export const UNSURVEYED = 0;
/** Stands for a place on the map that is not known. It leads to every room, and every room to it. */
export const ANYWHERE = -2;
/** Bits of a run's value, below its room: no step can be taken to or from the next cell to the east, or to the south. */
const EAST_WALL = 1;
const SOUTH_WALL = 2;
export const WALL_BITS = 2;

/** A map of up to so many chunks is surveyed whole. One with roads is likely to be generated, which is slow. */
const MOST_CHUNKS = 4096;
const MOST_CHUNKS_WITH_ROADS = 256;
/** On a larger map, the chunks to each side of a portal that are surveyed. */
const ROUND_A_PORTAL = 2;
const WORK_PER_CHUNK = 2048;

/** Where a portal leads: to a point, to a named area, or else to the map's entrance. */
export interface PortalTarget extends Partial<Point> {
  map: string;
  instance?: string;
  area?: string;
}

export interface PortalArea extends Doorway {
  readonly to: PortalTarget;
  /** Those that it takes. Undefined for all. */
  readonly kinds: readonly string[] | undefined;
}

/** A portal as it is entered from one room. */
export interface Door {
  /** Undefined for one that is only known to be somewhere on the map. */
  shape?: Shape;
  at: Point;
  room: number;
  to: PortalTarget;
  kinds?: readonly string[];
}

export interface SurveyedChunk {
  x: number;
  y: number;
  /** Pairs of a count of columns and their value: a room, shifted left past the wall bits. */
  runs: number[];
  /** For each floor of the columns that have several: the column, the floor's level in metres, and its room. */
  floors: number[];
}

/** Plain data. A room is a part of the map in which the mover can go anywhere and back. */
export interface MapSurvey {
  /** Both in metres. */
  bounds: Box;
  cellSize: number;
  /** Cells by which the mover's nodes lie off the cells. */
  offset: number;
  chunks: SurveyedChunk[];
  /** Pairs of rooms, where the first leads to the second and not back. */
  drops: number[];
  doors: Door[];
  /** Where those arrive who name an area. */
  areas: [name: string, at: Point][];
  entrance?: Point;
  /** Set where it is not of the zone that a traveller will find, so that any room may turn out to lead to any other. */
  provisional?: boolean;
}

export interface SurveyRequest {
  /** Its terrain must not change meanwhile. */
  agent: NavAgent;
  portals: readonly PortalArea[];
  /** Travellers on such a map must find its edits out for themselves, so edited chunks are left out. */
  hasRoads: boolean;
  /** Leaves out all the ground. */
  blind?: boolean;
}

/** Whether an edit may have changed where the mover can stand in the square of `side` cells from a point. */
export function isEditedAt({ walk: { store, footprint } }: NavAgent, { x, y }: Point, side = 1): boolean {
  const size = side + 2 * footprint;
  return (
    store.editsIn({ x: store.cellOf(x) - footprint, y: store.cellOf(y) - footprint, width: size, height: size })
      .length > 0
  );
}

/** The box is in cells. */
function chunksUnder({ x, y, width, height }: Box, border: number): Box {
  const [left, top] = [(x >> CHUNK_SHIFT) - border, (y >> CHUNK_SHIFT) - border];
  const [right, bottom] = [(Math.ceil(x + width) - 1) >> CHUNK_SHIFT, (Math.ceil(y + height) - 1) >> CHUNK_SHIFT];
  return { x: left, y: top, width: right + border + 1 - left, height: bottom + border + 1 - top };
}

function chooseChunks({ agent, portals, hasRoads, blind }: SurveyRequest): Set<number> {
  const whole = chunksUnder(agent.walk.bounds, 0);
  const most = hasRoads ? MOST_CHUNKS_WITH_ROADS : MOST_CHUNKS;
  const boxes =
    whole.width * whole.height <= most
      ? [whole]
      : portals.map(({ shape }) => chunksUnder(scaleBox(boxAround(shape), agent.cellsPerMetre), ROUND_A_PORTAL));
  const keys = new Set<number>();
  for (const box of blind ? [] : boxes) {
    for (let y = box.y; y < box.y + box.height; y++)
      for (let x = box.x; x < box.x + box.width && keys.size < most; x++) keys.add(chunkKey(x, y));
  }
  const isEdited = (key: number): boolean =>
    isEditedAt(
      agent,
      { x: chunkXOf(key) * CHUNK_SIZE * agent.cellSize, y: chunkYOf(key) * CHUNK_SIZE * agent.cellSize },
      CHUNK_SIZE,
    );
  return hasRoads ? new Set([...keys].filter((key) => !isEdited(key))) : keys;
}

/** Numbers the rooms that the regions of some chunks make up. */
class Rooms {
  readonly drops: number[] = [];
  private readonly graph: RegionGraph;
  private readonly keys: ReadonlySet<number>;
  private readonly budget: Budget;
  private readonly ofRegion = new Map<Region, number>();

  constructor(agent: NavAgent, keys: ReadonlySet<number>, budget: Budget) {
    this.graph = new RegionGraph(agent.walk);
    this.keys = keys;
    this.budget = budget;
  }

  *find(): Sliced<void> {
    const { graph, budget, ofRegion } = this;
    const oneWay: [Region, Region][] = [];
    let count = 0;
    for (const key of this.keys) {
      for (const first of graph.explore(chunkXOf(key), chunkYOf(key), budget)) {
        if (ofRegion.has(first)) continue;
        const members = new Set([first]);
        let leaks = false;
        for (const region of members) {
          graph.explore(region.chunkX, region.chunkY, budget);
          for (const [other, ways] of region.links) {
            if (!this.keys.has(chunkKey(other.chunkX, other.chunkY))) leaks = true;
            else if (ways === BOTH_WAYS) members.add(other);
            else if (ways === OUT) oneWay.push([region, other]);
          }
          if (budget.charge(1)) yield;
        }
        const room = leaks ? UNSURVEYED : ++count;
        for (const region of members) ofRegion.set(region, room);
      }
      if (budget.charge(WORK_PER_CHUNK)) yield;
    }
    const pairs = new Map(
      oneWay.map((ends) => ends.map((end) => ofRegion.get(end) as number)).map((pair) => [pair.join(), pair]),
    );
    for (const [from, to] of pairs.values()) if (from !== to) this.drops.push(from, to);
  }

  /** Of an open node. */
  at(x: number, y: number, layer: number): number {
    if (!this.keys.has(chunkKey(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT))) return UNSURVEYED;
    return this.ofRegion.get(this.graph.regionAt({ x, y, layer }, this.budget) as Region) as number;
  }
}

function drawChunk({ walk }: NavAgent, rooms: Rooms, key: number): SurveyedChunk {
  const drawn: SurveyedChunk = { x: chunkXOf(key), y: chunkYOf(key), runs: [], floors: [] };
  const { runs, floors } = drawn;
  for (let column = 0; column < CHUNK_COLUMNS; column++) {
    const x = drawn.x * CHUNK_SIZE + (column & CHUNK_MASK);
    const y = drawn.y * CHUNK_SIZE + (column >> CHUNK_SHIFT);
    const layers = walk.layersAt(x, y);
    let lowest = CLOSED;
    for (let layer = layers - 1; layer >= 0; layer--) {
      const room = walk.isOpen(x, y, layer) ? rooms.at(x, y, layer) : CLOSED;
      if (room !== CLOSED) lowest = room;
      if (layers > 1) floors.push(column, walk.levelAt(x, y, layer), room);
    }
    let value = lowest << WALL_BITS;
    if (lowest !== CLOSED && layers === 1) {
      if (walk.joinedLayer(x, y, 0, 0) === NO_LAYER && walk.isOpen(x + 1, y, 0)) value |= EAST_WALL;
      if (walk.joinedLayer(x, y, 0, 1) === NO_LAYER && walk.isOpen(x, y + 1, 0)) value |= SOUTH_WALL;
    }
    if (runs.at(-1) === value) runs[runs.length - 2]++;
    else runs.push(1, value);
  }
  return drawn;
}

/** All of a survey but the places where travellers arrive. */
export function* surveyGround(request: SurveyRequest, budget: Budget): Sliced<Omit<MapSurvey, "areas">> {
  const { agent, portals } = request;
  const keys = chooseChunks(request);
  const rooms = new Rooms(agent, keys, budget);
  yield* rooms.find();
  const chunks: SurveyedChunk[] = [];
  for (const key of keys) {
    chunks.push(drawChunk(agent, rooms, key));
    if (budget.charge(WORK_PER_CHUNK)) yield;
  }
  const doors: Door[] = [];
  for (const portal of portals) {
    const spots = spotsIn(agent, portal);
    const byRoom = new Map<number, Position>();
    for (const { x, y, z, layer } of spots) {
      const room = rooms.at(agent.nodeOf(x), agent.nodeOf(y), layer);
      if (!byRoom.has(room)) byRoom.set(room, { x, y, z });
    }
    for (const [room, at] of byRoom) doors.push({ shape: portal.shape, at, room, to: portal.to, kinds: portal.kinds });
    if (budget.charge(8 * spots.length)) yield;
  }
  return {
    bounds: scaleBox(agent.walk.bounds, agent.cellSize),
    cellSize: agent.cellSize,
    offset: agent.walk.offset,
    chunks,
    drops: rooms.drops,
    doors,
  };
}
