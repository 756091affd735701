// Trigonometry from + − × ÷ and sqrt alone, so that every JavaScript engine gives the same digits.

const FULL_TURN = 2 * Math.PI;
const QUARTER_TURN = Math.PI / 2;

/** The same direction within [−π, π]. */
export function wrapAngle(angle: number): number {
  return angle - FULL_TURN * Math.round(angle / FULL_TURN);
}

/** Accurate to 1e-11. */
export function sine(angle: number): number {
  let x = wrapAngle(angle);
  if (x > QUARTER_TURN) x = Math.PI - x;
  else if (x < -QUARTER_TURN) x = -Math.PI - x;
  const square = x * x;
  let series = 1;
  for (let power = 15; power > 1; power -= 2) series = 1 - (series * square) / (power * (power - 1));
  return x * series;
}

export function cosine(angle: number): number {
  return sine(angle + QUARTER_TURN);
}

/** The arctangent of a ratio within [−1, 1]. Halving the angle first makes the series converge quickly. */
function arctangent(ratio: number): number {
  const half = ratio / (1 + Math.sqrt(1 + ratio * ratio));
  const square = half * half;
  let series = 0;
  for (let power = 21; power > 0; power -= 2) series = 1 / power - series * square;
  return 2 * half * series;
}

/** The direction of (dx, dy) in radians from +x towards +y, accurate to 1e-9; 0 for no direction. */
export function heading(dx: number, dy: number): number {
  if (dx === 0 && dy === 0) return 0;
  if (Math.abs(dy) > Math.abs(dx)) return (dy > 0 ? QUARTER_TURN : -QUARTER_TURN) - arctangent(dx / dy);
  const angle = arctangent(dy / dx);
  if (dx > 0) return angle;
  return dy >= 0 ? angle + Math.PI : angle - Math.PI;
}
