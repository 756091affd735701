import { requireNumber, requireObject } from "../../base/validation.ts";

const DAY_MS = 86_400_000;

/** The times and distances of long-distance travel. Distances are in metres. */
export interface TravelOptions {
  /**
   * How much of a course is searched over the ground at a time. Default 32, from 8 to 256.
   *
   * An edit that blocks a leg or raises its cost has it searched again in the next tick. On a road, a leg goes round an
   * obstacle only if that adds at most eight legs.
   */
  legLength?: number;
  /** A journey of more than this, as the crow flies, goes by the roads. Default: three legs. */
  roadsBeyond?: number;
  /** A course this many times longer than the straight line has a direct way compared with it. Default 1.25. */
  detourRatio?: number;
  /** The longest straight line for which a direct way is tried. Default 8,000. */
  directWithin?: number;
  /** Chunks to each side within which roads, bridges and gates are seen. Default 1, which is 3×3. */
  sightChunks?: number;
  /** How long a blockage that was seen is believed. Default 21 days. */
  believeSightMs?: number;
  /** How long an edge that was blamed is believed blocked. Default 1 day. */
  believeFailureMs?: number;
  /**
   * Time without progress after which the edge ahead is blamed. Default 10,000.
   *
   * That journey never tries the edge again. Waiting for a search, or at speed 0, does not count.
   */
  blameAfterMs?: number;
  /** Time without progress after which a journey ends as "stuck". Default 30,000. */
  stuckAfterMs?: number;
  /** How far an attacked traveller flees, or chases its attacker. Default 30. */
  skirmishRange?: number;
  /** A fight is over this long after the last attack. Default 10,000. */
  calmAfterMs?: number;
}

export type TravelRules = Required<TravelOptions>;

export function readTravelOptions(options: TravelOptions): TravelRules {
  requireObject("travel", options);
  const positive = (field: keyof TravelOptions, fallback: number): number =>
    requireNumber(`travel.${field}`, options[field] ?? fallback, { above: 0, unlimited: true });
  const legLength = requireNumber("travel.legLength", options.legLength ?? 32, { min: 8, max: 256 });
  return {
    legLength,
    roadsBeyond: positive("roadsBeyond", 3 * legLength),
    detourRatio: requireNumber("travel.detourRatio", options.detourRatio ?? 1.25, { min: 1 }),
    directWithin: requireNumber("travel.directWithin", options.directWithin ?? 8000, { min: 0 }),
    sightChunks: requireNumber("travel.sightChunks", options.sightChunks ?? 1, { whole: true, min: 0, max: 16 }),
    believeSightMs: positive("believeSightMs", 21 * DAY_MS),
    believeFailureMs: positive("believeFailureMs", DAY_MS),
    blameAfterMs: positive("blameAfterMs", 10_000),
    stuckAfterMs: positive("stuckAfterMs", 30_000),
    skirmishRange: requireNumber("travel.skirmishRange", options.skirmishRange ?? 30, { above: 0 }),
    calmAfterMs: positive("calmAfterMs", 10_000),
  };
}
