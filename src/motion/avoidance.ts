import { grown } from "../base/columns.ts";
import { length } from "../base/point.ts";
import type { NavAgent } from "../terrain/walk/nav-agent.ts";
import { AvoidanceBodies, PRECEDENCE, PRESSING } from "./avoidance-bodies.ts";
import { Contacts } from "./contacts.ts";
import { Jams } from "./jams.ts";
import { NeighbourGrid } from "./neighbour-grid.ts";
import { isWalled, SafeGround } from "./safe-ground.ts";
import { Swerve } from "./swerve.ts";

/** Seconds between two looks ahead by one body. Among many, where little can change, it is so many times this. */
const LOOK_INTERVAL = 0.2;
const LOOK_FACTORS = { sparse: 1, busy: 2, crowded: 4 } as const;
/** Seconds in which a body among others takes up a new velocity. */
const EASING = 0.3;
/** The share of its speed within which a body counts as having its velocity. */
const SLIGHT_LAG = 0.1;
/** Metres a second by which others can make a body go faster than it means to. */
const JOSTLING = 1;
const PASSES = 2;
/** Metres. Larger bodies announce themselves to those around, so that they do not widen every search. */
const ORDINARY_RADIUS = 0.5;
/** Metres beyond its own edge within which a mover needs to know of other bodies. */
export const NOTICE = 4;
/** Metres between two bodies' edges: within which they are beside each other, and one is in front of the other. */
const BESIDE = 0.6;
const IN_FRONT = 1;
/** Metres by which a body's line may miss another that is still in its way. */
const NEAR_MISS = 0.15;
/** Below this share of its wish, a body is getting nowhere. */
const HEADWAY = 0.08;
/** Seconds. */
const LONGEST_STALL = 3;

/**
 * Moves solid bodies for one tick so that they keep clear of each other. A few times a second each looks ahead and
 * picks a velocity; every tick, moves that would still collide are corrected; and the ground has the last word.
 * Bodies are small whole numbers, such as slots. The outcome is in `bodies`.
 *
 * Choosing among sampled velocities takes the place of solving ORCA's constraints every tick. Velocities stay steady,
 * which is what keeps a crowd cheap to send.
 */
export class Avoidance {
  readonly bodies = new AvoidanceBodies();
  readonly jams: Jams;
  private readonly seconds: number;
  private readonly lookTicks: number;
  private readonly grid = new NeighbourGrid();
  private readonly ground = new SafeGround(this.bodies);
  private readonly swerve = new Swerve(this.bodies, this.grid, this.ground);
  private readonly contacts = new Contacts(this.bodies);
  private members = new Int32Array(0);
  private memberCount = 0;
  private movers = new Int32Array(0);
  private moverCount = 0;
  /** Movers with a wall beside them. */
  private walled = new Int32Array(0);
  private walledCount = 0;
  /** By body: the last round in which it moved or rested, the largest radius near it, and the ticks until it looks again. */
  private movedIn = new Float64Array(0);
  private widest = new Float64Array(0);
  private untilLook = new Int32Array(0);
  /** By body, the ticks for which it has rested since its last step. */
  private rested = new Uint16Array(0);
  private around = new Int32Array(0);
  private round = 1;

  /** `seconds` is the length of a tick. */
  constructor(seconds: number) {
    this.seconds = seconds;
    this.jams = new Jams(this.bodies, seconds);
    this.lookTicks = Math.max(1, Math.round(LOOK_INTERVAL / seconds));
  }

  /** Adds a body to this tick, as an obstacle unless `drive` follows. */
  add(body: number, agent: NavAgent, x: number, y: number, z: number): void {
    this.bodies.place(body, agent, x, y, z);
    if (body >= this.movedIn.length) {
      this.movedIn = grown(this.movedIn, body, -1);
      this.untilLook = grown(this.untilLook, body);
      this.widest = grown(this.widest, body);
      this.rested = grown(this.rested, body);
    }
    this.admit(body);
  }

  /**
   * In place of `add` and `drive`, for a body that is jammed. Returns false if this is its tick to step, or if anything
   * else has moved it. Others take one that rests for a mover, but cannot push it.
   */
  rest(body: number, x: number, y: number, z: number): boolean {
    const { bodies } = this;
    if (this.movedIn[body] !== this.round || !this.jams.rests(body, y, this.round)) return false;
    if (bodies.x[body] + bodies.moveX[body] !== x || bodies.y[body] + bodies.moveY[body] !== y) return false;
    bodies.hold(body, x, y, z);
    this.movedIn[body]++;
    this.rested[body]++;
    this.untilLook[body]--;
    this.admit(body);
    return true;
  }

  /** Makes an added body a mover. `speed` is above 0, the wish is no faster, and `left` is the metres to its goal. */
  drive(body: number, layer: number, speed: number, wishX: number, wishY: number, left: number): void {
    const { bodies } = this;
    bodies.layer[body] = layer;
    bodies.speed[body] = speed;
    bodies.wishX[body] = wishX;
    bodies.wishY[body] = wishY;
    bodies.left[body] = left;
    bodies.precedence[body] = PRECEDENCE.ordinary;
    bodies.threads[body] = 0;
    this.movers[this.moverCount++] = body;
  }

  /** Works out every mover's move, and begins the next tick's list. */
  solve(): void {
    const { grid, contacts, ground, movers, moverCount } = this;
    this.round++;
    if (this.memberCount > 0) {
      grid.fill(this.bodies, this.members, this.memberCount);
      this.bodies.compareLevels(this.members, this.memberCount);
      this.findWidest();
      this.startNewcomers();
      this.chooseVelocities();
      contacts.find(grid, this.memberCount);
      for (let pass = 1; pass <= PASSES && contacts.relax(); pass++) {
        this.limitSpeeds();
        if (pass === 1) for (let i = 0; i < this.walledCount; i++) ground.confine(this.walled[i]);
      }
      for (let i = 0; i < moverCount; i++) ground.confine(movers[i]);
      contacts.veto();
      this.noteOutcomes();
    }
    this.jams.endTick();
    this.memberCount = this.moverCount = 0;
  }

  /**
   * After `solve`: fills `blockers` with those in a mover's way, the nearest first. Returns whether it is close beside
   * any body that is not a mover.
   */
  lookAhead(body: number, blockers: number[]): boolean {
    const { bodies, grid } = this;
    const { x, y, radius, speed } = bodies;
    const wish = length(bodies.wishX[body], bodies.wishY[body]);
    const count = grid.search(x[body], y[body], radius[body] + this.widest[body] + IN_FRONT);
    let [besideStanding, least, wedge] = [false, Infinity, -1];
    blockers.length = 0;
    for (let i = 0; i < count; i++) {
      const other = grid.found[i];
      if (other === body || !bodies.areLevel(body, other)) continue;
      const dx = x[other] - x[body];
      const dy = y[other] - y[body];
      const touching = radius[body] + radius[other];
      const gap = length(dx, dy) - touching;
      if (speed[other] === 0 && gap < BESIDE) besideStanding = true;
      if (speed[other] === 0 && gap < NEAR_MISS) wedge = other;
      const ahead = dx * bodies.wishX[body] + dy * bodies.wishY[body];
      const aside = Math.abs(dy * bodies.wishX[body] - dx * bodies.wishY[body]);
      const inWay = wish === 0 ? gap < NEAR_MISS : ahead > 0 && gap < IN_FRONT && aside < (touching + NEAR_MISS) * wish;
      if (!inWay) continue;
      if (gap < least) blockers.unshift(other);
      else blockers.push(other);
      least = Math.min(least, gap);
    }
    // One that is abeam is in the way too, where a wall turns the body against it.
    if (blockers.length === 0 && wedge >= 0 && bodies.walled[body] === 1) blockers.push(wedge);
    return besideStanding;
  }

  private admit(body: number): void {
    if (this.memberCount === this.members.length) {
      this.members = grown(this.members, this.memberCount);
      this.movers = grown(this.movers, this.memberCount);
      this.walled = grown(this.walled, this.memberCount);
      this.around = grown(this.around, this.memberCount);
    }
    this.members[this.memberCount++] = body;
  }

  private findWidest(): void {
    const { members, memberCount, widest, around } = this;
    const { x, y, radius } = this.bodies;
    let ordinary = 0;
    for (let i = 0; i < memberCount; i++) {
      if (radius[members[i]] <= ORDINARY_RADIUS) ordinary = Math.max(ordinary, radius[members[i]]);
    }
    for (let i = 0; i < memberCount; i++) widest[members[i]] = ordinary;
    for (let i = 0; i < memberCount; i++) {
      const giant = members[i];
      if (radius[giant] <= ORDINARY_RADIUS) continue;
      const count = this.grid.search(x[giant], y[giant], 2 * radius[giant] + NOTICE, around);
      for (let k = 0; k < count; k++) widest[around[k]] = Math.max(widest[around[k]], radius[giant]);
    }
  }

  /** A body that did not move in the last tick starts at the velocity that it wishes. */
  private startNewcomers(): void {
    const { bodies, movers, moverCount, movedIn, round } = this;
    for (let i = 0; i < moverCount; i++) {
      if (movedIn[movers[i]] === round - 1) continue;
      bodies.start(movers[i]);
      this.rested[movers[i]] = 0;
    }
  }

  private chooseVelocities(): void {
    const { bodies, movers, moverCount, movedIn, round, lookTicks, memberCount, untilLook } = this;
    const { sorted } = this.grid;
    // In the grid's order, so that neighbours are in the processor's cache.
    for (let i = 0; i < memberCount; i++) {
      const body = sorted[i];
      if (bodies.speed[body] === 0 || movedIn[body] === round) continue;
      if (movedIn[body] === round - 1 && --untilLook[body] > 0) continue;
      const density = this.swerve.choose(body, this.widest[body]);
      const interval = LOOK_FACTORS[density] * lookTicks;
      // The waits differ from body to body, which spreads the looks over the ticks. In a great throng they are longer.
      if (movedIn[body] !== round - 1) untilLook[body] = 1 + (body % lookTicks);
      else if (density === "sparse" || !this.jams.areGreat) untilLook[body] = interval;
      else untilLook[body] = interval + ((body + round) % (2 * interval));
    }
    this.walledCount = 0;
    for (let i = 0; i < moverCount; i++) {
      const body = movers[i];
      movedIn[body] = round;
      this.intend(body);
      const walled = isWalled(bodies.agent[body] as NavAgent, bodies.x[body], bodies.y[body], bodies.layer[body]);
      bodies.walled[body] = walled ? 1 : 0;
      if (walled) this.walled[this.walledCount++] = body;
    }
  }

  /** A body among others eases into the velocity that it chose. One that is alone has it at once. */
  private intend(body: number): void {
    const { bodies } = this;
    const ticks = 1 + this.rested[body];
    const seconds = this.seconds * ticks;
    const stride = this.seconds * bodies.speed[body];
    const speed = bodies.speed[body];
    const chosenX = bodies.chosenX(body);
    const chosenY = bodies.chosenY(body);
    const lagX = bodies.velocityX[body] - chosenX;
    const lagY = bodies.velocityY[body] - chosenY;
    const swerves = bodies.ahead[body] !== 1 || bodies.aside[body] !== 0;
    const lags = lagX * lagX + lagY * lagY > SLIGHT_LAG * SLIGHT_LAG * speed * speed;
    // Easing close to the goal would overshoot it.
    const eases = swerves || (bodies.hindered[body] === 1 && lags && bodies.left[body] > 3 * speed * EASING);
    const kept = eases ? Math.max(0, 1 - seconds / EASING) : 0;
    bodies.hindered[body] = eases || ticks > 1 ? 1 : 0;
    const velocityX = chosenX + lagX * kept;
    const velocityY = chosenY + lagY * kept;
    const intended = length(velocityX, velocityY);
    const scale = intended * ticks > speed ? stride / intended : seconds;
    const fastest = bodies.precedence[body] === PRECEDENCE.ordinary ? Math.min(speed, intended + JOSTLING) : speed;
    bodies.moveX[body] = velocityX * scale;
    bodies.moveY[body] = velocityY * scale;
    bodies.longest[body] = Math.min(stride, fastest * seconds);
  }

  private limitSpeeds(): void {
    const { movers, moverCount } = this;
    const { moveX, moveY } = this.bodies;
    for (let i = 0; i < moverCount; i++) {
      const body = movers[i];
      const squared = moveX[body] * moveX[body] + moveY[body] * moveY[body];
      const longest = this.bodies.longest[body];
      if (squared <= longest * longest) continue;
      const scale = longest / Math.sqrt(squared);
      moveX[body] *= scale;
      moveY[body] *= scale;
    }
  }

  private noteOutcomes(): void {
    const { movers, moverCount, rested, jams } = this;
    const { moveX, moveY, wishX, wishY, velocityX, velocityY, stalled } = this.bodies;
    for (let i = 0; i < moverCount; i++) {
      const body = movers[i];
      const seconds = this.seconds * (1 + rested[body]);
      rested[body] = 0;
      jams.noteStep(body);
      velocityX[body] = moveX[body] / seconds;
      velocityY[body] = moveY[body] / seconds;
      const headway = velocityX[body] * wishX[body] + velocityY[body] * wishY[body];
      const stalls = headway < HEADWAY * (wishX[body] * wishX[body] + wishY[body] * wishY[body]);
      stalled[body] = Math.max(0, stalled[body] + (stalls ? seconds : -seconds));
      if (stalled[body] > LONGEST_STALL) stalled[body] = PRESSING.from;
    }
  }
}
