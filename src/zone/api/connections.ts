import { requireFunction, requireObject } from "../../base/validation.ts";
import type { MessageTypes, MessageValues } from "../../protocol/values/game-types.ts";
import type { ConnectionOptions, Received } from "../../replication/connection-options.ts";
import type { Connection } from "../../replication/connection-types.ts";
import type { ReplicationHost } from "../../replication/host.ts";
import type { ReplicatedKind, ReplicationOptions } from "../../replication/options.ts";
import { Replication } from "../../replication/replication.ts";
import { DEAD, LEAPING, PUSHED } from "../../sim/entities/entity-table.ts";
import { asJourney } from "../../sim/journeys/journey-record.ts";
import { openDoorsOnWay } from "../../sim/trails/doors.ts";
import type { AnyEntity } from "../core/outside.ts";
import type { EntityParts } from "./entity.ts";
import { Entity } from "./entity.ts";

/**
 * The zone's end of one client's channel, as `zone.connect` gives it.
 * @interface
 */
export type ZoneConnection<Messages = MessageTypes> = Connection<AnyEntity, Messages>;

/** What clients are sent, how often, and the game's own messages. */
export interface ZoneReplicationOptions<Messages = MessageTypes>
  extends Omit<ReplicationOptions, "hide" | "messages" | "onMessage"> {
  /** While this returns true, nothing about the entity is sent to that viewer. Owners always see their own. */
  hide?(entity: Entity, viewer: ZoneConnection<NoInfer<Messages>>): boolean;
  /** The types of the game's own messages. */
  messages?: Messages;
  /** Called within the tick for each message from a client. */
  onMessage?(
    from: ZoneConnection<NoInfer<Messages>>,
    ...message: Received<MessageValues<NoInfer<Messages>, "toServer">>
  ): void;
}

/** Lets clients' commands reach the zone, by the same ways as the game's. */
function hostOf(zone: EntityParts): ReplicationHost {
  const { population, terrain, clock, movement, bodies, callbacks, ships } = zone;
  return {
    population,
    terrain,
    clock,
    ships,
    travel: (slot, waypoints, { firstLeg, ...options }, onEnd) => {
      if (waypoints.length === 0) {
        movement.orders.end(slot, "stopped");
        onEnd({ reason: "stopped", at: population.positionOf(slot) });
        return;
      }
      const fresh = bodies.travel(slot, waypoints, options);
      if (fresh && firstLeg) zone.journeys.walkFirst(slot, firstLeg);
      const journey = asJourney(movement.orders.recordOf(slot));
      movement.orders.handleOf(slot).onEnd((end) => {
        if (!journey?.goesOn) onEnd(end);
      });
    },
    takeOver: (slot) => {
      const { level, slot: body } = ships.footingOf(slot);
      const { orders, walking, population: there } = level.movement;
      if (population.table.has(slot, DEAD) || there.table.has(body, PUSHED | LEAPING) || zone.carriers.has(slot))
        return false;
      movement.orders.end(slot, "replaced");
      orders.end(body, "replaced");
      walking.drop(body);
      walking.ground(body);
      return true;
    },
    step: (slot, asked, air, yaw, blocked) => {
      const { level, slot: body } = ships.footingOf(slot);
      const to = yaw === undefined ? asked : ships.drive(slot, asked, yaw);
      openDoorsOnWay(level.movement, body, to);
      level.falls.steer(body, to, air);
      if (yaw === undefined) return;
      level.movement.population.turn(body, yaw);
      ships.afterStep(slot, yaw + level.yaw, blocked);
    },
    speedsAhead: (slot) => bodies.speeds.aheadOf(slot),
    forecastPush: (slot) => movement.pushes.forecast(slot),
    justPushed: () => movement.pushes.moved,
    solidsNear: ({ level, slot }, metres) => {
      const { solids } = level.movement.walking;
      if (!solids.isObstacle(slot)) return [];
      const at = level.movement.population.positionOf(slot);
      return solids.beside(slot, at, at, metres).filter((other) => solids.isLevel(slot, at.z, other));
    },
    setDriven: (slot, driven) => bodies.setDriven(slot, driven),
    journeyOf: (slot) => bodies.journeyOf(slot),
    guard: (run) => callbacks.guard(run),
  };
}

/** Replication as a game sees it, with entities in place of ids. */
export class Connections {
  readonly replication: Replication;
  private readonly zone: EntityParts;
  private readonly open = new Map<Connection, ZoneConnection>();
  private readonly links = new WeakMap<ZoneConnection, Connection>();

  constructor(zone: EntityParts, kinds: Readonly<Record<string, ReplicatedKind>>, options: ZoneReplicationOptions) {
    const { hide, onMessage } = requireObject("replication", options);
    if (hide) requireFunction("replication.hide", hide);
    if (onMessage) requireFunction("replication.onMessage", onMessage);
    const faceOf = (link: Connection): ZoneConnection => this.open.get(link) ?? this.dress(link);
    this.zone = zone;
    this.replication = new Replication(hostOf(zone), kinds, {
      ...options,
      hide: hide && ((id, viewer) => hide(zone.handles.of(zone.population.table.slotOf(id)), faceOf(viewer))),
      onMessage: onMessage && ((from, type, value) => onMessage(faceOf(from), type, value)),
    });
  }

  connect(options: ConnectionOptions<AnyEntity>): ZoneConnection {
    const { controls, onClose } = requireObject("options", options);
    if (onClose) requireFunction("onClose", onClose);
    const link: Connection = this.replication.connect({
      ...options,
      controls: this.idOf(controls),
      onClose: (error) => {
        this.open.delete(link);
        onClose?.(error);
      },
    });
    const connection = this.dress(link);
    this.open.set(link, connection);
    this.links.set(connection, link);
    return connection;
  }

  shipsSeenBy(connection: ZoneConnection): Entity[] {
    const link = this.links.get(connection);
    return link ? this.replication.shipsSeenBy(link).map((slot) => this.zone.handles.of(slot)) : [];
  }

  closeAll(): void {
    for (const link of [...this.open.keys()]) link.close();
  }

  private idOf(entity: AnyEntity | undefined): number | undefined {
    return entity === undefined ? entity : this.zone.population.table.id[Entity.slotIn(this.zone, "controls", entity)];
  }

  private dress(link: Connection): ZoneConnection {
    return {
      owner: link.owner,
      get controls() {
        return link.controls;
      },
      get closed() {
        return link.closed;
      },
      receive: (bytes) => link.receive(bytes),
      close: () => link.close(),
      setControls: (entity) => link.setControls(this.idOf(entity)),
      setView: (view) => link.setView(view),
      noteBacklog: (bytes) => link.noteBacklog(bytes),
      send: (type, value) => link.send(type, value),
    };
  }
}
