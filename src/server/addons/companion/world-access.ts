import { show, WayfareError } from "../../../base/errors.ts";
import { decodeData } from "../../../base/plain-data.ts";
import { requireNumber, requireText } from "../../../base/validation.ts";
import { asJourney } from "../../../sim/journeys/journey-record.ts";
import type { Preview } from "../../../sim/journeys/previews.ts";
import type { EntityRecord } from "../../../zone/persistence/entity-record.ts";
import type { Belief, KnowledgeRecord } from "../../../zone/persistence/knowledge-record.ts";
import type { Directory } from "../../cluster/directory.ts";
import { type AccountEvent, type JourneyOrder, NOT_HERE, type OwnedEntity, subjects } from "../../cluster/messages.ts";
import type { Platform } from "../../cluster/platform.ts";
import { type Asker, hasCode, PATIENCE_MS } from "../../cluster/requests.ts";
import { findMap, type ZoneName, zoneNameOf } from "../../game/units.ts";
import { pause } from "../../platform/clock.ts";
import { nameIn } from "../../players/remote-orders.ts";
import type { LocatedEntity, Unit } from "../../store/store.ts";
import type { Chart, SampleGrid, Samples } from "./charts.ts";
import { type JourneyNews, watchJourneys } from "./journey-watch.ts";

/** A list waits this long for a zone, and then makes do with what is stored. */
const FRESHNESS_MS = 1500;
const LOOK_AGAIN_MS = 50;
const PAGE = 1000;
const MAX_SAMPLES_A_SIDE = 260;
const MAX_SAMPLE_SPACING = 1e6;

function storedView({ id, kind, x, y, z, zone, hasJourney, record }: LocatedEntity): OwnedEntity {
  const { fields, order } = decodeData(record) as EntityRecord;
  const view = { id, kind, ...nameIn(fields), x, y, z, ...zoneNameOf(zone), journey: null };
  const journey = hasJourney && asJourney(order);
  if (!journey) return view;
  const { waypoints, next, paused, name, route } = journey;
  const leaves = waypoints.findIndex(({ map = view.map }, i) => i >= next && map !== view.map);
  const ahead = waypoints.slice(next, leaves < 0 ? undefined : leaves);
  return { ...view, journey: { waypoints, next, ahead, etaMs: null, paused, name, route } };
}

/**
 * The world as one account may see and order it, from any node. Refusals are `WayfareError`s: "unknown-entity" also for
 * another's, "unknown-map", "unavailable" and "out-of-service" for a zone that does not answer, and the zone's own.
 */
export class WorldAccess {
  private readonly platform: Platform;
  private readonly asker: Asker;
  private readonly directory: Directory;
  private commands = 0;

  constructor(platform: Platform, asker: Asker, directory: Directory) {
    this.platform = platform;
    this.asker = asker;
    this.directory = directory;
  }

  /** By id, those above `after`: fresh from the zones that run, and otherwise as stored. */
  async entitiesOf(account: string, { after = 0, limit = PAGE } = {}): Promise<OwnedEntity[]> {
    return this.freshen(account, await this.platform.store.entitiesOf(account, after, limit));
  }

  async entity(account: string, id: number): Promise<OwnedEntity> {
    return (await this.freshen(account, [await this.locate(account, id)]))[0];
  }

  /**
   * Resolves once the order is stored. A logged-out character comes into the world for it. A repeat with the same `key`
   * within a day does nothing, and gets the first one's answer.
   */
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

  /** The way that the entity would take, by what the account believes. The zone stops its search once `gone` aborts. */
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

  /** The blockages that the account has learned of, on every map. */
  async beliefsOf(account: string): Promise<(ZoneName & Belief)[]> {
    const rows = await this.platform.store.knowledgeOf(`owner:${account}`);
    return rows.flatMap(({ zone, value }) =>
      (decodeData(value) as KnowledgeRecord).beliefs.map((belief) => ({ ...zoneNameOf(zone), ...belief })),
    );
  }

  /** The maps that every account may look at. It may also look at any where it has an entity. */
  get openMaps(): string[] {
    const { maps } = this.platform.world;
    return Object.keys(maps).filter((map) => !maps[map].instanced && !maps[map].generated);
  }

  async chart(account: string, map: string): Promise<Chart> {
    return this.askMap(account, map, "chart");
  }

  /** For a picture of a map. The same for every account, for as long as the map's file or generator is. */
  async sample(account: string, map: string, { x, y, spacing, columns, rows }: SampleGrid): Promise<Samples> {
    const side = { whole: true, min: 1, max: MAX_SAMPLES_A_SIDE };
    const grid = {
      x: requireNumber("x", x),
      y: requireNumber("y", y),
      spacing: requireNumber("spacing", spacing, { above: 0, max: MAX_SAMPLE_SPACING }),
      columns: requireNumber("columns", columns, side),
      rows: requireNumber("rows", rows, side),
    };
    return this.askMap(account, map, "sample", grid);
  }

  /**
   * Tells every stored journey end numbered above `afterEnd`, once and in order, and each second the entities that
   * have journeys. It makes up for what the bus drops. Returns the function that stops it.
   */
  watch(account: string, afterEnd: number, listener: (news: JourneyNews) => void): () => void {
    const travellers = async (): Promise<OwnedEntity[]> => {
      const rows = await this.rowsOf(account);
      return this.freshen(
        account,
        rows.filter(({ hasJourney }) => hasJourney),
      );
    };
    return watchJourneys(this.platform, { account, afterEnd, travellers, listener });
  }

  /** Sends one of the world's `messages.toClient` to the account's game, if it is logged in. The bus may drop it. */
  push(account: string, name: string, value: unknown): void {
    const event: AccountEvent = { type: "message", name, value };
    this.platform.bus.publish(subjects.account(account), event);
  }

  private async rowsOf(account: string): Promise<LocatedEntity[]> {
    const rows: LocatedEntity[] = [];
    for (;;) {
      const page = await this.platform.store.entitiesOf(account, rows.at(-1)?.id ?? 0, PAGE);
      rows.push(...page);
      if (page.length < PAGE) return rows;
    }
  }

  private async locate(account: string, id: number): Promise<LocatedEntity> {
    const row = Number.isSafeInteger(id) ? await this.platform.store.findEntity(id) : undefined;
    if (row?.owner === account) return row;
    throw new WayfareError("unknown-entity", `This account has no entity ${show(id)}.`);
  }

  /** Follows an entity that is changing zones. */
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

  private async askMap<Answer>(account: string, map: string, name: string, value?: unknown): Promise<Answer> {
    const zone = await this.zoneShowing(account, map);
    return this.asker.ask(zone, { type: "addon", addon: "companion", name, value }) as Promise<Answer>;
  }

  private async zoneShowing(account: string, map: string): Promise<Unit> {
    if (this.openMaps.includes(map)) return map;
    const rows = findMap(this.platform.world, map) ? await this.rowsOf(account) : [];
    const visited = rows.find(({ zone }) => zoneNameOf(zone).map === map);
    if (visited) return visited.zone;
    throw new WayfareError("unknown-map", `This account knows no map ${show(map)}.`);
  }
}
