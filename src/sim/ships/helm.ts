// How a ship lies as it follows its trail. It may move sideways or astern, so its yaw is free to suit its length.
import { cosine, heading, sine, wrapAngle } from "../../base/angles.ts";
import { clamp, distance, type Position } from "../../base/point.ts";
import { slide } from "../../motion/slide.ts";
import type { Berth } from "../../protocol/decks.ts";
import { pointAlong } from "../../terrain/ray.ts";
import type { NavAgent, NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { Trail } from "../entities/entity-table.ts";
import type { Leg } from "../planning/hull-search.ts";
import type { Outline } from "../planning/outline.ts";
import { pointAt } from "../trails/trails.ts";

/** Places on the way ahead at which a yaw is tried, and radians of turning that the furthest leaves time for. */
const STATIONS = 4;
const FORESEEN_TURN = Math.PI / 2;

/** Metres between two places on a driven ship's way, so that one which hardly turns does not look over the whole map. */
const LONGEST_LEG = 32;

/** Places within its length at which a doubtful way is tried. */
const SOUNDINGS = 12;
/** Radians that are only rounding, and those through which a ship may turn as planned although it brushes a bank. */
const [LINED_UP, BRUSH] = [1e-6, 0.3];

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

/** Whether a ship that goes on at a yaw, and turns only as it must, is barred within about its own length. */
function isDeadEnd(outline: Outline, ship: Position, yaw: number, trail: Way): boolean {
  let lies: number | undefined = yaw;
  for (let i = 1, at = ship; i <= SOUNDINGS && lies !== undefined; i++) {
    const next = placeAhead(ship, trail, (2 * outline.reach * i) / SOUNDINGS);
    lies = outline.edge(at, lies, next);
    at = next;
  }
  return lies === undefined;
}

/** On a leg that was planned for the hull: it turns to the leg's yaw, on the way if there is room, and then keeps that. */
function pilot(outline: Outline, ship: Berth, leg: Leg, next: Position, turn: number): Helm {
  const off = wrapAngle(2 * (leg.yaw - ship.yaw)) / 2;
  if (Math.abs(off) < LINED_UP) {
    // The plan has tried places along the leg, between which a corner may brush a bank. More than that is an edit.
    const beyond = placeAhead(ship, { points: [leg], next: 0 }, 1);
    const isClear = outline.fits(next, ship.yaw) || outline.fits(beyond, ship.yaw) || outline.fits(leg, ship.yaw);
    return { course: ship.yaw, way: isClear ? "clear" : "barred" };
  }
  const course = outline.turnTo(ship, ship.yaw, leg.yaw);
  if (course === undefined)
    return { course: wrapAngle(ship.yaw + off), way: Math.abs(off) < BRUSH ? "waits" : "barred" };
  const turned = turnedTowards(ship.yaw, course, turn);
  const goesOn =
    Math.abs(wrapAngle(course - turned)) < LINED_UP ||
    (outline.fits(next, turned) &&
      outline.swing(next, turned, course) === course &&
      distance(ship, leg) > outline.reach);
  return { course, way: goesOn ? "clear" : "waits" };
}

/**
 * Bow first where there is room, and otherwise as near that as fits here and a little further on. In a tick the ship goes
 * `stride` metres and turns up to `turn` radians. Nothing is remembered, so a restored ship steers the same.
 * `next` is where this tick takes it.
 */
export function helmFor(
  outline: Outline,
  ship: Berth,
  trail: Way,
  stride: number,
  turn: number,
  next = placeAhead(ship, trail, stride),
): Helm {
  const aim = trail.points.slice(trail.next).find((point) => distance(point, ship) > 1e-6);
  if (aim && "yaw" in aim) return pilot(outline, ship, aim as Leg, next, turn);
  const ahead = aim ? heading(aim.x - ship.x, aim.y - ship.y) : ship.yaw;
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
  const turned = turnedTowards(ship.yaw, course, turn);
  if (outline.fits(next, turned)) {
    // Before a narrow mouth, this may be the last place with room to line up.
    const isLastChance = turned !== course && outline.swing(next, turned, course) !== course;
    return { course, way: isLastChance && isDeadEnd(outline, ship, turned, trail) ? "waits" : "clear" };
  }
  for (const wanted of [course, ship.yaw]) {
    const needed = outline.nearest(next, wanted, course);
    if (needed === undefined || outline.swing(ship, ship.yaw, needed) !== needed) continue;
    return { course: needed, way: outline.fits(next, turnedTowards(ship.yaw, needed, turn)) ? "clear" : "waits" };
  }
  return { course: ship.yaw, way: "barred" };
}
