import type { ErrorCode } from "../base/error-codes.ts";
import { WayfareError } from "../base/errors.ts";
import type { LoadOptions } from "./load-options.ts";

/** Writes options as the user would pass them: as an object in code, as flags on a command line. */
export type SpellOptions = (options: LoadOptions) => string;

/** Plain data, as a programmer would write it. */
export function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value === "function") return "(your function)";
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  if (entries.length === 0) return "{}";
  const key = (name: string): string => (/^[a-z]\w*$/i.test(name) ? name : JSON.stringify(name));
  return `{ ${entries.map(([name, item]) => `${key(name)}: ${literal(item)}`).join(", ")} }`;
}

export const spellAsCode: SpellOptions = literal;

/** An error whose mend is an option. The command line words it again with its flags. */
export class MapOptionError extends WayfareError {
  readonly explain: (spell: SpellOptions) => string;

  /** The options that are likeliest to be right, where there are such. */
  readonly guess: LoadOptions | undefined;

  constructor(code: ErrorCode, explain: (spell: SpellOptions) => string, guess?: LoadOptions) {
    super(code, explain(spellAsCode));
    this.explain = explain;
    this.guess = guess;
  }
}

/** A world of which one level has to be chosen. */
export class LevelError extends MapOptionError {
  readonly levels: string[];

  constructor(code: ErrorCode, cause: string, levels: string[]) {
    super(code, (spell) => `${cause} Pass one of these:${listLines(levels.map((level) => spell({ level })))}`);
    this.levels = levels;
  }
}

/** A file that maps refer to, but that is not one. */
export class MapPartError extends WayfareError {
  readonly part: "tileset" | "template";
  /** Lines about what it holds. */
  readonly facts: string[];

  constructor(file: string, part: MapPartError["part"], facts: string[]) {
    super("not-a-map", `${file} is a Tiled ${part}, not a map. Open a map that uses it (.tmx, .tmj or .json).`);
    this.part = part;
    this.facts = facts;
  }
}

/** `where` names the file, and the part of it if known. */
export function malformed(where: string, problem: string, cause?: unknown): WayfareError {
  const detail = cause instanceof Error ? ` (${cause.message.split("\n")[0].replace(/\p{Cc}/gu, " ")})` : "";
  return new WayfareError(
    "malformed-map",
    `${where} ${problem}${detail}.`,
    cause === undefined ? undefined : { cause },
  );
}

const LONGEST_LIST = 20;

/** Indented lines for an error message, cut short when there are many. */
export function listLines(lines: readonly string[]): string {
  const shown = lines.slice(0, LONGEST_LIST);
  if (lines.length > shown.length) shown.push(`and ${lines.length - shown.length} more`);
  return shown.map((line) => `\n  ${line}`).join(";");
}
