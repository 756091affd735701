import { grown } from "../../base/columns.ts";
import { length } from "../../base/point.ts";
import { SlotSet } from "../../base/slot-set.ts";
import { FAR } from "../../sim/entities/entity-table.ts";
import type { ZoneContext } from "../core/context.ts";
import type { Areas } from "./areas.ts";
import type { NearListener } from "./nearness.ts";
import { type NearOptions, NearWatch } from "./nearness.ts";

interface WatcherParts extends ZoneContext {
  readonly areas: Areas;
}

/** Shows the entities that moved in a tick to the game's areas and listeners. Without any, it costs nothing. */
export class Watchers {
  private readonly zone: WatcherParts;
  private readonly movers: Movers;
  private nearWatches: readonly NearWatch[] = [];
  /** Far travellers are looked at where they stop: once a chunk for those that are followed. */
  private readonly farCrossings = new SlotSet();

  constructor(zone: WatcherParts) {
    this.zone = zone;
    this.movers = new Movers(zone);
  }

  prepareForMoves(): void {
    if (this.zone.events.wants("moved")) return;
    for (const slot of this.zone.population.table.slots()) this.movers.mark(slot);
    this.zone.population.far.reconsider();
  }

  /** Whether a listener hears of the slot's moves wherever it is. */
  follows(slot: number): boolean {
    return this.zone.events.wants("moved") || this.nearWatches.some((watch) => watch.concerns(slot));
  }

  watchNearness(options: NearOptions, listener: NearListener): () => void {
    const watch = new NearWatch(this.zone, options, listener);
    this.nearWatches = [...this.nearWatches, watch];
    this.zone.population.far.reconsider();
    return () => {
      this.nearWatches = this.nearWatches.filter((other) => other !== watch);
    };
  }

  add(slot: number): void {
    if (this.zone.events.wants("moved")) this.movers.mark(slot);
    if (this.zone.areas.all.size > 0) this.zone.areas.update(slot, true);
  }

  forget(slot: number): void {
    this.zone.areas.forget(slot);
    this.farCrossings.delete(slot);
    for (const watch of this.nearWatches) watch.forget(slot);
  }

  onCrossed(slot: number): void {
    if (this.zone.population.table.has(slot, FAR)) this.farCrossings.add(slot);
  }

  /** A trail may be taken up and walked to its end within one tick. */
  beforeMotion(): void {
    const { population, areas } = this.zone;
    const { touched } = population;
    for (let i = 0; areas.all.size > 0 && i < touched.size; i++) areas.strides.markTrail(touched.members[i]);
  }

  step(): void {
    const { population, events, areas } = this.zone;
    const [tellsMoves, hasAreas] = [events.wants("moved"), areas.all.size > 0];
    for (const slots of tellsMoves || hasAreas || this.nearWatches.length > 0
      ? [population.touched, this.farCrossings]
      : []) {
      for (let i = 0; i < slots.size; i++) {
        const slot = slots.members[i];
        if (tellsMoves) this.movers.update(slot);
        if (hasAreas) areas.update(slot);
        for (const watch of this.nearWatches) watch.update(slot);
      }
    }
    this.farCrossings.clear();
  }
}

/** Metres from where it was last reported that make an entity really have moved, and not been jostled. */
const REAL_MOVE = 0.5;

/** Raises the "moved" event. */
class Movers {
  private readonly zone: WatcherParts;
  private x = new Float64Array(0);
  private y = new Float64Array(0);
  private snaps = new Uint8Array(0);

  constructor(zone: WatcherParts) {
    this.zone = zone;
  }

  /** Moves count from here. */
  mark(slot: number): void {
    const { population } = this.zone;
    if (slot >= this.x.length) {
      this.x = grown(this.x, slot);
      this.y = grown(this.y, slot);
      this.snaps = grown(this.snaps, slot);
    }
    population.settle(slot);
    this.x[slot] = population.table.x[slot];
    this.y[slot] = population.table.y[slot];
    this.snaps[slot] = population.table.snaps[slot];
  }

  update(slot: number): void {
    const { population, events, handles } = this.zone;
    const { table } = population;
    population.settle(slot);
    const metres = length(table.x[slot] - this.x[slot], table.y[slot] - this.y[slot]);
    const teleported = table.snaps[slot] !== this.snaps[slot];
    if (metres < REAL_MOVE && !teleported) return;
    this.mark(slot);
    events.emit("moved", { entity: handles.of(slot), metres, teleported });
  }
}
