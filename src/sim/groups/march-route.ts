import { clamp, distance, type Point, type Position } from "../../base/point.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { KindRules } from "../entities/kind.ts";
import { pointAt, pointBetween } from "../trails/trails.ts";

/** Metres between two stations, at most. */
const STATION_SPACING = 1;
/** Stations to each side that give the direction at one, and that narrow a group before and after a gate. */
const BEARING_STATIONS = 4;
const FUNNEL_STATIONS = 8;
/** Stations before the end. */
const APPROACH_STATIONS = 24;
/** Metres by which each side of a group widens for each metre from a gate. */
const FUNNEL_SLOPE = 0.9;
/** Halvings that find how far it is to a wall. */
const HALVINGS = 5;

interface Station extends RoutePoint {
  /** Metres from the start. */
  readonly metres: number;
  readonly isCorner: boolean;
  /** Metres that are free to the left and the right, once someone has asked. */
  room?: readonly [number, number];
}

/** The one route of a group, with a lane beside it for each member that narrows wherever the ground does. */
export class MarchRoute {
  readonly stations: Station[];
  private readonly kind: KindRules;
  /** The least and the greatest offset to the right. */
  private flanks = [0, 0];

  /** `kind` is the mover for which the points were found. */
  constructor(kind: KindRules, points: readonly RoutePoint[]) {
    this.kind = kind;
    this.stations = [{ ...points[0], metres: 0, isCorner: false }];
    for (const to of points.slice(1)) {
      let last = this.stations[this.stations.length - 1];
      const parts = to.via ? 1 : Math.ceil(distance(last, to) / STATION_SPACING);
      for (let left = parts; left > 0; left--) {
        const at = left === 1 ? to : pointBetween(kind, last, to, 1 / left);
        const isCorner = left === 1 && (parts > 1 || kind.mover.movement === "free");
        last = { x: at.x, y: at.y, z: at.z, layer: at.layer, metres: last.metres + distance(last, at), isCorner };
        this.stations.push(last);
      }
    }
  }

  get end(): Station {
    return this.stations[this.stations.length - 1];
  }

  /** A place from which the group comes up to its goal. */
  get approach(): Point {
    return this.stations[Math.max(0, this.stations.length - 1 - APPROACH_STATIONS)];
  }

  setFlanks(acrosses: readonly number[]): void {
    this.flanks = [Math.min(0, ...acrosses), Math.max(0, ...acrosses)];
  }

  /** The direction of march at a station, of length 1. */
  bearingAt(index: number): Point {
    const { stations } = this;
    const from = stations[Math.max(0, index - BEARING_STATIONS)];
    const to = stations[Math.min(stations.length - 1, index + BEARING_STATIONS)];
    const metres = distance(from, to);
    return metres > 0 ? { x: (to.x - from.x) / metres, y: (to.y - from.y) / metres } : { x: 1, y: 0 };
  }

  /** The station at which a body joins: the nearest that it can walk straight to, or else the nearest. */
  joinedAt({ sweep }: KindRules, at: RoutePoint): number {
    const gaps = this.stations.map((station) => distance(station, at) + 4 * Math.abs(station.z - at.z));
    const isLeast = (gap: number, i: number): boolean => gap <= (gaps[i - 1] ?? gap) && gap <= (gaps[i + 1] ?? gap);
    const nearest = gaps.flatMap((gap, i) => (isLeast(gap, i) ? [i] : [])).sort((a, b) => gaps[a] - gaps[b]);
    const isInView = (i: number): boolean => {
      const { x, y, layer } = this.stations[i];
      return sweep.along(at.x, at.y, at.layer, x, y, 0) === layer;
    };
    return nearest.slice(0, 8).find(isInView) ?? nearest[0];
  }

  /** The station that a body is level with, no later than `last`, given one that it was level with. */
  levelWith(at: Position, since: number, last: number): number {
    let index = since;
    while (index < last && distance(this.stations[index + 1], at) <= distance(this.stations[index], at)) index++;
    return index;
  }

  /** Metres along the route, which are negative before its start. */
  progressOf(at: Position, index: number): number {
    const [station, bearing] = [this.stations[index], this.bearingAt(index)];
    return station.metres + (at.x - station.x) * bearing.x + (at.y - station.y) * bearing.y;
  }

  /** Whether the whole group has room abreast, here and some way back. */
  isWideAt(index: number): boolean {
    const [left, right] = this.funnelAt(index);
    return left + right >= 0.6 * (this.flanks[1] - this.flanks[0]);
  }

  /** Where a member passes a station: so many metres to the right, or as much of that as the walls leave. */
  laneAt({ agent }: KindRules, index: number, across: number): RoutePoint | undefined {
    const [least, most] = this.flanks;
    const [left, right] = this.funnelAt(index);
    const scale = most > least ? Math.min(1, (left + right) / (most - least)) : 0;
    const offset = clamp(0, -left - least * scale, right - most * scale) + across * scale;
    const [station, bearing] = [this.stations[index], this.bearingAt(index)];
    const [x, y] = [station.x - bearing.y * offset, station.y + bearing.x * offset];
    const led = this.kind.sweep.along(station.x, station.y, station.layer, x, y, 0);
    const layer = led === NO_LAYER ? led : agent.layerOf({ x, y, z: this.kind.agent.levelAt(x, y, led) });
    return layer === NO_LAYER ? undefined : pointAt(agent, agent.fit(x, y, layer));
  }

  private funnelAt(index: number): [number, number] {
    const { stations } = this;
    const room: [number, number] = [Infinity, Infinity];
    for (let i = Math.max(0, index - FUNNEL_STATIONS); i <= index + FUNNEL_STATIONS && i < stations.length; i++) {
      const widening = FUNNEL_SLOPE * Math.abs(stations[i].metres - stations[index].metres);
      stations[i].room ??= [this.roomAt(i, -1), this.roomAt(i, 1)];
      for (const side of [0, 1]) room[side] = Math.min(room[side], (stations[i].room?.[side] ?? 0) + widening);
    }
    return room;
  }

  /** Metres to one side without a wall, a ledge or dearer ground, up to the group's whole width. */
  private roomAt(index: number, side: number): number {
    const { sweep, agent } = this.kind;
    const { x, y, layer } = this.stations[index];
    const bearing = this.bearingAt(index);
    const cost = Math.max(1, agent.walk.costAt(agent.nodeOf(x), agent.nodeOf(y), layer));
    const isFree = (metres: number): boolean =>
      sweep.along(x, y, layer, x - bearing.y * side * metres, y + bearing.x * side * metres) !== NO_LAYER &&
      !sweep.crossedOneWay &&
      sweep.dearest <= cost;
    let [free, barred] = [0, this.flanks[1] - this.flanks[0]];
    if (isFree(barred)) return barred;
    for (let halving = 0; halving < HALVINGS; halving++) {
      const middle = (free + barred) / 2;
      if (isFree(middle)) free = middle;
      else barred = middle;
    }
    return free;
  }
}
