// A view is an area as the lines that head into one quadrant meet it, and is numbered `4 * area + quadrant`. Such lines can
// only leave by its two far sides. Its outline is the posts along those, from the lowest slope to the highest. Their
// places are mirrored so that the quadrant is the south-east.
import { DIRECTION_X, DIRECTION_Y, opposite } from "../../terrain/walk/walk-chunk.ts";
import type { WalkGraph } from "../../terrain/walk/walk-graph.ts";
import { EXIT } from "./even-links.ts";
import { ALONG_X, ALONG_Y, QUADRANT_X, QUADRANT_Y, wrapsTo } from "./quadrants.ts";
import type { Rectangle } from "./rectangles.ts";

/** No area, view or corner has this number. */
export const NONE = 0;

export const POST_X = 0;
export const POST_Y = 1;
/** Twice the view beyond the stretch that ends at the post, and one more if that is small. `NONE` for a wall. */
export const POST_BEYOND = 2;
/** The post's corner, if a line can wrap round it. */
export const POST_CORNER = 3;
export const POST_WORDS = 4;
/** The first post ends no stretch and is no corner. It has the words from it to the last, and 1 if the view has an exit. */
export const TO_LAST_POST = 2;
export const HAS_EXIT = 3;

/** Squares in an area that is quicker to cross than to put off. */
const SMALL_AREA = 32;
const EAST = 0;
const SOUTH = 1;

/** What numbers the areas and corners. */
export interface Ground {
  readonly walk: WalkGraph;
  /** See `evenLinksAt`. */
  linksAt(x: number, y: number, layer: number): number;
  rectangleOf(area: number): Rectangle;
  /** The area with the square that lies in a quadrant of a node. There must be one. */
  areaBeside(x: number, y: number, layer: number, quadrant: number): number;
  cornerAt(x: number, y: number, layer: number): number;
}

export function traceOutline(ground: Ground, view: number): number[] {
  const { walk } = ground;
  const quadrant = view & 3;
  const { left, top, right, bottom, layer: firstLayer, hasExit } = ground.rectangleOf(view >> 2);
  const signX = QUADRANT_X[quadrant];
  const signY = QUADRANT_Y[quadrant];
  let x = left;
  let y = top;
  let layer = firstLayer;
  for (; signX > 0 && x < right; x++) layer = walk.stepLayer(x, y, layer, EAST);
  for (; signY < 0 && y < bottom; y++) layer = walk.stepLayer(x, y, layer, SOUTH);
  let links = ground.linksAt(x, y, layer);
  let exits = links;
  const posts = [Math.imul(x, signX), Math.imul(y, signY), 0, 0];
  const height = bottom - top;
  const steps = height + right - left;
  for (let step = 0; step < steps; step++) {
    const direction = step < height ? ALONG_Y[quadrant] : opposite(ALONG_X[quadrant]);
    const across = step < height ? quadrant : quadrant ^ 1;
    const beyond = links & (16 << across) ? leadTo(ground, ground.areaBeside(x, y, layer, across), quadrant) : NONE;
    layer = walk.stepLayer(x, y, layer, direction);
    x += DIRECTION_X[direction];
    y += DIRECTION_Y[direction];
    links = ground.linksAt(x, y, layer);
    exits |= links;
    const wraps = wrapsTo(links, quadrant, ALONG_X[quadrant]) || wrapsTo(links, quadrant, ALONG_Y[quadrant]);
    const corner = wraps && step < steps - 1 ? ground.cornerAt(x, y, layer) : NONE;
    const latest = posts.length - POST_WORDS;
    const goesOn = latest > 0 && posts[latest + POST_BEYOND] === beyond && posts[latest + POST_CORNER] === NONE;
    if (goesOn) posts.length = latest;
    posts.push(Math.imul(x, signX), Math.imul(y, signY), beyond, corner);
  }
  trimWalls(posts);
  posts[TO_LAST_POST] = posts.length - POST_WORDS;
  posts[HAS_EXIT] = hasExit || exits & EXIT ? 1 : 0;
  return posts;
}

function leadTo(ground: Ground, area: number, quadrant: number): number {
  const { left, top, right, bottom } = ground.rectangleOf(area);
  return 2 * (4 * area + quadrant) + ((right - left) * (bottom - top) <= SMALL_AREA ? 1 : 0);
}

/** Leaves out the wall that an outline starts or ends with. A corner at the end of the first keeps its post. */
function trimWalls(posts: number[]): void {
  if (posts[posts.length - POST_WORDS + POST_BEYOND] === NONE) posts.length -= POST_WORDS;
  if (posts.length === POST_WORDS || posts[POST_WORDS + POST_BEYOND] !== NONE) return;
  posts[POST_X] = posts[POST_WORDS + POST_X];
  posts[POST_Y] = posts[POST_WORDS + POST_Y];
  if (posts[POST_WORDS + POST_CORNER] === NONE) posts.splice(POST_WORDS, POST_WORDS);
}
