import { assert } from "../../base/assert.ts";
import { copyData, requirePlainData } from "../../base/plain-data.ts";
import { TimerWheel } from "../../base/timer-wheel.ts";
import { requireNumber, requireText } from "../../base/validation.ts";
import { THE_ZONE } from "../../sim/entities/entity-table.ts";
import { MAX_NAME_LENGTH } from "../../sim/entities/kind.ts";
import type { ZoneContext } from "../core/context.ts";

export interface TimerRecord {
  name: string;
  /** In world time, or from now in a record that leaves the zone. */
  dueMs: number;
  data?: unknown;
}

/** The game's named timers. They are plain data, so they outlast a restart and go with their entity. */
export class GameTimers {
  private readonly zone: ZoneContext;
  private readonly bySlot = new Map<number, TimerRecord[]>();
  private readonly wheel: TimerWheel;
  private readonly ring = (index: number): void => this.fire(index + THE_ZONE);

  constructor(zone: ZoneContext) {
    this.zone = zone;
    this.wheel = new TimerWheel(zone.clock.tick);
  }

  get size(): number {
    return this.wheel.size;
  }

  of(slot: number): TimerRecord[] | undefined {
    return this.bySlot.get(slot);
  }

  set(slot: number, name: string, ms: number, data: unknown): void {
    const timer: TimerRecord = {
      name: requireText("A timer's name", name, MAX_NAME_LENGTH),
      dueMs: this.zone.clock.worldMs + requireNumber("ms", ms, { min: 0 }),
    };
    requirePlainData("A timer's data", data);
    if (data !== undefined) timer.data = copyData(data);
    this.replace(slot, [...this.others(slot, name), timer]);
  }

  /** 0 if there is no such timer. */
  leftMs(slot: number, name: string): number {
    const timer = this.of(slot)?.find((other) => other.name === name);
    return timer ? Math.max(0, timer.dueMs - this.zone.clock.worldMs) : 0;
  }

  /** Returns whether there was such a timer. */
  clear(slot: number, name: string): boolean {
    const others = this.others(slot, name);
    const found = others.length < (this.of(slot)?.length ?? 0);
    if (found) this.replace(slot, others);
    return found;
  }

  replace(slot: number, timers: TimerRecord[]): void {
    this.zone.changes?.note(slot);
    if (timers.length === 0) {
      this.bySlot.delete(slot);
      this.wheel.cancel(slot - THE_ZONE);
      return;
    }
    timers.sort((a, b) => a.dueMs - b.dueMs);
    this.bySlot.set(slot, timers);
    this.wheel.set(slot - THE_ZONE, this.tickOf(timers[0]));
  }

  /** After world time has jumped. */
  reschedule(): void {
    for (const [slot, timers] of this.bySlot) this.wheel.set(slot - THE_ZONE, this.tickOf(timers[0]));
  }

  step(): void {
    this.wheel.run(this.zone.clock.tick, this.ring);
  }

  private tickOf({ dueMs }: TimerRecord): number {
    const { clock } = this.zone;
    // The slack keeps rounding from making a timer a tick late.
    return Math.ceil(((dueMs - clock.skippedMs) * clock.tickRate) / 1000 - 1e-6);
  }

  private others(slot: number, name: string): TimerRecord[] {
    return (this.of(slot) ?? []).filter((timer) => timer.name !== name);
  }

  private fire(slot: number): void {
    const { clock, events, handles } = this.zone;
    const timers = this.of(slot) ?? [];
    const due = timers.filter((timer) => this.tickOf(timer) <= clock.tick);
    this.replace(slot, timers.slice(due.length));
    for (const { name, data } of due)
      events.emit("timer", { name, data, entity: slot === THE_ZONE ? undefined : handles.of(slot) });
  }

  validate(): void {
    this.wheel.validate();
    assert(this.wheel.size === this.bySlot.size, "each slot with timers is on the wheel");
  }
}
