import { isDeepStrictEqual } from "node:util";
import type { NotebookChange, Receipt, WriteOptions } from "../../src/companion/api-types.ts";
import { type RemoteCollection, SyncedCollection } from "../../src/companion/synced-collection.ts";
import { readCollections } from "../../src/server/addons/companion/notebook/collections.ts";
import { Notebooks } from "../../src/server/addons/companion/notebook/notebooks.ts";
import type { Cluster, Server } from "../machines/cluster.ts";
import type { Trial } from "../trial.ts";
import { request } from "./requests.ts";

const COLLECTION = "preferences";
const KEYS = ["a", "b", "c"];
const PAGE = { limit: 100 };
const WRITE_MS = 1500;
const COLLECTIONS = readCollections();

/** Two apps that write to one notebook at once, each with a copy of its own. */
export class Scribes {
  private readonly account: string;
  private readonly trial: Trial;
  private readonly cluster: Cluster;
  private readonly copies: SyncedCollection<unknown>[];
  /** By revision, the writes that were acknowledged or announced. */
  private readonly history = new Map<number, NotebookChange>();
  private writes = 0;

  constructor(account: string, trial: Trial, cluster: Cluster) {
    this.account = account;
    this.trial = trial;
    this.cluster = cluster;
    this.copies = [0, 1].map(() => new SyncedCollection(this.remote(), new AbortController().signal));
    trial.duringStorm(WRITE_MS, () => this.write());
  }

  /** After the storm. It gives each copy the heartbeat that an event stream would, and tells what is still amiss. */
  async disagreement(): Promise<string | undefined> {
    const { account, trial } = this;
    if (this.writes > 0) return `A write to the notebook of ${account} has had no answer`;
    const { revision, entries } = await this.cluster.store.direct.listEntries(account, COLLECTION, PAGE);
    for (const { key, value, revision: written } of this.history.values()) {
      const entry = entries.find((other) => other.key === key);
      // A later write may have been stored whose answer and announcement were both lost.
      const overtaken = entry ? entry.revision > written : revision > written;
      if (!overtaken && entry?.value !== value)
        trial.fail("nothing-lost", `The notebook of ${account} has lost write ${written}, to ${key}.`);
    }
    const stored = new Map(entries.map((entry) => [entry.key, entry]));
    const wrong = this.copies.find((copy) => !isDeepStrictEqual(copy.entries, stored));
    for (const copy of this.copies) copy.hearOf(revision);
    return wrong && `A copy of the notebook of ${account} differs from the store, at revision ${wrong.revision}`;
  }

  private write(): void {
    const { trial } = this;
    const { dice } = trial;
    const [copy, key] = [dice.pick(this.copies), dice.pick(KEYS)];
    const options = dice.chance(0.4) ? { revision: copy.entries.get(key)?.revision ?? 0 } : {};
    this.writes++;
    (dice.chance(0.25) ? copy.delete(key, options) : copy.put(key, trial.newName("value"), options))
      .then(
        () => trial.note("acknowledged: note", key),
        (error: { code: string }) => error.code === "conflict" || trial.blame(error),
      )
      .finally(() => this.writes--);
  }

  private remote(): RemoteCollection<unknown> {
    const { account, trial, cluster } = this;
    const write = async (key: string, options: WriteOptions | undefined, value?: unknown): Promise<Receipt> => {
      const target = {
        account,
        collection: COLLECTION,
        key,
        expectedRevision: options?.revision,
        requestId: trial.newName("request"),
      };
      const receipt = await request(trial, cluster, (server) => {
        const notebooks = this.notebooksOn(server);
        return value === undefined ? notebooks.delete(target) : notebooks.put(target, value);
      });
      if (receipt.changed || value !== undefined) this.remember(receipt);
      return receipt;
    };
    return {
      list: () => request(trial, cluster, (server) => this.notebooksOn(server).list(account, COLLECTION, PAGE)),
      put: (key, value, options) => write(key, options, value),
      delete: (key, options) => write(key, options),
    };
  }

  private notebooksOn({ store }: Server): Notebooks {
    const announce = (_account: string, change: NotebookChange): void => this.announce(change);
    return new Notebooks({ store, collections: COLLECTIONS, announce, placesOn: async () => [] });
  }

  private announce(change: NotebookChange): void {
    const { weather } = this.cluster;
    const { timeline } = this.trial;
    this.remember(change);
    for (const copy of this.copies) {
      const hear = (): void => copy.hear(change);
      if (weather.strikes("repeat")) timeline.after(weather.delayMs(), hear);
      if (!weather.strikes("loss"))
        timeline.after(weather.strikes("delay") ? weather.delayMs() : weather.latencyMs(), hear);
    }
  }

  private remember(change: NotebookChange): void {
    const { key, value, revision } = change;
    for (const other of this.history.values()) {
      const same = other.key === key && other.value === value;
      if (other.revision === revision ? !same : same && value !== undefined)
        this.trial.fail("nothing-lost", `Notebook writes ${other.revision} and ${revision} clash, over ${key}.`);
    }
    this.history.set(revision, change);
  }
}
