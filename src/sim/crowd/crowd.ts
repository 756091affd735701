import { heading } from "../../base/angles.ts";
import { grown } from "../../base/columns.ts";
import { distance, distanceToSegment, length, type Position } from "../../base/point.ts";
import { SlotSet } from "../../base/slot-set.ts";
import { Avoidance } from "../../motion/avoidance.ts";
import { PRECEDENCE } from "../../motion/avoidance-bodies.ts";
import type { Trail } from "../entities/entity-table.ts";
import type { SimContext } from "../sim-context.ts";
import { openDoorsOnWay } from "../trails/doors.ts";
import type { TrailWalker } from "../trails/trail-walker.ts";
import { lengthAhead } from "../trails/trails.ts";
import { Bystanders } from "./bystanders.ts";
import type { HoldUps } from "./hold-ups.ts";
import type { Solids } from "./solids.ts";
import { canCutCorner, isInView, isNearCorner, rejoined } from "./trail-recovery.ts";

/** Between two checks that a strayed body can still walk its trail and is getting on. */
const CHECK_INTERVAL_MS = 250;
/** A body in a throng has one check in so many. That is still more than one a second, which the stall watch needs. */
const THRONG_CHECKS = 3;
/**
 * Hold-ups amid a throng that are looked into in a second. Past that, a body's are at every second or fourth check, since
 * nearly all of a great throng only wait for its edge.
 */
const THRONG_HOLD_UPS = 500;
/** Seconds without headway after which a body does something about those in its way. */
const STALLING = 0.45;
/** Seconds of coming no nearer its end after which a body that keeps moving is going round in circles, and does so too. */
const CIRCLING = 4;
/** Seconds without progress after which a body within its own width of its goal makes do. */
const CRUSH_PATIENCE = 1.5;
/** Metres. */
const ON_THE_SPOT = 1e-6;
/** Metres. */
const AT_THE_CORNER = 0.25;
/** Metres along each axis from the start of a leap. In a crush nobody could reach the very point. */
const TAKE_OFF_SLACK = 0.45;
/** A body that moves at less than this share of its speed keeps its yaw. */
const TURNING_PACE = 0.25;
/** Of about 10 degrees. */
const WOBBLE_COSINE = 0.985;

/** Moves the solids that walk freely. One that nobody hinders walks its trail exactly, like any other body. */
export class Crowd {
  private readonly sim: SimContext;
  private readonly walker: TrailWalker;
  private readonly solids: Solids;
  private readonly holdUps: HoldUps;
  private readonly avoidance: Avoidance;
  private readonly bystanders: Bystanders;
  private readonly movers = new SlotSet();
  private readonly due: number[] = [];
  private readonly blockers: number[] = [];
  private readonly checkTicks: number;
  private aimX = new Float64Array(0);
  private aimY = new Float64Array(0);
  /** Metres of trail past the point aimed at. */
  private beyond = new Float64Array(0);
  private facingX = new Float64Array(0);
  private facingY = new Float64Array(0);
  private strides = new Float64Array(0);
  /** 1 while a body is off the line of its trail, so that only sliding keeps it out of walls. */
  private strayed = new Uint8Array(0);
  private isTurnedAside = new Uint8Array(0);
  /** The checks in this tick that found a body stalling amid a throng, and one in how many of those goes further. */
  private throngStalls = 0;
  private throngSpacing = 1;

  constructor(sim: SimContext, walker: TrailWalker, solids: Solids, holdUps: HoldUps) {
    this.sim = sim;
    this.walker = walker;
    this.solids = solids;
    this.holdUps = holdUps;
    this.avoidance = new Avoidance(1 / sim.clock.tickRate);
    this.bystanders = new Bystanders(sim, solids, this.avoidance);
    this.checkTicks = sim.clock.ticksIn(CHECK_INTERVAL_MS);
  }

  /** The body now heads for another point. */
  aim(slot: number, trail: Trail): void {
    if (slot >= this.aimX.length) {
      this.aimX = grown(this.aimX, slot);
      this.aimY = grown(this.aimY, slot);
      this.beyond = grown(this.beyond, slot);
      this.facingX = grown(this.facingX, slot);
      this.facingY = grown(this.facingY, slot);
      this.strides = grown(this.strides, slot);
      this.strayed = grown(this.strayed, slot);
      this.isTurnedAside = grown(this.isTurnedAside, slot);
    }
    const { x, y } = this.sim.population.table;
    const from = trail.points[trail.next - 1];
    const to = trail.points[trail.next];
    this.isTurnedAside[slot] = 1;
    this.avoidance.jams.free(slot);
    this.aimX[slot] = to.x;
    this.aimY[slot] = to.y;
    this.facingX[slot] = this.facingY[slot] = 0;
    this.beyond[slot] = lengthAhead(to, trail);
    this.strayed[slot] = distanceToSegment(x[slot], y[slot], from.x, from.y, to.x, to.y) > ON_THE_SPOT ? 1 : 0;
  }

  /** Enters a body that wants to walk `stride` metres in this tick. */
  enlist(slot: number, fullStride: number): void {
    const { population, clock } = this.sim;
    const { table } = population;
    const { rightOfWay, detours } = this.holdUps;
    const x = table.x[slot];
    const y = table.y[slot];
    this.movers.add(slot);
    if (this.isJammed(slot) && this.avoidance.rest(slot, x, y, table.z[slot])) return;
    const precedence = rightOfWay.precedenceOf(slot);
    let dx = this.aimX[slot] - x;
    let dy = this.aimY[slot] - y;
    const gap = length(dx, dy);
    let stride = fullStride;
    if (precedence === PRECEDENCE.waiting || (precedence !== PRECEDENCE.steppingAside && detours.isWaiting(slot)))
      stride = 0;
    else if (precedence === PRECEDENCE.steppingAside && rightOfWay.stopsAtAim(slot, table.trail[slot] as Trail))
      stride = Math.min(stride, gap + ON_THE_SPOT);
    if (gap > stride) {
      dx *= stride / gap;
      dy *= stride / gap;
    } else if (this.beyond[slot] > 0 && !this.strayed[slot]) {
      // The rest of the stride goes round the corner, but not round a second, which avoidance would not know of.
      const { points, next } = table.trail[slot] as Trail;
      const span = distance(points[next], points[next + 1]);
      if (span < this.beyond[slot] && !points[next + 1].via) stride = Math.min(stride, gap + span + ON_THE_SPOT);
      const share = Math.min(1, (stride - gap) / span || 0);
      dx += (points[next + 1].x - points[next].x) * share;
      dy += (points[next + 1].y - points[next].y) * share;
    }
    const rate = clock.tickRate;
    this.strides[slot] = stride;
    this.isTurnedAside[slot] = 0;
    this.avoidance.add(slot, population.kindOf(slot).agent, x, y, table.z[slot]);
    this.avoidance.drive(slot, table.layer[slot], fullStride * rate, dx * rate, dy * rate, gap + this.beyond[slot]);
    this.avoidance.bodies.precedence[slot] = precedence;
    if (detours.isThreading(slot, gap + this.beyond[slot])) this.avoidance.bodies.threads[slot] = 1;
  }

  isInThrong(slot: number): boolean {
    return this.avoidance.bodies.inThrong[slot] === 1;
  }

  isJammed(slot: number): boolean {
    return this.avoidance.jams.isJammed(slot);
  }

  /** Moves all that were enlisted. */
  step(): void {
    const { movers, avoidance, checkTicks, due } = this;
    const { tick, tickRate } = this.sim.clock;
    const phase = (tick % checkTicks) | 0;
    this.bystanders.addAround(movers);
    avoidance.solve();
    for (let i = 0; i < movers.size; i++) {
      const slot = movers.members[i];
      if (avoidance.bodies.longest[slot] > 0) this.move(slot);
      if ((phase + slot) % checkTicks !== 0) continue;
      if ((tick + slot) % (THRONG_CHECKS * checkTicks) !== 0 && this.isCarriedAlong(slot)) continue;
      if (this.strayed[slot] || this.strides[slot] === 0 || this.holdUps.stalls.isSetBack(slot)) due.push(slot);
    }
    // A check may send others aside, so all have moved by then.
    const { searches } = this.holdUps;
    for (const slot of due) {
      searches.areRationed = avoidance.jams.areGreat && this.isInThrong(slot);
      this.check(slot);
    }
    searches.areRationed = false;
    const aSecond = this.throngStalls * tickRate;
    this.throngSpacing = aSecond > 2 * THRONG_HOLD_UPS ? 4 : aSecond > THRONG_HOLD_UPS ? 2 : 1;
    this.throngStalls = due.length = 0;
    movers.clear();
  }

  private move(slot: number): void {
    // One that was asked aside since it was enlisted makes the move that was found safe, not one on its new trail.
    if (this.avoidance.bodies.hindered[slot] || this.isTurnedAside[slot]) this.strayed[slot] = 1;
    if (this.strayed[slot]) this.stray(slot);
    else if (this.strides[slot] > 0) this.walker.walk(slot, this.strides[slot]);
  }

  /** In a jam, or in the middle of a throng, clear of walls and of those that stand, there is little to decide. */
  private isCarriedAlong(slot: number): boolean {
    const { inThrong, walled, precedence } = this.avoidance.bodies;
    const isInside = inThrong[slot] === 1 && (walled[slot] === 0 || this.isJammed(slot));
    return isInside && precedence[slot] === PRECEDENCE.ordinary && this.strides[slot] > 0;
  }

  private stray(slot: number): void {
    const { population } = this.sim;
    const { bodies } = this.avoidance;
    const { agent, mover } = population.kindOf(slot);
    const dx = bodies.moveX[slot];
    const dy = bodies.moveY[slot];
    const x = bodies.x[slot] + dx;
    const y = bodies.y[slot] + dy;
    const layer = bodies.endLayer[slot];
    if (agent.nodeOf(x) !== agent.nodeOf(bodies.x[slot]) || agent.nodeOf(y) !== agent.nodeOf(bodies.y[slot])) {
      if (population.isTooHighFor(slot, x, y, layer)) return;
      if (mover.opensDoors) openDoorsOnWay(this.sim, slot, { x, y, layer });
      population.moveTo(slot, x, y, layer);
    } else if (dx !== 0 || dy !== 0) {
      population.nudge(slot, x, y);
    }
    if (this.strides[slot] === 0) return;
    this.turn(slot, dx, dy);
    if (Math.abs(this.aimX[slot] - x) < TAKE_OFF_SLACK && Math.abs(this.aimY[slot] - y) < TAKE_OFF_SLACK)
      this.closeIn(slot);
  }

  /** Lets a strayed body that is close to the point ahead reach it, or leap from where it is. */
  private closeIn(slot: number): void {
    const { table } = this.sim.population;
    const trail = table.trail[slot] as Trail;
    const to = trail.points[trail.next];
    // A step that made up for a rest would overshoot.
    this.avoidance.jams.free(slot);
    const onTheSpot = length(to.x - table.x[slot], to.y - table.y[slot]) < ON_THE_SPOT;
    if (table.layer[slot] !== to.layer) {
      if (onTheSpot) this.walker.quit(slot, "onTrailBroken");
    } else if (onTheSpot) {
      this.walker.walk(slot, 2 * ON_THE_SPOT);
    } else if (trail.points[trail.next + 1]?.via) {
      trail.next++;
      this.walker.aim(slot, trail);
    }
  }

  /** Slight wobbles are left out, which spares both the arctangent and those who watch. */
  private turn(slot: number, dx: number, dy: number): void {
    const metres = length(dx, dy);
    if (metres < TURNING_PACE * this.strides[slot]) return;
    if (dx * this.facingX[slot] + dy * this.facingY[slot] > WOBBLE_COSINE * metres) return;
    this.facingX[slot] = dx / metres;
    this.facingY[slot] = dy / metres;
    this.sim.population.turn(slot, heading(dx, dy));
  }

  /** Most strayed bodies are in the open and getting on, which shows without a look at their trails. */
  private check(slot: number): void {
    const { population, clock } = this.sim;
    const { bodies } = this.avoidance;
    const trail = population.table.trail[slot];
    if (!trail) return;
    const precedence = this.holdUps.rightOfWay.precedenceOf(slot);
    if (precedence === PRECEDENCE.waiting) {
      this.passOnPush(slot);
      return;
    }
    const waited = this.holdUps.stalls.note(slot, bodies.left[slot], bodies.speed[slot]);
    const stalls = waited >= (precedence === PRECEDENCE.ordinary ? STALLING : STALLING / 2);
    // In a crush nobody may ever reach the very end, and a crowd needs somebody to settle first.
    // An idler that settled far from its post would take a neighbour's.
    const nearEnough = (trail.post ? 0.5 : 2) * bodies.radius[slot];
    if (waited >= CRUSH_PATIENCE && (bodies.left[slot] < nearEnough || this.holdUps.detours.isTakingPlace(slot))) {
      this.walker.quit(slot, "onTrailCrowded");
      return;
    }
    const isThronged = stalls && precedence === PRECEDENCE.ordinary && bodies.inThrong[slot] === 1;
    if (isThronged) this.throngStalls++;
    const isPutOff = isThronged && (clock.tick + slot) % (this.throngSpacing * this.checkTicks) !== 0;
    if (stalls ? !isPutOff : this.isCircling(slot)) this.holdUp(slot, trail, waited);
    if (population.table.trail[slot] !== trail) return;
    const { x, y } = population.table;
    const walled = bodies.walled[slot] === 1;
    const toAim = length(this.aimX[slot] - x[slot], this.aimY[slot] - y[slot]);
    const mayCut =
      this.beyond[slot] > 0 &&
      precedence !== PRECEDENCE.steppingAside &&
      !(precedence === PRECEDENCE.first && this.holdUps.rightOfWay.stopsAtAim(slot, trail)) &&
      ((stalls && bodies.inThrong[slot] === 0) || isNearCorner(toAim, bodies.radius[slot]));
    if ((walled || mayCut) && !trail.points[trail.next].via) this.keepToTrail(slot, trail, mayCut, stalls, walled);
  }

  private isCircling(slot: number): boolean {
    const { stalls, rightOfWay } = this.holdUps;
    return stalls.hopelessFor(slot) >= CIRCLING && !this.isInThrong(slot) && !rightOfWay.isGivingWay(slot);
  }

  private passOnPush(slot: number): void {
    const { avoidance, blockers, solids } = this;
    if (!avoidance.bodies.hindered[slot] || !avoidance.lookAhead(slot, blockers)) return;
    const idlers = blockers.filter((other) => solids.isStanding(other));
    this.holdUps.rightOfWay.passOn(slot, idlers);
  }

  private holdUp(slot: number, trail: Trail, waited: number): void {
    const { holdUps, blockers } = this;
    const { population, clock } = this.sim;
    const barred = this.avoidance.lookAhead(slot, blockers);
    const barredFor = holdUps.stalls.noteBarred(slot, barred ? this.checkTicks / clock.tickRate : 0);
    const maySettle = barred && !holdUps.rightOfWay.isGivingWay(slot) && !trail.points[trail.next].via;
    if (maySettle && this.solids.settles(slot, population.positionOf(slot), trail, barredFor))
      this.walker.quit(slot, "onTrailCrowded");
    else holdUps.consider(slot, waited, barredFor, blockers);
  }

  private keepToTrail(slot: number, trail: Trail, mayCut: boolean, stalls: boolean, walled: boolean): void {
    const { walker } = this;
    const { population } = this.sim;
    const { table } = population;
    const kind = population.kindOf(slot);
    const here = { x: table.x[slot], y: table.y[slot], z: table.z[slot], layer: table.layer[slot] };
    if (mayCut && canCutCorner(kind, here, trail, stalls) && !this.cutsIntoStanding(slot, here, trail)) {
      trail.next++;
      walker.aim(slot, trail);
    } else if (walled && !isInView(kind, here, trail.points[trail.next])) {
      const back = rejoined(kind, here, trail);
      if (back) walker.divert(slot, back);
      else walker.quit(slot, "onTrailBroken");
    }
  }

  /** The corners of a way round standing solids are there for them. Nor does one that circles cut into them once more. */
  private cutsIntoStanding(slot: number, here: Position, { points, next }: Trail): boolean {
    const { solids } = this;
    const threads = this.avoidance.bodies.threads[slot] === 1 && distance(here, points[next]) >= AT_THE_CORNER;
    if (!threads && !this.isCircling(slot)) return false;
    return solids.obstaclesFor(slot, (other) => (solids.isStanding(other) ? Infinity : 0)).bar(here, points[next + 1]);
  }
}
