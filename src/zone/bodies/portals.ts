import { contains, type Point } from "../../base/point.ts";
import { boxAround } from "../../base/shapes.ts";
import { requireBoolean, requireObject } from "../../base/validation.ts";
import { doorwayHolds } from "../../nav/atlas/doorway.ts";
import { FREE_SPOT_REACH } from "../../sim/building/displacement.ts";
import { ABOARD, DEAD, PUSHED } from "../../sim/entities/entity-table.ts";
import type { GroupRecord } from "../../sim/groups/group-record.ts";
import { noteCrossing } from "../../sim/journeys/itineraries.ts";
import { asJourney, goalOf, type JourneyRecord } from "../../sim/journeys/journey-record.ts";
import type { Journeys } from "../../sim/journeys/journeys.ts";
import type { AtlasAnswer, AtlasRequest, Pad, PortalLinks } from "../../sim/journeys/portal-links.ts";
import type { FollowRecord } from "../../sim/orders/follow.ts";
import type { OrderRecord } from "../../sim/orders/order-handler.ts";
import { pointAt } from "../../sim/trails/trails.ts";
import type { ZoneContext } from "../core/context.ts";
import type { AnyEntity, Destination, MoveResult, Outside } from "../core/outside.ts";
import type { AreaState } from "../triggers/areas.ts";
import type { Bodies, BodyParts, Foothold } from "./bodies.ts";

interface PortalParts extends ZoneContext, Pick<BodyParts, "movement" | "areas" | "carriers" | "enemies" | "minds"> {
  readonly bodies: Bodies;
  readonly journeys: Journeys;
}

/** For `teleport` and `transfer`. */
export interface JumpOptions {
  /** Whether its followers come along, as they do through a portal. Default false. */
  followers?: boolean;
}

export function takesFollowers(options: JumpOptions): boolean {
  return requireBoolean("followers", requireObject("options", options).followers ?? false);
}

function isBoundFor(area: AreaState, order: OrderRecord | undefined): boolean {
  const pad = order?.type === "group" ? (order as GroupRecord).pad : undefined;
  return pad !== undefined && doorwayHolds(area, pad);
}

/** Decides whom a portal takes, and sends them. */
export class Portals implements PortalLinks {
  private readonly zone: PortalParts;

  constructor(zone: PortalParts) {
    this.zone = zone;
  }

  /**
   * Returns whether it takes the entity. A traveller that only crosses a portal on its way elsewhere is left alone, and
   * so are groups that march over it, idlers that step aside, creatures that stray in, and followers, who go when their
   * leader does.
   */
  onEntered(slot: number, area: AreaState): boolean {
    const { population, movement } = this.zone;
    const order = movement.orders.recordOf(slot);
    const journey = asJourney(order);
    const isNoticed = population.table.owner[slot] !== undefined || area.kinds !== undefined;
    let wanted = area.kinds !== undefined || (isNoticed && order?.type !== "wander");
    const isThrown = isNoticed && population.table.has(slot, PUSHED);
    if (journey) wanted = doorwayHolds(area, goalOf(journey)) || isThrown;
    else if (order?.type === "group" || population.table.trail[slot]?.post)
      wanted = isThrown || isBoundFor(area, order);
    else if (order?.type === "follow" && this.isFollower(slot)) wanted = false;
    return wanted && this.send(slot, area);
  }

  pass(slot: number, spot?: Point): boolean {
    const { areas, movement, population } = this.zone;
    if (areas.portals.size === 0) return false;
    const area = this.portalAt(slot, spot ?? goalOf(asJourney(movement.orders.recordOf(slot)) as JourneyRecord));
    if (!area || !doorwayHolds(area, population.positionOf(slot))) return false;
    areas.update(slot);
    return this.send(slot, area);
  }

  padsFor(slot: number): Pad[] {
    const pads: Pad[] = [];
    for (const area of this.zone.areas.portals) {
      const to =
        this.staysHere(area.portal as Destination) &&
        this.takes(area, slot) &&
        this.pointOf(area.portal as Destination);
      if (to) pads.push({ shape: area.shape, minZ: area.minZ, maxZ: area.maxZ, to });
    }
    return pads;
  }

  leadAway(slot: number): boolean {
    return [...this.zone.areas.portals].some((area) => area.portal?.map !== undefined && this.takes(area, slot));
  }

  exitAt(slot: number, point: Point): (Destination & { here: boolean }) | undefined {
    const to = this.portalAt(slot, point)?.portal;
    return to && { ...to, here: this.staysHere(to) };
  }

  askAtlas(slot: number, request: AtlasRequest, onAnswer: (answer: AtlasAnswer) => void): void {
    (this.zone.outside as Outside).route(this.zone.handles.of(slot), request, onAnswer);
  }

  /** The slot, and then those of its followers and of theirs that `takes` accepts. */
  partyOf(leader: number, takes: (slot: number) => boolean): number[] {
    const { population, movement } = this.zone;
    const party = new Set([leader]);
    for (const slot of party) {
      for (const other of movement.orders.about(population.table.id[slot]))
        if (this.isFollower(other) && takes(other)) party.add(other);
    }
    return [...party];
  }

  /** Takes a party to a point of this zone. */
  carry([leader, ...followers]: readonly number[], to: Point): void {
    const { bodies, population } = this.zone;
    const at = bodies.standingPlace(population.kindOf(leader), "portal", to);
    this.emerge(leader, at);
    this.bring(followers, at);
  }

  /** Brings to those inside a carrier their followers that are not. Another account's follower decides for itself. */
  board(carrier: number): void {
    const { population, carriers } = this.zone;
    const { owner } = population.table;
    const aboard = new Set(carriers.has(carrier) ? carriers.aboard(carrier) : []);
    for (const rider of aboard) {
      const takes = (slot: number): boolean => !aboard.has(slot) && (owner[slot] ?? owner[rider]) === owner[rider];
      this.bring(this.partyOf(rider, takes).slice(1), population.positionOf(rider));
    }
  }

  /** Takes followers to where their leader has jumped. One that has no room there stays behind. */
  bring(followers: readonly number[], at: Point): void {
    for (const slot of followers) {
      const { agent } = this.zone.population.kindOf(slot);
      const spot = agent.nearestFreeSpot(at, FREE_SPOT_REACH);
      if (spot) this.emerge(slot, pointAt(agent, spot));
    }
  }

  /** As in another zone, a creature's home and its leash start anew where it comes out. */
  private emerge(slot: number, at: Foothold): void {
    const { bodies, movement, minds } = this.zone;
    const { x, y, z } = at;
    const mind = minds.states[slot];
    movement.orders.suspend(slot);
    movement.orders.emerge(movement.orders.recordOf(slot), { x, y, z });
    if (mind) mind.home = { x, y, z };
    bodies.carry(slot, at);
  }

  /**
   * Whether it keeps another company, and does not chase it. A mind follows its prey too, so what a mind orders counts
   * only between entities of one owner.
   */
  private isFollower(slot: number): boolean {
    const { table } = this.zone.population;
    const order = this.zone.movement.orders.recordOf(slot);
    if (order?.type !== "follow") return false;
    const { once, leash, fromMind, target } = order as FollowRecord;
    const leader = table.slotOf(target);
    const [owner, leaderOwner] = [table.owner[slot], table.owner[leader]];
    if (once || (owner !== undefined && owner === leaderOwner)) return !once;
    const arePlayers = owner !== undefined && leaderOwner !== undefined;
    return !fromMind && leash === Infinity && (arePlayers || !this.zone.enemies.isHostile(slot, leader));
  }

  private staysHere({ map, instance }: Destination): boolean {
    const { outside } = this.zone;
    return (map ?? outside?.map) === outside?.map && (instance ?? outside?.instance) === outside?.instance;
  }

  /** For planning. Only the server knows the entrance, and the very point of an area. */
  private pointOf(to: Destination): Point | undefined {
    if (to.x !== undefined) return contains(this.zone.terrain.bounds, to.x, to.y as number) ? (to as Point) : undefined;
    const area = [...this.zone.areas.all].find(({ name }) => name === to.area);
    const box = area && boxAround(area.shape);
    return box && { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }

  private portalAt(slot: number, point: Point): AreaState | undefined {
    return this.zone.areas
      .near(point)
      .find((area) => area.portal && doorwayHolds(area, point) && this.takes(area, slot));
  }

  private takes({ kinds, portal }: AreaState, slot: number): boolean {
    const { population, carriers, outside, handles, callbacks } = this.zone;
    const { table } = population;
    if (kinds?.has(table.kind[slot]) === false || table.has(slot, DEAD | ABOARD) || carriers.has(slot)) return false;
    const to = portal as Destination & { map: string };
    if (table.owner[slot] !== undefined || this.staysHere(to)) return true;
    return callbacks.ask("instanced.of", () => outside?.hasPlaceFor(handles.of(slot), to));
  }

  private send(slot: number, area: AreaState): boolean {
    const { handles, callbacks, movement, population } = this.zone;
    if (!this.takes(area, slot)) return false;
    const entity = handles.of(slot);
    const [order, snaps] = [movement.orders.recordOf(slot), population.table.snaps[slot]];
    callbacks.defer(() => {
      const isAsItWas =
        !entity.removed && movement.orders.recordOf(slot) === order && population.table.snaps[slot] === snaps;
      if (isAsItWas) this.cross(slot, entity, area, asJourney(order));
    });
    return true;
  }

  private cross(slot: number, entity: AnyEntity, area: AreaState, journey: JourneyRecord | undefined): void {
    const { callbacks, events, movement, outside, journeys, population } = this.zone;
    const to = area.portal as Destination;
    const isBound = journey !== undefined && doorwayHolds(area, goalOf(journey));
    const planned = isBound ? journey.portal : undefined;
    const goesOn = (): boolean =>
      journey !== undefined && !entity.removed && movement.orders.recordOf(slot) === journey;
    const onCross = (): void => {
      const present = asJourney(movement.orders.recordOf(slot));
      if (present) noteCrossing(present, present === journey && planned !== undefined && present.portal === planned);
    };
    const turnBack = (): void => {
      if (journey && planned && goesOn() && journey.portal) callbacks.run(() => journeys.turnBack(slot, journey));
    };
    // A waypoint inside the portal is reached by entering it.
    if (isBound && !planned) {
      journey.crossed = true;
      journeys.skipWaypoint(slot, journey);
    }
    const onAnswer = (result: MoveResult): void => {
      if (result.moved || result.reason === "busy") return;
      const { reason } = result;
      if (!entity.removed) callbacks.run(() => events.emit("portal-refused", { entity, area: area.name, reason }));
      // While the far side is only away, a traveller keeps its journey, and tries again until it is stuck.
      if (reason !== "unavailable") turnBack();
    };
    try {
      if (this.staysHere(to) && to.x !== undefined) {
        this.zone.bodies.standingPlace(population.kindOf(slot), "portal", to as Point);
        onCross();
        this.carry(
          this.partyOf(slot, (other) => this.takes(area, other)),
          to as Point,
        );
        return;
      }
      const followers = ({ kind }: AnyEntity): boolean => area.kinds?.has(population.kindNamed(kind).index) !== false;
      void outside?.transfer(entity, { map: outside.map, ...to }, { followers, onCross }).then(onAnswer);
    } catch (error) {
      turnBack();
      throw error;
    }
  }
}
