import { distance, type Point } from "../../src/base/point.ts";
import type { Entity } from "../../src/index.ts";
import type { FollowRecord } from "../../src/sim/orders/follow.ts";
import type { Outside } from "../../src/zone/core/outside.ts";
import { PORTALS } from "../game/maps.ts";
import { insideOf } from "../inside.ts";
import type { WatchedZone } from "../watched-zone.ts";

/** Metres from its master within which a pet comes out of a pad, if a castle stands there. */
const LANDING_REACH = 12;

/** A pet goes through a portal when its master does, and at no other time. */
export class FollowerWatch {
  private readonly site: WatchedZone;
  /** Since the last check: those whose masters have left for another zone. */
  private readonly due: { pet: Entity; master: Entity }[] = [];

  constructor(site: WatchedZone) {
    const { zone, trial, map } = site;
    const outside = insideOf(zone).outside as Outside;
    const { transfer } = outside;
    this.site = site;
    outside.transfer = (entity, to, how) => {
      const [traveller, onCross] = [entity as Entity, how?.onCross];
      if (!onCross) return transfer(entity, to, how);
      const watched = (): void => {
        // A ship comes after, by a move of its own that may be refused.
        for (const pet of this.petsOf(traveller)) if (!pet.deck) this.due.push({ pet, master: traveller });
        trial.count("portal: to another map");
        onCross();
      };
      return transfer(entity, to, { ...how, onCross: watched });
    };
    const pads = PORTALS[map].filter(({ portal }) => portal.map === undefined);
    zone.on("area-enter", ({ entity, area }) => {
      const pad = pads.find(({ name }) => name === area);
      const master = this.masterOf(entity);
      if (!pad || entity.removed) return;
      const [pets, before] = [this.petsOf(entity), { x: entity.x, y: entity.y }];
      insideOf(zone).callbacks.defer(() => this.checkPad(entity, before, master, pets, pad.portal as Point));
    });
  }

  check(): void {
    for (const { pet, master } of this.due.splice(0)) {
      if (master.removed && !pet.removed) this.fail(pet, "was left behind at a portal");
      else this.site.trial.count("follower: to another map");
    }
  }

  private checkPad(entity: Entity, before: Point, master: Entity | undefined, pets: Entity[], exit: Point): void {
    const isThrough = (body: Entity): boolean => !body.removed && distance(body, exit) <= LANDING_REACH;
    if (!isThrough(entity) || distance(before, exit) <= LANDING_REACH) return;
    if (master && !isThrough(master)) this.fail(entity, "took a pad without its master");
    for (const pet of pets) {
      if (!isThrough(pet)) this.fail(pet, "was left behind at a pad");
      this.site.trial.count("follower: over a pad");
    }
  }

  private masterOf(entity: Entity): Entity | undefined {
    if (entity.removed || entity.owner === undefined) return undefined;
    const { population, movement } = insideOf(this.site.zone);
    const order = movement.orders.recordOf(population.table.slotOf(entity.id));
    const master = order?.type === "follow" && !(order as FollowRecord).once ? entity.target : undefined;
    return master?.owner === entity.owner ? master : undefined;
  }

  private petsOf(master: Entity): Entity[] {
    return this.site.zone.entities().filter((entity) => this.masterOf(entity) === master);
  }

  private fail({ kind, id }: Entity, what: string): void {
    this.site.trial.fail("followers", `${this.site.name}: ${kind} ${id} ${what}.`);
  }
}
