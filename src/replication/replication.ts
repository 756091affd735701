import type { Position } from "../base/point.ts";
import { NO_SLOT } from "../base/slot-lists.ts";
import { SlotSet } from "../base/slot-set.ts";
import { requireNumber } from "../base/validation.ts";
import type { OrderEnd } from "../protocol/order-end.ts";
import { MAX_RADIUS } from "../terrain/walk/mover.ts";
import type { Audience } from "./connection/audience.ts";
import { ClientConnection, type ClientView, type ConnectionList } from "./connection/client-connection.ts";
import { Lulls } from "./connection/lulls.ts";
import { checkConnectOptions } from "./connection/option-checks.ts";
import { ReplicationState } from "./connection/replication-state.ts";
import { ViewAllowances } from "./connection/view-allowance.ts";
import type { ConnectionOptions } from "./connection-options.ts";
import type { Connection } from "./connection-types.ts";
import { Hindsight } from "./hindsight.ts";
import type { ReplicationHost } from "./host.ts";
import { type ReplicatedKind, type ReplicationOptions, type ReplicationSettings, readSettings } from "./options.ts";
import type { FieldShapes } from "./stored-fields.ts";
import { FieldStore } from "./tracks/field-store.ts";
import { Histories } from "./tracks/histories.ts";

/** For the ground that a zone holds: the views that may have changed since the last tick, and the ids of those that are gone. */
export interface ViewChanges {
  views: ClientView[];
  gone: number[];
}

/** A zone's connections: what their clients ask for, and what they are sent. */
export class Replication {
  private readonly host: ReplicationHost;
  private readonly settings: ReplicationSettings;
  private readonly history: Histories;
  private readonly fields: FieldStore;
  private state: ReplicationState | undefined;
  /** Replaced and never changed, since any callback may open or close a connection. */
  private connections: readonly ClientConnection[] = [];
  private readonly lulls: Lulls;
  /** Those that are not lulled, which is replaced likewise, and those that have joined them since. */
  private attended: readonly ClientConnection[] = [];
  private woken: ClientConnection[] = [];
  /** How many connections each has. */
  private readonly audiences = new Map<Audience, number>();
  private closedIds: number[] = [];
  private ownershipVersion = 0;
  private readonly byOwner = new Map<string, ClientConnection[]>();
  private connectionsMade = 0;
  private speaker: ClientConnection | undefined;
  /** By slot, how many connections drive it. */
  private readonly drivers = new Map<number, number>();
  private readonly stepped = new SlotSet();
  private readonly list: ConnectionList;

  constructor(
    host: ReplicationHost,
    kinds: Readonly<Record<string, ReplicatedKind>>,
    options: ReplicationOptions = {},
  ) {
    this.host = host;
    this.settings = readSettings(host, kinds, options);
    this.history = new Histories(host);
    this.fields = new FieldStore(host.population.table, this.settings.kinds);
    this.lulls = new Lulls(host);
    this.list = {
      allowances: new ViewAllowances(host.clock),
      lulls: this.lulls,
      localRelay: undefined,
      attend: (connection) => this.woken.push(connection),
      changeBody: (from, to) => {
        this.countDriver(from, -1);
        this.countDriver(to, 1);
      },
      setSpeaker: (connection) => {
        this.speaker = connection;
      },
      remove: (connection) => {
        this.connections = this.connections.filter((other) => other !== connection);
        this.attended = this.awake().filter((other) => other !== connection);
        this.closedIds.push(connection.id);
        this.countAudience(connection.audience, -1);
        if (connection.owner === undefined) return;
        const others = this.connectionsOf(connection.owner).filter((other) => other !== connection);
        if (others.length > 0) this.byOwner.set(connection.owner, others);
        else this.byOwner.delete(connection.owner);
      },
    };
  }

  connect(options: ConnectionOptions): Connection {
    checkConnectOptions(this.host.population.table, options);
    this.state ??= new ReplicationState(this.host, this.settings, this.history, this.fields);
    const connection = new ClientConnection(++this.connectionsMade, this.state, this.list, options);
    this.connections = [...this.connections, connection];
    this.woken.push(connection);
    this.countAudience(connection.audience, 1);
    if (connection.owner !== undefined)
      this.byOwner.set(connection.owner, [...this.connectionsOf(connection.owner), connection]);
    return connection;
  }

  /** Each tick: carries out the clients' commands. */
  beforeMotion(): void {
    this.stepped.clear();
    for (const { inbox } of this.awake()) inbox.run(this.stepped);
  }

  /** Each tick: keeps the history, and sends a frame when one is due. */
  afterTick(): void {
    const { state, host } = this;
    const { touched } = host.population;
    this.history.record();
    if (state) for (let i = 0; i < touched.size; i++) state.dirty.add(touched.members[i]);
    touched.clear();
    if (!state) return;
    state.notePushes();
    const { frameTicks } = this.settings.cadence;
    const phase = host.clock.tick % frameTicks;
    if (this.connections.length === 0) {
      state.dispose();
      this.state = this.list.localRelay = undefined;
      this.fields.changed.clear();
    } else if (phase === 0) this.sendFrames(state);
    else if (phase === frameTicks - 1) {
      this.lulls.reviewAhead();
      for (const connection of this.awake()) if (!connection.closed) connection.prepareAhead();
    }
  }

  /** Just before an entity is removed. */
  forget(slot: number): void {
    if (this.drivers.has(slot))
      for (const connection of this.connections) if (connection.authority.slot === slot) connection.drive(NO_SLOT);
    this.history.ground.forget(slot);
    this.fields.changed.delete(slot);
    this.state?.forget(slot);
  }

  speedChanged(slot: number): void {
    this.state?.near.alert(slot);
  }

  journeyChanged(slot: number): void {
    this.state?.rerouted.add(slot);
    this.lulls.wake(slot);
  }

  journeyEnded(slot: number, end: OrderEnd): void {
    const { table } = this.host.population;
    this.journeyChanged(slot);
    const owners = this.connectionsOf(table.owner[slot]);
    const drivenByOthers =
      (this.drivers.get(slot) ?? 0) > owners.filter(({ authority }) => authority.slot === slot).length;
    for (const connection of drivenByOthers ? this.connections : owners)
      if (connection.authority.mayOrder(slot)) connection.post({ type: "journeyEnd", id: table.id[slot], ...end });
  }

  setField(slot: number, name: string, value: unknown): void {
    if (!this.fields.set(slot, name, value) || !this.state) return;
    this.fields.noteChange(slot, name);
    this.lulls.wake(slot);
    this.state.near.alert(slot);
    this.state.dirty.add(slot);
  }

  /** Those of the kind with this index. */
  fieldShapesOf(kind: number): FieldShapes {
    return this.settings.kinds[kind].fields;
  }

  getField(slot: number, name: string): unknown {
    return this.fields.get(slot, name);
  }

  /** A tick that is further back than a second counts as a second ago, and one in the future as now. */
  positionAt(slot: number, tick: number): Position {
    const oldest = this.host.clock.tick - this.history.ground.ticks;
    return this.history.ground.positionAt(slot, Math.max(oldest, requireNumber("tick", tick)));
  }

  /** The slot that the client drives whose message the game is hearing, or `NO_SLOT`. */
  get speakerBody(): number {
    return this.speaker?.authority.slot ?? NO_SLOT;
  }

  /** The slot within whose radius a point lies, of those that clients drive, or `NO_SLOT`. */
  drivenAt(x: number, y: number): number {
    const { population } = this.host;
    if (this.drivers.size === 0) return NO_SLOT;
    for (const slot of population.within(x, y, this.host.ships.decks.size > 0 ? MAX_RADIUS : population.widest))
      if (this.drivers.has(slot) && population.distanceTo(slot, x, y) <= population.kindOf(slot).mover.radius)
        return slot;
    return NO_SLOT;
  }

  /** What a client showed at a tick: the driver of `shooter`, or else the one whose message the game is hearing. */
  hindsight(tick: number, shooter: number): Hindsight {
    const { speaker, state, connections } = this;
    // The tick of a turret's or a pet's shot is still some player's word.
    const client =
      shooter === NO_SLOT || speaker?.authority.slot === shooter
        ? speaker
        : (connections.find(({ authority }) => authority.slot === shooter) ??
          speaker ??
          connections.find(({ authority }) => authority.isOwnerOf(shooter)));
    client?.wake();
    return new Hindsight(this.host, this.history, state?.near, client?.lag, tick);
  }

  /** The slots of the ships that are within a connection's view, and not hidden from it. */
  shipsSeenBy(connection: Connection): number[] {
    const { ships, population } = this.host;
    if (ships.decks.size === 0 || !(connection instanceof ClientConnection)) return [];
    const centre = connection.viewpoint.centre();
    return [...ships.decks.keys()].filter((slot) => {
      if (!centre || population.distanceTo(slot, centre.x, centre.y) > connection.viewpoint.radius) return false;
      // As for frames, a rule that throws hides.
      let isHidden = this.settings.kinds[population.table.kind[slot]].hideable && !connection.authority.mayOrder(slot);
      if (isHidden)
        this.host.guard(() => {
          isHidden = Boolean(this.settings.hide?.(population.table.id[slot], connection));
        });
      return !isHidden;
    });
  }

  /** Once a tick. */
  viewChanges(): ViewChanges {
    const changes: ViewChanges = { views: [], gone: this.closedIds };
    this.closedIds = [];
    this.lulls.reviewGround();
    for (const connection of this.awake()) {
      const view = connection.viewToHold();
      if (view) changes.views.push(view);
      else changes.gone.push(connection.id);
    }
    changes.gone.sort((a, b) => a - b);
    return changes;
  }

  /** Those that are not lulled, oldest first. */
  private awake(): readonly ClientConnection[] {
    if (this.woken.length > 0) this.attended = [...this.attended, ...this.woken.splice(0)].sort((a, b) => a.id - b.id);
    return this.attended;
  }

  /** Every frame is made before any is sent, so that no transport's code runs while the shared parts are in use. */
  private sendFrames(state: ReplicationState): void {
    const { connections, audiences, lulls, list } = this;
    const hasPrivates = Boolean(this.settings.hide) || this.host.ships.riders.size > 0;
    if (list.localRelay) for (const connection of connections) if (!connection.closed) connection.pollBacklog();
    if (hasPrivates) lulls.wakeAll();
    this.wakeNewOwners(state);
    lulls.reviewFrame();
    for (const connection of this.awake()) if (!connection.closed) connection.prepare();
    state.beginFrame();
    if (state.edited.size > 0) lulls.wakeAll();
    // One that a callback has opened meanwhile has not been prepared.
    const newest = connections[connections.length - 1].id;
    const awake = this.awake().filter(({ id }) => id <= newest);
    if (hasPrivates) for (const connection of awake) connection.feed.chooseHideable();
    for (const connection of awake) connection.feed.owner.findSolids();
    for (const connection of awake) connection.tellOwnPart();
    if (!hasPrivates) this.attended = this.awake().filter((connection) => !connection.tryLull());
    for (const audience of audiences.keys()) audience.publish(state);
    state.endFrame();
    // One that has missed a bulletin could not go on.
    if (list.localRelay && !audiences.has(list.localRelay)) list.localRelay = undefined;
    if (!list.localRelay) return;
    const frames = connections.map((connection) => (connection.closed ? undefined : connection.nextFrame()));
    connections.forEach((connection, i) => {
      const frame = frames[i];
      if (frame && !connection.closed) connection.transmit(frame);
    });
  }

  /** An entity is among the changed in the first frame after it was added. */
  private wakeNewOwners({ dirty }: ReplicationState): void {
    const { table, ownershipVersion } = this.host.population;
    if (ownershipVersion === this.ownershipVersion) return;
    this.ownershipVersion = ownershipVersion;
    for (let i = 0; i < dirty.size; i++) {
      const slot = dirty.members[i];
      // A lull is older than this frame, and so is its body.
      if (table.owner[slot] === undefined || this.lulls.has(slot)) continue;
      for (const connection of this.connectionsOf(table.owner[slot])) connection.wake();
    }
  }

  private countAudience(audience: Audience, change: number): void {
    const count = (this.audiences.get(audience) ?? 0) + change;
    if (count > 0) this.audiences.set(audience, count);
    else this.audiences.delete(audience);
  }

  private connectionsOf(owner: string | undefined): readonly ClientConnection[] {
    return (owner === undefined ? undefined : this.byOwner.get(owner)) ?? [];
  }

  private countDriver(slot: number, change: number): void {
    if (slot === NO_SLOT) return;
    const before = this.drivers.get(slot) ?? 0;
    if (before + change > 0) this.drivers.set(slot, before + change);
    else this.drivers.delete(slot);
    if (before > 0 && before + change > 0) return;
    this.host.setDriven(slot, change > 0);
    this.state?.dirty.add(slot);
    if (this.state && !this.state.wide.isWide(slot)) this.state.wide.forget(slot, false);
  }
}
