import { show } from "../../base/errors.ts";
import { encodeData } from "../../base/plain-data.ts";
import { distance, type Point } from "../../base/point.ts";
import { shapeHolds } from "../../base/shapes.ts";
import { type Itinerary, type ItineraryRequest, planItinerary, type Stage } from "../../nav/atlas/itinerary.ts";
import { type Door, type PortalTarget, UNSURVEYED } from "../../nav/atlas/survey.ts";
import { SurveyedMap } from "../../nav/atlas/surveyed-map.ts";
import { Budget } from "../../nav/budget.ts";
import type { AtlasAnswer } from "../../sim/journeys/portal-links.ts";
import type { Platform } from "../cluster/platform.ts";
import type { Asker } from "../cluster/requests.ts";
import { findMap, requireMap } from "../game/units.ts";
import type { MapCache } from "../hosted/map-cache.ts";
import type { RouteCommand } from "../hosted/zone-commands.ts";
import { pause } from "../platform/clock.ts";
import { failureOf } from "../platform/log.ts";
import {
  inSlices,
  type MoverClass,
  moverClassOf,
  type SignedSurvey,
  signatureOf,
  sketchOf,
  surveyUnstarted,
} from "./map-surveys.ts";
import type { KnownMap, SurveyCache } from "./survey-cache.ts";
import type { Surveyor } from "./surveyor.ts";

/** Maps that one plan has loaded at a time. */
const LEARNT_AT_ONCE = 8;
/** Generated maps may lead to ever more of them, so one plan looks at only so many that are new. */
const MOST_GENERATED = 16;
/** How long a map that did not answer is taken as the game declares it. */
const SILENCE_MS = 30_000;
/** After each plan, the zone's next waits so many times as long as that took, which leaves the thread to the ticks. */
const REST_RATIO = 3;

/** What the zones of one thread share. */
export interface ThreadMaps {
  grounds: MapCache;
  surveys: SurveyCache;
}

export interface RouterParts {
  platform: Platform;
  maps: ThreadMaps;
  surveyor: Surveyor;
  asker: Asker;
}

/** One traveller's view of the world, while its way is planned. */
interface Trip {
  readonly command: RouteCommand;
  readonly mover: MoverClass;
  readonly home: SurveyedMap;
  readonly known: Map<string, KnownMap>;
  /** By map, the instance that its owner is bound to. */
  readonly bound: ReadonlyMap<string, string>;
  /** The maps that have been asked for their surveys, and stand-ins for those that gave none. */
  readonly asked: Set<string>;
  readonly sketches: Map<string, SurveyedMap>;
  /** Those that did not answer. */
  readonly silent: Set<string>;
  /** Generated maps that were left alone. */
  readonly skipped: Set<string>;
  generated: number;
}

/**
 * Plans the journeys of one zone across the world, and has maps surveyed as the need arises.
 *
 * Routes between maps are planned over surveys, outside the tick. A survey is a run-length picture of a map's rooms for
 * one class of mover, with its doors. It holds every cell because goals and landings can be anywhere, and so it also
 * gives the lines and lengths of other maps. A zone asks with a host command, so a replay needs no other map. Surveys
 * are only a cache: a traveller checks each door on the real ground, and a refusal is given only from surveys that are
 * known to be current.
 */
export class Router {
  private readonly parts: RouterParts;
  /** By mover and map, the surveys that are on their way. */
  private readonly learning = new Map<string, Promise<boolean>>();
  private turn: Promise<unknown> = Promise.resolve();

  constructor(parts: RouterParts) {
    this.parts = parts;
  }

  async route(command: RouteCommand): Promise<AtlasAnswer> {
    const trip = await this.begin(command);
    const ways: Stage[][] = [];
    let { from } = command;
    for (const to of command.to) {
      const stages = await this.wayTo(trip, from, to);
      if (typeof stages === "string") return { status: stages, ways };
      ways.push(stages);
      const door = this.mapNamed(trip, to.map)?.survey.doors.find(
        (door) => door.shape && shapeHolds(door.shape, to.x, to.y) && this.admits(trip, door, to.map),
      );
      const end = stages[stages.length - 1].points.at(-1) as Point;
      from = door?.to ?? (distance(end, to) > 0 ? { ...end, map: to.map } : to);
    }
    return { status: "found", ways };
  }

  private async begin(command: RouteCommand): Promise<Trip> {
    const { platform, maps, surveyor } = this.parts;
    const { world, store } = platform;
    const { kind, owner } = command;
    const mayBeBound = owner !== undefined && Object.values(world.maps).some(({ instanced }) => instanced);
    const [home, lockouts] = await Promise.all([
      surveyor.survey(kind),
      mayBeBound ? store.lockoutsOf(owner) : [],
      maps.surveys.update(store),
    ]);
    const mover = moverClassOf(world, kind);
    return {
      command,
      mover,
      home,
      known: maps.surveys.of(mover.key),
      bound: new Map(lockouts.map(({ map, instance }) => [map, instance])),
      asked: new Set([home.name]),
      sketches: new Map(),
      silent: new Set(),
      skipped: new Set(),
      generated: 0,
    };
  }

  /**
   * A way that was found is trusted unless one of its maps is known to have changed. A refusal is not: any map's file may
   * have gained a door since it was last loaded, so those are looked at first.
   */
  private async wayTo(
    trip: Trip,
    from: PortalTarget,
    to: Point & { map: string },
  ): Promise<Stage[] | "no-route" | "partial"> {
    const { command, known, asked, mover } = trip;
    const { generated } = requireMap(this.parts.platform.world, to.map).definition;
    // On the traveller's own map, the zone knows best what is near.
    const nearest = command.nearest && to.map !== from.map;
    const isClick = command.nearest && !nearest;
    const request: ItineraryRequest = {
      from,
      to,
      nearest,
      movement: mover.rules.movement,
      mapNamed: (name) => this.mapNamed(trip, name),
      admits: (door, map) => this.admits(trip, door, map),
    };
    if (!generated && !this.mapNamed(trip, to.map)) await this.learn(trip, [to.map]);
    for (;;) {
      const isClosed = !nearest && this.mapNamed(trip, to.map)?.roomsAt(to).length === 0;
      const { stages, unknown, searched } = isClosed
        ? { stages: undefined, unknown: [], searched: [to.map] }
        : await this.plan(request);
      const isExact = stages && distance(stages[stages.length - 1].points.at(-1) as Point, to) === 0;
      const doubted = (isExact ? stages.map(({ map }) => map as string) : searched).filter((map) => {
        const { stale, confirmed } = known.get(map) ?? {};
        return !asked.has(map) && (stale || (!confirmed && !isExact && !isClick));
      });
      const wanted = unknown.length > 0 ? unknown : doubted;
      if (wanted.length > 0) await this.learn(trip, [...new Set(wanted)].slice(0, LEARNT_AT_ONCE));
      else if (!stages) return searched.some((map) => trip.silent.has(map)) ? "partial" : "no-route";
      else return command.nearest || (await this.mayStand(trip, to)) ? stages : "no-route";
    }
  }

  private plan(request: ItineraryRequest): Promise<Itinerary> {
    const { clock } = this.parts.platform;
    let tookMs = 0;
    const planned = this.turn.then(() => {
      const startMs = clock.nowMs();
      const itinerary = planItinerary(request);
      tookMs = clock.nowMs() - startMs;
      return itinerary;
    });
    this.turn = planned.catch(() => {}).then(() => pause(clock, REST_RATIO * tookMs));
    return planned;
  }

  private mapNamed({ home, known, sketches }: Trip, name: string): SurveyedMap | undefined {
    return name === home.name ? home : (known.get(name)?.surveyed ?? sketches.get(name));
  }

  private admits({ command, bound, skipped, known }: Trip, { kinds, to, at }: Door, map: string): boolean {
    if (kinds?.includes(command.kind) === false || skipped.has(to.map)) return false;
    if (command.avoided.some((spot) => spot.map === map && distance(spot, at) === 0)) return false;
    // Most doors are of this sort, and a search asks about thousands.
    if (to.instance === undefined && command.homeless.length === 0 && known.has(to.map)) return true;
    const found = findMap(this.parts.platform.world, to.map);
    if (!found) return false;
    if (to.instance === undefined) return to.map === map || !command.homeless.includes(found.type);
    return found.definition.instanced !== undefined && (bound.get(to.map) ?? to.instance) === to.instance;
  }

  /** Only a goal on ground that was too large to survey takes a question. */
  private async mayStand(trip: Trip, to: Point & { map: string }): Promise<boolean> {
    const { surveyor, asker } = this.parts;
    const { kind } = trip.command;
    const map = this.mapNamed(trip, to.map) as SurveyedMap;
    if (map.survey.provisional || !map.roomsAt(to).includes(UNSURVEYED)) return true;
    if (map === trip.home) return surveyor.mayStand(kind, to);
    return asker.ask(to.map, { type: "may-stand", kind, at: to }).catch(() => true);
  }

  private async learn(trip: Trip, names: readonly string[]): Promise<void> {
    const { platform, maps } = this.parts;
    const { world, store } = platform;
    const learnOne = async (map: string): Promise<void> => {
      const isNew = requireMap(world, map).definition.generated && !trip.known.has(map);
      trip.asked.add(map);
      if (isNew && ++trip.generated > MOST_GENERATED) trip.skipped.add(map);
      else if (!(await this.surveyOnce(trip, map))) trip.silent.add(map);
    };
    await Promise.all(names.map(learnOne));
    await maps.surveys.update(store);
    for (const map of names) {
      const known = trip.known.get(map);
      if (known && !trip.silent.has(map)) known.confirmed ||= !trip.skipped.has(map);
      trip.sketches.set(map, new SurveyedMap(map, sketchOf(world, map)));
    }
  }

  /** Gives whether the store now has the map's survey. */
  private surveyOnce(trip: Trip, map: string): Promise<boolean> {
    const { clock, log } = this.parts.platform;
    const { silentUntilMs } = this.parts.maps.surveys;
    if (clock.nowMs() < (silentUntilMs.get(map) ?? -Infinity)) return Promise.resolve(false);
    const key = `${trip.mover.key} ${map}`;
    const onFailure = (error: unknown): boolean => {
      silentUntilMs.set(map, clock.nowMs() + SILENCE_MS);
      log.warn(`Journeys are planned without a look at the map ${show(map)}. ${failureOf(error).message}`);
      return false;
    };
    const survey =
      this.learning.get(key) ??
      this.survey(trip, map)
        .then(() => true, onFailure)
        .finally(() => this.learning.delete(key));
    this.learning.set(key, survey);
    return survey;
  }

  private async survey({ command, mover, known }: Trip, map: string): Promise<void> {
    const { platform, maps, asker } = this.parts;
    const { world, store, clock } = platform;
    const { instanced, generated } = requireMap(world, map).definition;
    const wasVisited = known.has(map) && !known.get(map)?.surveyed.survey.provisional;
    if (!instanced && (!generated || wasVisited)) {
      await asker.ask(map, { type: "survey", kind: command.kind });
      return;
    }
    const loan = maps.grounds.borrow(map, () => {});
    try {
      const budget = new Budget();
      const survey = await inSlices(clock, budget, surveyUnstarted(world, map, await loan.ground, mover.rules, budget));
      const value = encodeData({ signature: signatureOf(world, map), survey } satisfies SignedSurvey);
      await store.keepSurvey({ map, mover: mover.key, stale: false, value });
    } finally {
      loan.giveBack();
    }
  }
}
