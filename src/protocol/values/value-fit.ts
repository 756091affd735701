// Values that were stored under one type, and are read under another.
import { requireArray, requireObject } from "../../base/validation.ts";
import { blankValue, requireValue } from "./value-checks.ts";
import { ACTION, type ValueType } from "./value-type.ts";

type Members = Record<string, unknown>;

export function spelledOut(type: ValueType): Exclude<ValueType, "action"> {
  return type === "action" ? ACTION : type;
}

export function isOptional(type: ValueType): boolean {
  const full = spelledOut(type);
  return typeof full === "object" && "optional" in full;
}

/**
 * The value under `type`, or the very same object if it needs no change. A member that it lacks comes from `initial`, or
 * is blank, and one that the type lacks is kept. Throws, with the path from `name`, for a value that does not fit.
 */
export function fitValue(name: string, given: ValueType, value: unknown, initial?: unknown): unknown {
  const type = spelledOut(given);
  if (typeof type === "string" || "oneOf" in type) {
    requireValue(name, type, value);
    return value;
  }
  if ("optional" in type)
    return value === undefined || value === null ? value : fitValue(name, type.optional, value, initial);
  if ("listOf" in type) {
    const items = requireArray(name, value as unknown[]);
    const fitted = Array.from(items, (item, i) => fitValue(`${name}[${i}]`, type.listOf, item));
    return fitted.every((item, i) => item === items[i]) ? items : fitted;
  }
  const isRecord = !(
    value instanceof Uint8Array ||
    value instanceof Date ||
    value instanceof Map ||
    value instanceof Set
  );
  const record = requireObject(name, isRecord ? value : value.constructor.name) as Members;
  let fitted = record;
  for (const [key, member] of Object.entries(type.record)) {
    const first = initial ? (initial as Members)[key] : undefined;
    const isStored = Object.hasOwn(record, key);
    const now = isStored ? fitValue(`${name}.${key}`, member, record[key], first) : (first ?? blankValue(member));
    if (!isStored || now !== record[key]) fitted = { ...fitted, [key]: now };
  }
  return fitted;
}

/** Whether every value of the `narrow` type fits the `wide` one, with all of its members. */
export function admits(wide: ValueType, narrow: ValueType): boolean {
  const [to, from] = [spelledOut(wide), spelledOut(narrow)];
  if (typeof to === "string") {
    if (typeof from === "object") return to === "text" && "oneOf" in from;
    return to === from || (to === "number" && from === "integer");
  }
  if ("optional" in to)
    return admits(to.optional, typeof from === "object" && "optional" in from ? from.optional : from);
  if (typeof from === "string") return false;
  if ("oneOf" in to) return "oneOf" in from && from.oneOf.every((choice) => to.oneOf.includes(choice));
  if ("listOf" in to) return "listOf" in from && admits(to.listOf, from.listOf);
  return (
    "record" in from &&
    Object.entries(from.record).every(
      ([key, member]) => Object.hasOwn(to.record, key) && admits(to.record[key], member),
    )
  );
}
