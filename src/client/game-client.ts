import { show, WayfareError } from "../base/errors.ts";
import type { Waypoint } from "../base/point.ts";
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
import { tileOf } from "../protocol/view.ts";
import { ClientState } from "./client-state.ts";
import type { Client, ClientKind, ClientOptions, ClientTravelOptions, Controls, DrawnEntity } from "./client-types.ts";
import type { DrivenEntity } from "./driven-entity.ts";
import type { FrameStream } from "./frame-stream.ts";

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

const WINDOW_MS = 2000;

/** Bytes a second over the last two seconds. */
class ByteMeter {
  readonly #arrivals: { atMs: number; bytes: number }[] = [];
  #total = 0;

  get bytesPerSecond(): number {
    return (this.#total * 1000) / WINDOW_MS;
  }

  add(bytes: number, nowMs: number): void {
    this.#arrivals.push({ atMs: nowMs, bytes });
    this.#total += bytes;
    this.expire(nowMs);
  }

  expire(nowMs: number): void {
    while (this.#arrivals[0]?.atMs <= nowMs - WINDOW_MS) this.#total -= this.#arrivals.shift()?.bytes ?? 0;
  }
}

/** The public face of a session: it checks what the game passes in. */
export class GameClient implements Client {
  readonly state: ClientState;
  readonly #meter = new ByteMeter();
  readonly #kindsByStream = new WeakMap<FrameStream, ReadonlyMap<string, ClientKind>>();
  #me: { driven: DrivenEntity; me: DrawnEntity & Controls } | undefined;

  constructor(options: ClientOptions) {
    requireFunction("send", requireObject("options", options).send);
    this.state = new ClientState((bytes) => options.send(bytes), options);
  }

  get entities(): ReadonlyMap<number, DrawnEntity> {
    return this.state.registry.shown;
  }

  get owned(): ReadonlyMap<number, DrawnEntity> {
    return this.state.registry.owned;
  }

  get me(): (DrawnEntity & Controls) | undefined {
    const { driven } = this.state;
    if (driven !== this.#me?.driven) this.#me = driven && { driven, me: this.#makeMe(driven) };
    return this.#me?.me;
  }

  get terrain(): Client["terrain"] {
    return this.state.stream?.ground;
  }

  get kinds(): ReadonlyMap<string, ClientKind> {
    const { stream } = this.state;
    if (!stream) return new Map();
    const describe = ({
      description: { name, speed, maxSpeed },
      mover: { radius, height },
    }: FrameStream["kinds"][number]) => [name, { name, radius, height, speed, maxSpeed }] as const;
    const kinds = this.#kindsByStream.get(stream) ?? new Map(stream.kinds.map(describe));
    this.#kindsByStream.set(stream, kinds);
    return kinds;
  }

  get view(): Client["view"] {
    const { centre } = this.state.registry;
    const view = this.state.stream?.reader.view;
    return view && centre && { x: centre.x, y: centre.y, radius: view.radius };
  }

  get about(): unknown {
    return this.state.stream?.welcome.about;
  }

  get tick(): number {
    return this.state.stream?.clock.tick ?? 0;
  }

  get tickRate(): number {
    return this.state.stream?.welcome.tickRate ?? 0;
  }

  get stats(): Client["stats"] {
    return { bytesPerSecond: this.#meter.bytesPerSecond, roundTripMs: this.state.stream?.clock.roundTripMs ?? 0 };
  }

  receive(bytes: Uint8Array, nowMs: number): void {
    if (!(bytes instanceof Uint8Array)) throw invalid("bytes", "a Uint8Array", bytes);
    this.#meter.add(bytes.length, requireNumber("nowMs", nowMs));
    this.state.receive(bytes, nowMs);
    this.state.events.flush();
  }

  update(nowMs: number): void {
    this.#meter.expire(requireNumber("nowMs", nowMs));
    this.state.update(nowMs);
  }

  chunks(): { x: number; y: number }[] {
    return this.state.stream?.ground.list("held").map(({ x, y }) => ({ x, y })) ?? [];
  }

  on(event: string, listener: (value: never) => void): () => void {
    return this.state.events.on(requireChoice("event", event, EVENTS), listener);
  }

  onMessage(type: string, listener: (value: never) => void): () => void {
    return this.state.events.on(`message ${type}`, listener);
  }

  send(type: string, value: unknown): void {
    const { sender } = this.state;
    const body = encodeGameMessage(
      "replication.messages.toServer",
      this.#requireStream().welcome.toServer,
      type,
      value,
    );
    sender.send({ type: "message", seq: sender.nextSeq(), body, seen: this.state.seen });
  }

  control(id: number): void {
    const { sender } = this.state;
    sender.send({ type: "control", id: this.#requireOwned(id).id, seq: sender.nextSeq() });
  }

  travel(id: number, waypoints: readonly Waypoint[], options: ClientTravelOptions = {}): Promise<OrderEnd> {
    const { sender, orders } = this.state;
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

  #makeMe({ smoothed: { entity } }: DrivenEntity): DrawnEntity & Controls {
    // A `me` that the game has kept goes on working after a reconnection, which makes new entities and a new prediction.
    const { state } = this;
    const { id } = entity;
    const driven = (): DrivenEntity | undefined => (state.driven?.smoothed.entity.id === id ? state.driven : undefined);
    const me: Controls = {
      steer: (dx, dy) => {
        const input = inputFor(requireNumber("dx", dx), requireNumber("dy", dy));
        if (driven()) (driven() as DrivenEntity).input = input;
      },
      jump: () => driven()?.jump(),
      travelTo: (to, options = {}) => {
        const waypoints = Array.isArray(to) ? requireWaypoints("to", to) : [requireWaypoint("to", to as Waypoint)];
        const nearest = requireBoolean("nearest", requireObject("options", options).nearest ?? false);
        const current = driven();
        return current && waypoints.length > 0
          ? this.#click(current, waypoints, nearest)
          : this.travel(id, waypoints, { nearest });
      },
      get route(): Waypoint[] {
        return driven()?.route() ?? [];
      },
    };
    for (const name of Object.keys(entity) as (keyof DrawnEntity)[]) {
      Object.defineProperty(me, name, { enumerable: true, get: () => (this.entities.get(id) ?? entity)[name] });
    }
    return me as DrawnEntity & Controls;
  }

  #click(driven: DrivenEntity, waypoints: Waypoint[], nearest: boolean): Promise<OrderEnd> {
    const { sender, orders } = this.state;
    if (waypoints.length > MAX_WAYPOINTS) return refuseTooMany(waypoints);
    const { entity } = driven.smoothed;
    const [goal] = waypoints;
    const known = this.#requireStream().ground.has(tileOf(goal.x), tileOf(goal.y));
    const seq = sender.nextSeq();
    driven.letGo();
    // The client cannot tell whether a named map is the one that it is on.
    const leg = goal.map === undefined ? driven.setOut(seq, goal, known) : [];
    sender.send({ type: "click", seq, epoch: driven.body.epoch, waypoints, nearest, leg });
    return orders.add(seq, entity.id, entity, waypoints.at(-1));
  }

  #requireStream(): FrameStream {
    const { stream, closed } = this.state;
    if (stream && !closed) return stream;
    throw new WayfareError("not-connected", closed ? "The client is closed." : 'The client has had no "welcome" yet.');
  }

  #requireOwned(id: number): DrawnEntity {
    this.#requireStream();
    const entity = this.owned.get(id);
    if (!entity) throw new WayfareError("not-owned", `The entity ${show(id)} is not one of client.owned.`);
    return entity;
  }
}

/** The other end of `zone.connect`. Give it the type of the zone's options to have fields and messages typed. */
export function createClient<Game extends GameTypes = GameTypes>(options: ClientOptions): Client<Game> {
  return new GameClient(options) as Client as unknown as Client<Game>;
}
