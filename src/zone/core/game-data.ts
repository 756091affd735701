import type { WayfareError } from "../../base/errors.ts";
import { flawOf, notPlainData, requirePlainData, withoutFlaws } from "../../base/plain-data.ts";
import { type Data, DataTracker } from "../../base/tracked-data.ts";
import { type EntityTable, THE_ZONE } from "../../sim/entities/entity-table.ts";

export interface DataListener {
  /** The game wrote to the slot's data. */
  onWrite(slot: number): void;
  /** The slot's data may have changed in some other way. When this is heard depends on when a store looks. */
  onDoubt(slot: number): void;
  /** Something that cannot be stored is being left out. Throwing it refuses that. */
  onFlaw(error: WayfareError): void;
}

/** `entity.data` and `zone.data`, by slot. */
export class GameData {
  readonly tracker: DataTracker;
  /** Only ever replaced by a restore. */
  ofZone: Data = {};
  private readonly table: EntityTable;
  private readonly listener: DataListener;

  constructor(table: EntityTable, listener: DataListener) {
    this.table = table;
    this.listener = listener;
    const isHere = (slot: number): boolean => slot === THE_ZONE || table.id[slot] !== 0;
    this.tracker = new DataTracker({
      dataOf: (slot) => this.heldBy(slot),
      nameOf: (slot) => this.nameOf(slot),
      onWrite: (slot) => isHere(slot) && listener.onWrite(slot),
      onDoubt: (slot) => isHere(slot) && listener.onDoubt(slot),
    });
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
  storable(slot: number): Data | undefined {
    const data = this.heldBy(slot);
    if (!data || Object.keys(data).length === 0) return undefined;
    const flaw = flawOf(data, [], this.tracker.targetOf);
    if (!flaw) return data;
    this.listener.onFlaw(notPlainData(this.nameOf(slot) + flaw.path, flaw.what));
    return withoutFlaws(data, this.tracker.targetOf) as Data;
  }

  private heldBy(slot: number): Data | undefined {
    return slot === THE_ZONE ? this.ofZone : this.table.data[slot];
  }

  private nameOf(slot: number): string {
    return slot === THE_ZONE ? "zone.data" : `Entity ${this.table.id[slot]}'s data`;
  }
}
