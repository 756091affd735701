import { assert } from "../base/assert.ts";
import { decodeData } from "../base/plain-data.ts";
import type { Box, Point, Position, Waypoint } from "../base/point.ts";
import type { OrderEnd } from "../protocol/order-end.ts";
import type { IdBlock } from "../sim/entities/ids.ts";
import type { JourneyRecord } from "../sim/journeys/journey-record.ts";
import { appendJourney, asJourney, journeyOrder } from "../sim/journeys/journey-record.ts";
import type { Preview } from "../sim/journeys/previews.ts";
import type { Shift } from "../sim/orders/order-handler.ts";
import type { ZoneConnection } from "./api/connections.ts";
import { Entity } from "./api/entity.ts";
import type { Overlay, OverlayRequest } from "./api/overlays.ts";
import { drawOverlay } from "./api/overlays.ts";
import { admitAll, packCarrier, relocateWithin, withdrawAll, withRiders } from "./api/relocation.ts";
import type { Refusal, Site } from "./bodies/carriers.ts";
import type { AnyEntity } from "./core/outside.ts";
import { DebugView } from "./debug/debug-view.ts";
import type { DrainOptions, ZoneChanges } from "./persistence/change-log.ts";
import type { EntityRecord } from "./persistence/entity-record.ts";
import type { KnowledgeRecord } from "./persistence/knowledge-record.ts";
import type { Simulation } from "./simulation.ts";
import type { AreaState } from "./triggers/areas.ts";

/** A journey that a player or the game gave an owned entity, and that ended here. */
export interface OwnJourneyEnd extends OrderEnd, Pick<JourneyRecord, "name" | "route" | "crossed"> {
  /** Its last waypoint. */
  goal: Waypoint;
  owner: string;
  entity: number;
}

/** A carrier's move to another map, with all that was aboard. */
export interface PackedCarrier {
  records: EntityRecord[];
  shift: Shift;
}

/** A zone as the server that runs it sees it. With the game's `Zone`, this is all that a server may use. */
export class ZoneHost {
  readonly debug: DebugView;
  private readonly zone: Simulation;

  constructor(zone: Simulation) {
    this.zone = zone;
    this.debug = new DebugView(zone);
  }

  /** Runs `action` as a call of the game's would run: its events are told before this returns. */
  run<Result>(action: () => Result): Result {
    return this.zone.callbacks.run(action);
  }

  /** Each level, up to 3, halves the search budgets and how often minds think. */
  shed(level: number): void {
    this.zone.shed(level);
  }

  ticksIn(ms: number): number {
    return this.zone.clock.ticksIn(ms);
  }

  /** Between ticks: what has changed since the last drain, or undefined if nothing has. */
  drain(options?: DrainOptions): ZoneChanges | undefined {
    assert(this.zone.changes, "only a stored zone is drained");
    return this.zone.changes.drain(options);
  }

  /** How many entities are not stored. */
  get unstored(): number {
    return this.zone.transient.size;
  }

  get idsLeft(): number {
    return this.zone.ids.left;
  }

  /** With `only`, the ids that the zone had are given up. */
  grantIds(block: IdBlock, { only = false } = {}): void {
    this.zone.ids.blocks = [...(only ? [] : this.zone.ids.blocks), { ...block }];
  }

  /** Runs the game's start. What that spawns is not stored, unless its kind or the spawn says so. */
  start(setUp: () => void): void {
    const { zone } = this;
    zone.spawnsTransient = true;
    setUp();
    zone.spawnsTransient = false;
  }

  /** Drops what an account believes about the roads. */
  forgetOwner(owner: string): void {
    this.recallBeliefs(owner, undefined);
    this.zone.roadTravel?.beliefs.forget(owner);
  }

  /** Whether the start left the owner's beliefs in the store, and they have not been recalled since. */
  lacksBeliefsOf(owner: string): boolean {
    return this.zone.changes?.absentOwners?.has(owner) ?? false;
  }

  /** The owners whose beliefs it lacks and needs. */
  get wantedBeliefs(): Iterable<string> {
    return this.zone.changes?.absentOwners?.wanted ?? [];
  }

  /** `record` is the owner's row, if there is one. */
  recallBeliefs(owner: string, record: Uint8Array | undefined): void {
    const { roadTravel, changes, clock, journeys } = this.zone;
    const stored = record && (decodeData(record) as KnowledgeRecord);
    if (!roadTravel || !changes?.absentOwners?.recall(roadTravel, owner, clock.worldMs, stored) || !stored) return;
    this.run(() => {
      for (const slot of this.zone.slotsOf(owner)) journeys.replan(slot);
    });
  }

  requireKind(name: string): void {
    this.zone.population.kindNamed(name);
  }

  /** Where a newcomer would stand. Throws "out-of-bounds" or "no-room". */
  landing(kind: string, at: Point): Position {
    const { x, y, z } = this.zone.bodies.standingPlace(this.zone.population.kindNamed(kind), "to", at);
    return { x, y, z };
  }

  /** Brings in withdrawn entities where their records stand. None is refused for want of room. */
  admitAll(records: readonly EntityRecord[]): void {
    admitAll(this.zone, records);
  }

  /** Those within a connection's view that the game's `hide` rule lets it see. */
  shipsSeenBy(connection: ZoneConnection): Entity[] {
    return this.zone.connections.shipsSeenBy(connection);
  }

  areas(): (Omit<AreaState, "kinds" | "inside"> & { kinds: string[] | undefined })[] {
    const { areas, population } = this.zone;
    return Array.from(areas.all, ({ inside, kinds, ...area }) => ({
      ...area,
      kinds: kinds && Array.from(kinds, (index) => population.kinds[index].name),
    }));
  }

  /** Grows whenever a portal is added or removed. */
  get portalsVersion(): number {
    return this.zone.areas.version;
  }

  /** The entity, and then those of its followers, and of theirs, that `takes` accepts. Leaders come first. */
  withFollowers(entity: AnyEntity, takes: (follower: Entity) => boolean): Entity[] {
    const { handles, portals } = this.zone;
    return portals.partyOf(this.slotOf(entity), (slot) => takes(handles.of(slot))).map((slot) => handles.of(slot));
  }

  /** Takes entities out together, so that their orders about each other go on. */
  withdrawAll(entities: readonly AnyEntity[]): EntityRecord[] {
    return this.run(() =>
      withdrawAll(
        this.zone,
        entities.map((entity) => this.slotOf(entity)),
      ),
    );
  }

  /** Moves entities within this zone, as a pad does. */
  carryAll(entities: readonly AnyEntity[], at: Point): void {
    this.run(() =>
      this.zone.portals.carry(
        entities.map((entity) => this.slotOf(entity)),
        at,
      ),
    );
  }

  /** The values of its kind's fields that were ever set. */
  fieldsOf(entity: AnyEntity): Readonly<Record<string, unknown>> | undefined {
    return this.zone.population.table.fields[this.slotOf(entity)];
  }

  /** Its journey, if a player or the game gave that. */
  ownJourneyOf(entity: AnyEntity): Readonly<JourneyRecord> | undefined {
    const journey = entity.removed ? undefined : asJourney(this.zone.movement.orders.recordOf(this.slotOf(entity)));
    return journey?.fromMind ? undefined : journey;
  }

  onOwnJourneyEnd(listener: (end: OwnJourneyEnd) => void): void {
    const { table } = this.zone.population;
    this.zone.watchOrders({
      onOrderEnded: (slot, record, end) => {
        const [owner, journey] = [table.owner[slot], asJourney(record)];
        if (!journey || journey.fromMind || owner === undefined || end.reason === "transferred") return;
        const { name, route, crossed, waypoints } = journey;
        listener({
          ...end,
          owner,
          entity: table.id[slot],
          name,
          route,
          crossed,
          goal: waypoints[waypoints.length - 1],
        });
      },
    });
  }

  /**
   * Plans the journey that an order would leave the entity with, and changes nothing. Returns the function that cancels it.
   */
  preview(
    entity: AnyEntity,
    { waypoints, append, nearest }: { waypoints: readonly Waypoint[]; append?: boolean; nearest?: boolean },
    onDone: (way: Preview) => void,
  ): () => void {
    const { outside, journeys, terrain, bodies } = this.zone;
    const slot = this.slotOf(entity);
    const given = journeyOrder(waypoints, { nearest }, terrain.bounds, outside);
    const underWay = append ? this.ownJourneyOf(entity) : undefined;
    const journey = underWay ? { ...underWay } : given;
    if (underWay) appendJourney(journey, given);
    bodies.requireAlive(slot);
    bodies.requireMobile(slot);
    const ahead = journey.waypoints.slice(journey.next);
    return journeys.planner.previews.request(
      { slot, map: outside?.map, waypoints: ahead, nearest: journey.nearest },
      onDone,
    );
  }

  overlay(request: OverlayRequest): Overlay {
    return drawOverlay(this.zone, request);
  }

  carriers(): Entity[] {
    return Array.from(this.zone.carriers.bySlot.keys(), (slot) => this.zone.handles.of(slot));
  }

  /** The carrier, and then its parts and all that is inside it. */
  withRiders(carrier: AnyEntity): Entity[] {
    return withRiders(this.zone, this.slotOf(carrier)).map((rider) => this.zone.handles.of(rider));
  }

  /** For a carrier that is about to leave. */
  boardFollowers(carrier: AnyEntity): void {
    this.run(() => this.zone.portals.board(this.slotOf(carrier)));
  }

  /** Keeps other carriers off a site until that one arrives or `releaseSite` is called. Safe to repeat. */
  reserveSite(carrier: number, size: Pick<Box, "width" | "height">, at: Point): Site | Refusal {
    return this.zone.carriers.reserve(carrier, size, at);
  }

  releaseSite(carrier: number): void {
    this.zone.carriers.release(carrier);
  }

  /** Within this zone. Handles and orders stay. */
  moveCarrier(carrier: AnyEntity, at: Point): Shift | Refusal {
    return relocateWithin(this.zone, this.slotOf(carrier), at);
  }

  /** Takes it out with its riders. The records, its own first, stand at `site` on `map`, for `admitAll` there. */
  withdrawCarrier(carrier: AnyEntity, site: Site, map: string): PackedCarrier {
    return packCarrier(this.zone, this.slotOf(carrier), site, map);
  }

  private slotOf(entity: AnyEntity): number {
    return Entity.slotIn(this.zone, "entity", entity);
  }
}
