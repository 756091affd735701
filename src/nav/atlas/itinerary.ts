// The way from one map to another, over the doors of their surveys.
import { MinHeap } from "../../base/min-heap.ts";
import { distance, type Point } from "../../base/point.ts";
import type { Mover } from "../../terrain/walk/mover.ts";
import { coarsen, lengthOf } from "../smooth/coarsen.ts";
import { ANYWHERE, type Door, type Place } from "./survey.ts";
import type { RoomSpot, SurveyedMap } from "./surveyed-map.ts";

/** Metres that a portal counts as, so that none is taken to save a step. */
export const PORTAL_METRES = 4;
/** Doors are chosen by straight lines. While the walk is this many times longer, they are chosen again with what was measured. */
const DETOUR_RATIO = 1.3;
const MOST_CHOICES = 4;
const STAGE_POINTS = 24;

/** The part of a way between two portals. */
export interface Stage {
  /** Undefined in a zone that is not served. */
  map: string | undefined;
  /** Coarse, from its start to its end. */
  points: Point[];
  metres: number;
  /** A spot in the portal that it ends at. The last stage has none. */
  portal: Point | undefined;
}

export function stageAlong(map: string | undefined, way: readonly Point[], portal: Point | undefined): Stage {
  return { map, points: coarsen(way, STAGE_POINTS), metres: lengthOf(way), portal };
}

export interface ItineraryRequest {
  from: Place;
  to: Point & { map: string };
  /** Whether a goal that cannot be reached gives the way to the nearest point on its map that can. */
  nearest: boolean;
  movement: Mover["movement"];
  /** Undefined for a map that is not known. */
  mapNamed(name: string): SurveyedMap | undefined;
  admits(door: Door, map: string): boolean;
}

export interface Itinerary {
  /** Undefined where the known maps have no way. */
  stages: Stage[] | undefined;
  /** The maps that may have a way, or a shorter one, but are not known. The nearest first. */
  unknown: string[];
  /** The known maps that the search came to. */
  searched: string[];
}

/** A walk to a door or to the goal, from where the one before it led. */
interface Walk {
  readonly before: Walk | undefined;
  readonly map: SurveyedMap;
  readonly from: RoomSpot;
  /** Undefined for the goal. */
  readonly door: Door | undefined;
  readonly cost: number;
}

/** Metres on foot, by where a walk starts and the door that it ends at. */
type Measures = Map<RoomSpot, Map<Door | undefined, number>>;

/** Dijkstra's search, with doors as its nodes. */
class DoorSearch {
  readonly unknown = new Set<string>();
  /** By map, the least cost so far of each door. */
  readonly costs = new Map<SurveyedMap, Float64Array>();
  /** The rooms of the goal's map in which some way arrives. */
  readonly arrivals = new Set<number>();
  /** The end of the best way. */
  readonly last: Walk | undefined;
  private readonly request: ItineraryRequest;
  private readonly measures: Measures;
  private readonly hopeful: boolean;
  private readonly heap = new MinHeap();
  private readonly walks: (Walk & { index: number })[] = [];

  /** With `hopeful`, every room of a provisional survey leads to every other. */
  constructor(request: ItineraryRequest, measures: Measures, hopeful: boolean) {
    this.request = request;
    this.measures = measures;
    this.hopeful = hopeful;
    this.arrive(request.from, undefined);
    while (this.heap.size > 0 && !this.last) {
      const walk = this.walks[this.heap.pop()];
      const { door, map, cost, index } = walk;
      if (!door) this.last = walk;
      else if (cost === this.costs.get(map)?.[index] && request.admits(door, map.name)) this.arrive(door.to, walk);
    }
  }

  private arrive(place: Place, before: Walk | undefined): void {
    const { request, heap, walks } = this;
    const map = request.mapNamed(place.map);
    if (!map) {
      this.unknown.add(place.map);
      return;
    }
    const { doors, provisional } = map.survey;
    const costs = this.costs.get(map) ?? new Float64Array(doors.length).fill(Infinity);
    this.costs.set(map, costs);
    const from = map.landingAt(place);
    if (!from) return;
    const room = this.hopeful && provisional ? ANYWHERE : from.room;
    const measured = this.measures.get(from);
    const spent = before ? before.cost + PORTAL_METRES : 0;
    for (const index of map.doorsFrom(room)) {
      const door = doors[index];
      const cost = spent + (measured?.get(door) ?? distance(from.at, door.at));
      if (cost >= costs[index]) continue;
      costs[index] = cost;
      heap.push(walks.push({ before, map, from, door, cost, index }) - 1, cost);
    }
    if (map.name !== request.to.map) return;
    this.arrivals.add(room);
    if (!map.roomsAt(request.to).some((goal) => map.leads(room, goal))) return;
    const cost = spent + (measured?.get(undefined) ?? distance(from.at, request.to));
    heap.push(walks.push({ before, map, from, door: undefined, cost, index: -1 }) - 1, cost);
  }
}

/** Traces the walks that end with `last`, and notes their lengths. */
function stagesOf(last: Walk, { to, movement }: ItineraryRequest, measures: Measures): Stage[] {
  const stages: Stage[] = [];
  for (let walk: Walk | undefined = last; walk; walk = walk.before) {
    const { map, from, door } = walk;
    const way = map.trace(from, door ?? { at: to, room: map.roomsAt(to)[0] }, movement);
    const stage = stageAlong(map.name, way, door && { ...door.at });
    measures.set(from, (measures.get(from) ?? new Map()).set(door, stage.metres));
    stages.push(stage);
  }
  return stages.reverse();
}

function costOf(stages: readonly Stage[]): number {
  return stages.reduce((sum, { metres }) => sum + metres + PORTAL_METRES, -PORTAL_METRES);
}

/** The same surveys and request always give the same answer. While `unknown` has any map, no stages are traced. */
export function planItinerary(request: ItineraryRequest): Itinerary {
  const measures: Measures = new Map();
  let hopeful = false;
  let search = new DoorSearch(request, measures, hopeful);
  if (!search.last && [...search.costs.keys()].some(({ survey }) => survey.provisional)) {
    hopeful = true;
    search = new DoorSearch(request, measures, hopeful);
  }
  const { unknown, costs, arrivals } = search;
  const found = { stages: undefined, unknown: [...unknown], searched: Array.from(costs.keys(), ({ name }) => name) };
  if (unknown.size > 0) return found;
  if (!search.last) {
    const map = request.nearest && arrivals.size > 0 ? request.mapNamed(request.to.map) : undefined;
    const near = map?.nearestIn(request.to, (room) => [...arrivals].some((arrival) => map.leads(arrival, room)));
    return near ? planItinerary({ ...request, to: { ...near.at, map: request.to.map }, nearest: false }) : found;
  }
  let best = stagesOf(search.last, request, measures);
  for (
    let choice = 1;
    choice < MOST_CHOICES && search.last && costOf(best) > DETOUR_RATIO * search.last.cost;
    choice++
  ) {
    search = new DoorSearch(request, measures, hopeful);
    const stages = search.last && stagesOf(search.last, request, measures);
    if (stages && costOf(stages) < costOf(best)) best = stages;
  }
  return { ...found, stages: best };
}
