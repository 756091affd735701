import { distance, type Point } from "../base/point.ts";

/** Metres between samples, roughly. */
const SPACING = 1.5;
const MOST_SAMPLES_A_SPAN = 32;

/** Points along a Catmull-Rom curve through `points`, which are themselves among them. */
export function sampleSpline(points: readonly Point[], closed: boolean): Point[] {
  const count = points.length;
  const at = (i: number): Point => points[closed ? (i + count) % count : Math.max(0, Math.min(count - 1, i))];
  const samples: Point[] = [];
  for (let span = 0; span < (closed ? count : count - 1); span++) {
    const [a, b, c, d] = [at(span - 1), at(span), at(span + 1), at(span + 2)];
    const parts = Math.min(MOST_SAMPLES_A_SPAN, Math.ceil(distance(b, c) / SPACING));
    samples.push(b);
    for (let part = 1; part < parts; part++) {
      samples.push({ x: blend(a.x, b.x, c.x, d.x, part / parts), y: blend(a.y, b.y, c.y, d.y, part / parts) });
    }
  }
  return closed ? samples : [...samples, points[count - 1]];
}

function blend(before: number, from: number, to: number, after: number, t: number): number {
  const [leaving, arriving] = [(to - before) / 2, (after - from) / 2];
  return (
    from + t * (leaving + t * (3 * (to - from) - 2 * leaving - arriving + t * (2 * (from - to) + leaving + arriving)))
  );
}
