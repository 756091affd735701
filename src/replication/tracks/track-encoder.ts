import { wrapAngle } from "../../base/angles.ts";
import { distance, length } from "../../base/point.ts";
import { HEIGHT_UNITS } from "../../motion/air.ts";
import { homeTile, writeBaseline, writeState } from "../../protocol/baseline.ts";
import { type Bits, BitWriter } from "../../protocol/bits/bit-writer.ts";
import { writeRemoval, writeTurn } from "../../protocol/correction-writer.ts";
import { BRIEF_YAW_UNIT, isBrisk } from "../../protocol/corrections.ts";
import { SHIPPING } from "../../protocol/decks.ts";
import { HOME_TILE_ORDER } from "../../protocol/frame.ts";
import {
  type Arc,
  HEIGHT_STEPS,
  heightOnArc,
  type Motion,
  Pose,
  quantiseYaw,
  RISE_STEPS,
  SPEED_STEPS,
} from "../../protocol/predictor.ts";
import { writeValue } from "../../protocol/values/value-codec.ts";
import { ABOARD, DEAD, FALLING, FAR, LEAPING, PLACED, SHIP } from "../../sim/entities/entity-table.ts";
import type { Fall, Population } from "../../sim/entities/population.ts";
import type { Deck } from "../../sim/ships/deck.ts";
import type { ReplicationHost } from "../host.ts";
import type { ReplicationSettings } from "../options.ts";
import type { FieldStore } from "./field-store.ts";
import type { Histories } from "./histories.ts";
import { MotionCorrector } from "./motion-corrector.ts";
import type { Track, TrackTier } from "./track.ts";

/** Radians by which a client's yaw may be off while the entity moves, and while it stands. */
const MOVING_YAW_TOLERANCE = 0.8;
const STANDING_YAW_TOLERANCE = 0.1;
/** Metres above or below its floor from which a leaping or placed body's height is sent. */
const OFF_GROUND = 0.1;
/** A ship swings its riders, and lies along banks, so its yaw must be nearer. */
const SHIP_YAW_TOLERANCE = 0.03;
const RECORDS_KEPT = 12;

function floorOf(population: Population, slot: number): number {
  const { x, y, layer } = population.table;
  return population.kindOf(slot).agent.levelAt(x[slot], y[slot], layer[slot]);
}

/** Metres a second. */
function topSpeedOf({ points, speed, change, vx, vy, scale }: Motion): number {
  return points.length > 0 ? Math.max(speed, change?.speed ?? 0) / SPEED_STEPS : length(vx, vy) / scale.velocitySteps;
}

function facesNear(motion: Motion, pose: Pose, yaw: number, tolerance: number): boolean {
  return Math.abs(wrapAngle(motion.yawAt(pose) - yaw)) <= tolerance;
}

/** Compares tracks with their entities, and writes each one's record and entry once for all who need them. */
export class TrackEncoder {
  /** Holds this frame's records and entries. */
  readonly arena = new BitWriter();
  readonly removal: Bits;
  private readonly host: ReplicationHost;
  private readonly settings: ReplicationSettings;
  private readonly fields: FieldStore;
  readonly corrector: MotionCorrector;
  private readonly history: Histories;
  private readonly deckCorrectors = new WeakMap<Deck, MotionCorrector>();
  private readonly after = new Pose();

  constructor(host: ReplicationHost, settings: ReplicationSettings, history: Histories, fields: FieldStore) {
    this.host = host;
    this.settings = settings;
    this.fields = fields;
    this.corrector = new MotionCorrector(host, history.ground, settings);
    this.history = history;
    const removal = new BitWriter();
    writeRemoval(removal);
    this.removal = removal.since(0);
  }

  /** A track that is right as of this frame. */
  create<Made extends Track>(
    Class: new (...parts: ConstructorParameters<typeof Track>) => Made,
    slot: number,
    tier: TrackTier,
  ): Made {
    const { population, clock, ships } = this.host;
    const { id, kind } = population.table;
    population.settle(slot);
    const riding = tier === "near" ? ships.riders.get(slot) : undefined;
    const track = new Class(slot, id[slot], this.settings.kinds[kind[slot]], tier, riding);
    const { table } = this.populationOf(track);
    const { steps } = track.fidelity.scale;
    track.motion.restart(clock.tick, Math.round(table.x[track.body] * steps), Math.round(table.y[track.body] * steps));
    track.motion.yaw = quantiseYaw(this.yawOf(track));
    this.predict(track);
    this.check(track, true);
    track.recordAt = -1;
    track.past.length = 0;
    this.history.drawn.forget(slot);
    return track;
  }

  /** Where clients believe it is in this frame. Must come just before `check`. */
  predict(track: Track): Pose {
    const { correction } = this.correctorOf(track.deck);
    correction.begin(track.motion, this.host.clock.tick);
    return correction.pose;
  }

  /** Whether the entity has boarded or left a ship since a near track of it was made. */
  hasCrossed({ slot, deck, body }: Track): boolean {
    if (!deck) return this.host.population.table.has(slot, ABOARD);
    const riding = this.host.ships.riders.get(slot);
    return riding?.level !== deck || riding.slot !== body;
  }

  remove(track: Track): void {
    track.gone = true;
    this.setRecord(track, track.motion, this.removal);
  }

  /** Writes a record if one is needed. Returns whether the track must be checked in the next frame too. */
  check(track: Track, isNew = false): boolean {
    const { table } = this.populationOf(track);
    const { body: slot } = track;
    const corrector = this.correctorOf(track.deck);
    const { pose } = corrector.correction;
    const snapped = table.snaps[slot] !== track.snaps;
    const moved = corrector.correct(track, snapped || isNew);
    const base = moved ?? track.motion;
    const turned = this.turn(track, base, moved ? moved.sample(this.host.clock.tick, this.after) : pose);
    const restated = this.restate(track, turned ?? base);
    const hasFields = this.fields.hasChanges(track.slot, track.kind.description.fields);
    const stirred = table.x[slot] !== track.seenX || table.y[slot] !== track.seenY;
    track.snaps = table.snaps[slot];
    track.seenX = table.x[slot];
    track.seenY = table.y[slot];
    track.checkedAt = this.host.clock.tick;
    if (!(moved || turned || restated || hasFields)) return stirred || pose.moving || pose.left > 0 || base.pushed;

    const { arena } = this;
    const { correction, written } = corrector;
    const start = arena.length;
    const rare = restated !== undefined || snapped || hasFields;
    if (rare || (moved && turned)) correction.writeOp(arena, "more");
    if (moved) arena.append(written.since(0));
    else correction.writeOp(arena, rare ? "none" : "turn");
    if (rare || (moved && turned)) {
      if (arena.flag(turned !== undefined)) writeTurn(arena, turned as Motion);
      if (arena.flag(rare)) this.writeRare(track, restated, snapped, hasFields);
    } else if (turned) writeTurn(arena, turned);
    if (track.tier === "near") {
      const jump = moved ? distance(pose, this.after) : 0;
      const parting = moved ? topSpeedOf(track.motion) + topSpeedOf(moved) : 0;
      if (track.past.push({ tick: track.checkedAt, before: track.motion, jump, parting }) > RECORDS_KEPT)
        track.past.shift();
      this.history.drawn.forget(track.slot);
    }
    this.setRecord(track, restated ?? turned ?? base, arena.since(start));
    return true;
  }

  /** All that a client needs to know the entity as it was before this frame's record. */
  entryOf(track: Track): Bits {
    const { tick } = this.host.clock;
    if (track.entryAt !== tick) {
      const { arena } = this;
      const { rules } = track.kind;
      const start = arena.length;
      arena.whole(track.id);
      arena.below(rules.index, this.settings.kinds.length);
      writeBaseline(arena, track.baselineAt(tick), tick, Math.round(rules.speed * SPEED_STEPS));
      this.writeDetails(arena, track);
      track.entry = arena.since(start);
      track.entryAt = tick;
    }
    return track.entry as Bits;
  }

  /** All of an entry after its channel, for a view that is anchored in this tile. */
  writeEntry(out: BitWriter, track: Track, tileX: number, tileY: number): void {
    const motion = track.baselineAt(this.host.clock.tick);
    out.pair(homeTile(motion, motion.x) - tileX, homeTile(motion, motion.y) - tileY, HOME_TILE_ORDER);
    out.append(this.entryOf(track));
  }

  /** The end of an entry, which does not change as the entity moves. The track must not be gone. */
  writeDetails(out: BitWriter, track: Track): void {
    const { hull } = this.host.population.kindOf(track.slot);
    writeValue(out, SHIPPING, (hull || track.deck) && { aboard: track.deck?.id, hull });
    this.fields.write(out, track.slot, track.kind.description.fields, "all");
  }

  private writeRare(track: Track, restated: Motion | undefined, snapped: boolean, hasFields: boolean): void {
    const { arena } = this;
    if (arena.flag(restated !== undefined)) writeState(arena, restated as Motion, this.host.clock.tick);
    arena.flag(snapped);
    if (arena.flag(hasFields)) this.fields.write(arena, track.slot, track.kind.description.fields, "changed");
  }

  private setRecord(track: Track, motion: Motion, record: Bits): void {
    track.corrected = track.motion;
    track.motion = motion;
    track.record = record;
    track.recordAt = this.host.clock.tick;
  }

  /** The motion with its yaw mended, if that is needed. */
  private turn(track: Track, motion: Motion, pose: Pose): Motion | undefined {
    const { table } = this.populationOf(track);
    const { body: slot } = track;
    const corrector = this.correctorOf(track.deck);
    const yaw = this.yawOf(track);
    const still = table.x[slot] === track.seenX && table.y[slot] === track.seenY;
    const walks = pose.left > 0 && !motion.holdsYaw && !corrector.isPushed(slot);
    const own = still && !pose.moving ? STANDING_YAW_TOLERANCE : MOVING_YAW_TOLERANCE;
    const tolerance = track.tier === "wide" ? MOVING_YAW_TOLERANCE : table.has(slot, SHIP) ? SHIP_YAW_TOLERANCE : own;
    const wrong = !facesNear(motion, pose, yaw, tolerance);
    const swerves = wrong && corrector.facesItsWay(track);
    // A swerve is often over by the next frame, and at a corner the prediction turns a moment apart from the walker.
    track.yawInDoubt =
      wrong &&
      !table.has(slot, SHIP) &&
      (((swerves || walks || !still) && !track.yawInDoubt) || (walks && !corrector.moves(track)));
    if (!wrong || track.yawInDoubt) return undefined;
    const turned = motion.copy();
    turned.holdsYaw = false;
    const leads = pose.left > 0 ? pose.moving : isBrisk(motion.vx, motion.vy, motion.scale);
    if (leads && facesNear(turned, pose, yaw, tolerance)) return turned;
    const brief =
      pose.left === 0 && tolerance === MOVING_YAW_TOLERANCE && (swerves || !leads) && !table.has(slot, SHIP);
    turned.holdsYaw = brief ? "briefly" : true;
    turned.yaw = brief ? quantiseYaw(yaw, BRIEF_YAW_UNIT) : quantiseYaw(yaw);
    return turned;
  }

  /** The motion with its flags, floor and height mended, if that is needed. */
  private restate(track: Track, motion: Motion): Motion | undefined {
    const { table } = this.populationOf(track);
    const { body: slot } = track;
    const dead = table.has(slot, DEAD);
    const pushed = this.correctorOf(track.deck).isPushed(slot);
    const arc = track.tier === "near" && table.has(slot, FALLING) ? this.arcFor(track, motion.arc) : undefined;
    const layer = track.tier === "near" ? table.layer[slot] : 0;
    const height = this.heightFor(track, motion.height);
    const isSame = dead === motion.dead && pushed === motion.pushed && layer === motion.layer;
    if (isSame && height === motion.height && arc === motion.arc) return undefined;
    return Object.assign(motion.copy(), { dead, pushed, layer, height, arc });
  }

  private arcFor(track: Track, sent: Arc | undefined): Arc {
    const { tick, tickRate } = this.host.clock;
    const { falls, pull } = this.populationOf(track);
    const { z, rise } = falls.get(track.body) as Fall;
    const metres = z / HEIGHT_UNITS;
    if (sent && Math.abs(heightOnArc(sent, tick, tickRate, pull) - metres) <= track.fidelity.tolerance) return sent;
    const steps = Math.round((rise * tickRate * RISE_STEPS) / HEIGHT_UNITS);
    return { tick, height: Math.round(metres * HEIGHT_STEPS), rise: steps };
  }

  private populationOf({ deck }: Track): Population {
    return deck ? deck.movement.population : this.host.population;
  }

  /** A client turns a ship at the ship's own rate, so it is told the course. */
  private yawOf(track: Track): number {
    const { table } = this.populationOf(track);
    return table.has(track.body, SHIP) ? (this.host.ships.decks.get(track.slot) as Deck).course : table.yaw[track.body];
  }

  private correctorOf(deck: Deck | undefined): MotionCorrector {
    if (!deck) return this.corrector;
    let corrector = this.deckCorrectors.get(deck);
    if (!corrector) {
      const { population, clock, pushes } = deck.movement;
      const host = { population, clock, speedsAhead: () => [], forecastPush: (slot: number) => pushes.forecast(slot) };
      corrector = new MotionCorrector(host, this.history.of(deck), this.settings);
      this.deckCorrectors.set(deck, corrector);
    }
    return corrector;
  }

  private heightFor(track: Track, sent: number | undefined): number | undefined {
    const { body: slot, tier, fidelity } = track;
    const population = this.populationOf(track);
    const { table } = population;
    const z = table.z[slot];
    // Clients have no deck but their own, so they are told a rider's floor.
    if (track.deck) return Math.round(HEIGHT_STEPS * (table.has(slot, FALLING) ? floorOf(population, slot) : z));
    if (tier === "near") {
      if (!table.has(slot, LEAPING | PLACED) || table.has(slot, FAR)) return undefined;
      if (Math.abs(z - floorOf(population, slot)) <= OFF_GROUND) return undefined;
    }
    const good = sent !== undefined && Math.abs(z - sent / HEIGHT_STEPS) <= fidelity.tolerance;
    return good ? sent : Math.round(z * HEIGHT_STEPS);
  }
}
