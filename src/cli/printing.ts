import type { Point } from "../base/point.ts";

/** To the centimetre, and without a height of 0. */
export function formatPoint({ x, y, z = 0 }: Point): string {
  return (z === 0 ? [x, y] : [x, y, z]).map((metres) => Number(metres.toFixed(2))).join(",");
}

/** Names come from map files, so their control characters must not reach the terminal. */
export function printLines(lines: readonly string[]): void {
  process.stdout.write(`${lines.map((line) => line.replace(/\p{Cc}/gu, "�")).join("\n")}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, undefined, 2)}\n`);
}
