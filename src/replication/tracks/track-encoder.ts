import { wrapAngle } from "../../base/angles.ts";
import { writeBaseline, writeState } from "../../protocol/baseline.ts";
import { type Bits, BitWriter } from "../../protocol/bits/bit-writer.ts";
import { writeRemoval, writeTurn } from "../../protocol/correction-writer.ts";
import { BRIEF_YAW_UNIT } from "../../protocol/corrections.ts";
import { HEIGHT_STEPS, type Motion, Pose, quantiseYaw, SPEED_STEPS } from "../../protocol/predictor.ts";
import { writeFields } from "../../protocol/values/fields.ts";
import { DEAD, FAR, LEAPING, PLACED } from "../../sim/entities/entity-table.ts";
import type { ReplicationHost } from "../host.ts";
import type { ReplicationSettings } from "../options.ts";
import type { FieldStore } from "./field-store.ts";
import { MotionCorrector } from "./motion-corrector.ts";
import type { PositionHistory } from "./position-history.ts";
import type { Track, TrackTier } from "./track.ts";

/** Radians by which a client's yaw may be off while the entity moves, and while it stands. */
const MOVING_YAW_TOLERANCE = 0.8;
const STANDING_YAW_TOLERANCE = 0.1;
/** Metres above or below its floor from which a leaping or placed body's height is sent. */
const OFF_GROUND = 0.1;

function facesNear(motion: Motion, pose: Pose, yaw: number, tolerance: number): boolean {
  return Math.abs(wrapAngle(motion.yawAt(pose) - yaw)) <= tolerance;
}

/** Compares tracks with their entities, and writes each one's record and entry once for all who need them. */
export class TrackEncoder {
  /** Holds this frame's records, entries and shared blocks. */
  readonly arena = new BitWriter();
  readonly removal: Bits;
  private readonly host: ReplicationHost;
  private readonly settings: ReplicationSettings;
  private readonly fields: FieldStore;
  readonly corrector: MotionCorrector;
  private readonly after = new Pose();

  constructor(host: ReplicationHost, settings: ReplicationSettings, history: PositionHistory, fields: FieldStore) {
    this.host = host;
    this.settings = settings;
    this.fields = fields;
    this.corrector = new MotionCorrector(host, history, settings);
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
    const { population, clock } = this.host;
    const { table } = population;
    population.settle(slot);
    const track = new Class(slot, table.id[slot], this.settings.kinds[table.kind[slot]], tier);
    const { steps } = track.fidelity.scale;
    track.motion.restart(clock.tick, Math.round(table.x[slot] * steps), Math.round(table.y[slot] * steps));
    track.motion.yaw = quantiseYaw(table.yaw[slot]);
    this.predict(track);
    this.check(track, true);
    track.recordAt = -1;
    return track;
  }

  /** Where clients believe it is in this frame. Must come just before `check`. */
  predict(track: Track): Pose {
    this.corrector.correction.begin(track.motion, this.host.clock.tick);
    return this.corrector.correction.pose;
  }

  remove(track: Track): void {
    track.gone = true;
    this.setRecord(track, track.motion, this.removal);
  }

  /** Writes a record if one is needed. Returns whether the track must be checked in the next frame too. */
  check(track: Track, isNew = false): boolean {
    const { table } = this.host.population;
    const { slot } = track;
    const { pose } = this.corrector.correction;
    const snapped = table.snaps[slot] !== track.snaps;
    const moved = this.corrector.correct(track, snapped || isNew);
    const base = moved ?? track.motion;
    const turned = this.turn(track, base, moved ? moved.sample(this.host.clock.tick, this.after) : pose);
    const restated = this.restate(track, turned ?? base);
    const hasFields = this.fields.hasChanges(slot, track.kind.description.fields);
    const stirred = table.x[slot] !== track.seenX || table.y[slot] !== track.seenY;
    track.snaps = table.snaps[slot];
    track.seenX = table.x[slot];
    track.seenY = table.y[slot];
    track.checkedAt = this.host.clock.tick;
    if (!(moved || turned || restated || hasFields)) return stirred || pose.moving || pose.left > 0 || base.pushed;

    const { arena } = this;
    const { correction, written } = this.corrector;
    const start = arena.length;
    const rare = restated !== undefined || snapped || hasFields;
    if (rare || (moved && turned)) correction.writeOp(arena, "more");
    if (moved) arena.append(written.since(0));
    else correction.writeOp(arena, rare ? "none" : "turn");
    if (rare || (moved && turned)) {
      if (arena.flag(turned !== undefined)) writeTurn(arena, turned as Motion);
      if (arena.flag(rare)) this.writeRare(track, restated, snapped, hasFields);
    } else if (turned) writeTurn(arena, turned);
    this.setRecord(track, restated ?? turned ?? base, arena.since(start));
    return true;
  }

  /** All that a client needs to know the entity as it was before this frame's record. */
  entryOf(track: Track): Bits {
    const { tick } = this.host.clock;
    if (track.entryAt !== tick) {
      const { arena } = this;
      const { rules, description } = track.kind;
      const start = arena.length;
      arena.whole(track.id);
      arena.below(rules.index, this.settings.kinds.length);
      writeBaseline(arena, track.baselineAt(tick), tick, Math.round(rules.speed * SPEED_STEPS));
      if (track.gone) writeFields(arena, description.fields, () => false, String);
      else this.fields.write(arena, track.slot, description.fields, "all");
      track.entry = arena.since(start);
      track.entryAt = tick;
    }
    return track.entry as Bits;
  }

  private writeRare(track: Track, restated: Motion | undefined, snapped: boolean, hasFields: boolean): void {
    const { arena } = this;
    if (arena.flag(restated !== undefined)) writeState(arena, restated as Motion);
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
    const { table } = this.host.population;
    const { slot } = track;
    const yaw = table.yaw[slot];
    const still = table.x[slot] === track.seenX && table.y[slot] === track.seenY;
    const walks = pose.left > 0 && !motion.holdsYaw && !this.corrector.isPushed(slot);
    const tolerance = still && !pose.moving && track.tier !== "wide" ? STANDING_YAW_TOLERANCE : MOVING_YAW_TOLERANCE;
    const wrong = !facesNear(motion, pose, yaw, tolerance);
    const swerves = wrong && this.corrector.facesItsWay(track);
    // A swerve is often over by the next frame, and at a corner the prediction turns a moment apart from the walker.
    track.yawInDoubt = wrong && (((swerves || walks) && !track.yawInDoubt) || (walks && !this.corrector.moves(track)));
    if (!wrong || track.yawInDoubt) return undefined;
    const turned = motion.copy();
    turned.holdsYaw = false;
    if (pose.moving && facesNear(turned, pose, yaw, tolerance)) return turned;
    const brief = swerves && pose.left === 0;
    turned.holdsYaw = brief ? "briefly" : true;
    turned.yaw = brief ? quantiseYaw(yaw, BRIEF_YAW_UNIT) : quantiseYaw(yaw);
    return turned;
  }

  /** The motion with its flags, floor and height mended, if that is needed. */
  private restate(track: Track, motion: Motion): Motion | undefined {
    const { table } = this.host.population;
    const { slot } = track;
    const dead = table.has(slot, DEAD);
    const pushed = this.corrector.isPushed(slot);
    const layer = track.tier === "near" ? table.layer[slot] : 0;
    const height = this.heightFor(track, motion.height);
    if (dead === motion.dead && pushed === motion.pushed && layer === motion.layer && height === motion.height)
      return undefined;
    return Object.assign(motion.copy(), { dead, pushed, layer, height });
  }

  private heightFor({ slot, tier, kind, fidelity }: Track, sent: number | undefined): number | undefined {
    const { table } = this.host.population;
    const z = table.z[slot];
    if (tier === "near") {
      if (!table.has(slot, LEAPING | PLACED) || table.has(slot, FAR)) return undefined;
      const floor = kind.rules.agent.levelAt(table.x[slot], table.y[slot], table.layer[slot]);
      if (Math.abs(z - floor) <= OFF_GROUND) return undefined;
    }
    const good = sent !== undefined && Math.abs(z - sent / HEIGHT_STEPS) <= fidelity.tolerance;
    return good ? sent : Math.round(z * HEIGHT_STEPS);
  }
}
