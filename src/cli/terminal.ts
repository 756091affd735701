import { SingleBar } from "cli-progress";
import type { Point } from "../base/point.ts";
import type { Logger } from "../server/server-options.ts";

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

/** Plain lines for a person at a terminal. Anything else is left to get JSON. */
export function terminalLogger(stream: NodeJS.WriteStream = process.stderr): Logger | undefined {
  return stream.isTTY ? plainLogger(stream) : undefined;
}

export function plainLogger(stream: NodeJS.WriteStream): Logger {
  const writer =
    (label: string): Logger["info"] =>
    ({ unit, stack }, message) => {
      const calls = stack?.split("\n").filter((line) => /^\s+at /.test(line)) ?? [];
      const lines = [`${unit === undefined ? "" : `[${unit}] `}${label}${message}`, ...calls];
      // Accounts' names and what a game throws may hold control characters.
      stream.write(`${lines.map((line) => line.replace(/\p{Cc}/gu, " ")).join("\n")}\n`);
    };
  return { info: writer(""), warn: writer("warning: "), error: writer("") };
}

const STEPS = 100;

/** Shows long work as a bar that goes when it is done. Anything but a terminal is sent nothing. */
export function progressBar(stream: NodeJS.WriteStream = process.stderr): (task: string, share: number) => void {
  const format = "{task} {bar} {percentage}%";
  const bar = new SingleBar({
    stream,
    format,
    clearOnComplete: true,
    linewrap: true,
    barCompleteChar: "█",
    barIncompleteChar: "░",
  });
  let showing = false;
  return (task, share) => {
    if (!stream.isTTY) return;
    if (share >= 1) bar.stop();
    else if (showing) bar.update(share * STEPS, { task });
    else bar.start(STEPS, share * STEPS, { task });
    showing = share < 1;
  };
}
