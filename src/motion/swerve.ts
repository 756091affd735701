import { cosine, sine } from "../base/angles.ts";
import { clamp, length } from "../base/point.ts";
import type { NavAgent } from "../terrain/walk/nav-agent.ts";
import type { AvoidanceBodies } from "./avoidance-bodies.ts";
import type { NeighbourGrid } from "./neighbour-grid.ts";
import { isWalled, type SafeGround } from "./safe-ground.ts";

/** Seconds ahead within which a collision matters. */
const HORIZON = 1;
/** Metres between two bodies' edges: the first look round, and the longest. */
const NEAR_LOOK = 0.8;
const FAR_LOOK = 5;
/** With this many close by, there is no need to look further. */
const CROWDED = 4;
/** With this many within its longest look, it is in a stream whose velocities change slowly. */
const BUSY = 10;
const MOST_HEEDED = 6;
/** Metres that a body likes to have to spare. */
const ELBOW_ROOM = 0.04;
/** Metres of a detour that must be clear of walls. */
const WALL_LOOK = 0.4;

// What a velocity costs, where standing still instead of walking freely costs about 1.
const CHANGE_COST = 0.8;
const SIDEWAYS_COST = 0.5;
const LEFT_COST = 0.3;
const COLLISION_COST = 2;
/** For each second stalled. It makes a body try the way round. */
const IDLING_COST = 1;
/** For a stalled body that bears right, so that a jam turns like a roundabout and unwinds. */
const CIRCLING_GAIN = 0.5;

/** Pairs of parts of the wish, along it and to its right. */
const OPTIONS = Float64Array.from(
  [
    { pace: 1, turns: [0.15, 0.35, 0.6, 0.9, 1.25, 1.6, 2] },
    { pace: 0.75, turns: [0] },
    { pace: 0.5, turns: [0, 0.6, 1.3] },
    { pace: 0.25, turns: [0] },
    { pace: 0, turns: [0] },
  ].flatMap(({ pace, turns }) =>
    turns
      .flatMap((turn) => (turn === 0 ? [0] : [turn, -turn]))
      .flatMap((turn) => [turn === 0 ? pace : pace * cosine(turn), pace * sine(turn)]),
  ),
);

/** Fields of a heeded neighbour. Its place and velocity are along the chooser's wish and to the right of it. */
const [AHEAD, ASIDE, PACE_AHEAD, PACE_ASIDE, CLEARANCE, FIELDS] = [0, 1, 2, 3, 4, 5];

export type Density = "sparse" | "busy" | "crowded";

/**
 * Looks ahead for one body and picks, from a fan of velocities, the one that best trades progress against collisions
 * and against changing its mind. Bodies choose in turn and see each other's choices, so two never dodge the same way.
 */
export class Swerve {
  private readonly bodies: AvoidanceBodies;
  private readonly grid: NeighbourGrid;
  private readonly ground: SafeGround;
  private readonly heeded = new Float64Array(MOST_HEEDED * FIELDS);
  private readonly nearest = new Int32Array(MOST_HEEDED);
  private readonly gaps = new Float64Array(MOST_HEEDED);
  private count = 0;
  // The choice in hand. Time is counted in metres that the body would walk alone.
  private body = 0;
  private wish = 0.5;
  private horizon = 0.5;
  private bestCost = 0.5;
  private bestAhead = 0.5;
  private bestAside = 0.5;
  private walled = false;
  // Of the body, kept here because every option needs them.
  private lastAhead = 0.5;
  private lastAside = 0.5;
  private stalled = 0.5;
  private width = 0.5;

  constructor(bodies: AvoidanceBodies, grid: NeighbourGrid, ground: SafeGround) {
    this.bodies = bodies;
    this.grid = grid;
    this.ground = ground;
  }

  /** Sets the body's `ahead` and `aside`. `widest` is the largest radius that may be near it. Returns how many others are about. */
  choose(body: number, widest: number): Density {
    const { bodies, heeded } = this;
    this.body = body;
    this.wish = length(bodies.wishX[body], bodies.wishY[body]);
    this.horizon = Math.min(Math.max(this.wish * HORIZON, 4 * bodies.radius[body]), bodies.left[body]);
    this.width = 2 * bodies.radius[body] + ELBOW_ROOM;
    this.count = 0;
    const density = this.wish > 0 ? this.lookRound(widest) : "sparse";
    let inThrong = density === "crowded";
    for (let i = 0; i < this.count && inThrong; i++) inThrong = bodies.speed[this.nearest[i]] > 0;
    bodies.inThrong[body] = inThrong ? 1 : 0;
    this.bestAhead = 1;
    this.bestAside = 0;
    const danger = this.dangerOf(1, 0, Infinity);
    if (danger > 0) {
      this.walled = isWalled(bodies.agent[body] as NavAgent, bodies.x[body], bodies.y[body], bodies.layer[body]);
      // Retreat gets no credit for being steady, or a body could be swept along in front of a column for ever.
      this.lastAhead = Math.max(0, bodies.ahead[body]);
      this.lastAside = bodies.aside[body];
      this.stalled = bodies.stalled[body];
      this.bestCost = this.effortOf(1, 0) + danger;
      this.consider(bodies.ahead[body], bodies.aside[body]);
      // Falling in with a neighbour keeps a column flowing, and backs out of a corridor before one who presses on.
      for (let at = 0; at < Math.min(this.count, 3) * FIELDS; at += FIELDS) {
        const scale = 1 / Math.max(1, length(heeded[at + PACE_AHEAD], heeded[at + PACE_ASIDE]));
        this.consider(heeded[at + PACE_AHEAD] * scale, heeded[at + PACE_ASIDE] * scale);
      }
      for (let at = 0; at < OPTIONS.length; at += 2) this.consider(OPTIONS[at], OPTIONS[at + 1]);
    }
    bodies.ahead[body] = this.bestAhead;
    bodies.aside[body] = this.bestAside;
    return density;
  }

  private lookRound(widest: number): Density {
    const { bodies, grid, body, wish } = this;
    const forwardX = bodies.wishX[body] / wish;
    const forwardY = bodies.wishY[body] / wish;
    const touching = bodies.radius[body] + widest;
    // The circles lie mostly ahead.
    let look = NEAR_LOOK;
    let found = 0;
    for (let pass = 0; pass < 2 && found <= CROWDED; pass++) {
      if (pass > 0) look = clamp(wish * HORIZON, 2 * NEAR_LOOK, FAR_LOOK);
      const lead = 0.4 * look;
      found = grid.search(bodies.x[body] + forwardX * lead, bodies.y[body] + forwardY * lead, touching + look - lead);
    }
    for (let i = 0; i < found; i++) this.rank(grid.found[i]);
    for (let i = 0; i < this.count; i++) this.heed(this.nearest[i], i * FIELDS, forwardX, forwardY);
    return look === NEAR_LOOK ? "crowded" : found > BUSY ? "busy" : "sparse";
  }

  /** Keeps `nearest` sorted by the gap between the two bodies. */
  private rank(other: number): void {
    const { bodies, body, nearest, gaps } = this;
    if (other === body || !bodies.areLevel(body, other) || bodies.presses(body, other)) return;
    if (bodies.threads[body] === 1 && bodies.speed[other] === 0) return;
    const gap = length(bodies.x[other] - bodies.x[body], bodies.y[other] - bodies.y[body]) - bodies.radius[other];
    if (this.count === MOST_HEEDED && gap >= gaps[MOST_HEEDED - 1]) return;
    let at = this.count < MOST_HEEDED ? this.count++ : MOST_HEEDED - 1;
    for (; at > 0 && gaps[at - 1] > gap; at--) {
      gaps[at] = gaps[at - 1];
      nearest[at] = nearest[at - 1];
    }
    gaps[at] = gap;
    nearest[at] = other;
  }

  private heed(other: number, at: number, forwardX: number, forwardY: number): void {
    const { bodies, body, heeded, wish } = this;
    const dx = bodies.x[other] - bodies.x[body];
    const dy = bodies.y[other] - bodies.y[body];
    // Half-way between how the other moves and how it has chosen to.
    const moves = bodies.speed[other] > 0;
    const velocityX = moves ? (bodies.velocityX[other] + bodies.chosenX(other)) / (2 * wish) : 0;
    const velocityY = moves ? (bodies.velocityY[other] + bodies.chosenY(other)) / (2 * wish) : 0;
    const touching = bodies.radius[body] + bodies.radius[other] + (moves ? ELBOW_ROOM : 0);
    heeded[at + AHEAD] = dx * forwardX + dy * forwardY;
    heeded[at + ASIDE] = dy * forwardX - dx * forwardY;
    heeded[at + PACE_AHEAD] = velocityX * forwardX + velocityY * forwardY;
    heeded[at + PACE_ASIDE] = velocityY * forwardX - velocityX * forwardY;
    heeded[at + CLEARANCE] = Math.max(0, dx * dx + dy * dy - touching * touching);
  }

  private consider(ahead: number, aside: number): void {
    let cost = this.effortOf(ahead, aside);
    if (cost >= this.bestCost) return;
    cost += this.dangerOf(ahead, aside, this.bestCost - cost);
    if (cost >= this.bestCost || (this.walled && !this.isWalkable(ahead, aside))) return;
    this.bestCost = cost;
    this.bestAhead = ahead;
    this.bestAside = aside;
  }

  private effortOf(ahead: number, aside: number): number {
    const { stalled } = this;
    const change = length(ahead - this.lastAhead, aside - this.lastAside);
    const idling = (1 - ahead * ahead - aside * aside) * stalled;
    const sideways = SIDEWAYS_COST * Math.abs(aside) + (aside < 0 ? -LEFT_COST * aside : 0);
    const circling = CIRCLING_GAIN * aside * Math.min(1, stalled);
    return 1 - ahead + sideways + CHANGE_COST * change + IDLING_COST * idling - circling;
  }

  /** Grows with how soon and how squarely the body would hit others. It stops counting at `enough`. */
  private dangerOf(ahead: number, aside: number, enough: number): number {
    const { heeded, horizon } = this;
    let danger = 0;
    for (let at = 0, end = this.count * FIELDS; at < end && danger < enough; at += FIELDS) {
      const closingAhead = ahead - heeded[at + PACE_AHEAD];
      const closingAside = aside - heeded[at + PACE_ASIDE];
      const approach = closingAhead * heeded[at + AHEAD] + closingAside * heeded[at + ASIDE];
      if (approach <= 0) continue;
      const closing = closingAhead * closingAhead + closingAside * closingAside;
      const discriminant = approach * approach - closing * heeded[at + CLEARANCE];
      if (discriminant <= 0) continue;
      const root = Math.sqrt(discriminant);
      const soon = 1 - (approach - root) / (closing * horizon);
      if (soon <= 0) continue;
      const impact = root / this.width;
      danger += COLLISION_COST * soon * Math.min(impact, 1.5);
    }
    return danger;
  }

  private isWalkable(ahead: number, aside: number): boolean {
    const { bodies, body } = this;
    const scale = WALL_LOOK / this.wish;
    const dx = (bodies.wishX[body] * ahead - bodies.wishY[body] * aside) * scale;
    const dy = (bodies.wishY[body] * ahead + bodies.wishX[body] * aside) * scale;
    return this.ground.allows(body, dx, dy);
  }
}
