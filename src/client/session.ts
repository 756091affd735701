import type { ErrorCode } from "../base/error-codes.ts";
import { WayfareError } from "../base/errors.ts";
import { requireNumber } from "../base/validation.ts";
import { BitReader, malformed } from "../protocol/bits/bit-reader.ts";
import { MAX_OFFERED_CHUNKS, requireSize } from "../protocol/commands.ts";
import type { EventOf, FrameEvent } from "../protocol/events.ts";
import { MAX_FRAME_BYTES } from "../protocol/frame.ts";
import { type Notice, PROTOCOL_VERSION, readNotice, versionMismatch } from "../protocol/notices.ts";
import type { EndReason } from "../protocol/order-end.ts";
import { decodeGameMessage } from "../protocol/values/value-codec.ts";
import { readWelcome } from "../protocol/welcome.ts";
import { Avatar } from "./avatar.ts";
import type { DrawingOptions } from "./client-types.ts";
import { CommandSender } from "./command-sender.ts";
import { Emitter } from "./emitter.ts";
import { EntityRegistry } from "./entity-registry.ts";
import { PendingOrders } from "./pending-orders.ts";
import { Moment } from "./smoothed-entity.ts";
import { type Frame, Visit } from "./visit.ts";

const FIRST_PATIENCE_MS = 1000;
const LONGEST_PATIENCE_MS = 8000;

/** The notices that are the business of whoever holds the channel. Returns true for a "close" that it takes over. */
export type NoticeListener = (notice: Notice & { type: "close" | "token" }) => boolean;

function changeIn(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw malformed("a change is not JSON");
  }
}

/** A client's state, and how messages and time change it. */
export class Session {
  readonly events = new Emitter();
  readonly sender: CommandSender;
  readonly orders = new PendingOrders();
  readonly registry: EntityRegistry;
  visit: Visit | undefined;
  avatar: Avatar | undefined;
  closed = false;
  onNotice: NoticeListener = () => false;
  readonly #moment: Moment;
  #controls: number | undefined;
  #ack = 0;
  #drawnAtMs: number | undefined;
  /** Requests for a fresh frame: how many were made, when the last was, and how long to wait for its answer. */
  #asks = 0;
  #askedAtMs = -Infinity;
  #patienceMs = 0;

  constructor(send: (bytes: Uint8Array<ArrayBuffer>) => void, { snapDistance = 4, turnRate = 14 }: DrawingOptions) {
    this.sender = new CommandSender(send);
    this.#moment = new Moment({
      snapDistance: requireNumber("snapDistance", snapDistance, { min: 0, max: 32 }),
      turnRate: requireNumber("turnRate", turnRate, { above: 0, max: 1e6 }),
    });
    this.registry = new EntityRegistry(this.events, this.#moment);
  }

  /** The caller flushes the events. */
  receive(bytes: Uint8Array, nowMs: number): void {
    if (this.closed) return;
    try {
      this.#read(new BitReader(requireSize(bytes, MAX_FRAME_BYTES)), nowMs);
    } catch (error) {
      if (!(error instanceof WayfareError)) throw error;
      this.close(error);
      if (!this.events.isHeard("close")) throw error;
    }
    this.#ping(nowMs);
  }

  update(nowMs: number): void {
    const { avatar } = this;
    const moment = this.#moment;
    const clock = this.visit?.clock;
    const elapsedMs = Math.max(0, nowMs - (this.#drawnAtMs ?? nowMs));
    this.#drawnAtMs = nowMs;
    if (!clock || this.closed) return;
    clock.advance(nowMs, elapsedMs);
    moment.begin(elapsedMs / 1000);
    this.registry.draw(moment, clock.drawnTick, clock.jumped, avatar?.figure);
    avatar?.draw(moment);
    clock.jumped = false;
    this.#ping(nowMs);
  }

  close(error: WayfareError | undefined): void {
    if (this.closed) return;
    this.closed = true;
    this.orders.abandonAll(error ?? new WayfareError("closed", "The client was closed before the order ended."));
    this.events.post("close", error);
  }

  #ping(nowMs: number): void {
    const ping = this.closed ? undefined : this.visit?.clock.duePing(nowMs);
    if (ping !== undefined) this.sender.send({ type: "ping", ping });
  }

  #read(input: BitReader, nowMs: number): void {
    const notice = readNotice(input);
    if (notice?.type === "welcome") this.#begin(input, notice.version, nowMs);
    else if (notice) {
      input.finish();
      if (notice.type === "pong") this.visit?.clock.onPong(notice.ping, nowMs);
      else if (notice.type === "notebook") this.events.post("notebook", changeIn(notice.change));
      else if (!this.onNotice(notice) && notice.type === "close")
        this.close(new WayfareError(notice.code as ErrorCode, notice.message));
    } else {
      const frame = this.visit?.readFrame(input, this.#asks);
      if (frame) this.#take(this.visit as Visit, frame, nowMs);
      else if (this.visit?.lost !== false) this.#askForResync(nowMs);
    }
  }

  #begin(input: BitReader, version: number, nowMs: number): void {
    if (version !== PROTOCOL_VERSION) throw versionMismatch(PROTOCOL_VERSION, version);
    const visit = new Visit(readWelcome(input), this.visit);
    const frame = input.flag() ? visit.readFrame(input, this.#asks) : undefined;
    if (!frame?.fresh) throw malformed("a welcome does not go on with a fresh frame");
    this.registry.clear();
    this.orders.orphanAll("connection");
    this.visit = visit;
    this.events.post("welcome");
    this.#take(visit, frame, nowMs);
    this.sender.send({ type: "hello", version, tick: frame.tick });
    this.sender.send({ type: "holds", chunks: visit.ground.list("kept") });
  }

  #askForResync(nowMs: number): void {
    if (nowMs - this.#askedAtMs < this.#patienceMs) return;
    this.#patienceMs = Math.min(2 * this.#patienceMs || FIRST_PATIENCE_MS, LONGEST_PATIENCE_MS);
    this.#askedAtMs = nowMs;
    this.orders.orphanAll("frames");
    this.sender.send({
      type: "resync",
      ask: ++this.#asks,
      chunks: this.visit?.ground.list("held").slice(-MAX_OFFERED_CHUNKS) ?? [],
    });
  }

  #take(visit: Visit, { tick, fresh, events }: Frame, nowMs: number): void {
    const { registry } = this;
    visit.clock.onFrame(tick, nowMs);
    registry.follow(visit.reader.leads);
    if (fresh) {
      registry.owned.clear();
      this.#controls = undefined;
      this.#ack = 0;
      this.#patienceMs = 0;
    }
    for (const event of events) this.#hear(visit, event);
    if (this.avatar?.figure !== registry.figureOf(this.#controls)) this.avatar = undefined;
    registry.review(visit.reader.view, this.#controls, tick);
    this.orders.review(registry, this.#ack);
  }

  #hear(visit: Visit, event: FrameEvent): void {
    const { registry, orders, events } = this;
    if (event.type === "ack") this.#ack = event.seq;
    else if (event.type === "control") this.#controls = event.id;
    else if (event.type === "body") this.#hearBody(visit, event);
    else if (event.type === "owned") registry.setOwned(event.id, event.owned);
    else if (event.type === "secrets") registry.takeSecrets(event.id, event.body);
    else if (event.type === "journey") {
      const entity = registry.figureOf(event.id)?.entity;
      if (entity) entity.journey = event.journey && { ...event.journey, etaMs: event.journey.etaMs ?? null };
    } else if (event.type === "journeyEnd") {
      const end = { reason: event.reason as EndReason, at: event.at };
      orders.onJourneyEnd(event.id, end);
      events.post("journey-end", { id: event.id, ...end });
    } else if (event.type === "orderEnd") orders.end(event.seq, { reason: event.reason as EndReason, at: event.at });
    else if (event.type === "refused")
      orders.refuse(event.seq, new WayfareError(event.code as ErrorCode, event.message));
    else if (event.type === "message") {
      const { name, value } = decodeGameMessage(visit.welcome.toClient, event.body);
      events.post(`message ${name}`, value);
    } else events.post("chunk", visit.ground.apply(event));
  }

  #hearBody({ clock }: Visit, body: EventOf<"body">): void {
    const figure = this.registry.figureOf(this.#controls);
    const { avatar } = this;
    if (!(body.speed >= 0)) throw malformed("a speed is negative");
    if (figure && figure === avatar?.figure) avatar.hear(body, this.#ack);
    else if (figure) {
      // Keys that are held down stay so across a change of body or zone.
      this.avatar = new Avatar(figure, body, clock, this.sender);
      this.avatar.input = avatar?.input;
    }
  }
}
