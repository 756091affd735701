import { assert } from "./assert.ts";
import { grown } from "./columns.ts";
import { NO_SLOT, SlotLists } from "./slot-lists.ts";

const SPOKES = 4096;
/** The list of timers that are being run. */
const RINGING = SPOKES;

/** At most one timer for each slot. Setting, cancelling and running one are O(1) and allocate nothing. */
export class TimerWheel {
  private readonly lists = new SlotLists(SPOKES + 1);
  private dueTicks = new Float64Array(0);
  private lastRun: number;

  /** `tick` is the last tick that has been run. */
  constructor(tick: number) {
    this.lastRun = tick;
  }

  get size(): number {
    return this.lists.size;
  }

  /** Replaces the slot's timer. A tick that has been run already means the next one. */
  set(slot: number, tick: number): void {
    if (slot >= this.dueTicks.length) this.dueTicks = grown(this.dueTicks, slot);
    this.dueTicks[slot] = Math.max(Math.ceil(tick), this.lastRun + 1);
    this.lists.append(this.dueTicks[slot] % SPOKES, slot);
  }

  has(slot: number): boolean {
    return this.lists.has(slot);
  }

  cancel(slot: number): void {
    this.lists.remove(slot);
  }

  /** Must be called for every tick in turn. `ring` may set and cancel any timer. */
  run(tick: number, ring: (slot: number) => void): void {
    const { lists } = this;
    this.lastRun = tick;
    for (let slot = lists.first(tick % SPOKES); slot !== NO_SLOT; ) {
      const next = lists.next(slot);
      if (this.dueTicks[slot] <= tick) lists.append(RINGING, slot);
      slot = next;
    }
    for (let slot = lists.first(RINGING); slot !== NO_SLOT; slot = lists.first(RINGING)) {
      lists.remove(slot);
      ring(slot);
    }
  }

  /** Between ticks: throws if a timer would ring at the wrong tick, or never. */
  validate(): void {
    this.lists.validate((slot, spoke) =>
      assert(
        this.dueTicks[slot] > this.lastRun && this.dueTicks[slot] % SPOKES === spoke,
        "a timer waits on its spoke",
      ),
    );
  }
}
