import type { ErrorCode } from "./error-codes.ts";

/** A caller's mistake or bad input. `code` is stable across releases; the message says how to mend it. */
export class WayfareError extends Error {
  /** Always "WayfareError". */
  override readonly name = "WayfareError";
  /** What went wrong, for a program to test. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

const LONGEST_QUOTE = 60;

/** A value as an error message shows it: short, on one line, and with text in quotes. */
export function show(value: unknown): string {
  if (typeof value === "string") {
    return JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value);
  }
  if (typeof value === "function") return "a function";
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "an array" : "an object";
  return String(value);
}
