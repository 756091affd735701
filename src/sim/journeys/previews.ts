import type { Point } from "../../base/point.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import type { OrderContext } from "../orders/order-context.ts";
import { ownerOf } from "../planning/fair-queue.ts";
import { TicketLane } from "../planning/lanes.ts";
import { knowerOf } from "./beliefs.ts";
import type { Waypoint } from "./journey-record.ts";
import type { RoadTravel } from "./road-travel.ts";
import { coarsen, lengthOf } from "./way-ahead.ts";
import type { WayFinder } from "./way-finder.ts";

/** The way that a journey would take, by what its traveller believes. */
export interface Preview {
  /** "no-route" where the way breaks off before the last waypoint on this map, and "partial" where the search gave up. */
  status: "found" | "no-route" | "partial";
  /** Coarse points, from where the traveller stands. */
  points: Point[];
  /** Metres. */
  length: number;
  /** How long it would take. Null for a traveller that cannot move. */
  etaMs: number | null;
}

/** Plans journeys without ordering them, in a lane of the journeys' budget. */
export class Previews {
  readonly lane: TicketLane;
  private readonly context: OrderContext;
  private readonly roadTravel: RoadTravel | undefined;
  private readonly finder: WayFinder;

  constructor(context: OrderContext, finder: WayFinder, roadTravel: RoadTravel | undefined) {
    this.context = context;
    this.roadTravel = roadTravel;
    this.finder = finder;
    this.lane = new TicketLane(context.clock);
  }

  /** `waypoints` are checked and on this map. `onDone` runs within a later tick, unless the function returned is called first. */
  request(
    slot: number,
    waypoints: readonly Waypoint[],
    nearest: boolean,
    onDone: (preview: Preview) => void,
  ): () => void {
    const { population, callbacks } = this.context;
    const { finder, roadTravel } = this;
    const kind = population.kindOf(slot);
    const speed = population.table.speed[slot];
    const blocked = roadTravel?.beliefs.blockedFor(knowerOf(population.table, slot)) ?? new Set<number>();
    const way: Point[] = [population.positionOf(slot)];
    let from: RoutePoint = { ...population.positionOf(slot), ...population.spotOf(slot) };
    return this.lane.submit(ownerOf(population.table, slot), function* (budget) {
      let status: Preview["status"] = "found";
      for (const waypoint of waypoints) {
        // With roads, only they are asked: a search over the ground would tell of edits that the owner has not seen.
        const request = { kind, from, waypoint, nearest, blocked };
        let found = yield* roadTravel ? finder.findCourse(request, waypoint, budget) : finder.find(request, budget);
        if (typeof found === "string" && nearest) found = yield* finder.findCourse(request, waypoint, budget, true);
        if (typeof found === "string") status = found === "gave-up" ? "partial" : found;
        else if ("status" in found) status = found.status === "nearest" ? "found" : found.status;
        if (typeof found === "string" || status !== "found") break;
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
      return () => callbacks.defer(() => onDone(preview));
    });
  }
}
