import { show, WayfareError } from "./errors.ts";
import type { Point } from "./point.ts";

export interface NumberRange {
  min?: number;
  /** An exclusive lower bound. */
  above?: number;
  max?: number;
  whole?: boolean;
  /** Whether `Infinity` is accepted, meaning "no limit". */
  unlimited?: boolean;
}

export function invalid(name: string, expected: string, value: unknown): WayfareError {
  return new WayfareError("invalid-argument", `${name} must be ${expected}, but is ${show(value)}.`);
}

function describeRange({ min, above, max, whole }: NumberRange): string {
  const limits = [
    min !== undefined && `at least ${min}`,
    above !== undefined && `above ${above}`,
    max !== undefined && `at most ${max}`,
  ].filter(Boolean);
  return `${whole ? "a whole" : "a finite"} number${limits.length > 0 ? `, ${limits.join(" and ")}` : ""}`;
}

export function requireNumber(name: string, value: unknown, range: NumberRange = {}): number {
  if (range.unlimited && value === Infinity) return value;
  const fits =
    typeof value === "number" &&
    (range.whole ? Number.isSafeInteger(value) : Number.isFinite(value)) &&
    value >= (range.min ?? -Infinity) &&
    value > (range.above ?? -Infinity) &&
    value <= (range.max ?? Infinity);
  if (!fits) throw invalid(name, describeRange(range), value);
  return value;
}

export function requireBoolean(name: string, value: unknown): boolean {
  if (typeof value !== "boolean") throw invalid(name, "true or false", value);
  return value;
}

export function requireText(name: string, value: unknown, maxLength: number): string {
  if (typeof value !== "string" || value.length > maxLength) {
    throw invalid(name, `text of at most ${maxLength} characters`, value);
  }
  return value;
}

export function requireChoice<Choice>(name: string, value: unknown, choices: readonly Choice[]): Choice {
  if (!choices.includes(value as Choice)) throw invalid(name, `one of ${choices.map(show).join(", ")}`, value);
  return value as Choice;
}

export function requireObject<Value>(name: string, value: Value): Value & object {
  if (typeof value !== "object" || value === null || Array.isArray(value)) throw invalid(name, "an object", value);
  return value;
}

export function requireArray<Item>(name: string, value: readonly Item[]): readonly Item[] {
  if (!Array.isArray(value)) throw invalid(name, "an array", value);
  return value;
}

export function requireFunction<Callback>(name: string, value: Callback): Callback {
  if (typeof value !== "function") throw invalid(name, "a function", value);
  return value;
}

/** Returns a plain copy, so that later changes to the caller's object have no effect. */
export function requirePoint(name: string, point: Point): Point {
  if (typeof point !== "object" || point === null) throw invalid(name, "a point such as { x: 1.5, y: 2.5 }", point);
  const { x, y, z } = point;
  if (!Number.isFinite(x)) throw invalid(`${name}.x`, "a finite number", x);
  if (!Number.isFinite(y)) throw invalid(`${name}.y`, "a finite number", y);
  if (z === undefined) return { x, y };
  if (!Number.isFinite(z)) throw invalid(`${name}.z`, "a finite number", z);
  return { x, y, z };
}
