// A quadrant is one of the four diagonal headings. 0 to 3 are south-east, south-west, north-west and north-east, so
// quadrant q lies between directions q and q + 1.

export const QUADRANT_X = Int32Array.of(1, -1, -1, 1);
export const QUADRANT_Y = Int32Array.of(1, 1, -1, -1);
/** The two directions that bound each quadrant. */
export const ALONG_X = Int32Array.of(0, 2, 2, 0);
export const ALONG_Y = Int32Array.of(1, 1, 3, 3);

export function quadrantOf(dx: number, dy: number): number {
  return dy >= 0 ? (dx >= 0 ? 0 : 1) : dx >= 0 ? 3 : 2;
}

/**
 * Whether a line that reaches a node heading into a quadrant can wrap round it and go on in `direction`, which bounds that
 * quadrant. It can if the square beyond is missing. `links` are those of `evenLinksAt`.
 */
export function wrapsTo(links: number, quadrant: number, direction: number): boolean {
  const beyond = direction === quadrant ? (quadrant + 3) & 3 : direction;
  return (links & (1 << direction)) !== 0 && (links & (16 << beyond)) === 0;
}
