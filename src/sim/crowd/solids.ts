import { distance, distanceToSegment, length, type Position } from "../../base/point.ts";
import { covers, type Obstacle, Obstacles } from "../../nav/local/obstacles.ts";
import {
  ABOARD,
  ASLEEP,
  DEAD,
  DRIVEN,
  FALLING,
  LEAPING,
  PLACED,
  PUSHED,
  type Trail,
} from "../entities/entity-table.ts";
import type { Population } from "../entities/population.ts";
import type { TrailListener } from "../trails/trail-walker.ts";
import { centreAtOrAbove, centreAtOrBelow } from "../trails/trails.ts";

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

/** Metres to spare between one that steps aside and one that passes. */
const ELBOW_ROOM = 0.1;
/** Metres of its own tile that a body of the usual size leaves free on each side. */
const TILE_MARGIN = 0.2;

/** The ground that a solid holds against those that take tile steps, in metres. */
export interface Claim {
  slot: number;
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Questions about the solids that are in a body's way. */
export class Solids {
  /** The largest radius of any solid kind. */
  readonly widest: number;
  /** Whether any solid kind takes tile steps. */
  readonly hasTiled: boolean;
  private readonly population: Population;
  private readonly solidKinds: Uint8Array;
  private readonly listener: TrailListener;

  constructor(population: Population, listener: TrailListener) {
    this.listener = listener;
    this.population = population;
    this.solidKinds = Uint8Array.from(population.kinds, ({ solid }) => Number(solid));
    this.hasTiled = population.kinds.some(({ solid, mover }) => solid && mover.movement !== "free");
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

  walksFreely(slot: number): boolean {
    return this.population.kindOf(slot).mover.movement === "free";
  }

  setParty(slot: number, party: number): void {
    this.population.table.party[slot] = party;
  }

  /** Whether a standing solid could be moved without an order: the game, a player or sleep does not hold it. */
  canMakeRoom(slot: number): boolean {
    const { population } = this;
    if (population.table.has(slot, DEAD | ASLEEP | PUSHED | PLACED | DRIVEN | LEAPING | FALLING | ABOARD)) return false;
    return (
      population.speedOf(slot) > 0 && population.kindOf(slot).givesWay !== "never" && this.listener.mayStepAside(slot)
    );
  }

  /** Whether `idler` is one to step aside for `slot`, when it can. */
  isLenient(idler: number, slot: number): boolean {
    const { owner, party } = this.population.table;
    if (this.population.kindOf(idler).givesWay === "to-all") return true;
    if (owner[idler] !== undefined && owner[idler] === owner[slot]) return true;
    return (party[idler] > 0 && party[idler] === party[slot]) || this.listener.escorts(idler, slot);
  }

  isChasing(slot: number): boolean {
    return this.listener.targetOf(slot) !== undefined;
  }

  /** Those who are after one target make room for each other in their own way, and stay where that takes them. */
  areRivals(a: number, b: number): boolean {
    const target = this.listener.targetOf(a);
    return target !== undefined && target === this.listener.targetOf(b);
  }

  givesWay(idler: number, slot: number): boolean {
    return this.isLenient(idler, slot) && !this.areRivals(idler, slot) && this.canMakeRoom(idler);
  }

  /** How far `other` must be from the line that `slot` walks, to let it by. */
  berth(slot: number, other: number): number {
    const [a, b] = [this.population.kindOf(slot), this.population.kindOf(other)];
    if (this.walksFreely(slot) && this.walksFreely(other)) return a.mover.radius + b.mover.radius + ELBOW_ROOM;
    const halves = this.halfWidthOf(slot) + this.halfWidthOf(other);
    // Boxes touch at their corners, except that single tiles come no nearer than that on any step.
    return a.agent.walk.footprint + b.agent.walk.footprint === 2 ? 0.99 : Math.SQRT2 * halves;
  }

  /** What a body holds as it goes from one place to the next. One that walks freely holds only where it is. */
  claimOf(slot: number, from: Position, to: Position): Claim {
    const half = this.halfWidthOf(slot);
    if (this.walksFreely(slot))
      return { slot, left: from.x - half, top: from.y - half, right: from.x + half, bottom: from.y + half };
    return {
      slot,
      left: centreAtOrBelow(Math.min(from.x, to.x)) - half,
      top: centreAtOrBelow(Math.min(from.y, to.y)) - half,
      right: centreAtOrAbove(Math.max(from.x, to.x)) + half,
      bottom: centreAtOrAbove(Math.max(from.y, to.y)) + half,
    };
  }

  /** `other` as an obstacle to `slot`, were it at `at`. */
  obstacleAt(slot: number, other: number, at: Position, toll: number): Obstacle {
    const [own, theirs] = [this.population.kindOf(slot).mover, this.population.kindOf(other).mover];
    const [low, high] = [at.z - own.height, at.z + theirs.height];
    if (own.movement === "free")
      return { x: at.x, y: at.y, clearance: own.radius + theirs.radius, box: undefined, low, high, toll };
    const { left, top, right, bottom } = this.claimOf(other, at, at);
    const box = { halfX: (right - left) / 2, halfY: (bottom - top) / 2 };
    return { x: left + box.halfX, y: top + box.halfY, clearance: this.halfWidthOf(slot), box, low, high, toll };
  }

  /** The other solids, for a search by `slot`. Those whose toll is 0 are left out, and `more` are added. */
  obstaclesFor(slot: number, tollOf: (other: number) => number, more: readonly Obstacle[] = []): Obstacles {
    const { population } = this;
    const { grid, table } = population;
    const reach = this.touching(slot, slot) + this.widest + (this.walksFreely(slot) ? 0 : 2);
    const all: Obstacles = new Obstacles((left, top, right, bottom) => {
      const found: number[] = [];
      const obstacles = [...more];
      grid.collect(left - reach, top - reach, right + reach, bottom + reach, found);
      for (const other of found) {
        const [x, y] = [table.x[other], table.y[other]];
        if (x < left - reach || x > right + reach || y < top - reach || y > bottom + reach) continue;
        const toll = other !== slot && this.isObstacle(other) ? tollOf(other) : 0;
        if (toll > 0) obstacles.push(this.obstacleAt(slot, other, { x, y, z: table.z[other] }, toll));
      }
      all.looks += 2 * found.length;
      return obstacles;
    });
    return all;
  }

  private halfWidthOf(slot: number): number {
    const { agent, mover } = this.population.kindOf(slot);
    return mover.movement === "free"
      ? Math.max(mover.radius / 2, mover.radius - TILE_MARGIN)
      : agent.walk.footprint / 2;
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
  settles(slot: number, here: Position, trail: Trail, barredFor: number): boolean {
    const { points, next } = trail;
    const end = points[points.length - 1];
    if (barredFor >= SPUR_PATIENCE) return this.crowdsOut(slot, here, trail);
    if (!this.isEndTaken(slot, trail)) return false;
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

  /** Whether a crowd, holes and all, stands on a trail from `from` to its very end. */
  crowdsOut(slot: number, from: Position, trail: Trail): boolean {
    return this.isEndTaken(slot, trail) && this.filledShare(slot, from, trail.points.slice(trail.next)) >= LOOSE_CROWD;
  }

  /**
   * A post is taken only by one that stands right on it, since its neighbours may always have stood close.
   * Nor is any end taken by a neighbour that would step aside. One that has room is taken only as a hole in a crowd,
   * with bodies on opposite sides, or it would do to stop before whoever holds the door to it.
   */
  private isEndTaken(slot: number, { points, continues, post }: Trail): boolean {
    const end = points[points.length - 1];
    const near = continues ? [] : this.beside(slot, end, end, post ? -SHOULDER_GAP : SHOULDER_GAP);
    const isPassable = (other: number): boolean =>
      this.givesWay(other, slot) && this.population.distanceTo(other, end.x, end.y) >= this.touching(slot, other);
    const others = near.filter(
      (other) => this.isStanding(other) && this.isLevel(slot, end.z, other) && !isPassable(other),
    );
    const places = others.map((other) => this.population.positionOf(other));
    const flank = (a: Position, b: Position): boolean =>
      (a.x - end.x) * (b.x - end.x) + (a.y - end.y) * (b.y - end.y) < 0;
    return places.some(
      (at, i) =>
        covers(this.obstacleAt(slot, others[i], at, Infinity), end) || places.some((other) => flank(at, other)),
    );
  }

  /** The share of a way, which starts at `from`, on which standing solids leave no room for `slot`. */
  private filledShare(slot: number, from: Position, way: readonly Position[]): number {
    const { table } = this.population;
    let [metres, filled, looked] = [0, 0, 0];
    let start = from;
    // Those who got to a chaser's goal first are its rivals. Any other idler that is willing is only to be asked aside.
    const isChasing = this.isChasing(slot);
    const stays = (other: number): boolean => this.isStanding(other) && !(isChasing && this.givesWay(other, slot));
    for (const end of way) {
      const span = distance(start, end);
      metres += span;
      if (metres > DEEPEST_CROWD) return 0;
      const standing = this.beside(slot, start, end, SHOULDER_GAP).filter(stays);
      const samples = Math.max(1, Math.ceil(span / CROWD_SAMPLE));
      for (let sample = 1; sample <= samples; sample++) {
        const x = start.x + ((end.x - start.x) * sample) / samples;
        const y = start.y + ((end.y - start.y) * sample) / samples;
        const z = start.z + ((end.z - start.z) * sample) / samples;
        const fills = (other: number): boolean =>
          length(table.x[other] - x, table.y[other] - y) <= this.touching(slot, other) + SHOULDER_GAP &&
          this.isLevel(slot, z, other);
        if (standing.some(fills)) filled++;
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

  /** Whether a standing solid close by is nearer a point than `slot` is. Of two abreast that holds for one at most. */
  isBehindStanding(slot: number, towards: Position): boolean {
    const { population } = this;
    const here = population.positionOf(slot);
    const isNearer = (other: number): boolean =>
      population.distanceTo(other, towards.x, towards.y) < distance(here, towards);
    return this.beside(slot, here, here, CROWD_SAMPLE + SHOULDER_GAP).some(
      (other) => this.isStanding(other) && isNearer(other),
    );
  }
}
