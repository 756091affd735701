import { show } from "../../../../base/errors.ts";
import type {
  Chart,
  Entry,
  Mark,
  NotebookChange,
  Receipt,
  Revisions,
  Route,
  Waypoint,
} from "../../../../companion/api-types.ts";
import { ProblemError } from "../../../../companion/problem-error.ts";
import type { EntryDeletion, NotebookPage, NotebookResult, NotebookStore } from "../../../store/notebook-store.ts";
import type { CollectionRules } from "./collections.ts";
import { pastLimit, wrongFields } from "./refusals.ts";
import { withName } from "./route-names.ts";

export interface NotebookParts {
  store: NotebookStore;
  collections: ReadonlyMap<string, CollectionRules>;
  /** Tells the account's apps of a write that is stored. It may be lost on the way. */
  announce(account: string, change: NotebookChange): void;
  /** Without it, a route or a mark may name any map. */
  hasMap?(map: string): boolean;
  /** Those of a map as the account may see it. Without a map, of the one that the account is on. */
  placesOn(account: string, map: string | undefined): Promise<Chart["places"]>;
}

/** Every account's notebook. It holds nothing itself, so any node can serve any account. */
export class Notebooks {
  private readonly parts: NotebookParts;

  constructor(parts: NotebookParts) {
    this.parts = parts;
  }

  async revisions(account: string): Promise<Revisions> {
    const collections = [...this.parts.collections.keys()].map(async (name) => {
      const { revision } = await this.list(account, name, { limit: 1 });
      return { name, revision };
    });
    return { collections: await Promise.all(collections) };
  }

  async list(account: string, collection: string, page: { after?: string; limit: number }): Promise<NotebookPage> {
    this.rulesOf(collection);
    return this.parts.store.listEntries(account, collection, page);
  }

  async read(account: string, collection: string, key: string): Promise<Entry> {
    this.rulesOf(collection);
    const entry = await this.parts.store.readEntry(account, collection, key);
    if (entry) return entry;
    throw new ProblemError(404, "unknown-entry", `This account has no ${show(key)} in ${show(collection)}.`);
  }

  async put(target: EntryDeletion, given: unknown): Promise<Receipt> {
    const { account, collection } = target;
    const { maxEntries, maxBytes } = this.rulesOf(collection);
    const value = await this.valueToKeep(account, collection, given);
    const bytes = Buffer.byteLength(JSON.stringify(value));
    if (bytes > maxBytes)
      throw pastLimit(413, "too-large", { name: "maxBytes", value: maxBytes }, `The value has ${bytes} bytes.`);

    const result = await this.parts.store.putEntry({ ...target, value, maxEntries });
    if (result.outcome !== "full") return this.conclude(target, result, value);
    const cause = `There is no room for more ${collection}: forget one first.`;
    throw pastLimit(409, "collection-full", { name: "maxEntries", value: maxEntries }, cause);
  }

  async delete(target: EntryDeletion): Promise<Receipt> {
    this.rulesOf(target.collection);
    return this.conclude(target, await this.parts.store.deleteEntry(target), undefined);
  }

  private rulesOf(collection: string): CollectionRules {
    const { collections } = this.parts;
    const rules = collections.get(collection);
    if (rules) return rules;
    const known = [...collections.keys()].map(show).join(", ");
    throw new ProblemError(404, "unknown-collection", `There is no collection ${show(collection)}, only ${known}.`);
  }

  private async valueToKeep(account: string, collection: string, given: unknown): Promise<unknown> {
    const verdict = await this.rulesOf(collection).schema["~standard"].validate(given);
    if (verdict.issues) throw wrongFields("body", verdict.issues);
    if (verdict.value === undefined) throw wrongFields("body", [{ message: "A JSON value is needed" }]);
    if (collection === "marks") this.requireMap((verdict.value as Mark).at, ["at"]);
    if (collection !== "routes") return verdict.value;
    for (const [i, waypoint] of (verdict.value as Route).waypoints.entries())
      this.requireMap(waypoint, ["waypoints", i]);
    return withName(verdict.value as Route, (map) => this.parts.placesOn(account, map));
  }

  private requireMap({ map }: Waypoint, path: PropertyKey[]): void {
    if (map === undefined || (this.parts.hasMap?.(map) ?? true)) return;
    throw wrongFields("body", [{ path: [...path, "map"], message: `The world has no map ${show(map)}` }]);
  }

  private conclude(target: EntryDeletion, { outcome, revision }: NotebookResult, value: unknown): Receipt {
    const { account, collection, key, expectedRevision } = target;
    if (outcome === "conflict") {
      const cause = `${show(key)} was changed elsewhere: it is at revision ${revision}, not ${expectedRevision}.`;
      throw new ProblemError(409, "conflict", `${cause} Read it again.`, { revision });
    }
    const change = { collection, key, revision, value };
    if (outcome === "written") this.parts.announce(account, change);
    return { ...change, changed: outcome === "written" };
  }
}
