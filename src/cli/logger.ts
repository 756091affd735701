import type { Logger } from "../server/server-options.ts";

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
