import { distance, distanceToSegment, length, type Position } from "../../base/point.ts";
import { ABOARD, DEAD, LEAPING, type Trail } from "../entities/entity-table.ts";
import type { Population } from "../entities/population.ts";

/** Metres. Two this near count as shoulder to shoulder. */
const SHOULDER_GAP = 0.2;
/** Metres of a way that are looked at for a crowd, and between two looks. */
const DEEPEST_CROWD = 48;
const CROWD_SAMPLE = 0.5;
/** The share of a circle that the bodies of a round crowd cover. */
const ROUND_CROWD = 0.45;
/** The share of a line through a loose crowd that has no room for one more. */
const LOOSE_CROWD = 0.5;
/** Seconds. */
const SPUR_PATIENCE = 1.5;

/** Questions about the solids that are in a body's way. */
export class Solids {
  /** The largest radius of any solid kind. */
  readonly widest: number;
  private readonly population: Population;
  private readonly solidKinds: Uint8Array;

  constructor(population: Population) {
    this.population = population;
    this.solidKinds = Uint8Array.from(population.kinds, ({ solid }) => Number(solid));
    this.widest = population.kinds.reduce((most, { solid, mover }) => Math.max(most, solid ? mover.radius : 0), 0);
  }

  isObstacle(slot: number): boolean {
    const { table } = this.population;
    return this.solidKinds[table.kind[slot]] === 1 && !table.has(slot, DEAD | ABOARD);
  }

  isStanding(slot: number): boolean {
    const { table } = this.population;
    return table.trail[slot] === undefined || (table.speed[slot] === 0 && !table.has(slot, LEAPING));
  }

  /** The distance between centres at which `a` touches `b`. A body that takes tile steps needs whole tiles. */
  touching(a: number, b: number): number {
    const { mover, agent } = this.population.kindOf(a);
    const other = this.population.kindOf(b).mover.radius;
    return (mover.movement === "free" ? mover.radius : Math.max(mover.radius, agent.walk.footprint / 2)) + other;
  }

  /** Whether `slot`, were it at height `z`, would be on a level with `other`. */
  isLevel(slot: number, z: number, other: number): boolean {
    const { population } = this;
    const rise = population.table.z[other] - z;
    return rise < population.kindOf(slot).mover.height && -rise < population.kindOf(other).mover.height;
  }

  /** The other solids, on any floor, that `slot` would come within `gap` of on a straight line. */
  beside(slot: number, from: Position, to: Position, gap: number): number[] {
    const { grid, table } = this.population;
    const reach = this.touching(slot, slot) + this.widest + gap;
    const found: number[] = [];
    const [left, top] = [Math.min(from.x, to.x) - reach, Math.min(from.y, to.y) - reach];
    grid.collect(left, top, Math.max(from.x, to.x) + reach, Math.max(from.y, to.y) + reach, found);
    return found.filter((other) => {
      if (other === slot || !this.isObstacle(other)) return false;
      const apart = distanceToSegment(table.x[other], table.y[other], from.x, from.y, to.x, to.y);
      return apart <= reach && apart <= this.touching(slot, other) + gap;
    });
  }

  /** Whether a short move would take `slot` into another solid, or deeper into one. */
  stops(slot: number, from: Position, to: Position): boolean {
    const { population } = this;
    const nears = (other: number): boolean =>
      population.distanceTo(other, to.x, to.y) < population.distanceTo(other, from.x, from.y);
    return this.beside(slot, to, to, 0).some((other) => this.isLevel(slot, to.z, other) && nears(other));
  }

  /**
   * Whether a body should make do with where it is, because the rest of its trail is full of standing solids.
   * On a spur of their crowd it first tries for a while to find a nearer place.
   */
  settles(slot: number, here: Position, { points, next, continues }: Trail, barredFor: number): boolean {
    const end = points[points.length - 1];
    if (continues) return false;
    if (barredFor >= SPUR_PATIENCE) return this.crowdsOut(slot, here, points.slice(next));
    if (!this.bars(slot, points[next]) || this.filledShare(slot, here, points.slice(next)) < 1) return false;
    const { population } = this;
    const metres = distance(here, end);
    let covered = 0;
    for (const other of this.beside(slot, end, end, metres - population.kindOf(slot).mover.radius)) {
      const { radius } = population.kindOf(other).mover;
      if (this.isStanding(other) && population.distanceTo(other, end.x, end.y) < metres) covered += radius * radius;
    }
    return covered >= ROUND_CROWD * metres * metres;
  }

  /** Whether a crowd, holes and all, stands on a way from here to its very end. */
  crowdsOut(slot: number, from: Position, way: readonly Position[]): boolean {
    const end = way[way.length - 1];
    return this.filledShare(slot, end, [end]) === 1 && this.filledShare(slot, from, way) >= LOOSE_CROWD;
  }

  /** The share of a way, which starts at `from`, on which standing solids leave no room for `slot`. */
  private filledShare(slot: number, from: Position, way: readonly Position[]): number {
    const { table } = this.population;
    let [metres, filled, looked] = [0, 0, 0];
    let start = from;
    for (const end of way) {
      const span = distance(start, end);
      metres += span;
      if (metres > DEEPEST_CROWD) return 0;
      const standing = this.beside(slot, start, end, SHOULDER_GAP).filter((other) => this.isStanding(other));
      const samples = Math.max(1, Math.ceil(span / CROWD_SAMPLE));
      for (let sample = 1; sample <= samples; sample++) {
        const x = start.x + ((end.x - start.x) * sample) / samples;
        const y = start.y + ((end.y - start.y) * sample) / samples;
        const z = start.z + ((end.z - start.z) * sample) / samples;
        const covers = (other: number): boolean =>
          length(table.x[other] - x, table.y[other] - y) <= this.touching(slot, other) + SHOULDER_GAP &&
          this.isLevel(slot, z, other);
        if (standing.some(covers)) filled++;
      }
      looked += samples;
      start = end;
    }
    return filled / looked;
  }

  /** Whether a standing solid is right in front of `slot` as it heads for a point. */
  bars(slot: number, towards: Position): boolean {
    const here = this.population.positionOf(slot);
    const share = Math.min(1, CROWD_SAMPLE / distance(here, towards));
    const ahead = { x: here.x + (towards.x - here.x) * share, y: here.y + (towards.y - here.y) * share, z: here.z };
    return this.filledShare(slot, here, [ahead]) === 1;
  }
}
