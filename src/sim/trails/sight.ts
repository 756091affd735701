import type { Position } from "../../base/point.ts";
import { hasLineOfSight } from "../../nav/query/line-of-sight.ts";
import type { Hull } from "../../protocol/decks.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import type { KindRules } from "../entities/kind.ts";

/** Metres. A small creature's eyes are lower, or it would be blind in its own burrow. */
const EYE_HEIGHT = 1.6;
const EYE_SHARE = 0.9;
const FROM_THE_EYES = { eyeHeight: 0 };

/** What may stand in the way of sight. */
export interface Scenery {
  readonly terrain: Terrain;
  /** Whether a ship is on a line, other than those with these hulls. */
  screens(from: Position, to: Position, own: Hull | undefined, other: Hull | undefined): boolean;
}

function eyesOf({ mover }: KindRules, { x, y, z }: Position): Position {
  return { x, y, z: z + Math.min(EYE_HEIGHT, EYE_SHARE * mover.height) };
}

/** Whether a body of one kind at one place sees a body of another at another. */
export function sees(scenery: Scenery, kind: KindRules, at: Position, other: KindRules, otherAt: Position): boolean {
  const [from, to] = [eyesOf(kind, at), eyesOf(other, otherAt)];
  return hasLineOfSight(scenery.terrain, from, to, FROM_THE_EYES) && !scenery.screens(from, to, kind.hull, other.hull);
}
