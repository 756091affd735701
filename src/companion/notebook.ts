import type { Collections, NotebookChange, Revisions } from "./api-types.ts";
import type { CompanionClient } from "./companion-client.ts";
import { EventStream } from "./event-stream.ts";
import { SyncedCollection } from "./synced-collection.ts";

/** A socket carries no revisions, so they are asked for this often, in case the last change was lost. */
const CHECK_MS = 30_000;

/** As much of what `connect` gives as a notebook needs. */
export interface GameFeed {
  /** Listens for a notebook's change, or for a zone's beginning. Returns the function that stops the listener. */
  on(event: "notebook", listener: (change: NotebookChange) => void): () => void;
  /** Listens for a notebook's change, or for a zone's beginning. Returns the function that stops the listener. */
  on(event: "welcome", listener: () => void): () => void;
}

type Api<Values> = Pick<CompanionClient<Values>, "list" | "put" | "delete" | "revisions">;

/**
 * An account's collections, kept up to date.
 *
 * An app that misses the news of a write lists the collection again, at the latest after the stream's next heartbeat
 * or, in a game, 30 s.
 */
export class Notebook<Values = Collections> {
  private readonly api: Api<Values>;
  private readonly collections = new Map<string, SyncedCollection<unknown>>();
  private readonly closing = new AbortController();
  private readonly stops: (() => void)[];

  /** @internal */
  constructor(api: Api<Values>, feed: EventStream | GameFeed) {
    this.api = api;
    const hear = (change: NotebookChange): void => this.collections.get(change.collection)?.hear(change);
    if (feed instanceof EventStream) {
      this.stops = [feed.on("notebook", hear), feed.on("heartbeat", (revisions) => this.compare(revisions))];
    } else {
      const timer = setInterval(() => this.check(), CHECK_MS);
      this.stops = [feed.on("notebook", hear), feed.on("welcome", () => this.check()), () => clearInterval(timer)];
    }
  }

  /** Lists the collection on first use, and keeps it from then on. */
  collection<Name extends keyof Values & string>(name: Name): SyncedCollection<Values[Name]> {
    const { api, collections } = this;
    const collection =
      collections.get(name) ??
      new SyncedCollection<Values[Name]>(
        {
          list: () => api.list(name),
          put: (key, value, options) => api.put(name, key, value, options),
          delete: (key, options) => api.delete(name, key, options),
        },
        this.closing.signal,
      );
    collections.set(name, collection);
    return collection as SyncedCollection<Values[Name]>;
  }

  /** Stops listening. The feed stays open. */
  close(): void {
    this.closing.abort();
    for (const stop of this.stops) stop();
  }

  private check(): void {
    // A check that fails is made up for by the next.
    this.api.revisions().then(
      (revisions) => this.compare(revisions),
      () => {},
    );
  }

  private compare({ collections }: Revisions): void {
    for (const { name, revision } of collections) this.collections.get(name)?.hearOf(revision);
  }
}

/** Reads and writes through `api`, and hears changes from `feed`: an event stream, or the game's own client. */
export function openNotebook<Values = Collections>(
  api: CompanionClient<Values>,
  feed: EventStream | GameFeed,
): Notebook<Values> {
  return new Notebook<Values>(api, feed);
}
