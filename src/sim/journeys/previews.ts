import type { Point, Waypoint } from "../../base/point.ts";
import type { Stage } from "../../nav/atlas/itinerary.ts";
import type { PortalTarget } from "../../nav/atlas/survey.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import type { AheadPoint } from "../../protocol/journey-view.ts";
import { FREE_SPOT_REACH } from "../building/displacement.ts";
import type { OrderContext } from "../orders/order-context.ts";
import { ownerOf } from "../planning/fair-queue.ts";
import { TicketLane } from "../planning/lanes.ts";
import { pointAt } from "../trails/trails.ts";
import { knowerOf } from "./beliefs.ts";
import { isElsewhere, MOST_ITINERARIES } from "./journey-record.ts";
import { fallsShort, findLocalWay, standInFor } from "./pad-finder.ts";
import type { AtlasAnswer, PortalLinks } from "./portal-links.ts";
import type { RoadTravel } from "./road-travel.ts";
import { showWay, walkAlong } from "./way-ahead.ts";
import { statusOf, type WayFinder } from "./way-finder.ts";

/** The way that a journey would take, by what its traveller believes. */
export interface Preview {
  /** "no-route" where the way breaks off before the last waypoint, and "partial" where the search gave up. */
  status: "found" | "no-route" | "partial";
  /** Coarse points, from where the traveller stands. */
  points: AheadPoint[];
  /** Metres. */
  length: number;
  /** How long it would take. Null for a traveller that cannot move. */
  etaMs: number | null;
}

export interface PreviewRequest {
  slot: number;
  /** The zone's, if it is served. */
  map: string | undefined;
  /** They are checked. */
  waypoints: readonly Waypoint[];
  nearest: boolean;
}

interface PreviewParts {
  readonly context: OrderContext;
  readonly finder: WayFinder;
  readonly roadTravel: RoadTravel | undefined;
  readonly portals: PortalLinks;
  readonly lane: TicketLane;
}

/** The way to one point within the zone. `beyond` is set where a way through other maps may do better, and is its goal. */
interface Walked {
  status: Preview["status"];
  stages: Stage[];
  beyond?: Point;
}

/** Makes the choices that a journey would make, one waypoint after another. */
class PreviewSearch {
  private readonly parts: PreviewParts;
  private readonly request: PreviewRequest;
  private readonly id: number;
  private readonly speed: number;
  private readonly stages: Stage[];
  private readonly avoided: Waypoint[] = [];
  private onDone: ((preview: Preview) => void) | undefined;
  private cancelTask = (): void => {};

  constructor(parts: PreviewParts, request: PreviewRequest, onDone: (preview: Preview) => void) {
    const { population } = parts.context;
    const { slot, map } = request;
    const from = { ...population.positionOf(slot), ...population.spotOf(slot) };
    this.parts = parts;
    this.request = request;
    this.onDone = onDone;
    this.id = population.table.id[slot];
    this.speed = population.table.speed[slot];
    this.stages = [walkAlong(map, [from])];
    this.goOn(0, from);
  }

  cancel(): void {
    this.onDone = undefined;
    this.cancelTask();
  }

  private goOn(next: number, from: RoutePoint): void {
    const { waypoints, map, nearest } = this.request;
    if (isElsewhere(waypoints[next], map)) {
      this.goAbroad(next, from, waypoints[next], { status: "no-route", stages: [] });
      return;
    }
    this.walk(from, waypoints[next], nearest, true, (walked) => {
      if (walked.beyond) this.goAbroad(next, from, walked.beyond, walked);
      else this.reach(next, walked);
    });
  }

  private reach(next: number, { status, stages }: Walked): void {
    const { slot, waypoints, map } = this.request;
    if (status === "found") this.stages.push(...stages);
    if (status !== "found" || next + 1 === waypoints.length) {
      this.finish(status);
      return;
    }
    const { agent } = this.parts.context.population.kindOf(slot);
    const exit = this.parts.portals.exitAt(slot, waypoints[next]);
    const end = exit ?? (stages[stages.length - 1].points.at(-1) as Point);
    const isHere = !exit || (exit.here && exit.x !== undefined);
    const spot = isHere ? agent.nearestFreeSpot(end as Point, FREE_SPOT_REACH) : undefined;
    if (spot) this.goOn(next + 1, pointAt(agent, spot));
    else this.ask({ map, ...end } as PortalTarget, waypoints.slice(next + 1), (answer) => this.finishWith(answer));
  }

  /** The atlas plans all the rest, and the ground has the last word on the walk to the first portal. */
  private goAbroad(next: number, from: RoutePoint, goal: Waypoint, otherwise: Walked): void {
    const { waypoints, map } = this.request;
    this.ask(
      { map: map as string, x: from.x, y: from.y, z: from.z },
      [goal, ...waypoints.slice(next + 1)],
      (answer) => {
        const portal = answer.ways[0]?.[0].portal;
        if (!portal || this.avoided.length >= MOST_ITINERARIES) {
          const gaveUp =
            otherwise.status === "no-route" && (portal || (answer.status === "partial" && !answer.ways[0]));
          this.reach(next, gaveUp ? { status: "partial", stages: [] } : otherwise);
          return;
        }
        this.walk(from, portal, false, false, ({ status, stages }) => {
          if (status === "no-route") {
            this.avoided.push({ ...portal, map });
            this.goAbroad(next, from, goal, otherwise);
            return;
          }
          if (status === "found") answer.ways[0][0] = { ...stages[0], portal };
          this.finishWith(answer);
        });
      },
    );
  }

  private walk(
    from: RoutePoint,
    waypoint: Point,
    nearest: boolean,
    takesPads: boolean,
    then: (walked: Walked) => void,
  ): void {
    const { context, finder, roadTravel, portals, lane } = this.parts;
    const { slot, map } = this.request;
    const { table } = context.population;
    const blocked = roadTravel?.beliefs.blockedFor(knowerOf(table, slot)) ?? new Set<number>();
    const pads = takesPads ? portals.padsFor(slot) : [];
    const mayLeave = takesPads && portals.leadAway(slot);
    const kind = context.population.kindOf(slot);
    const request = { kind, from, waypoint, nearest, blocked, map, pads, avoided: [], foresees: true };
    const resume = this.resuming(then);
    this.cancelTask = lane.submit(ownerOf(table, slot), function* (budget) {
      const { way, stages } = yield* findLocalWay(finder, request, budget);
      const outcome = statusOf(way);
      const first = walkAlong(map, finder.pointsOf(way, from), stages?.[0].portal);
      const walked: Walked = {
        status: outcome === "nearest" ? "found" : outcome,
        stages: [first, ...(stages?.slice(1) ?? [])],
      };
      const standIn = mayLeave && outcome !== "partial" ? standInFor(request) : undefined;
      const end = first.points[first.points.length - 1];
      if (
        standIn &&
        !stages &&
        (outcome === "no-route" || (outcome === "nearest" && fallsShort(end, standIn, waypoint)))
      )
        walked.beyond = standIn;
      return () => resume(walked);
    });
  }

  private ask(from: PortalTarget, waypoints: readonly Waypoint[], then: (answer: AtlasAnswer) => void): void {
    const { slot, map, nearest } = this.request;
    if (map === undefined) {
      this.finish("no-route");
      return;
    }
    const to = waypoints.map((waypoint) => ({ map, ...waypoint }));
    this.parts.portals.askAtlas(slot, { from, to, nearest, avoided: this.avoided }, this.resuming(then));
  }

  /** The traveller may have left the zone in the meantime. */
  private resuming<Result>(then: (result: Result) => void): (result: Result) => void {
    return (result) => {
      if (this.parts.context.population.table.id[this.request.slot] !== this.id) this.finish("partial");
      else if (this.onDone) then(result);
    };
  }

  private finishWith({ status, ways }: AtlasAnswer): void {
    this.stages.push(...ways.flat());
    this.finish(status);
  }

  private finish(status: Preview["status"]): void {
    this.parts.context.callbacks.defer(() => this.onDone?.({ status, ...showWay(this.stages, this.speed) }));
  }
}

/** Plans journeys without ordering them, in a lane of the journeys' budget. */
export class Previews {
  readonly lane: TicketLane;
  private readonly parts: PreviewParts;

  constructor(context: OrderContext, finder: WayFinder, roadTravel: RoadTravel | undefined, portals: PortalLinks) {
    this.lane = new TicketLane(context.clock);
    this.parts = { context, finder, roadTravel, portals, lane: this.lane };
  }

  /** `onDone` runs within a later tick, unless the function returned is called first. */
  request(request: PreviewRequest, onDone: (preview: Preview) => void): () => void {
    const search = new PreviewSearch(this.parts, request, onDone);
    return () => search.cancel();
  }
}
