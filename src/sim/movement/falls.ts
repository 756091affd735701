import { type Flight, fly, HEIGHT_UNITS } from "../../motion/air.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { LEAPING, PLACED, PUSHED } from "../entities/entity-table.ts";
import type { SimContext } from "../sim-context.ts";

/** A flight waits this long in all for its driver's steps, so that a late one changes nothing. Then it goes on alone. */
const PATIENCE_MS = 120;

/** Jumps and falls. A driver's step is a tick of the flight, and every other tick of it is taken here. */
export class Falls {
  private readonly sim: SimContext;
  private readonly onLanded: (slot: number, metres: number) => void;

  constructor(sim: SimContext, onLanded: (slot: number, metres: number) => void) {
    this.sim = sim;
    this.onLanded = onLanded;
  }

  /** Takes a body where a step of steering ended. */
  steer(slot: number, { x, y, layer }: NavPosition, air: Flight | undefined): void {
    const { population, clock } = this.sim;
    const fall = population.falls.get(slot);
    const from = population.table.z[slot];
    population.putDown(slot, x, y, layer);
    if (air) {
      const top = Math.max(air.z, fall?.top ?? Math.floor(from * HEIGHT_UNITS));
      population.setFall(slot, { ...air, top, waited: fall?.waited ?? 0, steeredAt: clock.tick });
    } else if (fall) this.land(slot, fall.top);
  }

  /** After all else has moved. */
  step(): void {
    const { population, clock } = this.sim;
    const { table } = population;
    if (population.falls.size === 0) return;
    for (const [slot, fall] of population.falls) {
      if (table.has(slot, LEAPING | PLACED)) population.setFall(slot, undefined);
      else if (fall.steeredAt !== clock.tick) {
        if (table.trail[slot] !== undefined || table.has(slot, PUSHED)) fall.steeredAt = undefined;
        if (fall.steeredAt !== undefined && fall.waited++ < clock.ticksIn(PATIENCE_MS)) continue;
        const at = population.spotOf(slot);
        const goesOn = fly(population.kindOf(slot).agent, at, fall, population.pull);
        fall.top = Math.max(fall.top, fall.z);
        if (goesOn) population.setFall(slot, fall);
        else {
          population.putDown(slot, at.x, at.y, at.layer);
          this.land(slot, fall.top);
        }
      }
    }
  }

  private land(slot: number, top: number): void {
    this.onLanded(slot, Math.max(0, top / HEIGHT_UNITS - this.sim.population.table.z[slot]));
  }
}
