import { requireNumber, requireObject } from "../../../../base/validation.ts";
import { DEFAULT_TOKEN_DAYS } from "../../../access/tokens.ts";
import type { ApiLimits, CompanionOptions } from "../../../game/companion-options.ts";
import { type CollectionRules, readCollections } from "../notebook/collections.ts";

export interface CompanionRules {
  collections: ReadonlyMap<string, CollectionRules>;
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
