import { contains, distance, type Point, scaleBox } from "../../base/point.ts";
import { BLOCKED, GROUND, readFloor } from "../../terrain/cell.ts";
import { CHUNK_COLUMNS, CHUNK_SHIFT, Chunk, chunkKey, columnOf } from "../../terrain/chunk.ts";
import { Terrain } from "../../terrain/terrain.ts";
import type { Mover } from "../../terrain/walk/mover.ts";
import { findPath } from "../query/find-path.ts";
import { BoundedCache } from "../roads/bounded-cache.ts";
import { forEachSquare } from "../roads/squares.ts";
import {
  ANYWHERE,
  CLOSED,
  type MapSurvey,
  type PortalTarget,
  type SurveyedChunk,
  UNSURVEYED,
  WALL_BITS,
} from "./survey.ts";

/** Cells within which a point in a wall is moved to open ground, as a zone moves whoever arrives there. */
const NEAREST_REACH = 256;
const TRACE_NODES = 200_000;
const TRACES_KEPT = 128;
const WALL_MASK = (1 << WALL_BITS) - 1;
/** By a run's wall bits. */
const WALLED = ([[], ["east"], ["south"], ["east", "south"]] as const).map((walls) => readFloor({ walls }).traits);

/** A point, and the room that it is in. */
export interface RoomSpot {
  readonly at: Point;
  readonly room: number;
}

/** Where a traveller arrives, with all that a search reads there kept together. */
export interface Landing extends RoomSpot {
  readonly map: SurveyedMap;
  readonly x: number;
  readonly y: number;
  /** Those that it leads to, as indexes into the survey's. */
  readonly doors: readonly number[];
}

/** What a room leads to without a portal. */
interface Reach {
  readonly rooms: ReadonlySet<number>;
  /** Indexes into the survey's doors. */
  readonly doors: readonly number[];
}

function valueAt(chunk: SurveyedChunk | undefined, column: number): number {
  if (!chunk) return CLOSED << WALL_BITS;
  const { runs } = chunk;
  let run = 0;
  for (let end = runs[0]; end <= column; end += runs[run]) run += 2;
  return runs[run + 1];
}

/** Answers questions about a map from its survey alone. */
export class SurveyedMap {
  readonly name: string;
  readonly survey: MapSurvey;
  /** The x and y of each door. */
  readonly doorPoints: readonly number[];
  /** The last search that came here, and the least that it has paid for each door. Searches never pause, so one set serves all. */
  searchedBy: symbol | undefined = undefined;
  readonly doorCosts: number[];
  /** Where each door led when `exitOf` was last asked. */
  readonly exits: (Landing | undefined)[];
  private readonly chunks: Map<number, SurveyedChunk>;
  private readonly areas: Map<string, Point>;
  private readonly dropsFrom = new Map<number, number[]>();
  private readonly reaches = new Map<number, Reach>();
  private readonly landings = new WeakMap<PortalTarget, Landing | null>();
  private readonly traces = new BoundedCache<string, Point[]>(TRACES_KEPT);

  constructor(name: string, survey: MapSurvey) {
    this.name = name;
    this.survey = survey;
    this.doorPoints = survey.doors.flatMap(({ at }) => [at.x, at.y]);
    this.doorCosts = survey.doors.map(() => Infinity);
    this.exits = survey.doors.map(() => undefined);
    this.chunks = new Map(survey.chunks.map((chunk) => [chunkKey(chunk.x, chunk.y), chunk]));
    // Of areas with one name, the first counts.
    this.areas = new Map([...survey.areas].reverse());
    for (let i = 0; i < survey.drops.length; i += 2) {
      const below = this.dropsFrom.get(survey.drops[i]) ?? [];
      this.dropsFrom.set(survey.drops[i], below);
      below.push(survey.drops[i + 1]);
    }
  }

  /** The rooms that a point may mean, the lowest first: one at most, unless it lacks a `z` where there are several floors. */
  roomsAt({ x, y, z }: Point): number[] {
    const { bounds, offset, cellSize } = this.survey;
    if (!contains(bounds, x, y)) return [];
    const [nodeX, nodeY] = [Math.floor(x / cellSize - offset), Math.floor(y / cellSize - offset)];
    const chunk = this.chunks.get(chunkKey(nodeX >> CHUNK_SHIFT, nodeY >> CHUNK_SHIFT));
    if (!chunk) return contains(bounds, nodeX * cellSize, nodeY * cellSize) ? [UNSURVEYED] : [];
    const { floors } = chunk;
    const column = columnOf(nodeX, nodeY);
    const lowest = valueAt(chunk, column) >> WALL_BITS;
    if (lowest === CLOSED) return [];
    const storeys: { level: number; room: number }[] = [];
    for (let i = 0; i < floors.length; i += 3)
      if (floors[i] === column) storeys.unshift({ level: floors[i + 1], room: floors[i + 2] });
    if (storeys.length === 0) return [lowest];
    if (z !== undefined) storeys.sort((a, b) => Math.abs(a.level - z) - Math.abs(b.level - z)).length = 1;
    return storeys.map(({ room }) => room).filter((room) => room !== CLOSED);
  }

  /** The point itself, or else the nearest middle of a node, in a room that is accepted. */
  nearestIn(point: Point, accept: (room: number) => boolean): RoomSpot | undefined {
    const own = this.roomsAt(point).find(accept);
    if (own !== undefined) return { at: point, room: own };
    const { offset, bounds, cellSize } = this.survey;
    const [x, y] = [point.x, point.y].map((metres) => Math.floor(metres / cellSize - offset) + 0.5 + offset);
    const rings = Math.min(NEAREST_REACH, Math.max(bounds.width, bounds.height) / cellSize);
    let best: RoomSpot | undefined;
    let bestGap = Infinity;
    for (let ring = 0; ring <= rings && (ring - 1) * cellSize < bestGap; ring++) {
      for (let dy = -ring; dy <= ring; dy++) {
        for (let dx = -ring; dx <= ring; dx += Math.abs(dy) === ring ? 1 : 2 * ring) {
          const at = { x: (x + dx) * cellSize, y: (y + dy) * cellSize };
          const room = distance(at, point) < bestGap ? this.roomsAt(at).find(accept) : undefined;
          if (room !== undefined) [best, bestGap] = [{ at, room }, distance(at, point)];
        }
      }
    }
    return best;
  }

  /** Where one arrives who is sent to a place on this map. Undefined if the map would refuse them. */
  landingAt(place: PortalTarget): Landing | undefined {
    let landing = this.landings.get(place);
    if (landing === undefined) {
      const spot = this.findLanding(place);
      landing = spot
        ? { at: spot.at, room: spot.room, map: this, x: spot.at.x, y: spot.at.y, doors: this.doorsFrom(spot.room) }
        : null;
      this.landings.set(place, landing);
    }
    return landing ?? undefined;
  }

  /** Where a door leads, or the name of its map if that is not known. */
  exitOf(
    door: number,
    mapNamed: (name: string) => SurveyedMap | undefined,
    search: symbol,
  ): Landing | string | undefined {
    const kept = this.exits[door];
    // A map that the search has come to is the current one of its name.
    if (kept && (kept.map.searchedBy === search || mapNamed(kept.map.name) === kept.map)) return kept;
    const { to } = this.survey.doors[door];
    const beyond = mapNamed(to.map);
    this.exits[door] = beyond?.landingAt(to);
    return this.exits[door] ?? (beyond ? undefined : to.map);
  }

  doorsFrom(room: number): readonly number[] {
    return this.reachOf(room).doors;
  }

  leads(from: number, to: number): boolean {
    return from === to || from === ANYWHERE || to === ANYWHERE || this.reachOf(from).rooms.has(to);
  }

  /** The way over the surveyed ground, which knows no costs, floors or leaps. Failing that, a straight line. */
  trace(from: RoomSpot, to: RoomSpot, movement: Mover["movement"]): Point[] {
    const ends = [from, to].map(({ at: { x, y } }) => ({ x, y }));
    if (from.room <= UNSURVEYED || to.room <= UNSURVEYED) return ends;
    const key = `${movement} ${JSON.stringify(ends)}`;
    const way = this.traces.get(key) ?? this.search(ends, movement);
    this.traces.set(key, way);
    return way;
  }

  private search(ends: Point[], movement: Mover["movement"]): Point[] {
    const { offset, cellSize } = this.survey;
    const bounds = scaleBox(this.survey.bounds, 1 / cellSize);
    const [from, to] = ends.map(({ x, y }) => ({ x: x / cellSize - offset, y: y / cellSize - offset }));
    if (movement === "free" && this.isPlainBetween(from, to)) return ends;
    const terrain = Terrain.fromSource({ bounds, cheapestCost: 1, makeChunk: (x, y) => this.makeChunk(x, y) });
    const { status, points } = findPath(terrain, from, to, { mover: { movement }, maxNodes: TRACE_NODES });
    const corners = points.slice(1, -1).map(({ x, y }) => ({ x: (x + offset) * cellSize, y: (y + offset) * cellSize }));
    return status === "found" ? [ends[0], ...corners, ends[1]] : ends;
  }

  /** Whether the line between two points, in cells, meets no wall of any sort. */
  private isPlainBetween(from: Point, to: Point): boolean {
    let plain = true;
    forEachSquare([from.x, from.y, to.x, to.y], 0, 1, 0, (x, y) => {
      const value = plain ? valueAt(this.chunks.get(chunkKey(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT)), columnOf(x, y)) : -1;
      plain = value >= 0 && (value & WALL_MASK) === 0;
    });
    return plain;
  }

  private makeChunk(chunkX: number, chunkY: number): Chunk {
    const runs = this.chunks.get(chunkKey(chunkX, chunkY))?.runs ?? [CHUNK_COLUMNS, CLOSED << WALL_BITS];
    const chunk = new Chunk();
    for (let run = 0, column = 0; run < runs.length; column += runs[run], run += 2) {
      const traits = runs[run + 1] >> WALL_BITS === CLOSED ? BLOCKED : WALLED[runs[run + 1] & WALL_MASK];
      chunk.setLowest(column, GROUND.height, GROUND.water, traits);
      chunk.traitIndexes.fill(chunk.traitIndexes[column], column, column + runs[run]);
    }
    return chunk;
  }

  private findLanding({ x, y, z, area }: PortalTarget): RoomSpot | undefined {
    const { bounds, entrance, provisional } = this.survey;
    const named = area === undefined ? entrance : this.areas.get(area);
    const at = x === undefined || y === undefined ? named : { x, y, z };
    if (at) return contains(bounds, at.x, at.y) ? this.nearestIn(at, () => true) : undefined;
    const middle = { x: bounds.x + bounds.width / 2, y: bounds.y + bounds.height / 2 };
    return area === undefined || provisional ? { at: middle, room: ANYWHERE } : undefined;
  }

  private reachOf(room: number): Reach {
    let reach = this.reaches.get(room);
    if (!reach) {
      const rooms = new Set([room, ANYWHERE]);
      for (const above of rooms) for (const below of this.dropsFrom.get(above) ?? []) rooms.add(below);
      const doors = this.survey.doors.flatMap((door, i) => (room === ANYWHERE || rooms.has(door.room) ? i : []));
      reach = { rooms, doors };
      this.reaches.set(room, reach);
    }
    return reach;
  }
}
