import { grown, setDense } from "../../base/columns.ts";
import { distance, type Position } from "../../base/point.ts";
import { FAR, LEAPING, PLACED, type Trail } from "../../sim/entities/entity-table.ts";
import { chunkOf } from "../../sim/entities/population.ts";
import type { SimContext } from "../../sim/sim-context.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";

/** Metres beyond which a body that the game has placed has jumped, and not moved. */
const LONGEST_PLACED_MOVE = 16;

/** Remembers where each entity was when areas last looked at it, and so can tell the line that it has moved along. */
export class Strides {
  private readonly zone: Pick<SimContext, "population">;
  /** NaN for a far traveller, which crosses no outline. */
  private x = new Float64Array(0);
  private y = new Float64Array(0);
  private z = new Float64Array(0);
  private snaps = new Uint8Array(0);
  /** The trail that it was on, and the point of that which it was heading for. */
  private readonly trails: (Trail | undefined)[] = [];
  private next = new Int32Array(0);

  constructor(zone: Pick<SimContext, "population">) {
    this.zone = zone;
  }

  mark(slot: number): void {
    const { table } = this.zone.population;
    if (slot >= this.x.length) {
      this.x = grown(this.x, slot);
      this.y = grown(this.y, slot);
      this.z = grown(this.z, slot);
      this.snaps = grown(this.snaps, slot);
      this.next = grown(this.next, slot);
    }
    this.x[slot] = table.has(slot, FAR) ? Number.NaN : table.x[slot];
    this.y[slot] = table.y[slot];
    this.z[slot] = table.z[slot];
    this.snaps[slot] = table.snaps[slot];
    this.markTrail(slot);
  }

  markTrail(slot: number): void {
    const trail = this.zone.population.table.trail[slot];
    this.next[slot] = trail?.next ?? 0;
    setDense(this.trails, slot, trail);
  }

  forget(slot: number): void {
    setDense(this.trails, slot, undefined);
  }

  keptToChunk(slot: number): boolean {
    const { table } = this.zone.population;
    return chunkOf(this.x[slot]) === chunkOf(table.x[slot]) && chunkOf(this.y[slot]) === chunkOf(table.y[slot]);
  }

  /** From the mark to where it is, by the corners of its trail. Empty after a jump. */
  lineOf(slot: number): Position[] {
    const { table } = this.zone.population;
    const from = { x: this.x[slot], y: this.y[slot], z: this.z[slot] };
    const to = { x: table.x[slot], y: table.y[slot], z: table.z[slot] };
    if (Number.isNaN(from.x) || table.has(slot, FAR) || table.snaps[slot] !== this.snaps[slot]) return [];
    if (table.has(slot, PLACED)) return distance(from, to) > LONGEST_PLACED_MOVE ? [] : [from, to];
    const [before, now] = [this.trails[slot], table.trail[slot]];
    const corners = before?.points.slice(this.next[slot], before.next) ?? [];
    if (now && now !== before) corners.push(...now.points.slice(1, now.next));
    // A solid does not keep to the corners of its trail.
    return this.zone.population.kindOf(slot).solid ? [from, to] : [from, ...corners, to];
  }

  /** False where the line from `from` to `to` cuts through a wall that the body went round, and `at` lies beyond it. */
  couldPass(slot: number, from: Position, at: Position, to: Position): boolean {
    const { population } = this.zone;
    const { agent, sweep } = population.kindOf(slot);
    const sees = ({ x, y, z }: Position): boolean =>
      sweep.along(x, y, agent.layerNear(x, y, z), at.x, at.y) !== NO_LAYER;
    return population.table.has(slot, PLACED | LEAPING) || sees(from) || sees(to);
  }
}
