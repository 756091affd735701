import { show, WayfareError } from "../../base/errors.ts";
import { decodeData } from "../../base/plain-data.ts";
import { requireText } from "../../base/validation.ts";
import { asJourney } from "../../sim/journeys/journey-record.ts";
import type { Preview } from "../../sim/journeys/previews.ts";
import { viewOf } from "../../sim/journeys/way-ahead.ts";
import { isOnRoll } from "../../sim/ships/plan.ts";
import type { EntityRecord } from "../../zone/persistence/entity-record.ts";
import type { Belief } from "../../zone/persistence/knowledge-record.ts";
import type { Directory } from "../cluster/directory.ts";
import { NOT_HERE } from "../cluster/messages.ts";
import type { Platform } from "../cluster/platform.ts";
import { type Asker, hasCode, PATIENCE_MS } from "../cluster/requests.ts";
import type { JourneyNews, JourneyOrder, OwnedEntities, OwnedEntity } from "../game/owned-entities.ts";
import { type ZoneName, zoneNameOf } from "../game/units.ts";
import { pause } from "../platform/clock.ts";
import { nameIn } from "../players/remote-orders.ts";
import type { LocatedEntity, StoredJourneyEnd, Unit } from "../store/store.ts";
import { beliefsOf, ENTITIES_A_PAGE, FRESHNESS_MS, rowsOf } from "./account-data.ts";
import { watchJourneys } from "./journey-watch.ts";
import { LOOK_AGAIN_MS } from "./reach.ts";

function storedView(row: LocatedEntity): OwnedEntity {
  const { id, kind, zone, hasJourney } = row;
  const record = decodeData(row.record) as EntityRecord;
  const { fields, order } = record;
  const { x, y, z } = isOnRoll(row) ? record : row;
  const view = { id, kind, ...nameIn(fields), x, y, z, ...zoneNameOf(zone), journey: null };
  const journey = hasJourney && asJourney(order);
  if (!journey) return view;
  return { ...view, journey: viewOf({ ...journey, closing: undefined }, view.map, [{ x, y }], 0) };
}

/**
 * Reads the store, and asks the zones that run.
 *
 * An operator's change goes through whoever holds the thing. A kick takes the account's next session number, so no zone
 * lets the old login in again, whatever the bus drops. A deletion asks each zone and tracker to drop its part, and the
 * store deletes the rest once no zone holds any. Only for a zone that cannot start are rows changed directly, after
 * raising its epoch.
 */
export class WorldAccess implements OwnedEntities {
  private readonly platform: Platform;
  private readonly asker: Asker;
  private readonly directory: Directory;
  private commands = 0;

  constructor(platform: Platform, asker: Asker, directory: Directory) {
    this.platform = platform;
    this.asker = asker;
    this.directory = directory;
  }

  async entitiesOf(account: string, { after = 0, limit = ENTITIES_A_PAGE } = {}): Promise<OwnedEntity[]> {
    return this.freshen(account, await this.platform.store.entitiesOf(account, after, limit));
  }

  async entity(account: string, id: number): Promise<OwnedEntity> {
    return (await this.freshen(account, [await this.locate(account, id)]))[0];
  }

  order(account: string, id: number, order: JourneyOrder, key?: string): Promise<OwnedEntity> {
    const command =
      key === undefined
        ? `${this.asker.name}/${this.commands++}`
        : `key/${id}/${requireText("An idempotency key", key, 256)}`;
    return this.atEntity(account, id, (zone, withinMs) =>
      this.asker.ask(zone, { type: "order", command, account, id, order }, { withinMs }),
    );
  }

  stop(account: string, id: number, key?: string): Promise<OwnedEntity> {
    return this.order(account, id, { waypoints: [] }, key);
  }

  preview(account: string, id: number, order: JourneyOrder, gone: AbortSignal): Promise<Preview> {
    const { asker } = this;
    const command = `${asker.name}/${this.commands++}`;
    return this.atEntity(account, id, (zone, withinMs) => {
      if (gone.aborted) throw new WayfareError("unavailable", "The preview is no longer wanted.");
      const cancel = (): unknown =>
        asker.ask(zone, { type: "cancel-preview", command, account }, { start: false }).catch(() => {});
      gone.addEventListener("abort", cancel);
      return asker
        .ask(zone, { type: "preview", command, account, id, order }, { withinMs })
        .finally(() => gone.removeEventListener("abort", cancel));
    });
  }

  async beliefsOf(account: string): Promise<(ZoneName & Belief)[]> {
    return beliefsOf(this.platform, account);
  }

  async zonesOf(account: string): Promise<Unit[]> {
    return [...new Set((await rowsOf(this.platform, account)).map(({ zone }) => zone))];
  }

  journeyEndsOf(account: string, after: number): Promise<StoredJourneyEnd[]> {
    return this.platform.store.journeyEndsOf(account, after);
  }

  watch(account: string, afterEnd: number, listener: (news: JourneyNews) => void): () => void {
    const travellers = async (): Promise<OwnedEntity[]> => {
      const rows = await rowsOf(this.platform, account);
      return this.freshen(
        account,
        rows.filter(({ hasJourney }) => hasJourney),
      );
    };
    return watchJourneys(this.platform, { account, afterEnd, travellers, listener });
  }

  private async locate(account: string, id: number): Promise<LocatedEntity> {
    const row = Number.isSafeInteger(id) ? await this.platform.store.findEntity(id) : undefined;
    if (row?.owner === account) return row;
    throw new WayfareError("unknown-entity", `This account has no entity ${show(id)}.`);
  }

  private async atEntity<Result>(
    account: string,
    id: number,
    ask: (zone: Unit, withinMs: number) => Promise<Result>,
  ): Promise<Result> {
    const { clock } = this.platform;
    const deadlineMs = clock.nowMs() + PATIENCE_MS;
    for (;;) {
      try {
        return await ask((await this.locate(account, id)).zone, deadlineMs - clock.nowMs());
      } catch (error) {
        if (!hasCode(error, NOT_HERE)) throw error;
        await pause(clock, LOOK_AGAIN_MS);
      }
    }
  }

  private async freshen(account: string, rows: LocatedEntity[]): Promise<OwnedEntity[]> {
    const live = rows.filter(
      ({ zone, state, hasJourney }) => state !== "logged-out" && (hasJourney || this.directory.epochOf(zone) > 0),
    );
    const answers = [...new Set(live.map(({ zone }) => zone))].map((zone) => {
      const ids = live.filter((row) => row.zone === zone).map(({ id }) => id);
      const patience = { withinMs: FRESHNESS_MS, start: false };
      return this.asker.ask(zone, { type: "describe", account, ids }, patience).catch(() => []);
    });
    const fresh = new Map((await Promise.all(answers)).flat().map((entity) => [entity.id, entity]));
    return rows.map((row) => fresh.get(row.id) ?? storedView(row));
  }
}
