import { show, WayfareError } from "../../base/errors.ts";
import { encodeData, hashBytes } from "../../base/plain-data.ts";
import { encodeCommand } from "../../protocol/commands.ts";
import { encodeNotice } from "../../protocol/notices.ts";
import { requireValue } from "../../protocol/values/value-checks.ts";
import type { ValueTypes } from "../../protocol/values/value-type.ts";
import type { ZoneConnection } from "../../zone/api/connections.ts";
import type { Entity } from "../../zone/api/entity.ts";
import {
  type GameMessage,
  type GatewayNews,
  type Question,
  type SeatName,
  type SeatOutput,
  TAKEN_OVER,
} from "../cluster/messages.ts";
import type { AddonSession } from "../game/addon.ts";
import type { Player, Realm } from "../game/player.ts";
import type { ZoneAddons } from "../hosted/zone-addons.ts";
import { DEFAULT_VIEW_RADIUS, messagesOf } from "../hosted/zone-options.ts";
import type { ZoneRuntime } from "../hosted/zone-runtime.ts";
import type { LocatedEntity } from "../store/store.ts";
import { type Characters, notHere } from "./characters.ts";
import { type Batch, Outboxes } from "./outboxes.ts";

/** A seat whose gateway has not vouched for it for this long is given up. */
const ABANDONED_MS = 10_000;

/** The zone's end of a gateway's seat. */
interface Seat extends SeatName {
  account: string;
  connection: ZoneConnection;
  /** By the add-on's name. */
  addons: Map<string, AddonSession>;
  inputs: number;
  /** The first input that is a message for the client and waits for a frame. Until then its gateway must keep it. */
  unsentInput?: number;
  /** What the game has sent since the last frame, which must follow a player who moves on. */
  unsent: GameMessage[];
  /** The client's commands that were waiting when the connection closed. */
  undone: Uint8Array[];
  /** The tick of an order that its gateway has not heard of yet. */
  orderedAt?: number;
  /** "leaving" lasts until the gateway is sent after the character. */
  state: "seated" | "leaving" | "moved" | "ended";
  outputs: number;
  outputsAtPulse: number;
  backlog: number;
  vouchedAtTick: number;
}

/** One login's stay in the zone. It outlasts a change of seat, of which the game hears nothing. */
interface Stay {
  session: number;
  player: Player;
  seat: Seat;
}

/** Those who are logged in to a zone, and their traffic with their gateways. */
export class Players {
  readonly byAccount = new Map<string, Player>();
  /** Equal for zones that read a client's messages alike. */
  readonly dialect: string;
  /** The gateways that will keep frames back until the orders of this tick are stored. The runner takes them. */
  readonly awaitingStore = new Set<string>();
  private readonly stays = new Map<string, Stay>();
  /** By gateway and number. */
  private readonly seats = new Map<string, Map<number, Seat>>();
  private readonly outboxes = new Outboxes();
  /** Those with inputs that no output has answered. */
  private readonly unanswered = new Set<Seat>();
  private readonly runtime: ZoneRuntime;
  private readonly characters: Characters;
  private readonly addons: ZoneAddons;
  private readonly realm: Realm;
  private readonly toClient: ValueTypes;

  constructor(runtime: ZoneRuntime, characters: Characters, addons: ZoneAddons, realm: Realm) {
    this.runtime = runtime;
    this.characters = characters;
    this.addons = addons;
    this.realm = realm;
    const { toClient, toServer } = messagesOf(runtime.world);
    this.toClient = toClient;
    this.dialect = hashBytes(encodeData(toServer));
  }

  /** Safe to repeat. */
  enter(entry: Question<"enter">, stored: LocatedEntity | undefined): void {
    const { world, map, ground, zone, log } = this.runtime;
    const { account, session, mayBuild, claims = {} } = entry;
    const before = this.stays.get(account);
    if (before && before.session > session) throw new WayfareError(TAKEN_OVER.code, TAKEN_OVER.message);
    if (before?.session === session) {
      if (entry.seat < before.seat.seat) throw notHere();
      if (entry.seat === before.seat.seat) return;
      // The gateway no longer listens to the old seat.
      const mail = [...before.seat.unsent.splice(0), ...(entry.mail ?? [])];
      this.unseat(before.seat, "moved");
      before.seat = this.seat(entry, before.player.character);
      this.handIn(before.seat, mail);
      return;
    }
    if (before) this.unseat(this.end(before), TAKEN_OVER);
    const { character, isNew } = this.characters.logIn(account, stored);
    // The add-ons give it the rest of its members.
    const player = {
      ...{ account, claims, zone, ground, character, isNew, mayBuild, realm: this.realm, players: this.byAccount },
      send: (type: string, value: unknown) => this.send(stay.seat, type, value),
    } as unknown as Player;
    const stay: Stay = { session, player, seat: this.seat(entry, character) };
    for (const [name, { api }] of stay.seat.addons)
      if (api !== undefined)
        Object.defineProperty(player, name, { enumerable: true, get: () => stay.seat.addons.get(name)?.api });
    this.stays.set(account, stay);
    this.byAccount.set(account, player);
    this.handIn(stay.seat, entry.mail ?? []);
    for (const hooks of [world, map]) log.guard("onJoin", () => hooks.onJoin?.(player, ground));
  }

  hear({ gateway, inputs, left, pulses }: GatewayNews): void {
    const { zone, log } = this.runtime;
    const seats = this.seats.get(gateway);
    for (const { seat: number, number: input, said } of inputs) {
      const seat = seats?.get(number);
      if (seat?.inputs !== input) continue;
      seat.inputs++;
      this.unanswered.add(seat);
      if (said instanceof Uint8Array) seat.connection.receive(said);
      else
        log.guard(`the message ${show(said.name)}`, () => {
          seat.connection.send(said.name, said.value);
          seat.unsentInput ??= input;
        });
    }
    for (const [number, backlog] of pulses) {
      const seat = seats?.get(number);
      if (!seat) continue;
      // By the gateway's time and not by ticks, or it would take a slow zone for a dead one and have everyone enter again.
      if (seat.outputs === seat.outputsAtPulse) this.tell(seat);
      seat.outputsAtPulse = seat.outputs;
      if (backlog !== seat.backlog) seat.connection.noteBacklog(backlog);
      seat.backlog = backlog;
      seat.vouchedAtTick = zone.tick;
    }
    for (const number of left) this.logOut(seats?.get(number), "closed");
  }

  /** For once a second. */
  sweep(): void {
    const { zone } = this.runtime;
    for (const seat of this.allSeats()) {
      if (zone.tick - seat.vouchedAtTick > zone.host.ticksIn(ABANDONED_MS)) this.logOut(seat, "moved");
    }
    // Whatever else a player was driving may have been removed, or have gone through a portal.
    for (const { seat, player } of this.stays.values()) {
      if (seat.connection.controls === undefined && !player.character.removed)
        seat.connection.setControls(player.character);
    }
  }

  /** For a character that is about to leave for another zone. Returns what sends its gateway after it. */
  seeOff(account: string): () => void {
    const stay = this.stays.get(account);
    if (!stay) return () => {};
    const seat = this.end(stay);
    this.unseat(seat, undefined);
    return () => this.dismiss(seat, "moved");
  }

  kick({ account, session, dismissal }: Question<"dismiss">): null {
    const stay = this.stays.get(account);
    if (stay && stay.session < session) this.logOut(stay.seat, dismissal);
    return null;
  }

  /** For a zone that is stopping. The characters stay, for the run that comes after. */
  sendAway(): void {
    for (const seat of this.allSeats()) this.unseat(seat, "moved");
  }

  /** By gateway. */
  takeBatches(): [string, Batch][] {
    if (this.outboxes.hasBulletins) for (const seat of this.unanswered) this.tell(seat);
    return this.outboxes.take();
  }

  private allSeats(): Seat[] {
    return [...this.seats.values()].flatMap((seats) => [...seats.values()]);
  }

  private seat(entry: Question<"enter">, character: Entity): Seat {
    const { zone, world, unit, log } = this.runtime;
    const { gateway, account, greeted, storesOrders } = entry;
    const player = (): Player => this.byAccount.get(account) as Player;
    const feed = this.outboxes.feedOf(gateway, entry.feed);
    const connection = zone.connect({
      controls: character.removed ? undefined : character,
      owner: account,
      view: { radius: world.viewRadius ?? DEFAULT_VIEW_RADIUS },
      send: (notice) => Object.assign(this.tell(seat), { notice }),
      remote: {
        audience: feed.audience,
        number: entry.seat,
        onEvents: () => {
          seat.unsentInput = undefined;
          if (seat.unsent.length > 0) seat.unsent.length = 0;
          this.tell(seat).framed = true;
        },
      },
      relay: {
        understands: ({ type }) => (type === "message" ? greeted?.dialect === this.dialect : greeted?.zone === unit),
        onOrder: () => {
          if (!storesOrders) return;
          seat.orderedAt = zone.tick;
          this.awaitingStore.add(gateway);
        },
        onUndone: (commands) => seat.undone.push(...commands.map(encodeCommand)),
      },
      onClose: (error) => {
        this.outboxes.leave(feed);
        if (error) this.logOut(seat, "closed");
      },
      onMessage: (type, value) => {
        const isGames = Object.hasOwn(world.onMessage ?? {}, type);
        log.guard(`onMessage[${show(type)}]`, () =>
          isGames
            ? world.onMessage?.[type](player(), value)
            : seat.addons.get(type.split("/")[0])?.onMessage?.(type, value),
        );
      },
    });
    feed.connections++;
    const seat: Seat = {
      gateway,
      seat: entry.seat,
      account,
      connection,
      addons: new Map(),
      unsent: [],
      undone: [],
      state: "seated",
      inputs: 0,
      outputs: 0,
      outputsAtPulse: -1,
      backlog: 0,
      vouchedAtTick: zone.tick,
      unsentInput: undefined,
      orderedAt: undefined,
    };
    this.seats.set(gateway, (this.seats.get(gateway) ?? new Map()).set(seat.seat, seat));
    // It must come before the welcome, or the client would have to guess why the journey is over.
    const unheard = this.characters.ends.take(account);
    if (unheard) this.tell(seat).notice = encodeNotice(unheard);
    seat.addons = this.addons.connect({ connection, player, send: (type, value) => this.send(seat, type, value) });
    return seat;
  }

  private send(seat: Seat, name: string, given: unknown): void {
    // This checks the message even when the connection is closed.
    seat.connection.send(name, given);
    if (seat.state === "ended") return;
    const message = { name, value: requireValue(name, this.toClient[name], given) };
    if (seat.state === "moved")
      this.runtime.hostCommands.send({ type: "forward", account: seat.account, message }, () => {});
    else seat.unsent.push(message);
  }

  private handIn(seat: Seat, mail: readonly GameMessage[]): void {
    for (const { name, value } of mail)
      this.runtime.log.guard(`the message ${show(name)}`, () => this.send(seat, name, value));
  }

  private logOut(seat: Seat | undefined, end: SeatOutput["end"]): void {
    const stay = seat && this.stays.get(seat.account);
    if (!stay || stay.seat !== seat) return;
    this.unseat(this.end(stay), end);
    this.characters.logOut(seat.account);
  }

  private end({ player, seat }: Stay): Seat {
    const { world, map, ground, log } = this.runtime;
    this.stays.delete(player.account);
    this.byAccount.delete(player.account);
    for (const hooks of [world, map]) log.guard("onLeave", () => hooks.onLeave?.(player, ground));
    return seat;
  }

  private unseat(seat: Seat, end: SeatOutput["end"]): void {
    const seats = this.seats.get(seat.gateway);
    if (seats?.delete(seat.seat) && seats.size === 0) this.seats.delete(seat.gateway);
    seat.connection.close();
    this.unanswered.delete(seat);
    for (const session of seat.addons.values())
      this.runtime.log.guard("an add-on's onClose", () => session.onClose?.());
    seat.state = "leaving";
    if (end) this.dismiss(seat, end);
  }

  private dismiss(seat: Seat, end: SeatOutput["end"]): void {
    const mail = seat.unsent.splice(0);
    seat.state = end === "moved" ? "moved" : "ended";
    const undone = { commands: seat.undone, inputs: seat.inputs };
    Object.assign(this.tell(seat), end === "moved" ? { end, mail, undone } : { end });
  }

  private tell(seat: Seat): SeatOutput {
    const output: SeatOutput = { seat: seat.seat, number: seat.outputs++, heard: seat.unsentInput ?? seat.inputs };
    if (seat.orderedAt !== undefined) [output.awaits, seat.orderedAt] = [seat.orderedAt, undefined];
    this.unanswered.delete(seat);
    this.outboxes.add(seat.gateway, output);
    return output;
  }
}
