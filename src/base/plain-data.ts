// What can be stored, and its bytes: MessagePack, with extensions for the values that it would not give back as they were.
import { decode, Encoder, ExtData, ExtensionCodec, encode } from "@msgpack/msgpack";
import { show, WayfareError } from "./errors.ts";
import { hashIntegers } from "./random.ts";

/** Levels that a stored value may nest. */
export const DEEPEST = 64;
/** About what an entity's record takes. */
const USUAL_BYTES = 256;
const MOST_IN_A_BUFFER = 128;
const ENCODING = { maxDepth: 2 * DEEPEST };
/** UTF-8 has no lone surrogates, and its decoders drop a leading byte order mark. */
const NOT_UTF8 = /^\uFEFF|\p{Surrogate}/u;
/** Neither of those is below this. */
const FIRST_SURROGATE = 0xd800;

type Members = Record<string, unknown>;
type Entries = [string, unknown][];

/** An extension's number is its place here, and is stored: add only at the end. Each holds one MessagePack value. */
const EXTENSIONS = {
  undefined: () => undefined,
  minusZero: () => -0,
  utf16: (units: number[]) => units.map((unit) => String.fromCharCode(unit)).join(""),
  bigint: (digits: string) => BigInt(digits),
  date: (ms: number) => new Date(ms),
  map: (entries: Entries) => new Map(entries),
  set: (members: unknown[]) => new Set(members),
  sparse: ([length, members]: [number, Members]) => Object.assign(new Array(length), members),
  entries: (entries: Entries) => Object.fromEntries(entries),
  dictionary: (entries: Entries) => Object.setPrototypeOf(Object.fromEntries(entries), null),
};
const EXTENSION_NAMES = Object.keys(EXTENSIONS);
const extensionCodec = new ExtensionCodec();
// Starting a decoder costs more than all else in a record with many undefined members.
for (const [type, revive] of Object.values(EXTENSIONS).entries())
  extensionCodec.register({
    type,
    encode: () => null,
    decode: (body) => revive((revive.length > 0 ? decodeData(body) : null) as never),
  });

function extension(name: keyof typeof EXTENSIONS, body: unknown = null): ExtData {
  return new ExtData(EXTENSION_NAMES.indexOf(name), encode(body, { ...ENCODING, initialBufferSize: 64 }));
}
const UNDEFINED = extension("undefined");

export function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

/** Says what `value` is if it cannot be stored, whatever it holds. */
function unstorable(value: unknown): string | undefined {
  if (typeof value === "function" || typeof value === "symbol") return `a ${typeof value}`;
  if (!isObject(value) || Array.isArray(value) || value instanceof Uint8Array) return undefined;
  const prototype = Object.getPrototypeOf(value);
  if (prototype === null || Object.getPrototypeOf(prototype) === null) return undefined;
  if (prototype === Map.prototype || prototype === Set.prototype || prototype === Date.prototype) return undefined;
  return `a ${prototype.constructor?.name || "class instance"}`;
}

export function notPlainData(path: string, what: string): WayfareError {
  const allowed = "numbers, bigints, text, booleans, null, Dates, Uint8Arrays, arrays, Maps, Sets and plain objects";
  return new WayfareError("not-plain-data", `${path} is ${what}, which cannot be saved. Keep to ${allowed}.`);
}

/** Visits all that `holder` holds, a Map's keys included. A Set's members, and a Map's keys, go by their place. */
export function forEachMember(holder: object, visit: (member: unknown, key: unknown) => void): void {
  let place = 0;
  if (holder instanceof Map) {
    for (const [key, member] of Map.prototype.entries.call(holder)) {
      visit(key, place++);
      visit(member, key);
    }
  } else if (holder instanceof Set) for (const member of holder) visit(member, place++);
  else if (!(holder instanceof Uint8Array)) for (const key of Object.keys(holder)) visit((holder as Members)[key], key);
}

/** How a path goes on from `holder` to its member. */
export function stepTo(holder: object, key: unknown): string {
  if (Array.isArray(holder)) return `[${String(key)}]`;
  return holder instanceof Map || holder instanceof Set ? `[${show(key)}]` : `.${String(key)}`;
}

export const NAMED_IN_LIST = "a named member of an array";

function isIndex(key: string): boolean {
  return String(Number(key) >>> 0) === key;
}

/** Only an array's places are stored. */
export function isNamedInList(holder: object, key: unknown): boolean {
  return Array.isArray(holder) && key !== "length" && !isIndex(key as string);
}

/** A part of a value that cannot be stored. `path` leads to it from the value. */
export interface Flaw {
  path: string;
  what: string;
}

/** The first flaw of a value that lies `within` these objects. `identify` sees through an object that stands for another. */
export function flawOf(value: unknown, within: object[] = [], identify = (held: object) => held): Flaw | undefined {
  const what = unstorable(value);
  if (what) return { path: "", what };
  if (!isObject(value)) return undefined;
  const holder = identify(value);
  if (within.includes(holder)) return { path: "", what: "an object that contains itself" };
  if (within.length > DEEPEST) return { path: "", what: `nested over ${DEEPEST} deep` };
  let flaw: Flaw | undefined;
  within.push(holder);
  forEachMember(holder, (member, key) => {
    if (flaw) return;
    const found = isNamedInList(holder, key) ? { path: "", what: NAMED_IN_LIST } : flawOf(member, within, identify);
    if (found) flaw = { path: stepTo(holder, key) + found.path, what: found.what };
  });
  within.pop();
  return flaw;
}

/** Throws unless `value` comes back from `encodeData` as it is. `path` names it in the error. */
export function requirePlainData(path: string, value: unknown): void {
  const flaw = flawOf(value);
  if (flaw) throw notPlainData(path + flaw.path, flaw.what);
}

/** A copy with `undefined` in place of each flaw. */
export function withoutFlaws(value: unknown, identify: (held: object) => object, within: object[] = []): unknown {
  if (unstorable(value)) return undefined;
  if (!isObject(value)) return value;
  const holder = identify(value);
  if (within.includes(holder) || within.length > DEEPEST) return undefined;
  const mend = (member: unknown): unknown => withoutFlaws(member, identify, [...within, holder]);
  if (holder instanceof Date || holder instanceof Uint8Array) return holder;
  if (holder instanceof Map) return new Map(Array.from(holder, ([key, member]) => [mend(key), mend(member)]));
  if (holder instanceof Set) return new Set(Array.from(holder, mend));
  if (Array.isArray(holder)) return holder.map(mend);
  return Object.fromEntries(Object.entries(holder).map(([key, member]) => [key, mend(member)]));
}

/** `value` in the types that MessagePack keeps. What needs no change is not copied. */
function pack(value: unknown, canonical: boolean): unknown {
  if (typeof value === "number") return !canonical && Object.is(value, -0) ? extension("minusZero") : value;
  if (typeof value === "string") return isUtf8(value) ? value : extension("utf16", unitsOf(value));
  if (typeof value === "bigint") return extension("bigint", String(value));
  if (value === undefined) return canonical ? value : UNDEFINED;
  if (!isObject(value) || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return packArray(value, canonical);
  if (value instanceof Date) return extension("date", value.getTime());
  if (value instanceof Map) return extension("map", packArray([...Map.prototype.entries.call(value)], canonical));
  if (value instanceof Set) return extension("set", packArray([...value], canonical));
  return packObject(value as Members, canonical);
}

/** Most texts are short keys, for which the loop is quicker than the pattern. */
function isUtf8(text: string): boolean {
  for (let i = 0; i < text.length; i++) if (text.charCodeAt(i) >= FIRST_SURROGATE) return !NOT_UTF8.test(text);
  return true;
}

function unitsOf(text: string): number[] {
  return Array.from({ length: text.length }, (_, i) => text.charCodeAt(i));
}

function packArray(array: unknown[], canonical: boolean): unknown {
  let packed = array;
  for (let i = 0; i < array.length; i++) {
    const member = array[i];
    if (member === undefined && !(i in array))
      return extension("sparse", [array.length, pack({ ...array }, canonical)]);
    const form = pack(member, canonical);
    if (Object.is(form, member)) continue;
    if (packed === array) packed = array.slice();
    packed[i] = form;
  }
  return packed;
}

function packEntries(name: "entries" | "dictionary", object: Members, canonical: boolean): ExtData {
  const entries = Object.entries(object);
  return extension(name, packArray(canonical ? entries.sort(([a], [b]) => (a < b ? -1 : 1)) : entries, canonical));
}

function packObject(object: Members, canonical: boolean): unknown {
  if (!canonical && Object.getPrototypeOf(object) === null) return packEntries("dictionary", object, canonical);
  const keys = Object.keys(object);
  for (const key of keys) if (key === "__proto__" || !isUtf8(key)) return packEntries("entries", object, canonical);
  let packed = object;
  for (const key of keys) {
    const member = object[key];
    const form = pack(member, canonical);
    if (Object.is(form, member)) continue;
    if (packed === object) packed = { ...object };
    packed[key] = form;
  }
  return packed;
}

/** With `canonical`, for hashing: the order of an object's keys, its undefined members and the sign of 0 do not count. */
export function encodeData(value: unknown, canonical = false): Uint8Array {
  return encode(pack(value, canonical), { ...ENCODING, sortKeys: canonical, ignoreUndefined: canonical });
}

/** `encodeData` for many small values. It keeps one buffer to work in, and each result takes only its own size. */
export function createDataEncoder(): (value: unknown) => Uint8Array {
  const encoder = new Encoder(ENCODING);
  return (value) => encoder.encode(pack(value, false));
}

/** `encodeData` for about `count` values that go together. They share buffers, which are slow to make, clone and collect. */
export function createBatchEncoder(count: number): (value: unknown) => Uint8Array {
  const encoder = new Encoder(ENCODING);
  const size = Math.min(count, MOST_IN_A_BUFFER) * USUAL_BYTES;
  let shared = new Uint8Array(0);
  let end = 0;
  return (value) => {
    const bytes = encoder.encodeSharedRef(pack(value, false));
    if (4 * bytes.length > size) return bytes.slice();
    if (end + bytes.length > shared.length) [shared, end] = [new Uint8Array(size), 0];
    shared.set(bytes, end);
    end += bytes.length;
    return shared.subarray(end - bytes.length, end);
  };
}

/** The result shares no memory with `bytes`. */
export function decodeData(bytes: Uint8Array): unknown {
  return decode(new Uint8Array(bytes), { extensionCodec });
}

/** A deep copy of storable data. Use it on `entity.data` and `zone.data`, which `structuredClone` cannot copy. */
export function copyData<Value>(value: Value): Value {
  return decodeData(encodeData(value)) as Value;
}

export function sameBytes(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  if (!a || !b || a.length !== b.length) return a === b;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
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
