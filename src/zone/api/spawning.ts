import { WayfareError } from "../../base/errors.ts";
import type { Point } from "../../base/point.ts";
import { NO_SLOT } from "../../base/slot-lists.ts";
import { requireBoolean, requireNumber, requireObject, requirePoint, requireText } from "../../base/validation.ts";
import { PLACED } from "../../sim/entities/entity-table.ts";
import { MAX_NAME_LENGTH } from "../../sim/entities/kind.ts";
import { planOf, shipRules } from "../../sim/ships/plan.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import type { Foothold } from "../bodies/bodies.ts";
import { GameData } from "../core/game-data.ts";
import type { AnyEntity } from "../core/outside.ts";
import type { EntityParts } from "./entity.ts";
import { Entity } from "./entity.ts";

interface SpawnParts extends EntityParts {
  /** By kind, whether it says that it is stored. */
  readonly persistentKinds: readonly (boolean | undefined)[];
  /** What is spawned while this is set is not stored, unless its kind or the spawn says so. */
  readonly spawnsTransient: boolean;
}

/** For `zone.spawn`. */
export interface SpawnOptions {
  /** It stands at the nearest free spot to this. */
  at: Point;
  /** The account that may order it. Default: none. */
  owner?: string;
  /** Where it faces, in radians from +x towards +y. Default 0. */
  yaw?: number;
  /** The first contents of `entity.data`. */
  data?: Record<string, unknown>;
  /** Whether a served world stores it. Default: as its kind says. */
  persistent?: boolean;
  /**
   * Makes it a carrier, built of this terrain, with the middle cell at `at` and height 0 on the ground there.
   * If its kind has a speed it is a ship, whose bow is the terrain's +x.
   *
   * A ship plans as a body as wide as its plan, up to 16 m, with 1.8 m clear over its highest floor. Its bow and stern
   * can swing over a bank or another ship. It turns at its kind's `turnRate`, never sleeps, and does not plan by roads.
   */
  carries?: Terrain;
  /** The carrier that it moves with, wherever it stands. */
  partOf?: AnyEntity;
}

/** Checks everything before it changes anything. Returns the new slot. */
export function spawn(zone: SpawnParts, kindName: string, options: SpawnOptions): number {
  const { bodies, population, carriers, ships } = zone;
  const kind = population.kindNamed(kindName);
  const { owner, yaw = 0, data, carries, partOf } = requireObject("options", options);
  const at = requirePoint("at", options.at);
  // A carrier's building is stored with the terrain, so the carrier must be stored too.
  const byDefault = carries !== undefined || (zone.persistentKinds[kind.index] ?? !zone.spawnsTransient);
  const persistent = requireBoolean("persistent", options.persistent ?? byDefault);
  if (owner !== undefined) requireText("owner", owner, MAX_NAME_LENGTH);
  const firstData = data === undefined ? data : GameData.prepare(requireObject("data", data));
  requireNumber("yaw", yaw);
  const whole = partOf === undefined ? NO_SLOT : Entity.slotIn(zone, "partOf", partOf);
  if (partOf !== undefined && !carriers.has(whole) && !ships.decks.has(whole)) {
    throw new WayfareError("not-a-carrier", "partOf must be an entity that was spawned with `carries`.");
  }
  const plan = carries !== undefined && kind.speed > 0 ? planOf(carries) : undefined;
  const rules = plan ? shipRules(kind, plan, zone.terrain) : kind;
  const carrier = carries === undefined || plan ? undefined : carriers.plan(carries, at);
  const middle = carrier && { x: Math.floor(at.x) + 0.5, y: Math.floor(at.y) + 0.5, z: carrier.baseZ, layer: 0 };
  const place: Foothold = middle ?? bodies.standingPlace(rules, "at", at);
  if (ships.decks.has(whole) && place.aboard?.level !== ships.decks.get(whole))
    throw new WayfareError("no-room", `A part of a ship must stand on its deck, and (${at.x}, ${at.y}) is not there.`);
  const slot = bodies.spawn(rules, place, owner, yaw);

  if (firstData) zone.data.give(slot, firstData);
  if (!persistent && !carrier) zone.transient.add(slot);
  if (partOf && carriers.has(whole)) carriers.partOf.set(slot, partOf.id);
  const deck = plan && ships.launch(slot, plan);
  if (deck && options.yaw === undefined) ships.moor(deck);
  if (place.aboard) ships.put(slot, place.aboard);
  if (carrier) {
    population.table.z[slot] = carrier.baseZ;
    population.table.setFlag(slot, PLACED, true);
    carriers.settle(slot, carrier);
  }
  bodies.announce(slot);
  return slot;
}
