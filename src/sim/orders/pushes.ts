import { distance, length, type Point } from "../../base/point.ts";
import { requireBoolean, requireNumber, requireObject, requirePoint } from "../../base/validation.ts";
import { Airspace } from "../../motion/air.ts";
import { slide } from "../../motion/slide.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { freeBody } from "../building/displacement.ts";
import { FALLING, LEAPING, PUSHED } from "../entities/entity-table.ts";
import { MAX_SPEED } from "../entities/kind.ts";
import { pointAt } from "../trails/trails.ts";
import type { OrderContext } from "./order-context.ts";

/** Metres that a solid is pushed between two looks for others in its way. */
const SOLID_STRIDE = 0.1;
const LONGEST_PART = 0.5;
const FORECAST_MS = 2000;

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

/** The rest of a push, as it would go if nothing else moved. */
export interface PushForecast {
  way: Point[];
  /** Metres a second, on average. */
  speed: number;
  /** Whether `way` reaches the end. */
  complete: boolean;
}

/** Knockback and dashes. A push holds up the entity's order, which goes on from where the push leaves it. */
export class Pushes {
  readonly bySlot = new Map<number, Push>();
  /** Those that the last `step` pushed. */
  readonly moved = new Set<number>();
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
    this.moved.delete(slot);
    if (!this.bySlot.delete(slot)) return;
    this.context.population.table.setFlag(slot, PUSHED, false);
    this.context.population.touched.add(slot);
  }

  step(): void {
    const { population, orders } = this.context;
    if (this.moved.size > 0) this.moved.clear();
    if (this.bySlot.size === 0) return;
    for (const [slot, push] of this.bySlot) {
      // A leap is finished first.
      if (population.table.has(slot, LEAPING)) continue;
      const unstopped = this.shove(slot, push, population.spotOf(slot), ({ x, y, layer }) =>
        population.moveTo(slot, x, y, layer),
      );
      if (--push.ticksLeft === 0 || !unstopped) {
        if (population.kindOf(slot).mover.movement !== "free") freeBody(population, slot);
        this.cancel(slot);
        orders.refresh(slot);
      }
      this.moved.add(slot);
    }
  }

  forecast(slot: number): PushForecast {
    const { population, clock } = this.context;
    const push = this.bySlot.get(slot) as Push;
    const body = population.spotOf(slot);
    const way: Point[] = [];
    const ticks = Math.min(push.ticksLeft, clock.ticksIn(FORECAST_MS));
    let [from, metres, movingTicks, unstopped]: [Point, number, number, boolean] = [{ ...body }, 0, 1, true];
    const reach = ({ x, y }: Point, tick: number): void => {
      if (x === from.x && y === from.y) return;
      metres += distance(from, { x, y });
      [from, movingTicks] = [{ x, y }, tick];
      way.push(from);
    };
    for (let tick = 1; tick <= ticks && unstopped; tick++)
      unstopped = this.shove(slot, push, body, (at) => reach(at, tick));
    const complete = !unstopped || ticks === push.ticksLeft;
    const { agent, mover } = population.kindOf(slot);
    if (complete && mover.movement !== "free") {
      // It ends at the centre of its tile, so whatever lies beyond that is never drawn.
      const end = agent.fit(from.x, from.y, body.layer);
      way.length = way.findLastIndex(({ x, y }) => (x - end.x) * push.dx + (y - end.y) * push.dy < 0) + 1;
      way.push(end);
    }
    return { way, speed: (Math.max(metres, SOLID_STRIDE) * clock.tickRate) / movingTicks, complete };
  }

  /** Moves `body` by one tick of a push, and tells of each place that it gets to. False if another solid stopped it. */
  private shove(slot: number, push: Push, body: NavPosition, onMove: (to: NavPosition) => void): boolean {
    const { population, walking } = this.context;
    const { table } = population;
    const { agent, solid, mover } = population.kindOf(slot);
    const collides = solid && !push.throughSolids;
    // In parts, so that even a fast push round a corner has a way that is clear.
    const parts = Math.ceil(length(push.dx, push.dy) / (collides ? SOLID_STRIDE : LONGEST_PART));
    for (let part = 0; part < parts; part++) {
      const from = pointAt(agent, body);
      const space = table.has(slot, FALLING) ? new Airspace(agent, table.z[slot], from.z) : agent;
      slide(space, body, push.dx / parts, push.dy / parts);
      const to = pointAt(agent, body);
      if (collides && (mover.movement === "free" ? walking.solids : walking.tiles).stops(slot, from, to)) return false;
      onMove(body);
    }
    return true;
  }
}
