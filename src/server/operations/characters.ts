// Sending a player away, and moving a character.

import { show, WayfareError } from "../../base/errors.ts";
import { decodeData, encodeData } from "../../base/plain-data.ts";
import type { Point } from "../../base/point.ts";
import type { Destination, MoveResult } from "../../zone/core/outside.ts";
import { type EntityRecord, strandedRecord } from "../../zone/persistence/entity-record.ts";
import { type AccountEvent, type Dismissal, type MoveRefusal, NOT_HERE, subjects } from "../cluster/messages.ts";
import { hasCode, isRefusal, PATIENCE_MS } from "../cluster/requests.ts";
import { requireMap, requireZone, zoneNameOf, zoneUnit } from "../game/units.ts";
import { worldMsOf } from "../hosted/stored-header.ts";
import { pause } from "../platform/clock.ts";
import type { LocatedEntity, Unit } from "../store/store.ts";
import { cannotRun, LOOK_AGAIN_MS, type OperationContext } from "./reach.ts";

/**
 * Ends the account's login. It takes the next session's number, so no zone lets the old one in again, and tells both the
 * gateway and the zone, so neither a lost message nor a zone that is away keeps the player in.
 */
export async function dismiss(
  { store, bus, asker }: OperationContext,
  account: string,
  dismissal: Dismissal,
): Promise<void> {
  const session = await store.beginSession(account);
  bus.publish(subjects.account(account), { type: "dismiss", session, dismissal } satisfies AccountEvent);
  const { character } = await store.readAccount(account);
  if (!character || character.state === "logged-out") return;
  await asker.ask(character.zone, { type: "dismiss", account, session, dismissal }).catch((error: unknown) => {
    if (!isRefusal(error)) throw error;
  });
}

/** Asks the destination where the character would stand. Rejects with its refusal, such as "unknown-area". */
async function findLanding(
  { world, asker }: OperationContext,
  character: LocatedEntity,
  to: Destination,
): Promise<{ zone: Unit; at: Point | MoveRefusal }> {
  const from = zoneNameOf(character.zone);
  const { map = from.map } = to;
  const own = map === from.map ? from.instance : requireMap(world, map).definition.instanced && character.owner;
  const zone = requireZone(world, zoneUnit({ map, instance: to.instance ?? own }));
  return { zone, at: await asker.ask(zone, { type: "welcome", kind: character.kind, to }) };
}

/** Takes a character out of a zone that cannot run, which is when an operator needs to most. */
async function rescue(reach: OperationContext, character: LocatedEntity, to: Destination): Promise<MoveResult> {
  const { zone, at } = await findLanding(reach, character, to);
  if (typeof at === "string") return { moved: false, reason: at };
  const { store, clock } = reach;
  const header = await store.readHeader(character.zone);
  const worldMs = header ? worldMsOf(header, clock.nowMs()) : 0;
  const record = encodeData(strandedRecord(decodeData(character.record) as EntityRecord, worldMs)).slice();
  const moved = await store.rescueEntity(character.id, character, { zone, z: 0, ...at, record });
  return moved ? { moved } : { moved, reason: "unavailable" };
}

async function tryToMove(reach: OperationContext, account: string, to: Destination): Promise<MoveResult> {
  const { store, asker } = reach;
  const { character } = await store.readAccount(account);
  if (!character) throw new WayfareError("unknown-account", `The account ${show(account)} has no character.`);
  try {
    const { result, attended } = await asker.ask(character.zone, { type: "move", account, id: character.id, to });
    const zone = (await store.findEntity(character.id))?.zone;
    // It has moved whether or not this is answered.
    if (result.moved && zone !== undefined && zone !== character.zone)
      await asker.ask(zone, { type: "arrive", account, attended }).catch(() => {});
    // A transfer gives no more than that for a misspelt area.
    if (!result.moved && result.reason === "unavailable" && to.area !== undefined)
      await findLanding(reach, character, to);
    return result;
  } catch (error) {
    if (cannotRun(error)) return rescue(reach, character, to);
    if (hasCode(error, NOT_HERE)) return { moved: false, reason: "busy" };
    throw error;
  }
}

/** Follows a character that is changing zones, or logging out, just now. */
export async function moveCharacter(reach: OperationContext, account: string, to: Destination): Promise<MoveResult> {
  const { clock } = reach;
  for (const deadlineMs = clock.nowMs() + PATIENCE_MS; ; await pause(clock, LOOK_AGAIN_MS)) {
    const result = await tryToMove(reach, account, to);
    if (result.moved || result.reason !== "busy" || clock.nowMs() > deadlineMs) return result;
  }
}
