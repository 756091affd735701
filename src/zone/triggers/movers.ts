import { grown } from "../../base/columns.ts";
import { length } from "../../base/point.ts";
import type { Simulation } from "../simulation.ts";

/** Metres from where it was last reported that make an entity really have moved, and not been jostled. */
const REAL_MOVE = 0.5;

/** Raises the "moved" event. */
export class Movers {
  private readonly zone: Simulation;
  private x = new Float64Array(0);
  private y = new Float64Array(0);
  private snaps = new Uint8Array(0);

  constructor(zone: Simulation) {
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
    const { population, events, bodies } = this.zone;
    const { table } = population;
    population.settle(slot);
    const metres = length(table.x[slot] - this.x[slot], table.y[slot] - this.y[slot]);
    const teleported = table.snaps[slot] !== this.snaps[slot];
    if (metres < REAL_MOVE && !teleported) return;
    this.mark(slot);
    events.emit("moved", { entity: bodies.handleOf(slot), metres, teleported });
  }
}
