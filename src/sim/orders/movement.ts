import type { CallbackQueue } from "../../base/callback-queue.ts";
import type { Clock } from "../../base/clock.ts";
import type { Box } from "../../base/point.ts";
import type { Random } from "../../base/random.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import { GroundHistory } from "../building/ground-history.ts";
import type { Population } from "../entities/population.ts";
import { Walking } from "../movement/walking.ts";
import { CreaturePlanner } from "../planning/creature-planner.ts";
import { ownerOf } from "../planning/fair-queue.ts";
import { FlowFields } from "../planning/flow-fields.ts";
import { TicketLane } from "../planning/lanes.ts";
import type { SearchBudgets } from "../planning/search-budgets.ts";
import { Searchers } from "../planning/searchers.ts";
import type { SimContext } from "../sim-context.ts";
import type { Scenery } from "../trails/sight.ts";
import type { SlicedSearches, TrailListener } from "../trails/trail-walker.ts";
import { Face } from "./face.ts";
import { Flee } from "./flee.ts";
import { Follow } from "./follow.ts";
import type { OrderContext } from "./order-context.ts";
import { type OrderListener, Orders } from "./orders.ts";
import { Patrol } from "./patrol.ts";
import { Pushes } from "./pushes.ts";
import { Wander } from "./wander.ts";

/** In ticks of the creatures' budget. */
const LONGEST_DEBT = 5;

export interface MovementListener extends OrderListener, Pick<Scenery, "screens"> {
  /** The cells that a carrier is built on. */
  areaOf(slot: number): Box | undefined;
  /** Whether the entity with one id, which follows that with another, does so for company. */
  isCompanion(id: number, leaderId: number): boolean;
}

/** Puts together the parts that carry out creatures' orders and move bodies. */
export class Movement implements OrderContext {
  readonly terrain: Terrain;
  readonly population: Population;
  readonly clock: Clock;
  readonly random: Random;
  readonly callbacks: CallbackQueue;
  readonly searchers: Searchers;
  readonly slicedSearches: SlicedSearches;
  readonly areaOf: (slot: number) => Box | undefined;
  readonly isCompanion: MovementListener["isCompanion"];
  readonly screens: Scenery["screens"];
  readonly walking: Walking;
  readonly planner: CreaturePlanner;
  readonly flows: FlowFields;
  readonly orders: Orders;
  readonly pushes: Pushes;
  private readonly history: GroundHistory;

  constructor(sim: SimContext, budgets: SearchBudgets, adoptPrepared: boolean, listener: MovementListener) {
    this.terrain = sim.terrain;
    this.population = sim.population;
    this.clock = sim.clock;
    this.random = sim.random;
    this.callbacks = sim.callbacks;
    this.history = GroundHistory.of(sim.terrain.store);
    this.history.work = 0;
    this.searchers = new Searchers(sim.population.kinds, adoptPrepared);
    this.areaOf = listener.areaOf;
    this.isCompanion = listener.isCompanion;
    this.screens = listener.screens;
    const lane = new TicketLane(sim.clock);
    this.slicedSearches = {
      areOn: () => this.planner.budgets.nodesPerTick > 0,
      submit: (slot, begin, long) => lane.submit(long ? lane : ownerOf(sim.population.table, slot), begin),
    };
    const trailListener: TrailListener = {
      onTrailEvent: (slot, event) => this.orders.tell(slot, event),
      outwaitsCrowds: (slot) => this.orders.outwaitsCrowds(slot),
      escorts: (slot, leader) => {
        const { id } = sim.population.table;
        return trailListener.targetOf(slot) === id[leader] && listener.isCompanion(id[slot], id[leader]);
      },
      targetOf: (slot) => {
        const order = this.orders.activeOf(slot);
        return order?.type === "follow" ? order.target : undefined;
      },
      mayStepAside: (slot) => this.orders.mayStepAside(slot),
    };
    this.walking = new Walking(sim, trailListener, this.slicedSearches);
    this.planner = new CreaturePlanner(sim, this.walking, this.searchers, budgets);
    this.flows = new FlowFields(sim, this.planner, lane);
    this.orders = new Orders(sim, this.walking, this.planner, listener);
    this.pushes = new Pushes(this);
    this.orders.register(new Wander(this));
    this.orders.register(new Follow(this));
    this.orders.register(new Flee(this));
    this.orders.register(new Patrol(this));
    this.orders.register(new Face(this));
  }

  /**
   * Spends the creatures' budget for this tick. Putting bodies aside cannot wait, since none may be seen inside a wall,
   * so what that has cost is paid off first, with up to half of each tick's budget.
   */
  search(): void {
    const { history } = this;
    const { nodesPerTick } = this.planner.budgets;
    const paid = Math.min(history.work, nodesPerTick >> 1);
    history.work = Math.min(history.work - paid, LONGEST_DEBT * nodesPerTick);
    this.flows.serve(paid);
  }

  move(): void {
    this.walking.walkers.tidy();
    this.walking.step();
    this.pushes.step();
  }
}
