import type { Drawing } from "../maps/art/drawing.ts";
import type {
  Account,
  Blockage,
  Chart,
  Collections,
  Grant,
  Journey,
  JourneyEnd,
  JourneyOrder,
  Listing,
  OwnedEntity,
  Pairing,
  Preview,
  Receipt,
  Revisions,
  WriteOptions,
} from "./api-types.ts";
import { EventStream } from "./event-stream.ts";
import { MAX_DRAWING_FILES, MAX_PAGE } from "./limits.ts";
import { type CompanionClientOptions, Transport } from "./transport.ts";

/** The HTTP API of a served world. Refusals are `ProblemError`s; with no answer, the error's code is "unreachable". */
export class CompanionClient<Values = Collections> {
  private readonly transport: Transport;

  /** @internal */
  constructor(transport: Transport) {
    this.transport = transport;
  }

  /** Who the token stands for. */
  account(): Promise<Account> {
    return this.transport.json("GET", ["account"]);
  }

  /** All that the account owns, on every map. */
  async entities(): Promise<OwnedEntity[]> {
    return (await this.pages<{ entities: OwnedEntity[] }>(["entities"])).flatMap(({ entities }) => entities);
  }

  /** One owned entity. Rejects with "unknown-entity" for any other. */
  entity(id: number): Promise<OwnedEntity> {
    return this.transport.json("GET", ["entities", id]);
  }

  /** An owned entity's journey, or null if it has none. */
  async journey(id: number): Promise<Journey | null> {
    return (await this.transport.json<Pick<OwnedEntity, "journey">>("GET", ["entities", id, "journey"])).journey;
  }

  /** Resolves once the order is stored. */
  travel(id: number, order: JourneyOrder): Promise<OwnedEntity> {
    return this.transport.json("PUT", ["entities", id, "journey"], { body: order });
  }

  /** Ends an owned entity's journey, and gives the entity as it then is. */
  stop(id: number): Promise<OwnedEntity> {
    return this.transport.json("DELETE", ["entities", id, "journey"]);
  }

  /** The way that the entity would take, by what the account believes. Nothing is ordered. */
  preview(id: number, order: JourneyOrder, signal?: AbortSignal): Promise<Preview> {
    return this.transport.json("POST", ["entities", id, "preview"], { body: order, signal });
  }

  /** The most recent, oldest first. */
  async journeyEnds(after = 0): Promise<JourneyEnd[]> {
    return (await this.transport.json<{ ends: JourneyEnd[] }>("GET", ["journey-ends"], { query: { after } })).ends;
  }

  /** The road edges that the account believes blocked. */
  async blockages(): Promise<Blockage[]> {
    return (await this.transport.json<{ blockages: Blockage[] }>("GET", ["blockages"])).blockages;
  }

  /** A map's bounds, places and roads. */
  chart(map: string): Promise<Chart> {
    return this.transport.json("GET", ["maps", map]);
  }

  /** A map's named places. */
  async places(map: string): Promise<Chart["places"]> {
    return (await this.transport.json<Pick<Chart, "places">>("GET", ["maps", map, "places"])).places;
  }

  /** A PNG of 256 pixels a side, each 2^level metres wide. `x` and `y` count tiles from the map's origin. */
  tile(map: string, { level, x, y }: { level: number; x: number; y: number }, signal?: AbortSignal): Promise<Blob> {
    return this.transport.exchange("GET", ["maps", map, "tiles", level, x, y], { signal }, (answer) => answer.blob());
  }

  /** How a map looks in its editor. Undefined for one that has no looks of its own. */
  async drawing(map: string): Promise<Drawing | undefined> {
    return (await this.transport.json<Drawing | null>("GET", ["maps", map, "drawing"])) ?? undefined;
  }

  /** The first `count` of the drawing's `files`, many to a request. Undefined for each that the server does not find. */
  async drawingFiles(map: string, count: number): Promise<(Blob | undefined)[]> {
    const files: Blob[] = [];
    while (files.length < count) {
      const path = ["maps", map, "drawing", "files", files.length];
      const query = { count: Math.min(count - files.length, MAX_DRAWING_FILES) };
      const parts = await this.transport.exchange("GET", path, { query, large: true }, (answer) => answer.formData());
      files.push(...(parts.getAll("file") as Blob[]));
    }
    return files.map((file) => (file.size > 0 ? file : undefined));
  }

  /** The revision of each collection, which shows cheaply whether anything has changed. */
  revisions(): Promise<Revisions> {
    return this.transport.json("GET", ["notebook"]);
  }

  /** All entries, each as of `revision` or later. */
  async list<Name extends keyof Values & string>(collection: Name): Promise<Listing<Values[Name]>> {
    const pages = await this.pages<Listing<Values[Name]>>(["notebook", collection]);
    return { revision: pages[0].revision, entries: pages.flatMap(({ entries }) => entries) };
  }

  /** Stores a value under a key, in place of any that is there. */
  put<Name extends keyof Values & string>(
    collection: Name,
    key: string,
    value: Values[Name],
    { revision }: WriteOptions = {},
  ): Promise<Receipt> {
    return this.transport.json("PUT", ["notebook", collection, key], { body: value, query: { revision } });
  }

  /** Deletes the entry under a key. */
  delete(collection: keyof Values & string, key: string, { revision }: WriteOptions = {}): Promise<Receipt> {
    return this.transport.json("DELETE", ["notebook", collection, key], { query: { revision } });
  }

  /** A code with which one other device can sign in to this account. */
  startPairing(): Promise<Pairing> {
    return this.transport.json("POST", ["pairings"]);
  }

  /** Needs no token, and gives one. */
  redeemPairing(code: string): Promise<Grant> {
    return this.transport.json("POST", ["tokens"], { body: { code }, once: true });
  }

  /** Opens the event stream. It starts with the kept journey ends that are numbered above `afterEnd`. */
  events({ afterEnd = 0 } = {}): EventStream {
    return new EventStream(this.transport, afterEnd);
  }

  private async pages<Page>(path: string[]): Promise<Page[]> {
    const pages: (Page & { cursor?: string })[] = [];
    do pages.push(await this.transport.json("GET", path, { query: { cursor: pages.at(-1)?.cursor, limit: MAX_PAGE } }));
    while (pages.at(-1)?.cursor !== undefined);
    return pages;
  }
}

/**
 * A client of the API of the served world at an http(s) address. `Values` types a game's own collections.
 *
 * A refusal is a `ProblemError`. A request without an answer is tried three times under one idempotency key, and then
 * fails as `unreachable`. A bundle that does not use `schemas` has no zod.
 *
 * The stream at `/events` has these:
 *
 * | Event | Data |
 * |---|---|
 * | `heartbeat` | As `GET /notebook`. It comes on connecting and every 10 s, when the token is checked again. |
 * | `notebook` | `{ collection, key, revision, value }`, without `value` for a deletion |
 * | `progress` | `{ entities }` that have journeys, each second |
 * | `journey-end` | Each kept end above `after` or `Last-Event-ID`, once and in order. Its `number` is the event's id. |
 */
export function createCompanion<Values = Collections>(
  url: string,
  options: CompanionClientOptions = {},
): CompanionClient<Values> {
  return new CompanionClient(new Transport(url, options));
}
