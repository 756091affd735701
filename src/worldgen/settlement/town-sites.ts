import { distance, distanceToSegment, type Point } from "../../base/point.ts";
import type { Random } from "../../base/random.ts";
import { between, cellCentre, midpoint } from "../curves.ts";
import { patchesOf } from "../land/drainage.ts";
import type { Land } from "../land/land.ts";
import type { RiverReach, Rivers } from "../land/rivers.ts";
import { type BridgeSite, bridgeSiteOn } from "./bridges.ts";
import type { Clearance } from "./clearance.ts";
import { Spread } from "./spread.ts";
import { FIELD_REACH, GATE_APPROACH, gatePoint, type Town } from "./town-plan.ts";

/** Metres of river between the capital's two bridges. */
const TWIN_GAP = 80;
/** Tiles from its spring at which a river is large enough for the capital. */
const CAPITAL_RIVER = 8;
const STEEPEST_SITE = 0.13;
/** Metres to the wall. */
const SMALLEST_RADIUS = 37;
const LARGEST_RADIUS = 100;
const LARGEST_CAPITAL = 64;
const TRIES_PER_TOWN = 400;

/** The first town. It stands by a river with two bridges, so that there is a short way round when one falls. */
export interface Capital {
  readonly town: Town;
  readonly bridges: readonly [BridgeSite, BridgeSite];
  /** Clear lines that join the gates to the bridges, and the bridges to each other on the far bank. */
  readonly lanes: readonly (readonly [Point, Point])[];
}

function downstreamOf(reach: RiverReach, metres: number): RiverReach | undefined {
  let below = reach.next;
  while (below && distance(reach.a, below.a) < metres) below = below.next;
  return below;
}

/** Chooses where towns stand: on gentle, clear ground of the largest land mass, and by water more often than not. */
export class TownSites {
  private readonly land: Land;
  private readonly rivers: Rivers;
  private readonly clearance: Clearance;
  private readonly random: Random;
  private readonly mainland: number[];
  private readonly onMainland: Uint8Array;
  /** Metres. */
  private readonly largestRadius: number;

  constructor(land: Land, rivers: Rivers, clearance: Clearance, random: Random) {
    this.land = land;
    this.rivers = rivers;
    this.clearance = clearance;
    this.random = random;
    const masses = patchesOf(land.grid, (tile) => !land.coastal[tile]);
    this.mainland = masses.reduce((largest, mass) => (mass.length > largest.length ? mass : largest), []);
    this.onMainland = new Uint8Array(land.grid.count);
    for (const tile of this.mainland) this.onMainland[tile] = 1;
    this.largestRadius = Math.round(Math.min(0.75 * Math.sqrt(land.grid.size) + 18, LARGEST_RADIUS));
  }

  /** As near the middle of the world as there is room. */
  foundCapital(): Capital | undefined {
    const middle = { x: this.land.grid.size / 2, y: this.land.grid.size / 2 };
    const grown = this.rivers.reaches.filter(({ fromSpring }) => fromSpring > CAPITAL_RIVER * this.land.grid.tile);
    const reaches = grown.map((reach) => ({ reach, gap: distance(reach.a, middle) }));
    for (const { reach } of reaches.sort((a, b) => a.gap - b.gap)) {
      const below = downstreamOf(reach, TWIN_GAP);
      const upper = bridgeSiteOn(reach, this.rivers, this.clearance);
      const lower = upper && below && bridgeSiteOn(below, this.rivers, this.clearance);
      const capital = upper && lower && (this.capitalOn(0, upper, lower) ?? this.capitalOn(1, upper, lower));
      if (!capital) continue;
      this.clearance.addTown(capital.town);
      return capital;
    }
    return undefined;
  }

  /** Up to `count` towns, the capital first. */
  foundTowns(capital: Town, count: number): Town[] {
    const { grid } = this.land;
    const evenGap = grid.tile * Math.sqrt(this.mainland.length / count);
    const spread = new Spread(Math.max(0.62 * evenGap, 2 * FIELD_REACH * this.largestRadius));
    const towns = [capital];
    spread.add(capital);
    for (let tries = 0; towns.length < count && tries < TRIES_PER_TOWN * count; tries++) {
      const tile = this.mainland[this.random.below(this.mainland.length)];
      const radius = Math.max(SMALLEST_RADIUS, Math.round(this.largestRadius * this.random.between(0.65, 0.95)));
      const town = this.townAt({ x: grid.xOf(tile), y: grid.yOf(tile) }, radius);
      if (!spread.hasRoomAt(town) || !this.suits(town) || !(this.isByWater(town) || tries % 12 === 0)) continue;
      spread.add(town);
      this.clearance.addTown(town);
      towns.push(town);
    }
    return towns;
  }

  private capitalOn(bank: number, upper: BridgeSite, lower: BridgeSite): Capital | undefined {
    const quay = midpoint(upper.approaches[bank], lower.approaches[bank]);
    const opposite = midpoint(upper.approaches[1 - bank], lower.approaches[1 - bank]);
    const radius = Math.min(this.largestRadius, LARGEST_CAPITAL);
    const town = this.townAt(between(quay, opposite, -(radius + GATE_APPROACH + 8) / distance(quay, opposite)), radius);
    const gates = [0, 1, 2, 3].map((side) => gatePoint(town, side, GATE_APPROACH));
    const toGate = (point: Point): [Point, Point] => [
      gates.reduce((best, gate) => (distance(gate, point) < distance(best, point) ? gate : best)),
      point,
    ];
    const lanes: [Point, Point][] = [
      toGate(upper.approaches[bank]),
      toGate(lower.approaches[bank]),
      [upper.approaches[1 - bank], lower.approaches[1 - bank]],
    ];
    const fits =
      this.suits(town) &&
      lanes.every(([from, to]) => this.clearance.isClear(from, to)) &&
      lanes.every(([from, to]) => distanceToSegment(town.x, town.y, from.x, from.y, to.x, to.y) > radius + 10);
    return fits ? { town, bridges: [upper, lower], lanes } : undefined;
  }

  private townAt(point: Point, radius: number): Town {
    return { ...cellCentre(point), radius, seed: this.random.below(2 ** 30) };
  }

  private suits(town: Town): boolean {
    const { grid, slopes, treeLine } = this.land;
    const tile = grid.tileAt(town.x, town.y);
    return (
      this.onMainland[tile] === 1 &&
      slopes[tile] < STEEPEST_SITE &&
      this.land.topAt(town.x, town.y) < 0.8 * treeLine &&
      this.clearance.isClear(town, town, town.radius + GATE_APPROACH)
    );
  }

  private isByWater(town: Town): boolean {
    return !this.clearance.isClear(town, town, town.radius + GATE_APPROACH + 1.2 * this.land.grid.tile);
  }
}
