import { clamp, length, type Position } from "../base/point.ts";
import { BLEND_SECONDS, SNAP_DISTANCE, shrinkOffset } from "../protocol/blend.ts";
import { type Berth, fromDeck } from "../protocol/decks.ts";
import { HEIGHT_STEPS, heightOnArc, type Motion, Pose, TICK_BEATS } from "../protocol/predictor.ts";
import { ABOARD } from "../sim/entities/entity-table.ts";
import { OPEN_NODE } from "../terrain/walk/walk-chunk.ts";
import { type Lag, LONGEST_REWIND_MS } from "./connection/lag.ts";
import type { ReplicationHost } from "./host.ts";
import type { NearTracks } from "./interest/near-tracks.ts";
import type { PositionHistory } from "./tracks/position-history.ts";
import type { Track } from "./tracks/track.ts";

/** Milliseconds by which a game's tick may be earlier than the drawing that its message tells of, and still mean that. */
const SAME_MOMENT_MS = 80;
/** Without the client's word, a frame is taken to have come in each of these milliseconds more than the shot took. */
const GUESSES_MS = [-66, -33, 0];
/** Seconds after which a correction no longer shows. */
const BLENDED_AFTER = 0.7;

/**
 * Where one client drew the bodies at a tick. That is not where they were: it predicted them from the frames that it
 * had, and was still blending in the last corrections. So this does the same with the same records.
 *
 * Shots are judged by this. Each track keeps its last records, a message says when the client got its last frames, and
 * this class repeats the client's blending.
 */
export class Hindsight {
  /** The tick that was drawn, as far as the client's lag explains it. */
  readonly tick: number;
  private readonly host: ReplicationHost;
  private readonly history: PositionHistory;
  private readonly near: NearTracks | undefined;
  /** Each gives the last tick that was drawn without the frame of a tick. */
  private readonly timings: ((made: number) => number)[];
  private readonly pose = new Pose();

  constructor(
    host: ReplicationHost,
    history: PositionHistory,
    near: NearTracks | undefined,
    lag: Lag | undefined,
    asked: number,
  ) {
    const { tick: now, tickRate } = host.clock;
    const perMs = tickRate / 1000;
    const allowance = lag?.allowance ?? LONGEST_REWIND_MS * perMs;
    const seen = lag?.seen;
    const drawn = seen ? seen.beat / TICK_BEATS : NaN;
    const isTold = seen && asked >= drawn - SAME_MOMENT_MS * perMs && now - drawn <= allowance;
    this.host = host;
    this.history = history;
    this.near = near;
    this.tick = clamp(isTold ? drawn : asked, now - allowance, now + 1);
    const delay = Math.max(0, now - this.tick);
    const told = (made: number): number => {
      const frames = seen?.frames ?? [];
      const frame = frames.find(({ age }) => drawn - age / TICK_BEATS === made);
      if (frame) return Math.min(drawn - frame.shown / TICK_BEATS, made + allowance);
      const isLater = frames.every(({ age }) => drawn - age / TICK_BEATS < made);
      return made + (isLater ? allowance : delay - 1);
    };
    this.timings = isTold ? [told] : GUESSES_MS.map((ms) => (made) => made + Math.max(-1, delay + ms * perMs));
  }

  /** Metres that a body of this top speed may have been drawn from where it is now. */
  reachFor(maxSpeed: number): number {
    const { tick, tickRate } = this.host.clock;
    return Math.min(SNAP_DISTANCE, maxSpeed / 2) + (2 * maxSpeed * Math.max(0, tick - this.tick)) / tickRate;
  }

  /** Where its feet were drawn: one place if the client told when its frames came, and else a few that are likely. */
  placesOf(slot: number): Position[] {
    const track = this.near?.trackOf(slot);
    const truth = this.history.positionAt(slot, this.tick);
    if (!track || (track.deck !== undefined) !== this.host.population.table.has(slot, ABOARD)) return [truth];
    // With no record of late, it matters not when the frames came.
    const isSettled = (track.past.at(-1)?.tick ?? -Infinity) < this.tick - 2 * BLENDED_AFTER * this.host.clock.tickRate;
    return (isSettled && !track.deck ? this.timings.slice(0, 1) : this.timings).map((timing) => {
      const place = this.drawnPlace(track, timing, truth.z);
      return track.deck ? fromDeck(track.deck.hull, this.berthOf(track.deck.slot, timing), place) : place;
    });
  }

  /** Where a ship was drawn. */
  berthOf(slot: number, timing = this.timings[this.timings.length >> 1]): Berth {
    const { population, ships, clock } = this.host;
    const track = this.near?.trackOf(slot);
    const truth = this.history.positionAt(slot, this.tick);
    const place = track ? this.drawnPlace(track, timing, truth.z) : truth;
    const turning = ships.decks.get(slot)?.turning ?? 0;
    return { ...place, yaw: population.table.yaw[slot] - turning * Math.max(0, clock.tick - this.tick) };
  }

  private drawnPlace({ past, motion: latest, slot }: Track, timing: (made: number) => number, trueZ: number): Position {
    const { pose, tick: end } = this;
    const { tickRate } = this.host.clock;
    const off = { x: 0, y: 0 };
    let motion = past[0]?.before ?? latest;
    let at = end - BLENDED_AFTER * tickRate;
    let offZ = 0;
    const airAt = (tick: number): number | undefined =>
      motion.arc && heightOnArc(motion.arc, tick, tickRate, this.host.population.pull);
    const blendUntil = (until: number): void => {
      const steps = off.x === 0 && off.y === 0 ? 0 : Math.ceil(((until - at) * 60) / tickRate);
      const seconds = (until - at) / tickRate / steps;
      for (let step = 1; step <= steps; step++) {
        motion.sample(at + step * seconds * tickRate, pose);
        shrinkOffset(off, pose, 1 - fading(seconds), seconds);
      }
      offZ *= fading((until - at) / tickRate);
      at = until;
    };
    for (const [i, { tick: made }] of past.entries()) {
      const shown = timing(made);
      if (shown >= end) break;
      const next = past[i + 1]?.before ?? latest;
      if (shown > at) {
        blendUntil(shown);
        const { x, y } = motion.sample(at, pose);
        const z = (airAt(at) ?? takeOffOf(next)) + offZ;
        const from = Math.max(at, made);
        next.sample(from, pose);
        off.x += x - pose.x + (pose.vx * (from - at)) / tickRate;
        off.y += y - pose.y + (pose.vy * (from - at)) / tickRate;
        if (length(off.x, off.y) > SNAP_DISTANCE) off.x = off.y = 0;
        motion = next;
        offZ = z - (airAt(at) ?? z);
      }
      motion = next;
    }
    blendUntil(end);
    motion.sample(end, pose);
    const [x, y] = [pose.x + off.x, pose.y + off.y];
    const { agent } = this.host.population.kindOf(slot);
    // A client keeps the height of a body that an error puts over the edge of a wall.
    const onGround = agent.flagsAt(x, y, motion.layer) & OPEN_NODE ? agent.levelAt(x, y, motion.layer) : trueZ;
    const floor = motion.height === undefined ? onGround : motion.height / HEIGHT_STEPS;
    return { x, y, z: Math.max(floor, (airAt(end) ?? -Infinity) + offZ) };
  }
}

/** Metres. An arc is sent within a frame of leaving the ground, so this is a little high. */
function takeOffOf({ arc }: Motion): number {
  return (arc?.height ?? 0) / HEIGHT_STEPS;
}

/** About e^(−seconds / BLEND_SECONDS), by arithmetic that every engine repeats exactly. */
function fading(seconds: number): number {
  let share = Math.max(0, 1 - seconds / BLEND_SECONDS / 256);
  for (let i = 0; i < 8; i++) share *= share;
  return share;
}
