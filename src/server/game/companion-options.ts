// What a game can set for the companion's add-on.

/** One thing that a schema found wrong. */
export interface SchemaIssue {
  /** What is wrong, for people. */
  readonly message: string;
  /** The keys that lead to the wrong part. */
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[];
}
/** A schema's answer: the value to store, or what is wrong. */
export type Verdict =
  { readonly value: unknown; readonly issues?: undefined } | { readonly issues: readonly SchemaIssue[] };

/** A Standard Schema, as zod, Valibot and ArkType make them. */
export interface ValueSchema {
  /** The interface that such libraries share. */
  readonly "~standard": { readonly validate: (value: unknown) => Verdict | Promise<Verdict> };
}

/** What a notebook's collection accepts. */
export interface CollectionOptions {
  /** What it gives is what is stored. A built-in collection takes none. */
  schema?: ValueSchema;
  /** For each account. Default 256, and 32 for routes. */
  maxEntries?: number;
  /** Of one value as JSON. Default 16,384, at most 60,000. */
  maxBytes?: number;
}

/** Each counts for one account on one gateway. */
export interface ApiLimits {
  /** Of those that no other limit counts. Default 3,000. */
  requestsPerMinute: number;
  /** Previews of journeys. Default 120. */
  previewsPerMinute: number;
  /** Picture tiles of maps, and requests for their drawings' files, of up to 64 each. Default 600. */
  tilesPerMinute: number;
  /** Codes made by an account, and codes tried by an address. Default 30. */
  pairingsPerMinute: number;
  /** Event streams open at once. Default 16. */
  streams: number;
}

/**
 * The notebook, pairing and the HTTP API.
 *
 * On the phone and the map panel, the way is worked out afresh every 3 s, with a warning where it cannot get there.
 * Kinds without a speed are shown but not sent. The phone also lists the journeys that ended while it was away. A
 * creature goes by its text field `name`, or else by its kind.
 */
export interface CompanionOptions {
  /** The game's own collections, and other limits for "routes", "marks" and "preferences". */
  collections?: Record<string, CollectionOptions>;
  /** How long a paired device stays signed in at most. 0 turns pairing off. Default 30. */
  pairedDays?: number;
  /**
   * Changes some of the HTTP API's limits.
   *
   * Limits count for one account on one gateway, and on a route that needs no token, for one address. A body has at
   * most 262,144 bytes and 32 levels.
   */
  limits?: Partial<ApiLimits>;
}
