import type { WayfareError } from "../../base/errors.ts";
import { flawOf, notPlainData, requirePlainData, withoutFlaws } from "../../base/plain-data.ts";
import { type Data, type DataHolder, DataTracker } from "../../base/tracked-data.ts";
import { type EntityTable, THE_ZONE } from "../../sim/entities/entity-table.ts";

export interface DataListener {
  /** The game is about to write to the owner's data. */
  onWrite(owner: DataHolder): void;
  /** The owner's data may have changed in some other way. When this is heard depends on when a store looks. */
  onDoubt(owner: DataHolder): void;
  /** Something that cannot be stored is being left out. Throwing it refuses that. */
  onFlaw(error: WayfareError): void;
}

/** `entity.data` and `zone.data`. An owner is a slot, or the key of a member of `zone.data`. */
export class GameData {
  readonly tracker: DataTracker;
  private zoneData: Data = {};
  private readonly table: EntityTable;
  private readonly listener: DataListener;

  constructor(table: EntityTable, listener: DataListener) {
    this.table = table;
    this.listener = listener;
    const isHere = (owner: DataHolder): boolean =>
      typeof owner === "string" || (owner !== THE_ZONE && table.id[owner] !== 0);
    this.tracker = new DataTracker({
      dataOf: (owner) => this.heldBy(owner),
      rootOf: (owner) => this.heldBy(typeof owner === "string" ? THE_ZONE : owner),
      nameOf: (owner) => this.nameOf(owner),
      onWrite: (owner) => isHere(owner) && listener.onWrite(owner),
      onDoubt: (owner) => isHere(owner) && listener.onDoubt(owner),
    });
    this.tracker.split(this.zoneData);
  }

  get ofZone(): Readonly<Data> {
    return this.zoneData;
  }

  /** Before the game has seen `zone.data`. */
  restore(zoneData: Data): void {
    this.zoneData = zoneData;
    this.tracker.split(zoneData);
  }

  /** What the game gets. */
  open(slot: number): Data {
    if (slot !== THE_ZONE) this.table.data[slot] ??= {};
    return this.tracker.open(slot, this.heldBy(slot) as Data);
  }

  /** Checks a new entity's data, and copies its top level for `give`. */
  static prepare(data: Data): Data {
    const copy = { ...data };
    requirePlainData("data", copy);
    return copy;
  }

  give(slot: number, data: Data): void {
    this.table.data[slot] = data;
    this.tracker.adopt(slot, data);
  }

  /** To be encoded at once. A flaw can only have come in through an original that the game kept. */
  storable(owner: DataHolder): Data | undefined {
    const data = this.heldBy(owner);
    if (!data || Object.keys(data).length === 0) return undefined;
    const flaw = flawOf(data, [], this.tracker.targetOf);
    if (!flaw) return data;
    this.listener.onFlaw(notPlainData(this.nameOf(owner) + flaw.path, flaw.what));
    return withoutFlaws(data, this.tracker.targetOf) as Data;
  }

  private heldBy(owner: DataHolder): Data | undefined {
    if (typeof owner === "string")
      return Object.hasOwn(this.zoneData, owner) ? { [owner]: this.zoneData[owner] } : undefined;
    return owner === THE_ZONE ? this.zoneData : this.table.data[owner];
  }

  private nameOf(owner: DataHolder): string {
    return typeof owner === "string" || owner === THE_ZONE ? "zone.data" : `Entity ${this.table.id[owner]}'s data`;
  }
}
