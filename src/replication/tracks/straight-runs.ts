import { grown, setDense } from "../../base/columns.ts";
import { GRAINS, type Pose, SPEED_STEPS, TICK_BEATS } from "../../protocol/predictor.ts";
import { ABOARD, type EntityTable, FALLING, LEAPING, PLACED, type Trail } from "../../sim/entities/entity-table.ts";
import { CHUNK_SIZE } from "../../terrain/chunk.ts";
import { PATH_IN_HAND } from "./motion-corrector.ts";
import type { Track } from "./track.ts";

// A run is these numbers. It predicts (X, Y) plus (VX, VY) for each tick short of UNTIL.
const UNTIL = 0;
const X = 1;
const Y = 2;
const VX = 3;
const VY = 4;
const SQUARED_TOLERANCE = 5;
const YAW = 6;
/** The entity's flags, layer and snaps in one number. */
const STATE = 7;
const SIZE = 8;
const LONGEST_SECONDS = 4;

/** Seconds until a coordinate comes within `hair` metres of leaving its tile. */
function secondsInTile(at: number, velocity: number, hair: number): number {
  if (velocity === 0) return Infinity;
  const inside = at - Math.floor(at / CHUNK_SIZE) * CHUNK_SIZE;
  return ((velocity > 0 ? CHUNK_SIZE - inside : inside) - hair) / Math.abs(velocity);
}

/**
 * The straight runs that walkers are on. Most looks at a walker find that it is just where it should be, and this
 * answers those from one cache line instead of the track's several objects. Each track has a row here.
 */
export class StraightRuns {
  private readonly table: EntityTable;
  private values = new Float64Array(0);
  private readonly trails: (Trail | undefined)[] = [];

  constructor(table: EntityTable) {
    this.table = table;
  }

  /** For a track that has just been found right. Returns the tick until which it needs no closer look. */
  begin(row: number, track: Track, pose: Pose, tick: number): number {
    const { table } = this;
    const { slot, motion, fidelity } = track;
    const at = row * SIZE;
    if (at >= this.values.length) this.values = grown(this.values, at + SIZE);
    this.end(row);
    if (
      pose.left === 0 ||
      !pose.moving ||
      !track.trail ||
      track.yawInDoubt ||
      table.has(slot, LEAPING | PLACED | FALLING | ABOARD)
    )
      return tick;
    const { values } = this;
    const tickRate = motion.scale.beats / TICK_BEATS;
    const speed = motion.speedAt(tick) / SPEED_STEPS;
    // The predictor rounds, and must cross no border and turn no corner unseen.
    const hair = 4 / (GRAINS * motion.scale.steps);
    const [vx, vy] = [pose.aheadX * speed, pose.aheadY * speed];
    const toChange = ((motion.changeAfter(tick)?.tick ?? Infinity) - tick) / tickRate;
    const toExtension = track.trailSent ? Infinity : pose.left / speed - PATH_IN_HAND;
    const toBorder = Math.min(secondsInTile(pose.x, vx, hair), secondsInTile(pose.y, vy, hair));
    const seconds = Math.min(LONGEST_SECONDS, (pose.toCorner - hair) / speed, toExtension, toBorder, toChange);
    values[at + UNTIL] = tick + seconds * tickRate;
    values[at + X] = pose.x + vx * seconds;
    values[at + Y] = pose.y + vy * seconds;
    values[at + VX] = vx / tickRate;
    values[at + VY] = vy / tickRate;
    values[at + SQUARED_TOLERANCE] = fidelity.tolerance * fidelity.tolerance;
    values[at + YAW] = table.yaw[slot];
    values[at + STATE] = this.stateOf(slot);
    setDense(this.trails, row, track.trail);
    return values[at + UNTIL];
  }

  end(row: number): void {
    if (row * SIZE < this.values.length) this.values[row * SIZE + UNTIL] = 0;
  }

  /** Whether the entity is on a run, within its tolerance, and otherwise as it was. */
  holds(row: number, slot: number, tick: number): boolean {
    const { values, table } = this;
    const at = row * SIZE;
    if (at >= values.length || tick >= values[at + UNTIL]) return false;
    const ticks = tick - values[at + UNTIL];
    const dx = values[at + X] + values[at + VX] * ticks - table.x[slot];
    const dy = values[at + Y] + values[at + VY] * ticks - table.y[slot];
    return (
      dx * dx + dy * dy <= values[at + SQUARED_TOLERANCE] &&
      Math.abs(values[at + YAW] - table.yaw[slot]) < 0.05 &&
      values[at + STATE] === this.stateOf(slot) &&
      // `===` would read the trail itself to check its type, which misses the cache.
      Object.is(this.trails[row], table.trail[slot])
    );
  }

  private stateOf(slot: number): number {
    const { flags, layer, snaps } = this.table;
    return flags[slot] | (layer[slot] << 14) | (snaps[slot] << 22);
  }
}
