// The predictor. Both ends derive an entity's interest tile and its corrections from `predict`, which uses whole
// numbers alone. `sample` follows the same motion smoothly between ticks, and nothing on the wire depends on it.
import { heading } from "../base/angles.ts";
import { HEIGHT_UNITS } from "../motion/air.ts";
import { evenAngleOf, nearest, quotient, root } from "../motion/whole-numbers.ts";

/** Steps a metre a second of the speed along a path. */
export const SPEED_STEPS = 128;
export const YAW_STEPS = 128;
/** Steps a metre of a height that is sent. */
export const HEIGHT_STEPS = 16;
/** Time counts in beats, of which a tick has this many. */
export const TICK_BEATS = 16;
/** A predicted place counts in grains, of which a step has this many. So does a predicted velocity. */
export const GRAINS = 64;
const NO_POINTS: readonly number[] = [];

/** The units of one entity's motion. */
export interface Scale {
  /** Steps a metre. */
  readonly steps: number;
  /** Steps a metre a second. */
  readonly velocitySteps: number;
  /** Beats a second. */
  readonly beats: number;
}

export function scaleFor(steps: number, tickRate: number): Scale {
  return { steps, velocitySteps: Math.max(4, quotient(2 * steps, 3)), beats: Math.round(tickRate * TICK_BEATS) };
}

/** From the end of `tick` on, a path is walked at `speed`. */
export interface SpeedChange {
  readonly tick: number;
  readonly speed: number;
}

/** Steps a metre a second of the speed at which an arc rises. */
export const RISE_STEPS = 8;

/** A jump or a fall: the height and the rise, in their steps, at the end of `tick`. */
export interface Arc {
  readonly tick: number;
  readonly height: number;
  readonly rise: number;
}

/** Metres, were there no floor or ceiling. `pull` is the welcome's. */
export function heightOnArc(arc: Arc, tick: number, tickRate: number, pull: number): number {
  const age = Math.max(0, tick - arc.tick);
  return (
    arc.height / HEIGHT_STEPS + (arc.rise * age) / (RISE_STEPS * tickRate) - (pull * age * age) / (2 * HEIGHT_UNITS)
  );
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

/** A motion at a whole tick, in whole grains. */
export class Prediction {
  x = 0;
  y = 0;
  vx = 0;
  vy = 0;
  /** The segment of the path that it is on and that segment's length, or else a drift's velocity and 0. */
  aheadX = 0;
  aheadY = 0;
  span = 0;
  /** As a pose's. */
  next = 0;
  toCorner = 0;
  left = 0;
}

/** What both ends believe about an entity: it walks a path, or drifts at a velocity, which may be zero. */
export class Motion {
  readonly scale: Scale;
  /** When it was at (x, y), which is in steps. A whole number of beats. */
  tick = 0;
  x = 0;
  y = 0;
  vx = 0;
  vy = 0;
  /** A braking drift comes to rest in a second and a half. */
  braking = false;
  /** The x and y in steps of each point of the path in turn. */
  points = NO_POINTS;
  /** Along this path or the last, and the one change of that which is foreseen. */
  speed: number;
  change: SpeedChange | undefined = undefined;
  /** Where it faces while it stands, or all the time if `holdsYaw`. The next brisk drift ends a brief hold. */
  yaw = 0;
  holdsYaw: boolean | "briefly" = false;
  dead = false;
  pushed = false;
  layer = 0;
  /** Undefined where the client works it out from the terrain. */
  height: number | undefined = undefined;
  arc: Arc | undefined = undefined;
  /** For each point, the grains of path up to it. */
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
    copy.change = this.change;
    copy.yaw = this.yaw;
    copy.holdsYaw = this.holdsYaw;
    copy.dead = this.dead;
    copy.pushed = this.pushed;
    copy.layer = this.layer;
    copy.height = this.height;
    copy.arc = this.arc;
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
      const dx = this.#along(i);
      const dy = this.#along(i + 1);
      walked += root(dx * dx + dy * dy);
      ends.push(walked);
    }
    this.#ends = ends;
  }

  /** The speed along a path just after a tick. */
  speedAt(tick: number): number {
    return this.change && this.change.tick <= tick ? this.change.speed : this.speed;
  }

  /** The change of speed that is still to come after a tick. */
  changeAfter(tick: number): SpeedChange | undefined {
    return this.change && this.change.tick > tick ? this.change : undefined;
  }

  /** Lengthens the path and forgets the points before the one that it last passed. */
  extend(next: number, added: readonly number[]): void {
    const { change, scale } = this;
    const points = [...this.points.slice(2 * next), ...added];
    if (next === 0) {
      this.restart(this.tick, this.x, this.y, points);
      return;
    }
    let grains = this.#ends[next - 1];
    let from = this.tick;
    const before = change ? Math.floor(this.#walked(change.tick)) : Infinity;
    if (change && grains > before) {
      [grains, from] = [grains - before, Math.max(from, change.tick)];
      [this.speed, this.change] = [change.speed, undefined];
    }
    const beats = quotient(grains * SPEED_STEPS * scale.beats, Math.max(1, this.speed * scale.steps * GRAINS));
    this.restart(from + beats / TICK_BEATS, this.points[2 * next - 2], this.points[2 * next - 1], points);
  }

  /** Beats since it began. */
  ageAt(tick: number): number {
    return Math.max(0, tick - this.tick) * TICK_BEATS;
  }

  predict(tick: number, at: Prediction): Prediction {
    const { steps, velocitySteps, beats } = this.scale;
    if (this.points.length > 0) {
      at.span = this.#locate(Math.floor(this.#walked(tick)), at);
      const span = Math.max(1, at.span);
      const rate = at.toCorner > 0 ? this.speedAt(tick) * velocitySteps * GRAINS : 0;
      at.x = this.points[2 * at.next] * GRAINS - quotient(at.aheadX * at.toCorner, span);
      at.y = this.points[2 * at.next + 1] * GRAINS - quotient(at.aheadY * at.toCorner, span);
      at.vx = quotient(at.aheadX * rate, span * SPEED_STEPS);
      at.vy = quotient(at.aheadY * rate, span * SPEED_STEPS);
      return at;
    }
    const rest = quotient(3 * beats, 2);
    const braked = this.braking ? Math.min(rest, this.ageAt(tick)) : 0;
    const travelled = this.braking ? quotient(braked * (2 * rest - braked), 2 * rest) : this.ageAt(tick);
    at.aheadX = this.vx * GRAINS;
    at.aheadY = this.vy * GRAINS;
    at.x = this.x * GRAINS + quotient(at.aheadX * steps * travelled, velocitySteps * beats);
    at.y = this.y * GRAINS + quotient(at.aheadY * steps * travelled, velocitySteps * beats);
    at.vx = quotient(at.aheadX * (rest - braked), rest);
    at.vy = quotient(at.aheadY * (rest - braked), rest);
    at.span = at.next = at.toCorner = at.left = 0;
    return at;
  }

  sample(tick: number, pose: Pose): Pose {
    const { steps, velocitySteps, beats } = this.scale;
    const grains = steps * GRAINS;
    if (this.points.length > 0) {
      const span = this.#locate(this.#walked(tick), pose) || 1;
      const speed = pose.toCorner > 0 ? this.speedAt(tick) / SPEED_STEPS : 0;
      pose.aheadX /= span;
      pose.aheadY /= span;
      pose.toCorner /= grains;
      pose.left /= grains;
      pose.x = this.points[2 * pose.next] / steps - pose.aheadX * pose.toCorner;
      pose.y = this.points[2 * pose.next + 1] / steps - pose.aheadY * pose.toCorner;
      pose.vx = pose.aheadX * speed;
      pose.vy = pose.aheadY * speed;
      return pose;
    }
    const rest = quotient(3 * beats, 2);
    const braked = this.braking ? Math.min(1, this.ageAt(tick) / rest) : 0;
    const seconds = (this.braking ? rest * braked * (1 - braked / 2) : this.ageAt(tick)) / beats;
    pose.aheadX = this.vx / velocitySteps;
    pose.aheadY = this.vy / velocitySteps;
    pose.x = this.x / steps + pose.aheadX * seconds;
    pose.y = this.y / steps + pose.aheadY * seconds;
    pose.vx = pose.aheadX * (1 - braked);
    pose.vy = pose.aheadY * (1 - braked);
    pose.next = pose.toCorner = pose.left = 0;
    return pose;
  }

  /** In radians. */
  yawAt(pose: Pose): number {
    const faces = this.holdsYaw || (pose.aheadX === 0 && pose.aheadY === 0);
    return faces ? (this.yaw * 2 * Math.PI) / YAW_STEPS : heading(pose.aheadX, pose.aheadY);
  }

  /** In steps. */
  predictYaw({ aheadX, aheadY }: Prediction): number {
    return this.holdsYaw || (aheadX === 0 && aheadY === 0) ? this.yaw : evenAngleOf(aheadX, aheadY) / 2;
  }

  /** Grains along one axis of the segment that ends at `points[i]`. */
  #along(i: number): number {
    return (this.points[i] - (i > 1 ? this.points[i - 2] : i === 0 ? this.x : this.y)) * GRAINS;
  }

  /** Grains of path behind it. At a whole tick it is a ratio of whole numbers, so rounding it down is exact. */
  #walked(tick: number): number {
    const { change, scale } = this;
    const age = this.ageAt(tick);
    const before = change ? Math.min(age, this.ageAt(change.tick)) : age;
    const sum = this.speed * before + (change ? change.speed * (age - before) : 0);
    return (sum * scale.steps * GRAINS) / (SPEED_STEPS * scale.beats);
  }

  /** Finds the segment that it is on after `walked` grains, and returns that segment's length. All in grains. */
  #locate(walked: number, at: Pose | Prediction): number {
    const ends = this.#ends;
    const last = ends.length - 1;
    let next = 0;
    while (next < last && ends[next] <= walked) next++;
    at.next = next;
    at.aheadX = this.#along(2 * next);
    at.aheadY = this.#along(2 * next + 1);
    at.toCorner = Math.max(0, ends[next] - walked);
    at.left = Math.max(0, ends[last] - walked);
    return ends[next] - (next > 0 ? ends[next - 1] : 0);
  }
}

/** A predicted coordinate, rounded to steps. */
export function stepOf(grains: number): number {
  return nearest(grains, GRAINS);
}

/** In steps, rounded to a multiple of `unit`. */
export function quantiseYaw(radians: number, unit = 1): number {
  return (Math.round((radians * YAW_STEPS) / (2 * Math.PI * unit)) * unit) & (YAW_STEPS - 1);
}
