import { length } from "../../base/point.ts";
import { requireBoolean, requireNumber, requireObject, requirePoint } from "../../base/validation.ts";
import { slide } from "../../motion/slide.ts";
import { LEAPING, PUSHED } from "../entities/entity-table.ts";
import { MAX_SPEED } from "../entities/kind.ts";
import { freeBody } from "../movement/displacement.ts";
import { pointAt } from "../trails/trails.ts";
import type { OrderContext } from "./order-context.ts";

/** Metres that a solid is pushed between two looks for others in its way. */
const SOLID_STRIDE = 0.1;

/** For `push`. */
export interface PushOptions {
  /** How long the push takes. Default 200. */
  durationMs?: number;
  /** Whether a solid passes through other solids. Default false: it stops at the first. */
  throughSolids?: boolean;
}

/** Metres a tick, for so many ticks more. */
export interface Push {
  dx: number;
  dy: number;
  ticksLeft: number;
  throughSolids: boolean;
}

/** Knockback and dashes. A push holds up the entity's order, which goes on from where the push leaves it. */
export class Pushes {
  readonly bySlot = new Map<number, Push>();
  private readonly context: OrderContext;

  constructor(context: OrderContext) {
    this.context = context;
  }

  push(slot: number, by: { x: number; y: number }, options: PushOptions): void {
    const { x, y } = requirePoint("by", by);
    const { clock } = this.context;
    const ticks = clock.ticksIn(
      requireNumber("durationMs", requireObject("options", options).durationMs ?? 200, { min: 0 }),
    );
    const throughSolids = requireBoolean("throughSolids", options.throughSolids ?? false);
    requireNumber("A push's speed in metres a second", (length(x, y) * clock.tickRate) / ticks, { max: MAX_SPEED });
    this.adopt(slot, { dx: x / ticks, dy: y / ticks, ticksLeft: ticks, throughSolids });
  }

  adopt(slot: number, push: Push): void {
    const { population, orders, walking } = this.context;
    this.bySlot.set(slot, push);
    population.table.setFlag(slot, PUSHED, true);
    orders.refresh(slot);
    walking.ground(slot);
    if (!population.table.has(slot, LEAPING)) walking.drop(slot);
  }

  cancel(slot: number): void {
    if (!this.bySlot.delete(slot)) return;
    this.context.population.table.setFlag(slot, PUSHED, false);
    this.context.population.touched.add(slot);
  }

  step(): void {
    const { population, orders } = this.context;
    if (this.bySlot.size === 0) return;
    for (const [slot, push] of this.bySlot) {
      // A leap is finished first.
      if (population.table.has(slot, LEAPING)) continue;
      const unstopped = this.shove(slot, push);
      if (--push.ticksLeft > 0 && unstopped) continue;
      if (population.kindOf(slot).mover.movement !== "free") freeBody(population, slot);
      this.cancel(slot);
      orders.refresh(slot);
    }
  }

  /** Does one tick of a push. Returns false if another solid stopped it. */
  private shove(slot: number, { dx, dy, throughSolids }: Push): boolean {
    const { population, walking } = this.context;
    const { agent, solid, mover } = population.kindOf(slot);
    const collides = solid && !throughSolids;
    const parts = collides ? Math.ceil(length(dx, dy) / SOLID_STRIDE) : 1;
    for (let part = 0; part < parts; part++) {
      const from = population.positionOf(slot);
      const body = population.spotOf(slot);
      slide(agent, body, dx / parts, dy / parts);
      const to = pointAt(agent, body);
      if (collides && (mover.movement === "free" ? walking.solids : walking.tiles).stops(slot, from, to)) return false;
      population.moveTo(slot, body.x, body.y, body.layer);
    }
    return true;
  }
}
