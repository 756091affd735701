import { show, WayfareError } from "../../base/errors.ts";
import type { Point } from "../../base/point.ts";
import { NO_SLOT } from "../../base/slot-lists.ts";
import { malformed, within } from "../../protocol/bits/bit-reader.ts";
import {
  type CarriedCommand,
  type Command,
  commandTypeOf,
  decodeCommand,
  isCarried,
  type Seen,
} from "../../protocol/commands.ts";
import { type FrameEvent, writeEvent } from "../../protocol/events.ts";
import { encodeNotice, PROTOCOL_VERSION, versionMismatch } from "../../protocol/notices.ts";
import { encodeGameMessage } from "../../protocol/values/value-codec.ts";
import type { ConnectionOptions } from "../connection-options.ts";
import type { Connection, ViewOptions } from "../connection-types.ts";
import { LONGEST_JUMP } from "../interest/near-tracks.ts";
import type { Viewer } from "../relay/viewer.ts";
import type { Audience } from "./audience.ts";
import { Authority } from "./authority.ts";
import { FrameFeed, type FreshStart } from "./frame-feed.ts";
import { CommandInbox, type CommandTarget } from "./inbox.ts";
import { Lag } from "./lag.ts";
import { LocalRelay } from "./local-relay.ts";
import type { LulledClient, Lulls } from "./lulls.ts";
import { requireSlot } from "./option-checks.ts";
import type { ReplicationState } from "./replication-state.ts";
import type { ViewAllowance, ViewAllowances } from "./view-allowance.ts";
import { readView, Viewpoint } from "./viewpoint.ts";

const PINGS_PER_FRAME = 4;
const MAX_ASKS = 2 ** 32;
/** Closings after which a client may come back. */
const PASSING_FAULTS = ["too-slow", "send-failed"];

/** The circle for which the zone holds ground. */
export interface ClientView extends Point {
  id: number;
  radius: number;
}

/** What a connection needs of the zone's list of them. */
export interface ConnectionList {
  readonly allowances: ViewAllowances;
  readonly lulls: Lulls;
  /** For the clients whose channels the zone holds itself, while there are any. */
  localRelay: LocalRelay | undefined;
  /** Its lull is over. */
  attend(connection: ClientConnection): void;
  /** A connection has left one body, or `NO_SLOT`, for another. */
  changeBody(from: number, to: number): void;
  remove(connection: ClientConnection): void;
  /** The one whose message the game is hearing. */
  setSpeaker(connection: ClientConnection | undefined): void;
}

/** A connection's life: its greeting, its commands, its back-pressure and its end. */
export class ClientConnection implements Connection, CommandTarget, LulledClient {
  readonly id: number;
  readonly authority: Authority;
  readonly inbox: CommandInbox;
  readonly feed: FrameFeed;
  readonly lag: Lag;
  readonly audience: Audience;
  readonly viewpoint: Viewpoint;
  closed = false;
  private readonly state: ReplicationState;
  private readonly list: ConnectionList;
  private readonly options: ConnectionOptions;
  /** The options that every frame needs. Each `options` has a shape of its own, so looking there is slow. */
  private readonly sendBytes: ConnectionOptions["send"];
  private readonly remote: ConnectionOptions["remote"];
  private readonly backlog: ConnectionOptions["backlog"];
  /** What its audience calls it. */
  private readonly number: number;
  /** What makes its frames, unless they are made elsewhere. */
  private readonly viewer: Viewer | undefined;
  /** How the next frame must begin, if it cannot build on the last. */
  private start: FreshStart | undefined = "welcome";
  private readonly allowance: ViewAllowance;
  private welcomedAt = -1;
  private greeted = false;
  private congested = false;
  private backlogBytes = 0;
  /** The tick of the last fresh frame, its size or else the most that it can be, and whether the client has asked for another. */
  private freshAt = 0;
  private freshBytes = 0;
  private lost: (Command & { type: "resync" }) | undefined;
  private lastAsk = 0;
  private pings = 0;
  private held: ClientView | undefined = undefined;
  private isLulled = false;

  constructor(id: number, state: ReplicationState, list: ConnectionList, options: ConnectionOptions) {
    const { table } = state.host.population;
    const slot = requireSlot(table, options.controls);
    this.id = id;
    this.state = state;
    this.list = list;
    this.options = options;
    this.sendBytes = options.send.bind(options);
    this.remote = options.remote;
    this.number = this.remote?.number ?? id;
    if (this.remote) this.audience = this.remote.audience;
    else {
      list.localRelay ??= new LocalRelay(state.encoder);
      this.audience = list.localRelay;
      this.viewer = list.localRelay.scene.addViewer(id);
    }
    this.backlog = options.backlog?.bind(options);
    this.authority = new Authority(
      state.host.ships,
      options.owner ?? (slot === NO_SLOT ? undefined : table.owner[slot]),
    );
    this.lag = new Lag(state.host.clock);
    this.allowance = list.allowances.take(this.owner);
    this.inbox = new CommandInbox(state, this.authority, this);
    this.feed = new FrameFeed(state, this.authority, this.audience, (entity) => this.hides(entity));
    this.viewpoint = new Viewpoint(state.host, this.authority, this.feed, this.allowance, readView(options.view ?? {}));
    this.drive(slot);
  }

  get owner(): string | undefined {
    return this.authority.owner;
  }

  get controls(): number | undefined {
    return this.authority.controls;
  }

  receive(bytes: Uint8Array): void {
    if (this.closed) return;
    this.wake();
    try {
      if (!(bytes instanceof Uint8Array)) throw malformed(`it is ${show(bytes)} and not a Uint8Array`);
      // A client says once what it holds.
      if (commandTypeOf(bytes) === "holds" && (!this.greeted || this.feed.terrain.hasOffer)) return;
      this.obey(decodeCommand(bytes), bytes.length);
    } catch (error) {
      if (!(error instanceof WayfareError)) throw error;
      this.end(error);
    }
  }

  close(): void {
    this.end(undefined);
  }

  setControls(id: number | undefined): void {
    const slot = requireSlot(this.state.host.population.table, id);
    if (!this.closed) this.drive(slot);
  }

  setView(view: ViewOptions): void {
    this.viewpoint.ask(view);
    this.wake();
  }

  noteBacklog(bytes: number): void {
    this.backlogBytes = bytes;
    if (bytes > this.state.settings.maxBacklog) this.wake();
  }

  send(type: string, value: unknown): void {
    const { toClient } = this.state.settings.welcome;
    this.post({ type: "message", body: encodeGameMessage("replication.messages.toClient", toClient, type, value) });
  }

  post(event: FrameEvent): void {
    const { mailbox } = this.feed;
    const { maxBacklog } = this.state.settings;
    if (this.closed) return;
    this.wake();
    if (mailbox.length <= 8 * maxBacklog) writeEvent(mailbox, event);
    else
      this.end(new WayfareError("too-slow", `More than ${maxBacklog} bytes of messages are waiting for this client.`));
  }

  drive(slot: number): void {
    const from = this.authority.slot;
    if (slot === from) return;
    this.wake();
    this.authority.take(slot);
    this.list.changeBody(from, slot);
  }

  mayDrive(slot: number): boolean {
    return this.viewpoint.mayFollow(slot);
  }

  noteOrder(): void {
    this.options.relay?.onOrder();
  }

  deliver(type: string, value: unknown, seen: Seen | undefined): void {
    const { host, settings } = this.state;
    this.lag.seen = seen;
    this.list.setSpeaker(this);
    host.guard(() => settings.onMessage?.(this, type, value));
    host.guard(() => this.options.onMessage?.(type, value));
    this.list.setSpeaker(undefined);
  }

  /** Once a tick, unless it is lulled. */
  viewToHold(): ClientView | undefined {
    const centre = this.viewpoint.centre();
    this.held = centre && { id: this.id, x: centre.x, y: centre.y, radius: this.viewpoint.radius };
    return this.held;
  }

  /** Just after a frame: begins a lull, and returns true, if nothing is under way. */
  tryLull(): boolean {
    const { feed, held } = this;
    const { radius, isChanging } = this.viewpoint;
    const anchor = feed.interest.view;
    const isWaiting = this.start !== undefined || this.lost || isChanging || this.pings > 0 || !this.inbox.isEmpty;
    if (this.closed || isWaiting || this.lag.isWanted || !anchor || held?.radius !== radius) return false;
    // The prediction of its body could leave a smaller view.
    if (radius < LONGEST_JUMP || this.backlogBytes > this.state.settings.maxBacklog || !feed.isSettled) return false;
    this.isLulled = this.list.lulls.begin(this.authority.slot, this, { eye: feed.eye, anchor, held });
    return this.isLulled;
  }

  wake(): void {
    if (this.isLulled) this.list.lulls.wake(this.authority.slot);
  }

  onWake(bodyX: number, bodyY: number): void {
    const { host, settings } = this.state;
    this.isLulled = false;
    this.authority.notePlace(bodyX, bodyY);
    // No step was waiting in the ticks that it has sat out.
    if (host.clock.tick % settings.cadence.frameTicks !== 0) this.authority.leastWaiting = 0;
    this.list.attend(this);
  }

  onEyeMove(x: number, y: number): void {
    this.audience.tell(this.number, this.feed.partForEye(x, y));
  }

  /** In the tick before a frame, which has less to do: whatever need not wait for the frame. */
  prepareAhead(): void {
    this.viewpoint.aimAhead();
    // A gateway's word on a backlog is older than a tick anyway.
    if (this.remote) this.checkBacklog();
  }

  /** Once a frame, even in a lull: asks whoever holds its channel here how much waits on it. */
  pollBacklog(): void {
    const { backlog } = this;
    if (!backlog) return;
    let bytes = 0;
    this.state.host.guard(() => {
      bytes = backlog() ?? 0;
    });
    this.noteBacklog(bytes);
  }

  /** Before the shared parts of a frame. */
  prepare(): void {
    this.viewpoint.aim();
    this.pings = 0;
    const probe = this.lag.dueProbe();
    if (probe !== undefined) this.post({ type: "probe", probe });
    if (!this.remote || this.state.settings.cadence.frameTicks === 1) this.checkBacklog();
  }

  /** Gives its audience what this frame has for it alone, if there is room for a frame. */
  tellOwnPart(): void {
    if (this.closed || this.congested) return;
    const { tick, tickRate } = this.state.host.clock;
    if (this.lost && tick - this.freshAt >= tickRate / 2 && this.allowance.spend(1)) {
      this.feed.terrain.takeStock(this.greeted ? this.lost.chunks : []);
      this.start = this.greeted ? this.lost.ask : "welcome";
      this.lost = undefined;
    }
    const part = this.feed.nextPart(this.start);
    if (!part) return;
    if (this.start === "welcome") this.welcomedAt = tick;
    if (this.start) {
      const { ownPart, settings } = this.state;
      const ownBits = ownPart.entries.length + ownPart.events.length;
      [this.freshAt, this.freshBytes] = [tick, (ownBits + settings.cadence.burstBits) / 8];
    }
    this.start = undefined;
    this.audience.tell(this.number, part);
    if (part.events) this.remote?.onEvents();
  }

  /** Once the local relay has had its bulletin. Undefined if there is nothing to send from here. */
  nextFrame(): Uint8Array | undefined {
    const frame = this.viewer?.nextFrame(this.backlogBytes)?.finish();
    if (frame && this.freshAt === this.state.host.clock.tick) this.freshBytes = frame.length;
    return frame;
  }

  transmit(bytes: Uint8Array): void {
    try {
      this.sendBytes(bytes);
    } catch (cause) {
      this.end(new WayfareError("send-failed", "The connection's send function threw.", { cause }));
    }
  }

  private checkBacklog(): void {
    const { settings } = this.state;
    const { backlogBytes: backlog, congested: wasCongested } = this;
    // A fresh frame is allowed for, or a large one would only ever lead to the next.
    this.congested = backlog > (this.congested ? settings.maxBacklog / 4 : settings.maxBacklog + this.freshBytes);
    if (this.congested) this.start ??= "caught-up";
    if (this.congested && !wasCongested) this.stopFrames();
  }

  private stopFrames(): void {
    this.audience.tell(this.number, undefined);
  }

  private obey(command: Command, bytes: number): void {
    if (command.type === "hello") {
      if (command.version !== PROTOCOL_VERSION) throw versionMismatch(command.version, PROTOCOL_VERSION);
      if (this.greeted || command.tick !== this.welcomedAt) return;
      // The welcome has answered whatever the client asked before it.
      [this.greeted, this.lost] = [true, undefined];
      this.lag.noteAnswer(this.welcomedAt);
    } else if (command.type === "echo") {
      this.lag.onEcho(command.probe);
    } else if (command.type === "resync") {
      if (within(command.ask, MAX_ASKS) > this.lastAsk) [this.lost, this.lastAsk] = [command, command.ask];
    } else if (command.type === "ping") {
      if (this.pings++ < PINGS_PER_FRAME && !this.congested)
        this.transmit(encodeNotice({ type: "pong", ping: command.ping }));
    } else if (this.greeted) {
      if (command.type === "holds") this.feed.terrain.takeOffer(command.chunks);
      else this.inbox.add(command, bytes);
    } else if (isCarried(command.type)) this.takeEarly(command as CarriedCommand, bytes);
  }

  /** What comes before the greeting was meant for the zone that this channel led to before, and knows nothing of this run. */
  private takeEarly(command: CarriedCommand, bytes: number): void {
    if (!this.options.relay?.understands(command)) return;
    if (command.type === "click") this.inbox.add({ ...command, epoch: this.authority.currentEpoch(), leg: [] }, bytes);
    else this.inbox.add(command.type === "message" ? { ...command, seen: undefined } : command, bytes);
  }

  /** A rule that throws hides. */
  private hides(id: number): boolean {
    let hidden = true;
    this.state.host.guard(() => {
      hidden = Boolean(this.state.settings.hide?.(id, this));
    });
    return hidden;
  }

  private end(error: WayfareError | undefined): void {
    if (this.closed) return;
    this.wake();
    this.closed = true;
    const undone = this.inbox.clear().filter((command): command is CarriedCommand => isCarried(command.type));
    this.options.relay?.onUndone(undone);
    this.drive(NO_SLOT);
    this.feed.interest.clear();
    if (this.viewer) this.list.localRelay?.scene.removeViewer(this.id);
    else this.stopFrames();
    this.list.remove(this);
    this.list.allowances.leave(this.owner, this.allowance);
    if (error) {
      const { code, message } = error;
      this.transmit(encodeNotice({ type: "close", code, message, retry: PASSING_FAULTS.includes(code) }));
    }
    this.state.host.guard(() => this.options.onClose?.(error));
  }
}
