// What one mover makes of one floor, and of the step between two.
import { type Floor, riseTo } from "../cell.ts";
import type { MoverRules, SurfaceRule } from "./mover.ts";
import {
  DIRECTION_X,
  DIRECTION_Y,
  FLYING,
  type LeapKind,
  OPEN_NODE,
  opposite,
  SHUT_DOOR,
  SWIMMING,
  WET,
} from "./walk-chunk.ts";

/** Metres of water that break a fall. */
const DIVING_DEPTH = 2;
/** Makes a hybrid walk unless that is over twice as far. */
const HYBRID_FLIGHT_COST = 2;
const ORDINARY_SURFACE: Required<SurfaceRule> = { cost: 1, speed: 1 };

/** A floor as a mover finds it. Instances are reused from chunk to chunk. */
export class Stance {
  flags = 0;
  /** The floor itself. */
  bed = 0;
  /** The highest level from which the mover can step off: the water's surface for a swimmer. */
  top = 0;
  /** Of the floor, where the body stands on it. */
  rise = 0;
  ceiling = Infinity;
  water = 0;
  level = 0;
  cost = 1;
  speed = 1;
  walls = 0;
  oneWay = 0;
  ladder = 0;
}

/** `floorAbove` is the height of the next floor up, or Infinity. */
export function takeStance(
  stance: Stance,
  rules: MoverRules,
  floor: Floor,
  floorAbove: number,
  tooSteep: boolean,
): void {
  const { height, water, traits } = floor;
  const ceiling = Math.min(height + traits.headroom, floorAbove);
  // Under an open sky a flier clears every obstacle; under a roof they reach the ceiling.
  const clears = rules.flies !== false && ceiling === Infinity;
  const barred = traits.blocked || traits.door === "locked" || (traits.door === "shut" && !rules.opensDoors);
  const named = traits.surface !== "" && Object.hasOwn(rules.surfaces, traits.surface);
  const surface = named ? rules.surfaces[traits.surface] : ORDINARY_SURFACE;
  const swimming = water > rules.wade;
  stance.flags = stance.rise = 0;
  stance.bed = stance.top = stance.level = height;
  stance.ceiling = ceiling;
  stance.water = water;
  stance.walls = clears ? 0 : traits.walls;
  stance.oneWay = clears ? 0 : traits.oneWay;
  stance.ladder = rules.climbsLadders ? traits.ladder : 0;
  stance.cost = stance.speed = 1;
  if (ceiling - height < rules.height) return;

  const flags = OPEN_NODE | (water > 0 ? WET : 0) | (traits.door === "shut" && !barred ? SHUT_DOOR : 0);
  // One that only swims does not dive under a pier or a bridge.
  const floats = swimming && ceiling - (height + water - rules.wade) >= rules.height;
  const suits = rules.swims === "only" ? floats : swimming ? rules.swims : !tooSteep;
  if (rules.flies !== true && !barred && surface !== "forbidden" && suits) {
    stance.flags = flags | (swimming ? SWIMMING : 0);
    stance.cost = traits.cost * surface.cost;
    stance.speed = surface.speed;
    if (!swimming) {
      stance.rise = floor.rise ?? 0;
      return;
    }
    stance.top = height + water;
    stance.level = Math.min(height + water - rules.wade, ceiling - rules.height);
  } else if (rules.flies !== false && (clears || !barred) && ceiling - height - water >= rules.height) {
    stance.flags = (clears ? flags & ~SHUT_DOOR : flags) | FLYING;
    stance.cost = rules.flies === true ? 1 : HYBRID_FLIGHT_COST;
    stance.level = Math.min(height + water + rules.altitude, ceiling - rules.height);
  }
}

function riseToEdge({ rise }: Stance, direction: number): number {
  return riseTo(rise, DIRECTION_X[direction], DIRECTION_Y[direction]) / 2;
}

/** How the mover gets from one open floor to another in the next cell, if it can. */
export function judgeStep(
  rules: MoverRules,
  from: Stance,
  to: Stance,
  direction: number,
): "step" | LeapKind | undefined {
  if (from.walls & (1 << direction) || (to.walls | to.oneWay) & (1 << opposite(direction))) return undefined;
  if (Math.min(from.ceiling, to.ceiling) - Math.max(from.bed, to.bed) < rules.height) return undefined;
  if (rules.flies !== false) return "step";
  // Floors that slope are compared at the middle of the edge where they meet.
  const sloped = (from.rise | to.rise) === 0 ? 0 : riseToEdge(from, direction) + riseToEdge(to, direction);
  const rise = to.bed - from.top - sloped;
  const fall = from.bed - to.top + sloped;
  const drop = to.water >= DIVING_DEPTH ? Math.max(rules.drop, rules.dive) : rules.drop;
  if (rise <= rules.climb && fall <= drop) return "step";
  const ladder = rise > 0 ? from.ladder : to.ladder;
  return ladder > 0 && Math.max(rise, fall) <= ladder + rules.climb ? "ladder" : undefined;
}

/** The least cells that a leap may count as, so that distance on the grid stays a lower bound on cost. */
export function gridDistance(rules: MoverRules, dx: number, dy: number): number {
  const long = Math.max(Math.abs(dx), Math.abs(dy));
  const short = Math.min(Math.abs(dx), Math.abs(dy));
  return long + short * (rules.movement === "tiles-4" ? 1 : Math.SQRT2 - 1);
}
