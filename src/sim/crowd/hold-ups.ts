import { PRECEDENCE } from "../../motion/avoidance-bodies.ts";
import type { Trail } from "../entities/entity-table.ts";
import type { SimContext } from "../sim-context.ts";
import type { SlicedSearches, TrailWalker } from "../trails/trail-walker.ts";
import { Detours } from "./detours.ts";
import { QuickSearches } from "./quick-searches.ts";
import { RightOfWay } from "./right-of-way.ts";
import type { Solids } from "./solids.ts";
import { StallWatch } from "./stall-watch.ts";
import { approachOf, isInNarrows, wayOf } from "./ways.ts";

/** Seconds after which a solid gives up: against ones that stand and leave no way round, and where nobody gets on. */
const STANDING_PATIENCE = 4;
const MOVING_PATIENCE = 30;
/** The same for an idler on its way back to its post. */
const HOMING_PATIENCE = 6;
/** Seconds for which a body asks idlers to step aside before it goes round them. */
const ASKING_PATIENCE = 2.5;
/** Seconds after which a chaser stops behind others who chase the same target. */
const RIVAL_PATIENCE = 0.5;
/** Seconds for which a chaser that stands is expected to run on, and so is not worth planning round. */
const CHASERS_PAUSE = 3;
/** Seconds of stalling after which two who are opposed in a narrow place take turns. */
const OPPOSED_PATIENCE = 0.45;
/** Seconds in which nobody gets on after which any two take turns, and of stalling after which they do so in the open. */
const DEADLOCK_PATIENCE = 3;
const LONG_STALL = 12;
/** Seconds of stalling on the way aside after which a body looks for another place. */
const ASIDE_PATIENCE = 0.7;
/** Idlers who go back to their posts may ask other idlers aside, but only so deep, or two could swap for ever. */
const MOST_REMOVES = 2;

/** What a solid does when others hold it up, whether it walks freely or takes tile steps. */
export class HoldUps {
  readonly stalls: StallWatch;
  readonly searches: QuickSearches;
  readonly rightOfWay: RightOfWay;
  readonly detours: Detours;
  private readonly sim: SimContext;
  private readonly walker: TrailWalker;
  private readonly solids: Solids;
  private readonly sliced: SlicedSearches;

  constructor(sim: SimContext, walker: TrailWalker, solids: Solids, sliced: SlicedSearches) {
    this.sliced = sliced;
    this.sim = sim;
    this.walker = walker;
    this.solids = solids;
    this.stalls = new StallWatch(sim);
    this.searches = new QuickSearches(sim);
    this.rightOfWay = new RightOfWay(sim, walker, solids, this.stalls, this.searches);
    this.detours = new Detours(sim, walker, solids, sliced);
  }

  /**
   * A few times a second for a body that has stalled for `waited` seconds, `barredFor` of them against standing solids.
   * `blockers` are those in its way, the nearest first.
   */
  consider(slot: number, waited: number, barredFor: number, blockers: readonly number[]): void {
    const { solids, stalls, rightOfWay, detours } = this;
    const trail = this.sim.population.table.trail[slot] as Trail;
    const idlers = blockers.filter((other) => solids.isStanding(other));
    const walkers = idlers.length === 0 ? blockers : blockers.filter((other) => !solids.isStanding(other));
    const patience = trail.post ? HOMING_PATIENCE : MOVING_PATIENCE;
    for (const other of walkers)
      if (detours.isShutOut(other) && !detours.isShutOut(slot)) detours.shareBarrier(slot, other);
    if (rightOfWay.precedenceOf(slot) === PRECEDENCE.steppingAside) {
      rightOfWay.clearAside(slot, blockers, waited >= ASIDE_PATIENCE);
    } else if (idlers.length > 0 && solids.crowdsOut(slot, this.sim.population.positionOf(idlers[0]), trail)) {
      // Those who got to the same place first stay there.
      if (barredFor >= ASKING_PATIENCE) this.walker.quit(slot, "onTrailCrowded");
    } else if (idlers.length > 0 && idlers.every((other) => solids.areRivals(slot, other))) {
      if (barredFor >= RIVAL_PATIENCE) this.walker.quit(slot, "onTrailCrowded");
    } else if (detours.isShutOut(slot)) {
      const mayBackOut = !trail.post && !detours.isWaiting(slot) && stalls.hopelessFor(slot) < MOVING_PATIENCE;
      if (mayBackOut && idlers.some((other) => rightOfWay.backOut(slot, other))) detours.forget(slot);
      else if (detours.wait(slot) >= STANDING_PATIENCE) this.walker.quit(slot, "onTrailBlocked");
    } else {
      for (const other of walkers) stalls.queueBehind(slot, other);
      const outOfHope = waited >= 2 && stalls.hopelessFor(slot) >= patience;
      if (outOfHope || (barredFor >= STANDING_PATIENCE && walkers.length === 0 && !this.sliced.areOn())) {
        this.walker.quit(slot, "onTrailBlocked");
        return;
      }
      if (idlers.length > 0) this.getPast(slot, trail, barredFor, idlers);
      if (walkers.length > 0) this.takeTurns(slot, waited, walkers, idlers.length > 0);
    }
  }

  /** For a solid that its player steers against others: idlers that are willing step aside, so that no pet pens it in. */
  onSteeredAgainst(slot: number, others: readonly number[]): void {
    const { population } = this.sim;
    const way = wayOf(population, slot, 2);
    for (const other of others) {
      const { along, gap } = approachOf(way, population.positionOf(other));
      const isInWay = along > 0 && gap < this.solids.touching(slot, other);
      const isIdle = this.solids.isStanding(other) || this.rightOfWay.precedenceOf(other) === PRECEDENCE.waiting;
      if (!isInWay || !isIdle || !this.solids.givesWay(other, slot)) continue;
      this.stalls.begin(slot, way[0]);
      this.rightOfWay.askIdler(slot, other);
    }
  }

  /** Has those who stand in the way step aside, or looks for a way round them. */
  private getPast(slot: number, { post }: Trail, barredFor: number, idlers: readonly number[]): void {
    const asks = barredFor < ASKING_PATIENCE && (post?.remove ?? 0) < MOST_REMOVES;
    const refusers = idlers.filter((other) => !(asks && this.rightOfWay.askIdler(slot, other)));
    const stays = (other: number): boolean =>
      !this.solids.isChasing(other) || this.stalls.stoodFor(other) >= CHASERS_PAUSE;
    if (refusers.some(stays)) this.detours.request(slot, !asks);
  }

  private takeTurns(slot: number, waited: number, walkers: readonly number[], amidIdlers: boolean): void {
    const { solids, stalls, rightOfWay, detours } = this;
    const [nearest] = walkers;
    // What the one in front must go round is likely in this one's way too.
    if (detours.isWary(nearest) && !detours.isWary(slot)) detours.follow(slot, nearest);
    let met = false;
    for (const other of walkers) {
      if (rightOfWay.isGivingWay(slot)) return;
      if (rightOfWay.meet(slot, other)) met = true;
    }
    if (met || waited < OPPOSED_PATIENCE) return;
    const deadlocked = stalls.hopelessFor(slot) >= DEADLOCK_PATIENCE && !detours.isShutOut(slot);
    // Where there is room, those who walk freely work their way past each other sooner than they could take turns.
    const hemmedIn =
      deadlocked && (amidIdlers || !walkers.every((other) => solids.walksFreely(other)) || waited >= LONG_STALL);
    if (solids.walksFreely(slot) && !hemmedIn && !isInNarrows(this.sim.population, slot)) return;
    const opposed = walkers.find((other) => rightOfWay.areOpposed(slot, other));
    if (opposed !== undefined) rightOfWay.dispute(slot, opposed);
    else if (deadlocked && stalls.stalledFor(nearest) > 0 && !detours.isWary(nearest))
      rightOfWay.dispute(slot, nearest);
  }
}
