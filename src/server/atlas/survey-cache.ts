import { decodeData } from "../../base/plain-data.ts";
import { SurveyedMap } from "../../nav/atlas/surveyed-map.ts";
import { findMap } from "../game/units.ts";
import type { WorldDefinition } from "../game/world.ts";
import type { Store } from "../store/store.ts";
import { type SignedSurvey, signatureOf } from "./map-surveys.ts";

export interface KnownMap {
  surveyed: SurveyedMap;
  /** Its zone has changed since, and will write another. */
  stale: boolean;
  /** It was made or confirmed since this thread began, so the map's file is as it was then. */
  confirmed: boolean;
}

/** One thread's copy of the stored surveys. */
export class SurveyCache {
  /** By map, the time until which it is not asked again, since it did not answer. */
  readonly silentUntilMs = new Map<string, number>();
  private readonly world: WorldDefinition;
  private readonly startedAtMs: number;
  private readonly byMover = new Map<string, Map<string, KnownMap>>();
  private revision = 0;

  constructor(world: WorldDefinition, startedAtMs: number) {
    this.world = world;
    this.startedAtMs = startedAtMs;
  }

  /** By map. It stays up to date. */
  of(mover: string): Map<string, KnownMap> {
    const maps = this.byMover.get(mover) ?? new Map<string, KnownMap>();
    this.byMover.set(mover, maps);
    return maps;
  }

  /** Reads what has been written since the last call. */
  async update(store: Store): Promise<void> {
    for (const { map, mover, revision, stale, checkedAtMs, value } of await store.surveysSince(this.revision)) {
      if (revision <= this.revision) continue;
      this.revision = revision;
      const maps = this.of(mover);
      const surveyed = value ? this.open(map, value) : maps.get(map)?.surveyed;
      if (surveyed) maps.set(map, { surveyed, stale, confirmed: checkedAtMs > this.startedAtMs });
      else maps.delete(map);
    }
  }

  private open(map: string, value: Uint8Array): SurveyedMap | undefined {
    const { signature, survey } = decodeData(value) as SignedSurvey;
    return findMap(this.world, map) && signature === signatureOf(this.world, map)
      ? new SurveyedMap(map, survey)
      : undefined;
  }
}
