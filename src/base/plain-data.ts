import { decode, Encoder, encode } from "@msgpack/msgpack";
import { WayfareError } from "./errors.ts";
import { hashIntegers } from "./random.ts";

const DEEPEST = 64;
const ENCODING = { ignoreUndefined: true, maxDepth: 2 * DEEPEST };

/** Throws unless `value` comes back from `encodeData` as it is. `path` names it in the error. */
export function requirePlainData(path: string, value: unknown, depth = 0): void {
  const refuse = (what: string): never => {
    const allowed = "numbers, text, booleans, null, Uint8Arrays, and arrays and plain objects of those";
    throw new WayfareError("not-plain-data", `${path} is ${what}, which cannot be saved. Keep to ${allowed}.`);
  };
  if (typeof value === "function" || typeof value === "symbol" || typeof value === "bigint")
    refuse(`a ${typeof value}`);
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return;
  if (depth > DEEPEST) refuse(`nested over ${DEEPEST} deep, or contains itself`);
  const prototype = Object.getPrototypeOf(value);
  if (!Array.isArray(value) && prototype !== null && Object.getPrototypeOf(prototype) !== null) {
    refuse(`a ${prototype.constructor?.name ?? "class instance"}`);
  }
  if (Object.hasOwn(value, "__proto__")) refuse('an object with the key "__proto__"');
  for (const [key, item] of Object.entries(value)) requirePlainData(`${path}.${key}`, item, depth + 1);
}

/** MessagePack. With `canonical`, the order in which an object got its keys makes no difference. */
export function encodeData(value: unknown, canonical = false): Uint8Array {
  return encode(value, { ...ENCODING, sortKeys: canonical });
}

/** `encodeData` for many small values. It keeps one buffer to work in, and each result takes only its own size. */
export function createDataEncoder(): (value: unknown) => Uint8Array {
  const encoder = new Encoder(ENCODING);
  return (value) => encoder.encode(value);
}

/** The result shares no memory with `bytes`. */
export function decodeData(bytes: Uint8Array): unknown {
  return decode(Uint8Array.from(bytes));
}

export function copyData<Value>(value: Value): Value {
  return decode(encodeData(value)) as Value;
}

/** 16 hexadecimal digits that tell accidental changes. It is no defence against deliberate ones. */
export function hashBytes(bytes: Uint8Array): string {
  let [low, high] = [0x811c9dc5, bytes.length];
  for (let i = 0; i < bytes.length; i++) {
    low = Math.imul(low ^ bytes[i], 0x01000193);
    high = Math.imul(((high << 5) | (high >>> 27)) ^ bytes[i], 0x9e3779b1);
  }
  return [hashIntegers(low, high, 1), hashIntegers(high, low, 2)]
    .map((word) => word.toString(16).padStart(8, "0"))
    .join("");
}
