// What a renderer picks its animation by. Each choice is sticky, so that it does not flicker at a threshold.
import { wrapAngle } from "../base/angles.ts";
import { FLYING, SWIMMING } from "../terrain/walk/walk-chunk.ts";
import type { Facing4, Facing8, Gait } from "./client-types.ts";

/** Metres a second. */
const WALKS_ABOVE = 0.15;
/** A threshold moves by this share, and a facing widens by these radians, in favour of the present choice. */
const SPEED_HYSTERESIS = 0.12;
const FACING_HYSTERESIS = 0.12;

export const FACINGS_4: readonly Facing4[] = ["east", "south", "west", "north"];
export const FACINGS_8: readonly Facing8[] = [
  "east",
  "south-east",
  "south",
  "south-west",
  "west",
  "north-west",
  "north",
  "north-east",
];

/** `ground` holds the flags of the node that it is in. */
export function gaitFor(last: Gait, speed: number, runsAbove: number, ground: number): Gait {
  if (ground & FLYING) return "fly";
  if (ground & SWIMMING) return "swim";
  const exceeds = (threshold: number, already: boolean): boolean =>
    speed > threshold * (already ? 1 - SPEED_HYSTERESIS : 1 + SPEED_HYSTERESIS);
  if (!exceeds(WALKS_ABOVE, last === "walk" || last === "run")) return "idle";
  return exceeds(runsAbove, last === "run") ? "run" : "walk";
}

export function facingFor<Facing>(facings: readonly Facing[], last: Facing, yaw: number): Facing {
  const sector = (2 * Math.PI) / facings.length;
  const off = Math.abs(wrapAngle(yaw - facings.indexOf(last) * sector));
  return off <= sector / 2 + FACING_HYSTERESIS ? last : facings[Math.round(yaw / sector) & (facings.length - 1)];
}
