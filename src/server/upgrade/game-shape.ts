// What the store keeps of its game, and how two games differ.
import { show } from "../../base/errors.ts";
import { decodeData, encodeData, hashBytes } from "../../base/plain-data.ts";
import { admits, spelledOut } from "../../protocol/values/value-fit.ts";
import type { ValueType, ValueTypes } from "../../protocol/values/value-type.ts";
import { readKindFields } from "../../replication/options.ts";
import { type FieldShapes, formerInitials } from "../../replication/stored-fields.ts";
import { serviceUnit, trackersUnit } from "../game/units.ts";
import type { WorldDefinition } from "../game/world.ts";
import { type StoredGame, unitTypeOf } from "../store/stored-game.ts";

/** All of a game that decides whether it can run on a store's rows. */
export interface GameShape {
  version: number;
  kinds: Map<string, FieldShapes>;
  unitTypes: string[];
}

function byName<Value>(entries: Iterable<[string, Value]>): Map<string, Value> {
  return new Map([...entries].sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function shapeOf({ version = 1, kinds, maps, services = {}, tracker }: WorldDefinition): GameShape {
  const fieldsOf = (name: string): FieldShapes =>
    byName(Array.from(readKindFields(name, kinds[name]), ([field, { type, initial }]) => [field, { type, initial }]));
  const zones = Object.entries(maps).map(
    ([name, { generated, instanced }]) => `${name}${generated ? ":" : ""}${instanced ? "#" : ""}`,
  );
  const others = [...Object.keys(services).map(serviceUnit), ...(tracker ? [unitTypeOf(trackersUnit(""))] : [])];
  return {
    version,
    kinds: byName(Object.keys(kinds).map((name) => [name, fieldsOf(name)])),
    unitTypes: [...zones, ...others].sort(),
  };
}

export function toStoredGame({ unitTypes, ...rest }: GameShape): StoredGame {
  const id = hashBytes(encodeData([rest, unitTypes], true));
  return { id, unitTypes, description: encodeData(rest).slice() };
}

export function fromStoredGame({ unitTypes, description }: StoredGame): GameShape {
  return { ...(decodeData(description) as Omit<GameShape, "unitTypes">), unitTypes };
}

export function nameOfUnitType(type: string): string {
  if (type === unitTypeOf(trackersUnit(""))) return "the tracker";
  if (type.startsWith("#")) return `the service ${show(type.slice(serviceUnit("").length))}`;
  const [, name, generated, instanced] = /^([^:#]*)(:?)(#?)$/.exec(type) ?? [];
  return `the ${generated && "generated "}${instanced && "instanced "}map ${show(name)}`;
}

/** What `other` has, and `game` lacks or has in another form. If there is nothing, `game` only adds to it. */
export function shortcomings(game: GameShape, other: GameShape): string[] {
  const found = other.unitTypes.filter((type) => !game.unitTypes.includes(type)).map(nameOfUnitType);
  for (const [kind, theirs] of other.kinds) {
    const ours = game.kinds.get(kind);
    if (!ours) {
      found.push(`the kind ${show(kind)}`);
      continue;
    }
    const former = formerInitials(theirs, ours);
    for (const [name, { type }] of theirs) {
      const field = ours.get(name);
      if (!field || !admits(field.type, type) || Object.hasOwn(former, name))
        found.push(`the field ${show(name)} of ${show(kind)}`);
    }
  }
  return found;
}

export function differences(game: GameShape, other: GameShape): string[] {
  return [...new Set([...shortcomings(game, other), ...shortcomings(other, game)])];
}

/** A field or member that went as another of its type came. That may be a rename, or two changes. */
export interface PossibleRename {
  /** The field that is, or holds, the one that went. */
  field: string;
  from: string;
  to: string;
}

function possibleRenamesIn(before: ValueTypes, now: ValueTypes, path: string): PossibleRename[] {
  const added = Object.keys(now).filter((name) => !Object.hasOwn(before, name));
  return Object.entries(before).flatMap(([field, type]) => {
    if (Object.hasOwn(now, field)) {
      const inner = possibleRenamesIn(membersOf(type), membersOf(now[field]), `${path}${field}.`);
      return inner.map((rename) => ({ ...rename, field }));
    }
    const twin = added.find((name) => admits(now[name], type) && admits(type, now[name]));
    return twin === undefined ? [] : { field, from: path + field, to: path + twin };
  });
}

function membersOf(given: ValueType): ValueTypes {
  const type = spelledOut(given);
  if (typeof type === "string" || "oneOf" in type) return {};
  return "record" in type ? type.record : membersOf("listOf" in type ? type.listOf : type.optional);
}

export function possibleRenames(before: FieldShapes, now: FieldShapes): PossibleRename[] {
  const typesOf = (shapes: FieldShapes): ValueTypes =>
    Object.fromEntries(Array.from(shapes, ([name, { type }]) => [name, type]));
  return possibleRenamesIn(typesOf(before), typesOf(now), "");
}
