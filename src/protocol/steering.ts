// One tick of a player's steering, as the zone and the client's prediction both run it, in the units of slide.ts.

import { heading } from "../base/angles.ts";
import { length } from "../base/point.ts";
import { Airspace, type Flight, floorUnder, fly, HEIGHT_UNITS, isFall } from "../motion/air.ts";
import {
  nodeAt,
  offCentre,
  SLACK,
  type SlideObstacle,
  type SlidingAgent,
  slideUnits,
  squaredGap,
  toMetres,
  UNITS,
  type UnitPosition,
} from "../motion/slide.ts";
import { ANGLES, cosineOf, quotient, sineOf, UNIT_LENGTH } from "../motion/whole-numbers.ts";
import type { NavAgent } from "../terrain/walk/nav-agent.ts";

/** A surface's factor on speed counts in these parts. */
const PACE_STEPS = 1024;
const STRENGTHS = 16;
/** An input that moves is below this: its strength less one, times 256, plus its angle. This one does not move. */
export const STILL = ANGLES * STRENGTHS;
/** Added to an input that jumps. */
export const JUMP = 2 * STILL;

/** A body that is steered, and its flight while it is off the ground. */
export interface SteeredBody extends UnitPosition {
  air?: Flight | undefined;
}

/** What one step depends on besides the body and the input. */
export interface StepRules {
  readonly agent: NavAgent;
  readonly stride: number;
  readonly solids: readonly SlideObstacle[];
  /** Gravity, and the rise that a jump starts with, in height units and ticks. Either may be 0. */
  readonly pull: number;
  readonly lift: number;
}

export function isInput(input: number): boolean {
  return input >= 0 && input < 2 * JUMP && input % JUMP <= STILL;
}

/** In 256ths of a turn. */
export function angleFor(radians: number): number {
  return Math.round((radians / (2 * Math.PI)) * ANGLES) & (ANGLES - 1);
}

/** An input as it is on a deck whose bow points at `deckYaw`, in 256ths of a turn. */
export function inputOnDeck(input: number, deckYaw: number): number {
  return input & STILL ? input : input - (input % ANGLES) + ((input - deckYaw) & (ANGLES - 1));
}

/** Lengths beyond 1 count as 1. Undefined where it is too weak to move. */
export function inputFor(dx: number, dy: number): number | undefined {
  const strength = Math.round(Math.min(1, length(dx, dy)) * STRENGTHS);
  return strength === 0 ? undefined : (strength - 1) * ANGLES + angleFor(heading(dx, dy));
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

/** Moves `body` by one input, and returns the direction asked for in radians, if any. */
export function steerStep(body: SteeredBody, input: number, rules: StepRules): number | undefined {
  const { agent, pull, lift } = rules;
  const move = input % JUMP;
  if (pull === 0) return move === STILL ? undefined : moveAcross(agent, body, move, rules);
  const from = toMetres(body);
  const floor = floorUnder(agent, from);
  if (input >= JUMP && lift > 0) body.air ??= { z: floor, rise: lift };
  // A wide body may come down across an edge that it could not walk over, and leaves that as it came.
  const walks = !body.air && agent.walk.isOpen(nodeAt(agent, body.x), nodeAt(agent, body.y), body.layer);
  const space = walks ? agent : new Airspace(agent, (body.air?.z ?? floor) / HEIGHT_UNITS, floor / HEIGHT_UNITS);
  const yaw = move === STILL ? undefined : moveAcross(space, body, move, rules);
  const to = toMetres(body);
  const across = Math.abs(to.x - from.x) + Math.abs(to.y - from.y);
  if (isFall(agent, (floor - floorUnder(agent, to)) / HEIGHT_UNITS, across)) body.air ??= { z: floor, rise: 0 };
  if (body.air && !fly(agent, to, body.air, pull)) body.air = undefined;
  return yaw;
}

/** Whether a step fell well short of where its input pointed. */
export function isBlocked(from: UnitPosition, to: UnitPosition, input: number, stride: number): boolean {
  const along = ((to.x - from.x) * cosineOf(input) + (to.y - from.y) * sineOf(input)) / UNIT_LENGTH;
  return !(input & STILL) && along < (0.7 * stride * (quotient(input % JUMP, ANGLES) + 1)) / STRENGTHS;
}

function moveAcross(
  space: SlidingAgent,
  body: UnitPosition,
  input: number,
  { agent, stride, solids }: StepRules,
): number {
  const { movement } = agent.rules;
  const sector = movement === "free" ? 1 : ANGLES / (movement === "tiles-4" ? 4 : 8);
  const angle = (quotient((input % ANGLES) + (sector >> 1), sector) * sector) % ANGLES;
  const asked = quotient(stride * (quotient(input, ANGLES) + 1), STRENGTHS);
  let dx = quotient(asked * cosineOf(angle), UNIT_LENGTH);
  let dy = quotient(asked * sineOf(angle), UNIT_LENGTH);
  // The table's rounding must not make any direction faster.
  while (dx * dx + dy * dy > asked * asked) [dx, dy] = [dx - Math.sign(dx), dy - Math.sign(dy)];
  if (agent.cellSize < 1) slidePastNotches(space, body, dx, dy, asked, solids);
  else if (movement === "free") slideUnits(space, body, dx, dy, solids);
  else stepTowardsTile(space, body, angle, Math.max(Math.abs(dx), Math.abs(dy)), solids);
  return (angle * 2 * Math.PI) / ANGLES;
}

/**
 * On fine cells a slanting wall is a flight of notches, and a doorway has square jambs. A body that one of them stops steps
 * aside into a lane beside its own, if that leads on.
 */
function slidePastNotches(
  agent: SlidingAgent,
  body: UnitPosition,
  dx: number,
  dy: number,
  stride: number,
  solids: readonly SlideObstacle[],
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
  agent: SlidingAgent,
  body: UnitPosition,
  angle: number,
  most: number,
  solids: readonly SlideObstacle[],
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
