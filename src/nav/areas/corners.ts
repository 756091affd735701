// A corner is a node at which a line may bend, or at which one along a row or column is taken up again in another plot.
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import { EXIT } from "./even-links.ts";
import { type Ground, HAS_EXIT, NONE, POST_X, POST_Y, TO_LAST_POST } from "./outline.ts";
import { PLOT_SHIFT } from "./plot.ts";
import { ALONG_X, ALONG_Y, QUADRANT_X, QUADRANT_Y, wrapsTo } from "./quadrants.ts";

export const CORNER_X = 0;
export const CORNER_Y = 1;
export const CORNER_LAYER = 2;
/** Those of `evenLinksAt`, or `UNLINKED` while the fields from `CORNER_ESCAPES` on are not known. */
export const CORNER_LINKS = 3;
/** For a search to write in. */
export const CORNER_VISIT = 4;
/** By quadrant: see `escapeOf`. 0 while it is unlinked. */
export const CORNER_ESCAPES = 5;
/** By quadrant, the view from it, or `NONE` where it has no square. */
export const CORNER_VIEWS = 9;
/** By direction: see `cornerAfter`. */
export const CORNER_NEXT = 13;
export const CORNER_WORDS = 17;
export const UNLINKED = -1;

export const ESCAPE_PARTS = 65536;
/** Stands for any steeper slope, and fits 31 bits in parts. */
const STEEP = 4096;

/** Along a row or column, the first node that a line may turn at, that is an exit or that is in another plot. */
export function cornerAfter(
  ground: Ground,
  fromX: number,
  fromY: number,
  fromLayer: number,
  direction: number,
): number {
  const right = (direction + 1) & 3;
  const left = (direction + 3) & 3;
  let x = fromX;
  let y = fromY;
  let layer = fromLayer;
  for (let links = ground.linksAt(x, y, layer); links & (1 << direction); ) {
    layer = ground.walk.stepLayer(x, y, layer, direction);
    x += DIRECTION_X[direction];
    y += DIRECTION_Y[direction];
    links = ground.linksAt(x, y, layer);
    const turns = wrapsTo(links, direction, right) || wrapsTo(links, left, left);
    if (turns || links & EXIT || ((x ^ fromX) | (y ^ fromY)) >> PLOT_SHIFT !== 0) return ground.cornerAt(x, y, layer);
  }
  return NONE;
}

/**
 * Most corners of a ragged wall hide only its next tooth. A line that heads into `quadrant` and wraps round such a corner
 * gets no further than the view from it, whose posts start at `outline`, unless it came at some slope or more to the side
 * that it wraps to. This is twice that slope in `ESCAPE_PARTS`, and one more if the side is a column.
 */
export function escapeOf(words: Int32Array, corner: number, quadrant: number, outline: number): number {
  const links = words[corner + CORNER_LINKS];
  const toY = wrapsTo(links, quadrant, ALONG_Y[quadrant]);
  if (toY === wrapsTo(links, quadrant, ALONG_X[quadrant]) || links & EXIT || words[outline + HAS_EXIT]) return 0;
  if (words[corner + CORNER_NEXT + (toY ? ALONG_Y : ALONG_X)[quadrant]] !== NONE) return 0;
  const post = toY ? outline + words[outline + TO_LAST_POST] : outline;
  const dx = words[post + POST_X] - words[corner + CORNER_X] * QUADRANT_X[quadrant];
  const dy = words[post + POST_Y] - words[corner + CORNER_Y] * QUADRANT_Y[quadrant];
  const along = toY ? dy : dx;
  const slope = words[outline + TO_LAST_POST] === 0 || along <= 0 ? STEEP : (toY ? dx : dy) / along;
  return slope > 0 ? 2 * Math.floor(slope * ESCAPE_PARTS) + (toY ? 1 : 0) : 0;
}
