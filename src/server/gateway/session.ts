import { WayfareError } from "../../base/errors.ts";
import { type CommandOf, commandTypeOf, decodeCommand, isCarried } from "../../protocol/commands.ts";
import { encodeNotice } from "../../protocol/notices.ts";
import {
  type AccountEvent,
  bannedBy,
  type Dismissal,
  type FrameBatch,
  type GameMessage,
  NOT_HERE,
  type SeatInput,
  type SeatOutput,
  SIGNED_OUT,
  subjects,
  TAKEN_OVER,
  type Visitor,
} from "../cluster/messages.ts";
import type { Platform } from "../cluster/platform.ts";
import { type Asker, isRefusal, PATIENCE_MS } from "../cluster/requests.ts";
import type { OnlinePlayer } from "../game/operations.ts";
import { entranceOf, zoneNameOf } from "../game/units.ts";
import { pause } from "../platform/clock.ts";
import type { Unit } from "../store/store.ts";
import { CarriedCommands } from "./carried-commands.ts";
import type { FeedSeat } from "./feed.ts";
import type { TokenBucket } from "./limits.ts";
import type { Seat } from "./seat.ts";
import type { ClientTransport, TransportListener } from "./transport.ts";

/** A player who is in keeps the socket this long while the zone is away, which outlasts a failover. */
const RETURN_MS = 60_000;
/** A zone speaks to each seat at least once in two pulses. */
const SILENCE_MS = 3000;
const LOOK_AGAIN_MS = 50;
const STORE_RETRY_MS = 500;
/** Past so many inputs or messages that wait for a silent zone, more are dropped. */
const MAX_WAITING = 2048;
/** Refusals that a later attempt may get past. */
const PASSING = [NOT_HERE, "unavailable"];

/** What a session needs of the gateway that holds it. `Sessions` says what each member does. */
export interface SessionHost {
  readonly name: string;
  readonly platform: Platform;
  readonly asker: Asker;
  readonly ordersPerSecond: number;
  readonly storesOrders: boolean;
  readonly holding: Set<Session>;
  seatIn(zone: Unit, session: Session): Seat;
  say(seat: Seat, said: SeatInput["said"]): void;
  vacate(seat: Seat): void;
  giveUp(seat: Seat): void;
  remove(session: Session): void;
}

/** One login, from its socket's opening to its close, through every zone that its character visits. */
export class Session implements TransportListener, FeedSeat {
  seat: Seat | undefined;
  readonly transport: ClientTransport;
  private readonly sessions: SessionHost;
  private readonly visitor: Visitor;
  private readonly orders: TokenBucket;
  private readonly unsubscribe: () => void;
  /** Its place among the account's logins, or 0 until the store has said. */
  private number = 0;
  /** The last that let it in. */
  private zone: Unit | undefined;
  private readonly sinceMs: number;
  private mail: GameMessage[] = [];
  private readonly carried = new CarriedCommands();
  private entering = false;
  private ended = false;

  constructor(sessions: SessionHost, visitor: Visitor, transport: ClientTransport, orders: TokenBucket) {
    const { bus, clock } = sessions.platform;
    this.sessions = sessions;
    this.visitor = visitor;
    this.transport = transport;
    this.sinceMs = clock.nowMs();
    this.orders = orders;
    this.unsubscribe = bus.subscribe(subjects.account(visitor.account), (heard) => {
      const event = heard as AccountEvent;
      if (event.type === "message") this.deliver(event);
      else if (event.type === "notice") transport.send(event.notice);
      else if (event.type === "dismiss" && this.number > 0 && event.session > this.number)
        this.dismiss(event.dismissal);
      else if (event.type === "login" && this.number > 0 && event.session > this.number) this.takenOver();
    });
    void this.enter(PATIENCE_MS);
  }

  /** Undefined until it first gets in. */
  get player(): OnlinePlayer | undefined {
    const { visitor, zone, seat, sinceMs } = this;
    const { account, claims = {} } = visitor;
    return zone === undefined ? zone : { account, ...zoneNameOf(seat?.zone ?? zone), claims, sinceMs };
  }

  receive(bytes: Uint8Array): void {
    if (this.ended) return;
    try {
      // The zone decodes the rest, and closes the connection if that is malformed.
      const type = commandTypeOf(bytes);
      const nowMs = this.sessions.platform.clock.nowMs();
      // Answered here, so that the round trip holds no wait for a tick, and a client waits for a zone that is away.
      if (type === "ping") {
        const { ping } = decodeCommand(bytes) as CommandOf<"ping">;
        this.transport.send(encodeNotice({ type: "pong", ping }));
      } else if ((type === "click" || type === "travel") && !this.orders.spend(nowMs)) {
        const message = `The client gave more than ${this.sessions.ordersPerSecond} orders a second.`;
        this.dismiss({ code: "too-many-orders", message, retry: true });
      } else {
        if (type === "hello") this.carried.noteHello();
        const { seat } = this;
        // A copy, because a socket's bytes are a view of a larger buffer, all of which would cross to a worker.
        const command = new Uint8Array(bytes);
        if (seat && !seat.heldBack) this.say(seat, command);
        else if (isCarried(type)) this.carried.add(command);
      }
    } catch (error) {
      if (!(error instanceof WayfareError)) throw error;
      this.dismiss({ code: error.code, message: error.message, retry: false });
    }
  }

  leave(): void {
    if (this.ended) return;
    this.ended = true;
    this.unsubscribe();
    this.sessions.remove(this);
  }

  deliver({ name, value }: GameMessage): void {
    const { seat } = this;
    if (seat && !seat.heldBack && seat.waiting < MAX_WAITING) this.sessions.say(seat, { name, value });
    else if (this.mail.length < MAX_WAITING) this.mail.push({ name, value });
  }

  hear(seat: Seat, batch: FrameBatch, output: SeatOutput, hasFrame: boolean): void {
    const order = seat.take(batch, output, hasFrame, this.sessions.platform.clock.nowMs());
    if (order === "repeat") return;
    const { framed, notice, end } = output;
    if (order === "next" && framed) this.onFrameDue();
    else if (order === "next" && notice && seat.heldBack) seat.heldBack.push(notice);
    else if (order === "next" && notice) this.transport.send(notice);
    if (seat.isHolding) this.release(seat);
    if (output.undone && batch.epoch === seat.epoch)
      for (const command of seat.undone(output.undone)) this.carried.add(command);
    if (output.mail && !seat.heldBack) this.mail = [...output.mail.slice(0, MAX_WAITING), ...this.mail];
    if (end === "closed") this.dismiss(undefined);
    else if (typeof end === "object") this.dismiss(end);
    else if (end === "moved" || order === "gap") this.reenter(batch.isLast ? seat.zone : undefined);
  }

  onFrameDue(): void {
    const { seat, transport } = this;
    if (!seat || seat.epoch !== seat.feed.epoch) return;
    const frame = seat.feed.frameFor(seat.number, transport.backlog());
    if (frame && seat.heldBack) seat.heldBack.push(frame);
    else if (frame && seat.isHolding) seat.hold(frame);
    else if (frame) transport.send(frame);
  }

  onBreak(): void {
    this.reenter();
  }

  /** Sends the frames whose orders are stored now. */
  release(seat: Seat): void {
    for (let frame = seat.release(); frame; frame = seat.release()) this.transport.send(frame);
    if (seat.isHolding) this.sessions.holding.add(this);
    else this.sessions.holding.delete(this);
  }

  /** `epoch` is that of the zone's newest run that is known of. */
  checkSeat(seat: Seat, epoch: number, nowMs: number): void {
    const isOver = nowMs - seat.heardAtMs > SILENCE_MS || (seat.epoch > 0 && epoch > seat.epoch);
    // While the store takes no writes, frames would pile up without end. A welcome will do in their place.
    if (!seat.heldBack && (isOver || seat.heldMs(nowMs) > PATIENCE_MS)) this.reenter();
  }

  private say(seat: Seat, command: Uint8Array): void {
    if (seat.waiting < MAX_WAITING) this.sessions.say(seat, command);
  }

  /** The character stays in the world for the newer login, so the zone is not told that this one left. */
  private takenOver(): void {
    this.unseat();
    this.dismiss(TAKEN_OVER);
  }

  /** For when a zone knows of a later session, which may be the one that a ban took. */
  private async giveWay(): Promise<void> {
    const standing = await this.sessions.platform.store.readStanding(this.visitor.account).catch(() => undefined);
    if (!this.ended) this.dismiss(standing?.ban ? bannedBy(standing.ban) : TAKEN_OVER);
  }

  private dismiss(dismissal: Dismissal | undefined): void {
    this.transport.close(dismissal);
    this.leave();
  }

  private unseat(): void {
    if (!this.seat) return;
    this.mail = [...this.seat.undelivered, ...this.mail];
    this.sessions.vacate(this.seat);
    this.sessions.holding.delete(this);
    this.seat = undefined;
  }

  /** `likely` is the zone to try before the store is asked. A zone checks for itself whom it may let in. */
  private reenter(likely?: Unit): void {
    this.unseat();
    if (!this.entering) void this.enter(RETURN_MS, likely);
  }

  private async enter(limitMs: number, likely?: Unit): Promise<void> {
    const { clock, log } = this.sessions.platform;
    const deadlineMs = clock.nowMs() + limitMs;
    const cancel = clock.after(limitMs, () => {
      const message = `The world did not let this player in within ${limitMs / 1000} s.`;
      if (!this.ended) this.dismiss({ code: "unavailable", message, retry: true });
    });
    this.entering = true;
    for (let known = likely; !this.ended && !this.seat; known = undefined) {
      try {
        const withinMs = deadlineMs - clock.nowMs();
        await (known === undefined ? this.tryToEnter(withinMs) : this.askToEnter(known, withinMs));
      } catch (error) {
        this.unseat();
        const code = isRefusal(error) ? error.code : undefined;
        if (code === undefined) log.failure("the store", error);
        else if (code === TAKEN_OVER.code) await this.giveWay();
        else if (!PASSING.includes(code) && !this.ended)
          this.dismiss({ code, message: (error as Error).message, retry: true });
        await pause(clock, code === undefined ? STORE_RETRY_MS : LOOK_AGAIN_MS);
      }
    }
    this.entering = false;
    cancel();
  }

  private async tryToEnter(withinMs: number): Promise<void> {
    const { sessions, visitor } = this;
    const { store, bus, clock, world } = sessions.platform;
    if (this.number === 0) {
      this.number = await store.beginSession(visitor.account);
      bus.publish(subjects.account(visitor.account), { type: "login", session: this.number } satisfies AccountEvent);
    }
    const { character, ban, deleting, tokensFromMs = 0 } = await store.readAccount(visitor.account);
    if (this.ended) return;
    if (ban) return this.dismiss(bannedBy(ban));
    if (tokensFromMs > (visitor.tokensFromMs ?? Infinity)) return this.dismiss(SIGNED_OUT);
    if (deleting) return pause(clock, STORE_RETRY_MS);
    return this.askToEnter(character?.zone ?? entranceOf(world, visitor.account), withinMs);
  }

  private async askToEnter(zone: Unit, withinMs: number): Promise<void> {
    const { sessions, visitor } = this;
    const { clock } = sessions.platform;
    const seat = sessions.seatIn(zone, this);
    this.seat = seat;
    const mail = [...this.mail];
    const about = { session: this.number, mail, greeted: this.carried.greeted, storesOrders: sessions.storesOrders };
    const entry = { ...visitor, gateway: sessions.name, seat: seat.number, feed: seat.feed.id, ...about };
    const dialect = await sessions.asker.ask(
      seat.zone,
      { type: "enter", ...entry },
      { withinMs: Math.min(withinMs, PATIENCE_MS) },
    );
    if (this.seat !== seat) return;
    if (this.ended) return sessions.giveUp(seat);
    this.zone = seat.zone;
    const { heldBack = [] } = seat;
    seat.heldBack = undefined;
    seat.heardAtMs = clock.nowMs();
    for (const command of this.carried.admit({ zone: seat.zone, dialect })) this.say(seat, command);
    for (const bytes of heldBack) this.transport.send(bytes);
    for (const message of this.mail.splice(0).slice(mail.length)) this.deliver(message);
  }
}
