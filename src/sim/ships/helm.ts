// How a ship lies as it follows its trail. It may move sideways or astern, so its yaw is free to suit its length.
import { cosine, heading, sine, wrapAngle } from "../../base/angles.ts";
import { clamp, distance, type Position } from "../../base/point.ts";
import { slide } from "../../motion/slide.ts";
import type { Berth } from "../../protocol/decks.ts";
import { pointAlong } from "../../terrain/ray.ts";
import type { NavAgent, NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { Trail } from "../entities/entity-table.ts";
import { pointAt } from "../trails/trails.ts";
import type { Outline } from "./outline.ts";

/** Places on the way ahead at which a yaw is tried, and radians of turning that the furthest leaves time for. */
const STATIONS = 4;
const FORESEEN_TURN = Math.PI / 2;

/** Metres between two places on a driven ship's way, so that one which hardly turns does not look over the whole map. */
const LONGEST_LEG = 32;

type Way = Pick<Trail, "points" | "next">;

/** What a ship does in one tick. */
export interface Helm {
  /** The yaw to turn towards. */
  course: number;
  /** It "waits" to have turned before it goes on, and is "barred" if no turn would let it. */
  way: "clear" | "waits" | "barred";
}

/** The place so many metres along a trail, or its end. */
function placeAhead(from: Position, { points, next }: Way, metres: number): Position {
  let [at, left] = [from, metres];
  for (let i = next; i < points.length; i++) {
    const to = points[i];
    const span = distance(at, to);
    const share = left / span;
    if (share < 1) return pointAlong(at, to, share);
    [at, left] = [to, left - span];
  }
  return at;
}

/** The way that a ship would go if its player held to `yaw`, as far as the helm looks. `stride` and `turn` are as for `helmFor`. */
export function wayHeld(agent: NavAgent, from: NavPosition, yaw: number, stride: number, turn: number): Way {
  const metres = Math.min(LONGEST_LEG, (stride * FORESEEN_TURN) / (STATIONS * turn));
  const at = { ...from };
  const points = Array.from({ length: STATIONS }, () => {
    slide(agent, at, metres * cosine(yaw), metres * sine(yaw));
    return pointAt(agent, at);
  });
  return { points, next: 0 };
}

/** A yaw after a tick of turning towards a course, by up to `most` radians. */
export function turnedTowards(yaw: number, course: number, most: number): number {
  const off = wrapAngle(course - yaw);
  return Math.abs(off) <= most ? course : wrapAngle(yaw + clamp(off, -most, most));
}

/**
 * Bow first where there is room, and otherwise as near that as fits here and a little further on. In a tick the ship goes
 * `stride` metres and turns up to `turn` radians. Nothing is remembered, so a restored ship steers the same.
 */
export function helmFor(outline: Outline, ship: Berth, trail: Way, stride: number, turn: number): Helm {
  const aim = trail.points.slice(trail.next).find((point) => distance(point, ship) > 1e-6);
  const ahead = aim ? heading(aim.x - ship.x, aim.y - ship.y) : ship.yaw;
  const next = placeAhead(ship, trail, stride);
  const fitted = (wanted: number): number => {
    let yaw = wanted;
    for (let station = STATIONS; station >= 0; station--) {
      const metres = stride * Math.max(1, (station * FORESEEN_TURN) / (STATIONS * turn));
      yaw = outline.nearest(placeAhead(ship, trail, metres), yaw, ship.yaw) ?? yaw;
    }
    return yaw;
  };
  const bowFirst = fitted(ahead);
  // One that is aground already, as after an edit, must be free to get off.
  if (!outline.fits(ship, ship.yaw)) return { course: bowFirst, way: "clear" };
  let course = outline.swing(ship, ship.yaw, bowFirst);
  if (course !== bowFirst && Math.abs(wrapAngle(bowFirst - course)) > Math.PI / 2)
    course = outline.swing(ship, ship.yaw, fitted(wrapAngle(ahead + Math.PI)));
  if (outline.fits(next, turnedTowards(ship.yaw, course, turn))) return { course, way: "clear" };
  for (const wanted of [course, ship.yaw]) {
    const needed = outline.nearest(next, wanted, course);
    if (needed === undefined || outline.swing(ship, ship.yaw, needed) !== needed) continue;
    return { course: needed, way: outline.fits(next, turnedTowards(ship.yaw, needed, turn)) ? "clear" : "waits" };
  }
  return { course: ship.yaw, way: "barred" };
}
