import { show, WayfareError } from "../base/errors.ts";
import {
  invalid,
  requireArray,
  requireBoolean,
  requireChoice,
  requireFunction,
  requireNumber,
  requireObject,
  requirePoint,
  requireText,
} from "../base/validation.ts";
import { MAX_WAYPOINTS } from "../protocol/journey-view.ts";
import type { OrderEnd } from "../protocol/order-end.ts";
import { inputFor } from "../protocol/steering.ts";
import type { GameTypes } from "../protocol/values/game-types.ts";
import { encodeGameMessage } from "../protocol/values/value-codec.ts";
import { cellOf } from "../protocol/view.ts";
import type { Avatar } from "./avatar.ts";
import { ByteMeter } from "./byte-meter.ts";
import type {
  Client,
  ClientKind,
  ClientOptions,
  ClientTravelOptions,
  Controls,
  DrawnEntity,
  Waypoint,
} from "./client-types.ts";
import { Session } from "./session.ts";
import type { Visit } from "./visit.ts";

const EVENTS = ["enter", "leave", "field", "chunk", "welcome", "journey-end", "close", "status", "token", "notebook"];
const LONGEST_LABEL = 1024;

function requireWaypoint(name: string, waypoint: Waypoint): Waypoint {
  const point = requirePoint(name, waypoint);
  return waypoint.map === undefined
    ? point
    : { ...point, map: requireText(`${name}.map`, waypoint.map, LONGEST_LABEL) };
}

function requireWaypoints(name: string, waypoints: readonly Waypoint[]): Waypoint[] {
  return requireArray(name, waypoints).map((waypoint, i) => requireWaypoint(`${name}[${i}]`, waypoint));
}

/** The refusal that the zone would give, if the protocol could carry so many waypoints. */
function refuseTooMany({ length }: readonly Waypoint[]): Promise<never> {
  const message = `An order has ${length} waypoints, and the limit is ${MAX_WAYPOINTS}.`;
  return Promise.reject(new WayfareError("too-many-waypoints", message));
}

/** The public face of a session: it checks what the game passes in. */
export class GameClient implements Client {
  readonly session: Session;
  readonly #meter = new ByteMeter();
  readonly #kindsByVisit = new WeakMap<Visit, ReadonlyMap<string, ClientKind>>();
  #driven: { avatar: Avatar; me: DrawnEntity & Controls } | undefined;

  constructor(options: ClientOptions) {
    requireFunction("send", requireObject("options", options).send);
    this.session = new Session((bytes) => options.send(bytes), options);
  }

  get entities(): ReadonlyMap<number, DrawnEntity> {
    return this.session.registry.shown;
  }

  get owned(): ReadonlyMap<number, DrawnEntity> {
    return this.session.registry.owned;
  }

  get me(): (DrawnEntity & Controls) | undefined {
    const { avatar } = this.session;
    if (avatar !== this.#driven?.avatar) this.#driven = avatar && { avatar, me: this.#makeMe(avatar) };
    return this.#driven?.me;
  }

  get terrain(): Client["terrain"] {
    return this.session.visit?.ground;
  }

  get kinds(): ReadonlyMap<string, ClientKind> {
    const { visit } = this.session;
    if (!visit) return new Map();
    const describe = ({ description: { name, speed, maxSpeed }, mover: { radius, height } }: Visit["kinds"][number]) =>
      [name, { name, radius, height, speed, maxSpeed }] as const;
    const kinds = this.#kindsByVisit.get(visit) ?? new Map(visit.kinds.map(describe));
    this.#kindsByVisit.set(visit, kinds);
    return kinds;
  }

  get view(): Client["view"] {
    const { centre } = this.session.registry;
    const view = this.session.visit?.reader.view;
    return view && centre && { x: centre.x, y: centre.y, radius: view.radius };
  }

  get about(): unknown {
    return this.session.visit?.welcome.about;
  }

  get tick(): number {
    return this.session.visit?.clock.tick ?? 0;
  }

  get tickRate(): number {
    return this.session.visit?.welcome.tickRate ?? 0;
  }

  get stats(): Client["stats"] {
    return { bytesPerSecond: this.#meter.bytesPerSecond, roundTripMs: this.session.visit?.clock.roundTripMs ?? 0 };
  }

  receive(bytes: Uint8Array, nowMs: number): void {
    if (!(bytes instanceof Uint8Array)) throw invalid("bytes", "a Uint8Array", bytes);
    this.#meter.add(bytes.length, requireNumber("nowMs", nowMs));
    this.session.receive(bytes, nowMs);
    this.session.events.flush();
  }

  update(nowMs: number): void {
    this.#meter.expire(requireNumber("nowMs", nowMs));
    this.session.update(nowMs);
  }

  chunks(): { x: number; y: number }[] {
    return this.session.visit?.ground.list("held").map(({ x, y }) => ({ x, y })) ?? [];
  }

  on(event: string, listener: (value: never) => void): () => void {
    return this.session.events.on(requireChoice("event", event, EVENTS), listener);
  }

  onMessage(type: string, listener: (value: never) => void): () => void {
    return this.session.events.on(`message ${type}`, listener);
  }

  send(type: string, value: unknown): void {
    const { sender } = this.session;
    const body = encodeGameMessage("replication.messages.toServer", this.#requireVisit().welcome.toServer, type, value);
    sender.send({ type: "message", seq: sender.nextSeq(), body });
  }

  control(id: number): void {
    const { sender } = this.session;
    sender.send({ type: "control", id: this.#requireOwned(id).id, seq: sender.nextSeq() });
  }

  travel(id: number, waypoints: readonly Waypoint[], options: ClientTravelOptions = {}): Promise<OrderEnd> {
    const { sender, orders } = this.session;
    const entity = this.#requireOwned(id);
    const { append = false, nearest = false, name, route } = requireObject("options", options);
    const command = {
      id,
      seq: sender.nextSeq(),
      waypoints: requireWaypoints("waypoints", waypoints),
      append: requireBoolean("append", append),
      nearest: requireBoolean("nearest", nearest),
      name: name === undefined ? name : requireText("name", name, LONGEST_LABEL),
      route: route === undefined ? route : requireText("route", route, LONGEST_LABEL),
    };
    if (waypoints.length > MAX_WAYPOINTS) return refuseTooMany(waypoints);
    sender.send({ type: "travel", ...command });
    return orders.add(command.seq, id, entity, command.waypoints.at(-1));
  }

  #makeMe({ figure: { entity } }: Avatar): DrawnEntity & Controls {
    // A `me` that the game has kept goes on working after a reconnection, which makes new entities and a new avatar.
    const { session } = this;
    const { id } = entity;
    const avatar = (): Avatar | undefined => (session.avatar?.figure.entity.id === id ? session.avatar : undefined);
    const me: Controls = {
      steer: (dx, dy) => {
        const input = inputFor(requireNumber("dx", dx), requireNumber("dy", dy));
        if (avatar()) (avatar() as Avatar).input = input;
      },
      travelTo: (to, options = {}) => {
        const waypoints = Array.isArray(to) ? requireWaypoints("to", to) : [requireWaypoint("to", to as Waypoint)];
        const nearest = requireBoolean("nearest", requireObject("options", options).nearest ?? false);
        const driven = avatar();
        return driven && waypoints.length > 0
          ? this.#click(driven, waypoints, nearest)
          : this.travel(id, waypoints, { nearest });
      },
      get route(): Waypoint[] {
        return avatar()?.route() ?? [];
      },
    };
    for (const name of Object.keys(entity) as (keyof DrawnEntity)[]) {
      Object.defineProperty(me, name, { enumerable: true, get: () => (this.entities.get(id) ?? entity)[name] });
    }
    return me as DrawnEntity & Controls;
  }

  #click(avatar: Avatar, waypoints: Waypoint[], nearest: boolean): Promise<OrderEnd> {
    const { sender, orders } = this.session;
    if (waypoints.length > MAX_WAYPOINTS) return refuseTooMany(waypoints);
    const { entity } = avatar.figure;
    const [goal] = waypoints;
    const known = this.#requireVisit().ground.has(cellOf(goal.x), cellOf(goal.y));
    const seq = sender.nextSeq();
    avatar.input = undefined;
    // The client cannot tell whether a named map is the one that it is on.
    const leg = goal.map === undefined ? avatar.setOut(seq, goal, known) : [];
    sender.send({ type: "click", seq, epoch: avatar.epoch, waypoints, nearest, leg });
    return orders.add(seq, entity.id, entity, waypoints.at(-1));
  }

  #requireVisit(): Visit {
    const { visit, closed } = this.session;
    if (visit && !closed) return visit;
    throw new WayfareError("not-connected", closed ? "The client is closed." : 'The client has had no "welcome" yet.');
  }

  #requireOwned(id: number): DrawnEntity {
    this.#requireVisit();
    const entity = this.owned.get(id);
    if (!entity) throw new WayfareError("not-owned", `The entity ${show(id)} is not one of client.owned.`);
    return entity;
  }
}

/** The other end of `zone.connect`. Give it the type of the zone's options to have fields and messages typed. */
export function createClient<Game extends GameTypes = GameTypes>(options: ClientOptions): Client<Game> {
  return new GameClient(options) as Client as unknown as Client<Game>;
}
