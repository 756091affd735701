import { show } from "../../../../base/errors.ts";
import { invalid, requireFunction, requireNumber, requireObject } from "../../../../base/validation.ts";
import { MAX_KEY_LENGTH } from "../../../../companion/limits.ts";
import * as schemas from "../../../../companion/schemas.ts";
import type { CollectionOptions } from "../../../game/companion-options.ts";

const DEFAULT_MAX_ENTRIES = 256;
const DEFAULT_MAX_BYTES = 16_384;
/** A change must fit in one message to the game. */
const MOST_BYTES = 60_000;

export type CollectionRules = Required<CollectionOptions>;

const BUILT_IN = new Map<string, CollectionOptions>([
  ["routes", { schema: schemas.route, maxEntries: 32 }],
  ["marks", { schema: schemas.mark }],
  ["preferences", { schema: schemas.entry.shape.value }],
]);

function readCollection(name: string, given: CollectionOptions): CollectionRules {
  const label = `companion.collections[${show(name)}]`;
  const builtIn = BUILT_IN.get(name);
  if (!schemas.key.safeParse(name).success)
    throw invalid("A collection's name", `1 to ${MAX_KEY_LENGTH} characters, and not "." or ".."`, name);
  if (requireObject(label, given).schema && builtIn)
    throw invalid(`${label}.schema`, "left out, since the collection is built in", given.schema);
  const schema = builtIn?.schema ?? given.schema;
  if (!schema?.["~standard"]) throw invalid(`${label}.schema`, "a Standard Schema, such as one of zod's", schema);
  requireFunction(`${label}.schema["~standard"].validate`, schema["~standard"].validate);
  const { maxEntries = builtIn?.maxEntries ?? DEFAULT_MAX_ENTRIES, maxBytes = DEFAULT_MAX_BYTES } = given;
  return {
    schema,
    maxEntries: requireNumber(`${label}.maxEntries`, maxEntries, { whole: true, min: 0, max: 100_000 }),
    maxBytes: requireNumber(`${label}.maxBytes`, maxBytes, { whole: true, min: 1, max: MOST_BYTES }),
  };
}

/** The built-in collections and the game's own, by name. */
export function readCollections(declared: Record<string, CollectionOptions> = {}): Map<string, CollectionRules> {
  const given = new Map(Object.entries(requireObject("companion.collections", declared)));
  const names = new Set([...BUILT_IN.keys(), ...given.keys()]);
  return new Map([...names].map((name) => [name, readCollection(name, given.get(name) ?? {})]));
}
