import { heading } from "../../base/angles.ts";
import { distance, type Position } from "../../base/point.ts";
import { Budget, type Sliced, UNLIMITED } from "../../nav/budget.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { KindRules } from "../entities/kind.ts";
import type { OrderContext } from "../orders/order-context.ts";
import { requestFor } from "../planning/goals.ts";
import { straightRoute } from "../trails/straight-route.ts";
import { fillFromTheBack, fitPlaces, middleOf, offsetsOf, placeAt, usualSpacing } from "./formation.ts";
import type { GroupRecord, Role } from "./group-record.ts";
import { type Crossing, type MarchPlan, MarchPlanner, type Ways } from "./march-plan.ts";
import { MarchRoute } from "./march-route.ts";

/** Metres ahead of the rearmost, each by its own offset, at which a member slows by a quarter, and by each further one. */
const SLACK = 2;
const SLOWEST_SHARE = 0.25;
/** Metres behind most of the others from which a member is no longer waited for. */
const STRAGGLING = 40;
/** Stations beyond a pad that are left clear for those who are still to come through. */
const PAD_CLEARANCE = 4;
/** Metres that a search which gave up must have gained for the group to walk what it found. */
const USEFUL_PROGRESS = 2;

/** What a march knows of one member. It is worked out again after a restore. */
export interface Marcher {
  readonly record: GroupRecord;
  /** The stations that it is level with, and that its trail leads to. */
  station: number;
  reached: number;
  /** Whether its trail leads to its place. */
  closing: boolean;
  /** Where it was when it last got anywhere. */
  anchor: Position;
  /** The last tick in which it had a reason to stand. */
  excusedAt: number;
}

export interface MarchListener {
  /** There is a route, and every member has a role. */
  onMarchRoute(march: March): void;
}

/** The last steps of a way, which give its end and its bearing there. They were coarsened, and may cut a corner. */
function finishOf(kind: KindRules, points: readonly RoutePoint[]): MarchRoute {
  return new MarchRoute(
    kind,
    points.map((point) => ({ ...point, via: "jump" })),
  );
}

/** The members of one group that are on their way in this zone, and have taken the same pads: their one search, their roles and their pace. */
export class March {
  readonly marchers = new Map<number, Marcher>();
  route: MarchRoute | undefined;
  /** Whether the route stops short because its search gave up. */
  isPartial = false;
  /** The pad in which the route ends, if it does. */
  pad: Crossing | undefined;
  /** The parts of the group on every side of its pads, this one among them. */
  readonly parts: Set<March>;
  /** The pads that its members have been through. */
  readonly crossings: number;
  /** Metres a second. The rest keep their pace when the slowest has arrived, though not when it has dropped out. */
  slowestArrived = Infinity;
  /** Metres from the end of the route to the furthest place. */
  radius = 0;
  /** The last tick in which any member got anywhere. */
  movedAt = 0;
  private readonly context: OrderContext;
  private readonly listener: MarchListener;
  private readonly planner: MarchPlanner;
  private cancelSearch: (() => void) | undefined;

  constructor(
    context: OrderContext,
    listener: MarchListener,
    ways: Ways | undefined,
    parts: Set<March>,
    crossings: number,
  ) {
    this.crossings = crossings;
    this.planner = new MarchPlanner(context, ways);
    this.parts = parts.add(this);
    this.context = context;
    this.listener = listener;
  }

  /** Has a route searched for, unless that is under way. */
  plan(): void {
    const { slicedSearches } = this.context;
    const [first] = this.marchers.keys();
    if (this.cancelSearch || first === undefined) return;
    this.route = undefined;
    if (slicedSearches.areOn()) this.cancelSearch = slicedSearches.submit(first, (budget) => this.search(budget));
  }

  close(): void {
    this.cancelSearch?.();
    this.cancelSearch = undefined;
  }

  /** With no budget for searching, a group goes straight at its goal. */
  planStraight(): void {
    const { population, walking } = this.context;
    const leader = this.leader();
    const kind = population.kindOf(leader);
    const from = walking.originOf(leader);
    const route = straightRoute(kind, from, requestFor(kind, from, this.anyRecord().goal, false).to);
    const budget = new Budget();
    budget.left = UNLIMITED;
    this.close();
    this.form(leader, kind, { route }, budget).next().value?.();
  }

  /** Holds all to the speed of the slowest, and those ahead to less. */
  setPace(): void {
    const { population } = this.context;
    const { route } = this;
    if (!route) return;
    const able = [...this.marchers].filter(([slot, { record }]) => record.role && population.table.speed[slot] > 0);
    const others = [...this.parts].flatMap((part) =>
      [...part.marchers].filter(([slot]) => population.table.speed[slot] > 0),
    );
    const pace = Math.min(this.slowestArrived, ...others.map(([slot]) => population.table.speed[slot]));
    const awaitsMore = others.some(([, { record }]) => (record.crossings ?? 0) < this.crossings);
    const leads = able.map(([slot, marcher]) => {
      const at = population.positionOf(slot);
      marcher.station = route.levelWith(
        at,
        marcher.station,
        marcher.closing ? route.stations.length - 1 : marcher.reached,
      );
      return route.progressOf(at, marcher.station) - (marcher.record.role as Role).along;
    });
    const median = [...leads].sort((a, b) => a - b)[leads.length >> 1];
    const rear = Math.min(...[...leads, ...(awaitsMore ? [0] : [])].filter((lead) => lead > median - STRAGGLING));
    for (const [i, [slot, { station, closing }]] of able.entries()) {
      // Dawdling in or just past a gate would hold up those behind.
      const waits = !closing && route.isWideAt(station) && (!awaitsMore || station > PAD_CLEARANCE);
      const share = waits ? Math.max(SLOWEST_SHARE, 1 - Math.floor((leads[i] - rear) / SLACK) / 4) : 1;
      population.capSpeed(slot, pace * Math.min(1, share));
    }
  }

  private *search(budget: Budget): Sliced<() => void> {
    const { population, planner, clock } = this.context;
    const leader = this.leader();
    const kind = population.kindOf(leader);
    const { goal, nearest = false } = this.anyRecord();
    const plan = yield* this.planner.plan(leader, [...this.marchers.keys()], goal, nearest, budget);
    planner.searches++;
    if (this.marchers.has(leader)) planner.log.note(leader, clock.tick, plan.route.status, plan.route.nodes);
    return yield* this.form(leader, kind, plan, budget);
  }

  private *form(
    leader: number,
    kind: KindRules,
    { route: { status, points, length }, pad }: MarchPlan,
    budget: Budget,
  ): Sliced<() => void> {
    if (status === "no-route" || (status === "partial" && length < USEFUL_PROGRESS))
      return () => this.giveUp(leader, kind, status === "partial" ? "stuck" : status);
    const { population } = this.context;
    const route = new MarchRoute(kind, points);
    const marchers = [...this.marchers];
    const members = marchers.map(([slot]) => ({ ...population.positionOf(slot), kind: population.kindOf(slot) }));
    const { formation, spacing = usualSpacing(members), facing, goal } = this.anyRecord();
    // Places are given out while all are together, before any pad.
    const finish = pad && status === "found" ? finishOf(kind, pad.finish) : route;
    const fallsShort = pad?.fallsShort ?? status === "nearest";
    const bearing = finish.bearingAt(finish.stations.length - 1);
    const yaw = facing ?? heading(bearing.x, bearing.y);
    const offsets = offsetsOf(members, formation, spacing, route.bearingAt(0));
    const middle = middleOf(members);
    const end = status === "partial" ? goal : finish.end;
    const wanted = members.map(({ x, y }, i) =>
      formation === "as-they-stand"
        ? { x: end.x + x - middle.x, y: end.y + y - middle.y }
        : placeAt(end, offsets[i], yaw),
    );
    yield* budget.pay(route.stations.length);
    const isFormed = marchers.every(([, { record }]) => record.role);
    const places =
      isFormed || status === "partial"
        ? undefined
        : yield* fitPlaces(kind, finish.end, members, wanted, spacing, budget);
    if (places?.some((place, i) => distance(place, wanted[i]) > spacing))
      fillFromTheBack(places, members, offsets, finish.approach);
    return () => {
      this.cancelSearch = undefined;
      for (const [i, [, { record }]] of marchers.entries()) {
        const { x, y, z } = places?.[i] ?? { ...wanted[i], z: finish.end.z };
        record.role ??= { ...offsets[i], place: { x, y, z }, yaw, fallsShort };
      }
      const roles = [...this.parts].flatMap((part) => [...part.marchers.values()].map(({ record }) => record.role));
      // One that was pushed while the others were given their roles takes the goal itself, or what is left near it.
      for (const { record } of this.marchers.values()) record.role ??= this.spareRole(finish, yaw, fallsShort);
      this.radius = Math.max(...roles.map((role) => (role ? distance(role.place, finish.end) : 0)));
      route.setFlanks(roles.map((role) => role?.across ?? 0));
      this.route = route;
      this.isPartial = status === "partial";
      this.pad = finish === route ? undefined : pad;
      this.listener.onMarchRoute(this);
    };
  }

  /** For a member that was not there when the roles were given. It ends where the others let it. */
  spareRole({ end }: MarchRoute, yaw = 0, fallsShort = false): Role {
    return { along: 0, across: 0, place: { x: end.x, y: end.y, z: end.z }, yaw, fallsShort };
  }

  /** Ends the orders of the leader and of those in its plight. The rest try again without them. */
  private giveUp(leader: number, kind: KindRules, reason: "no-route" | "stuck"): void {
    const { population, orders, searchers } = this.context;
    const from = this.marchers.has(leader) ? population.spotOf(leader) : undefined;
    this.cancelSearch = undefined;
    for (const slot of [...this.marchers.keys()]) {
      if (!from || population.kindOf(slot).agent.walk !== kind.agent.walk) continue;
      const at = population.spotOf(slot);
      const isWithIt = slot === leader || kind.sweep.along(from.x, from.y, from.layer, at.x, at.y, 0) !== NO_LAYER;
      if (isWithIt || searchers.of(kind.agent).canReach(from, at) === true) orders.conclude(slot, reason);
    }
    this.plan();
  }

  /** Of those who can go the fewest places, the one nearest the middle. */
  private leader(): number {
    const { population } = this.context;
    const slots = [...this.marchers.keys()];
    const middle = middleOf(slots.map((slot) => population.positionOf(slot)));
    const limitsOf = (slot: number): number => {
      const { mover, agent } = population.kindOf(slot);
      const lacks = [mover.swims, mover.climbsLadders, mover.opensDoors, mover.jumps].filter((can) => !can).length;
      return (mover.flies ? 0 : 1000) + 10 * agent.walk.footprint + lacks;
    };
    const most = Math.max(...slots.map(limitsOf));
    return population.byDistance(
      slots.filter((slot) => limitsOf(slot) === most),
      middle.x,
      middle.y,
    )[0];
  }

  private anyRecord(): GroupRecord {
    const [{ record }] = this.marchers.values();
    return record;
  }
}
