import { SlotSet } from "../../base/slot-set.ts";
import { FAR } from "../../sim/entities/entity-table.ts";
import type { Simulation } from "../simulation.ts";
import { Movers } from "./movers.ts";
import { type NearEvent, type NearOptions, NearWatch } from "./nearness.ts";

/** Shows the entities that moved in a tick to the game's areas and listeners. Without any, it costs nothing. */
export class Watchers {
  private readonly zone: Simulation;
  private readonly movers: Movers;
  private nearWatches: readonly NearWatch[] = [];
  /** Far travellers are looked at once a chunk. */
  private readonly farCrossings = new SlotSet();

  constructor(zone: Simulation) {
    this.zone = zone;
    this.movers = new Movers(zone);
  }

  prepareForMoves(): void {
    if (!this.zone.events.wants("moved")) for (const slot of this.zone.population.table.slots()) this.movers.mark(slot);
  }

  watchNearness(options: NearOptions, listener: (event: NearEvent) => void): () => void {
    const watch = new NearWatch(this.zone, options, listener);
    this.nearWatches = [...this.nearWatches, watch];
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
