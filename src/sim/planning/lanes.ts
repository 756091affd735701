// The queue of sliced work. A tick's budget is split evenly among lanes, and each lane's part among owners.
import type { Clock } from "../../base/clock.ts";
import { NO_SLOT } from "../../base/slot-lists.ts";
import { Budget, type Sliced } from "../../nav/budget.ts";
import { FairQueue, type Owner } from "./fair-queue.ts";

/** A search holds memory in step with its work. So only a few in a lane go on past this many nodes at one time. */
const LONG_TASK = 32_768;
const MOST_LONG_TASKS = 8;

/** It returns what to do with its result, which may cancel and request freely since the task is over by then. */
export type Task = Sliced<() => void>;

/** Requests that wait for their task to be done, with one task under way for each owner. */
export class Lane {
  /** Tasks finished so far. */
  finished = 0;
  private readonly queue: FairQueue;
  private readonly keepsTurns: boolean;
  private readonly begin: (request: number, budget: Budget) => Task;
  private readonly paused = new Map<number, { task: Task; budget: Budget }>();
  /** Long tasks in the order in which they became so. The first few go on, and the rest are set aside. */
  private readonly long: number[] = [];

  /** With `keepsTurns`, for short tasks that go stale, one that has paused is finished before another begins. */
  constructor(clock: Clock, begin: (request: number, budget: Budget) => Task, keepsTurns = false) {
    this.keepsTurns = keepsTurns;
    this.queue = new FairQueue(clock);
    this.begin = begin;
  }

  get waiting(): number {
    return this.queue.size;
  }

  /** In ticks. */
  get longestWait(): number {
    return this.queue.longestWait;
  }

  has(request: number): boolean {
    return this.queue.has(request);
  }

  request(request: number, owner: Owner): void {
    this.queue.add(request, owner);
  }

  /** Makes a request's task begin again without losing its place. */
  restart(request: number): void {
    const job = this.paused.get(request);
    if (!job) return;
    job.task.return(() => {});
    this.paused.delete(request);
    const place = this.long.indexOf(request);
    if (place < 0) return;
    const resumed = this.long.at(Math.max(place, MOST_LONG_TASKS));
    if (resumed !== undefined) this.queue.setAside(resumed, false);
    this.long.splice(place, 1);
  }

  cancel(request: number): void {
    this.restart(request);
    this.queue.remove(request);
  }

  /** The request whose turn it is, or `NO_SLOT`. */
  next(): number {
    return this.keepsTurns && this.paused.size > 0 ? (this.paused.keys().next().value as number) : this.queue.next();
  }

  /** Works with up to `nodes`, and returns how many were used. */
  serve(nodes: number): number {
    let left = nodes;
    while (left > 0) {
      const request = this.next();
      if (request === NO_SLOT) break;
      const granted = Math.min(left, this.queue.turnOf(request));
      const isLast = granted === left;
      const finished = this.finished;
      left -= this.run(request, granted);
      if (isLast && this.finished === finished) break;
    }
    return nodes - left;
  }

  /** Gives the request whose turn it is one slice of up to `granted` nodes, and returns how many it used. */
  run(request: number, granted: number): number {
    const { queue } = this;
    const job = this.paused.get(request);
    const budget = job?.budget ?? new Budget();
    const task = job?.task ?? this.begin(request, budget);
    budget.left = granted;
    const step = task.next();
    const used = granted - budget.left;
    // A task that pauses has no use for the rest of what it was granted.
    queue.charge(request, step.done ? used : granted);
    if (step.done) {
      this.cancel(request);
      this.finished++;
      step.value();
      return used;
    }
    if (!job) this.paused.set(request, { task, budget });
    if (budget.spent > LONG_TASK && !this.long.includes(request) && this.long.push(request) > MOST_LONG_TASKS)
      queue.setAside(request, true);
    return used;
  }
}

/** A lane for work that is not an entity's own, and so has no slot to go by. */
export class TicketLane extends Lane {
  private readonly tasks: Map<number, (budget: Budget) => Task>;
  private readonly unusedTickets: number[] = [];

  constructor(clock: Clock) {
    const tasks = new Map<number, (budget: Budget) => Task>();
    super(clock, (ticket, budget) => (tasks.get(ticket) as (budget: Budget) => Task)(budget));
    this.tasks = tasks;
  }

  /** Returns a function that cancels the task, and does nothing once that is over. */
  submit(owner: Owner, begin: (budget: Budget) => Task): () => void {
    const ticket = this.unusedTickets.pop() ?? this.tasks.size;
    this.tasks.set(ticket, begin);
    this.request(ticket, owner);
    return () => {
      if (this.tasks.get(ticket) === begin) this.cancel(ticket);
    };
  }

  override cancel(ticket: number): void {
    super.cancel(ticket);
    if (this.tasks.delete(ticket)) this.unusedTickets.push(ticket);
  }
}

/** Splits `nodes` evenly among the lanes that have work, and passes on what one leaves. Returns the nodes used. */
export function serveLanes(lanes: readonly Lane[], nodes: number): number {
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
