import { show } from "../../base/errors.ts";
import { createDataEncoder, decodeData, sameBytes } from "../../base/plain-data.ts";
import { requireObject, requireText } from "../../base/validation.ts";
import { MAX_NAME_LENGTH } from "../../sim/entities/kind.ts";
import { type DataRow, joinRows } from "../../zone/persistence/data-rows.ts";
import { type EntityRecord, strandedRecord } from "../../zone/persistence/entity-record.ts";
import type { ZoneHeader } from "../../zone/persistence/snapshot.ts";
import { entranceOf, isZone, serviceUnit, zoneNameOf } from "../game/units.ts";
import type { WorldDefinition } from "../game/world.ts";
import { openCall } from "../hosted/calls.ts";
import type { StoredHeader } from "../hosted/stored-header.ts";
import type { RestingRecord } from "../players/characters.ts";
import {
  type AddressedCall,
  type AddressedTransfer,
  DATA_KEY,
  type EntityToRevise,
  type EntryRow,
  type ZoneRows,
} from "../store/revision.ts";
import { type LocatedEntity, type Piece, type StoredCall, stateKeys, type Unit } from "../store/store.ts";
import { unitTypeOf } from "../store/stored-game.ts";
import type { Contents } from "../transfers/arrivals.ts";
import { EntityUpgrade, type VersionChange } from "./entity-upgrade.ts";
import { nameOfUnitType } from "./game-shape.ts";

const SERVICE = serviceUnit("");
const TRACKER = stateKeys.tracker("");

/** Turns each sort of stored row into what this game needs. A method gives undefined for a row that stays as it is. */
export class RowUpgrade {
  private readonly passage: VersionChange;
  private readonly world: WorldDefinition;
  private readonly entities: EntityUpgrade;
  private readonly encode = createDataEncoder();
  private readonly unitTypes: Set<string>;
  /** The maps and services that have something stored, by their stored names. */
  private readonly occupied = new Set<string>();
  /** The world time of each zone whose map is gone, from which its characters' timers count. */
  private readonly goneAtMs = new Map<Unit, number>();
  /** Those under way are stored twice, in a transfer and in a row, and must be migrated once. */
  private readonly underWay = new Map<number, Uint8Array>();

  constructor(passage: VersionChange, world: WorldDefinition) {
    this.passage = passage;
    this.world = world;
    this.entities = new EntityUpgrade(passage);
    this.unitTypes = new Set(passage.game.unitTypes);
  }

  get isEmpty(): boolean {
    return this.occupied.size === 0;
  }

  zone({ zone, header: bytes, data: pieces }: ZoneRows): ZoneRows | undefined {
    const { steps, findings } = this.passage;
    this.occupied.add(zone.replace(/[#:].*/s, ""));
    const isGone = this.isGone(zone);
    if (!isGone && !steps.some((step) => step.has("zone"))) return undefined;
    const envelope = decodeData(bytes) as StoredHeader;
    const { data: inHeader, ...header } = decodeData(envelope.zone) as ZoneHeader;
    if (isGone) {
      this.goneAtMs.set(zone, header.skippedMs + (header.tick * 1000) / header.tickRate);
      findings.notice(`${this.goneText(zone)} Zones that stay in the store until it is back`);
    }
    let data = inHeader ?? joinRows(pieces.map(({ value }) => decodeData(value) as DataRow));
    const before = this.encode([header, data]);
    let unit = zone;
    for (const step of steps) {
      unit = step.unitName(unit);
      const { map, instance } = zoneNameOf(unit);
      const view = { map, instance, data, timers: header.timers ?? [] };
      const check = (): unknown => requireObject("record.data", view.data);
      if (!step.run("zone", view, findings, () => `The zone ${show(zone)}`, check)) return undefined;
      data = view.data;
    }
    if (sameBytes(before, this.encode([header, data]))) return undefined;
    const rows = Object.entries(data).map(([key, value], row) => ({
      key: DATA_KEY + row,
      value: this.encode({ row, data: { [key]: value } } satisfies DataRow),
    }));
    return { zone, header: this.encode({ ...envelope, zone: this.encode(header) }), data: rows };
  }

  transfer({ id, to, contents: bytes }: AddressedTransfer): { id: string; contents?: Uint8Array } | undefined {
    const contents = decodeData(bytes) as Contents;
    const records = contents.records.map((record) => this.entities.upgrade(record, to) ?? record);
    const isSame = records.every((record, i) => record === contents.records[i]) && this.passage.steps.length === 0;
    for (const record of records) this.underWay.set(record.id, this.encode(record));
    if (this.isGone(to) && contents.characters.length + contents.resting.length > 0) {
      // Their rows go to the entrance, and they must not arrive a second time if the map comes back.
      const others = records.filter((record) => !contents.characters.includes(record.id));
      if (others.length === 0) return { id };
      return { id, contents: this.encode({ ...contents, records: others, characters: [], resting: [] }) };
    }
    const now = this.encode({ ...contents, records });
    return isSame || sameBytes(now, bytes) ? undefined : { id, contents: now };
  }

  entity({ isCharacter, ...row }: EntityToRevise): LocatedEntity | undefined {
    const done = row.state === "arriving" ? this.underWay.get(row.id) : undefined;
    const stored = decodeData(done ?? row.record) as EntityRecord;
    const upgraded = done ? undefined : this.entities.upgrade(stored, row.zone);
    const record = upgraded ?? stored;
    if (isCharacter) this.entities.requireKind(record, row.zone);
    if (isCharacter && this.isGone(row.zone)) return this.bringBack(row, record);
    const bytes = done ?? (upgraded ? this.encode(upgraded) : row.record);
    const zone = this.nameToday(row.zone);
    // One under way was written again, perhaps in other bytes than an earlier release chose.
    const isSame = sameBytes(bytes, done ? this.encode(decodeData(row.record)) : row.record);
    return zone === row.zone && isSame ? undefined : { ...row, zone, kind: record.kind, record: bytes };
  }

  state({ key, value }: Piece): Piece | undefined {
    const { steps, findings } = this.passage;
    const isService = key.startsWith(SERVICE);
    if (!isService && !key.startsWith(TRACKER)) return undefined;
    if (isService) this.occupied.add(key);
    const account = key.slice(TRACKER.length);
    let state = decodeData(value);
    let unit = key;
    for (const step of steps) {
      if (isService) unit = step.unitName(unit);
      const name = unit.slice(SERVICE.length);
      const view = isService ? { name, state } : { account, state };
      const subject = (): string => (isService ? `The service ${show(name)}` : `The tracker of ${show(account)}`);
      if (!step.run(isService ? "service" : "tracker", view, findings, subject)) return undefined;
      state = view.state;
    }
    const now = this.encode(state);
    return sameBytes(now, value) ? undefined : { key, value: now };
  }

  call({ id, to, contents }: AddressedCall): StoredCall | undefined {
    const { steps, findings } = this.passage;
    const call = openCall(contents);
    // The deletion of an account is Wayfare's own call, which names no handler of the game's.
    if (call.erases !== undefined) return undefined;
    let unit = to;
    for (const step of steps) {
      unit = step.unitName(unit);
      const { name, value, account } = call;
      const toService = unit.startsWith(SERVICE) ? { service: unit.slice(SERVICE.length) } : { account };
      const view = { ...(isZone(unit) ? { map: zoneNameOf(unit).map } : toService), name, value };
      const check = (): unknown => requireText("record.name", view.name, MAX_NAME_LENGTH);
      if (!step.run("call", view, findings, () => `The call ${show(name)} to ${show(to)}`, check)) return undefined;
      call.name = view.name;
      if (view.value !== value) call.value = view.value;
    }
    const now = this.encode(call);
    return sameBytes(now, contents) ? undefined : { id, contents: now };
  }

  entry(entry: EntryRow): EntryRow | undefined {
    const parsed: unknown = JSON.parse(entry.value);
    for (const step of this.passage.steps) step.renameMapsIn(parsed);
    const value = JSON.stringify(parsed);
    return value === entry.value ? undefined : { ...entry, value };
  }

  /** Once every row has been seen. */
  checkRenames(): void {
    const { steps, findings } = this.passage;
    let names = [...this.occupied];
    for (const step of steps) {
      const next = names.map((name) => step.unitName(name));
      for (const [i, name] of next.entries()) {
        if (name === names[i] || next.indexOf(name) === next.lastIndexOf(name)) continue;
        findings.obstruct(`migrations[${step.version}] renames ${nameOfUnitType(names[i])}`, () => ({
          code: "migration-failed",
          example: `The store has ${nameOfUnitType(name)} already.`,
          remedy: "Rename that one too, in the same migration, or choose another name.",
        }));
      }
      names = next;
    }
  }

  private nameToday(unit: Unit): Unit {
    return this.passage.steps.reduce((name, step) => step.unitName(name), unit);
  }

  private isGone(zone: Unit): boolean {
    return !this.unitTypes.has(unitTypeOf(this.nameToday(zone)));
  }

  private goneText(zone: Unit): string {
    return `The game has lost ${nameOfUnitType(unitTypeOf(this.nameToday(zone)))}.`;
  }

  /** Logs it out where new accounts enter. Only that zone can tell the very spot, when it wakes the character. */
  private bringBack(row: LocatedEntity, given: EntityRecord): LocatedEntity {
    const { at } = this.world.newAccount;
    const { x, y, z = 0 } = typeof at === "object" ? at : { x: 0, y: 0 };
    const record: RestingRecord = { ...strandedRecord(given, this.goneAtMs.get(row.zone) ?? 0), standIn: { x, y } };
    this.passage.findings.notice(`${this.goneText(row.zone)} Characters that come back where new accounts enter`);
    const zone = entranceOf(this.world, row.owner ?? "");
    return {
      ...row,
      zone,
      state: "logged-out",
      kind: record.kind,
      hasJourney: false,
      x,
      y,
      z,
      record: this.encode(record),
    };
  }
}
