import { WayfareError } from "../../base/errors.ts";
import { createDataEncoder, decodeData, encodeData, requirePlainData } from "../../base/plain-data.ts";
import type { Position } from "../../base/point.ts";
import { SlotSet } from "../../base/slot-set.ts";
import { TimerWheel } from "../../base/timer-wheel.ts";
import { ASLEEP } from "../../sim/entities/entity-table.ts";
import { chunkOf } from "../../sim/entities/population.ts";
import type { Knower } from "../../sim/journeys/beliefs.ts";
import { CHUNK_SIZE, chunkKey, chunkXOf, chunkYOf } from "../../terrain/chunk.ts";
import { saveEdits } from "../../terrain/saved-edits.ts";
import type { Simulation } from "../simulation.ts";
import { THE_ZONE } from "../triggers/game-timers.ts";
import { type EntityRecord, storedRecordOf } from "./entity-record.ts";
import { knowledgeOf } from "./knowledge-record.ts";
import { headerOf } from "./snapshot.ts";

/** An entity is written this long after it first moves, which leaves a second of the promised five for the commit. */
const POSITION_LAG_MS = 4000;
/** Entities a tick whose data is compared in turn, for games that change it through an object that they kept. */
const SWEPT_A_TICK = 32;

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
  /** A knower's key is `owner:NAME` or `entity:ID`. */
  knowledge: { knower: string; record: Uint8Array | undefined }[];
  /** Data that is not plain. The last that was is written in its place. */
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

function sameBytes(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a === b || (a !== undefined && a.length === b?.length && a.every((byte, i) => byte === b[i]));
}

/** Notes what changes in a zone, so that a store can follow it without ever being waited for. */
export class ChangeLog {
  witness: Witness | undefined;
  private readonly zone: Simulation;
  private readonly due = new SlotSet();
  /** Entities that have moved, and wait on `lagging` to be written. */
  private readonly moved = new SlotSet();
  private readonly lagging: TimerWheel;
  /** Entities whose data was handed to the game, and so may have changed. */
  private readonly read = new SlotSet();
  /** By slot, its data as last written. */
  private readonly written = new Map<number, Uint8Array>();
  private readonly removed = new Set<number>();
  private readonly chunks = new Set<number>();
  private readonly knowers = new Set<Knower>();
  private problems: WayfareError[] = [];
  private headerDue = true;
  private headerTick = 0;
  private swept = 0;
  private readonly encode = createDataEncoder();
  private readonly ring = (slot: number): void => this.makeDue(slot);

  /** What is in the zone now counts as stored. Call `noteAll` if it is not. */
  constructor(zone: Simulation) {
    this.zone = zone;
    this.lagging = new TimerWheel(zone.clock.tick);
    zone.changes = this;
    for (const slot of [THE_ZONE, ...zone.population.table.slots()]) this.hasNewData(slot);
  }

  noteKnower(knower: Knower): void {
    this.witness?.onKnower(knower);
    this.knowers.add(knower);
  }

  /** Has an entity, or the zone's header, written with the next drain. */
  note(slot: number): void {
    this.witness?.onEntity(slot);
    this.makeDue(slot);
  }

  noteAll(): void {
    for (const slot of this.zone.population.table.slots()) this.note(slot);
    for (const { x, y } of this.zone.terrain.store.edits()) this.noteEdit(x, y);
  }

  /** Has an entity written within the lag. */
  noteMove(slot: number): void {
    if (this.moved.has(slot) || this.zone.transient.has(slot)) return;
    const { clock } = this.zone;
    this.moved.add(slot);
    // A time of its own for each, so that those that set off together are not all written in one tick.
    const lag = clock.ticksIn(POSITION_LAG_MS);
    this.lagging.set(slot, clock.tick + lag - ((clock.tick + slot) % lag));
  }

  noteRead(slot: number): void {
    this.witness?.onEntity(slot);
    if (!this.zone.transient.has(slot)) this.read.add(slot);
  }

  noteEdit(x: number, y: number): void {
    this.witness?.onEdit(x, y);
    this.chunks.add(chunkKey(chunkOf(x), chunkOf(y)));
  }

  forget(slot: number): void {
    const id = this.zone.population.table.id[slot];
    if (!this.zone.transient.has(slot)) this.removed.add(id);
    if (this.zone.roadTravel?.beliefs.byKnower.has(id)) this.knowers.add(id);
    for (const slots of [this.due, this.moved, this.read]) slots.delete(slot);
    this.lagging.cancel(slot);
    this.written.delete(slot);
  }

  /** At the end of each tick. */
  step(): void {
    const { population, clock } = this.zone;
    const { touched, table } = population;
    for (let i = 0; i < touched.size; i++) this.noteMove(touched.members[i]);
    this.lagging.run(clock.tick, this.ring);
    for (let i = Math.min(SWEPT_A_TICK, table.end); i > 0; i--) {
      this.swept = (this.swept + 1) % table.end;
      if (table.data[this.swept]) this.noteRead(this.swept);
    }
    // Far travellers and timers are stored against the zone's clock.
    const timeMatters = population.farGrid.size > 0 || this.zone.timers.size > 0;
    if (timeMatters && clock.tick - this.headerTick >= clock.ticksIn(POSITION_LAG_MS)) this.headerDue = true;
  }

  /**
   * Between ticks: what has changed since the last drain, or undefined if nothing has. With `all`, positions do not
   * wait out their lag and the data of every waking entity is compared, as a game's `saved()` and a shutdown need.
   */
  drain({ all = false } = {}): ZoneChanges | undefined {
    if (all) this.hurry();
    for (const slot of this.read.toArray()) if (this.hasNewData(slot)) this.makeDue(slot);
    if (this.hasNewData(THE_ZONE)) this.headerDue = true;
    const pending = this.due.size + this.removed.size + this.chunks.size + this.knowers.size + this.problems.length;
    const entities = this.due.toArray().map((slot) => this.entityChange(slot));
    this.read.clear();
    if (pending === 0 && !this.headerDue) return undefined;
    const changes = {
      header: encodeData(headerOf(this.zone, this.dataOf(THE_ZONE) ?? {})),
      entities,
      removed: [...this.removed].filter((id) => this.zone.population.table.slotOf(id) < 0),
      chunks: [...this.chunks].map((key) => this.chunkChange(key)),
      knowledge: [...this.knowers].map((knower) => this.knowledgeChange(knower)),
      problems: this.problems,
    };
    for (const noted of [this.due, this.removed, this.chunks, this.knowers]) noted.clear();
    this.problems = [];
    this.headerDue = false;
    this.headerTick = this.zone.clock.tick;
    return changes;
  }

  makeDue(slot: number): void {
    if (slot === THE_ZONE) this.headerDue = true;
    else if (!this.zone.transient.has(slot)) this.due.add(slot);
  }

  private hurry(): void {
    const { table, touched } = this.zone.population;
    for (const slot of [...this.moved.toArray(), ...touched.toArray()]) this.makeDue(slot);
    for (const slot of table.slots())
      if (table.data[slot] && !table.has(slot, ASLEEP) && !this.zone.transient.has(slot)) this.read.add(slot);
    this.headerDue ||= this.zone.clock.tick !== this.headerTick;
  }

  /** Also keeps the data as the last written. */
  private hasNewData(slot: number): boolean {
    const { table } = this.zone.population;
    const data = slot === THE_ZONE ? this.zone.data : table.data[slot];
    try {
      requirePlainData(slot === THE_ZONE ? "zone.data" : `The data of entity ${table.id[slot]}: data`, data);
    } catch (error) {
      if (!(error instanceof WayfareError)) throw error;
      if (!this.problems.some(({ message }) => message === error.message)) this.problems.push(error);
      return false;
    }
    const bytes = data && Object.keys(data).length > 0 ? this.encode(data) : undefined;
    if (sameBytes(bytes, this.written.get(slot))) return false;
    if (bytes) this.written.set(slot, bytes);
    else this.written.delete(slot);
    return true;
  }

  private dataOf(slot: number): Record<string, unknown> | undefined {
    const bytes = this.written.get(slot);
    return bytes && (decodeData(bytes) as Record<string, unknown>);
  }

  private entityChange(slot: number): EntityChange {
    if (!this.read.has(slot)) this.hasNewData(slot);
    const record = storedRecordOf(this.zone, slot, this.dataOf(slot));

    this.moved.delete(slot);
    this.lagging.cancel(slot);
    return changeOf(record, this.encode(record));
  }

  private chunkChange(key: number): ZoneChanges["chunks"][number] {
    const [x, y] = [chunkXOf(key), chunkYOf(key)];
    const edits = this.zone.terrain.store.editsIn({
      x: x * CHUNK_SIZE,
      y: y * CHUNK_SIZE,
      width: CHUNK_SIZE,
      height: CHUNK_SIZE,
    });
    return { x, y, edits: edits.length > 0 ? encodeData(saveEdits(edits)) : undefined };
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
