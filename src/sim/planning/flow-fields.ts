import { distance, type Point } from "../../base/point.ts";
import { FlowField } from "../../nav/flow/flow-field.ts";
import { MAX_FLOOD_RADIUS } from "../../nav/flow/flow-field-flood.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import type { NavAgent, NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { SimContext } from "../sim-context.ts";
import type { CreaturePlanner } from "./creature-planner.ts";
import type { TicketLane } from "./lanes.ts";

/** With fewer followers, a search each is cheaper. */
const FEWEST_SHARING = 8;
/** Packs that have fields at one time. The rest search. */
const MOST_PACKS = 32;
/** The small field is renewed often for those close behind, and the large one seldom. In metres. */
const NEAR = { radius: 24, slack: 2 };
const FAR_SLACK = 16;
/** Metres that the large field reaches past the furthest follower, for ways that first lead away. */
const FAR_MARGIN = 24;
/** Metres from a target that stands where the followers cannot, to the spot that stands in for it. */
const STAND_IN_REACH = 4;
/** Fields that nobody has asked for so long are dropped. */
const UNUSED_MS = 10_000;
/** The most of the creatures' budget that fields and other sliced searches take. */
const BUDGET_SHARE = 0.5;
/** Nodes of the way that a follower is given at a time. */
const FLOW_STEPS = 32;

/** The followers of one target that move by the same rules. */
interface Pack {
  readonly target: number;
  readonly agent: NavAgent;
  size: number;
}

interface Fields {
  readonly near: FlowField;
  readonly far: FlowField;
  /** Metres from the target to the furthest follower that has needed the large field. */
  furthest: number;
  askedAt: number;
}

/** Lets many followers of one target share flow fields, which are built out of the creatures' search budget. */
export class FlowFields {
  private readonly sim: SimContext;
  private readonly planner: CreaturePlanner;
  /** By kind, the first kind that moves alike. */
  private readonly likeKinds: readonly number[];
  private readonly packs = new Map<string, Pack>();
  private readonly packsBySlot = new Map<number, Pack>();
  private readonly fields = new Map<Pack, Fields>();
  private readonly lane: TicketLane;
  /** The fields in the lane, each with what takes it out. */
  private readonly building = new Map<FlowField, () => void>();

  /** Fields share `lane` with creatures' other sliced searches, and it is served from here. */
  constructor(sim: SimContext, planner: CreaturePlanner, lane: TicketLane) {
    this.sim = sim;
    this.planner = planner;
    this.lane = lane;
    const ways = sim.population.kinds.map(({ mover }) => JSON.stringify(mover));
    this.likeKinds = ways.map((way) => ways.indexOf(way));
  }

  join(slot: number, target: number): void {
    const key = this.keyOf(slot, target);
    const pack = this.packs.get(key) ?? { target, agent: this.sim.population.kindOf(slot).agent, size: 0 };
    pack.size++;
    this.packs.set(key, pack);
    this.packsBySlot.set(slot, pack);
  }

  leave(slot: number): void {
    const pack = this.packsBySlot.get(slot);
    if (!pack) return;
    this.packsBySlot.delete(slot);
    if (--pack.size > 0) return;
    this.packs.delete(this.keyOf(slot, pack.target));
    this.dropFields(pack);
  }

  /** The start of a follower's way; "soon" while its field is first being built; or undefined if it must search. */
  routeFor(slot: number, from: NavPosition, target: Point): RoutePoint[] | "soon" | undefined {
    const gap = distance(from, target);
    const reach = MAX_FLOOD_RADIUS * this.sim.terrain.cellSize;
    const fields = gap < reach ? this.fieldsOf(this.packsBySlot.get(slot)) : undefined;
    if (!fields) return undefined;
    const { near, far } = fields;
    fields.askedAt = this.sim.clock.tick;
    const close = near.routeFrom(from, FLOW_STEPS);
    if (close) return close;
    if (gap < NEAR.radius && near.finishedRadius === 0) return "soon";
    fields.furthest = Math.max(fields.furthest, gap);
    return far.routeFrom(from, FLOW_STEPS) ?? (far.finishedRadius < gap ? "soon" : undefined);
  }

  /** Spends the rest of this tick's budget on fields and searches. Each goes first in turn, so that neither starves the other. */
  serve(spent: number): void {
    const { planner } = this;
    const { nodesPerTick } = planner.budgets;
    const share = Math.ceil((nodesPerTick - spent) * BUDGET_SHARE);
    if (this.sim.clock.tick % 2 === 0) {
      planner.serve(spent + this.advance(share));
    } else {
      planner.serve(spent);
      planner.nodesLastTick += this.advance(Math.min(share, nodesPerTick - planner.nodesLastTick));
    }
  }

  private keyOf(slot: number, target: number): string {
    return `${this.likeKinds[this.sim.population.table.kind[slot]]} ${target}`;
  }

  private fieldsOf(pack: Pack | undefined): Fields | undefined {
    if (!pack || pack.size < FEWEST_SHARING || this.planner.budgets.nodesPerTick === 0) return undefined;
    if (!this.fields.has(pack) && this.fields.size < MOST_PACKS && this.goalOf(pack)) {
      const [near, far] = [new FlowField(pack.agent), new FlowField(pack.agent)];
      this.fields.set(pack, { near, far, furthest: 0, askedAt: 0 });
    }
    return this.fields.get(pack);
  }

  private goalOf({ target, agent }: Pack): NavPosition | undefined {
    const { population } = this.sim;
    return agent.nearestFreeSpot(population.positionOf(population.table.slotOf(target)), STAND_IN_REACH);
  }

  private advance(maxWork: number): number {
    const { clock } = this.sim;
    for (const [pack, { near, far, furthest, askedAt }] of this.fields) {
      const goal = clock.tick - askedAt < clock.ticksIn(UNUSED_MS) ? this.goalOf(pack) : undefined;
      if (!goal) {
        this.dropFields(pack);
        continue;
      }
      near.aim(goal, NEAR.radius, NEAR.slack);
      if (furthest > 0) far.aim(goal, Math.ceil((furthest + FAR_MARGIN) / 16) * 16, FAR_SLACK);
      this.build(near);
      this.build(far);
    }
    return this.lane.serve(maxWork);
  }

  /** Each field has a share of its own, so that a large one does not hold up the small ones. */
  private build(field: FlowField): void {
    if (!field.building || this.building.has(field)) return;
    const { building } = this;
    const cancel = this.lane.submit(field, function* (budget) {
      for (; ; yield) {
        // A flood's radius bounds its memory, so its work does not count towards the lane's few long tasks.
        budget.left -= field.advance(budget.left);
        if (!field.building) return () => building.delete(field);
      }
    });
    building.set(field, cancel);
  }

  private dropFields(pack: Pack): void {
    const fields = this.fields.get(pack);
    for (const field of fields ? [fields.near, fields.far] : []) {
      this.building.get(field)?.();
      this.building.delete(field);
    }
    this.fields.delete(pack);
  }
}
