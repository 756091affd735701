import { show } from "../../base/errors.ts";
import { requireNumber, requireObject } from "../../base/validation.ts";

/**
 * Budgets count work in nodes, never time. A node takes about 0.2 µs.
 *
 * - Owners share each budget equally, however many requests each has waiting. Entities with no owner count as one
 *   owner. One owner's requests run in the order asked.
 * - A creature has one request waiting at a time. The last search of a tick gets what is left of the budget, and goes
 *   on in the next tick if that was too little. Each search class gets its first search of a tick, whatever its
 *   share.
 * - A search that runs out gives its best partial path. Each such search in a row doubles the creature's allowance, up
 *   to 8 times and never past a tick's budget. A wanderer's never grows.
 * - After a failed search a creature waits 1 s, doubling to 8 s, unless a partial path gained it 2 m or more.
 * - A journey's search pauses between ticks. To bound memory, only 8 owners' searches go on past 32,768 nodes at a
 *   time, and shorter ones pass them. An owned traveller whose plan is late sets off on a best guess, so a click moves
 *   it within 4 ticks.
 * - Those who are built on are put aside at once, and the creatures' budget pays for that afterwards.
 * - With a budget of 0, entities walk straight at their goals, and walls stop them.
 */
export interface SearchOptions {
  /**
   * For creatures' own searches: wander, follow, flee and patrol. 0 sends them straight. Default 16,384.
   *
   * Followers of one target share flow fields. A field reaches 128 m, and followers beyond it search for themselves. It
   * is renewed after an edit, and as the target moves: every 3 m for those within 24 m, and every 16 m for the rest.
   * Fields, groups and ways round solids take at most half of `search.nodesPerTick`. A zone keeps them for 32 groups,
   * at about 2.5 MB each, and drops one after 10 s without use.
   */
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
