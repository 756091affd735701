import type { Clock } from "../../base/clock.ts";
import { grown } from "../../base/columns.ts";
import { NO_SLOT, SlotLists } from "../../base/slot-lists.ts";
import type { Route, RouteRequest } from "../../nav/grid/route.ts";
import { canSetOut, noRoute, type Searchers } from "../planning/searchers.ts";

/** Work that yields whenever its meter runs out, and goes on in a later tick. */
export type Task<Result> = Generator<void, Result, void>;

/** The nodes that a task may still use in this turn. */
export class Meter {
  left = 0;
  /** What `left` would be if the present task had used nothing. */
  private tally = 0;

  /** The nodes that the present task has used. */
  get used(): number {
    return this.tally - this.left;
  }

  refill(nodes: number): void {
    this.tally += nodes - this.left;
    this.left = nodes;
  }

  beginTask(): void {
    this.tally = this.left;
  }

  /** Pays for work that cannot be split, before it is done, over as many ticks as that takes. */
  *pay(nodes: number): Task<void> {
    let owed = nodes;
    while (owed > this.left) {
      owed -= this.left;
      this.left = 0;
      yield;
    }
    this.left -= owed;
  }

  /** Returns undefined if the search needs more than `limit` nodes. */
  *search(searchers: Searchers, request: RouteRequest, limit = Infinity): Task<Route | undefined> {
    if (!canSetOut(request)) return noRoute();
    const search = searchers.of(request.agent).begin(request);
    try {
      for (let spent = 0; ; yield) {
        const nodes = search.advance(this.left);
        this.left -= nodes;
        spent += nodes;
        if (search.route || spent >= limit) return search.route;
      }
    } finally {
      if (!search.route) search.cancel();
    }
  }
}

/** A queue of travellers, longest wait first, with the task of the one at its front. */
export class Lane {
  readonly meter = new Meter();
  /** Tasks finished so far. */
  finished = 0;
  private readonly clock: Clock;
  private readonly queue = new SlotLists(1);
  private askedAt = new Float64Array(0);
  /** A task returns what to do with its result, which may cancel and request freely since the task is over. */
  private readonly begin: (slot: number, meter: Meter) => Task<() => void>;
  private task: Task<() => void> | undefined;

  constructor(clock: Clock, begin: (slot: number, meter: Meter) => Task<() => void>) {
    this.clock = clock;
    this.begin = begin;
  }

  get waiting(): number {
    return this.queue.size;
  }

  /** In ticks. */
  get longestWait(): number {
    return this.queue.size > 0 ? this.clock.tick - this.askedAt[this.queue.first(0)] : 0;
  }

  has(slot: number): boolean {
    return this.queue.has(slot);
  }

  request(slot: number): void {
    if (this.queue.has(slot)) return;
    if (slot >= this.askedAt.length) this.askedAt = grown(this.askedAt, slot);
    this.askedAt[slot] = this.clock.tick;
    this.queue.append(0, slot);
  }

  /** Makes the slot's task begin again without losing its place. */
  restart(slot: number): void {
    if (slot !== this.queue.first(0)) return;
    this.task?.return(() => {});
    this.task = undefined;
  }

  cancel(slot: number): void {
    this.restart(slot);
    this.queue.remove(slot);
  }

  /** Works through the queue with up to `nodes`, and returns how many were used. */
  serve(nodes: number): number {
    this.meter.refill(nodes);
    for (let slot = this.queue.first(0); slot !== NO_SLOT && this.meter.left > 0; slot = this.queue.first(0)) {
      if (!this.task) this.meter.beginTask();
      this.task ??= this.begin(slot, this.meter);
      const step = this.task.next();
      if (!step.done) break;
      this.task = undefined;
      this.queue.remove(slot);
      this.finished++;
      step.value();
    }
    return nodes - this.meter.left;
  }
}

/** Splits `nodes` evenly among the lanes that have work, and passes on what one leaves. Returns the nodes used. */
export function serveLanes(lanes: readonly Pick<Lane, "waiting" | "serve">[], nodes: number): number {
  let left = nodes;
  for (let round = 0; round < 2; round++) {
    for (let i = 0; i < lanes.length && left > 0; i++) {
      if (lanes[i].waiting === 0) continue;
      let sharers = 1;
      for (let later = i + 1; later < lanes.length && round === 0; later++) if (lanes[later].waiting > 0) sharers++;
      left -= lanes[i].serve(Math.ceil(left / sharers));
    }
  }
  return nodes - left;
}
