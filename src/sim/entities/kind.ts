import { show } from "../../base/errors.ts";
import { requireBoolean, requireChoice, requireNumber, requireObject, requireText } from "../../base/validation.ts";
import type { Hull } from "../../protocol/decks.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import { type Mover, type MoverRules, readMover, requireMoverFits } from "../../terrain/walk/mover.ts";
import { NavAgent } from "../../terrain/walk/nav-agent.ts";
import { Sweep } from "../../terrain/walk/sweep.ts";
import { ENTITY_TYPES, type EntityType } from "./ids.ts";

/**
 * What a traveller does when attacked. After fleeing or fighting it takes up its journey again.
 *
 * | Value | The traveller |
 * |---|---|
 * | `"keep-walking"` | Goes on. This is the default. |
 * | `"flee"` | Runs until it is `skirmishRange` from the attacker. |
 * | `"fight"` | Closes to its kind's `reach`, with the attacker as `entity.target`, until that dies or leaves, the chase passes `skirmishRange`, or no attack has come for `calmAfterMs`. The blows are the game's to deal. |
 */
export type AttackResponse = "keep-walking" | "flee" | "fight";
export const ATTACK_RESPONSES: readonly AttackResponse[] = ["keep-walking", "flee", "fight"];
const GIVINGS = ["to-own", "to-all", "never"] as const;
const WAKINGS = ["near-anchors", "in-view", "always"] as const;
/** Metres a second. */
export const MAX_SPEED = 1000;
export const MAX_NAME_LENGTH = 256;
/** Metres. */
const LONGEST_FOOTPRINT = 256;

/** The size of an upright rectangle with an entity at its middle. */
export interface Footprint {
  /** Metres along x. */
  width: number;
  /** Metres along y. */
  height: number;
}

/** How a kind of entity moves. */
export interface MovingKind extends Mover {
  /** Metres a second, at most 1,000. */
  speed: number;
  /** Neither `setSpeed` nor a fast surface takes it past this. Default: twice `speed`. */
  maxSpeed?: number;
  /** Sets the range of its ids. Default "creature". */
  type?: EntityType;
  /**
   * Whether it keeps clear of other solids. Default false.
   *
   * - Dodging never takes a solid into a wall, over a ledge that was not on its way, or past its speed.
   * - Two that meet keep right. In a crush they may overlap by an eighth of the distance at which they touch.
   * - One that stands in the way is planned round, by another door up to about 100 m off if need be.
   * - An idle one steps aside for a solid of its own owner or group, or one that it follows as a pet, and then
   *   returns. A pet is not `hostile` to its leader or, without that rule, has its order from the game and no `notices`.
   *   `givesWay` can say `"to-all"` or `"never"`. One that is rooted, asleep or driven by a player stays put.
   * - Where opposed solids cannot pass, one side stands back while the other goes through. They change over after 20 s.
   * - Many that are sent to one spot spread round it. Each ends as `arrived` where the crowd stops it, so read the
   *   end's `at`.
   * - Solids ignore each other when one is higher than the other is tall, as on and under a bridge. Those that are put
   *   on top of each other part when they move.
   * - A solid gives up 4 s after finding no way round those that stand, or after 30 s in which neither it nor its queue
   *   has moved. `flee` and a `once` follow then end as `stuck`, a patrol turns to its next point, and a wanderer
   *   pauses. A journey waits 30 s for both.
   *
   * A solid whose `movement` is `"tiles-4"` or `"tiles-8"` holds every tile that its step touches, and starts no step
   * onto a tile that another holds.
   */
  solid?: boolean;
  /** For whom an idle solid steps aside and then returns: those of its owner or group (the default), anyone, or nobody. */
  givesWay?: (typeof GIVINGS)[number];
  /** The class whose share of the search budget it uses. Default "default". */
  searchClass?: string;
  /** Where it is awake in a zone with `sleepBeyond`: near views and anchors (the default), near views, or anywhere. */
  wakes?: (typeof WAKINGS)[number];
  /** What it does when attacked on a journey. Default "keep-walking". */
  whenAttacked?: AttackResponse;
  /** Metres, centre to centre, to which it closes in a fight. Default: its radius plus 1. */
  reach?: number;
  /** Metres that its feet rise when its player jumps, in a zone with `gravity`. Default 0. */
  jumpHeight?: number;
  /** For a ship, radians a second. Default: so that its bow swings at its `speed`. */
  turnRate?: number;
  /** Whether a target that it cannot see can be within its reach, in a fight and by default for `follow`. Default false. */
  reachesThroughWalls?: boolean;
  /** Whether `notices` finds enemies that it cannot see. Default false. */
  noticesThroughWalls?: boolean;
  /** For a building: the metres along x and y of the rectangle round it to which `to: "edge"` measures. Default: none. */
  footprint?: Footprint;
}

/** A checked kind, bound to one zone's terrain. */
export interface KindRules extends Required<Omit<MovingKind, keyof Mover | "turnRate" | "footprint">> {
  readonly turnRate: number | undefined;
  /** The metres of water that a ship of this kind needs: its `wade`, but 0 by default. */
  readonly draught: number;
  /** Only in the rules of one ship. */
  readonly hull?: Hull;
  readonly footprint: Footprint | undefined;
  readonly name: string;
  readonly index: number;
  readonly mover: MoverRules;
  readonly agent: NavAgent;
  readonly sweep: Sweep;
}

export function kindLabel(name: string): string {
  return `kinds[${show(name)}]`;
}

export function readKind(name: string, index: number, kind: MovingKind, terrain: Terrain): KindRules {
  const label = kindLabel(requireText("A kind's name", name, MAX_NAME_LENGTH));
  const mover = requireMoverFits(readMover(requireObject(label, kind), label), terrain.cellSize, label);
  const speed = requireNumber(`${label}.speed`, kind.speed, { min: 0, max: MAX_SPEED });
  const maxSpeed = kind.maxSpeed ?? Math.min(2 * speed, MAX_SPEED);
  const agent = new NavAgent(terrain, mover);
  return {
    name,
    index,
    mover,
    agent,
    sweep: new Sweep(agent),
    speed,
    maxSpeed: requireNumber(`${label}.maxSpeed`, maxSpeed, { min: speed, max: MAX_SPEED }),
    type: requireChoice(`${label}.type`, kind.type ?? "creature", ENTITY_TYPES),
    solid: requireBoolean(`${label}.solid`, kind.solid ?? false),
    givesWay: requireChoice(`${label}.givesWay`, kind.givesWay ?? "to-own", GIVINGS),
    searchClass: requireText(`${label}.searchClass`, kind.searchClass ?? "default", MAX_NAME_LENGTH),
    wakes: requireChoice(`${label}.wakes`, kind.wakes ?? "near-anchors", WAKINGS),
    whenAttacked: requireChoice(`${label}.whenAttacked`, kind.whenAttacked ?? "keep-walking", ATTACK_RESPONSES),
    jumpHeight: requireNumber(`${label}.jumpHeight`, kind.jumpHeight ?? 0, { min: 0, max: 1000 }),
    turnRate: kind.turnRate === undefined ? undefined : requireNumber(`${label}.turnRate`, kind.turnRate, { above: 0 }),
    draught: kind.wade ?? 0,
    reach: requireNumber(`${label}.reach`, kind.reach ?? mover.radius + 1, { above: 0 }),
    reachesThroughWalls: requireBoolean(`${label}.reachesThroughWalls`, kind.reachesThroughWalls ?? false),
    noticesThroughWalls: requireBoolean(`${label}.noticesThroughWalls`, kind.noticesThroughWalls ?? false),
    footprint: kind.footprint === undefined ? undefined : readFootprint(`${label}.footprint`, kind.footprint),
  };
}

function readFootprint(label: string, footprint: Footprint): Footprint {
  const { width, height } = requireObject(label, footprint);
  return {
    width: requireNumber(`${label}.width`, width, { above: 0, max: LONGEST_FOOTPRINT }),
    height: requireNumber(`${label}.height`, height, { above: 0, max: LONGEST_FOOTPRINT }),
  };
}
