// The predictor. Both ends must get the same digits from it, since they derive an entity's cell from its result.
import { heading } from "../base/angles.ts";
import { length } from "../base/point.ts";

/** Steps a metre a second of the speed along a path. */
export const SPEED_STEPS = 128;
export const YAW_STEPS = 128;
/** Steps a metre of a height that is sent. */
export const HEIGHT_STEPS = 16;
/** A motion starts at a multiple of 1/16 of a tick. */
export const TICK_STEPS = 16;
/** Seconds in which a braking drift comes to rest. */
const BRAKING_SECONDS = 1.5;
const NO_POINTS: readonly number[] = [];

/** The units of one entity's motion. */
export interface Scale {
  /** Steps a metre. */
  readonly steps: number;
  /** Steps a metre a second. */
  readonly velocitySteps: number;
  readonly tickRate: number;
}

export function scaleFor(steps: number, tickRate: number): Scale {
  return { steps, velocitySteps: Math.max(4, steps / 1.5), tickRate };
}

/** A motion at one moment, in metres and seconds. */
export class Pose {
  x = 0;
  y = 0;
  vx = 0;
  vy = 0;
  /** Along the direction of travel, or the last one; of any length, and zero where there was none. */
  aheadX = 0;
  aheadY = 0;
  /** The point of the path that it is heading for. */
  next = 0;
  /** Metres to that point, and of path left in all. */
  toCorner = 0;
  left = 0;

  get moving(): boolean {
    return this.vx !== 0 || this.vy !== 0;
  }
}

/** What both ends believe about an entity: it walks a path, or drifts at a velocity, which may be zero. */
export class Motion {
  readonly scale: Scale;
  /** When it was at (x, y), which is in steps. */
  tick = 0;
  x = 0;
  y = 0;
  vx = 0;
  vy = 0;
  braking = false;
  /** The x and y in steps of each point of the path in turn. */
  points = NO_POINTS;
  /** Along this path or the last. */
  speed: number;
  /** Where it faces while it stands, or all the time if `holdsYaw`. The next drift ends a brief hold. */
  yaw = 0;
  holdsYaw: boolean | "briefly" = false;
  dead = false;
  pushed = false;
  layer = 0;
  /** Undefined where the client works it out from the terrain. */
  height: number | undefined = undefined;
  /** For each point, the metres of path up to it. */
  #ends = NO_POINTS;

  /** `speed` is in metres a second. */
  constructor(scale: Scale, speed: number) {
    this.scale = scale;
    this.speed = Math.round(speed * SPEED_STEPS);
  }

  copy(): Motion {
    const copy = new Motion(this.scale, 0);
    copy.tick = this.tick;
    copy.x = this.x;
    copy.y = this.y;
    copy.vx = this.vx;
    copy.vy = this.vy;
    copy.braking = this.braking;
    copy.points = this.points;
    copy.#ends = this.#ends;
    copy.speed = this.speed;
    copy.yaw = this.yaw;
    copy.holdsYaw = this.holdsYaw;
    copy.dead = this.dead;
    copy.pushed = this.pushed;
    copy.layer = this.layer;
    copy.height = this.height;
    return copy;
  }

  /** Stands at (x, y) from `tick` on, or walks `points` from there. */
  restart(tick: number, x: number, y: number, points = NO_POINTS): void {
    this.tick = tick;
    this.x = x;
    this.y = y;
    this.vx = this.vy = 0;
    this.braking = false;
    this.points = points;
    const ends: number[] = [];
    for (let i = 0, walked = 0; i < points.length; i += 2) {
      walked += length(points[i] - (i > 0 ? points[i - 2] : x), points[i + 1] - (i > 0 ? points[i - 1] : y));
      ends.push(walked / this.scale.steps);
    }
    this.#ends = ends;
  }

  /** Lengthens the path and forgets the points before the one that it last passed. */
  extend(next: number, added: readonly number[]): void {
    const points = [...this.points.slice(2 * next), ...added];
    if (next === 0 || this.speed === 0) {
      this.restart(this.tick, this.x, this.y, points);
      return;
    }
    const ticks = (this.#ends[next - 1] * SPEED_STEPS * this.scale.tickRate) / this.speed;
    const passedAt = this.tick + Math.floor(ticks * TICK_STEPS) / TICK_STEPS;
    this.restart(passedAt, this.points[2 * next - 2], this.points[2 * next - 1], points);
  }

  sample(tick: number, pose: Pose): Pose {
    const seconds = Math.max(0, tick - this.tick) / this.scale.tickRate;
    if (this.points.length > 0) this.#walk(seconds, pose);
    else this.#drift(seconds, pose);
    return pose;
  }

  /** In radians. */
  yawAt(pose: Pose): number {
    const faces = this.holdsYaw || (pose.aheadX === 0 && pose.aheadY === 0);
    return faces ? (this.yaw * 2 * Math.PI) / YAW_STEPS : heading(pose.aheadX, pose.aheadY);
  }

  #drift(seconds: number, pose: Pose): void {
    const { steps, velocitySteps } = this.scale;
    const braked = this.braking ? Math.min(1, seconds / BRAKING_SECONDS) : 0;
    const travelled = this.braking ? BRAKING_SECONDS * braked * (1 - braked / 2) : seconds;
    pose.aheadX = this.vx / velocitySteps;
    pose.aheadY = this.vy / velocitySteps;
    pose.x = this.x / steps + pose.aheadX * travelled;
    pose.y = this.y / steps + pose.aheadY * travelled;
    pose.vx = pose.aheadX * (1 - braked);
    pose.vy = pose.aheadY * (1 - braked);
    pose.next = pose.toCorner = pose.left = 0;
  }

  #walk(seconds: number, pose: Pose): void {
    const { points } = this;
    const ends = this.#ends;
    const { steps } = this.scale;
    const speed = this.speed / SPEED_STEPS;
    const walked = speed * seconds;
    const last = ends.length - 1;
    let next = 0;
    while (next < last && ends[next] <= walked) next++;
    const dx = (points[2 * next] - (next > 0 ? points[2 * next - 2] : this.x)) / steps;
    const dy = (points[2 * next + 1] - (next > 0 ? points[2 * next - 1] : this.y)) / steps;
    const span = ends[next] - (next > 0 ? ends[next - 1] : 0);
    const toGo = Math.max(0, ends[next] - walked);
    pose.aheadX = span > 0 ? dx / span : 0;
    pose.aheadY = span > 0 ? dy / span : 0;
    pose.x = points[2 * next] / steps - pose.aheadX * toGo;
    pose.y = points[2 * next + 1] / steps - pose.aheadY * toGo;
    pose.vx = toGo > 0 ? pose.aheadX * speed : 0;
    pose.vy = toGo > 0 ? pose.aheadY * speed : 0;
    pose.next = next;
    pose.toCorner = toGo;
    pose.left = Math.max(0, ends[last] - walked);
  }
}

/** In steps, rounded to a multiple of `unit`. */
export function quantiseYaw(radians: number, unit = 1): number {
  return (Math.round((radians * YAW_STEPS) / (2 * Math.PI * unit)) * unit) & (YAW_STEPS - 1);
}
