import { assert } from "../../base/assert.ts";
import type { WayfareError } from "../../base/errors.ts";
import { createBatchEncoder, createDataEncoder, decodeData, encodeData, sameBytes } from "../../base/plain-data.ts";
import { type Position, scaleBox } from "../../base/point.ts";
import { SlotSet } from "../../base/slot-set.ts";
import { TimerWheel } from "../../base/timer-wheel.ts";
import type { DataHolder } from "../../base/tracked-data.ts";
import { DRIVEN, FAR, PLACED, PUSHED, THE_ZONE } from "../../sim/entities/entity-table.ts";
import { chunkOf } from "../../sim/entities/population.ts";
import type { Knower } from "../../sim/journeys/beliefs.ts";
import { CHUNK_SIZE, chunkKey, chunkXOf, chunkYOf } from "../../terrain/chunk.ts";
import { saveEdits } from "../../terrain/saved-edits.ts";
import type { ChangeNotes } from "../core/context.ts";
import type { AbsentOwners } from "./absent-owners.ts";
import type { DataRow } from "./data-rows.ts";
import { DataRows } from "./data-rows.ts";
import { type EntityRecord, storedRecordOf } from "./entity-record.ts";
import { knowledgeOf } from "./knowledge-record.ts";
import type { StateParts } from "./snapshot.ts";
import { headerOf } from "./snapshot.ts";

/** An entity is written this long after it first moves, which leaves a second of the promised five for the commit. */
const POSITION_LAG_MS = 4000;
/** Neighbouring slots, which mostly have neighbouring ids. */
const WRITTEN_TOGETHER = 32;
/** Members of exposed objects that a tick compares at the least: all of them, in a small game. */
const FEWEST_COMPARED = 256;

/** How much a drain takes. Without either, positions wait out their lag. */
export interface DrainOptions {
  /** Every change but the ordinary walking of unowned creatures, as an acknowledgement needs. */
  saved?: boolean;
  /** Every change, as a clean stop needs. */
  all?: boolean;
}

export interface EntityChange extends Position {
  id: number;
  kind: string;
  owner: string | undefined;
  /** Whether it has a journey that a player or the game gave. */
  hasJourney: boolean;
  /** An `EntityRecord`, in MessagePack. */
  record: Uint8Array;
}

/** What to write, in one transaction. Bytes are MessagePack, and undefined ones mean that the row is gone. */
export interface ZoneChanges {
  header: Uint8Array;
  entities: EntityChange[];
  /** Removed or withdrawn. */
  removed: number[];
  chunks: { x: number; y: number; edits: Uint8Array | undefined }[];
  /** A knower's key is `owner:NAME` or `entity:ID`, and a `DataRow` has `data:ROW`. */
  knowledge: { knower: string; record: Uint8Array | undefined }[];
  /** What was left out of some data, since it cannot be stored. All the rest is written. */
  problems: WayfareError[];
}

function changeOf({ id, kind, owner, x, y, z, order }: EntityRecord, record: Uint8Array): EntityChange {
  return { id, kind, owner, x, y, z, hasJourney: order?.type === "journey" && !order.fromMind, record };
}

/** Hears at once of what may have changed other than by moving, stored or not. Drains make no difference to it. */
export interface Witness {
  onEntity(slot: number): void;
  onKnower(knower: Knower): void;
  onEdit(x: number, y: number): void;
}

/** Notes what changes in a zone, so that a store can follow it without ever being waited for. */
export class ChangeLog implements ChangeNotes {
  /** Undefined if the zone began with everyone's beliefs. */
  readonly absentOwners: AbsentOwners | undefined;
  private witness: Witness | undefined;
  private readonly zone: StateParts;
  private readonly dataRows: DataRows;
  private readonly due = new SlotSet();
  /** Entities that have moved, and wait on `lagging` to be written. */
  private readonly moved = new SlotSet();
  private readonly lagging: TimerWheel;
  /** Those of them that did more than walk about unowned. */
  private readonly pressing = new SlotSet();
  /** Slots whose data may have changed. */
  private readonly doubted = new Set<number>();
  /** By slot, its data as last written. */
  private readonly written = new Map<number, Uint8Array>();
  private readonly removed = new Set<number>();
  private readonly chunks = new Set<number>();
  private readonly knowers = new Set<Knower>();
  private problems: WayfareError[] = [];
  private headerDue = true;
  private headerTick = 0;
  /** Whether the game has changed something that is due, and so perhaps an original that it kept as well. */
  private gameActed = false;
  private readonly encode = createDataEncoder();
  private readonly ring = (slot: number): void => this.makeDue(slot);

  /** What is in the zone now counts as stored. Call `noteAll` if it is not. */
  constructor(zone: StateParts, dataRows: readonly DataRow[], absentOwners?: AbsentOwners) {
    this.absentOwners = absentOwners;
    this.dataRows = new DataRows(zone.data, dataRows);
    this.zone = zone;
    this.lagging = new TimerWheel(zone.clock.tick);
    for (const slot of zone.population.table.slots()) this.hasNewData(slot);
  }

  noteKnower(knower: Knower): void {
    this.witness?.onKnower(knower);
    this.knowers.add(knower);
    this.absentOwners?.need(knower);
  }

  watch(witness: Witness): void {
    assert(!this.witness, "a zone has one witness at most");
    this.witness = witness;
  }

  note(slot: number): void {
    this.noteOrder(slot);
    this.absentOwners?.need(this.zone.population.table.owner[slot]);
    this.gameActed ||= this.isStored(slot);
  }

  /** Like `note`, for what players do all the time without the game's code. */
  noteOrder(slot: number): void {
    this.witness?.onEntity(slot);
    this.makeDue(slot);
  }

  noteAll(): void {
    for (const slot of this.zone.population.table.slots()) this.note(slot);
    for (const { x, y } of this.zone.terrain.store.edits()) this.noteEdit(x, y);
  }

  /** Has an entity written within the lag. */
  noteMove(slot: number): void {
    const { clock, transient } = this.zone;
    if (transient.has(slot)) return;
    if (this.isPressing(slot)) this.pressing.add(slot);
    if (this.moved.has(slot)) return;
    this.moved.add(slot);
    // Those that set off together are not all written in one tick, but those that share the store's pages are.
    const lag = clock.ticksIn(POSITION_LAG_MS);
    this.lagging.set(slot, clock.tick + lag - ((clock.tick + Math.floor(slot / WRITTEN_TOGETHER)) % lag));
  }

  noteWrite(owner: DataHolder): void {
    this.witness?.onEntity(typeof owner === "string" ? THE_ZONE : owner);
    if (typeof owner === "string") this.dataRows.noteWrite(owner);
    else this.doubt(owner);
  }

  doubt(owner: DataHolder): void {
    if (typeof owner === "string") this.dataRows.doubted.add(owner);
    else if (this.isStored(owner)) this.doubted.add(owner);
  }

  noteProblem(error: WayfareError): void {
    if (!this.problems.some(({ message }) => message === error.message)) this.problems.push(error);
  }

  /** `x` and `y` count cells. A row holds the edits of 32 m square, whatever their size. */
  noteEdit(x: number, y: number): void {
    this.witness?.onEdit(x, y);
    this.gameActed = true;
    const { store } = this.zone.terrain;
    this.chunks.add(chunkKey(chunkOf(store.metreOf(x)), chunkOf(store.metreOf(y))));
  }

  forget(slot: number): void {
    const id = this.zone.population.table.id[slot];
    if (!this.zone.transient.has(slot)) this.removed.add(id);
    if (this.zone.roadTravel?.beliefs.byKnower.has(id)) this.knowers.add(id);
    for (const slots of [this.due, this.moved, this.pressing, this.doubted]) slots.delete(slot);
    this.lagging.cancel(slot);
    this.written.delete(slot);
    this.zone.data.tracker.unwatch(slot);
  }

  /** At the end of each tick. */
  step(): void {
    const { population, clock } = this.zone;
    const { touched, table } = population;
    // A far traveller is noted as it departs. Being taken up from the store is no reason to write it again.
    for (let i = 0; i < touched.size; i++) if (!table.has(touched.members[i], FAR)) this.noteMove(touched.members[i]);
    this.lagging.run(clock.tick, this.ring);
    const { tracker } = this.zone.data;
    tracker.compareSome(Math.max(FEWEST_COMPARED, tracker.exposedSize / clock.ticksIn(POSITION_LAG_MS)));
    // Far travellers, timers and speed effects are stored against the zone's clock.
    const timeMatters = population.far.size > 0 || this.zone.timers.size > 0 || this.zone.bodies.speeds.timed > 0;
    if (timeMatters && clock.tick - this.headerTick >= clock.ticksIn(POSITION_LAG_MS)) this.headerDue = true;
  }

  /** Between ticks: what has changed since the last drain, or undefined if nothing has. */
  drain({ saved = false, all = false }: DrainOptions = {}): ZoneChanges | undefined {
    if (saved || all) this.hurry(all);
    this.reviewData(saved || all);
    const dataRows = this.dataRows.drain().map(([row, record]) => ({ knower: `data:${row}`, record }));
    this.headerDue ||= dataRows.length > 0;
    const knowers = [...this.knowers].filter((knower) => !this.absentOwners?.has(knower));
    const pending = this.due.size + this.removed.size + this.chunks.size + knowers.length + this.problems.length;
    if (pending === 0 && !this.headerDue) return undefined;
    const encode = createBatchEncoder(this.due.size);
    const entities = this.due.toArray().map((slot) => this.entityChange(slot, encode));
    const changes = {
      header: encodeData(headerOf(this.zone)),
      entities,
      removed: [...this.removed].filter((id) => this.zone.population.table.slotOf(id) < 0),
      chunks: [...this.chunks].map((key) => this.chunkChange(key)),
      knowledge: [...knowers.map((knower) => this.knowledgeChange(knower)), ...dataRows],
      problems: this.problems,
    };
    for (const noted of [this.due, this.removed, this.chunks]) noted.clear();
    for (const knower of knowers) this.knowers.delete(knower);
    this.problems = [];
    this.headerDue = false;
    this.headerTick = this.zone.clock.tick;
    return changes;
  }

  makeDue(slot: number): void {
    if (slot === THE_ZONE) this.headerDue = true;
    else if (!this.zone.transient.has(slot)) this.due.add(slot);
  }

  /** No commit may hold half of what the game did, so if it did anything, the originals that it kept are compared too. */
  private reviewData(asked: boolean): void {
    const { doubted, dataRows } = this;
    const hasDoubts = (): boolean => doubted.size + dataRows.doubted.size > 0;
    if (asked || this.gameActed || this.removed.size > 0 || hasDoubts()) this.zone.data.tracker.compareAll();
    this.gameActed = false;
    // Looking at one owner can raise doubts about another, with whom it shares an object.
    while (hasDoubts()) {
      dataRows.review();
      for (const slot of doubted) {
        doubted.delete(slot);
        if (this.hasNewData(slot)) this.makeDue(slot);
      }
    }
  }

  private isStored(slot: number): boolean {
    return slot === THE_ZONE || !this.zone.transient.has(slot);
  }

  private isPressing(slot: number): boolean {
    const { table } = this.zone.population;
    return table.owner[slot] !== undefined || table.has(slot, DRIVEN | PLACED | PUSHED);
  }

  private hurry(all: boolean): void {
    for (const slot of (all ? this.moved : this.pressing).toArray()) this.makeDue(slot);
    for (const slot of this.zone.population.touched.toArray()) if (all || this.isPressing(slot)) this.makeDue(slot);
    this.headerDue ||= this.zone.clock.tick !== this.headerTick;
  }

  /** Also keeps the data as the last written. */
  private hasNewData(slot: number): boolean {
    this.zone.data.tracker.watch(slot);
    const data = this.zone.data.storable(slot);
    const bytes = data && this.encode(data);
    if (sameBytes(bytes, this.written.get(slot))) return false;
    if (bytes) this.written.set(slot, bytes);
    else this.written.delete(slot);
    return true;
  }

  private dataOf(slot: number): Record<string, unknown> | undefined {
    const bytes = this.written.get(slot);
    return bytes && (decodeData(bytes) as Record<string, unknown>);
  }

  private entityChange(slot: number, encode: (record: EntityRecord) => Uint8Array): EntityChange {
    const record = storedRecordOf(this.zone, slot, this.dataOf(slot));

    this.moved.delete(slot);
    this.pressing.delete(slot);
    this.lagging.cancel(slot);
    return changeOf(record, encode(record));
  }

  private chunkChange(key: number): ZoneChanges["chunks"][number] {
    const [x, y] = [chunkXOf(key), chunkYOf(key)];
    const { store, cellSize } = this.zone.terrain;
    const edits = store.editsIn(scaleBox({ x, y, width: 1, height: 1 }, CHUNK_SIZE / cellSize));
    return { x, y, edits: edits.length > 0 ? encodeData(saveEdits(edits, cellSize)) : undefined };
  }

  private knowledgeChange(knower: Knower): ZoneChanges["knowledge"][number] {
    const { roadTravel, population, transient } = this.zone;
    const record = roadTravel && knowledgeOf(roadTravel, knower);
    const lasts = typeof knower === "string" || !transient.has(population.table.slotOf(knower));
    const kept = record && lasts && (record.beliefs.length > 0 || record.omniscient);
    return {
      knower: `${typeof knower === "string" ? "owner" : "entity"}:${knower}`,
      record: kept ? encodeData(record) : undefined,
    };
  }
}
