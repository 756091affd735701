// A town is a round wall with towers, a gate at each point of the compass, two streets, a square and lots with houses.
import { length, type Point } from "../../base/point.ts";
import { hashIntegers } from "../../base/random.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import { PAINT } from "../surfaces.ts";

/** Stands on the centre of a cell. */
export interface Town extends Point {
  /** Whole metres to the middle of the wall. */
  readonly radius: number;
  readonly seed: number;
}

/** Metres, of streets and gates. */
export const STREET_WIDTH = 5;
/** Metres from the wall to the nodes inside and outside a gate, and to where the road lines up with it. */
export const INSIDE_GATE = -7;
export const OUTSIDE_GATE = 10;
export const GATE_APPROACH = 24;
/** Metres beyond the wall that towers stand out. */
export const TOWER_RADIUS = 3.6;
/** How many times the town's radius its fields reach. */
export const FIELD_REACH = 3.2;

const HALF_STREET = (STREET_WIDTH - 1) / 2;
const HALF_WALL = 1.2;
const WALL_HEIGHT = 6;
const TOWER_HEIGHT = 10;
const LOT = 10;
const FIELD_WIDTH = 34;
const FIELD_LENGTH = 22;
/** Cosine and sine of 30°, where the towers between the gates stand. */
const [TOWER_FAR, TOWER_NEAR] = [Math.sqrt(3) / 2, 0.5];

/** A cell of a town: what it is, and how far its top is above the ground. */
export interface Plot {
  readonly paint: number;
  readonly rise: number;
  /** For a house, the cell whose ground its floor is level with, counted from this one. */
  readonly agent?: Point;
}

const STREET: Plot = { paint: PAINT.street, rise: 0 };
const PLAZA: Plot = { paint: PAINT.plaza, rise: 0 };
const GATE: Plot = { paint: PAINT.gate, rise: 0 };
const YARD: Plot = { paint: PAINT.grass, rise: 0 };
const WALL: Plot = { paint: PAINT.wall, rise: WALL_HEIGHT };
const TOWER: Plot = { paint: PAINT.tower, rise: TOWER_HEIGHT };

/** The point on the way out through one of the four gates, `metres` beyond the wall. */
export function gatePoint({ x, y, radius }: Town, side: number, metres: number): Point {
  return { x: x + DIRECTION_X[side] * (radius + metres), y: y + DIRECTION_Y[side] * (radius + metres) };
}

/** Lots are counted outwards from the streets. Each keeps its last two cells free as a lane. */
function lotPlot(town: Town, dx: number, dy: number): Plot {
  const [u, v] = [Math.abs(dx) - HALF_STREET - 2, Math.abs(dy) - HALF_STREET - 2];
  if (u < 0 || v < 0) return STREET;
  const [column, row] = [Math.floor(u / LOT), Math.floor(v / LOT)];
  if (column === 0 && row === 0) return PLAZA;
  const bits = hashIntegers(town.seed, Math.sign(dx) * (column + 1), Math.sign(dy) * (row + 1));
  const [width, depth] = [5 + (bits & 3), 5 + ((bits >> 2) & 3)];
  const corner = length(column * LOT + width + HALF_STREET + 2, row * LOT + depth + HALF_STREET + 2);
  if (corner > town.radius - 4 || (bits >> 4) % 9 === 0) return YARD;
  const [i, j] = [u % LOT, v % LOT];
  if (i >= LOT - 2 || j >= LOT - 2) return STREET;
  if (i >= width || j >= depth) return YARD;
  const fromEaves = width < depth ? Math.min(i, width - 1 - i) : Math.min(j, depth - 1 - j);
  const storeys = column + row < 3 && bits & 0x1000 ? 2 : 1;
  const agent = { x: Math.sign(dx) * ((width >> 1) - i), y: Math.sign(dy) * ((depth >> 1) - j) };
  return { paint: PAINT.house, rise: 1.5 + 2.5 * storeys + 0.75 * fromEaves, agent };
}

/** The cell (dx, dy) from the town's centre, or undefined outside its wall. */
export function plotAt(town: Town, dx: number, dy: number): Plot | undefined {
  const { radius } = town;
  const out = length(dx, dy);
  if (out > radius + TOWER_RADIUS + 1) return undefined;
  const far = Math.max(Math.abs(dx), Math.abs(dy));
  const near = Math.min(Math.abs(dx), Math.abs(dy));
  if (near <= HALF_STREET) return far === radius ? GATE : far < LOT + HALF_STREET + 2 ? PLAZA : STREET;
  if (near <= HALF_STREET + 4 && Math.abs(far - radius) <= 2) return TOWER;
  if (length(far - radius * TOWER_FAR, near - radius * TOWER_NEAR) < TOWER_RADIUS) return TOWER;
  if (Math.abs(out - radius) <= HALF_WALL) return WALL;
  return out < radius ? lotPlot(town, dx, dy) : undefined;
}

/** Whether the cell (dx, dy) from the town's centre is in one of the fields that lie round it, between hedgerows. */
export function isField(town: Town, dx: number, dy: number): boolean {
  const row = Math.floor(dy / FIELD_LENGTH);
  const shifted = dx + 13 * row;
  const column = Math.floor(shifted / FIELD_WIDTH);
  if (shifted - column * FIELD_WIDTH < 2 || dy - row * FIELD_LENGTH < 2) return false;
  const out = length((column + 0.5) * FIELD_WIDTH - 13 * row, (row + 0.5) * FIELD_LENGTH);
  const inRing = out > town.radius + 24 && out < FIELD_REACH * town.radius - 22;
  return inRing && hashIntegers(town.seed + 1, column, row) % 5 < 3;
}
