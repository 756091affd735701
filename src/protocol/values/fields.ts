import type { BitReader } from "../bits/bit-reader.ts";
import type { BitWriter } from "../bits/bit-writer.ts";
import { readValue, writeValue } from "./value-codec.ts";
import type { ValueTypes } from "./value-type.ts";

/** For each field in turn, whether it is `included`, and if so its value. */
export function writeFields(
  out: BitWriter,
  types: ValueTypes,
  included: (name: string) => boolean,
  valueFor: (name: string) => unknown,
): void {
  for (const name in types) if (out.flag(included(name))) writeValue(out, types[name], valueFor(name));
}

export function readFields(input: BitReader, types: ValueTypes, take: (name: string, value: unknown) => void): void {
  for (const name in types) if (input.flag()) take(name, readValue(input, types[name]));
}
