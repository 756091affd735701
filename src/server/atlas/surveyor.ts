import { encodeData, sameBytes } from "../../base/plain-data.ts";
import type { Point } from "../../base/point.ts";
import { isEditedAt } from "../../nav/atlas/survey.ts";
import { SurveyedMap } from "../../nav/atlas/surveyed-map.ts";
import { Budget } from "../../nav/budget.ts";
import { NavAgent } from "../../terrain/walk/nav-agent.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { Zone } from "../../zone/zone.ts";
import type { Platform } from "../cluster/platform.ts";
import { zoneNameOf } from "../game/units.ts";
import type { Lease } from "../store/store.ts";
import { inSlices, type MoverClass, moverClassOf, type SignedSurvey, signatureOf, surveyMap } from "./map-surveys.ts";
import type { SurveyCache } from "./survey-cache.ts";

/** Unless someone waits for it, a survey is renewed no sooner than this, and with a twentieth of the thread's time at most. */
const LEAST_REST_MS = 1000;
const REST_MS_PER_NODE = 20 * 1e-4;

interface Kept {
  readonly mover: MoverClass;
  /** The zone's version when its last survey began, and when the one that the store has did. */
  version?: number;
  storedVersion?: number;
  surveyed?: SurveyedMap;
  bytes?: Uint8Array;
  storedBytes?: Uint8Array;
}

/** Keeps the surveys of one running zone true. It works between ticks and only reads the zone. */
export class Surveyor {
  private readonly platform: Platform;
  private readonly zone: Zone;
  private readonly map: string;
  /** An instance says nothing of the map's other instances, so its surveys serve only itself. */
  private readonly isShared: boolean;
  private readonly findEntrance: () => Promise<Point | undefined>;
  private readonly byMover = new Map<string, Kept>();
  private entrance: Promise<Point | undefined> | undefined;
  private turn: Promise<unknown> = Promise.resolve();
  private jobs = 0;
  /** Whether the store has been told that its surveys are behind. */
  private flagged = false;
  private restsUntilMs = 0;
  private closed = false;

  constructor(lease: Lease, platform: Platform, zone: Zone, findEntrance: () => Promise<Point | undefined>) {
    const { map, instance } = zoneNameOf(lease.unit);
    this.platform = platform;
    this.zone = zone;
    this.map = map;
    this.isShared = instance === undefined;
    this.findEntrance = findEntrance;
  }

  /** While this holds, the zone is not unloaded. If it goes while it rests, the store knows that its surveys are stale. */
  get isWorking(): boolean {
    return this.jobs > 0;
  }

  /** Takes on the classes of mover that the map was ever surveyed for, since its file may have changed, and the players'. */
  start(cache: SurveyCache): void {
    const { world, store } = this.platform;
    const definitions = Object.values(world.maps);
    if (!this.isShared || (definitions.length === 1 && !definitions[0].generated)) return;
    this.keep(moverClassOf(world, world.newAccount.kind));
    this.inBackground(async () => {
      await cache.update(store);
      const movers = Object.keys(world.kinds).map((kind) => moverClassOf(world, kind));
      for (const mover of movers) if (cache.of(mover.key).has(this.map)) this.keep(mover);
    });
  }

  afterTick(): void {
    const { version } = this;
    const { clock, store } = this.platform;
    if (!this.isShared || this.jobs > 0) return;
    const behind = [...this.byMover.values()].filter(({ storedVersion }) => storedVersion !== version);
    if (behind.length === 0) {
      this.flagged = false;
    } else if (!this.flagged) {
      this.flagged = true;
      this.inBackground(async () => {
        for (const { mover } of behind) await store.keepSurvey({ map: this.map, mover: mover.key, stale: true });
      });
    } else if (clock.nowMs() >= this.restsUntilMs) {
      this.restsUntilMs = clock.nowMs() + LEAST_REST_MS;
      for (const kept of behind) this.inBackground(() => this.publish(kept));
    }
  }

  /** The zone as it is now. */
  survey(kind: string): Promise<SurveyedMap> {
    const kept = this.keep(moverClassOf(this.platform.world, kind));
    const { version } = this;
    return kept.surveyed && kept.version === version
      ? Promise.resolve(kept.surveyed)
      : this.inTurn(() => this.renew(kept, version));
  }

  /** Resolves once the store has the zone as it is now. */
  share(kind: string): Promise<void> {
    const kept = this.keep(moverClassOf(this.platform.world, kind));
    const { version } = this;
    return this.inTurn(() => this.publish(kept, version));
  }

  /** False where it is plain that nothing of this kind can stand there. On a map with roads, edits are not given away. */
  mayStand(kind: string, at: Point): boolean {
    const { terrain, roads } = this.zone;
    const agent = new NavAgent(terrain, moverClassOf(this.platform.world, kind).rules);
    return agent.layerOf(at) !== NO_LAYER || (roads !== undefined && isEditedAt(agent, at));
  }

  close(): void {
    this.closed = true;
  }

  private get version(): number {
    return this.zone.terrain.store.version + this.zone.host.portalsVersion;
  }

  private keep(mover: MoverClass): Kept {
    const kept = this.byMover.get(mover.key) ?? { mover };
    this.byMover.set(mover.key, kept);
    return kept;
  }

  private inTurn<Result>(job: () => Promise<Result>): Promise<Result> {
    this.jobs++;
    const done = this.turn.then(() => (this.closed ? new Promise<never>(() => {}) : job())).finally(() => this.jobs--);
    this.turn = done.catch(() => {});
    return done;
  }

  private inBackground(job: () => Promise<unknown>): void {
    this.inTurn(job).catch((error: unknown) =>
      this.platform.log.failure("the map's survey, which will be tried again", error),
    );
  }

  /** Does nothing if the last survey is of the zone at `wanted` or later. */
  private async renew(kept: Kept, wanted: number): Promise<SurveyedMap> {
    if (kept.surveyed && (kept.version as number) >= wanted) return kept.surveyed;
    const { clock, world } = this.platform;
    this.entrance ??= this.findEntrance();
    const entrance = await this.entrance;
    const { map, zone, version } = this;
    const facts = {
      map,
      terrain: zone.terrain.fork(),
      hasRoads: zone.roads !== undefined,
      areas: zone.host.areas(),
      entrance,
    };
    const budget = new Budget();
    const survey = await inSlices(clock, budget, surveyMap(facts, kept.mover.rules, budget));
    const bytes = encodeData({ signature: signatureOf(world, map), survey } satisfies SignedSurvey);
    if (!kept.surveyed || !kept.bytes || !sameBytes(bytes, kept.bytes)) {
      kept.surveyed = new SurveyedMap(map, survey);
      kept.bytes = bytes;
    }
    kept.version = version;
    this.restsUntilMs = Math.max(this.restsUntilMs, clock.nowMs()) + budget.spent * REST_MS_PER_NODE;
    return kept.surveyed;
  }

  private async publish(kept: Kept, wanted = this.version): Promise<void> {
    await this.renew(kept, wanted);
    const { mover, bytes, version } = kept;
    const stale = version !== this.version;
    const value = bytes === kept.storedBytes ? undefined : bytes;
    await this.platform.store.keepSurvey({ map: this.map, mover: mover.key, stale, value });
    kept.storedBytes = bytes;
    kept.storedVersion = version;
    // An edit may have come while that was written.
    this.flagged &&= stale;
  }
}
