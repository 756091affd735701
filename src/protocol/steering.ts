// One tick of a player's steering, as the server and the client's prediction both run it.
import { cosine, heading, sine } from "../base/angles.ts";
import { length } from "../base/point.ts";
import { slide } from "../motion/slide.ts";
import { INSIDE, type NavAgent, type NavPosition } from "../terrain/walk/nav-agent.ts";

const ANGLES = 256;
const STRENGTHS = 16;
/** An input is a whole number below this: its strength less one, times 256, plus its angle. */
export const INPUT_COUNT = ANGLES * STRENGTHS;

/** Lengths beyond 1 count as 1. Undefined where it is too weak to move. */
export function inputFor(dx: number, dy: number): number | undefined {
  const strength = Math.round(Math.min(1, length(dx, dy)) * STRENGTHS);
  const angle = Math.round((heading(dx, dy) / (2 * Math.PI)) * ANGLES) & (ANGLES - 1);
  return strength === 0 ? undefined : (strength - 1) * ANGLES + angle;
}

/** The share of a move along one axis that reaches the next cell centre. */
function shareToCentre(at: number, move: number): number {
  if (Math.abs(move) < INSIDE) return 1;
  const centre = move > 0 ? Math.floor(at + 0.51) + 0.5 : Math.ceil(at - 0.51) - 0.5;
  return Math.min(1, (centre - at) / move);
}

/** Moves `body` by one input, at most `metres`, and returns the direction asked for. Tile movers stop at centres. */
export function steerStep(agent: NavAgent, body: NavPosition, input: number, metres: number): number {
  const { movement } = agent.rules;
  const directions = movement === "free" ? ANGLES : movement === "tiles-4" ? 4 : 8;
  const angle = (Math.round(((input % ANGLES) * directions) / ANGLES) * 2 * Math.PI) / directions;
  const stride = (metres * (Math.floor(input / ANGLES) + 1)) / STRENGTHS;
  const [dx, dy] = [stride * cosine(angle), stride * sine(angle)];
  if (movement === "free") {
    slide(agent, body, dx, dy);
    return angle;
  }
  const share = Math.min(shareToCentre(body.x, dx), shareToCentre(body.y, dy));
  const eighth = Math.round((4 * angle) / Math.PI) % 8;
  const direction = eighth % 2 === 0 ? eighth / 2 : 4 + (eighth - 1) / 2;
  const open = agent.walk.linksAt(agent.nodeOf(body.x), agent.nodeOf(body.y), body.layer) & (1 << direction);
  const leavesCentre =
    dx * (body.x - Math.floor(body.x) - 0.5) + dy * (body.y - Math.floor(body.y) - 0.5) > -0.01 * stride;
  if (open || !leavesCentre) slide(agent, body, dx * share, dy * share);
  return angle;
}
