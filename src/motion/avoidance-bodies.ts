import { grown, setDense } from "../base/columns.ts";
import type { NavAgent } from "../terrain/walk/nav-agent.ts";

/** Seconds of stalling between which a body presses on. Pressing for longer would only pack a jam tighter. */
export const PRESSING = { from: 0.4, until: 1 } as const;

/** A body that has been given the right of way, or is getting out of it, pushes aside all that rank below it. */
export const PRECEDENCE = { waiting: 0, ordinary: 1, steppingAside: 2, first: 3 } as const;

/** What avoidance knows of solid bodies, a column for each field. Columns are replaced as they grow. */
export class AvoidanceBodies {
  // Set for every body that takes part in a tick.
  x = new Float64Array(0);
  y = new Float64Array(0);
  z = new Float64Array(0);
  radius = new Float64Array(0);
  height = new Float64Array(0);
  /** Metres a second that it never exceeds. 0 for one that avoidance may not move. */
  speed = new Float64Array(0);

  // Set for movers.
  layer = new Uint8Array(0);
  readonly agent: (NavAgent | undefined)[] = [];
  /** The velocity that it would have alone. */
  wishX = new Float64Array(0);
  wishY = new Float64Array(0);
  /** Metres to its goal. Where two block each other, the nearer goes first. */
  left = new Float64Array(0);
  precedence = new Uint8Array(0);
  /** 1 where its way was planned round those that stand, so that it need not dodge them. */
  threads = new Uint8Array(0);

  // Kept from tick to tick.
  velocityX = new Float64Array(0);
  velocityY = new Float64Array(0);
  /** The velocity that it has chosen, in parts of its wish: along it, and to the right of it. */
  ahead = new Float64Array(0);
  aside = new Float64Array(0);
  /** Seconds for which it has got nowhere, lately. */
  stalled = new Float64Array(0);

  // The outcome of a tick, for movers.
  moveX = new Float64Array(0);
  moveY = new Float64Array(0);
  /** Metres that the move may come to by corrections: 0 if it stands or rests. Only those that it could touch within this are watched. */
  longest = new Float64Array(0);
  /** 1 where it starts in a node with a closed step. */
  walled = new Uint8Array(0);
  endLayer = new Uint8Array(0);
  /** 1 where another body made it do anything but what it wished. */
  hindered = new Uint8Array(0);
  /** 1 where its last look ahead showed many others close by, all of them movers. */
  inThrong = new Uint8Array(0);

  /** Whether every two of this tick's bodies are level, as on flat ground. */
  private areAllLevel = false;

  /** Puts a body where it is for this tick, as one that cannot be moved. */
  place(body: number, agent: NavAgent, x: number, y: number, z: number): void {
    if (body >= this.x.length) this.grow(body);
    if (this.agent[body] !== agent) setDense(this.agent, body, agent);
    this.radius[body] = agent.rules.radius;
    this.height[body] = agent.rules.height;
    this.speed[body] = 0;
    this.hold(body, x, y, z);
  }

  /** Keeps a body at a place for this tick. */
  hold(body: number, x: number, y: number, z: number): void {
    this.x[body] = x;
    this.y[body] = y;
    this.z[body] = z;
    this.longest[body] = this.moveX[body] = this.moveY[body] = 0;
  }

  /** Forgets how a body was moving. */
  start(body: number): void {
    this.velocityX[body] = this.wishX[body];
    this.velocityY[body] = this.wishY[body];
    this.aside[body] = this.stalled[body] = this.hindered[body] = 0;
    this.ahead[body] = 1;
  }

  chosenX(body: number): number {
    return this.wishX[body] * this.ahead[body] - this.wishY[body] * this.aside[body];
  }

  chosenY(body: number): number {
    return this.wishY[body] * this.ahead[body] + this.wishX[body] * this.aside[body];
  }

  /** Call once the first `count` of `members` have been placed. It spares `areLevel` two reads from memory for each body. */
  compareLevels(members: Int32Array, count: number): void {
    const { z, height } = this;
    let highestFeet = -Infinity;
    let lowestHead = Infinity;
    for (let i = 0; i < count; i++) {
      const feet = z[members[i]];
      if (feet > highestFeet) highestFeet = feet;
      if (feet + height[members[i]] < lowestHead) lowestHead = feet + height[members[i]];
    }
    this.areAllLevel = highestFeet < lowestHead;
  }

  /** False for two on different floors, or one flying over the other. */
  areLevel(a: number, b: number): boolean {
    if (this.areAllLevel) return true;
    const rise = this.z[b] - this.z[a];
    return rise < this.height[a] && -rise < this.height[b];
  }

  /** Whether `a` presses on through `b`: by precedence, or else because it has stalled and is nearer its goal. */
  presses(a: number, b: number): boolean {
    const { precedence } = this;
    if (this.speed[b] === 0) return false;
    if (precedence[a] !== precedence[b]) return precedence[a] > Math.max(precedence[b], PRECEDENCE.ordinary);
    if (this.stalled[a] < PRESSING.from || this.stalled[a] > PRESSING.until) return false;
    return this.left[a] < this.left[b] || (this.left[a] === this.left[b] && a < b);
  }

  private grow(body: number): void {
    for (const name of MEASURES) this[name] = grown(this[name], body);
    for (const name of BYTES) this[name] = grown(this[name], body);
  }
}

const MEASURES = [
  ...(["x", "y", "z", "radius", "height", "speed", "wishX", "wishY", "left"] as const),
  ...(["velocityX", "velocityY", "ahead", "aside", "stalled", "moveX", "moveY", "longest"] as const),
];
const BYTES = ["layer", "precedence", "threads", "walled", "endLayer", "hindered", "inThrong"] as const;
