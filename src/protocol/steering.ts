// One tick of a player's steering, as the zone and the client's prediction both run it, in the units of slide.ts.
import { heading } from "../base/angles.ts";
import { length } from "../base/point.ts";
import {
  nodeAt,
  type Obstacle,
  offCentre,
  SLACK,
  slideUnits,
  squaredGap,
  UNITS,
  type UnitPosition,
} from "../motion/slide.ts";
import { ANGLES, cosineOf, quotient, sineOf, UNIT_LENGTH } from "../motion/whole-numbers.ts";
import type { NavAgent } from "../terrain/walk/nav-agent.ts";

/** A surface's factor on speed counts in these parts. */
const PACE_STEPS = 1024;
const STRENGTHS = 16;
/** An input is a whole number below this: its strength less one, times 256, plus its angle. */
export const INPUT_COUNT = ANGLES * STRENGTHS;

/** Lengths beyond 1 count as 1. Undefined where it is too weak to move. */
export function inputFor(dx: number, dy: number): number | undefined {
  const strength = Math.round(Math.min(1, length(dx, dy)) * STRENGTHS);
  const angle = Math.round((heading(dx, dy) / (2 * Math.PI)) * ANGLES) & (ANGLES - 1);
  return strength === 0 ? undefined : (strength - 1) * ANGLES + angle;
}

/** A speed in metres a second as units a tick. */
export function strideFor(speed: number, tickRate: number): number {
  return Math.floor((speed * UNITS) / tickRate);
}

/** The stride where a body is, given that on ordinary ground and the longest of its kind. */
export function strideAt(agent: NavAgent, { x, y, layer }: UnitPosition, stride: number, longest: number): number {
  const pace = Math.floor(agent.walk.speedAt(nodeAt(agent, x), nodeAt(agent, y), layer) * PACE_STEPS);
  return Math.min(longest, quotient(stride * pace, PACE_STEPS));
}

/** How far the centre of a steered solid keeps from that of another, whose radius is in metres. */
export function reachBetween({ rules, walk }: NavAgent, otherRadius: number): number {
  const own = rules.movement === "free" ? Math.ceil(rules.radius * UNITS) + SLACK : (walk.footprint * UNITS) / 2;
  return own + Math.ceil(otherRadius * UNITS);
}

/** Moves `body` by one input, at most `stride`, and returns the direction asked for in radians. */
export function steerStep(
  agent: NavAgent,
  body: UnitPosition,
  input: number,
  stride: number,
  solids: readonly Obstacle[],
): number {
  const { movement } = agent.rules;
  const sector = movement === "free" ? 1 : ANGLES / (movement === "tiles-4" ? 4 : 8);
  const angle = (quotient((input % ANGLES) + (sector >> 1), sector) * sector) % ANGLES;
  const asked = quotient(stride * (quotient(input, ANGLES) + 1), STRENGTHS);
  let dx = quotient(asked * cosineOf(angle), UNIT_LENGTH);
  let dy = quotient(asked * sineOf(angle), UNIT_LENGTH);
  // The table's rounding must not make any direction faster.
  while (dx * dx + dy * dy > asked * asked) [dx, dy] = [dx - Math.sign(dx), dy - Math.sign(dy)];
  if (agent.cellSize < 1) slidePastNotches(agent, body, dx, dy, asked, solids);
  else if (movement === "free") slideUnits(agent, body, dx, dy, solids);
  else stepTowardsTile(agent, body, angle, Math.max(Math.abs(dx), Math.abs(dy)), solids);
  return (angle * 2 * Math.PI) / ANGLES;
}

/**
 * On fine cells a slanting wall is a flight of notches, and a doorway has square jambs. A body that one of them stops steps
 * aside into a lane beside its own, if that leads on.
 */
function slidePastNotches(
  agent: NavAgent,
  body: UnitPosition,
  dx: number,
  dy: number,
  stride: number,
  solids: readonly Obstacle[],
): void {
  const start = { ...body };
  slideUnits(agent, body, dx, dy, solids);
  if (4 * ((body.x - start.x) * dx + (body.y - start.y) * dy) >= stride * stride) return;
  const cell = agent.cellSize * UNITS;
  for (const alongX of Math.abs(dx) >= Math.abs(dy) ? [true, false] : [false, true]) {
    const [ahead, aside] = alongX ? [dx, dy] : [dy, dx];
    const go = (sideways: number, onwards: number): UnitPosition => {
      const at = { ...start };
      slideUnits(agent, at, alongX ? 0 : sideways, alongX ? sideways : 0, solids);
      slideUnits(agent, at, alongX ? onwards : 0, alongX ? 0 : onwards, solids);
      return at;
    };
    const made = ({ x, y }: UnitPosition): number => Math.abs(alongX ? x - start.x : y - start.y);
    if (2 * made(body) >= Math.abs(ahead)) continue;
    for (const lane of [0, 1, -1]) {
      const sideways = lane * cell - offCentre(agent, alongX ? start.y : start.x);
      const gain = made(go(sideways, Math.sign(ahead) * 4 * cell));
      if (gain < cell || gain * Math.abs(ahead) <= -2 * sideways * aside) continue;
      const first = Math.min(Math.abs(sideways), stride);
      Object.assign(
        body,
        go(Math.sign(sideways) * first, Math.sign(ahead) * Math.min(Math.abs(ahead), stride - first)),
      );
      return;
    }
  }
}

/** A tile mover stops at each centre, and leaves one only for a tile that is linked and free. `most` is for one axis. */
function stepTowardsTile(
  agent: NavAgent,
  body: UnitPosition,
  angle: number,
  most: number,
  solids: readonly Obstacle[],
): void {
  const [signX, signY] = [Math.sign(cosineOf(angle)), Math.sign(sineOf(angle))];
  const [pastX, pastY] = [signX * offCentre(agent, body.x), signY * offCentre(agent, body.y)];
  const toCentre = (sign: number, past: number): number => (sign === 0 ? UNITS : past < 0 ? -past : UNITS - past);
  const left = Math.min(toCentre(signX, pastX), toCentre(signY, pastY));
  if (pastX + pastY >= 0) {
    const eighth = angle / (ANGLES / 8);
    const direction = (eighth >> 1) + 4 * (eighth & 1);
    if (!(agent.walk.linksAt(nodeAt(agent, body.x), nodeAt(agent, body.y), body.layer) & (1 << direction))) return;
    const isTaken = (units: number): boolean => {
      const at = { x: body.x + signX * units, y: body.y + signY * units };
      return solids.some(
        (solid) => squaredGap(at, solid) < Math.min(solid.reach * solid.reach, squaredGap(body, solid)),
      );
    };
    if (left === UNITS && (isTaken(UNITS / 2) || isTaken(UNITS))) return;
  }
  // Strides are rounded down, and what that leaves of a tile must not cost another tick.
  const units = left <= most + quotient(most, 64) ? left : most;
  slideUnits(agent, body, signX * units, signY * units);
}
