import type { ErrorCode } from "../base/error-codes.ts";
import { WayfareError } from "../base/errors.ts";
import { requireNumber } from "../base/validation.ts";
import { BitReader, malformed } from "../protocol/bits/bit-reader.ts";
import { SNAP_DISTANCE } from "../protocol/blend.ts";
import { MAX_OFFERED_CHUNKS, requireSize, SEEN_FRAMES, type Seen } from "../protocol/commands.ts";
import type { EventOf, FrameEvent } from "../protocol/events.ts";
import { MAX_FRAME_BYTES } from "../protocol/frame.ts";
import { type Notice, PROTOCOL_VERSION, readNotice, versionMismatch } from "../protocol/notices.ts";
import type { EndReason } from "../protocol/order-end.ts";
import { TICK_BEATS } from "../protocol/predictor.ts";
import { decodeGameMessage } from "../protocol/values/value-codec.ts";
import { readWelcome } from "../protocol/welcome.ts";
import type { DrawingOptions } from "./client-types.ts";
import { CommandSender } from "./command-sender.ts";
import { DrivenEntity } from "./driven-entity.ts";
import { Emitter } from "./emitter.ts";
import { EntityRegistry } from "./entity-registry.ts";
import { type Frame, FrameStream } from "./frame-stream.ts";
import { PendingOrders } from "./pending-orders.ts";
import { readDeck } from "./received-terrain.ts";
import { DrawStep } from "./smoothed-entity.ts";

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
export class ClientState {
  readonly events = new Emitter();
  readonly sender: CommandSender;
  readonly orders = new PendingOrders();
  readonly registry: EntityRegistry;
  stream: FrameStream | undefined;
  driven: DrivenEntity | undefined;
  closed = false;
  onNotice: NoticeListener = () => false;
  /** What the last drawing showed, for the zone to judge a shot by. */
  seen: Seen | undefined;
  /** The beats of the last frames, and of the drawings just before them. */
  #frames: { made: number; shown: number }[] = [];
  #deck: ReturnType<typeof readDeck> | undefined;
  readonly #step: DrawStep;
  #controls: number | undefined;
  #ack = 0;
  #drawnAtMs: number | undefined;
  /** Requests for a fresh frame: how many were made, when the last was, and how long to wait for its answer. */
  #asks = 0;
  #askedAtMs = -Infinity;
  #patienceMs = 0;

  constructor(
    send: (bytes: Uint8Array<ArrayBuffer>) => void,
    { snapDistance = SNAP_DISTANCE, turnRate = 14 }: DrawingOptions,
  ) {
    this.sender = new CommandSender(send);
    this.#step = new DrawStep({
      snapDistance: requireNumber("snapDistance", snapDistance, { min: 0, max: 32 }),
      turnRate: requireNumber("turnRate", turnRate, { above: 0, max: 1e6 }),
    });
    this.registry = new EntityRegistry(this.events, this.#step);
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
    const { driven } = this;
    const step = this.#step;
    const clock = this.stream?.clock;
    const elapsedMs = Math.max(0, nowMs - (this.#drawnAtMs ?? nowMs));
    this.#drawnAtMs = nowMs;
    if (!clock || this.closed) return;
    clock.advance(nowMs, elapsedMs);
    step.begin(elapsedMs / 1000);
    // Riders are drawn on their ships, so ships come first.
    if (driven?.smoothed.track.hull) driven.draw(step);
    this.registry.draw(step, clock.drawnTick, clock.jumped, driven?.smoothed);
    if (!driven?.smoothed.track.hull) driven?.draw(step);
    const beat = Math.round(clock.drawnTick * TICK_BEATS);
    this.seen = { beat, frames: this.#frames.map(({ made, shown }) => ({ age: beat - made, shown: beat - shown })) };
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
    const ping = this.closed ? undefined : this.stream?.clock.duePing(nowMs);
    if (ping !== undefined) this.sender.send({ type: "ping", ping });
  }

  #read(input: BitReader, nowMs: number): void {
    const notice = readNotice(input);
    if (notice?.type === "welcome") this.#begin(input, notice.version, nowMs);
    else if (notice) {
      input.finish();
      if (notice.type === "pong") this.stream?.clock.onPong(notice.ping, nowMs);
      else if (notice.type === "journeyEnd") this.orders.onNotice(notice);
      else if (notice.type === "notebook") this.events.post("notebook", changeIn(notice.change));
      else if (!this.onNotice(notice) && notice.type === "close")
        this.close(new WayfareError(notice.code as ErrorCode, notice.message));
    } else {
      const frame = this.stream?.readFrame(input, this.#asks);
      if (frame) this.#take(this.stream as FrameStream, frame, nowMs);
      else if (this.stream?.lost !== false) this.#askForResync(nowMs);
    }
  }

  #begin(input: BitReader, version: number, nowMs: number): void {
    if (version !== PROTOCOL_VERSION) throw versionMismatch(PROTOCOL_VERSION, version);
    const stream = new FrameStream(readWelcome(input), this.stream);
    const frame = input.flag() ? stream.readFrame(input, this.#asks) : undefined;
    if (!frame?.fresh) throw malformed("a welcome does not go on with a fresh frame");
    this.registry.clear();
    [this.seen, this.#frames] = [undefined, []];
    this.orders.orphanAll("zone", nowMs);
    this.stream = stream;
    this.events.post("welcome");
    this.#take(stream, frame, nowMs);
    this.sender.send({ type: "hello", version, tick: frame.tick });
    this.sender.send({ type: "holds", chunks: stream.ground.list("kept") });
  }

  #askForResync(nowMs: number): void {
    if (nowMs - this.#askedAtMs < this.#patienceMs) return;
    this.#patienceMs = Math.min(2 * this.#patienceMs || FIRST_PATIENCE_MS, LONGEST_PATIENCE_MS);
    this.#askedAtMs = nowMs;
    this.orders.orphanAll("frames");
    this.sender.send({
      type: "resync",
      ask: ++this.#asks,
      chunks: this.stream?.ground.list("held").slice(-MAX_OFFERED_CHUNKS) ?? [],
    });
  }

  #take(stream: FrameStream, { tick, fresh, events }: Frame, nowMs: number): void {
    const { registry } = this;
    stream.clock.onFrame(tick, nowMs);
    const made = tick * TICK_BEATS;
    this.#frames = [...this.#frames, { made, shown: this.seen?.beat ?? made }].slice(-SEEN_FRAMES);
    registry.follow(stream.reader.tracks);
    if (fresh) {
      registry.owned.clear();
      this.#controls = undefined;
      this.#ack = 0;
      this.#patienceMs = 0;
    }
    for (const event of events) this.#hear(stream, event, tick);
    if (this.driven?.smoothed !== registry.smoothedOf(this.#controls)) this.driven = undefined;
    registry.review(stream.reader.view, this.#controls, tick);
    this.orders.review(registry, this.#ack, nowMs);
  }

  #hear(stream: FrameStream, event: FrameEvent, tick: number): void {
    const { registry, orders, events } = this;
    if (event.type === "ack") this.#ack = event.seq;
    else if (event.type === "control") this.#controls = event.id;
    else if (event.type === "body") this.#hearBody(stream, event, tick);
    else if (event.type === "probe") this.sender.send({ type: "echo", probe: event.probe });
    else if (event.type === "deck") this.#deck = readDeck(event);
    else if (event.type === "owned") registry.setOwned(event.id, event.owned);
    else if (event.type === "secrets") registry.takeSecrets(event.id, event.body);
    else if (event.type === "journey") {
      const entity = registry.smoothedOf(event.id)?.entity;
      if (entity) entity.journey = event.journey && { ...event.journey, etaMs: event.journey.etaMs ?? null };
    } else if (event.type === "journeyEnd") {
      const end = { reason: event.reason as EndReason, at: event.at };
      orders.onJourneyEnd(event.id, end);
      events.post("journey-end", { id: event.id, ...end });
    } else if (event.type === "orderEnd") orders.end(event.seq, { reason: event.reason as EndReason, at: event.at });
    else if (event.type === "refused")
      orders.refuse(event.seq, new WayfareError(event.code as ErrorCode, event.message));
    else if (event.type === "message") {
      const { name, value } = decodeGameMessage(stream.welcome.toClient, event.body);
      events.post(`message ${name}`, value);
    } else events.post("chunk", stream.ground.apply(event));
  }

  #hearBody({ clock }: FrameStream, body: EventOf<"body">, tick: number): void {
    const smoothed = this.registry.smoothedOf(this.#controls);
    const { driven } = this;
    for (const { stride } of [body, ...body.strides]) if (stride < 0) throw malformed("a stride is negative");
    if (!smoothed) return;
    if (smoothed !== driven?.smoothed) {
      this.driven = new DrivenEntity(smoothed, body, clock, this.sender, this.registry);
      // Keys that are held down stay so across a change of body or zone.
      this.driven.input = driven?.input;
    }
    this.driven?.hear(body, this.#ack, tick, this.#deck);
  }
}
