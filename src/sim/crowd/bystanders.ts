import { SlotSet } from "../../base/slot-set.ts";
import { type Avoidance, NOTICE } from "../../motion/avoidance.ts";
import type { SimContext } from "../sim-context.ts";
import type { Solids } from "./solids.ts";

/** Metres a side of the squares in which bystanders are looked for. It matches the population's grid. */
const SQUARE = 8;
const MEMORY_SIDE = 64;

/** The squares that were seen in this tick, as far as a small table can tell: it may forget, but never invents. */
class SeenSquares {
  private readonly stamps = new Float64Array(MEMORY_SIDE * MEMORY_SIDE * 3).fill(NaN);

  /** Returns whether the square is new. */
  see(x: number, y: number, tick: number): boolean {
    const { stamps } = this;
    const at = 3 * ((y & (MEMORY_SIDE - 1)) * MEMORY_SIDE + (x & (MEMORY_SIDE - 1)));
    if (stamps[at] === tick && stamps[at + 1] === x && stamps[at + 2] === y) return false;
    stamps[at] = tick;
    stamps[at + 1] = x;
    stamps[at + 2] = y;
    return true;
  }
}

/** Finds the solids that avoidance does not move but must know of. Those far from any mover cost nothing. */
export class Bystanders {
  private readonly sim: SimContext;
  private readonly solids: Solids;
  private readonly avoidance: Avoidance;
  private readonly rings: number;
  private readonly added = new SlotSet();
  private readonly found: number[] = [];
  private occupied: SeenSquares | undefined;
  private searched: SeenSquares | undefined;

  constructor(sim: SimContext, solids: Solids, avoidance: Avoidance) {
    this.sim = sim;
    this.solids = solids;
    this.avoidance = avoidance;
    const fastest = sim.population.kinds.reduce((most, { solid, maxSpeed }) => Math.max(most, solid ? maxSpeed : 0), 0);
    this.rings = Math.ceil((2 * solids.widest + Math.max(NOTICE, fastest / sim.clock.tickRate)) / SQUARE);
  }

  addAround(movers: SlotSet): void {
    if (movers.size === 0) return;
    const { rings } = this;
    const { table } = this.sim.population;
    if (2 * movers.size > table.end) {
      // Where most are moving, going through the rest is quicker than finding those near them.
      for (let slot = 0; slot < table.end; slot++) {
        if (!movers.has(slot) && this.sim.population.grid.has(slot) && this.solids.isObstacle(slot)) this.add(slot);
      }
      return;
    }
    const { tick } = this.sim.clock;
    this.occupied ??= new SeenSquares();
    this.searched ??= new SeenSquares();
    for (let i = 0; i < movers.size; i++) {
      const squareX = Math.floor(table.x[movers.members[i]] / SQUARE);
      const squareY = Math.floor(table.y[movers.members[i]] / SQUARE);
      if (!this.occupied.see(squareX, squareY, tick)) continue;
      for (let y = squareY - rings; y <= squareY + rings; y++) {
        for (let x = squareX - rings; x <= squareX + rings; x++) {
          if (this.searched.see(x, y, tick)) this.addFrom(x * SQUARE, y * SQUARE, movers);
        }
      }
    }
    this.added.clear();
  }

  private addFrom(left: number, top: number, movers: SlotSet): void {
    const { population } = this.sim;
    const { found, added } = this;
    population.grid.collect(left, top, left + SQUARE - 1, top + SQUARE - 1, found);
    while (found.length > 0) {
      const slot = found.pop() as number;
      if (movers.has(slot) || !this.solids.isObstacle(slot) || added.has(slot)) continue;
      added.add(slot);
      this.add(slot);
    }
  }

  private add(slot: number): void {
    const { population } = this.sim;
    const { x, y, z } = population.table;
    this.avoidance.add(slot, population.kindOf(slot).agent, x[slot], y[slot], z[slot]);
  }
}
