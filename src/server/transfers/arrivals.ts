import { decodeData } from "../../base/plain-data.ts";
import type { Point } from "../../base/point.ts";
import type { Site } from "../../zone/bodies/carriers.ts";
import type { EntityRecord } from "../../zone/persistence/entity-record.ts";
import type { MoveRefusal, Question } from "../cluster/messages.ts";
import { hasCode } from "../cluster/requests.ts";
import { pointOf } from "../hosted/places.ts";
import type { Hold } from "../hosted/zone-commands.ts";
import type { ZoneRuntime } from "../hosted/zone-runtime.ts";
import type { Characters } from "../players/characters.ts";
import type { RestingPlace, Transfer } from "../store/store.ts";

/** What a transfer holds. Its records and places are those of the destination already. */
export interface Contents {
  records: EntityRecord[];
  /** Which of the records are characters. */
  characters: number[];
  /** Those who logged out inside a carrier just before it left. The store has moved the earlier ones. */
  resting: RestingPlace[];
  /** For an entity and its followers, which come after it, the place that they were promised. */
  at?: Point;
}

export function landingOf(runtime: ZoneRuntime, { kind, to }: Question<"welcome">): Point | MoveRefusal {
  try {
    return runtime.zone.host.landing(kind, pointOf(runtime, to));
  } catch (error) {
    const refusal = (["out-of-bounds", "no-room"] as const).find((code) => hasCode(error, code));
    if (refusal) return refusal;
    throw error;
  }
}

/** Keeps room for carriers that are announced, and unpacks the transfers that come. */
export class Arrivals {
  /** By carrier. */
  readonly holds = new Map<number, Hold>();
  private readonly runtime: ZoneRuntime;
  private readonly characters: Characters;

  constructor(runtime: ZoneRuntime, characters: Characters, holds: readonly Hold[]) {
    this.runtime = runtime;
    this.characters = characters;
    for (const hold of holds) this.hold(hold);
  }

  reserve({ reservation, carrier, width, height, to }: Question<"reserve">): Site | MoveRefusal {
    return this.hold({ reservation, carrier, width, height, at: pointOf(this.runtime, to) });
  }

  receive(transfers: Transfer[], reservations: string[]): void {
    const { zone, log, touchNotes } = this.runtime;
    // One that fails stays in the store, and is tried again.
    for (const transfer of transfers) log.guard("an arrival", () => this.unpack(transfer));
    for (const { carrier, reservation } of this.holds.values()) {
      if (reservations.includes(reservation)) continue;
      zone.host.releaseSite(carrier);
      this.holds.delete(carrier);
      touchNotes();
    }
  }

  private hold(hold: Hold): Site | MoveRefusal {
    const site = this.runtime.zone.host.reserveSite(hold.carrier, hold, hold.at);
    if (typeof site === "string") return site;
    this.holds.set(hold.carrier, hold);
    this.runtime.touchNotes();
    return site;
  }

  private unpack({ id, contents }: Transfer): void {
    const { zone, writes } = this.runtime;
    const { records, characters, resting, at } = decodeData(contents) as Contents;
    for (const { kind } of records) zone.host.requireKind(kind);
    // The sender has let go, so where the promised place has been built over since, it comes in all the same.
    if (!at) zone.host.admitAll(records);
    for (const record of at ? records : []) {
      const landing = landingOf(this.runtime, { type: "welcome", kind: record.kind, to: at as Point });
      if (typeof landing === "string") zone.host.admitAll([record]);
      else zone.admit(record, { at });
    }
    for (const record of records) if (record.transient) writes.drop(record.id);
    for (const character of characters) this.characters.expect(character);
    for (const place of resting) writes.rest(place);
    writes.add("takenTransfers", id);
  }
}
