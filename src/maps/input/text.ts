import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { MAX_CELLS, MAX_JSON_NESTING, MAX_LINES, MAX_RECORDS, tooLarge } from "../limits.ts";
import { malformed } from "../map-error.ts";

/** The web's own decoding: UTF-8, or UTF-16 by its byte-order mark. No map holds a NUL, and UTF-16 without a mark leaves many. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes).replaceAll("\0", "");
}

const [QUOTE, BACKSLASH, COMMA, OPEN, CLOSE] = [...'"\\,{}'].map((character) => character.charCodeAt(0));
/** Turns the code of a square bracket into that of a curly one. */
const CURLY = 0x20;

/** The parser has no limits of its own, and a process that runs out of heap cannot recover. */
function requireModestJson(text: string, file: string): void {
  let depth = 0;
  let records = 0;
  let values = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code === COMMA) values++;
    else if (code === QUOTE) {
      for (i++; i < text.length && text.charCodeAt(i) !== QUOTE; i++) if (text.charCodeAt(i) === BACKSLASH) i++;
    } else if ((code | CURLY) === CLOSE) depth--;
    else if ((code | CURLY) === OPEN) {
      records++;
      if (++depth > MAX_JSON_NESTING) throw tooLarge(`${file} is nested too deeply`, depth, MAX_JSON_NESTING);
    }
  }
  if (records > MAX_RECORDS) throw tooLarge(`${file} has too many objects and lists`, records, MAX_RECORDS);
  if (values > MAX_CELLS) throw tooLarge(`${file} has too many values`, values, MAX_CELLS);
}

export function parseJson(text: string, file: string): unknown {
  if (!/\S/.test(text)) throw malformed(file, "is empty");
  requireModestJson(text, file);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw malformed(file, "is not valid JSON", error);
  }
}

export function splitLines(text: string, file: string): string[] {
  const lines = text.split(/\r{0,2}\n|\r/, MAX_LINES + 1);
  if (lines.length > MAX_LINES) throw tooLarge(`${file} has too many lines`, `at least ${lines.length}`, MAX_LINES);
  return lines;
}
