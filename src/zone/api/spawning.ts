import { wrapAngle } from "../../base/angles.ts";
import { WayfareError } from "../../base/errors.ts";
import type { Point } from "../../base/point.ts";
import { requireBoolean, requireNumber, requireObject, requirePoint, requireText } from "../../base/validation.ts";
import { PLACED } from "../../sim/entities/entity-table.ts";
import { MAX_NAME_LENGTH } from "../../sim/entities/kind.ts";
import type { Terrain } from "../../terrain/terrain.ts";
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
  /** Makes it a carrier, built of this terrain, with the middle cell at `at` and height 0 on the ground there. */
  carries?: Terrain;
  /** The carrier that it moves with, wherever it stands. */
  partOf?: AnyEntity;
}

/** Checks everything before it changes anything. Returns the new slot. */
export function spawn(zone: SpawnParts, kindName: string, options: SpawnOptions): number {
  const { bodies, population, carriers } = zone;
  const kind = population.kindNamed(kindName);
  const { owner, yaw = 0, data, carries, partOf } = requireObject("options", options);
  const at = requirePoint("at", options.at);
  // A carrier's building is stored with the terrain, so the carrier must be stored too.
  const byDefault = carries !== undefined || (zone.persistentKinds[kind.index] ?? !zone.spawnsTransient);
  const persistent = requireBoolean("persistent", options.persistent ?? byDefault);
  if (owner !== undefined) requireText("owner", owner, MAX_NAME_LENGTH);
  const firstData = data === undefined ? data : GameData.prepare(requireObject("data", data));
  requireNumber("yaw", yaw);
  if (partOf !== undefined && !carriers.has(Entity.slotIn(zone, "partOf", partOf))) {
    throw new WayfareError("not-a-carrier", "partOf must be an entity that was spawned with `carries`.");
  }
  const carrier = carries === undefined ? carries : carriers.plan(carries, at);
  const middle = carrier && { x: Math.floor(at.x) + 0.5, y: Math.floor(at.y) + 0.5, z: carrier.baseZ, layer: 0 };
  const slot = bodies.spawn(kind, middle ?? bodies.standingPlace(kind, "at", at), owner);

  population.table.yaw[slot] = wrapAngle(yaw);
  if (firstData) zone.data.give(slot, firstData);
  if (!persistent && !carrier) zone.transient.add(slot);
  if (partOf) carriers.partOf.set(slot, partOf.id);
  if (carrier) {
    population.table.z[slot] = carrier.baseZ;
    population.table.setFlag(slot, PLACED, true);
    carriers.settle(slot, carrier);
  }
  bodies.announce(slot);
  return slot;
}
