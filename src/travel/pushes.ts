import { length } from "../base/point.ts";
import { requireNumber, requireObject, requirePoint } from "../base/validation.ts";
import { LEAPING, PUSHED } from "../entities/entity-table.ts";
import { MAX_SPEED } from "../entities/kind.ts";
import { slide } from "../motion/slide.ts";
import { freeBody } from "./displacement.ts";
import type { Means } from "./means.ts";

export interface PushOptions {
  /** Default 200. */
  durationMs?: number;
}

/** Metres a tick, for so many ticks more. */
export interface Push {
  dx: number;
  dy: number;
  ticksLeft: number;
}

/** Knockback and dashes. A push holds up the entity's order, which goes on from where the push leaves it. */
export class Pushes {
  readonly bySlot = new Map<number, Push>();
  private readonly means: Means;

  constructor(means: Means) {
    this.means = means;
  }

  push(slot: number, by: { x: number; y: number }, options: PushOptions): void {
    const { x, y } = requirePoint("by", by);
    const { clock } = this.means;
    const ticks = clock.ticksIn(
      requireNumber("durationMs", requireObject("options", options).durationMs ?? 200, { min: 0 }),
    );
    requireNumber("A push's speed in metres a second", (length(x, y) * clock.tickRate) / ticks, { max: MAX_SPEED });
    this.adopt(slot, { dx: x / ticks, dy: y / ticks, ticksLeft: ticks });
  }

  adopt(slot: number, push: Push): void {
    const { population, orders, walking } = this.means;
    this.bySlot.set(slot, push);
    population.table.setFlag(slot, PUSHED, true);
    orders.refresh(slot);
    walking.ground(slot);
    if (!population.table.has(slot, LEAPING)) walking.drop(slot);
  }

  cancel(slot: number): void {
    if (!this.bySlot.delete(slot)) return;
    this.means.population.table.setFlag(slot, PUSHED, false);
    this.means.population.touched.add(slot);
  }

  step(): void {
    const { population, orders } = this.means;
    if (this.bySlot.size === 0) return;
    for (const [slot, push] of this.bySlot) {
      // A leap is finished first.
      if (population.table.has(slot, LEAPING)) continue;
      const body = population.spotOf(slot);
      slide(population.kindOf(slot).footing, body, push.dx, push.dy);
      population.moveTo(slot, body.x, body.y, body.layer);
      if (--push.ticksLeft > 0) continue;
      if (population.kindOf(slot).mover.movement !== "free") freeBody(population, slot);
      this.cancel(slot);
      orders.refresh(slot);
    }
  }
}
