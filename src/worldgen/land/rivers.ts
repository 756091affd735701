import { clamp, distance, distanceToSegment, type Point } from "../../base/point.ts";
import type { Random } from "../../base/random.ts";
import { forEachSquare } from "../../nav/roads/squares.ts";
import { chunkKey } from "../../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import { curve, midpoint } from "../curves.ts";
import type { Drainage } from "./drainage.ts";
import type { Land } from "./land.ts";
import { ease, fractalNoise } from "./noise.ts";

/** Metres a side of the squares by which reaches are filed: a whole number of chunks. */
export const RIVER_SQUARE = 128;
/** Metres beyond the water's edge within which a river shapes the ground. */
export const VALLEY_REACH = 56;
/** Metres beyond the water's edge from which a valley that has not yet met the ground steepens into a gorge. */
const GORGE_RIM = 40;
const BANK_HEIGHT = 1.6;
const DEPTH = 3;
const BED_SLOPE = 0.9;
const NARROWEST = 4.5;
const WIDEST = 22;
const REACH_LENGTH = 24;
const NO_REACHES: readonly RiverReach[] = [];

interface Station extends Point {
  /** Metres: the water's surface. */
  level: number;
}

/** A straight piece of river, flowing from a to b. */
export interface RiverReach {
  readonly a: Station;
  readonly b: Station;
  readonly halfWidth: number;
  next: RiverReach | undefined;
  /** Metres from the farthest spring. */
  fromSpring: number;
  /** Whether the ground near it may be too steep to walk. */
  gorge: boolean;
}

export function gapTo({ a, b }: RiverReach, x: number, y: number): number {
  return distanceToSegment(x, y, a.x, a.y, b.x, b.y);
}

export function levelBeside({ a, b }: RiverReach, x: number, y: number): number {
  const dx = b.x - a.x;
  const dy = b.y - a.y;
  return a.level + (b.level - a.level) * clamp(((x - a.x) * dx + (y - a.y) * dy) / (dx * dx + dy * dy), 0, 1);
}

/** Metres of water, or 0 or less on the bank. */
export function depthIn(reach: RiverReach, x: number, y: number): number {
  return Math.min(DEPTH, BED_SLOPE * (reach.halfWidth - gapTo(reach, x, y)));
}

/** The most that the ground may rise over the water, some metres from its edge. */
function valleySide(metres: number): number {
  return metres * (0.3 + 0.003 * metres);
}

/** The height that is left of `top` once the reaches have cut their valleys. */
export function cutValleys(top: number, reaches: readonly RiverReach[], x: number, y: number): number {
  let height = top;
  for (const reach of reaches) {
    const inland = Math.max(0, gapTo(reach, x, y) - reach.halfWidth);
    if (inland >= VALLEY_REACH) continue;
    const cut = top - levelBeside(reach, x, y) - valleySide(inland);
    if (cut > 0) height = Math.min(height, top - cut * ease(inland, VALLEY_REACH, GORGE_RIM));
  }
  return height;
}

/** The point `metres` to the right of a reach's middle, looking downstream; negative is to the left. */
export function besideReach({ a, b }: RiverReach, metres: number): Point {
  const scale = metres / distance(a, b);
  return { x: (a.x + b.x) / 2 - (b.y - a.y) * scale, y: (a.y + b.y) / 2 + (b.x - a.x) * scale };
}

/** Lays a winding line of reaches through every dry tile that drains enough others. Upstream tiles come first. */
function traceReaches(land: Land, { order, downstream, catchment, wet }: Drainage, random: Random): RiverReach[] {
  const { grid } = land;
  const least = 30 + 0.45 * grid.side;
  const tiles = [...order.filter((tile) => catchment[tile] >= least && !wet[tile])].reverse();
  const mainSource = new Map<number, number>();
  for (const tile of order.filter((tile) => catchment[tile] >= least)) {
    const rival = mainSource.get(downstream[tile]);
    if (rival === undefined || catchment[tile] > catchment[rival]) mainSource.set(downstream[tile], tile);
  }
  const centre = (tile: number): Point => ({ x: grid.xOf(tile), y: grid.yOf(tile) });
  const widening = 0.7 + grid.tile / 100;
  const pieces = 2 * Math.ceil(grid.tile / REACH_LENGTH / 2);
  const [swayX, swayY] = [fractalNoise(random, 2.4 * grid.tile, 2), fractalNoise(random, 2.4 * grid.tile, 2)];
  const sway = 0.1 * grid.tile + 0.0009 * grid.tile * grid.tile;
  const station = ({ x, y }: Point): Station => ({ x: x + sway * swayX(x, y), y: y + sway * swayY(x, y), level: 0 });

  // From the sea upwards, so that each tile's line can end on a station of the line below it.
  const lines = new Map<number, RiverReach[]>();
  for (const tile of tiles.toReversed()) {
    const [here, below] = [centre(tile), centre(downstream[tile])];
    const source = mainSource.get(tile);
    const start = source === undefined ? here : midpoint(centre(source), here);
    const points = curve(start, here, midpoint(here, below), pieces);
    if (source !== undefined && wet[source]) points.unshift(centre(source));
    if (wet[downstream[tile]]) points.push(below);
    const stations = points.map(station);
    if (wet[downstream[tile]]) stations.push(...intoOpenWater(land, stations[stations.length - 1]));
    if (source !== undefined && wet[source]) stations.unshift(...intoOpenWater(land, stations[0]));
    const carriesOn = mainSource.get(downstream[tile]) === tile;
    const lineBelow = lines.get(downstream[tile]);
    const joined = lineBelow?.[carriesOn ? 0 : lineBelow.length >> 1];
    if (joined) stations.splice(stations.length - (carriesOn ? 1 : 0), 1, joined.a);
    const halfWidth = Math.min(WIDEST, NARROWEST + widening * (Math.sqrt(catchment[tile] / least) - 1));
    const line: RiverReach[] = stations
      .slice(1)
      .map((b, i) => ({ a: stations[i], b, halfWidth, next: joined, fromSpring: 0, gorge: false }));
    for (let i = 1; i < line.length; i++) line[i - 1].next = line[i];
    lines.set(tile, line);
  }
  return tiles.flatMap((tile) => lines.get(tile) ?? []).filter(({ a, b }) => distance(a, b) > 0);
}

/** A ragged shore can lie past the middle of the first wet tile. A river that ends there is carried on to the water. */
function intoOpenWater(land: Land, end: Point): Station[] {
  const isOpen = ({ x, y }: Point): boolean => land.shoreAt(x, y) > 0.3;
  for (let tiles = 0.25; tiles <= 2 && !isOpen(end); tiles += 0.25) {
    const metres = tiles * land.grid.tile;
    const round = DIRECTION_X.map((dx, i) => ({
      x: end.x + dx * metres,
      y: end.y + DIRECTION_Y[i] * metres,
      level: 0,
    }));
    const open = round.find(isOpen);
    if (open) return [open];
  }
  return [];
}

/** Sets the water just under its banks, never rising downstream and never below what it runs into. */
function settleLevels(land: Land, reaches: readonly RiverReach[]): void {
  const topBeside = (reach: RiverReach, metres: number): number => {
    const { x, y } = besideReach(reach, metres);
    return land.topAt(x, y);
  };
  for (const { a, b } of reaches) a.level = b.level = Infinity;
  for (const reach of reaches) {
    const { a, b, halfWidth } = reach;
    const banks = Math.min(topBeside(reach, halfWidth + 2), topBeside(reach, -halfWidth - 2));
    const drop = BANK_HEIGHT * clamp(-land.shoreAt(a.x, a.y), 0, 1);
    a.level = Math.min(a.level, land.topAt(a.x, a.y) - drop, banks - drop);
    b.level = reach.next ? Math.min(b.level, a.level) : land.topAt(b.x, b.y, 0);
  }
  for (const { a, b } of reaches.toReversed()) a.level = Math.max(a.level, b.level);
  for (const reach of reaches) {
    const { a, b, halfWidth } = reach;
    const rim = Math.max(topBeside(reach, halfWidth + VALLEY_REACH), topBeside(reach, -halfWidth - VALLEY_REACH));
    reach.gorge = rim - b.level > valleySide(GORGE_RIM) || a.level - b.level > 0.2 * distance(a, b);
  }
}

export class Rivers {
  readonly reaches: readonly RiverReach[];
  private readonly land: Land;
  private readonly bySquare = new Map<number, RiverReach[]>();

  constructor(land: Land, drainage: Drainage, random: Random) {
    this.land = land;
    this.reaches = traceReaches(land, drainage, random);
    settleLevels(land, this.reaches);
    for (const reach of this.reaches) {
      const { a, b, halfWidth, next } = reach;
      if (next) next.fromSpring = Math.max(next.fromSpring, reach.fromSpring + distance(a, b));
      forEachSquare([a.x, a.y, b.x, b.y], 0, RIVER_SQUARE, halfWidth + VALLEY_REACH + 8, (column, row) => {
        const filed = this.bySquare.get(chunkKey(column, row));
        if (filed) filed.push(reach);
        else this.bySquare.set(chunkKey(column, row), [reach]);
      });
    }
  }

  /** Every reach whose valley comes within 8 m of a square. */
  inSquare(column: number, row: number): readonly RiverReach[] {
    return this.bySquare.get(chunkKey(column, row)) ?? NO_REACHES;
  }

  near(x: number, y: number): readonly RiverReach[] {
    return this.inSquare(Math.floor(x / RIVER_SQUARE), Math.floor(y / RIVER_SQUARE));
  }

  /** Every reach that passes within `metres` of a point, and some others. Some are listed twice. */
  within(x: number, y: number, metres: number): RiverReach[] {
    const reaches: RiverReach[] = [];
    const beyondFiled = Math.max(0, metres - VALLEY_REACH);
    forEachSquare([x, y, x, y], 0, RIVER_SQUARE, beyondFiled, (column, row) =>
      reaches.push(...this.inSquare(column, row)),
    );
    return reaches;
  }

  /** The land's top with the valleys cut. */
  groundAt(x: number, y: number): number {
    return cutValleys(this.land.topAt(x, y), this.near(x, y), x, y);
  }
}
