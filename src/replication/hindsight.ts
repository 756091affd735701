import type { GroundLine } from "../base/ground-line.ts";
import { clamp, length, type Position } from "../base/point.ts";
import {
  BLEND_SECONDS,
  BLENDED_AFTER,
  fading,
  NO_BACKING_ABOVE,
  SNAP_DISTANCE,
  shrinkOffset,
} from "../protocol/blend.ts";
import type { Seen } from "../protocol/commands.ts";
import { type Berth, fromDeck } from "../protocol/decks.ts";
import { HEIGHT_STEPS, heightOnArc, type Motion, Pose, TICK_BEATS } from "../protocol/predictor.ts";
import { ABOARD } from "../sim/entities/entity-table.ts";
import { OPEN_NODE } from "../terrain/walk/walk-chunk.ts";
import { type Lag, LONGEST_REWIND_MS } from "./connection/lag.ts";
import type { ReplicationHost } from "./host.ts";
import type { NearTracks } from "./interest/near-tracks.ts";
import { type DrawnLines, OFF_THE_FLOOR } from "./tracks/drawn-lines.ts";
import type { Histories } from "./tracks/histories.ts";
import type { PositionHistory } from "./tracks/position-history.ts";
import type { Track } from "./tracks/track.ts";

/** Milliseconds by which a game's tick may be earlier than the drawing that its message tells of, and still mean that. */
const SAME_MOMENT_MS = 80;
/** Without the client's word, a frame is taken to have come in each of these milliseconds more than the shot took. */
const GUESSES_MS = [-66, -33, 0];
/** Metres by which a place may be off, rather than be drawn again. */
const NEAR_ENOUGH = 0.01;
const NOWHERE: readonly Position[] = [];
/** Frames a second that a client is taken to draw. */
const FRAME_RATE = 60;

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
  private readonly lines: DrawnLines;
  private readonly near: NearTracks | undefined;
  /** When its last frames came, if the client has said so and is believed. */
  private readonly told: Seen | undefined;
  /** Ticks from the making of a frame to the last drawing without it: for the frames that the client did not tell of. */
  private readonly delays: readonly number[];
  /** The most ticks between the making of a frame and that drawing. */
  private readonly skew: number;
  private readonly pose = new Pose();

  constructor(
    host: ReplicationHost,
    histories: Histories,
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
    this.history = histories.ground;
    this.lines = histories.drawn;
    this.near = near;
    this.tick = clamp(isTold ? drawn : asked, now - allowance, now + 1);
    const delay = Math.max(0, now - this.tick);
    this.told = isTold ? seen : undefined;
    this.delays = isTold ? [delay - 1] : GUESSES_MS.map((ms) => Math.max(-1, delay + ms * perMs));
    this.skew = Math.max(1, isTold ? allowance : delay);
  }

  /** Metres that a body of this top speed may have been drawn from where it is now. */
  reachFor(maxSpeed: number): number {
    const { tick, tickRate } = this.host.clock;
    return Math.min(SNAP_DISTANCE, maxSpeed / 2) + (2 * maxSpeed * Math.max(0, tick - this.tick)) / tickRate;
  }

  /** As `placesOf`, but it may leave out those that are over `reach` metres from a line, and so is much cheaper. */
  placesNear(slot: number, line: GroundLine, reach: number): readonly Position[] {
    const track = this.near?.trackOf(slot);
    const { table } = this.host.population;
    // Even to ask whether a track is truthy would fetch it from memory, which is most of the cost.
    if (track === undefined || table.has(slot, ABOARD)) return this.placesOf(slot);
    const { x, y, doubt, layer } = this.lines.estimate(slot, track, this.tick, this.skew);
    if (!line.isNear(x, y, reach + doubt)) return NOWHERE;
    if (doubt > NEAR_ENOUGH || layer === OFF_THE_FLOOR) return this.placesOf(slot);
    return [{ x, y, z: this.floorAt(slot, x, y, layer) }];
  }

  /** Where its feet were drawn: one place if the client told when its frames came, and else a few that are likely. */
  placesOf(slot: number): Position[] {
    const track = this.near?.trackOf(slot);
    if (!track || (track.deck !== undefined) !== this.host.population.table.has(slot, ABOARD))
      return [this.history.positionAt(slot, this.tick)];
    return this.delays.map((delay) => {
      const place = this.drawnPlace(track, delay);
      return track.deck ? fromDeck(track.deck.hull, this.berthOf(track.deck.slot, delay), place) : place;
    });
  }

  /** Where a ship was drawn. */
  berthOf(slot: number, delay = this.delays[this.delays.length >> 1]): Berth {
    const { population, ships, clock } = this.host;
    const track = this.near?.trackOf(slot);
    const place = track ? this.drawnPlace(track, delay) : this.history.positionAt(slot, this.tick);
    const turning = ships.decks.get(slot)?.turning ?? 0;
    return { ...place, yaw: population.table.yaw[slot] - turning * Math.max(0, clock.tick - this.tick) };
  }

  /** The last tick that was drawn without the frame of a tick. */
  private shownAt(made: number, delay: number): number {
    const { told, skew } = this;
    if (!told) return made + delay;
    const frame = told.frames.find(({ age }) => (told.beat - age) / TICK_BEATS === made);
    if (frame) return clamp((told.beat - frame.shown) / TICK_BEATS, made - skew, made + skew);
    return made + (told.frames.every(({ age }) => (told.beat - age) / TICK_BEATS < made) ? skew : delay);
  }

  /** The height of a motion's arc, if it has one. */
  private airAt({ arc }: Motion, tick: number): number | undefined {
    return arc && heightOnArc(arc, tick, this.host.clock.tickRate, this.host.population.pull);
  }

  private drawnPlace({ past, motion: latest, slot }: Track, delay: number): Position {
    const { pose, tick: end } = this;
    const { tickRate } = this.host.clock;
    const off = { x: 0, y: 0, z: 0 };
    let at = end - BLENDED_AFTER * tickRate;
    let first = past.length;
    while (first > 0 && past[first - 1].tick + this.skew > at) first--;
    let motion = first < past.length ? past[first].before : latest;
    for (let i = first; i < past.length; i++) {
      const made = past[i].tick;
      const shown = this.shownAt(made, delay);
      if (shown >= end) break;
      const next = i + 1 < past.length ? past[i + 1].before : latest;
      if (shown > at) {
        this.blend(off, motion, at, shown);
        at = shown;
        const { x, y } = motion.sample(at, pose);
        const z = (this.airAt(motion, at) ?? takeOffOf(next)) + off.z;
        const from = Math.max(at, made);
        next.sample(from, pose);
        off.x += x - pose.x + (pose.vx * (from - at)) / tickRate;
        off.y += y - pose.y + (pose.vy * (from - at)) / tickRate;
        if (length(off.x, off.y) > SNAP_DISTANCE) off.x = off.y = 0;
        off.z = z - (this.airAt(next, at) ?? z);
      }
      motion = next;
    }
    this.blend(off, motion, at, end);
    motion.sample(end, pose);
    const x = pose.x + off.x;
    const y = pose.y + off.y;
    const floor = motion.height === undefined ? this.floorAt(slot, x, y, motion.layer) : motion.height / HEIGHT_STEPS;
    return { x, y, z: Math.max(floor, (this.airAt(motion, end) ?? -Infinity) + off.z) };
  }

  private floorAt(slot: number, x: number, y: number, layer: number): number {
    const { agent } = this.host.population.kindOf(slot);
    // A client keeps the height of a body that an error puts over the edge of a wall.
    const isOpen = agent.flagsAt(x, y, layer) & OPEN_NODE;
    return isOpen ? agent.levelAt(x, y, layer) : this.history.positionAt(slot, this.tick).z;
  }

  /** Shrinks an offset as a client does from one tick to another, frame by frame for as long as that matters. */
  private blend(off: Position, motion: Motion, from: number, until: number): void {
    const { tickRate } = this.host.clock;
    if (off.z !== 0) off.z *= fading((until - from) / tickRate);
    if (off.x === 0 && off.y === 0) return;
    const frames = Math.ceil(((until - from) * FRAME_RATE) / tickRate);
    const seconds = (until - from) / tickRate / Math.max(1, frames);
    const isSteady = !motion.braking && !motion.change;
    let frame = 0;
    // An offset that the body covers within the blend's own time is never put off, and so only fades.
    for (let speed = 0; frame < frames && length(off.x, off.y) > BLEND_SECONDS * Math.max(NO_BACKING_ABOVE, speed); ) {
      const pose = motion.sample(from + ++frame * seconds * tickRate, this.pose);
      shrinkOffset(off, pose, 1 - fading(seconds), seconds);
      if (isSteady) speed = length(pose.vx, pose.vy);
    }
    const share = fading((frames - frame) * seconds);
    off.x *= share;
    off.y *= share;
  }
}

/** Metres. An arc is sent within a frame of leaving the ground, so this is a little high. */
function takeOffOf({ arc }: Motion): number {
  return (arc?.height ?? 0) / HEIGHT_STEPS;
}
