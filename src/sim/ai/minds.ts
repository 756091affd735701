import { setDense } from "../../base/columns.ts";
import type { Position } from "../../base/point.ts";
import { TimerWheel } from "../../base/timer-wheel.ts";
import type { OrderEnd } from "../../protocol/order-end.ts";
import { ASLEEP, DEAD, DRIVEN } from "../entities/entity-table.ts";
import type { OrderContext } from "../orders/order-context.ts";
import type { OrderRecord } from "../orders/order-handler.ts";
import type { Behaviour, Status, Thought } from "./tree.ts";

/** Wait after an order that failed, so that a goal out of reach is not searched over and over. */
const AFTER_FAILURE_MS = 1000;

/** A mind's whole progress, as plain data. */
export interface MindState {
  home: Position;
  /** Pairs of a node and what it keeps. */
  kept: number[];
  /** The node whose order is running, or has ended with `outcome`. */
  lessee?: number;
  outcome?: Status;
  /** Set while a player or the game is in charge. */
  overruled?: boolean;
}

export interface MindRules<Actor> {
  readonly tree: Behaviour<Actor>;
  readonly thinkMs: number;
}

/** Runs creatures' behaviour trees, each on a timer of its own. */
export class Minds<Actor> {
  readonly states: (MindState | undefined)[] = [];
  readonly timers: TimerWheel;
  /** The slot whose mind is giving an order at this moment. */
  giving: number | undefined;
  /** Minds think this many times less often while the zone is overloaded. */
  slowdown = 1;
  private readonly context: OrderContext;
  private readonly rulesByKind: readonly (MindRules<Actor> | undefined)[];
  private readonly actorOf: (slot: number) => Actor;
  private readonly ring = (slot: number): void => this.context.callbacks.guardAlone(() => this.think(slot));

  constructor(
    context: OrderContext,
    rulesByKind: readonly (MindRules<Actor> | undefined)[],
    actorOf: (slot: number) => Actor,
  ) {
    this.context = context;
    this.rulesByKind = rulesByKind;
    this.actorOf = actorOf;
    this.timers = new TimerWheel(context.clock.tick);
  }

  /** That of the mind of the kind with this index, if it has one. */
  signatureOf(kind: number): string | undefined {
    return this.rulesByKind[kind]?.tree.signature;
  }

  add(slot: number, saved?: MindState): void {
    if (!this.rulesOf(slot)) return;
    setDense(this.states, slot, saved ?? { home: this.context.population.positionOf(slot), kept: [] });
    this.refresh(slot);
  }

  remove(slot: number): void {
    if (!this.states[slot]) return;
    this.states[slot] = undefined;
    this.timers.cancel(slot);
  }

  /** Call when the slot's flags or order have changed by another's doing. */
  refresh(slot: number): void {
    const { population, orders, clock } = this.context;
    const state = this.states[slot];
    if (!state) return;
    const order = orders.recordOf(slot);
    if (population.table.has(slot, DRIVEN) || (order && !order.fromMind)) {
      this.states[slot] = { home: state.home, kept: [], overruled: true };
      this.timers.cancel(slot);
      if (order?.fromMind) orders.end(slot, "stopped");
    } else if (population.table.has(slot, DEAD | ASLEEP)) {
      this.timers.cancel(slot);
    } else {
      // Spread by id, so that creatures that wake together do not think together.
      const interval = clock.ticksIn((this.rulesOf(slot) as MindRules<Actor>).thinkMs);
      this.timers.set(slot, clock.tick + 1 + (population.table.id[slot] % interval));
    }
  }

  onOrderEnded(slot: number, record: OrderRecord, { reason }: OrderEnd): void {
    const { population, clock } = this.context;
    const state = this.states[slot];
    if (!state) return;
    if (!record.fromMind) {
      this.refresh(slot);
    } else if (state.lessee !== undefined && this.giving !== slot) {
      state.outcome = reason === "arrived" || reason === "nearest" ? "success" : "failure";
      if (!population.table.has(slot, DEAD | ASLEEP))
        this.timers.set(slot, state.outcome === "success" ? 0 : clock.after(AFTER_FAILURE_MS));
    }
  }

  step(): void {
    this.timers.run(this.context.clock.tick, this.ring);
  }

  private rulesOf(slot: number): MindRules<Actor> | undefined {
    return this.rulesByKind[this.context.population.table.kind[slot]];
  }

  private think(slot: number): void {
    const { population, orders, clock } = this.context;
    const state = this.states[slot] as MindState;
    const { tree, thinkMs } = this.rulesOf(slot) as MindRules<Actor>;
    if (state.overruled) {
      state.home = population.positionOf(slot);
      delete state.overruled;
    }
    this.timers.set(slot, clock.after(thinkMs * this.slowdown));
    const recalled = state.kept;
    const kept: number[] = [];
    let renewed = false;
    const thought: Thought<Actor> = {
      actor: this.actorOf(slot),
      tick: clock.tick,
      after: (ms) => clock.after(ms),
      recall: (node) => recalled.find((_, at) => at % 2 === 1 && recalled[at - 1] === node),
      keep: (node, value) => kept.push(node, value),
      lease: (node, give, afresh) => {
        // A leaf before this one may have removed the creature, or handed it to a player.
        if (this.states[slot] !== state || population.table.has(slot, DEAD)) return "failure";
        const status =
          state.lessee === node && !afresh ? (state.outcome ?? "running") : this.lease(slot, state, node, give);
        if (status === "running") renewed = true;
        else if (state.lessee === node) state.lessee = state.outcome = undefined;
        return status;
      },
    };
    tree.run(thought, 0);
    state.kept = kept;
    if (renewed || this.states[slot] !== state) return;
    state.lessee = state.outcome = undefined;
    if (orders.recordOf(slot)?.fromMind) orders.end(slot, "stopped");
  }

  private lease(slot: number, state: MindState, node: number, give: () => void): Status {
    const before = this.context.orders.recordOf(slot);
    this.giving = slot;
    try {
      give();
    } finally {
      this.giving = undefined;
    }
    const given = this.context.orders.recordOf(slot);
    if (!given || given === before) return "failure";
    state.lessee = node;
    state.outcome = undefined;
    return "running";
  }
}
