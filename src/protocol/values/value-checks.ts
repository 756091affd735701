import { show } from "../../base/errors.ts";
import {
  invalid,
  requireArray,
  requireBoolean,
  requireChoice,
  requireNumber,
  requireObject,
  requireText,
} from "../../base/validation.ts";
import { ACTION, type ValueType, type ValueTypes } from "./value-type.ts";

/** Characters of a text, bytes, or items of a list. */
export const MAX_VALUE_LENGTH = 65_536;
const MAX_DEPTH = 16;
const PRIMITIVES: readonly unknown[] = ["boolean", "integer", "number", "text", "bytes", "action"];

export function mapValues<From, To>(
  record: Readonly<Record<string, From>>,
  change: (value: From, name: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value, name)]));
}

/** Returns a plain copy. */
export function requireType(name: string, type: ValueType, depth = 0): ValueType {
  if (PRIMITIVES.includes(type)) return type;
  if (depth > MAX_DEPTH) throw invalid(name, `nested at most ${MAX_DEPTH} deep`, type);
  if (typeof type === "object" && type !== null) {
    if ("listOf" in type) return { listOf: requireType(`${name}.listOf`, type.listOf, depth + 1) };
    if ("optional" in type) return { optional: requireType(`${name}.optional`, type.optional, depth + 1) };
    if ("record" in type) return { record: requireTypes(`${name}.record`, type.record, depth + 1) };
    if ("oneOf" in type && requireArray(`${name}.oneOf`, type.oneOf).length > 0) {
      return { oneOf: type.oneOf.map((choice) => requireText(`${name}.oneOf[]`, choice, MAX_VALUE_LENGTH)) };
    }
  }
  throw invalid(name, `${PRIMITIVES.map(show).join(", ")}, { oneOf }, { listOf }, { optional } or { record }`, type);
}

export function requireTypes(name: string, types: ValueTypes, depth = 0): ValueTypes {
  return mapValues(requireObject(name, types), (type, key) => requireType(`${name}.${key}`, type, depth));
}

function requireShort<Items extends { length: number }>(name: string, items: Items): Items {
  requireNumber(`${name}.length`, items.length, { max: MAX_VALUE_LENGTH });
  return items;
}

/** Returns a plain copy with nothing but what the type names. */
export function requireValue(name: string, type: ValueType, value: unknown): unknown {
  if (type === "boolean") return requireBoolean(name, value);
  if (type === "integer" || type === "number") return requireNumber(name, value, { whole: type === "integer" });
  if (type === "text") return requireText(name, value, MAX_VALUE_LENGTH);
  if (type === "action") return requireValue(name, ACTION, value);
  if (type === "bytes") {
    if (!(value instanceof Uint8Array)) throw invalid(name, "a Uint8Array", value);
    return new Uint8Array(requireShort(name, value));
  }
  if ("oneOf" in type) return requireChoice(name, value, type.oneOf);
  if ("optional" in type)
    return value === undefined || value === null ? undefined : requireValue(name, type.optional, value);
  if ("listOf" in type) {
    const items = requireShort(name, requireArray(name, value as unknown[]));
    return Array.from(items, (item, i) => requireValue(`${name}[${i}]`, type.listOf, item));
  }
  const record = requireObject(name, value) as Record<string, unknown>;
  // A getter counts, as an entity's `x` does, but what every object inherits, such as `toString`, does not.
  const read = (key: string): unknown =>
    key in Object.prototype && !Object.hasOwn(record, key) ? undefined : record[key];
  return mapValues(type.record, (member, key) => requireValue(`${name}.${key}`, member, read(key)));
}

/** The value of a field that was never set and names no `initial`. */
export function blankValue(type: ValueType): unknown {
  if (typeof type === "string") {
    return { boolean: false, integer: 0, number: 0, text: "", bytes: new Uint8Array(0), action: undefined }[type];
  }
  if ("oneOf" in type) return type.oneOf[0];
  if ("listOf" in type) return [];
  return "record" in type ? mapValues(type.record, blankValue) : undefined;
}
