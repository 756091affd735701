import { isDeepStrictEqual } from "node:util";
import { decodeData } from "../../src/base/plain-data.ts";
import { serviceUnit } from "../../src/server/game/units.ts";
import type { Store, Unit } from "../../src/server/store/store.ts";
import { ACCOUNTS } from "../game/rules.ts";
import { BANK, ITEMS, type Item, itemOf } from "../game/trade.ts";
import type { Trial } from "../trial.ts";

interface Find {
  item: Item;
  place: string;
}

/** Wherever they lie in a stored value, so that the census need not know how rows are laid out. */
function itemsIn(value: unknown): Item[] {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return [];
  if ("serial" in value) return [value as Item];
  return (value instanceof Map || value instanceof Set ? [...value.values()] : Object.values(value)).flatMap(itemsIn);
}

function findsIn(bytes: Uint8Array | undefined, place: string): Find[] {
  return bytes ? itemsIn(decodeData(bytes)).map((item) => ({ item, place })) : [];
}

/** Each item is in the store exactly once, whole. It is all that a crash leaves, so this must hold at every moment. */
export class ItemCensus {
  /** By serial, the trades that `saved` has acknowledged. */
  readonly promised = new Map<bigint, number>();
  /** What lay in an instance when the game had it reset. */
  private readonly wiped = new Set<bigint>();
  private readonly trial: Trial;
  private readonly units: ReadonlySet<Unit>;

  /** `units` are the zones that anything was stored for. */
  constructor(trial: Trial, units: ReadonlySet<Unit>) {
    this.trial = trial;
    this.units = units;
  }

  /** Before a commit that wipes a zone. */
  async writeOff(store: Store, unit: Unit): Promise<void> {
    const { entities, knowledge } = await store.loadZone(unit);
    const ownerless = entities.filter(({ owner }) => owner === undefined).map(({ record }) => record);
    for (const bytes of [...ownerless, ...knowledge.map(({ value }) => value)])
      for (const { item } of findsIn(bytes, unit)) this.wiped.add(item.serial);
  }

  async check(store: Store): Promise<void> {
    // The items are minted by the vale's first commit.
    if (!this.units.has("vale")) return;
    const finds = await this.findAll(store);
    this.trial.count("census");
    for (let serial = 0; serial < ITEMS; serial++) {
      const fail = (what: string): void => this.trial.fail("items", `Item ${serial} ${what}.`);
      const [find, ...more] = finds.filter(({ item }) => item.serial === BigInt(serial));
      if (!find && !this.wiped.has(BigInt(serial))) fail("is nowhere");
      if (more.length > 0) fail(`is in ${[find, ...more].map(({ place }) => place).join(" and ")}`);
      if (!find) continue;
      const trades = find.item.counts?.get?.("trades") ?? 0;
      if (!isDeepStrictEqual(find.item, itemOf(serial, trades))) fail(`is damaged in ${find.place}`);
      if (trades < (this.promised.get(BigInt(serial)) ?? 0)) fail(`has lost a trade that was saved, in ${find.place}`);
    }
  }

  private async findAll(store: Store): Promise<Find[]> {
    const bank = serviceUnit(BANK);
    const finds = findsIn(await store.readState(bank), "the bank");
    for (const unit of new Set([...this.units, "hills", bank])) {
      const [{ entities, knowledge }, { transfers, calls }] = [await store.loadZone(unit), await store.readInbox(unit)];
      for (const { id, kind, record } of entities) finds.push(...findsIn(record, `${kind} ${id} in ${unit}`));
      for (const { value } of knowledge) finds.push(...findsIn(value, `the data of ${unit}`));
      for (const { contents } of transfers) finds.push(...findsIn(contents, `a transfer to ${unit}`));
      for (const { contents } of calls) finds.push(...findsIn(contents, `a call to ${unit}`));
    }
    for (const account of ACCOUNTS) {
      const { character } = await store.readAccount(account);
      if (character?.state === "logged-out") finds.push(...findsIn(character.record, `${account}, logged out`));
    }
    return finds;
  }
}
