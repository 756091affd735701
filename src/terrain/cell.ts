import {
  invalid,
  requireArray,
  requireBoolean,
  requireChoice,
  requireNumber,
  requireObject,
  requireText,
} from "../base/validation.ts";

/** An edge of a cell. North is −y, the top of the map as an editor shows it. */
export type Side = "east" | "south" | "west" | "north";
/** A shut door stops movers without `opensDoors`, and a locked one stops every walker. */
export type DoorState = "none" | "open" | "shut" | "locked";

/** A one-way link to the cell `dx`, `dy` away, onto its floor nearest `dz` metres above this one. */
export interface Jump {
  /** Metres along x: a whole number of cells, from −16 to 16. */
  dx: number;
  /** Metres along y, likewise. */
  dy: number;
  /** Metres up. Default 0. */
  dz?: number;
}

/** One floor of one cell. */
export interface CellSpec {
  /** Stops whatever does not fly. Default false. */
  blocked?: boolean;
  /** Metres at the middle of the cell, kept to 1/64. Under water this is the bed. Default 0. */
  height?: number;
  /** Its slope: the metres that it gains across the cell eastwards and southwards, each under 2. Default: level. */
  rise?: { x: number; y: number };
  /** Weighs a route (default 1) and does not change speed. */
  cost?: number;
  /** Depth in metres, kept to 1/64. Default 0. */
  water?: number;
  /** Free metres above the floor. It also ends at the floor above. 0 stops fliers too. Default Infinity. */
  headroom?: number;
  /** A name such as "road" that movers give a cost and a speed. Default "". */
  surface?: string;
  /** Thin walls, which stop movement both ways. Default: none. */
  walls?: readonly Side[];
  /** Edges through which the cell can be left but not entered. Default: none. */
  oneWay?: readonly Side[];
  /** A mover with `opensDoors` opens a shut door as it passes, and leaves it open. Default "none". */
  door?: DoorState;
  /** Metres that a ladder standing on this floor reaches up, to a neighbouring floor or the one above. Default 0. */
  ladder?: number;
  /** One-way links to cells up to 16 away, at most 16 a floor. Default: none. */
  jumps?: readonly Jump[];
}

/** One floor of one cell, with every field filled in. Only a floor that slopes has a `rise`. */
export type Cell = Required<Omit<CellSpec, "rise">> & Pick<CellSpec, "rise">;

/** All of a floor but its height, rise and water. Floors share these records, so they are never changed. */
export interface Traits {
  readonly blocked: boolean;
  readonly cost: number;
  readonly headroom: number;
  readonly surface: string;
  /** Bit i stands for `SIDES[i]`. */
  readonly walls: number;
  readonly oneWay: number;
  readonly door: DoorState;
  readonly ladder: number;
  /** `dx` and `dy` count cells. */
  readonly jumps: readonly Required<Jump>[];
}

/** A checked floor, in the form that chunks store. */
export interface Floor {
  readonly height: number;
  readonly water: number;
  readonly traits: Traits;
  /** From `packRise`. Left out where the floor is level. */
  readonly rise?: number;
}

/** In the order of directions 0 to 3. */
export const SIDES: readonly Side[] = ["east", "south", "west", "north"];
export const DOOR_STATES: readonly DoorState[] = ["none", "open", "shut", "locked"];
export const HEIGHT_STEPS_PER_METRE = 64;
/** Metres either side of zero. Within this, 1/64 m steps are exact in a Float32. */
export const MAX_HEIGHT = 100_000;
/** Height steps across one cell. */
export const MAX_RISE = 127;
/** Metres a metre, or 50°: the steepest floor with a rise that a mover stands on unless it has a `maxSlope`. */
export const USUAL_STEEPEST = 1.1875;
/** Metres. They are powers of two, so that going between metres and cells never rounds. */
export const CELL_SIZES: readonly number[] = [1, 0.5, 0.25, 0.125];
export const MIN_COST = 1 / 16;
export const MAX_COST = 1000;
export const MAX_FLOORS = 60;
/** Cells along each axis. Shorter than a chunk, so that an edit only ever concerns neighbouring chunks. */
export const MAX_JUMP = 16;
const MAX_JUMPS = 16;
const MAX_SURFACE_NAME = 64;

export const OPEN: Traits = Object.freeze({
  blocked: false,
  cost: 1,
  headroom: Infinity,
  surface: "",
  walls: 0,
  oneWay: 0,
  door: "none",
  ladder: 0,
  jumps: Object.freeze([]),
});
export const BLOCKED: Traits = Object.freeze({ ...OPEN, blocked: true });
export const GROUND: Floor = Object.freeze({ height: 0, water: 0, traits: OPEN });
/** What lies outside the bounds and in a column without floors: closed to fliers too. */
export const VOID: Floor = Object.freeze({ height: 0, water: 0, traits: Object.freeze({ ...BLOCKED, headroom: 0 }) });

/** The surface of the blocked floor that stands for a bottomless gap. Fliers, sight and shots pass over it. */
export const CHASM = "chasm";
/** The surface of a blocked floor that has nothing standing on it. Sight and shots pass over it. */
export const UNWALKABLE = "unwalkable";

/** Two rises in height steps as one 16-bit number, which is 0 for a level floor. */
export function packRise(alongX: number, alongY: number): number {
  return (alongY << 8) | (alongX & 0xff);
}

export function riseAlongX(rise: number): number {
  return (rise << 24) >> 24;
}

export function riseAlongY(rise: number): number {
  return rise >> 8;
}

/** Metres by which a floor is higher at a place than at its middle. The place is in cells from the middle. */
export function riseTo(rise: number, dx: number, dy: number): number {
  return (riseAlongX(rise) * dx + riseAlongY(rise) * dy) / HEIGHT_STEPS_PER_METRE;
}

export function floorOf(height: number, water: number, traits: Traits, rise: number | undefined): Floor {
  return rise ? { height, water, traits, rise } : { height, water, traits };
}

export function quantiseHeight(metres: number): number {
  // Adding 0 turns −0 into 0.
  return Math.round(metres * HEIGHT_STEPS_PER_METRE) / HEIGHT_STEPS_PER_METRE + 0;
}

function sameJumps(a: Traits["jumps"], b: Traits["jumps"]): boolean {
  if (a === b) return true;
  return a.length === b.length && a.every(({ dx, dy, dz }, i) => dx === b[i].dx && dy === b[i].dy && dz === b[i].dz);
}

export function sameTraits(a: Traits, b: Traits): boolean {
  return (
    a === b ||
    (a.blocked === b.blocked &&
      a.cost === b.cost &&
      a.headroom === b.headroom &&
      a.surface === b.surface &&
      a.walls === b.walls &&
      a.oneWay === b.oneWay &&
      a.door === b.door &&
      a.ladder === b.ladder &&
      sameJumps(a.jumps, b.jumps))
  );
}

export function sameFloor(a: Floor, b: Floor): boolean {
  return a.height === b.height && a.water === b.water && a.rise === b.rise && sameTraits(a.traits, b.traits);
}

function readSides(name: string, sides: readonly Side[]): number {
  let bits = 0;
  for (const side of requireArray(name, sides)) bits |= 1 << SIDES.indexOf(requireChoice(name, side, SIDES));
  return bits;
}

function readRise(name: string, rise: { x: number; y: number }): number {
  const most = MAX_RISE / HEIGHT_STEPS_PER_METRE;
  const steps = (axis: "x" | "y"): number =>
    Math.round(requireNumber(`${name}.${axis}`, rise[axis], { min: -most, max: most }) * HEIGHT_STEPS_PER_METRE);
  requireObject(name, rise);
  return packRise(steps("x"), steps("y"));
}

function readJumps(name: string, jumps: readonly Jump[], cellSize: number): Required<Jump>[] {
  if (requireArray(name, jumps).length > MAX_JUMPS)
    throw invalid(`${name}.length`, `at most ${MAX_JUMPS}`, jumps.length);
  const reach = { whole: cellSize === 1, min: -MAX_JUMP * cellSize, max: MAX_JUMP * cellSize };
  const cells = (field: string, metres: number): number => Math.round(requireNumber(field, metres, reach) / cellSize);
  return jumps.map((jump, i) => ({
    dx: cells(`${name}[${i}].dx`, requireObject(`${name}[${i}]`, jump).dx),
    dy: cells(`${name}[${i}].dy`, jump.dy),
    dz: readMetres(`${name}[${i}].dz`, jump.dz ?? 0, -MAX_HEIGHT),
  }));
}

function readMetres(name: string, metres: number, min: number): number {
  return quantiseHeight(requireNumber(name, metres, { min, max: MAX_HEIGHT }));
}

/** Checks `spec` and lays it over `base`. Errors call it `name`. */
export function readFloor(spec: CellSpec, base: Floor = GROUND, name = "cell", cellSize = 1): Floor {
  const { blocked, height, cost, water, headroom, surface, walls, oneWay, door, ladder, jumps } = requireObject(
    name,
    spec,
  );
  const traits = { ...base.traits };
  if (blocked !== undefined) traits.blocked = requireBoolean(`${name}.blocked`, blocked);
  if (cost !== undefined) traits.cost = requireNumber(`${name}.cost`, cost, { min: MIN_COST, max: MAX_COST });
  if (headroom !== undefined)
    traits.headroom = headroom === Infinity ? headroom : readMetres(`${name}.headroom`, headroom, 0);
  if (surface !== undefined) traits.surface = requireText(`${name}.surface`, surface, MAX_SURFACE_NAME);
  if (walls !== undefined) traits.walls = readSides(`${name}.walls`, walls);
  if (oneWay !== undefined) traits.oneWay = readSides(`${name}.oneWay`, oneWay);
  if (door !== undefined) traits.door = requireChoice(`${name}.door`, door, DOOR_STATES);
  if (ladder !== undefined) traits.ladder = readMetres(`${name}.ladder`, ladder, 0);
  if (jumps !== undefined) traits.jumps = readJumps(`${name}.jumps`, jumps, cellSize);
  return floorOf(
    height === undefined ? base.height : readMetres(`${name}.height`, height, -MAX_HEIGHT),
    water === undefined ? base.water : readMetres(`${name}.water`, water, 0),
    [base.traits, OPEN, BLOCKED].find((known) => sameTraits(known, traits)) ?? traits,
    spec.rise === undefined ? base.rise : readRise(`${name}.rise`, spec.rise),
  );
}

/** Checks a column and sorts it, lowest floor first. No floors at all make a void. */
export function readColumn(specs: readonly CellSpec[], name = "floors", cellSize = 1): Floor[] {
  if (requireArray(name, specs).length > MAX_FLOORS)
    throw invalid(`${name}.length`, `at most ${MAX_FLOORS}`, specs.length);
  const floors = specs.map((spec, i) => readFloor(spec, GROUND, `${name}[${i}]`, cellSize));
  return floors.length > 0 ? sortColumn(floors, name) : [VOID];
}

export function sortColumn(floors: Floor[], name: string): Floor[] {
  floors.sort((a, b) => a.height - b.height);
  const repeated = floors.find((floor, i) => i > 0 && floor.height === floors[i - 1].height);
  if (repeated)
    throw invalid(`the height of each of ${name}`, "different from the others in its column", repeated.height);
  return floors;
}

/** The floor as users see it. */
export function describeFloor({ height, water, traits, rise }: Floor, cellSize: number): Cell {
  const sidesIn = (bits: number): Side[] => SIDES.filter((_, i) => bits & (1 << i));
  const jumps = traits.jumps.map(({ dx, dy, dz }) => ({ dx: dx * cellSize, dy: dy * cellSize, dz }));
  const cell = { ...traits, height, water, walls: sidesIn(traits.walls), oneWay: sidesIn(traits.oneWay), jumps };
  return rise ? { ...cell, rise: { x: riseTo(rise, 1, 0), y: riseTo(rise, 0, 1) } } : cell;
}
