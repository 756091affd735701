import { cosine, sine } from "../../base/angles.ts";
import { show } from "../../base/errors.ts";
import { invalid, requireBoolean, requireChoice, requireNumber, requireObject } from "../../base/validation.ts";
import { MAX_COST, MAX_HEIGHT, MIN_COST } from "../cell.ts";

/** Both are factors, 1 by default. `cost` weighs a route; `speed` is how fast the mover goes there. */
export interface SurfaceRule {
  /** Multiplies the cost of a route there. Default 1. */
  cost?: number;
  /** Multiplies the mover's speed there, up to its `maxSpeed`. Default 1. */
  speed?: number;
}

/** What a body may step on. Lengths are in metres. */
export interface Mover {
  /** Of its body. Default 0.3, at most 8. */
  radius?: number;
  /** The headroom that it needs. Default 1.8. */
  height?: number;
  /** The highest step up. Default 1. */
  climb?: number;
  /** The deepest step down. Default 3. */
  drop?: number;
  /** The deepest step down into water at least 2 m deep. Default 12. */
  dive?: number;
  /** The steepest ground that it stands on, in radians. By default 50° on floors with a `rise`, and no limit on others. */
  maxSlope?: number;
  /** The deepest water that it walks through. Default 1. */
  wade?: number;
  /** Whether it crosses water deeper than `wade`. With "only" it never leaves such water. Default false. */
  swims?: boolean | "only";
  /** A flier passes over water, walls and cliffs. With "when-needed" it walks, and flies over what is in the way. Default false. */
  flies?: boolean | "when-needed";
  /** How high it flies above the ground or water, where the ceiling allows. Default 2. */
  altitude?: number;
  /** Whether it passes shut doors. Nothing passes a locked one. Default false. */
  opensDoors?: boolean;
  /** Whether it uses ladders. Default false. */
  climbsLadders?: boolean;
  /** Whether it takes the terrain's jump links. Default true. */
  jumps?: boolean;
  /** By surface name, as in `{ road: { cost: 0.5 }, lava: "forbidden" }`. */
  surfaces?: Record<string, SurfaceRule | "forbidden">;
  /** Any angle (the default), or from cell centre to cell centre as in a tile RPG. */
  movement?: "free" | "tiles-4" | "tiles-8";
}

/** A checked mover with every default filled in. It is itself a valid `Mover`, and plain data. */
export interface MoverRules extends Required<Mover> {
  surfaces: Record<string, Required<SurfaceRule> | "forbidden">;
}

export const MAX_RADIUS = 8;
const MAX_SURFACE_SPEED = 16;
const MOVEMENTS = ["free", "tiles-4", "tiles-8"] as const;
const FLIGHT_MODES = [true, false, "when-needed"] as const;

function readSurfaces(name: string, surfaces: NonNullable<Mover["surfaces"]>): MoverRules["surfaces"] {
  const entries = Object.entries(requireObject(name, surfaces)).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(
    entries.map(([surface, rule]) => {
      if (rule === "forbidden") return [surface, rule];
      const field = `${name}[${show(surface)}]`;
      const { cost = 1, speed = 1 } = requireObject(field, rule);
      requireNumber(`${field}.cost`, cost, { min: MIN_COST, max: MAX_COST });
      requireNumber(`${field}.speed`, speed, { above: 0, max: MAX_SURFACE_SPEED });
      return [surface, { cost, speed }];
    }),
  );
}

/** Checks a mover. Errors call it `name`. */
export function readMover(mover: Mover = {}, name = "mover"): MoverRules {
  requireObject(name, mover);
  const reach = (field: "climb" | "drop" | "dive" | "wade", fallback: number): number =>
    requireNumber(`${name}.${field}`, mover[field] ?? fallback, { min: 0, unlimited: true });
  return {
    radius: requireNumber(`${name}.radius`, mover.radius ?? 0.3, { min: 0, max: MAX_RADIUS }),
    height: requireNumber(`${name}.height`, mover.height ?? 1.8, { above: 0 }),
    climb: reach("climb", 1),
    drop: reach("drop", 3),
    dive: reach("dive", 12),
    maxSlope: requireNumber(`${name}.maxSlope`, mover.maxSlope ?? Math.PI / 2, { min: 0, max: Math.PI / 2 }),
    wade: reach("wade", 1),
    swims: requireChoice(`${name}.swims`, mover.swims ?? false, [true, false, "only"] as const),
    flies: requireChoice(`${name}.flies`, mover.flies ?? false, FLIGHT_MODES),
    altitude: requireNumber(`${name}.altitude`, mover.altitude ?? 2, { min: 0, max: MAX_HEIGHT }),
    opensDoors: requireBoolean(`${name}.opensDoors`, mover.opensDoors ?? false),
    climbsLadders: requireBoolean(`${name}.climbsLadders`, mover.climbsLadders ?? false),
    jumps: requireBoolean(`${name}.jumps`, mover.jumps ?? true),
    surfaces: readSurfaces(`${name}.surfaces`, mover.surfaces ?? {}),
    movement: requireChoice(`${name}.movement`, mover.movement ?? "free", MOVEMENTS),
  };
}

/**
 * The side, in cells, of the square that the body needs. Tile steps keep to cell centres, so theirs is odd. Cells finer
 * than a metre are traced from walls that seldom fill them, so there it is the nearest number and not the next.
 */
export function footprintOf({ radius, movement }: MoverRules, cellSize: number): number {
  const cells = Math.max(1, cellSize < 1 ? Math.round((2 * radius) / cellSize) : Math.ceil(2 * radius));
  return movement !== "free" && cells % 2 === 0 ? cells + 1 : cells;
}

/** Metres of rise per metre that the mover can stand on. */
export function steepestRiseOf({ maxSlope }: MoverRules): number {
  // The slack lets a slope of exactly the limit pass despite rounding.
  return maxSlope >= Math.PI / 2 ? Infinity : sine(maxSlope) / cosine(maxSlope) + 1e-6;
}

/** For what binds a mover to a terrain. Errors call it `name`. */
export function requireMoverFits(rules: MoverRules, cellSize: number, name = "mover"): MoverRules {
  if (rules.movement === "free" || cellSize === 1) return rules;
  throw invalid(
    `${name}.movement`,
    `"free" on cells of ${cellSize} m, since tile steps need cells of 1 m`,
    rules.movement,
  );
}

/** Equal for movers that can share walk data. */
export function walkClassOf(rules: MoverRules, cellSize: number): string {
  return JSON.stringify({ ...rules, radius: footprintOf(rules, cellSize), movement: rules.movement === "tiles-4" });
}
