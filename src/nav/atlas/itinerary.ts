// The way from one map to another, over the doors of their surveys.
import { MinHeap } from "../../base/min-heap.ts";
import { distance, length, type Point } from "../../base/point.ts";
import type { Mover } from "../../terrain/walk/mover.ts";
import { coarsen, lengthOf } from "../smooth/coarsen.ts";
import { ANYWHERE, type Door, type PortalTarget } from "./survey.ts";
import type { Landing, SurveyedMap } from "./surveyed-map.ts";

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
  from: PortalTarget;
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

/** Stands for the goal where a door's index would. */
const GOAL = -1;

/** A traveller's coming to a map, by the door that it walked to from the one before. */
interface Arrival {
  readonly landing: Landing;
  readonly before: Arrival | undefined;
  readonly by: number;
}

/** Metres on foot, by where a walk starts and the door that it ends at. */
type Measures = Map<Landing, Map<number, number>>;

function gapTo({ map: { doorPoints }, x, y }: Landing, door: number): number {
  return length(doorPoints[2 * door] - x, doorPoints[2 * door + 1] - y);
}

/** Dijkstra's search, with doors as its nodes. */
class DoorSearch {
  readonly unknown = new Set<string>();
  readonly searched: SurveyedMap[] = [];
  /** Maps that a door leads to, and that would refuse those who come by it. */
  readonly refusing = new Set<string>();
  /** The rooms of the goal's map in which some way arrives. */
  readonly arrivals = new Set<number>();
  /** The end of the best way. */
  readonly last: { arrival: Arrival; cost: number } | undefined;
  private readonly mark = Symbol();
  private readonly request: ItineraryRequest;
  private readonly measures: Measures;
  private readonly hopeful: boolean;
  private readonly goalMap: SurveyedMap | undefined;
  /** Its items are walks: each from an arrival, to a door. */
  private readonly heap = new MinHeap();
  private readonly froms: Arrival[] = [];
  private readonly tos: number[] = [];

  /** With `hopeful`, every room of a provisional survey leads to every other. */
  constructor(request: ItineraryRequest, measures: Measures, hopeful: boolean) {
    const { heap } = this;
    const { from, to, mapNamed, admits } = request;
    this.request = request;
    this.measures = measures;
    this.hopeful = hopeful;
    this.goalMap = mapNamed(to.map);
    const start = mapNamed(from.map)?.landingAt(from);
    if (start) this.arrive(start, undefined, GOAL, 0);
    else (mapNamed(from.map) ? this.refusing : this.unknown).add(from.map);
    while (heap.size > 0 && !this.last) {
      const cost = heap.lowest;
      const walk = heap.pop();
      const arrival = this.froms[walk];
      const door = this.tos[walk];
      if (door === GOAL) this.last = { arrival, cost };
      const { map } = arrival.landing;
      if (door === GOAL || cost !== map.doorCosts[door]) continue;
      const exit = map.exitOf(door, mapNamed, this.mark);
      if (typeof exit === "object") this.arrive(exit, arrival, door, cost + PORTAL_METRES);
      else if (admits(map.survey.doors[door], map.name))
        (exit ? this.unknown : this.refusing).add(map.survey.doors[door].to.map);
    }
  }

  private arrive(landing: Landing, before: Arrival | undefined, by: number, spent: number): void {
    const { request, measures } = this;
    const { map } = landing;
    if (this.isNoGain(landing, spent)) return;
    const measured = measures.size > 0 ? measures.get(landing) : undefined;
    const left = before?.landing.map;
    if (left && !request.admits(left.survey.doors[by], left.name)) return;
    const costs = map.doorCosts;
    const arrival = { landing, before, by };
    if (map.searchedBy !== this.mark) {
      map.searchedBy = this.mark;
      costs.fill(Infinity);
      this.searched.push(map);
    }
    for (const door of this.doorsFrom(landing)) {
      const cost = spent + (measured?.get(door) ?? gapTo(landing, door));
      if (cost >= costs[door]) continue;
      costs[door] = cost;
      // Nearly half of all doors lead straight back, and are best ruled out while that map is in the processor's cache.
      const exit = map.exits[door];
      if (!exit || exit.map !== left || !this.isNoGain(exit, cost + PORTAL_METRES)) this.queue(arrival, door, cost);
    }
    if (map !== this.goalMap) return;
    const room = this.isOpenPlan(map) ? ANYWHERE : landing.room;
    this.arrivals.add(room);
    if (map.roomsAt(request.to).some((goal) => map.leads(room, goal)))
      this.queue(arrival, GOAL, spent + (measured?.get(GOAL) ?? distance(landing, request.to)));
  }

  /** Whether shorter ways lead to all its doors already. No walk is shorter than the straight line. */
  private isNoGain(landing: Landing, spent: number): boolean {
    const { map } = landing;
    if (map.searchedBy !== this.mark || map === this.goalMap) return false;
    for (const door of this.doorsFrom(landing)) if (spent + gapTo(landing, door) < map.doorCosts[door]) return false;
    return true;
  }

  private isOpenPlan(map: SurveyedMap): boolean {
    return this.hopeful && map.survey.provisional === true;
  }

  private doorsFrom(landing: Landing): readonly number[] {
    return this.isOpenPlan(landing.map) ? landing.map.doorsFrom(ANYWHERE) : landing.doors;
  }

  private queue(arrival: Arrival, door: number, cost: number): void {
    this.froms.push(arrival);
    this.heap.push(this.tos.push(door) - 1, cost);
  }
}

/** Traces the walks that end with the one from `last` to the goal, and notes their lengths. */
function stagesOf(last: Arrival, { to, movement }: ItineraryRequest, measures: Measures): Stage[] {
  const stages: Stage[] = [];
  for (let arrival: Arrival | undefined = last, end = GOAL; arrival; end = arrival.by, arrival = arrival.before) {
    const { landing } = arrival;
    const { map } = landing;
    const door = end === GOAL ? undefined : map.survey.doors[end];
    const way = map.trace(landing, door ?? { at: to, room: map.roomsAt(to)[0] }, movement);
    const stage = stageAlong(map.name, way, door && { ...door.at });
    measures.set(landing, (measures.get(landing) ?? new Map()).set(end, stage.metres));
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
  if (!search.last && search.searched.some(({ survey }) => survey.provisional)) {
    hopeful = true;
    search = new DoorSearch(request, measures, hopeful);
  }
  const { unknown, searched, refusing, arrivals } = search;
  const found = {
    stages: undefined,
    unknown: [...unknown],
    searched: [...searched.map(({ name }) => name), ...refusing],
  };
  if (unknown.size > 0) return found;
  if (!search.last) {
    const map = request.nearest && arrivals.size > 0 ? request.mapNamed(request.to.map) : undefined;
    const near = map?.nearestIn(request.to, (room) => [...arrivals].some((arrival) => map.leads(arrival, room)));
    return near ? planItinerary({ ...request, to: { ...near.at, map: request.to.map }, nearest: false }) : found;
  }
  let best = stagesOf(search.last.arrival, request, measures);
  for (
    let choice = 1;
    choice < MOST_CHOICES && search.last && costOf(best) > DETOUR_RATIO * search.last.cost;
    choice++
  ) {
    search = new DoorSearch(request, measures, hopeful);
    const stages = search.last && stagesOf(search.last.arrival, request, measures);
    if (stages && costOf(stages) < costOf(best)) best = stages;
  }
  return { ...found, stages: best };
}
