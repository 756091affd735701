import { WayfareError } from "../base/errors.ts";
import { requireBoolean, requireNumber, requireObject } from "../base/validation.ts";
import type { Roads } from "../nav/roads/roads.ts";
import type { FieldValues, MessageTypes } from "../protocol/values/game-types.ts";
import type { ReplicatedKind } from "../replication/options.ts";
import type { MindRules } from "../sim/ai/minds.ts";
import { type Behaviour, requireBehaviour } from "../sim/ai/tree.ts";
import { type KindRules, kindLabel, type MovingKind, readKind } from "../sim/entities/kind.ts";
import type { ResidencyOptions } from "../sim/entities/residency.ts";
import type { TravelOptions } from "../sim/journeys/travel-options.ts";
import type { SearchOptions } from "../sim/planning/search-budgets.ts";
import type { Terrain } from "../terrain/terrain.ts";
import type { ZoneReplicationOptions } from "./api/connections.ts";
import type { Entity } from "./api/entity.ts";

const MAX_KINDS = 65_535;

/** A kind of entity: how it moves, thinks and is shown. */
export interface Kind extends MovingKind, ReplicatedKind {
  /** What it does while nobody gives it an order. */
  mind?: Behaviour<Entity>;
  /** Milliseconds between two runs of its mind. Default 250. */
  thinkMs?: number;
  /** Metres within which `entity.enemy` finds one. Default 0, at most 512. */
  notices?: number;
  /** Whether a served world stores its entities. Default true, but false for those spawned in `onStart`. */
  persistent?: boolean;
}

/** A game's kinds of entity, by name. */
export type Kinds = Readonly<Record<string, Kind>>;

type Merged<Union> = (Union extends unknown ? (part: Union) => void : never) extends (whole: infer Whole) => void
  ? Whole
  : never;
type DeclaredFields<Each> = Each extends { fields: object } ? FieldValues<Each> : never;

/** The fields of all the kinds together, for an entity whose kind the compiler cannot know. */
export type AllFields<GameKinds extends Kinds> = [DeclaredFields<GameKinds[keyof GameKinds]>] extends [never]
  ? Record<string, unknown>
  : Merged<DeclaredFields<GameKinds[keyof GameKinds]>>;

/** For `createZone` and `restoreZone`. */
export interface ZoneOptions<GameKinds extends Kinds = Kinds, Messages extends MessageTypes = MessageTypes> {
  /** The ground. The zone edits this very object, so pass a `fork()` to keep the original. */
  terrain: Terrain;
  /** With roads, long journeys go by them, and unwatched travellers cost almost nothing. */
  roads?: Roads;
  /** The kinds of entity, by name. */
  kinds: GameKinds;
  /** Seeds `zone.random()` and wandering. Default 1. */
  seed?: number;
  /** Ticks a second, from 1 to 240. Default 20. */
  tickRate?: number;
  /** Metres a second squared, at most 1,000. With it bodies fall in an arc, and players jump. Default: a drop takes no time. */
  gravity?: number;
  /** How much searching a tick may do. */
  search?: SearchOptions;
  /** How journeys are planned, and how long beliefs last. */
  travel?: TravelOptions;
  /**
   * Creatures with no owner sleep when no view or owned entity is within this many metres. Default: none do.
   *
   * A served world sets it to 200. A sleeper's journey goes on, while its mind and other orders wait. A kind with
   * `wakes: "in-view"` wakes only where a client looks, and one with `"always"` never sleeps.
   */
  sleepBeyond?: number;
  /** Which chunks of ground stay in memory. */
  residency?: ResidencyOptions;
  /** What clients are sent, how often, and the game's own messages. */
  replication?: ZoneReplicationOptions<Messages>;
  /**
   * Whether `entity` treats `other` as an enemy. It may only read. By default an entity with an owner and one
   * without are enemies, and no others are.
   */
  hostile?(entity: Entity, other: Entity): boolean;
  /** Hears what the game's callbacks throw. Without it, `step` throws that once the tick is complete. */
  onError?(error: unknown): void;
}

export function readKinds(kinds: Kinds, terrain: Terrain): KindRules[] {
  const entries = Object.entries(requireObject("kinds", kinds));
  if (entries.length > MAX_KINDS)
    throw new WayfareError("invalid-argument", `A zone takes at most ${MAX_KINDS} kinds.`);
  return entries.map(([name, kind], index) => readKind(name, index, kind, terrain));
}

export function readMinds(kinds: Kinds): (MindRules<Entity> | undefined)[] {
  return Object.entries(kinds).map(([name, { mind, thinkMs = 250 }]) => {
    requireNumber(`${kindLabel(name)}.thinkMs`, thinkMs, { above: 0 });
    return mind === undefined ? mind : { tree: requireBehaviour(`${kindLabel(name)}.mind`, mind), thinkMs };
  });
}

export function readPersistence(kinds: Kinds): (boolean | undefined)[] {
  return Object.entries(kinds).map(([name, { persistent }]) =>
    persistent === undefined ? persistent : requireBoolean(`${kindLabel(name)}.persistent`, persistent),
  );
}

export function readNoticeRadii(kinds: Kinds): number[] {
  return Object.entries(kinds).map(([name, { notices = 0 }]) =>
    requireNumber(`${kindLabel(name)}.notices`, notices, { min: 0, max: 512 }),
  );
}
