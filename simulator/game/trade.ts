// Items pass between entities, zones and a bank, and are never made or used up, so any that is lost or doubled shows.
import type { Entity, Zone } from "../../src/index.ts";
import { defineService } from "../../src/server/game/service.ts";
import type { WatchedZone } from "../watched-zone.ts";

export const ITEMS = 12;
export const BANK = "bank";

/** It has one of each type that plain MessagePack lacks. */
export interface Item {
  serial: bigint;
  minted: Date;
  marks: Set<string>;
  /** Its "trades" only rise, so a lower number is a loss. */
  counts: Map<"trades", number>;
}

/** Writes to an array and to a set are noticed in different ways. */
type Purse = Item[] | Set<Item>;
type Holder = Entity | Zone;

export function itemOf(serial: number, trades = 0): Item {
  const marks = new Set(["forged", `\uFEFFno. ${serial}`]);
  return { serial: BigInt(serial), minted: new Date(serial * 1000), marks, counts: new Map([["trades", trades]]) };
}

function put(purse: Purse, item: Item): void {
  if (purse instanceof Set) purse.add(item);
  else purse.push(item);
}

function take(purse: Purse): Item | undefined {
  if (!(purse instanceof Set)) return purse.shift();
  const [item] = purse;
  purse.delete(item);
  return item;
}

/** Two chests stand where nobody comes, and so sleep. */
export function mint(vale: Zone): void {
  const items = Array.from({ length: ITEMS }, (_, serial) => itemOf(serial));
  vale.spawn("chest", { at: { x: 140, y: 60 }, data: { purse: items.splice(0, 4) } });
  vale.spawn("chest", { at: { x: 144, y: 60 }, data: { purse: new Set(items.splice(0, 4)) } });
  vale.data.purse = items;
}

export function receive({ data }: Zone, item: Item): void {
  data.purse ??= [];
  put(data.purse as Purse, item);
}

export const bank = defineService({
  state: () => new Map<bigint, Item[]>(),
  on: {
    // A list for each serial, or an item that came twice would hide itself.
    deposit: ({ state }, item: Item) => void state.set(item.serial, [...(state.get(item.serial) ?? []), item]),
    payOut({ state, callZone }, map: string) {
      for (const [serial, items] of [...state].slice(0, 1)) {
        state.delete(serial);
        for (const item of items) callZone(map, "receive", item);
      }
    },
  },
});

/** One run's trading. It reads each holder's data once, and from then on writes through the reference that it kept. */
export class Trader {
  private readonly site: WatchedZone;
  private readonly purses = new WeakMap<Holder, Purse>();
  private readonly promised: Map<bigint, number>;

  /** `promised` has the trades of each item that `saved` has acknowledged. */
  constructor(site: WatchedZone, promised: Map<bigint, number>) {
    this.site = site;
    this.promised = promised;
  }

  trade(): string {
    const { zone, trial } = this.site;
    const [from, item] = this.takeAny();
    if (!item) return "nothing";
    const to = trial.dice.pick(this.holders());
    const { serial } = item;
    const trades = (item.counts.get("trades") ?? 0) + 1;
    put(this.purseOf(to), item);
    item.counts.set("trades", trades);
    if ([from, to].some((holder) => holder !== zone && (holder as Entity).asleep)) trial.count("trade with a sleeper");
    const promise = (): unknown => this.promised.set(serial, Math.max(trades, this.promised.get(serial) ?? 0));
    if (trial.dice.chance(0.4)) zone.saved().then(promise, trial.blame);
    return `item ${serial} from ${this.nameOf(from)} to ${this.nameOf(to)}`;
  }

  deposit(): string {
    const { realm, trial } = this.site;
    const [from, item] = this.takeAny();
    if (!item) return "nothing";
    realm.call(BANK, "deposit", item).then(() => trial.count("acknowledged: deposit"), trial.blame);
    return `item ${item.serial} from ${this.nameOf(from)}`;
  }

  withdraw(): string {
    const { realm, trial } = this.site;
    const map = trial.dice.pick(["vale", "hills"]);
    realm.call(BANK, "payOut", map).catch(trial.blame);
    return map;
  }

  /** For an entity that is about to be removed. */
  inheritFrom(entity: Entity): void {
    const purse = this.purseOf(entity);
    for (let item = take(purse); item; item = take(purse)) put(this.purseOf(this.site.zone), item);
  }

  private holders(): Holder[] {
    const { zone, acknowledgements } = this.site;
    const entities = zone.entities().filter((entity) => !acknowledgements.isTransient(entity));
    // The zone and the chests again, for they would be few among the creatures.
    return [zone, zone, ...entities, ...zone.entities("chest")];
  }

  private takeAny(): [Holder, Item | undefined] {
    const { zone, trial } = this.site;
    const from = trial.dice.pick(this.holders().filter((holder) => [...this.purseOf(holder)].length > 0)) ?? zone;
    return [from, take(this.purseOf(from))];
  }

  /** A new purse is kept as the object that was passed in, and a stored one as what `data` handed out. */
  private purseOf(holder: Holder): Purse {
    let purse = this.purses.get(holder) ?? (holder.data.purse as Purse | undefined);
    if (!purse) {
      purse = holder === this.site.zone || this.site.trial.dice.chance(0.5) ? [] : new Set();
      holder.data.purse = purse;
    }
    this.purses.set(holder, purse);
    return purse;
  }

  private nameOf(holder: Holder): string {
    return "id" in holder ? `${holder.kind} ${holder.id}` : "the zone";
  }
}
