import { show, WayfareError } from "../../base/errors.ts";
import { encodeData } from "../../base/plain-data.ts";
import type { Point } from "../../base/point.ts";
import { requireText } from "../../base/validation.ts";
import { MAX_NAME_LENGTH } from "../../sim/entities/kind.ts";
import type { AtlasAnswer, AtlasRequest } from "../../sim/journeys/portal-links.ts";
import { rollOf } from "../../sim/ships/plan.ts";
import type { Entity } from "../../zone/api/entity.ts";
import type { Site } from "../../zone/bodies/carriers.ts";
import type { Crossing, Destination, MoveResult } from "../../zone/core/outside.ts";
import type { EntityRecord } from "../../zone/persistence/entity-record.ts";
import type { MoveRefusal, Question } from "../cluster/messages.ts";
import { requireMap, type ZoneName, zoneNameOf, zoneUnit } from "../game/units.ts";
import type { Instancing } from "../game/world.ts";
import { pointOf } from "../hosted/places.ts";
import type { Admission } from "../hosted/zone-commands.ts";
import type { ZoneRuntime } from "../hosted/zone-runtime.ts";
import { type Failure, failureOf } from "../platform/log.ts";
import type { Characters } from "../players/characters.ts";
import type { Players } from "../players/players.ts";
import type { RestingPlace, Unit } from "../store/store.ts";
import { type Contents, landingOf } from "./arrivals.ts";

type Target = Destination & { map: string };
type Finish = (outcome: (MoveResult & { moved: false })["reason"] | "moved") => void;

/**
 * Sends entities and carriers to other zones. The destination is asked first, which starts it. Then, within one tick,
 * all that goes is taken out and packed, and one commit both stores the transfer and ends this zone's claim on it.
 */
export class Departures {
  private readonly runtime: ZoneRuntime;
  private readonly characters: Characters;
  private readonly players: Players;

  constructor(runtime: ZoneRuntime, characters: Characters, players: Players) {
    this.runtime = runtime;
    this.characters = characters;
    this.players = players;
  }

  hasPlaceFor(entity: Entity, to: Target): boolean {
    const { world } = this.runtime;
    const { instanced } = requireMap(world, to.map).definition;
    return !instanced || this.instanceFor(entity, to, instanced) !== undefined;
  }

  route(entity: Entity, request: AtlasRequest, onAnswer: (answer: AtlasAnswer) => void): void {
    const { world, hostCommands, log } = this.runtime;
    const { kind, owner } = entity;
    const homeless: string[] = [];
    for (const [map, { instanced }] of owner === undefined ? Object.entries(world.maps) : [])
      log.guard(
        "instanced.of",
        () => instanced && this.instanceFor(entity, { map }, instanced) === undefined && homeless.push(map),
      );
    hostCommands.send<AtlasAnswer>({ type: "route", kind, owner, homeless, ...request }, (answer, failure) => {
      if (failure) log.warn(`A journey could not be planned across maps. ${failure.message}`);
      onAnswer(failure ? { status: "partial", ways: [] } : answer);
    });
  }

  transfer(entity: Entity, to: Target, how: Crossing = {}): Promise<MoveResult> {
    if (entity.deck) return this.relocate(entity, to, how);
    const { hostCommands, unit } = this.runtime;
    const name = this.zoneFor(entity, to);
    return this.move(entity, (finish) => {
      const go = (admission: Admission, failure?: Failure): void => {
        if (failure || entity.removed) finish(this.excuse(failure));
        else if (typeof admission === "string") finish(admission);
        else if (admission.unit === unit) this.jump(entity, admission.at, how, finish);
        else this.send(entity, to, admission, how, finish);
      };
      const question = { type: "welcome", kind: entity.kind, to } as const;
      if (zoneUnit(name) === unit) go(...this.admitHere(question));
      else
        hostCommands.send(
          { type: "wake-up", to: name, chosen: to.instance !== undefined, account: entity.owner, question },
          go,
        );
    });
  }

  relocate(carrier: Entity, to: Target, how: Crossing = {}): Promise<MoveResult> {
    const { hostCommands, unit } = this.runtime;
    const name = this.zoneFor(carrier, to);
    if (zoneUnit(name) === unit) {
      const at = pointOf(this.runtime, to);
      return this.move(carrier, (finish) => {
        how.onCross?.();
        this.shiftWithin(carrier, at, finish);
      });
    }
    return this.move(carrier, (finish) => {
      const go = (found: ZoneName | "locked-out", failure?: Failure): void => {
        if (failure || carrier.removed) finish(this.excuse(failure));
        else if (found === "locked-out") finish(found);
        else this.reserveFor(carrier, found, to, how, finish);
      };
      if (name.instance === undefined) go(name);
      else
        hostCommands.send(
          { type: "find-instance", to: name, chosen: to.instance !== undefined, account: carrier.owner },
          go,
        );
    });
  }

  private reserveFor(carrier: Entity, name: ZoneName, to: Target, how: Crossing, finish: Finish): void {
    const { hostCommands, writes } = this.runtime;
    // A ship builds on nothing, and takes the nearest place that it fits.
    const { width, height } = carrier.area ?? { width: 1, height: 1 };
    const transfer = { id: hostCommands.newId(), to: zoneUnit(name) };
    const question = { type: "reserve", reservation: transfer.id, carrier: carrier.id, width, height, to } as const;
    const refuse: Finish = (reason) => {
      writes.add("cancelledReservations", transfer.id);
      finish(reason);
    };
    const go = (site: Site | MoveRefusal, failure: Failure | undefined): void => {
      if (failure || carrier.removed) refuse(this.excuse(failure));
      else if (typeof site === "string") refuse(site);
      else
        this.bindRiders(carrier, name, undefined, refuse, () => {
          how.onCross?.();
          this.sendCarrier(carrier, site, to.map, transfer, finish);
        });
    };
    writes.add("reservations", transfer);
    this.whenStored(() => hostCommands.send({ type: "ask", unit: transfer.to, question }, go));
  }

  /** Binds the owners of all aboard to the instance, and then those who have boarded meanwhile. */
  private bindRiders(
    carrier: Entity,
    name: ZoneName,
    bound: Set<string> | undefined,
    refuse: Finish,
    then: () => void,
  ): void {
    const { map, instance } = name;
    const { zone, hostCommands } = this.runtime;
    const owners = new Set(zone.host.withRiders(carrier).flatMap(({ owner }) => owner ?? []));
    const area = carrier.area ?? rollOf(carrier.id);
    const accounts = [...owners].filter((account) => !bound?.has(account));
    if (instance === undefined || (bound && accounts.length === 0)) {
      then();
      return;
    }
    hostCommands.send<boolean>({ type: "bind", to: { map, instance }, accounts, area }, (admitted, failure) => {
      if (failure || carrier.removed) refuse(this.excuse(failure));
      else if (!admitted) refuse("locked-out");
      else this.bindRiders(carrier, name, new Set([...(bound ?? []), ...accounts]), refuse, then);
    });
  }

  /** Answers as another zone would. */
  private admitHere(question: Question<"welcome">): [Admission, Failure?] {
    try {
      const at = landingOf(this.runtime, question);
      return [typeof at === "string" ? at : { unit: this.runtime.unit, at }];
    } catch (error) {
      return ["no-room", failureOf(error)];
    }
  }

  private instanceFor(entity: Entity, { map, instance }: Target, instanced: Instancing): string | undefined {
    const { name } = this.runtime;
    return instance ?? (map === name.map ? name.instance : (instanced.of?.(entity) ?? entity.owner));
  }

  private zoneFor(entity: Entity, { map, instance }: Target): ZoneName {
    const { instanced } = requireMap(this.runtime.world, map).definition;
    if (!instanced && instance === undefined) return { map };
    const chosen = instanced && this.instanceFor(entity, { map, instance }, instanced);
    if (chosen !== undefined) return { map, instance: requireText("An instance's name", chosen, MAX_NAME_LENGTH) };
    const mend = instanced ? "is instanced. Name an instance for an entity without an owner" : "has no instances";
    throw new WayfareError("invalid-argument", `The map ${show(map)} ${mend}.`);
  }

  private move(entity: Entity, begin: (finish: Finish) => void): Promise<MoveResult> {
    if (this.characters.leaving.has(entity)) return Promise.resolve({ moved: false, reason: "busy" });
    this.characters.leaving.add(entity);
    return new Promise<MoveResult>((resolve) => {
      begin((outcome) => {
        this.characters.leaving.delete(entity);
        resolve(outcome === "moved" ? { moved: true } : { moved: false, reason: outcome });
      });
    }).catch((error: unknown) => {
      this.characters.leaving.delete(entity);
      throw error;
    });
  }

  /** Without a failure, it is the entity that has gone in the meantime. */
  private excuse(failure: Failure | undefined): "unavailable" | "busy" {
    if (failure) this.runtime.log.warn(`A move to another map failed. ${failure.message}`);
    return failure ? "unavailable" : "busy";
  }

  private whenStored(then: () => void): void {
    const { shifts } = this.characters;
    this.runtime.hostCommands.send({ type: "save", all: false }, () => {
      this.characters.storedShifts = Math.max(this.characters.storedShifts, shifts);
      then();
    });
  }

  private partyOf(entity: Entity, { followers }: Crossing, takes = (_follower: Entity): boolean => true): Entity[] {
    return followers
      ? this.runtime.zone.host.withFollowers(entity, (other) => followers(other) && takes(other))
      : [entity];
  }

  private jump(entity: Entity, at: Point, how: Crossing, finish: Finish): void {
    const party = this.partyOf(entity, how);
    if (how.onCross) how.onCross();
    else entity.teleport(at);
    this.runtime.zone.host.carryAll(party, at);
    this.runtime.hostCommands.send({ type: "save", all: true }, () => finish("moved"));
  }

  private shiftWithin(carrier: Entity, at: Point, finish: Finish): void {
    const shift = this.runtime.zone.host.moveCarrier(carrier, at);
    if (typeof shift === "string") {
      finish(shift);
      return;
    }
    for (const place of this.characters.shiftResting(shift, this.runtime.unit)) this.runtime.writes.rest(place);
    this.whenStored(() => finish("moved"));
  }

  /**
   * Into an instance, another account's follower goes by itself, since it may belong in another or be locked out. A ship
   * always does, since it takes its riders.
   */
  private send(
    entity: Entity,
    to: Target,
    { unit, at }: { unit: Unit; at: Point },
    how: Crossing,
    finish: Finish,
  ): void {
    const { zone, hostCommands, log } = this.runtime;
    const isInstance = zoneNameOf(unit).instance !== undefined;
    const apart = new Set<Entity>();
    const party = this.partyOf(entity, how, (follower) => {
      const isStranger = follower.owner !== undefined && follower.owner !== entity.owner;
      if (follower.deck || (isInstance && isStranger)) apart.add(follower);
      return !apart.has(follower);
    });
    how.onCross?.();
    // The game's `onLeave` runs before they are packed, and may take a follower away.
    this.dispatch(party, { id: hostCommands.newId(), to: unit }, finish, () => ({
      records: zone.host
        .withdrawAll(party.filter((member) => member === entity || !member.removed))
        .map((record) => ({ ...record, z: 0, ...at })),
      resting: [],
      at,
    }));
    for (const follower of apart)
      log.guard(
        "a follower's move",
        () => follower.removed || this.transfer(follower, to, { followers: how.followers }),
      );
  }

  private sendCarrier(
    carrier: Entity,
    site: Site,
    map: string,
    transfer: { id: string; to: Unit },
    finish: Finish,
  ): void {
    const { host } = this.runtime.zone;
    host.boardFollowers(carrier);
    this.dispatch(host.withRiders(carrier), transfer, finish, () => {
      const { records, shift } = host.withdrawCarrier(carrier, site, map);
      return { records, resting: this.characters.shiftResting(shift, transfer.to) };
    });
  }

  private dispatch(
    travellers: Entity[],
    transfer: { id: string; to: Unit },
    finish: Finish,
    pack: () => { records: EntityRecord[]; resting: RestingPlace[]; at?: Point },
  ): void {
    const { writes, log } = this.runtime;
    const characters = travellers.filter((entity) => this.characters.is(entity));
    const followers: (() => void)[] = [];
    try {
      for (const { owner } of characters) followers.push(this.players.seeOff(owner as string));
      const contents: Contents = { ...pack(), characters: characters.map(({ id }) => id) };
      for (const { owner } of characters) this.characters.forget(owner as string);
      for (const record of contents.records) writes.keep(record);
      const entities = [...contents.records, ...contents.resting].map(({ id }) => id);
      writes.add("transfers", { ...transfer, entities, contents: encodeData(contents) });
      this.whenStored(() => finish("moved"));
    } catch (error) {
      log.failure("a move to another map", error);
      writes.add("cancelledReservations", transfer.id);
      finish("unavailable");
    }
    this.whenStored(() => {
      for (const follow of followers) follow();
    });
  }
}
