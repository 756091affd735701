import type { CallbackQueue } from "../../base/callback-queue.ts";
import type { Clock } from "../../base/clock.ts";
import type { Random } from "../../base/random.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import type { Population } from "../entities/population.ts";
import { Walking } from "../movement/walking.ts";
import { CreaturePlanner } from "../planning/creature-planner.ts";
import { FlowFields } from "../planning/flow-fields.ts";
import type { SearchBudgets } from "../planning/search-budgets.ts";
import { Searchers } from "../planning/searchers.ts";
import type { SimContext } from "../sim-context.ts";
import { Face } from "./face.ts";
import { Flee } from "./flee.ts";
import { Follow } from "./follow.ts";
import type { OrderContext } from "./order-context.ts";
import { type OrderListener, Orders } from "./orders.ts";
import { Patrol } from "./patrol.ts";
import { Pushes } from "./pushes.ts";
import { Wander } from "./wander.ts";

/** Puts together the parts that carry out creatures' orders and move bodies. */
export class Movement implements OrderContext {
  readonly terrain: Terrain;
  readonly population: Population;
  readonly clock: Clock;
  readonly random: Random;
  readonly callbacks: CallbackQueue;
  readonly searchers: Searchers;
  readonly walking: Walking;
  readonly planner: CreaturePlanner;
  readonly flows: FlowFields;
  readonly orders: Orders;
  readonly pushes: Pushes;

  constructor(sim: SimContext, budgets: SearchBudgets, adoptPrepared: boolean, listener: OrderListener) {
    this.terrain = sim.terrain;
    this.population = sim.population;
    this.clock = sim.clock;
    this.random = sim.random;
    this.callbacks = sim.callbacks;
    this.searchers = new Searchers(sim.population.kinds, adoptPrepared);
    this.walking = new Walking(sim, {
      onTrailEvent: (slot, event) => this.orders.tell(slot, event),
      outwaitsCrowds: (slot) => this.orders.outwaitsCrowds(slot),
    });
    this.planner = new CreaturePlanner(sim, this.walking, this.searchers, budgets);
    this.flows = new FlowFields(sim, this.planner);
    this.orders = new Orders(sim, this.walking, this.planner, listener);
    this.pushes = new Pushes(this);
    this.orders.register(new Wander(this));
    this.orders.register(new Follow(this));
    this.orders.register(new Flee(this));
    this.orders.register(new Patrol(this));
    this.orders.register(new Face(this));
  }

  /** Spends the creatures' budget for this tick. */
  search(): void {
    this.flows.serve();
  }

  move(): void {
    this.walking.walkers.tidy();
    this.walking.step();
    this.pushes.step();
  }
}
