import type { Position } from "../base/point.ts";
import { NO_SLOT } from "../base/slot-lists.ts";
import { SlotSet } from "../base/slot-set.ts";
import { requireNumber } from "../base/validation.ts";
import type { OrderEnd } from "../protocol/order-end.ts";
import { MAX_RADIUS } from "../terrain/walk/mover.ts";
import type { Audience } from "./connection/audience.ts";
import { ClientConnection, type ConnectionList, checkConnectOptions } from "./connection/client-connection.ts";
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

export interface ClientView {
  id: number;
  x: number;
  y: number;
  radius: number;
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
    this.list = {
      allowances: new ViewAllowances(host.clock),
      changeBody: (from, to) => {
        this.countDriver(from, -1);
        this.countDriver(to, 1);
      },
      setSpeaker: (connection) => {
        this.speaker = connection;
      },
      remove: (connection) => {
        this.connections = this.connections.filter((other) => other !== connection);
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
    if (connection.owner !== undefined)
      this.byOwner.set(connection.owner, [...this.connectionsOf(connection.owner), connection]);
    return connection;
  }

  /** Each tick: carries out the clients' commands. */
  beforeMotion(): void {
    this.stepped.clear();
    for (const { inbox } of this.connections) inbox.run(this.stepped);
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
      this.state = undefined;
      this.fields.changed.clear();
    } else if (phase === 0) this.sendFrames(state);
    else if (phase === frameTicks - 1)
      for (const connection of this.connections) if (!connection.closed) connection.prepareAhead();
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
    return new Hindsight(this.host, this.history, state?.near, client?.lag, tick);
  }

  /** The slots of the ships that are within a connection's view, and not hidden from it. */
  shipsSeenBy(connection: Connection): number[] {
    const { ships, population } = this.host;
    if (ships.decks.size === 0 || !(connection instanceof ClientConnection)) return [];
    const centre = connection.centre();
    return [...ships.decks.keys()].filter((slot) => {
      if (!centre || population.distanceTo(slot, centre.x, centre.y) > connection.view.radius) return false;
      // As for frames, a rule that throws hides.
      let isHidden = this.settings.kinds[population.table.kind[slot]].hideable && !connection.authority.mayOrder(slot);
      if (isHidden)
        this.host.guard(() => {
          isHidden = Boolean(this.settings.hide?.(population.table.id[slot], connection));
        });
      return !isHidden;
    });
  }

  views(): ClientView[] {
    const views: ClientView[] = [];
    for (const connection of this.connections) {
      const centre = connection.centre();
      if (centre) views.push({ id: connection.id, x: centre.x, y: centre.y, radius: connection.view.radius });
    }
    return views;
  }

  /** Every frame is made before any is sent, so that no transport's code runs while the shared parts are in use. */
  private sendFrames(state: ReplicationState): void {
    const { connections } = this;
    for (const connection of connections) if (!connection.closed) connection.prepare();
    state.beginFrame();
    if (this.settings.hide || this.host.ships.riders.size > 0)
      for (const connection of connections) connection.feed.chooseHideable();
    for (const connection of connections) connection.feed.owner.findSolids();
    const audiences = new Set<Audience>();
    for (const connection of connections) {
      connection.tellOwnPart();
      audiences.add(connection.audience);
    }
    // A callback may have opened one meanwhile, whose audience must miss nothing either.
    if (this.connections !== connections) for (const { audience } of this.connections) audiences.add(audience);
    for (const audience of audiences) audience.publish(state);
    state.endFrame();
    // One that has missed a bulletin could not go on.
    if (state.localRelay && !audiences.has(state.localRelay.audience)) state.localRelay = undefined;
    if (!state.localRelay) return;
    state.localRelay.carry();
    const frames = connections.map((connection) => (connection.closed ? undefined : connection.nextFrame()));
    connections.forEach((connection, i) => {
      const frame = frames[i];
      if (frame && !connection.closed) connection.transmit(frame);
    });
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
