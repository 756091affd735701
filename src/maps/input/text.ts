import { MAX_CELLS, MAX_JSON_NESTING, MAX_LINES, MAX_RECORDS, tooLarge } from "../limits.ts";
import { malformed } from "../map-error.ts";

/** UTF-8 or UTF-16 without its byte-order mark. What is not valid UTF-8 is taken for Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0))
    return new TextDecoder("utf-16le").decode(bytes);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0))
    return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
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
