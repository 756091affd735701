/** A number in [0, 1) that looks random and is always the same for the same whole numbers. */
export function scatter(a: number, b = 0, salt = 0): number {
  let bits = Math.imul(a, 0x27d4eb2d) ^ Math.imul(b, 0x165667b1) ^ Math.imul(salt + 1, 0x2c1b3c6d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export function scatterText(text: string): number {
  return scatter([...text].reduce((sum, letter) => Math.imul(sum, 31) + letter.charCodeAt(0), 0));
}

/** Like `scatter`, but it changes smoothly over about `span` metres. */
export function drift(x: number, y: number, span: number): number {
  const left = Math.floor(x / span);
  const top = Math.floor(y / span);
  const across = x / span - left;
  const down = y / span - top;
  const upper = scatter(left, top, span) * (1 - across) + scatter(left + 1, top, span) * across;
  const lower = scatter(left, top + 1, span) * (1 - across) + scatter(left + 1, top + 1, span) * across;
  return upper * (1 - down) + lower * down;
}
