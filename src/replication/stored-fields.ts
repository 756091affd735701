// An entity's stored fields under a kind that has changed since. Only those that were ever set are stored.
import { encodeData, sameBytes } from "../base/plain-data.ts";
import { fitValue } from "../protocol/values/value-fit.ts";
import type { ValueType } from "../protocol/values/value-type.ts";

export type StoredFields = Record<string, unknown>;

/** A field's type, and its value until it is set. */
export interface FieldShape {
  readonly type: ValueType;
  readonly initial: unknown;
}

export type FieldShapes = ReadonlyMap<string, FieldShape>;

/** Gives the same object if nothing changes. A field that the kind has lost is kept. Throws for one that does not fit. */
export function fitFields(fields: StoredFields | undefined, shapes: FieldShapes): StoredFields | undefined {
  let fitted = fields;
  for (const [name, value] of Object.entries(fields ?? {})) {
    const shape = shapes.get(name);
    const now = shape ? fitValue(name, shape.type, value, shape.initial) : value;
    if (now !== value) fitted = { ...fitted, [name]: now };
  }
  return fitted;
}

/** Whether an entity that has this value would show the same if the field were not set. */
export function isInitial(value: unknown, { type, initial }: FieldShape): boolean {
  if (typeof value !== "object" || value === null) return (value ?? undefined) === initial;
  try {
    return sameBytes(encodeData(fitValue("", type, value, initial), true), encodeData(initial, true));
  } catch {
    return false;
  }
}

/**
 * The fields whose initial values have changed, as they do when choices are reordered, with what they were. An entity that
 * never set one must go on showing that.
 */
export function formerInitials(before: FieldShapes, now: FieldShapes): StoredFields {
  const changed = [...before].filter(([name, { initial }]) => {
    const shape = now.get(name);
    return shape && !isInitial(initial, shape);
  });
  return Object.fromEntries(changed.map(([name, { initial }]) => [name, initial ?? null]));
}
