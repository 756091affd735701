/** The type of a replicated field or of a message. It is plain data, and clients learn it from the welcome. */
export type ValueType =
  | "boolean"
  | "integer"
  | "number"
  | "text"
  | "bytes"
  | "action"
  | { readonly oneOf: readonly string[] }
  | { readonly listOf: ValueType }
  | { readonly optional: ValueType }
  | { readonly record: ValueTypes };

/** Types of value, by name. */
export interface ValueTypes {
  readonly [name: string]: ValueType;
}

/** What an entity is doing and since when, so that every client shows the same moment of its animation. */
export interface Action {
  /** The game's word for it, such as "attack". */
  name: string;
  /** It began `(client.tick - startTick) / client.tickRate` seconds ago. */
  startTick: number;
}

/** The value that each simple type of field or message holds. */
interface Primitives {
  /** True or false. */
  boolean: boolean;
  /** A safe integer. */
  integer: number;
  /** A finite number. */
  number: number;
  /** A string. */
  text: string;
  /** At most 65,536 bytes. */
  bytes: Uint8Array;
  /** What an entity is doing, or nothing. */
  action: Action | undefined;
}

type Flat<Shape> = { [Name in keyof Shape]: Shape[Name] };
type OptionalNames<Types> = { [Name in keyof Types]: Types[Name] extends { optional: unknown } ? Name : never };
type RecordOf<Types, Optional extends keyof Types = OptionalNames<Types>[keyof Types]> = Flat<
  { -readonly [Name in Exclude<keyof Types, Optional>]: ValueOf<Types[Name]> } & {
    -readonly [Name in Optional]?: ValueOf<Types[Name]>;
  }
>;

/** The TypeScript type of the values of a `ValueType`. */
export type ValueOf<Type> = ValueType extends Type
  ? unknown
  : Type extends keyof Primitives
    ? Primitives[Type]
    : Type extends { oneOf: readonly (infer Choice)[] }
      ? Choice
      : Type extends { listOf: infer Item }
        ? ValueOf<Item>[]
        : Type extends { optional: infer Present }
          ? ValueOf<Present> | undefined
          : Type extends { record: infer Types }
            ? RecordOf<Types>
            : unknown;

export const ACTION = { optional: { record: { name: "text", startTick: "integer" } } } as const;
export const POINT = { record: { x: "number", y: "number", z: { optional: "number" } } } as const;
export const WAYPOINT = { record: { ...POINT.record, map: { optional: "text" } } } as const;
