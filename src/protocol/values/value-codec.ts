import { show, WayfareError } from "../../base/errors.ts";
import { type BitReader, decode, malformed } from "../bits/bit-reader.ts";
import { type BitWriter, encode } from "../bits/bit-writer.ts";
import { MAX_VALUE_LENGTH, requireValue } from "./value-checks.ts";
import { ACTION, type ValueOf, type ValueType, type ValueTypes } from "./value-type.ts";

/** Multiples of 1/256 are sent as integers, and other numbers as 64 bits. */
export const NUMBER_STEPS = 256;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

function writeInteger(out: BitWriter, value: number): void {
  out.flag(value < 0);
  out.whole(Math.abs(value));
}

function readInteger(input: BitReader): number {
  return input.flag() ? 0 - input.whole() : input.whole();
}

function writeNumber(out: BitWriter, value: number): void {
  if (out.flag(Number.isSafeInteger(value * NUMBER_STEPS))) {
    writeInteger(out, value * NUMBER_STEPS);
    return;
  }
  const float = new DataView(new ArrayBuffer(8));
  float.setFloat64(0, value);
  out.bits(float.getUint32(0), 32);
  out.bits(float.getUint32(4), 32);
}

function readNumber(input: BitReader): number {
  if (input.flag()) return readInteger(input) / NUMBER_STEPS;
  const float = new DataView(new ArrayBuffer(8));
  float.setUint32(0, input.bits(32));
  float.setUint32(4, input.bits(32));
  if (!Number.isFinite(float.getFloat64(0))) throw malformed("a number is not finite");
  return float.getFloat64(0);
}

/** `value` must be of the type, as `requireValue` makes sure. */
export function writeValue(out: BitWriter, type: ValueType, value: unknown): void {
  if (type === "boolean") out.flag(value as boolean);
  else if (type === "integer") writeInteger(out, value as number);
  else if (type === "number") writeNumber(out, value as number);
  else if (type === "text") out.bytes(encoder.encode(value as string));
  else if (type === "bytes") out.bytes(value as Uint8Array);
  else if (type === "action") writeValue(out, ACTION, value);
  else if ("record" in type) {
    for (const name in type.record) writeValue(out, type.record[name], (value as Record<string, unknown>)[name]);
  } else if ("optional" in type) {
    if (out.flag(value !== undefined && value !== null)) writeValue(out, type.optional, value);
  } else if ("oneOf" in type) out.below(type.oneOf.indexOf(value as string), type.oneOf.length);
  else {
    // A bit for each item, where a count would let a few bytes ask for endless empty items.
    for (const item of value as unknown[]) {
      out.flag(true);
      writeValue(out, type.listOf, item);
    }
    out.flag(false);
  }
}

/** `longest` is the most items that any list in it may have. */
function readAny(input: BitReader, type: ValueType, longest = MAX_VALUE_LENGTH): unknown {
  if (type === "boolean") return input.flag();
  if (type === "integer") return readInteger(input);
  if (type === "number") return readNumber(input);
  if (type === "text") return decoder.decode(input.bytes());
  if (type === "bytes") return input.bytes();
  if (type === "action") return readAny(input, ACTION);
  if ("record" in type) {
    const members: [string, unknown][] = [];
    for (const name in type.record) {
      const value = readAny(input, type.record[name], longest);
      if (value !== undefined) members.push([name, value]);
    }
    return Object.fromEntries(members);
  }
  if ("optional" in type) return input.flag() ? readAny(input, type.optional, longest) : undefined;
  if ("oneOf" in type) return type.oneOf[input.below(type.oneOf.length)];
  const items: unknown[] = [];
  while (input.flag()) {
    if (items.push(readAny(input, type.listOf, longest)) > longest) throw malformed(`a list has over ${longest} items`);
  }
  return items;
}

export function readValue<Type extends ValueType>(input: BitReader, type: Type): ValueOf<Type> {
  return readAny(input, type) as ValueOf<Type>;
}

/** One of several records, told apart by `type`. */
export type Variant<Shapes> = {
  [Name in keyof Shapes]: { type: Name } & ValueOf<{ record: Shapes[Name] }>;
}[keyof Shapes];

/** Writes and reads one of several records: which one, then its members. */
export class VariantCodec<Shapes extends Record<string, ValueTypes>> {
  readonly #shapes: Shapes;
  readonly #names: string[];

  constructor(shapes: Shapes) {
    this.#shapes = shapes;
    this.#names = Object.keys(shapes);
  }

  write(out: BitWriter, variant: Variant<Shapes>): void {
    const type = variant.type as string;
    out.bits(this.#names.indexOf(type), 4);
    writeValue(out, { record: this.#shapes[type] }, variant);
  }

  readType(input: BitReader): keyof Shapes & string {
    const type = this.#names[input.bits(4)];
    if (type === undefined) throw malformed("its type is unknown");
    return type;
  }

  /** `longest` has, by type, the most items that a list in it may have. */
  read(input: BitReader, longest: Partial<Record<keyof Shapes, number>> = {}): Variant<Shapes> {
    const type = this.readType(input);
    return { type, ...(readAny(input, { record: this.#shapes[type] }, longest[type]) as object) } as Variant<Shapes>;
  }
}

/** Checks one of a game's own messages. `list` is what errors call `types`. */
export function encodeGameMessage(list: string, types: ValueTypes, name: string, value: unknown): Uint8Array {
  const names = Object.keys(types);
  if (!names.includes(name)) {
    throw new WayfareError(
      "unknown-message",
      `There is no message type ${show(name)}. Declare it in the zone's ${list}.`,
    );
  }
  return encode((out) => {
    out.below(names.indexOf(name), names.length);
    writeValue(out, types[name], requireValue(`The message ${show(name)}`, types[name], value));
  });
}

export function decodeGameMessage(types: ValueTypes, body: Uint8Array): { name: string; value: unknown } {
  const names = Object.keys(types);
  return decode(body, (input) => {
    const name = names[input.below(names.length)];
    return { name, value: readAny(input, types[name]) };
  });
}
