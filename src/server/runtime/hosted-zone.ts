import { inspect } from "node:util";
import { show, WayfareError } from "../../base/errors.ts";
import { encodeData } from "../../base/plain-data.ts";
import type { Entity } from "../../zone/api/entity.ts";
import type { Outside } from "../../zone/core/outside.ts";
import type { DrainOptions } from "../../zone/persistence/change-log.ts";
import type { Zone } from "../../zone/zone.ts";
import { type AccountEvent, subjects } from "../cluster/messages.ts";
import type { Ground, Realm } from "../game/player.ts";
import { findMap, requireMap, zoneNameOf } from "../game/units.ts";
import type { WorldDefinition } from "../game/world.ts";
import { handlerOf, openCall } from "../hosted/calls.ts";
import { HostCommands } from "../hosted/host-commands.ts";
import { type Drained, PendingWrites } from "../hosted/pending-writes.ts";
import { realmOf } from "../hosted/realm.ts";
import { ZoneAddons } from "../hosted/zone-addons.ts";
import type { StoredCharacter, ZoneCommand, ZoneNotes, ZoneStart } from "../hosted/zone-commands.ts";
import { DEFAULT_VIEW_RADIUS, zoneOptionsOf } from "../hosted/zone-options.ts";
import type { ZoneRuntime } from "../hosted/zone-runtime.ts";
import type { Log } from "../platform/log.ts";
import { Characters, notHere } from "../players/characters.ts";
import { Players } from "../players/players.ts";
import { carryOut, describe, preview } from "../players/remote-orders.ts";
import { type StoredCall, stateKeys } from "../store/store.ts";
import { Arrivals, landingOf } from "../transfers/arrivals.ts";
import { Departures } from "../transfers/departures.ts";
import { openZone } from "./open-zone.ts";
import { erase, restUnlessPlayed, startMove } from "./operator-commands.ts";

/**
 * One map of a game with its players, as a state machine like the zone within it: the same start, and the same commands
 * before the same ticks, give the same state. It has no clock and waits for nothing.
 */
export class HostedZone {
  readonly zone: Zone;
  readonly players: Players;
  readonly hostCommands: HostCommands;
  /** Only for add-ons to show. */
  meanTickMs = 0;
  private readonly realm: Realm;
  private readonly addons: ZoneAddons;
  /** What cancels each preview that is under way, by its command. */
  private readonly previews = new Map<string, () => void>();
  private readonly runtime: ZoneRuntime;
  readonly characters: Characters;
  private readonly departures: Departures;
  private readonly arrivals: Arrivals;
  private readonly notes: ZoneNotes;
  /** The ids of those with a journey that a player or the game gave. */
  private readonly travellers: Set<number>;
  private notesChanged = true;

  /** What the game throws here is not caught: a map that could not be set up must not be served. */
  constructor(world: WorldDefinition, loaded: Ground, start: ZoneStart, log: Log) {
    const { unit, stored, notes } = start;
    const name = zoneNameOf(unit);
    const map = requireMap(world, name.map).definition;
    const ground = { ...loaded, terrain: loaded.terrain.fork() };
    const outside: Outside = {
      map: name.map,
      instance: name.instance,
      hasMap: (other) => findMap(world, other) !== undefined,
      route: (entity: Entity, request, onAnswer) => this.departures.route(entity, request, onAnswer),
      saved: () => hostCommands.promise({ type: "save", all: true }),
      hasPlaceFor: (entity: Entity, to) => this.departures.hasPlaceFor(entity, to),
      transfer: (entity: Entity, to, how) => this.departures.transfer(entity, to, how),
      relocate: (entity: Entity, to) => this.departures.relocate(entity, to),
    };
    const onError = (error: unknown): void => log.failure("the game", error);
    const zone = openZone(stored, { ...zoneOptionsOf(world, unit, ground), onError }, outside, log);
    const hostCommands = new HostCommands(`${unit}@${start.epoch}`);
    const touchNotes = (): void => {
      this.notesChanged = true;
    };
    const runtime = {
      world,
      unit,
      name,
      map,
      ground,
      zone,
      writes: new PendingWrites(),
      hostCommands,
      log,
      touchNotes,
    };
    const { viewRadius = DEFAULT_VIEW_RADIUS } = world;
    const realm = realmOf(runtime);
    this.realm = realm;
    this.zone = zone;
    this.hostCommands = hostCommands;
    this.notes = notes;
    this.runtime = runtime;
    this.characters = new Characters(runtime, notes.characters);
    this.addons = new ZoneAddons(log);
    this.players = new Players(runtime, this.characters, this.addons, realm);
    this.departures = new Departures(runtime, this.characters, this.players);
    this.arrivals = new Arrivals(runtime, this.characters, notes.holds);
    this.travellers = new Set(
      stored.entities.flatMap(({ id, hasJourney }) => (hasJourney && zone.entity(id) ? id : [])),
    );

    zone.host.grantIds(start.ids, { only: true });
    zone.passTime(start.awayMs);
    const players = this.players.byAccount;
    const meanTickMs = (): number => this.meanTickMs;
    this.addons.start(world.allAddons ?? [], { zone, ground, loaded, players, realm, viewRadius, meanTickMs, log });
    this.addSystems();
    for (const portal of (typeof map.portals === "function" ? map.portals(ground) : map.portals) ?? [])
      zone.addArea(portal);
    if (!stored.header) map.onCreate?.(zone, ground);
    zone.host.start(() => {
      for (const hooks of [world, map]) hooks.onStart?.(zone, ground, players, realm);
    });
  }

  get expectsCarrier(): boolean {
    return this.arrivals.holds.size > 0;
  }

  /** Whether anyone is in it or on the way, whom a reset would disturb. */
  get occupied(): boolean {
    const ownedCarrier = this.zone.host.carriers().some(({ owner }) => owner !== undefined);
    return this.characters.count > 0 || this.expectsCarrier || ownedCarrier;
  }

  get empty(): boolean {
    return this.characters.count + this.travellers.size + this.hostCommands.pending === 0 && !this.expectsCarrier;
  }

  /** Before a tick. Gives the answer, or the promise of one from a later tick. Throws a `WayfareError` to refuse. */
  apply(command: ZoneCommand): unknown {
    const { runtime, zone, characters, players } = this;
    switch (command.type) {
      case "gateway":
        return this.players.hear(command);
      case "enter":
        this.players.enter(command, command.character);
        return this.players.dialect;
      case "order":
        return carryOut(runtime, this.entityFor(command), command);
      case "preview": {
        const started = preview(runtime, this.entityFor(command), command);
        const forget = (): boolean => this.previews.delete(command.command);
        this.previews.set(command.command, started.cancel);
        started.way.then(forget, forget);
        return started;
      }
      case "cancel-preview":
        this.previews.get(command.command)?.();
        return null;
      case "dismiss":
        return this.players.kick(command);
      case "move":
        return startMove({ runtime, characters, players }, this.entityFor(command), command);
      case "arrive":
        return restUnlessPlayed({ runtime, characters, players }, command.account);
      case "erase":
        return erase({ runtime, characters, players }, command.account);
      case "addon":
        return this.addons.run(command);
      case "describe":
        return command.ids.flatMap((id) => {
          const entity = zone.entity(id);
          return entity?.owner === command.account ? describe(runtime, entity) : [];
        });
      case "welcome":
        return landingOf(runtime, command);
      case "reserve":
        return this.arrivals.reserve(command);
      case "inbox":
        this.arrivals.receive(command.parcels, command.reservations);
        return this.answerCalls(command.calls ?? []);
      case "beliefs":
        return zone.host.recallBeliefs(command.owner, command.record);
      case "suspect":
        return runtime.writes.add("states", {
          key: stateKeys.suspectCall(runtime.unit),
          value: encodeData(command.call.id),
        });
      case "drop-call":
        return this.dropCall(command.call);
      case "ids":
        return zone.host.grantIds(command.block);
      case "shed":
        return zone.host.shed(command.level);
      case "errand-done":
        return zone.host.run(() => this.hostCommands.settle(command.ticket, command.value, command.failure));
    }
  }

  /** Between ticks. */
  drain(options?: DrainOptions): Drained {
    const { writes: pending, unit } = this.runtime;
    // A call's cause may be anything that the game did.
    const changes = this.zone.host.drain({ ...options, saved: options?.saved || pending.hasCalls });
    for (const { message } of changes?.problems ?? []) this.runtime.log.warn(message);
    if (this.notesChanged) {
      const notes: ZoneNotes = {
        ...this.notes,
        characters: this.characters.ids,
        holds: [...this.arrivals.holds.values()],
      };
      pending.add("states", { key: stateKeys.zoneNotes(unit), value: encodeData(notes) });
      this.notesChanged = false;
    }
    const writes = pending.close(changes);
    const travelNews = new Set(writes?.journeyEnds?.map(({ owner }) => owner));
    for (const id of changes?.removed ?? []) this.travellers.delete(id);
    for (const { id, owner, hasJourney } of changes?.entities ?? []) {
      if (hasJourney && owner !== undefined && !this.travellers.has(id)) travelNews.add(owner);
      if (hasJourney) this.travellers.add(id);
      else this.travellers.delete(id);
    }
    const event: AccountEvent = { type: "journeys" };
    return {
      writes,
      news: [
        ...this.characters.ends.drain(),
        ...Array.from(travelNews, (owner): Drained["news"][0] => [subjects.account(owner), event]),
      ],
    };
  }

  private answerCalls(calls: StoredCall[]): void {
    const { world, zone, writes, log } = this.runtime;
    const { onCall = {} } = world;
    for (const { id, contents } of calls) {
      const { name, value } = openCall(contents);
      const context = { zone, players: this.players.byAccount, realm: this.realm };
      writes.add("takenCalls", id);
      log.guard(`onCall[${show(name)}]`, () => handlerOf(onCall, name)(context, value as never));
    }
  }

  private dropCall({ id, contents }: StoredCall): void {
    const { writes, log } = this.runtime;
    const { name, value } = openCall(contents);
    const message = `It hung or ran out of memory, so the call with ${inspect(value)} is dropped.`;
    writes.add("takenCalls", id);
    log.failure(`onCall[${show(name)}]`, new WayfareError("handler-failed", message));
  }

  private entityFor({ account, id, character }: { account: string; id: number; character?: StoredCharacter }): Entity {
    const entity = this.zone.entity(id) ?? (character?.id === id ? this.characters.wake(character) : undefined);
    if (entity?.owner === account) return entity;
    throw notHere();
  }

  private addSystems(): void {
    const { zone, players, characters } = this;
    const { writes, name } = this.runtime;
    zone.every(1000, () => {
      players.sweep();
      characters.sweep();
    });
    zone.host.onOwnJourneyEnd(({ owner, entity, reason, at, ...journey }) => {
      const labels = { name: journey.name, route: journey.route };
      writes.add("journeyEnds", { owner, entity, map: name.map, reason, at: { z: 0, ...at }, ...labels });
      if (!journey.crossed) return;
      const news = { type: "journeyEnd", id: entity, reason, at, goal: journey.goal } as const;
      characters.ends.note(owner, news, characters.is(zone.entity(entity) as Entity), players.byAccount.has(owner));
    });
  }
}
