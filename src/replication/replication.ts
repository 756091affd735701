import type { Position } from "../base/point.ts";
import { NO_SLOT } from "../base/slot-lists.ts";
import { SlotSet } from "../base/slot-set.ts";
import { requireNumber } from "../base/validation.ts";
import type { OrderEnd } from "../protocol/order-end.ts";
import type { Connection, ConnectOptions } from "./connection/connection.ts";
import { checkConnectOptions, Link, type Roster } from "./connection/link.ts";
import { FieldStore } from "./field-store.ts";
import { History } from "./history.ts";
import type { ReplicationHost } from "./host.ts";
import { type ReplicatedKind, type ReplicationOptions, readSettings, type Settings } from "./options.ts";
import { ReplicationState } from "./replication-state.ts";

export interface ClientView {
  id: number;
  x: number;
  y: number;
  radius: number;
}

/** A zone's connections: what their clients ask for, and what they are sent. */
export class Replication {
  private readonly host: ReplicationHost;
  private readonly settings: Settings;
  private readonly history: History;
  private readonly fields: FieldStore;
  private stage: ReplicationState | undefined;
  /** Replaced and never changed, since any callback may open or close a connection. */
  private links: readonly Link[] = [];
  private readonly linksByOwner = new Map<string, Link[]>();
  private linksMade = 0;
  /** By slot, how many connections drive it. */
  private readonly drivers = new Map<number, number>();
  private readonly stepped = new SlotSet();
  private readonly roster: Roster = {
    reseat: (from, to) => {
      this.countDriver(from, -1);
      this.countDriver(to, 1);
    },
    remove: (link) => {
      this.links = this.links.filter((other) => other !== link);
      if (link.owner === undefined) return;
      const others = this.linksOf(link.owner).filter((other) => other !== link);
      if (others.length > 0) this.linksByOwner.set(link.owner, others);
      else this.linksByOwner.delete(link.owner);
    },
  };

  constructor(
    host: ReplicationHost,
    kinds: Readonly<Record<string, ReplicatedKind>>,
    options: ReplicationOptions = {},
  ) {
    this.host = host;
    this.settings = readSettings(host, kinds, options);
    this.history = new History(host.population, host.clock);
    this.fields = new FieldStore(host.population.table, this.settings.kinds);
  }

  connect(options: ConnectOptions): Connection {
    checkConnectOptions(this.host.population.table, options);
    this.stage ??= new ReplicationState(this.host, this.settings, this.history, this.fields);
    const link = new Link(++this.linksMade, this.stage, this.roster, options);
    this.links = [...this.links, link];
    if (link.owner !== undefined) this.linksByOwner.set(link.owner, [...this.linksOf(link.owner), link]);
    return link;
  }

  /** Each tick: carries out the clients' commands. */
  beforeMotion(): void {
    this.stepped.clear();
    for (const { inbox } of this.links) if (!inbox.isEmpty) inbox.run(this.stepped);
  }

  /** Each tick: keeps the history, and sends a frame when one is due. */
  afterTick(): void {
    const { stage, host } = this;
    const { touched } = host.population;
    this.history.record();
    if (stage) for (let i = 0; i < touched.size; i++) stage.dirty.add(touched.members[i]);
    touched.clear();
    if (!stage) return;
    if (this.links.length === 0) {
      stage.dispose();
      this.stage = undefined;
      this.fields.changed.clear();
    } else if (host.clock.tick % this.settings.welcome.frameTicks === 0) this.sendFrames(stage);
  }

  /** Just before an entity is removed. */
  forget(slot: number): void {
    if (this.drivers.has(slot)) for (const link of this.links) if (link.seat.slot === slot) link.drive(NO_SLOT);
    this.history.forget(slot);
    this.fields.changed.delete(slot);
    this.stage?.forget(slot);
  }

  journeyChanged(slot: number): void {
    this.stage?.rerouted.add(slot);
  }

  journeyEnded(slot: number, end: OrderEnd): void {
    const { table } = this.host.population;
    this.journeyChanged(slot);
    const owners = this.linksOf(table.owner[slot]);
    const drivenByOthers = (this.drivers.get(slot) ?? 0) > owners.filter(({ seat }) => seat.slot === slot).length;
    for (const link of drivenByOthers ? this.links : owners)
      if (link.seat.mayOrder(slot)) link.post({ type: "journeyEnd", id: table.id[slot], ...end });
  }

  setField(slot: number, name: string, value: unknown): void {
    if (!this.fields.set(slot, name, value) || !this.stage) return;
    this.fields.noteChange(slot, name);
    this.stage.near.alert(slot);
    this.stage.dirty.add(slot);
  }

  getField(slot: number, name: string): unknown {
    return this.fields.get(slot, name);
  }

  /** A tick that is further back than a second counts as a second ago, and one in the future as now. */
  positionAt(slot: number, tick: number): Position {
    const oldest = this.host.clock.tick - this.history.ticks;
    return this.history.positionAt(slot, Math.max(oldest, requireNumber("tick", tick)));
  }

  views(): ClientView[] {
    const views: ClientView[] = [];
    for (const link of this.links) {
      const centre = link.centre();
      if (centre) views.push({ id: link.id, x: centre.x, y: centre.y, radius: link.view.radius });
    }
    return views;
  }

  /** Every frame is made before any is sent, so that no transport's code runs while the shared parts are in use. */
  private sendFrames(stage: ReplicationState): void {
    const { links } = this;
    for (const link of links) if (!link.closed) link.prepare();
    stage.beginFrame();
    if (this.settings.hide) for (const link of links) link.feed.chooseHideable();
    const frames = links.map((link) => link.nextFrame());
    stage.endFrame();
    links.forEach((link, i) => {
      const frame = frames[i];
      if (frame && !link.closed) link.transmit(frame);
    });
  }

  private linksOf(owner: string | undefined): readonly Link[] {
    return (owner === undefined ? undefined : this.linksByOwner.get(owner)) ?? [];
  }

  private countDriver(slot: number, change: number): void {
    if (slot === NO_SLOT) return;
    const before = this.drivers.get(slot) ?? 0;
    if (before + change > 0) this.drivers.set(slot, before + change);
    else this.drivers.delete(slot);
    if (before > 0 && before + change > 0) return;
    this.host.setDriven(slot, change > 0);
    this.stage?.dirty.add(slot);
    if (this.stage && !this.stage.wide.isWide(slot)) this.stage.wide.forget(slot, false);
  }
}
