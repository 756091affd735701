import { type LocalQuery, LocalSearch } from "../../nav/local/local-search.ts";
import type { SimContext } from "../sim-context.ts";

/** In the nodes of a budget: for one search, and for all in a second. */
const MOST_WORK = 1500;
const WORK_A_SECOND = 200_000;
/** In a great throng each who steps aside is in the way of several more, so that asking would never end. */
const RATION_A_SECOND = 20_000;

/**
 * The few steps by which a solid gets round or out of the way of another. They are part of moving and not of the search
 * budget, so they work with none. A tick does only so many, and whoever is refused asks again a moment later.
 */
export class QuickSearches {
  /** Set while the one who asks is in a great throng. */
  areRationed = false;
  private readonly sim: SimContext;
  private tick = -1;
  private spent = 0;

  constructor(sim: SimContext) {
    this.sim = sim;
  }

  get areLeft(): boolean {
    const { tick, tickRate } = this.sim.clock;
    if (tick !== this.tick) [this.tick, this.spent] = [tick, 0];
    return this.spent < (this.areRationed ? RATION_A_SECOND : WORK_A_SECOND) / tickRate;
  }

  run(slot: number, query: LocalQuery): LocalSearch {
    const search = new LocalSearch(this.sim.population.kindOf(slot).sweep, query).run(MOST_WORK);
    this.spent += search.work;
    return search;
  }
}
