import { show } from "../../base/errors.ts";
import { requireNumber, requireObject } from "../../base/validation.ts";

/** Budgets count work in nodes, never time. A node takes about 0.2 µs. */
export interface SearchOptions {
  /** For creatures' own searches: wander, follow, flee and patrol. 0 sends them straight. Default 16,384. */
  nodesPerTick?: number;
  /** For one such search. A wanderer gets a quarter, and failures widen it up to 8 times. Default 2,048. */
  nodesPerSearch?: number;
  /** The corners that a creature keeps of a path; it asks again as it nears the last. Default 32. */
  maxPathPoints?: number;
  /** By search class, the most of `nodesPerTick` that it gets while another class waits. Default 0.75 each. */
  shares?: Record<string, number>;
  /** For journeys, whose searches pause between ticks. 0 sends them straight. Default 20,480. */
  journeyNodesPerTick?: number;
  /** For building and repairing the indexes that make later searches cheap. Default 16,384. */
  indexNodesPerTick?: number;
}

export type SearchBudgets = Required<SearchOptions>;

export const DEFAULT_SHARE = 0.75;
export const DEFAULT_BUDGETS: Readonly<SearchBudgets> = Object.freeze({
  nodesPerTick: 16_384,
  nodesPerSearch: 2048,
  maxPathPoints: 32,
  shares: {},
  journeyNodesPerTick: 20_480,
  indexNodesPerTick: 16_384,
});

/** Checks `options` and lays them over `base`. */
export function readBudgets(options: SearchOptions, base: SearchBudgets): SearchBudgets {
  requireObject("search", options);
  const count = (field: Exclude<keyof SearchOptions, "shares">, min: number): number =>
    requireNumber(`search.${field}`, options[field] ?? base[field], { whole: true, min, max: 2 ** 30 });
  const shares = Object.entries(requireObject("search.shares", options.shares ?? {}));
  for (const [name, share] of shares) requireNumber(`search.shares[${show(name)}]`, share, { min: 0, max: 1 });
  return {
    nodesPerTick: count("nodesPerTick", 0),
    nodesPerSearch: count("nodesPerSearch", 1),
    maxPathPoints: count("maxPathPoints", 2),
    shares: { ...base.shares, ...Object.fromEntries(shares) },
    journeyNodesPerTick: count("journeyNodesPerTick", 0),
    indexNodesPerTick: count("indexNodesPerTick", 0),
  };
}
