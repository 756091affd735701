import type { Directory, RunNews } from "../cluster/directory.ts";
import {
  type FrameBatch,
  type GameMessage,
  type GatewayNews,
  type SeatInput,
  type StoredTick,
  subjects,
  type Visitor,
} from "../cluster/messages.ts";
import type { Platform } from "../cluster/platform.ts";
import type { Asker } from "../cluster/requests.ts";
import type { OnlinePlayer } from "../game/operations.ts";
import { repeat } from "../platform/clock.ts";
import type { Unit } from "../store/store.ts";
import { Feed } from "./feed.ts";
import { Intake } from "./intake.ts";
import { TokenBucket } from "./limits.ts";
import { Seat } from "./seat.ts";
import { Session, type SessionHost } from "./session.ts";
import type { ClientTransport, TransportListener } from "./transport.ts";

const PULSE_MS = 500;
/** A pulse for many seats goes in parts, so that no one tick of their zone has to answer them all. */
const PULSE_PARTS = 10;
const LEAST_PART = 128;
/** Inputs wait this long for others that are bound for the same zone. */
const GATHER_MS = 2;

/** All of a gateway's sessions, and their traffic with zones, which goes in one message a zone. */
export class Sessions implements SessionHost {
  readonly name: string;
  readonly platform: Platform;
  readonly asker: Asker;
  readonly ordersPerSecond: number;
  /** Whether a client hears of an order only once it is stored. */
  readonly storesOrders: boolean;
  /** Those with frames that wait for the store. */
  readonly holding = new Set<Session>();
  readonly intake: Intake<FrameBatch>;
  private readonly directory: Directory;
  private readonly all = new Set<Session>();
  private readonly bySeat = new Map<number, Session>();
  private readonly outgoing = new Map<Unit, GatewayNews>();
  /** Those that have seats, by id, and the one for each zone that new seats join. */
  private readonly feeds = new Map<number, Feed>();
  private readonly feedOf = new Map<Unit, Feed>();
  private readonly stops: (() => void)[];
  private cancelFlush: (() => void) | undefined;
  /** The seats that this pulse has yet to vouch for. */
  private unvouched: number[] = [];
  private cancelPart: (() => void) | undefined;
  private seats = 0;

  constructor(platform: Platform, asker: Asker, directory: Directory, ordersPerSecond: number, storesOrders: boolean) {
    const { bus, clock } = platform;
    this.name = asker.name;
    this.platform = platform;
    this.asker = asker;
    this.directory = directory;
    this.ordersPerSecond = ordersPerSecond;
    this.storesOrders = storesOrders;
    const isReadyFor = ({ bulletins }: FrameBatch): boolean =>
      !bulletins.some(({ feed }) => this.feeds.get(feed)?.isSending);
    this.intake = new Intake({ isReadyFor, take: (batch) => this.hear(batch) }, clock, platform.log);
    this.stops = [
      bus.subscribe(subjects.stored(this.name), (stored) => this.release(stored as StoredTick)),
      bus.subscribe(subjects.frames(this.name), (batch) => this.intake.add(batch as FrameBatch)),
      () => this.intake.close(),
      bus.subscribe(subjects.everyone, (message) => {
        for (const session of this.all) session.deliver(message as GameMessage);
      }),
      repeat(clock, PULSE_MS, () => this.pulse()),
      () => this.cancelPart?.(),
    ];
  }

  get players(): OnlinePlayer[] {
    return [...this.all].flatMap(({ player }) => player ?? []);
  }

  /** `orders` is what the account has left from its earlier sessions. */
  join(
    visitor: Visitor,
    transport: ClientTransport,
    orders = new TokenBucket(this.ordersPerSecond, this.platform.clock.nowMs()),
  ): TransportListener {
    const session = new Session(this, visitor, transport, orders);
    this.all.add(session);
    return session;
  }

  /** Ends every session, and tells the zones. */
  close(): void {
    for (const session of this.all) session.leave();
    this.flush();
    for (const stop of this.stops) stop();
  }

  seatIn(zone: Unit, session: Session): Seat {
    const { clock } = this.platform;
    const number = ++this.seats;
    const current = this.feedOf.get(zone);
    const feed = current && !current.broken ? current : new Feed(number, zone, clock);
    const seat = new Seat(number, feed, clock.nowMs());
    this.feeds.set(feed.id, feed);
    this.feedOf.set(zone, feed);
    feed.add(number, session);
    this.bySeat.set(seat.number, session);
    return seat;
  }

  say(seat: Seat, said: SeatInput["said"]): void {
    this.newsFor(seat.zone).inputs.push(seat.say(said, this.platform.clock.nowMs()));
  }

  /** Stops listening to a seat. Its zone gives it up when the session enters again, or else after a while. */
  vacate({ number, feed }: Seat): void {
    this.bySeat.delete(number);
    feed.remove(number);
    if (!feed.isEmpty) return;
    this.feeds.delete(feed.id);
    if (this.feedOf.get(feed.zone) === feed) this.feedOf.delete(feed.zone);
  }

  /** Logs the seat's player out. */
  giveUp(seat: Seat): void {
    this.vacate(seat);
    this.newsFor(seat.zone).left.push(seat.number);
  }

  remove(session: Session): void {
    this.all.delete(session);
    this.holding.delete(session);
    if (session.seat) this.giveUp(session.seat);
  }

  /** So that those whose zones have moved need not wait for the next pulse. */
  checkSeats(news: RunNews): void {
    const nowMs = this.platform.clock.nowMs();
    for (const session of [...this.bySeat.values()]) {
      const seat = session.seat as Seat;
      if (news.has(seat.zone)) session.checkSeat(seat, news.get(seat.zone) as number, nowMs);
    }
  }

  private hear(batch: FrameBatch): void {
    const feeds = new Set<Feed>();
    const framed = new Set<Feed>();
    for (const bulletin of batch.bulletins) {
      const feed = this.feeds.get(bulletin.feed);
      if (feed) feeds.add(feed);
      if (feed?.read(bulletin, batch.epoch, this.intake.viewShare)) framed.add(feed);
    }
    for (const output of batch.outputs) {
      const session = this.bySeat.get(output.seat);
      if (session?.seat) session.hear(session.seat, batch, output, framed.has(session.seat.feed));
    }
    for (const feed of feeds) feed.serve();
  }

  private release({ unit, epoch, stored }: StoredTick): void {
    for (const session of this.holding) {
      const { seat } = session;
      if (seat?.zone !== unit || seat.epoch !== epoch) continue;
      seat.noteStored(stored);
      session.release(seat);
    }
  }

  private pulse(): void {
    this.vouch(Infinity);
    this.unvouched = [...this.bySeat.keys()];
    this.vouch(Math.max(LEAST_PART, Math.ceil(this.unvouched.length / PULSE_PARTS)));
  }

  /** For so many seats now, and for the rest in parts of the same size. */
  private vouch(count: number): void {
    const { clock } = this.platform;
    const nowMs = clock.nowMs();
    this.cancelPart?.();
    for (const number of this.unvouched.splice(0, count)) {
      const session = this.bySeat.get(number);
      if (!session?.seat) continue;
      const { seat } = session;
      const news = this.newsFor(seat.zone);
      news.pulses.push([number, session.transport.backlog()]);
      for (const input of seat.overdue(nowMs)) news.inputs.push(input);
      session.checkSeat(seat, this.directory.epochOf(seat.zone), nowMs);
    }
    this.cancelPart =
      this.unvouched.length > 0 ? clock.after(PULSE_MS / PULSE_PARTS, () => this.vouch(count)) : undefined;
  }

  private newsFor(zone: Unit): GatewayNews {
    const news = this.outgoing.get(zone) ?? { type: "gateway", gateway: this.name, inputs: [], left: [], pulses: [] };
    this.outgoing.set(zone, news);
    this.cancelFlush ??= this.platform.clock.after(GATHER_MS, () => this.flush());
    return news;
  }

  private flush(): void {
    this.cancelFlush?.();
    this.cancelFlush = undefined;
    for (const [zone, news] of this.outgoing) this.platform.bus.publish(subjects.unit(zone), news);
    this.outgoing.clear();
  }
}
