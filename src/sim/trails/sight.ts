import type { Position } from "../../base/point.ts";
import { hasLineOfSight } from "../../nav/query/line-of-sight.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import type { KindRules } from "../entities/kind.ts";

/** Metres. A small creature's eyes are lower, or it would be blind in its own burrow. */
const EYE_HEIGHT = 1.6;
const EYE_SHARE = 0.9;
const FROM_THE_EYES = { eyeHeight: 0 };

function eyesOf({ mover }: KindRules, { x, y, z }: Position): Position {
  return { x, y, z: z + Math.min(EYE_HEIGHT, EYE_SHARE * mover.height) };
}

/** Whether a body of one kind at one place sees a body of another at another. */
export function sees(terrain: Terrain, kind: KindRules, at: Position, other: KindRules, otherAt: Position): boolean {
  return hasLineOfSight(terrain, eyesOf(kind, at), eyesOf(other, otherAt), FROM_THE_EYES);
}
