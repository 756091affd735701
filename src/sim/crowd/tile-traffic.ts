import { distance, type Position } from "../../base/point.ts";
import { SlotSet } from "../../base/slot-set.ts";
import { PRECEDENCE } from "../../motion/avoidance-bodies.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import { FALLING, LEAPING, type Trail } from "../entities/entity-table.ts";
import type { SimContext } from "../sim-context.ts";
import type { TrailWalker } from "../trails/trail-walker.ts";
import {
  centreAfter,
  centreAtOrAbove,
  centreAtOrBelow,
  lengthAhead,
  originOf,
  pointAt,
  ROUNDING,
} from "../trails/trails.ts";
import type { HoldUps } from "./hold-ups.ts";
import type { Claim, Solids } from "./solids.ts";
import { marksAhead } from "./ways.ts";

/** Between two tries at getting past. Of two that meet, the later-born tries first. */
const RETRY_INTERVAL_MS = 250;
/** Metres of a trail onto which a short way round may lead, and metres that it may take. */
const REJOINED = 7;
const LONGEST_WAY_ROUND = 12;
/** Seconds in which nobody gets on after which stepping round each other has failed. */
const DODGING_PATIENCE = 3;
/** Seconds of stalling after which a body looks for another place by its target. */
const PLACE_PATIENCE = 1.5;

function isCentred({ x, y }: Position): boolean {
  return centreAtOrBelow(x) === centreAtOrAbove(x) && centreAtOrBelow(y) === centreAtOrAbove(y);
}

function overlap(a: Claim, b: Claim): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/**
 * Moves the solids that take tile steps. A body holds every tile that its step touches, and starts no step onto
 * tiles that are held. What it holds follows from where it is, so there is nothing to store or to let go of.
 */
export class TileTraffic {
  private readonly sim: SimContext;
  private readonly walker: TrailWalker;
  private readonly solids: Solids;
  private readonly holdUps: HoldUps;
  /** Those that may be in a leap, and so hold a landing far from where they are. */
  private readonly leapers = new SlotSet();

  constructor(sim: SimContext, walker: TrailWalker, solids: Solids, holdUps: HoldUps) {
    this.sim = sim;
    this.walker = walker;
    this.solids = solids;
    this.holdUps = holdUps;
  }

  /** The body now heads for another point. */
  aim(slot: number, trail: Trail): void {
    if (trail.points[trail.next].via) this.leapers.add(slot);
    else this.leapers.delete(slot);
  }

  step(slot: number, stride: number): void {
    const { population } = this.sim;
    const { table } = population;
    for (let left = stride, diversions = 0; left > ROUNDING; ) {
      const trail = table.trail[slot];
      if (!trail) return;
      const to = trail.points[trail.next];
      const here = population.positionOf(slot);
      const end = to.via ? to : { x: centreAfter(here.x, to.x), y: centreAfter(here.y, to.y), z: here.z };
      const gap = to.via ? lengthAhead(here, trail, ROUNDING) : distance(here, end);
      const stands = isCentred(here) && !table.has(slot, LEAPING);
      if (stands && this.holdUps.rightOfWay.precedenceOf(slot) === PRECEDENCE.waiting) return;
      const starts = stands && gap > 0;
      if (starts && !this.mayStep(slot, trail, here, end)) {
        // One that has found another way starts on it at once, before that is taken too.
        if (table.trail[slot] === trail || ++diversions > 1) return;
        continue;
      }
      this.walker.walk(slot, Math.max(Math.min(left, gap), ROUNDING));
      // One that waits in the air to get under a roof has not made its step.
      if (table.has(slot, FALLING) && population.distanceTo(slot, end.x, end.y) > 2 * ROUNDING) return;
      // Rounding must not leave it a hair off the centre.
      if (left >= gap - ROUNDING && !to.via) population.shift(slot, end.x, end.y);
      left -= gap;
    }
  }

  /** Whether a short move would take `slot` onto ground that another solid holds. */
  stops(slot: number, from: Position, to: Position): boolean {
    return this.blockersOf(slot, from, to, false).length > 0;
  }

  private blockersOf(slot: number, from: Position, to: Position, leaps: boolean): number[] {
    const standing = this.solids.claimOf(slot, from, from);
    const needed = this.solids.claimOf(slot, leaps ? to : from, to);
    const { population } = this.sim;
    return this.claimsNear(slot, to)
      .filter((claim) => {
        if (overlap(claim, standing) && this.solids.walksFreely(claim.slot)) {
          // One that has come up close does not keep it from stepping away.
          const other = population.positionOf(claim.slot);
          return distance(other, { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 }) < distance(other, from);
        }
        // One that was put on the same tile lets it leave, unless that one is leaving first.
        const shares = overlap(claim, standing) && isCentred(population.positionOf(claim.slot));
        return overlap(claim, needed) && !shares;
      })
      .map((claim) => claim.slot);
  }

  /** What other solids hold within about a step of `slot`, were it at `at`. */
  private claimsNear(slot: number, at: Position): Claim[] {
    const { solids, leapers } = this;
    const { population } = this.sim;
    const { table } = population;
    // Claims are squares that are a step long, and so reach past a body's radius.
    const near = solids.beside(slot, at, at, Math.SQRT2 * (3 + solids.widest));
    const claims = near
      .filter((other) => solids.isLevel(slot, at.z, other))
      .map((other) => this.solids.claimOf(other, population.positionOf(other), population.positionOf(other)));
    for (const other of leapers.toArray()) {
      const landing = table.trail[other]?.points[table.trail[other].next];
      if (!landing) leapers.delete(other);
      if (!landing || other === slot || !table.has(other, LEAPING)) continue;
      const level = Math.abs(landing.z - at.z) < population.kindOf(slot).mover.height;
      if (level) claims.push(this.solids.claimOf(other, landing, landing));
    }
    return claims;
  }

  private mayStep(slot: number, trail: Trail, here: Position, end: Position): boolean {
    const { stalls, detours } = this.holdUps;
    const waited = stalls.note(slot, lengthAhead(here, trail), 1);
    const blockers = this.blockersOf(slot, here, end, trail.points[trail.next].via !== undefined);
    if (blockers.length === 0) return !detours.holdsStill(slot);
    if (!this.splitStep(slot, trail, end)) this.wait(slot, trail, waited, blockers);
    return false;
  }

  /** A diagonal step needs both tiles beside it, which a crowd seldom leaves. Two straight steps need only one. */
  private splitStep(slot: number, trail: Trail, end: Position): boolean {
    const { population } = this.sim;
    const { agent, sweep } = population.kindOf(slot);
    const here = originOf(population, slot);
    const to = trail.points[trail.next];
    if (to.via || here.x === end.x || here.y === end.y || this.holdUps.rightOfWay.isGivingWay(slot)) return false;
    const lastLayer = sweep.along(here.x, here.y, here.layer, end.x, end.y);
    if (lastLayer === NO_LAYER) return false;
    for (const { x, y } of [
      { x: end.x, y: here.y },
      { x: here.x, y: end.y },
    ]) {
      const layer = sweep.along(here.x, here.y, here.layer, x, y);
      if (layer === NO_LAYER || sweep.crossedOneWay || sweep.along(x, y, layer, end.x, end.y) !== lastLayer) continue;
      const [bend, last] = [pointAt(agent, { x, y, layer }), pointAt(agent, { x: end.x, y: end.y, layer: lastLayer })];
      if (this.blockersOf(slot, here, bend, false).length > 0) continue;
      const rest = trail.points.slice(distance(last, to) === 0 ? trail.next + 1 : trail.next);
      this.walker.divert(slot, { ...trail, points: [here, bend, last, ...rest], next: 1 });
      return true;
    }
    return false;
  }

  private wait(slot: number, trail: Trail, waited: number, blockers: readonly number[]): void {
    const [blocker] = blockers;
    const { population, clock } = this.sim;
    const { table } = population;
    const { stalls, rightOfWay } = this.holdUps;
    const standing = this.solids.isStanding(blocker);
    const barredFor = standing ? stalls.noteBarred(slot, 1 / clock.tickRate) : 0;
    const interval = clock.ticksIn(RETRY_INTERVAL_MS);
    const ticks = Math.round(waited * clock.tickRate);
    if (ticks % interval !== 0) return;
    if (waited >= PLACE_PATIENCE && this.holdUps.detours.isTakingPlace(slot)) {
      this.walker.quit(slot, "onTrailCrowded");
      return;
    }
    const here = { ...population.positionOf(slot), layer: table.layer[slot] };
    const precedence = rightOfWay.precedenceOf(slot);
    const turn = table.id[slot] > table.id[blocker] ? 1 : 2;
    const dodges =
      precedence === PRECEDENCE.ordinary &&
      rightOfWay.precedenceOf(blocker) === PRECEDENCE.ordinary &&
      !this.holdUps.detours.isShutOut(slot) &&
      stalls.hopelessFor(slot) < DODGING_PATIENCE &&
      (ticks / interval) % 4 === turn;
    const goesRound = standing ? precedence !== PRECEDENCE.steppingAside && (ticks / interval) % 4 === 0 : dodges;
    if (!goesRound || !this.goRound(slot, here, trail, blocker))
      this.holdUps.consider(slot, waited, barredFor, blockers);
  }

  /** Takes a short way round all others, or goes up to a crowd that stands on the trail's end. */
  private goRound(slot: number, here: RoutePoint, trail: Trail, blocker: number): boolean {
    const { solids, walker } = this;
    const { searches } = this.holdUps;
    if (!searches.areLeft) return false;
    const marks = marksAhead(this.sim.population.kindOf(slot), here, trail, REJOINED);
    const end = trail.points[trail.points.length - 1];
    const markAt = (at: RoutePoint): number =>
      marks.findLastIndex(({ x, y, layer }) => x === at.x && y === at.y && layer === at.layer);
    const search = searches.run(slot, {
      from: here,
      obstacles: solids.obstaclesFor(slot, () => Infinity),
      reversible: true,
      maxCost: LONGEST_WAY_ROUND,
      estimate: (at) => distance(at, marks[0] ?? end),
      isGoal: (at) => distance(at, here) > 0 && markAt(at) >= 0,
      worth: (at) => -distance(at, end),
    });
    const points = search.route();
    if (search.status === "found") points.push(...trail.points.slice(marks[markAt(points[points.length - 1])].next));
    else if (!solids.crowdsOut(slot, here, trail)) return false;
    // A chaser would only come back from there, and its order can find it a place beyond the idler.
    else if (solids.isChasing(slot) && solids.givesWay(blocker, slot)) points.length = 1;
    if (points.length > 1) walker.divert(slot, { ...trail, points, next: 1 });
    else walker.quit(slot, "onTrailCrowded");
    return true;
  }
}
