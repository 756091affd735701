import { heading, wrapAngle } from "../../base/angles.ts";
import type { Clock } from "../../base/clock.ts";
import { distance, length, type Position } from "../../base/point.ts";
import { isSamePace, type Pace, paceAfter } from "../../protocol/baseline.ts";
import { BitReader } from "../../protocol/bits/bit-reader.ts";
import { BitWriter } from "../../protocol/bits/bit-writer.ts";
import { CorrectionWriter } from "../../protocol/correction-writer.ts";
import { type Motion, Pose, SPEED_STEPS } from "../../protocol/predictor.ts";
import { FAR, LEAPING, PUSHED, type Trail } from "../../sim/entities/entity-table.ts";
import type { Population } from "../../sim/entities/population.ts";
import type { ReplicationHost } from "../host.ts";
import type { ReplicationSettings } from "../options.ts";
import { DriftChoice } from "./drift-choice.ts";
import type { PositionHistory } from "./position-history.ts";
import { placeAlong, pushPathOf, segmentNear, stepInside, stretchOf } from "./stretch.ts";
import type { Track } from "./track.ts";

/** Metres a second below which an entity counts as standing. */
const STANDING_SPEED = 0.12;
/** Seconds of path that clients should have in hand, so that it does not run out while the next stretch travels. */
export const PATH_IN_HAND = 1;
/** Seconds ahead at which a path must still agree with the trail. */
const PATH_HORIZON = 0.5;
/** A solid whose velocity differs from its trail's by more than this share is being jostled too much for a path. */
const JOSTLED = 0.3;
/** Radians. */
const FACING_ITS_WAY = 0.75;
/** Of the tolerance: an error that will have grown to this by the next frame is corrected now. */
const FORESEEN_ERROR = 1.45;
/** A jostled body's drift is partly its mean velocity over this time, and it has stopped only if it stood for all of it. */
const JOSTLE_MS = 250;
const MEAN_SHARE = 0.4;

/** The bodies on the ground, or those on one deck. */
export type CorrectorHost = Pick<ReplicationHost, "population" | "clock" | "speedsAhead" | "forecastPush">;

/** Decides when clients' prediction of where an entity is has gone wrong, and finds a cheap way to mend it. */
export class MotionCorrector {
  /** The last correction that `correct` returned. */
  readonly written = new BitWriter();
  readonly correction = new CorrectionWriter();
  /** By slot, the last tick in which a push moved it since the last frame. */
  readonly pushedAt = new Map<number, number>();
  private readonly host: CorrectorHost;
  private readonly population: Population;
  private readonly clock: Clock;
  private readonly history: PositionHistory;
  private readonly settings: ReplicationSettings;
  private readonly trial = new Pose();
  /** The entity at hand: where it is, where it was, and its velocity. */
  private readonly place = { x: 0, y: 0 };
  private readonly earlier: Position = { x: 0, y: 0, z: 0 };
  private vx = 0;
  private vy = 0;
  /** The velocity that a drift should have. */
  private readonly likely = { x: 0, y: 0 };
  private readonly drifts = new DriftChoice(this.correction, this.place, this.likely);

  constructor(host: CorrectorHost, history: PositionHistory, settings: ReplicationSettings) {
    this.host = host;
    this.population = host.population;
    this.clock = host.clock;
    this.history = history;
    this.settings = settings;
  }

  /** The corrected motion, or undefined if the present one will do. `correction` must have begun on the track. */
  correct(track: Track, forced: boolean): Motion | undefined {
    const { table } = this.population;
    const { pose } = this.correction;
    const { body: slot } = track;
    const trail = this.trailOf(track);
    const newTrail = trail !== undefined && trail !== track.trail;
    if (newTrail) track.trailSent = false;
    track.trail = trail;
    this.place.x = table.x[slot];
    this.place.y = table.y[slot];
    const error = length(this.place.x - pose.x, this.place.y - pose.y) / track.fidelity.tolerance;
    if (table.has(slot, PUSHED) && !table.has(slot, LEAPING)) return this.followPush(track, forced || error > 1);
    const onPath = pose.left > 0;
    const stands = this.place.x === track.seenX && this.place.y === track.seenY;
    const setsOff = track.motion.change?.tick === this.clock.tick && trail !== undefined;
    const creeps = stands && pose.moving && !setsOff && !(onPath && pose.left < track.fidelity.tolerance);
    // The path of a push that is over, or one that waits for a root to end and has been given up.
    const stale = this.isPushed(slot) || (onPath && !trail && !pose.moving);
    const wrong =
      forced ||
      (creeps && !this.isJostled(track)) ||
      stale ||
      (trail !== undefined && this.changesPace(track)) ||
      error > 1 ||
      (error > 0.5 && !(onPath && trail) && this.willGoWrong(track));
    if (!wrong && !trail) return undefined;
    if (!wrong && trail) {
      const extended = onPath ? this.extend(track, trail) : undefined;
      if (!newTrail || ((pose.moving || !onPath) && this.agrees(track, trail, extended ?? track.motion)))
        return extended;
    }
    this.measureVelocity(track);
    const path =
      trail && this.walksTrail(track, trail, setsOff || (newTrail && !pose.moving))
        ? this.sendPath(track, trail)
        : undefined;
    return path ?? (wrong ? this.sendDrift(track) : undefined);
  }

  /** Whether a push holds the entity, or has moved it since the last frame. */
  isPushed(slot: number): boolean {
    return this.population.table.has(slot, PUSHED) || (this.pushedAt.size > 0 && this.pushedAt.has(slot));
  }

  /** Whether the entity moved in the last tick. */
  moves(track: Track): boolean {
    this.measureVelocity(track);
    return this.vx !== 0 || this.vy !== 0;
  }

  /** The trail, if it is worth sending. A solid that makes straight for a target is soon jostled, or aims anew. */
  private trailOf({ body: slot, kind }: Track): Trail | undefined {
    const trail = this.population.table.trail[slot];
    return this.settings.pathAhead === 0 || (kind.rules.solid && trail?.points.length === 2) ? undefined : trail;
  }

  /** Whether the entity moves and faces the way that it is going. */
  facesItsWay(track: Track): boolean {
    const yaw = this.population.table.yaw[track.body];
    return this.moves(track) && Math.abs(wrapAngle(heading(this.vx, this.vy) - yaw)) < FACING_ITS_WAY;
  }

  /** A push is sent as the path that it will take, so that no client draws it going further. */
  private followPush(track: Track, wrong: boolean): Motion | undefined {
    const { correction, place } = this;
    const { motion, fidelity } = track;
    const { way, speed, complete } = this.host.forecastPush(track.body);
    const points = pushPathOf(way, place, fidelity, this.population.kindOf(track.body).agent);
    const [x, y] = [this.stepFor(track, place.x), this.stepFor(track, place.y)];
    const [endX, endY] = points.length > 0 ? points.slice(-2) : [x, y];
    const [sentX, sentY] = motion.points.length > 0 ? motion.points.slice(-2) : [motion.x, motion.y];
    const endsRight = complete ? endX === sentX && endY === sentY : correction.pose.left > speed * PATH_IN_HAND;
    if (!wrong && motion.pushed && endsRight) return undefined;
    if (points.length === 0) correction.writeHalt(this.blank(), x, y);
    else correction.writeRoute(this.blank(), x, y, { speed: Math.ceil(speed * SPEED_STEPS) }, points);
    return this.readBack();
  }

  private stepFor({ body: slot, fidelity }: Track, metres: number): number {
    const { steps } = fidelity.scale;
    return this.isPushed(slot)
      ? stepInside(this.population.kindOf(slot).agent, metres, steps)
      : Math.round(metres * steps);
  }

  /** Its speed, and the next change that the end of a timed effect will bring. */
  private paceOf({ body: slot, kind }: Track): Pace {
    const speed = Math.round(this.population.speedOf(slot) * SPEED_STEPS);
    const [next] = this.host.speedsAhead(slot);
    if (!next) return { speed };
    const later = Math.min(next.speed * this.population.table.pace[slot], kind.rules.maxSpeed);
    return { speed, change: { tick: next.afterTick, speed: Math.round(later * SPEED_STEPS) } };
  }

  /** Whether clients expect another change of speed than the one that is coming. */
  private changesPace(track: Track): boolean {
    const { motion, body: slot } = track;
    if (!motion.change && this.host.speedsAhead(slot).length === 0) return false;
    const pace = this.paceOf(track);
    if (this.correction.pose.left === 0) return pace.speed === 0 && (pace.change?.speed ?? 0) > 0;
    return !isSamePace(pace, paceAfter(motion, this.clock.tick));
  }

  private willGoWrong(track: Track): boolean {
    const { frameTicks, tickRate } = this.settings.welcome;
    this.measureVelocity(track);
    const { x, y } = track.motion.sample(this.clock.tick + frameTicks, this.trial);
    const seconds = frameTicks / tickRate;
    const error = length(this.place.x + this.vx * seconds - x, this.place.y + this.vy * seconds - y);
    return error > FORESEEN_ERROR * track.fidelity.tolerance;
  }

  private measureVelocity(track: Track): void {
    const { table } = this.population;
    const { tick, tickRate } = this.clock;
    const { earlier } = this;
    const { body: slot } = track;
    let ticks = 1;
    if (table.has(slot, FAR)) {
      ticks = track.checkedAt < 0 ? Infinity : tick - track.checkedAt;
      earlier.x = track.seenX;
      earlier.y = track.seenY;
    } else if (!this.history.knows(slot) || this.history.recall(slot, tick - 1, earlier)) ticks = Infinity;
    // A push ends dead.
    if (this.pushedAt.size > 0 && this.pushedAt.get(slot) === tick) ticks = Infinity;
    const vx = ((table.x[slot] - earlier.x) * tickRate) / ticks;
    const vy = ((table.y[slot] - earlier.y) * tickRate) / ticks;
    const speed = length(vx, vy);
    const cap = table.has(slot, PUSHED) ? Infinity : track.kind.rules.maxSpeed;
    const share = speed < STANDING_SPEED ? 0 : Math.min(1, cap / speed);
    this.vx = vx * share;
    this.vy = vy * share;
  }

  private walksTrail(track: Track, trail: Trail, settingOut: boolean): boolean {
    const target = trail.points[trail.next];
    const speed = this.population.speedOf(track.body);
    if (!target) return false;
    if (speed * SPEED_STEPS < 1) return (this.paceOf(track).change?.speed ?? 0) > 0;
    if (this.vx === 0 && this.vy === 0) return settingOut || speed < STANDING_SPEED;
    if (!track.kind.rules.solid) return true;
    const scale = speed / (distance(this.place, target) || 1);
    const off = length((target.x - this.place.x) * scale - this.vx, (target.y - this.place.y) * scale - this.vy);
    return off <= JOSTLED * speed;
  }

  /** Whether a motion is right now, and stays so while the entity walks its trail. */
  private agrees(track: Track, trail: Trail, motion: Motion, share = 1): boolean {
    const { tick, tickRate } = this.clock;
    const { tolerance } = track.fidelity;
    if (distance(motion.sample(tick, this.trial), this.place) > share * tolerance) return false;
    const ticks = Math.min(PATH_HORIZON * tickRate, (motion.changeAfter(tick)?.tick ?? Infinity) - tick);
    const ahead = placeAlong(trail, this.place, (ticks / tickRate) * this.population.speedOf(track.body));
    return distance(motion.sample(tick + ticks, this.trial), ahead) <= tolerance;
  }

  private extend(track: Track, trail: Trail): Motion | undefined {
    const { left } = this.correction.pose;
    const { motion, fidelity } = track;
    const inHand = Math.min(
      (PATH_IN_HAND * Math.max(motion.speed, motion.change?.speed ?? 0)) / SPEED_STEPS,
      this.settings.pathAhead / 2,
    );
    if (track.trailSent || left > inHand || motion.points.length > 128 + 2 * this.correction.pose.next)
      return undefined;
    const { points, scale } = motion;
    const end = { x: points[points.length - 2] / scale.steps, y: points[points.length - 1] / scale.steps };
    const next = segmentNear(trail, this.place, end, left + 1, fidelity.tolerance);
    const stretch = next < 0 ? undefined : stretchOf(trail, end, next, this.settings.pathAhead - left, fidelity);
    track.trailSent = stretch?.complete ?? true;
    if (!stretch || stretch.points.length === 0) return undefined;
    this.correction.writeExtend(this.blank(), stretch.points);
    return this.readBack();
  }

  private sendPath(track: Track, trail: Trail): Motion | undefined {
    const { correction, place } = this;
    const { pose } = correction;
    const { steps } = track.fidelity.scale;
    const pace = this.paceOf(track);
    // A body that is held, or was pushed, may have another way by now than the one that it was on.
    const keepsWay = pose.left > 0 && pace.speed > 0 && !track.motion.pushed;
    const [dx, dy] = [(place.x - pose.x) * steps, (place.y - pose.y) * steps];
    for (let passed = 0; keepsWay && passed < 2; passed++) {
      const along = Math.round(dx * pose.aheadX + dy * pose.aheadY);
      correction.writeNudge(this.blank(), along, Math.round(dy * pose.aheadX - dx * pose.aheadY), passed, pace);
      const nudged = this.readBack();
      if (nudged.points.length > 0 && this.agrees(track, trail, nudged, 0.8)) return nudged;
    }
    const { points, complete } = stretchOf(trail, place, trail.next, this.settings.pathAhead, track.fidelity);
    if (points.length === 0) return undefined;
    track.trailSent = complete;
    const age = Math.round((length(dx, dy) * SPEED_STEPS * this.clock.tickRate) / steps / pace.speed);
    if (!pose.moving && !track.motion.pushed && age <= this.settings.welcome.frameTicks + 1) {
      correction.writeStart(this.blank(), age, pace, points);
      const started = this.readBack();
      if (this.agrees(track, trail, started, 0.6)) return started;
    }
    correction.writeRoute(this.blank(), Math.round(place.x * steps), Math.round(place.y * steps), pace, points);
    return this.readBack();
  }

  /** Whether it is a solid on its way that has lately moved. If so, `earlier` is where it was. */
  private isJostled({ body: slot, kind }: Track): boolean {
    const { history, earlier, clock } = this;
    if (!kind.rules.solid || !this.population.table.trail[slot] || !history.knows(slot) || this.isPushed(slot))
      return false;
    history.recall(slot, clock.tick - clock.ticksIn(JOSTLE_MS), earlier);
    const metres = distance(earlier, this.place);
    // Further than it can walk is a teleport.
    return metres > 0 && metres < (2 * kind.rules.maxSpeed * JOSTLE_MS) / 1000;
  }

  private sendDrift(track: Track): Motion {
    const { correction, place, earlier, likely, clock } = this;
    const { velocitySteps } = track.fidelity.scale;
    const jostled = this.isJostled(track);
    const share = jostled ? MEAN_SHARE : 0;
    const perSecond = clock.tickRate / clock.ticksIn(JOSTLE_MS);
    likely.x = this.vx + share * ((place.x - earlier.x) * perSecond - this.vx);
    likely.y = this.vy + share * ((place.y - earlier.y) * perSecond - this.vy);
    const [x, y] = [this.stepFor(track, place.x), this.stepFor(track, place.y)];
    const [vx, vy] = [likely.x * velocitySteps, likely.y * velocitySteps];
    if (!jostled && Math.max(Math.abs(vx), Math.abs(vy)) < 0.5) correction.writeHalt(this.blank(), x, y);
    else {
      const { body: slot } = track;
      const drift = this.isPushed(slot) ? { x, y, vx, vy } : this.drifts.choose(track, this.population.table.yaw[slot]);
      correction.writeDrift(this.blank(), drift.x, drift.y, drift.vx, drift.vy, this.brakes(track));
    }
    return this.readBack();
  }

  /** Whether it has lost speed over the last frame at a rate that would soon stop it. */
  private brakes(track: Track): boolean {
    const { history, earlier, clock } = this;
    if (!history.knows(track.body)) return false;
    const ticks = clock.ticksIn(150);
    history.recall(track.body, clock.tick - ticks, earlier);
    return length(this.vx, this.vy) < (0.97 * distance(earlier, this.place) * clock.tickRate) / ticks;
  }

  private blank(): BitWriter {
    this.written.rewind();
    return this.written;
  }

  private readBack(): Motion {
    const input = new BitReader(this.written.buffer);
    return this.correction.apply(input, this.correction.readOp(input));
  }
}
