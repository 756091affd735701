import { show, WayfareError } from "../base/errors.ts";
import type { Point, Position } from "../base/point.ts";
import { NO_SLOT } from "../base/slot-lists.ts";
import { requireBoolean, requireFunction, requireNumber, requireObject, requirePoint } from "../base/validation.ts";
import type { Roads } from "../nav/roads/roads.ts";
import type { FieldValues, MessageTypes } from "../protocol/values/game-types.ts";
import type { ConnectionOptions } from "../replication/connection-options.ts";
import { THE_ZONE } from "../sim/entities/entity-table.ts";
import type { GroupOptions } from "../sim/groups/group-record.ts";
import { type Knower, knowerOf } from "../sim/journeys/beliefs.ts";
import type { RoadTravel } from "../sim/journeys/road-travel.ts";
import type { Order, OrderOptions } from "../sim/orders/order.ts";
import type { SearchOptions } from "../sim/planning/search-budgets.ts";
import { loadEdits } from "../terrain/saved-edits.ts";
import type { Terrain } from "../terrain/terrain.ts";
import type { ZoneConnection } from "./api/connections.ts";
import { Entity } from "./api/entity.ts";
import type { Area, NearEvent, ZoneEvents } from "./api/game-sense.ts";
import { addGameSense, type GameSense, type SenseOptions } from "./api/game-sense.ts";
import { moveGroup } from "./api/groups.ts";
import type { Overlay, OverlayRequest } from "./api/overlays.ts";
import { canPlace, type Placement, type PlacementSite } from "./api/placement.ts";
import { type RaycastOptions, type RayHit, raycast } from "./api/raycast.ts";
import { type SpawnOptions, spawn } from "./api/spawning.ts";
import type { AnyEntity } from "./core/outside.ts";
import { statsOf, type ZoneStats } from "./debug/stats.ts";
import type { AllFields, Kinds, ZoneOptions } from "./options.ts";
import { type EntityRecord, prepareAdmission, restoreEntities } from "./persistence/entity-record.ts";
import { type Belief, knowledgeOf } from "./persistence/knowledge-record.ts";
import { hashOf, readSnapshot, snapshotOf } from "./persistence/snapshot.ts";
import { fittedEntities, requireFit, restoreSimulation } from "./restore.ts";
import { Simulation } from "./simulation.ts";
import type { AreaOptions } from "./triggers/areas.ts";
import type { NearListener, NearOptions } from "./triggers/nearness.ts";
import { ZoneHost } from "./zone-host.ts";

/** An entity of a zone with these kinds. It has the fields of them all. */
export type EntityOf<GameKinds extends Kinds> = Entity<AllFields<GameKinds>>;

/** One map with all that is on it: a deterministic state machine that has no clock of its own. */
export class Zone<GameKinds extends Kinds = Kinds, Messages extends MessageTypes = MessageTypes> {
  /** The ground. Edit it at any time: entities and clients follow. */
  readonly terrain: Terrain;
  /**
   * The roads that it was made with, if any.
   *
   * A traveller's course is chosen like this:
   *
   * 1. Each end is joined to the edge beside it and to several near nodes, round any water. An end in deep water goes
   *   by the nearest bank within 128 m.
   * 2. The cheapest way over the graph wins, leaving out edges that are too narrow or believed blocked. A metre on a
   *   `wild` edge or off the graph counts as 1.2.
   * 3. A direct way is taken instead if the course is over 1.25 times as long and the ends are within 8 km, or if the
   *   graph gives no course at all. It never crosses a bridge that is believed down.
   *
   * Off the graph, the planner knows only water and the walls of generated towns, on a grid of 32 m, or of 4 m and then
   * 1 m where that finds no way. Swimmers ignore the water, and fliers go straight. A journey ends as `no-route` once
   * all the land in reach of one end has been searched, or as `stuck` if the search gives up, at 262,144 squares. Lay
   * edges through any large maze of your own.
   *
   * A traveller far from every view and anchor moves by timer. It still walks step by step off the roads, on edited
   * ground, across an area's outline, and on an edge that is not yet known to be walkable for its kind. Tile movers
   * always do.
   */
  readonly roads: Roads | undefined;
  /** @internal */
  readonly host: ZoneHost;
  private readonly simulation: Simulation;

  /** @internal */
  constructor(simulation: Simulation, roads: Roads | undefined) {
    this.simulation = simulation;
    this.host = new ZoneHost(simulation);
    this.terrain = simulation.terrain;
    this.roads = roads;
  }

  /** Runs one tick. */
  step(): void {
    this.simulation.step();
  }

  /** How many ticks it has run. */
  get tick(): number {
    return this.simulation.clock.tick;
  }

  /** Ticks a second. */
  get tickRate(): number {
    return this.simulation.clock.tickRate;
  }

  /** World time: the ticks so far, and what `passTime` added. */
  get timeMs(): number {
    return this.simulation.clock.worldMs;
  }

  /** Counts time that passed while the zone was not running. Beliefs and timers age by it, and nothing moves. */
  passTime(ms: number): void {
    this.simulation.clock.skippedMs += requireNumber("ms", ms, { min: 0 });
    this.simulation.timers.reschedule();
    this.simulation.bodies.speeds.reschedule();
    this.simulation.changes?.note(THE_ZONE);
  }

  /** In a served world, the name of this zone's map, and of its instance if it is one. */
  get map(): string | undefined {
    return this.simulation.outside?.map;
  }

  /** In a served world, the name of this instance of its map, if it is one. */
  get instance(): string | undefined {
    return this.simulation.outside?.instance;
  }

  /** Resolves once all that has happened so far is stored. A zone of your own has no store, and resolves at once. */
  saved(): Promise<void> {
    return this.simulation.outside?.saved() ?? Promise.resolve();
  }

  /** Counts of its entities, chunks and searches, as they are now. */
  get stats(): ZoneStats {
    return statsOf(this.simulation);
  }

  /** The game's own state, which is saved with the zone. It takes the same values as `entity.data`. */
  get data(): Record<string, unknown> {
    return this.simulation.data.open(THE_ZONE);
  }

  /** A number in [0, 1) from the zone's seeded generator. Use it instead of `Math.random`. */
  random(): number {
    return this.simulation.random.next();
  }

  /** Puts a new entity on the nearest free spot within 256 m of `at`. */
  spawn<Name extends keyof GameKinds & string>(
    kind: Name,
    options: SpawnOptions,
  ): Entity<FieldValues<GameKinds[Name]>> {
    return this.act(
      () => this.simulation.handles.of(spawn(this.simulation, kind, options)) as Entity<FieldValues<GameKinds[Name]>>,
    );
  }

  /** Brings in an entity that `withdraw` took out of a zone, with its id, data and order. */
  admit(record: EntityRecord, options: { at?: Point } = {}): EntityOf<GameKinds> {
    const checked = prepareAdmission(this.simulation, record, requireObject("options", options).at);
    this.simulation.ids.skipPast(checked.id);
    return this.act(() => this.handleOf(restoreEntities(this.simulation, [checked])[0]));
  }

  /** The entity with that id, if it is in this zone. */
  entity(id: number): EntityOf<GameKinds> | undefined {
    const slot = this.simulation.population.table.slotOf(id);
    return slot === NO_SLOT ? undefined : this.handleOf(slot);
  }

  /** Every entity, or those of some kinds, oldest first. */
  entities(...kinds: (keyof GameKinds & string)[]): EntityOf<GameKinds>[] {
    const { population } = this.simulation;
    const slots = [...population.table.slots()];
    const wanted = kinds.map((kind) => population.kindNamed(kind).index);
    const isWanted = (slot: number): boolean => wanted.includes(population.table.kind[slot]);
    return this.handlesOf(kinds.length === 0 ? slots : slots.filter(isWanted));
  }

  /** The entities in this zone that an account owns. */
  ownedBy(owner: string): EntityOf<GameKinds>[] {
    return this.handlesOf([...this.simulation.population.ownedBy(owner)]);
  }

  /** The entities whose centres lie within `radius` metres over the ground, nearest first. */
  within(centre: Point, radius: number): EntityOf<GameKinds>[] {
    const { population } = this.simulation;
    const { x, y } = requirePoint("centre", centre);
    return this.handlesOf(
      population.byDistance(
        population.within(x, y, requireNumber("radius", radius, { min: 0, unlimited: true })),
        x,
        y,
      ),
    );
  }

  /** The nearest entity that `where` accepts. If `to` is itself an entity, it is left out. */
  nearest(
    to: Point,
    options: { within?: number; where?(entity: EntityOf<GameKinds>): unknown } = {},
  ): EntityOf<GameKinds> | undefined {
    const { population } = this.simulation;
    const { x, y } = requirePoint("to", to);
    const { within = Infinity, where = () => true } = requireObject("options", options);
    requireFunction("where", where);
    const accept = (slot: number): boolean => {
      const entity = this.handleOf(slot);
      return entity !== to && Boolean(where(entity)) && !entity.removed;
    };
    const slot = population.nearest(x, y, requireNumber("within", within, { min: 0, unlimited: true }), accept);
    return slot === NO_SLOT ? undefined : this.handleOf(slot);
  }

  /**
   * Marches up to 1,024 entities to a point by one search, at the pace of the slowest, and forms them up round it.
   * Gives each one's order, in the same order. Each ends as "arrived" at its own place.
   *
   * It stands as a `"block"`, a `"line"`, a `"column"` or `"as-they-stand"`, and members whose places are in a wall
   * take others nearby. One that gets another order leaves the group. A group keeps to one map and one deck. It takes
   * the roads that a traveller would, and pads that take every member.
   */
  moveGroup(entities: readonly AnyEntity[], to: Point, options: GroupOptions & OrderOptions = {}): Order[] {
    return this.act(() => moveGroup(this.simulation, entities, to, options));
  }

  /** Whether a footprint of up to 256 m a side is free, and whom blocking it would seal in. It changes nothing, and uses no search budget. */
  canPlace(footprint: PlacementSite): Placement<EntityOf<GameKinds>> {
    return canPlace(this.simulation, footprint) as Placement<EntityOf<GameKinds>>;
  }

  /** Runs a system of the game's at its own rate, after movement. Returns the function that stops it. */
  every(ms: number, system: () => void): () => void {
    const { simulation } = this;
    const entry = {
      everyTicks: simulation.clock.ticksIn(requireNumber("ms", ms, { min: 0 })),
      run: requireFunction("system", system),
    };
    simulation.systems = [...simulation.systems, entry];
    return () => {
      simulation.systems = simulation.systems.filter((other) => other !== entry);
    };
  }

  /** Returns the function that stops the listening. */
  on<Name extends keyof ZoneEvents>(
    name: Name,
    listener: (event: ZoneEvents<EntityOf<GameKinds>>[Name]) => void,
  ): () => void {
    if (name === "moved") this.simulation.watchers.prepareForMoves();
    return this.simulation.events.add(name, listener);
  }

  /** Hears when an entity of some kinds comes near one of others, and when they part. Returns the function that stops it. */
  onNear(options: NearOptions, listener: (event: NearEvent<EntityOf<GameKinds>>) => void): () => void {
    return this.simulation.watchers.watchNearness(options, listener as NearListener);
  }

  /** A named part of the map, for the "area-enter" and "area-leave" events, or a portal. It is not saved. */
  addArea(options: AreaOptions): Area<EntityOf<GameKinds>> {
    const { area, remove } = this.act(() => this.simulation.areas.add(options));
    return { name: area.name, entities: () => this.handlesOf([...area.inside]), remove };
  }

  /** Raises the "timer" event after `ms` of world time, replacing the timer of that name. It is saved with the zone. */
  setTimer(name: string, ms: number, data?: unknown): void {
    this.simulation.timers.set(THE_ZONE, name, ms, data);
  }

  /** Returns whether there was such a timer. */
  clearTimer(name: string): boolean {
    return this.simulation.timers.clear(THE_ZONE, name);
  }

  /**
   * Keeps track of which entities are near which ground, so that you can tell just those of a change there.
   *
   * Its `covering(point)` gives the entities whose radius, rounded up to chunks, covers that point.
   */
  addSense(options: SenseOptions): GameSense {
    return addGameSense(this.simulation, options);
  }

  /** Joins any reliable, ordered byte channel: a WebSocket, a Colyseus room, a test. */
  connect(options: ConnectionOptions<AnyEntity, Messages>): ZoneConnection<Messages> {
    return this.act(
      () => this.simulation.connections.connect(options as ConnectionOptions<AnyEntity>) as ZoneConnection<Messages>,
    );
  }

  /** Where an entity truly was at a tick, which may have a fraction, up to a second ago. `raycast` knows where it was drawn. */
  positionAt(entity: AnyEntity, tick: number): Position {
    return this.simulation.replication.positionAt(Entity.slotIn(this.simulation, "entity", entity), tick);
  }

  /**
   * The first wall, floor, ceiling, ship or body on a line of up to 65,536 m. A body is an upright cylinder of its kind's
   * size, and one that holds `from` is passed. An entity as an end means its middle, and a point without `z` is 1 m up.
   *
   * A client draws others from predictions, which are often a metre from the truth. Send `client.tick` with the shot
   * and pass it as `tick`: bodies are then where that player saw them. Call `raycast` in the message's handler, or name
   * the `shooter` before their next message. Without either, the zone guesses, and favours the shot.
   *
   * The zone times each player's latency itself. It goes back no further than half the round trip plus 100 ms, and
   * never more than 500 ms.
   */
  raycast(
    from: Point,
    to: Point,
    options: RaycastOptions<EntityOf<GameKinds>> = {},
  ): RayHit<EntityOf<GameKinds>> | undefined {
    return raycast(this.simulation, from, to, options as RaycastOptions) as RayHit<EntityOf<GameKinds>> | undefined;
  }

  /** Changes the search budgets from the next tick on. */
  setSearch(options: SearchOptions): void {
    this.simulation.setSearch(options);
  }

  /**
   * Closes or opens an edge of the roads. Travellers find out when they see it.
   *
   * Only a flier passes the middle of a bridge or gate that it believes blocked; a walker who is on it gets off at the
   * nearer end.
   */
  setEdgeBlocked(edgeId: string, blocked: boolean): void {
    const edge = this.edgeIndexOf(edgeId);
    this.simulation.changes?.note(THE_ZONE);
    this.act(() => this.roadTravel().truth.setClosed(edge, requireBoolean("blocked", blocked)));
  }

  /** The truth, whatever anyone believes. An edit counts from the next tick. */
  isEdgeBlocked(edgeId: string): boolean {
    return this.roadTravel().truth.isBlocked(this.edgeIndexOf(edgeId));
  }

  /** The blockages that an owner or a creature has learned of. A server reads an owner's once one of their entities is in the zone. */
  beliefsOf(knower: string | AnyEntity): Belief[] {
    const { roadTravel } = this.simulation;
    return roadTravel ? knowledgeOf(roadTravel, this.knowerOf(knower)).beliefs : [];
  }

  /** Makes an owner or a creature know the truth about every edge at once. */
  setOmniscient(knower: string | AnyEntity, omniscient: boolean): void {
    this.act(() => {
      const who = this.knowerOf(knower);
      this.roadTravel().beliefs.setOmniscient(who, requireBoolean("omniscient", omniscient));
      this.simulation.changes?.absentOwners?.noteOmniscience(who);
    });
  }

  /** Equal for equal states, within one release. */
  stateHash(): string {
    return hashOf(this.simulation);
  }

  /** For `restoreZone`. It holds the terrain's edits but not its source, and none of the game's functions. */
  snapshot(): Uint8Array {
    return snapshotOf(this.simulation);
  }

  /** Closes its connections and lets go of the terrain, which otherwise keeps the zone alive. */
  close(): void {
    this.simulation.close();
  }

  private act<Result>(action: () => Result): Result {
    return this.simulation.callbacks.run(action);
  }

  private handleOf(slot: number): EntityOf<GameKinds> {
    return this.simulation.handles.of(slot) as EntityOf<GameKinds>;
  }

  private handlesOf(slots: number[]): EntityOf<GameKinds>[] {
    return slots.map((slot) => this.handleOf(slot));
  }

  private roadTravel(): RoadTravel {
    if (this.simulation.roadTravel) return this.simulation.roadTravel;
    throw new WayfareError("no-roads", "This zone has no roads. Pass `roads` to createZone.");
  }

  private edgeIndexOf(edgeId: string): number {
    const edge = this.roadTravel().graph.edgeIndexOf(edgeId);
    if (edge === undefined) throw new WayfareError("unknown-edge", `The roads have no edge ${show(edgeId)}.`);
    return edge;
  }

  private knowerOf(knower: string | AnyEntity): Knower {
    const { simulation } = this;
    return typeof knower === "string"
      ? knower
      : knowerOf(simulation.population.table, Entity.slotIn(simulation, "knower", knower));
  }
}

/** Makes a zone. Nothing happens in it until you call `step`, once a tick. */
export function createZone<const GameKinds extends Kinds, const Messages extends MessageTypes = MessageTypes>(
  options: ZoneOptions<GameKinds, Messages>,
): Zone<GameKinds, Messages> {
  return new Zone(new Simulation(options as ZoneOptions), options.roads);
}

/**
 * Brings a zone back from its snapshot, given the options that made it. The snapshot's edits replace those of
 * `options.terrain`, so pass a fork if another zone still uses that. Systems and listeners must be added again.
 * Kinds may have changed: a field keeps its value or is refused by name, and a changed mind starts afresh.
 */
export function restoreZone<const GameKinds extends Kinds, const Messages extends MessageTypes = MessageTypes>(
  snapshot: Uint8Array,
  options: ZoneOptions<GameKinds, Messages>,
): Zone<GameKinds, Messages> {
  const state = readSnapshot(snapshot);
  requireFit(state, options as ZoneOptions);
  const entities = fittedEntities(state, options as ZoneOptions);
  return new Zone(
    restoreSimulation(
      { ...state, entities, edits: loadEdits(state.edits, options.terrain.cellSize) },
      options as ZoneOptions,
    ),
    options.roads,
  );
}

/** Debug drawing of part of a zone. It changes nothing that the zone does. */
export function overlayOf(zone: Pick<Zone, "tick" | "terrain">, request: OverlayRequest): Overlay {
  return (requireObject("zone", zone) as Zone).host.overlay(request);
}
