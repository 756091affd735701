import type { Entity } from "../../zone/entity.ts";
import type { EntityRecord } from "../../zone/entity-record.ts";
import type { Zone } from "../../zone/zone.ts";

/** Past this, the characters of the accounts that have been away longest are forgotten. */
const MAX_AWAY = 100_000;

/** Each account's character, whether it is in the zone or has left it. */
export class Characters {
  private readonly present = new Map<string, Entity>();
  private readonly away = new Map<string, EntityRecord>();
  /** Accounts that logged out with a journey still to finish. */
  private readonly lingering = new Set<string>();
  private readonly zone: Zone;

  constructor(zone: Zone) {
    this.zone = zone;
    zone.on("order-end", ({ entity }) => {
      if (entity.owner !== undefined && this.lingering.has(entity.owner)) this.logOut(entity.owner);
    });
  }

  /** The account's character, brought back into the zone if need be, or else made by `spawn`. */
  logIn(account: string, spawn: () => Entity): { character: Entity; isNew: boolean } {
    const record = this.away.get(account);
    const known = record ? this.zone.admit(record) : this.present.get(account);
    const character = known && !known.removed ? known : spawn();
    this.away.delete(account);
    this.lingering.delete(account);
    this.present.set(account, character);
    return { character, isNew: character !== known };
  }

  /** Takes the character out of the zone, now or at the end of its journey. */
  logOut(account: string): void {
    const character = this.present.get(account);
    if (character?.journey) {
      this.lingering.add(account);
      return;
    }
    this.lingering.delete(account);
    this.present.delete(account);
    if (!character || character.removed) return;
    this.away.set(account, character.withdraw());
    if (this.away.size > MAX_AWAY) this.away.delete(this.away.keys().next().value as string);
  }
}
