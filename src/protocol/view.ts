import { CHUNK_SIZE } from "../terrain/chunk.ts";
import type { ValueOf } from "./values/value-type.ts";

/** Metres. */
export const MAX_VIEW_RADIUS = 1024;
/** Metres that a view's centre may stray from its anchor before the anchor moves. */
export const ANCHOR_SLACK = 6;
/** Metres beyond the radius that are always covered, and so the least hysteresis. */
const COVER_MARGIN = 2;

/** `x` and `y` are the anchor. Without `at`, the centre is the controlled entity. */
export const VIEW = {
  optional: {
    record: {
      x: "integer",
      y: "integer",
      radius: "number",
      at: { optional: { record: { x: "number", y: "number" } } },
    },
  },
} as const;

export type ViewArea = NonNullable<ValueOf<typeof VIEW>>;

/** Interest tiles are 32 m square, and so are the terrain's chunks where its cells are a metre. */
export function tileOf(metres: number): number {
  return Math.floor(metres / CHUNK_SIZE);
}

export function reachOf(view: ViewArea): number {
  return view.radius + (ANCHOR_SLACK + COVER_MARGIN);
}

/** Whether a client with this view is told about a tile. */
export function covers(view: ViewArea | undefined, tileX: number, tileY: number): boolean {
  if (!view) return false;
  const dx = Math.max(tileX * CHUNK_SIZE - view.x, 0, view.x - (tileX + 1) * CHUNK_SIZE);
  const dy = Math.max(tileY * CHUNK_SIZE - view.y, 0, view.y - (tileY + 1) * CHUNK_SIZE);
  const reach = reachOf(view);
  return dx * dx + dy * dy <= reach * reach;
}
