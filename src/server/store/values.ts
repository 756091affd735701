// Every value passes through here on its way to and from either database, so that both keep and refuse the same things.
import { invalid } from "../../base/validation.ts";

export type SqlValue = string | number | Uint8Array | null;

/**
 * PostgreSQL refuses NUL, libsql cuts text off at it, and UTF-8 has no lone surrogates. Each is stored as U+0001 and
 * four hexadecimal digits, and so is U+0001 itself. All other text is stored as it is.
 */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const UNSTORABLE = /[\u0000\u0001\p{Surrogate}]/gu;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the mark of an escape
const ESCAPED = /\u0001([0-9a-f]{4})/g;

const escapeUnit = (unit: string): string => `\u0001${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
const restoreUnit = (_: string, digits: string): string => String.fromCharCode(Number.parseInt(digits, 16));

/** libsql aborts the whole process when it is given anything else, such as a boolean. */
export function toSqlValue(value: unknown): SqlValue {
  if (typeof value === "string") return value.replace(UNSTORABLE, escapeUnit);
  if (typeof value === "number" && Number.isFinite(value)) return value;
  if (value === null || value instanceof Uint8Array) return value;
  throw invalid("A value to store", "text, a finite number or bytes", value);
}

export function fromSqlValue(value: unknown): unknown {
  if (typeof value === "string") return value.replace(ESCAPED, restoreUnit);
  // This copies a Buffer, which may be a view of a large pool that would be cloned with it.
  if (value instanceof Uint8Array) return new Uint8Array(value);
  // Not `instanceof ArrayBuffer`, which fails for one from another realm.
  return typeof value === "object" && value !== null ? new Uint8Array(value as ArrayBuffer) : value;
}
