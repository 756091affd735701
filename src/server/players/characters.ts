import { assert } from "../../base/assert.ts";
import { WayfareError } from "../../base/errors.ts";
import { decodeData } from "../../base/plain-data.ts";
import { type Box, contains, type Point } from "../../base/point.ts";
import type { Shift } from "../../sim/orders/order-handler.ts";
import { isOnRoll, rollOf } from "../../sim/ships/plan.ts";
import { intoBounds } from "../../terrain/walk/nav-agent.ts";
import type { Entity } from "../../zone/api/entity.ts";
import { type EntityRecord, makePortable } from "../../zone/persistence/entity-record.ts";
import { NOT_HERE } from "../cluster/messages.ts";
import { hasCode } from "../cluster/requests.ts";
import { entranceOf } from "../game/units.ts";
import { entrancePoint } from "../hosted/places.ts";
import type { StoredCharacter } from "../hosted/zone-commands.ts";
import type { ZoneRuntime } from "../hosted/zone-runtime.ts";
import type { RestingPlace, Unit } from "../store/store.ts";
import { EndNotices } from "./end-notices.ts";

/** After a restart or a transfer, a character waits this long for its player before it is logged out. */
const GRACE_MS = 15_000;
const SHIFTS_KEPT = 256;

/** A logged-out character. If its map is gone, its row has a `standIn` for the entrance, unless it has been moved since. */
export type RestingRecord = EntityRecord & { standIn?: Point };

export function notHere(): WayfareError {
  return new WayfareError(NOT_HERE, "That entity is not in this zone just now.");
}

/** The characters that are in the zone. Only the store knows of those that have logged out of it. */
export class Characters {
  /** How often in this run a carrier has moved with whoever rests in it, and how many of those moves are stored. */
  shifts = 0;
  storedShifts = 0;
  /** Entities that are about to go to another zone. A character among them is not logged out before it is through. */
  readonly leaving = new Set<Entity>();
  readonly ends: EndNotices;
  private readonly runtime: ZoneRuntime;
  private readonly present = new Map<string, Entity>();
  /** For those without a player, the tick from which they may be logged out. */
  private readonly unattended = new Map<string, number>();
  /** Where the last shifts began, oldest first. */
  private readonly shiftedAreas: Box[] = [];

  constructor(runtime: ZoneRuntime, present: readonly number[]) {
    this.runtime = runtime;
    this.ends = new EndNotices(runtime);
    for (const id of present) this.expect(id);
  }

  get ids(): number[] {
    return Array.from(this.present.values(), ({ id }) => id);
  }

  get count(): number {
    return this.present.size;
  }

  is(entity: Entity): boolean {
    return entity.owner !== undefined && this.present.get(entity.owner) === entity;
  }

  /** Takes an entity of the zone as its owner's character, whose player may be about to come. */
  expect(id: number): void {
    const { zone, touchNotes } = this.runtime;
    const character = zone.entity(id);
    if (character?.owner === undefined) return;
    this.present.set(character.owner, character);
    this.unattended.set(character.owner, zone.tick + zone.host.ticksIn(GRACE_MS));
    touchNotes();
  }

  /** The account's character: the one that is here, the stored one brought back, or else a new one. */
  logIn(account: string, stored: StoredCharacter | undefined): { character: Entity; isNew: boolean } {
    const here = this.present.get(account);
    const known = here && !here.removed ? here : stored && this.wake(stored);
    const character = known ?? this.create(account);
    this.present.set(account, character);
    this.unattended.delete(account);
    this.runtime.touchNotes();
    return { character, isNew: !known };
  }

  /** Takes the character out of the zone, now or at the end of its journey or fall. */
  logOut(account: string): void {
    this.unattended.set(account, 0);
    this.retire(account);
  }

  /** For a character whose row says that it is this zone's. Unless a player takes it, it leaves again when idle. */
  wake(stored: StoredCharacter): Entity {
    const { zone, writes, unit } = this.runtime;
    if (stored.zone === unit && stored.state === "logged-out" && !zone.entity(stored.id) && !this.isStale(stored)) {
      this.admit(makePortable(decodeData(stored.record) as EntityRecord), stored);
      writes.wake(stored.id);
    }
    const character = zone.entity(stored.id);
    if (character?.owner === undefined) {
      if (stored.zone === unit) zone.host.requireKind(stored.kind);
      throw notHere();
    }
    this.expect(character.id);
    this.unattended.set(character.owner, 0);
    return character;
  }

  /** For once a second. */
  sweep(): void {
    for (const [account, fromTick] of this.unattended) if (this.runtime.zone.tick >= fromTick) this.retire(account);
  }

  /** For a character that has gone on to another zone. */
  forget(account: string): void {
    this.present.delete(account);
    this.ends.sendAfter(account);
    this.unattended.delete(account);
    this.runtime.touchNotes();
  }

  /** Has the store move those who logged out inside a carrier. Gives the new places of those that it does not have yet. */
  shiftResting({ from, by }: Shift, to: Unit): RestingPlace[] {
    const { writes } = this.runtime;
    writes.add("restingShifts", { from, by, to });
    this.shifts++;
    if (this.shiftedAreas.push(from) > SHIFTS_KEPT) this.shiftedAreas.shift();
    return writes.takeResting(from).map(({ id, x, y, z }) => ({ id, x: x + by.x, y: y + by.y, z: z + by.z }));
  }

  /** Whether a carrier may have taken it elsewhere since its row was read. */
  private isStale({ x, y, shiftsSeen = this.shifts }: StoredCharacter): boolean {
    const missed = this.shifts - shiftsSeen;
    assert(missed >= 0, "a row is read after no more shifts than there have been");
    return (
      missed > SHIFTS_KEPT || (missed > 0 && this.shiftedAreas.slice(-missed).some((area) => contains(area, x, y)))
    );
  }

  private create(account: string): Entity {
    const { world, zone, writes, unit } = this.runtime;
    if (entranceOf(world, account) !== unit) throw notHere();
    const at = entrancePoint(this.runtime, world.newAccount.at);
    const character = zone.spawn(world.newAccount.kind, { at, owner: account, persistent: true });
    writes.add("characters", { account, id: character.id });
    return character;
  }

  /** The map may have changed since it left, and nobody is locked out of the game for that. */
  private admit({ standIn, ...record }: RestingRecord, resting: RestingPlace): void {
    const { world, zone, log } = this.runtime;
    const atEntrance = standIn?.x === resting.x && standIn.y === resting.y;
    const ship = isOnRoll(resting) && record.aboard && zone.entity(record.aboard.ship);
    // Where its ship is gone, there is no telling which map the place in its record is of.
    const isLost = atEntrance || (isOnRoll(resting) && !ship);
    const { x, y, z } = isLost ? entrancePoint(this.runtime, atEntrance ? world.newAccount.at : undefined) : resting;
    try {
      zone.admit(record, ship ? {} : { at: { ...intoBounds(zone.terrain.bounds, x, y), z } });
    } catch (error) {
      if (!hasCode(error, "no-room")) throw error;
      zone.host.admitAll([{ ...record, z: 0, ...entrancePoint(this.runtime) }]);
      log.warn(`Character ${record.id} had no room where it logged out, and was moved to the entrance.`);
    }
  }

  private retire(account: string): void {
    const character = this.present.get(account);
    if (character && (this.leaving.has(character) || this.runtime.zone.host.ownJourneyOf(character))) return;
    // Or logging out would be a way to escape a fall.
    if (character?.airborne) return;
    this.forget(account);
    if (!character || character.removed) return;
    this.runtime.log.guard("logging a character out", () => {
      const record = character.withdraw();
      this.runtime.writes.keep(record);
      const { x, y } = record.aboard ? rollOf(record.aboard.ship) : record;
      this.runtime.writes.rest({ id: record.id, x, y, z: record.z });
    });
  }
}
