import type { Zone } from "../src/index.ts";
import type { Realm } from "../src/server/game/player.ts";
import { zoneNameOf } from "../src/server/game/units.ts";
import { play } from "./game/deeds.ts";
import type { MapName } from "./game/maps.ts";
import type { Rules } from "./game/rules.ts";
import { Trader } from "./game/trade.ts";
import { insideOf } from "./inside.ts";
import { Acknowledgements, type Promises } from "./invariants/acknowledgements.ts";
import { watchBeliefs } from "./invariants/beliefs.ts";
import { BodyWatch } from "./invariants/bodies.ts";
import { checkBudgets } from "./invariants/budgets.ts";
import type { CommandWatch } from "./invariants/commands.ts";
import { FollowerWatch } from "./invariants/followers.ts";
import type { ItemCensus } from "./invariants/items.ts";
import { OrderWatch } from "./invariants/orders.ts";
import type { Whereabouts } from "./invariants/whereabouts.ts";
import type { Tenancy } from "./machines/cluster.ts";
import type { Trial } from "./trial.ts";

/** A broken index stays broken, so it need not be walked at every tick. */
const VALIDATE_TICKS = 16;

/** What the checks remember across all runs of all zones. */
export interface Records {
  trial: Trial;
  rules: Rules;
  whereabouts: Whereabouts;
  promises: Promises;
  census: ItemCensus;
  commands: CommandWatch;
  /** Every belief that was come by honestly. */
  learned: Set<string>;
}

/** One run of one zone, with the checks and the game added to its tick. */
export class WatchedZone {
  readonly trial: Trial;
  readonly rules: Rules;
  readonly tenancy: Tenancy;
  readonly zone: Zone;
  readonly realm: Realm;
  readonly unit: string;
  readonly map: MapName;
  /** With its epoch. */
  readonly name: string;
  readonly bodies: BodyWatch;
  readonly orders: OrderWatch;
  readonly acknowledgements: Acknowledgements;
  readonly trader: Trader;

  constructor(
    { trial, rules, whereabouts, promises, census, learned }: Records,
    tenancy: Tenancy,
    zone: Zone,
    realm: Realm,
  ) {
    this.trial = trial;
    this.rules = rules;
    this.tenancy = tenancy;
    this.zone = zone;
    this.realm = realm;
    this.unit = tenancy.lease.unit;
    this.map = zoneNameOf(this.unit).map as MapName;
    this.name = `${this.unit}@${tenancy.lease.epoch}`;
    this.bodies = new BodyWatch(this);
    this.orders = new OrderWatch(this);
    this.acknowledgements = new Acknowledgements(this, promises, whereabouts);
    this.trader = new Trader(this, census.promised);
    const checkBeliefs = watchBeliefs(this, learned);
    const followers = new FollowerWatch(this);
    zone.every(0, () => {
      const entities = zone.entities();
      this.bodies.check(entities);
      this.orders.check(entities);
      if (zone.tick % VALIDATE_TICKS === 0) insideOf(zone).validate();
      checkBudgets(this);
      checkBeliefs();
      followers.check();
      if (tenancy.isCurrent()) {
        whereabouts.check(this, entities);
        this.acknowledgements.check(entities);
      }
      play(this);
    });
  }
}
