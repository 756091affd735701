import { CallbackQueue } from "../base/callback-queue.ts";
import { Clock } from "../base/clock.ts";
import { WayfareError } from "../base/errors.ts";
import { Random } from "../base/random.ts";
import { NO_SLOT } from "../base/slot-lists.ts";
import { SlotSet } from "../base/slot-set.ts";
import { requireFunction, requireNumber, requireObject } from "../base/validation.ts";
import { pullFor } from "../motion/air.ts";
import type { RoadGraph } from "../nav/roads/road-graph.ts";
import { requireRoads } from "../nav/roads/roads.ts";
import type { OrderEnd } from "../protocol/order-end.ts";
import type { Replication } from "../replication/replication.ts";
import { Enemies } from "../sim/ai/enemies.ts";
import { Minds } from "../sim/ai/minds.ts";
import { DRIVEN, THE_ZONE } from "../sim/entities/entity-table.ts";
import { IdMaker } from "../sim/entities/ids.ts";
import { Population } from "../sim/entities/population.ts";
import { Residency } from "../sim/entities/residency.ts";
import { Vicinity } from "../sim/entities/vicinity.ts";
import { GroupMove } from "../sim/groups/group-move.ts";
import type { Knower } from "../sim/journeys/beliefs.ts";
import { GroundChanges } from "../sim/journeys/ground-changes.ts";
import { Journeys } from "../sim/journeys/journeys.ts";
import { RoadTravel } from "../sim/journeys/road-travel.ts";
import { readTravelOptions, type TravelRules } from "../sim/journeys/travel-options.ts";
import { WayFinder } from "../sim/journeys/way-finder.ts";
import { Movement } from "../sim/orders/movement.ts";
import type { OrderRecord } from "../sim/orders/order-handler.ts";
import type { OrderListener } from "../sim/orders/orders.ts";
import {
  DEFAULT_BUDGETS,
  readBudgets,
  type SearchBudgets,
  type SearchOptions,
} from "../sim/planning/search-budgets.ts";
import { DeckOrders } from "../sim/ships/deck-orders.ts";
import { Ships } from "../sim/ships/ships.ts";
import { chunkKey } from "../terrain/chunk.ts";
import { requireTerrain, type Terrain } from "../terrain/terrain.ts";
import { Connections } from "./api/connections.ts";
import { Entity } from "./api/entity.ts";
import { Bodies } from "./bodies/bodies.ts";
import { Carriers } from "./bodies/carriers.ts";
import { Portals } from "./bodies/portals.ts";
import { Handles } from "./core/context.ts";
import { EventListeners } from "./core/events.ts";
import { GameData } from "./core/game-data.ts";
import type { Outside } from "./core/outside.ts";
import { OrderLog } from "./debug/explanation.ts";
import { readKinds, readMinds, readNoticeRadii, readPersistence, type ZoneOptions } from "./options.ts";
import type { AbsentOwners } from "./persistence/absent-owners.ts";
import { ChangeLog } from "./persistence/change-log.ts";
import type { DataRow } from "./persistence/data-rows.ts";
import type { Resumption } from "./persistence/snapshot.ts";
import { Areas } from "./triggers/areas.ts";
import { GameTimers } from "./triggers/game-timers.ts";
import { Watchers } from "./triggers/watchers.ts";

interface System {
  readonly everyTicks: number;
  readonly run: () => void;
}

/**
 * The parts of one zone, how they hear of each other, and the order in which a tick runs them. Each part sees it through
 * an interface of its own, which names what that part may use.
 */
export class Simulation {
  readonly terrain: Terrain;
  readonly clock: Clock;
  readonly random: Random;
  readonly callbacks: CallbackQueue;
  readonly population: Population;
  readonly ids = new IdMaker();
  readonly travelRules: TravelRules;
  readonly movement: Movement;
  readonly ships: Ships;
  readonly deckOrders: DeckOrders;
  readonly vicinity: Vicinity;
  readonly residency: Residency;
  readonly roadTravel: RoadTravel | undefined;
  readonly journeys: Journeys;
  readonly minds: Minds<Entity>;
  readonly enemies: Enemies;
  readonly bodies: Bodies;
  readonly events: EventListeners;
  readonly connections: Connections;
  readonly groundChanges: GroundChanges;
  readonly timers: GameTimers;
  readonly data: GameData;
  readonly replication: Replication;
  readonly handles: Handles<Entity> = new Handles({
    make: (slot) => new Entity(this, slot),
    detach: (entity) => entity.detach(),
  });
  readonly areas: Areas = new Areas(this);
  readonly portals: Portals = new Portals(this);
  readonly carriers: Carriers = new Carriers(this);
  readonly orderLog = new OrderLog();
  readonly watchers: Watchers = new Watchers(this);
  readonly transient = new SlotSet();
  readonly persistentKinds: readonly (boolean | undefined)[];
  spawnsTransient = false;
  readonly outside: Outside | undefined;
  changes: ChangeLog | undefined;
  systems: readonly System[] = [];
  searchChanges: SearchOptions = {};
  indexNodesLastTick = 0;
  private readonly orderListeners: OrderListener[] = [];
  private budgets: SearchBudgets;
  private shedLevel = 0;
  private readonly stopWatching: () => void;
  private state: "between ticks" | "in a tick" | "closed" = "between ticks";

  constructor(options: ZoneOptions, outside?: Outside, resumption?: Resumption) {
    const { roads, kinds, seed = 1, tickRate = 20, hostile, onError } = requireObject("options", options);
    this.outside = outside;
    this.terrain = requireTerrain(options.terrain);
    this.clock = Object.assign(new Clock(requireNumber("tickRate", tickRate, { min: 1, max: 240 })), resumption);
    this.random = new Random(requireNumber("seed", seed, { whole: true }));
    this.callbacks = new CallbackQueue(onError && requireFunction("onError", onError));
    const gravity = requireNumber("gravity", options.gravity ?? 0, { min: 0, max: 1000 });
    this.population = new Population(readKinds(kinds, this.terrain), pullFor(gravity, this.clock.tickRate));
    this.travelRules = readTravelOptions(options.travel ?? {});
    this.events = new EventListeners(this.callbacks);
    this.data = new GameData(this.population.table, {
      onWrite: (owner) => this.changes?.noteWrite(owner),
      onDoubt: (owner) => this.changes?.doubt(owner),
      onFlaw: (error) => {
        if (!this.changes) throw error;
        this.changes.noteProblem(error);
      },
    });
    this.bodies = new Bodies(this);
    this.timers = new GameTimers(this);
    this.persistentKinds = readPersistence(kinds);
    this.budgets = readBudgets(options.search ?? {}, DEFAULT_BUDGETS);
    this.movement = new Movement(this, this.budgets, !resumption, {
      onOrderEnded: (slot, record, end) => this.onOrderEnded(slot, record, end),
      areaOf: (slot) => this.carriers.bySlot.get(slot)?.area,
      screens: (from, to, own, other) => this.ships.screens(from, to, own, other),
      isCompanion: (id, leaderId) => this.enemies.isCompanion(id, leaderId),
    });
    this.ships = new Ships(this.movement, {
      onChanged: (slot) => this.changes?.note(slot),
      onLanded: (slot, metres) => this.events.emit("landed", { entity: this.handles.of(slot), metres }),
      onDeckOrderEnded: (slot, end) => this.deckOrders.onDeckOrderEnded(slot, end),
      homeOf: (slot) => this.minds.states[slot]?.home,
    });
    this.deckOrders = new DeckOrders(this.ships);
    this.vicinity = new Vicinity(this.population);
    this.residency = this.makeResidency(options);
    this.roadTravel = roads && this.makeRoadTravel(requireRoads(roads).graph);
    this.journeys = new Journeys(this.movement, this.travelRules, this.roadTravel, this.portals, {
      onJourneyChanged: (slot) => this.onJourneyChanged(slot),
      atlas: () => this.outside,
    });
    this.minds = new Minds(this.movement, readMinds(kinds), (slot) => this.handles.of(slot));
    this.enemies = new Enemies(
      this.ships,
      readNoticeRadii(kinds),
      hostile && this.hostilityFrom(requireFunction("hostile", hostile)),
    );
    this.groundChanges = new GroundChanges(this.movement, this.journeys, this.roadTravel);

    this.connections = new Connections(this, kinds, options.replication ?? {});
    this.replication = this.connections.replication;

    this.vicinity.add(this.enemies);
    this.movement.orders.register(this.journeys);
    const finder = new WayFinder(this.movement, this.travelRules, this.roadTravel);
    this.movement.orders.register(
      new GroupMove(this.movement, { finder, portals: this.portals, roadTravel: this.roadTravel }),
    );
    this.stopWatching = this.terrain.store.watch((x, y) => {
      this.changes?.noteEdit(x, y);
      this.groundChanges.onEdit(this.terrain.store.metreOf(x), this.terrain.store.metreOf(y));
    });
  }

  step(): void {
    if (this.state === "closed") throw new WayfareError("zone-closed", "The zone is closed, and cannot be stepped.");
    if (this.state === "in a tick")
      throw new WayfareError("nested-step", "step() was called from within the zone's own tick.");
    this.callbacks.run(() => {
      this.state = "in a tick";
      try {
        this.runTick();
      } finally {
        if (this.state === "in a tick") this.state = "between ticks";
      }
    });
  }

  /** From now on a store can follow the zone. Its entities and edits count as stored already. */
  logChanges(dataRows: readonly DataRow[] = [], absentOwners?: AbsentOwners): ChangeLog {
    this.changes = new ChangeLog(this, dataRows, absentOwners);
    return this.changes;
  }

  watchOrders(listener: OrderListener): void {
    this.orderListeners.push(listener);
  }

  setSearch(options: SearchOptions): void {
    this.budgets = readBudgets(options, this.budgets);
    const changed = Object.entries(this.budgets).filter(([field]) => field in options || field in this.searchChanges);
    this.searchChanges = Object.fromEntries(changed);
    this.shed(this.shedLevel);
    this.changes?.note(THE_ZONE);
  }

  /** Each level, up to 3, halves the search budgets and how often minds think. */
  shed(level: number): void {
    const { nodesPerTick, journeyNodesPerTick, indexNodesPerTick } = this.budgets;
    const share = (nodes: number): number => Math.ceil(nodes / (1 << level));
    this.shedLevel = requireNumber("level", level, { whole: true, min: 0, max: 3 });
    this.minds.slowdown = 1 << level;
    this.movement.planner.budgets = {
      ...this.budgets,
      nodesPerTick: share(nodesPerTick),
      journeyNodesPerTick: share(journeyNodesPerTick),
      indexNodesPerTick: level > 0 ? 0 : indexNodesPerTick,
    };
  }

  /** An order was given, changed or ended. A mind would give its own again, so those can wait for the position. */
  noteOrder(slot: number, record: OrderRecord | undefined): void {
    if (record?.fromMind) this.changes?.noteMove(slot);
    else this.changes?.noteOrder(slot);
  }

  /** For tests and the simulator: throws unless the tables and indexes agree. It reads every entity. */
  validate(): void {
    for (const part of [this.population, this.timers, this.movement.orders.timers, this.movement.searchers, this.ships])
      part.validate();
  }

  close(): void {
    this.state = "closed";
    this.stopWatching();
    this.callbacks.run(() => this.connections.closeAll());
  }

  /** The game hears of each phase's events before the next begins, so an order given in reply loses no tick. */
  private runTick(): void {
    const { movement, callbacks, clock, replication } = this;
    // What happened between ticks is taken in first, so that it counts for this tick's plans.
    this.groundChanges.review();
    this.followCrossings();
    const { views, gone } = replication.viewChanges();
    this.residency.step(views, gone);
    this.roadTravel?.far.review();
    clock.tick++;
    replication.beforeMotion();
    this.roadTravel?.beliefs.expire();
    movement.orders.runTimers();
    this.timers.step();
    callbacks.flush();
    this.minds.step();
    callbacks.flush();
    this.deckOrders.step();
    this.journeys.planner.serve();
    movement.search();
    this.indexNodesLastTick = movement.searchers.improve(movement.planner.budgets.indexNodesPerTick);
    callbacks.flush();
    this.groundChanges.review();
    this.watchers.beforeMotion();
    this.ships.steer();
    movement.move();
    this.ships.step();
    this.bodies.speeds.step();
    this.followCrossings();
    callbacks.flush();
    for (const { everyTicks, run } of this.systems) if (clock.tick % everyTicks === 0) callbacks.guard(run);
    callbacks.flush();
    this.watchers.step();
    this.changes?.step();
    replication.afterTick();
  }

  private followCrossings(): void {
    const { population, vicinity, residency } = this;
    const { crossed } = population;
    while (crossed.size > 0) {
      const slot = crossed.members[crossed.size - 1];
      crossed.delete(slot);
      if (!vicinity.follow(slot)) continue;
      residency.onCrossed(slot);
      this.watchers.onCrossed(slot);
      if (residency.isLively(chunkKey(population.chunkXOf(slot), population.chunkYOf(slot))))
        this.enemies.onArrival(slot, vicinity);
    }
  }

  private makeResidency({ residency = {}, sleepBeyond }: ZoneOptions): Residency {
    const { orders } = this.movement;
    const listener = {
      onHeld: (chunkX: number, chunkY: number): void => {
        if (this.population.far.size === 0) return;
        for (const slot of this.population.farAroundChunk(chunkX, chunkY, 0)) this.journeys.bringToGround(slot);
      },
      onHoldChange: (chunkX: number, chunkY: number, change: 1 | -1): void =>
        this.roadTravel?.far.checkpoints.count(chunkX, chunkY, change),
      onSleepChange: (slot: number): void => {
        orders.refresh(slot);
        this.minds.refresh(slot);
      },
      isTravelling: (slot: number): boolean => orders.recordOf(slot)?.type === "journey",
    };
    return new Residency(this.population, this.terrain.store, listener, residency, sleepBeyond);
  }

  private hostilityFrom(rule: (entity: Entity, other: Entity) => boolean): (slot: number, other: number) => boolean {
    const { handles, callbacks } = this;
    return (slot, other) => callbacks.ask("hostile", () => rule(handles.of(slot), handles.of(other)));
  }

  private makeRoadTravel(graph: RoadGraph): RoadTravel {
    return new RoadTravel(this.movement, graph, this.travelRules, this.residency, this.vicinity, {
      onEdgeChanged: (edge, blocked) => this.events.emit("edge", { edge: graph.idOf(edge), blocked }),
      onBeliefChanged: (knower, edge, blocked) => {
        const slots = this.slotsOf(knower);
        for (const slot of slots) this.journeys.replan(slot);
        if (!this.events.wants("belief")) return;
        const who = typeof knower === "string" ? knower : this.handles.of(slots[0]);
        this.events.emit("belief", { knower: who, edge: graph.idOf(edge), blocked });
      },
      onBeliefWritten: (knower) => this.changes?.noteKnower(knower),
      onRetimed: (slot) => this.changes?.makeDue(slot),
      onDeparted: (slot) => {
        this.enemies.onDeparture(slot);
        this.changes?.noteMove(slot);
      },
      isFollowed: (slot) => this.watchers.follows(slot),
    });
  }

  slotsOf(knower: Knower): number[] {
    if (typeof knower === "string") return [...this.population.ownedBy(knower)];
    return [this.population.table.slotOf(knower)].filter((slot) => slot !== NO_SLOT);
  }

  /** Whether a player may be following the slot's journeys. */
  private isWatched(slot: number): boolean {
    return this.population.table.owner[slot] !== undefined || this.population.table.has(slot, DRIVEN);
  }

  onJourneyChanged(slot: number): void {
    this.noteOrder(slot, this.movement.orders.recordOf(slot));
    if (this.isWatched(slot)) this.replication.journeyChanged(slot);
  }

  private onOrderEnded(slot: number, record: OrderRecord, end: OrderEnd): void {
    for (const listener of this.orderListeners) listener.onOrderEnded(slot, record, end);
    this.orderLog.note(slot, this.population.table.id[slot], record, end.reason, this.clock.tick);
    this.minds.onOrderEnded(slot, record, end);
    this.noteOrder(slot, record);

    const quiet = record.fromMind && (end.reason === "stopped" || end.reason === "replaced");
    if (record.type === "journey" && this.isWatched(slot)) {
      this.residency.reconsider();
      if (record.fromMind) this.replication.journeyChanged(slot);
      else this.replication.journeyEnded(slot, end);
    }
    if (quiet || !this.events.wants("order-end")) return;
    this.events.emit("order-end", { entity: this.handles.of(slot), order: record.type, tag: record.tag, ...end });
  }
}
