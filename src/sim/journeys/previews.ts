import type { Point } from "../../base/point.ts";
import type { Route, RoutePoint } from "../../nav/grid/route.ts";
import type { OrderContext } from "../orders/order-context.ts";
import { knowerOf } from "./beliefs.ts";
import type { Waypoint } from "./journey-record.ts";
import { Lane, type Meter, type Task } from "./journey-work.ts";
import type { RoadTravel } from "./road-travel.ts";
import type { TravelRules } from "./travel-options.ts";
import { coarsen, lengthOf } from "./way-ahead.ts";
import { WayFinder } from "./way-finder.ts";

/** The way that a journey would take, by what its traveller believes. */
export interface Preview {
  /** "no-route" where the way breaks off before the last waypoint on this map. */
  status: "found" | "no-route";
  /** Coarse points, from where the traveller stands. */
  points: Point[];
  /** Metres. */
  length: number;
  etaMs: number | null;
}

/** Plans journeys without ordering them, in a lane of the journeys' budget. */
export class Previews {
  readonly lane: Lane;
  private readonly context: OrderContext;
  private readonly roadTravel: RoadTravel | undefined;
  private readonly finder: WayFinder;
  private readonly tasks = new Map<number, (meter: Meter) => Task<() => void>>();

  constructor(context: OrderContext, rules: TravelRules, roadTravel: RoadTravel | undefined) {
    this.context = context;
    this.roadTravel = roadTravel;
    this.finder = new WayFinder(context, rules, roadTravel);
    this.lane = new Lane(context.clock, (ticket, meter) =>
      (this.tasks.get(ticket) as (meter: Meter) => Task<() => void>)(meter),
    );
  }

  /** `waypoints` are checked and on this map. `onDone` runs within a later tick. */
  request(slot: number, waypoints: readonly Waypoint[], nearest: boolean, onDone: (preview: Preview) => void): void {
    const { population, callbacks } = this.context;
    const { finder, roadTravel, tasks } = this;
    const kind = population.kindOf(slot);
    const speed = population.table.speed[slot];
    const blocked = roadTravel?.beliefs.blockedFor(knowerOf(population.table, slot)) ?? new Set<number>();
    const way: Point[] = [population.positionOf(slot)];
    let from: RoutePoint = { ...population.positionOf(slot), ...population.spotOf(slot) };
    let ticket = 0;
    while (tasks.has(ticket)) ticket++;

    tasks.set(ticket, function* (meter) {
      let status: Preview["status"] = "found";
      for (const waypoint of waypoints) {
        // With roads, only they are asked: a search over the ground would tell of edits that the owner has not seen.
        const request = { kind, from, waypoint, nearest, blocked };
        const found = roadTravel
          ? ((yield* finder.findCourse(request, waypoint, meter)) ??
            (nearest ? yield* finder.findCourse(request, waypoint, meter, true) : undefined))
          : ((yield* finder.find(request, meter)) as Route);
        if (!found || ("status" in found && found.status === "no-route")) {
          status = "no-route";
          break;
        }
        const points =
          "status" in found
            ? found.points
            : (roadTravel as RoadTravel).reader.load(found, { ...from, piece: 0, vertex: 0 }).rest();
        for (const point of points) way.push(point);
        from = { z: 0, layer: 0, ...way[way.length - 1] };
      }
      const length = lengthOf(way);
      const preview = {
        status,
        points: coarsen(way),
        length,
        etaMs: speed > 0 ? Math.round((1000 * length) / speed) : null,
      };
      tasks.delete(ticket);
      return () => callbacks.defer(() => onDone(preview));
    });
    this.lane.request(ticket);
  }
}
