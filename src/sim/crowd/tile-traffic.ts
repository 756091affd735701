import { distance, type Position } from "../../base/point.ts";
import { SlotSet } from "../../base/slot-set.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import { LEAPING, type Trail } from "../entities/entity-table.ts";
import type { SimContext } from "../sim-context.ts";
import type { TrailWalker } from "../trails/trail-walker.ts";
import { centreAfter, centreAtOrAbove, centreAtOrBelow, lengthAhead, ROUNDING } from "../trails/trails.ts";
import type { Solids } from "./solids.ts";
import { MOVING_PATIENCE, STANDING_PATIENCE, type StallWatch } from "./stall-watch.ts";
import { type Claim, DETOUR_REACH, findDetour } from "./tile-detours.ts";

/** Between two tries at a way round. Of two that meet, the later-born tries first. */
const DETOUR_INTERVAL_MS = 250;
/** Seconds without progress after which a body with no way round steps aside. */
const YIELDING_PATIENCE = 1;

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
  private readonly stalls: StallWatch;
  /** Those that may be in a leap, and so hold a landing far from where they are. */
  private readonly leapers = new SlotSet();

  constructor(sim: SimContext, walker: TrailWalker, solids: Solids, stalls: StallWatch) {
    this.sim = sim;
    this.walker = walker;
    this.solids = solids;
    this.stalls = stalls;
  }

  /** The body now heads for another point. */
  aim(slot: number, trail: Trail): void {
    if (trail.points[trail.next].via) this.leapers.add(slot);
    else this.leapers.delete(slot);
  }

  step(slot: number, stride: number): void {
    const { population } = this.sim;
    const { table } = population;
    for (let left = stride; left > ROUNDING; ) {
      const trail = table.trail[slot];
      if (!trail) return;
      const to = trail.points[trail.next];
      const here = population.positionOf(slot);
      const end = to.via ? to : { x: centreAfter(here.x, to.x), y: centreAfter(here.y, to.y), z: here.z };
      const gap = to.via ? lengthAhead(here, trail, ROUNDING) : distance(here, end);
      const starts = gap > 0 && isCentred(here) && !table.has(slot, LEAPING);
      const blocker = starts ? this.blockerOf(slot, here, end, to.via !== undefined) : undefined;
      if (blocker !== undefined) {
        this.wait(slot, trail, blocker);
        return;
      }
      this.walker.walk(slot, Math.max(Math.min(left, gap), ROUNDING));
      // Rounding must not leave it a hair off the centre.
      if (left >= gap - ROUNDING && !to.via) population.shift(slot, end.x, end.y);
      left -= gap;
    }
  }

  /** Whether a short move would take `slot` onto ground that another solid holds. */
  stops(slot: number, from: Position, to: Position): boolean {
    return this.blockerOf(slot, from, to, false) !== undefined;
  }

  private blockerOf(slot: number, from: Position, to: Position, leaps: boolean): number | undefined {
    const standing = this.claimOf(slot, from, from);
    const needed = this.claimOf(slot, leaps ? to : from, to);
    const { population } = this.sim;
    return this.claimsNear(slot, to, Math.SQRT2).find((claim) => {
      // One that was put on the same tile lets it leave, unless that one is leaving first.
      const shares = overlap(claim, standing) && isCentred(population.positionOf(claim.slot));
      return overlap(claim, needed) && !shares;
    })?.slot;
  }

  private claimOf(slot: number, from: Position, to: Position): Claim {
    const { agent, mover } = this.sim.population.kindOf(slot);
    const tiles = mover.movement !== "free";
    const half = tiles ? agent.walk.footprint / 2 : mover.radius / 2;
    const low = (a: number, b: number): number => (tiles ? centreAtOrBelow(Math.min(a, b)) : a) - half;
    const high = (a: number, b: number): number => (tiles ? centreAtOrAbove(Math.max(a, b)) : a) + half;
    const [left, top] = [low(from.x, to.x), low(from.y, to.y)];
    return { slot, left, top, right: high(from.x, to.x), bottom: high(from.y, to.y) };
  }

  /** What other solids hold within about `metres` of `slot`, were it at `at`. */
  private claimsNear(slot: number, at: Position, metres: number): Claim[] {
    const { solids, leapers } = this;
    const { population } = this.sim;
    const { table } = population;
    // Claims are squares that are a step long, and so reach past a body's radius.
    const near = solids.beside(slot, at, at, metres + Math.SQRT2 * (2 + solids.widest));
    const claims = near
      .filter((other) => solids.isLevel(slot, at.z, other))
      .map((other) => this.claimOf(other, population.positionOf(other), population.positionOf(other)));
    for (const other of leapers.toArray()) {
      const landing = table.trail[other]?.points[table.trail[other].next];
      if (!landing) leapers.delete(other);
      if (!landing || other === slot || !table.has(other, LEAPING)) continue;
      const level = Math.abs(landing.z - at.z) < population.kindOf(slot).mover.height;
      if (level) claims.push(this.claimOf(other, landing, landing));
    }
    return claims;
  }

  private wait(slot: number, trail: Trail, blocker: number): void {
    const { population, clock } = this.sim;
    const { table } = population;
    const here = { ...population.positionOf(slot), layer: table.layer[slot] };
    const waited = this.stalls.note(slot, lengthAhead(here, trail), 1, clock.tick);
    const standing = this.solids.isStanding(blocker);
    const interval = clock.ticksIn(DETOUR_INTERVAL_MS);
    const ticks = Math.round(waited * clock.tickRate);
    const turn = standing ? 0 : table.id[slot] > table.id[blocker] ? interval : 3 * interval;
    const barredFor = standing ? this.stalls.noteBarred(slot, 1 / clock.tickRate) : 0;
    if (waited >= MOVING_PATIENCE || barredFor >= STANDING_PATIENCE) this.walker.quit(slot, "onTrailBlocked");
    else if (ticks >= turn && ticks % interval === 0)
      this.goRound(slot, here, trail, waited >= YIELDING_PATIENCE && this.yieldsTo(slot, blocker));
  }

  /** Of two that wait for each other, the one with further to go makes room. So does whoever stands behind it. */
  private yieldsTo(slot: number, blocker: number): boolean {
    const { population } = this.sim;
    const { trail, id } = population.table;
    if (this.solids.isStanding(blocker)) return false;
    const [own, other] = [slot, blocker].map((one) => lengthAhead(population.positionOf(one), trail[one] as Trail));
    return own > other || (own === other && id[slot] > id[blocker]);
  }

  /** Takes the shortest way round, goes up to a crowd that stands on the trail's end, or steps aside. */
  private goRound(slot: number, here: RoutePoint, trail: Trail, yields: boolean): void {
    const claims = this.claimsNear(slot, here, Math.SQRT2 * DETOUR_REACH);
    const { points, rejoins, aside } = findDetour(this.sim.population.kindOf(slot), here, trail, claims);
    if (rejoins || (!trail.continues && this.solids.crowdsOut(slot, here, trail.points.slice(trail.next)))) {
      if (points.length > 1) this.walker.divert(slot, { ...trail, points, next: 1 });
      else this.walker.quit(slot, "onTrailCrowded");
    } else if (yields && aside) {
      this.walker.divert(slot, { ...trail, points: aside, next: 1 });
    }
  }
}
