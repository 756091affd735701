import { requireNumber, requireObject } from "../../../../base/validation.ts";
import { DEFAULT_TOKEN_DAYS } from "../../../access/tokens.ts";
import { type Collection, type CollectionOptions, readCollections } from "../notebook/collections.ts";

/** Each counts for one account on one gateway. */
export interface ApiLimits {
  /** Of those that no other limit counts. Default 3,000. */
  requestsPerMinute: number;
  /** Previews of journeys. Default 120. */
  previewsPerMinute: number;
  /** Picture tiles of maps. Default 600. */
  tilesPerMinute: number;
  /** Codes made by an account, and codes tried by an address. Default 30. */
  pairingsPerMinute: number;
  /** Event streams open at once. Default 16. */
  streams: number;
}

/** The notebook, pairing and the HTTP API. */
export interface CompanionOptions {
  /** The game's own collections, and other limits for "routes", "marks" and "preferences". */
  collections?: Record<string, CollectionOptions>;
  /** How long a paired device stays signed in at most. 0 turns pairing off. Default 30. */
  pairedDays?: number;
  /** Changes some of the HTTP API's limits. */
  limits?: Partial<ApiLimits>;
}

declare module "../../../game/world.ts" {
  interface WorldDefinition<GameKinds, Messages, Grounds> {
    /** The notebook's collections, pairing, and the HTTP API's limits. */
    companion?: CompanionOptions;
  }
}

export interface CompanionRules {
  collections: ReadonlyMap<string, Collection>;
  pairedDays: number;
  limits: ApiLimits;
}

const DEFAULT_LIMITS: ApiLimits = {
  requestsPerMinute: 3000,
  previewsPerMinute: 120,
  tilesPerMinute: 600,
  pairingsPerMinute: 30,
  streams: 16,
};

export function readCompanionOptions(options: CompanionOptions = {}): CompanionRules {
  const { collections, pairedDays = DEFAULT_TOKEN_DAYS, limits: given = {} } = requireObject("companion", options);
  const limits = { ...DEFAULT_LIMITS, ...requireObject("companion.limits", given) };
  for (const [name, value] of Object.entries(limits))
    requireNumber(`companion.limits.${name}`, value, { whole: true, min: 1 });
  return {
    collections: readCollections(collections),
    pairedDays: requireNumber("companion.pairedDays", pairedDays, { min: 0, max: 3650 }),
    limits,
  };
}
