import { setDense } from "../../base/columns.ts";
import type { Position } from "../../base/point.ts";
import { SlotSet } from "../../base/slot-set.ts";
import { TimerWheel } from "../../base/timer-wheel.ts";
import type { EndReason, OrderEnd } from "../../protocol/order-end.ts";
import { ABOARD, ASLEEP, PUSHED } from "../entities/entity-table.ts";
import type { Walking } from "../movement/walking.ts";
import type { CreaturePlanner } from "../planning/creature-planner.ts";
import type { SimContext } from "../sim-context.ts";
import type { TrailEvent } from "../trails/trail-walker.ts";
import { OrderHandle } from "./order.ts";
import type { Apart, DeckRule, OrderHandler, OrderRecord, Shift } from "./order-handler.ts";

export interface OrderListener {
  /** Hears of every end at once, before the game does. It must not give orders. */
  onOrderEnded(slot: number, record: OrderRecord, end: OrderEnd): void;
}

/** Each entity's one order. Every order ends here, so that each ends exactly once. */
export class Orders {
  readonly timers: TimerWheel;
  private readonly sim: SimContext;
  private readonly walking: Walking;
  private readonly planner: CreaturePlanner;
  private readonly listener: OrderListener;
  private readonly handlers = new Map<string, OrderHandler<OrderRecord>>();
  private readonly records: (OrderRecord | undefined)[] = [];
  private readonly handles: (OrderHandle | undefined)[] = [];
  /** Slots whose order has been started and is not held up by sleep or a push. */
  private readonly running = new SlotSet();
  private readonly slotsByTarget = new Map<number, Set<number>>();
  private readonly ring = (slot: number): void => this.tell(slot, "onTimer");

  constructor(sim: SimContext, walking: Walking, planner: CreaturePlanner, listener: OrderListener) {
    this.sim = sim;
    this.walking = walking;
    this.planner = planner;
    this.listener = listener;
    this.timers = new TimerWheel(sim.clock.tick);
  }

  register<Record extends OrderRecord>(handler: OrderHandler<Record>): void {
    this.handlers.set(handler.type, handler as OrderHandler<OrderRecord>);
  }

  /** The order that was given. */
  recordOf(slot: number): OrderRecord | undefined {
    return this.records[slot];
  }

  /** The order that is being carried out: the one given, or its interlude. */
  activeOf(slot: number): OrderRecord | undefined {
    return this.records[slot]?.interlude ?? this.records[slot];
  }

  /** Made on first use, since most orders are never watched. */
  handleOf(slot: number): OrderHandle {
    const handle = this.handles[slot] ?? new OrderHandle();
    setDense(this.handles, slot, handle);
    return handle;
  }

  isRunning(slot: number): boolean {
    return this.running.has(slot);
  }

  /** Replaces the slot's order. It never ends within this call. */
  give(slot: number, record: OrderRecord): void {
    this.end(slot, "replaced");
    this.walking.release(slot);
    this.walking.solids.setParty(slot, 0);
    this.walking.ground(slot);
    this.adopt(slot, record);
  }

  /** Takes up an order from a snapshot. */
  adopt(slot: number, record: OrderRecord): void {
    setDense(this.records, slot, record);
    this.watchTarget(slot);
    this.refresh(slot);
  }

  /** Ends the order that was given, if there is one. */
  end(slot: number, reason: EndReason): void {
    const record = this.records[slot];
    if (!record) return;
    this.suspend(slot);
    this.unwatchTarget(slot);
    const end = { reason, at: this.sim.population.positionOf(slot) };
    const handle = this.handles[slot];
    this.records[slot] = undefined;
    if (handle) this.handles[slot] = undefined;
    handle?.finish(end, this.sim.callbacks);
    this.listener.onOrderEnded(slot, record, end);
  }

  /** For a handler whose work is done: ends the order, or goes back to it if this was an interlude. */
  conclude(slot: number, reason: EndReason): void {
    if (this.records[slot]?.interlude) this.setInterlude(slot, undefined);
    else this.end(slot, reason);
  }

  setInterlude(slot: number, interlude: OrderRecord | undefined): void {
    const record = this.records[slot];
    if (!record) return;
    this.suspend(slot);
    this.unwatchTarget(slot);
    if (interlude) record.interlude = interlude;
    else delete record.interlude;
    this.adopt(slot, record);
  }

  /** Starts or holds up the order to match the entity's flags. */
  refresh(slot: number): void {
    const record = this.records[slot];
    if (!record) return;
    const heldUpBy = this.handlers.get(record.type)?.runsAsleep ? PUSHED | ABOARD : PUSHED | ABOARD | ASLEEP;
    if (this.sim.population.table.has(slot, heldUpBy)) {
      this.suspend(slot);
    } else if (!this.running.has(slot)) {
      const active = record.interlude ?? record;
      this.running.add(slot);
      this.handlers.get(active.type)?.start(slot, active);
    }
  }

  /** Stops carrying the order out until the next `refresh`. */
  suspend(slot: number): void {
    const active = this.activeOf(slot);
    if (!active || !this.running.has(slot)) return;
    this.running.delete(slot);
    this.timers.cancel(slot);
    this.planner.forget(slot);
    this.handlers.get(active.type)?.stop?.(slot, active);
    this.walking.release(slot);
  }

  /** The slots whose present order is about an entity. */
  about(id: number): number[] {
    return [...(this.slotsByTarget.get(id) ?? [])];
  }

  /** Ends whatever is about an entity that is leaving the zone. */
  loseTarget(id: number): void {
    for (const slot of this.about(id)) this.conclude(slot, "target-lost");
  }

  /** Moves an order's places, and its interlude's, along with a carrier. */
  shift(record: OrderRecord | undefined, shift: Shift): void {
    for (let part = record; part; part = part.interlude) this.handlers.get(part.type)?.shift(part, shift);
  }

  /** Restates an order that is not running, and its interlude, for an entity that has come out of a portal. */
  emerge(record: OrderRecord | undefined, at: Position): void {
    for (let part = record; part; part = part.interlude) this.handlers.get(part.type)?.emerge?.(part, at);
  }

  boards({ type }: OrderRecord): boolean {
    return this.handlers.get(type)?.boards === true;
  }

  deckRuleOf(record: OrderRecord | undefined): DeckRule<OrderRecord> | undefined {
    return record && this.handlers.get(record.type)?.onDecks;
  }

  /** Has an order do what it can while its target is on another level. Returns whether its body should cross. */
  whileApart(slot: number, record: OrderRecord, apart: Apart): boolean {
    return this.handlers.get(record.type)?.whileApart?.(slot, record, apart) ?? true;
  }

  outwaitsCrowds(slot: number): boolean {
    const active = this.activeOf(slot);
    return active !== undefined && this.handlers.get(active.type)?.outwaitsCrowds === true;
  }

  mayStepAside(slot: number): boolean {
    const active = this.activeOf(slot);
    return active === undefined || (this.handlers.get(active.type)?.mayStepAside?.(active) ?? true);
  }

  wakeAt(slot: number, tick: number): void {
    this.timers.set(slot, tick);
  }

  runTimers(): void {
    this.timers.run(this.sim.clock.tick, this.ring);
  }

  tell(slot: number, happening: TrailEvent | "onTimer"): void {
    const active = this.activeOf(slot);
    if (!active || !this.running.has(slot)) return;
    const handler = this.handlers.get(active.type);
    if (handler?.[happening]) handler[happening](slot, active);
    else if (happening === "onTrailCrowded") handler?.onTrailEnd?.(slot, active);
    else if (happening === "onTrailBlocked") this.conclude(slot, "stuck");
  }

  private watchTarget(slot: number): void {
    const target = this.activeOf(slot)?.target;
    if (target !== undefined) this.slotsByTarget.set(target, (this.slotsByTarget.get(target) ?? new Set()).add(slot));
  }

  private unwatchTarget(slot: number): void {
    const target = this.activeOf(slot)?.target;
    if (target === undefined) return;
    const watchers = this.slotsByTarget.get(target);
    if (watchers?.delete(slot) && watchers.size === 0) this.slotsByTarget.delete(target);
  }
}
