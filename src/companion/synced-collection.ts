import type { Entry, Listing, NotebookChange, Receipt, WriteOptions } from "./api-types.ts";
import { isPassing, wait } from "./transport.ts";

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 10_000;

/** One collection on the server. */
export interface RemoteCollection<Value> {
  list(): Promise<Listing<Value>>;
  put(key: string, value: Value, options?: WriteOptions): Promise<Receipt>;
  delete(key: string, options?: WriteOptions): Promise<Receipt>;
}

/**
 * A copy of one collection. It applies the change with the next number, ignores those that it has seen, and lists the
 * collection again when a number is skipped.
 */
export class SyncedCollection<Value> {
  /** The number of the last write that `entries` holds. */
  revision = 0;
  /** Resolves after the first listing. Rejects if that is refused, as for a collection that the game does not have. */
  readonly ready: Promise<void>;
  private held = new Map<string, Entry<Value>>();
  private readonly listeners = new EventTarget();
  private readonly remote: RemoteCollection<Value>;
  private readonly closed: AbortSignal;
  private listing: Promise<void> | undefined;
  /** Changes that came during a listing, which it may or may not include. */
  private readonly early = new Map<number, NotebookChange>();
  /** The highest number heard of since the listing was asked for. */
  private heardOf = 0;

  /** @internal */
  constructor(remote: RemoteCollection<Value>, closed: AbortSignal) {
    this.remote = remote;
    this.closed = closed;
    this.ready = this.relist();
  }

  /** By key. */
  get entries(): ReadonlyMap<string, Entry<Value>> {
    return this.held;
  }

  /** Resolves once the write is stored and `entries` shows it. */
  put(key: string, value: Value, options?: WriteOptions): Promise<void> {
    return this.write(this.remote.put(key, value, options));
  }

  /** Deletes an entry, and resolves once the server has stored that. */
  delete(key: string, options?: WriteOptions): Promise<void> {
    return this.write(this.remote.delete(key, options));
  }

  /** Hears every change of `entries`. Returns the function that stops the listener. */
  onChange(listener: () => void): () => void {
    const hear = (): void => listener();
    this.listeners.addEventListener("change", hear);
    return () => this.listeners.removeEventListener("change", hear);
  }

  /** @internal */
  hear(change: NotebookChange): void {
    if (this.listing) {
      this.early.set(change.revision, change);
      this.hearOf(change.revision);
    } else if (change.revision === this.revision + 1) {
      this.apply(change);
      this.listeners.dispatchEvent(new Event("change"));
    } else if (change.revision > this.revision) void this.relist();
  }

  /**
   * Takes the server's word for its last number. A lower one is listed too: it may have been restored from a backup.
   * @internal
   */
  hearOf(revision: number): void {
    if (this.listing) this.heardOf = Math.max(this.heardOf, revision);
    else if (revision !== this.revision) void this.relist();
  }

  private async write(answer: Promise<Receipt>): Promise<void> {
    try {
      const receipt = await answer;
      if (receipt.changed) this.hear(receipt);
      else if (receipt.revision > this.revision) this.hearOf(receipt.revision);
    } catch (error) {
      // After a conflict, the caller will want to see what the other device wrote.
      if ((error as { code?: string }).code === "conflict") {
        // A listing that is under way may be from before that.
        await this.listing;
        await this.relist();
      }
      throw error;
    }
    await this.listing;
  }

  private apply({ key, value, revision }: NotebookChange): void {
    if (value === undefined) this.held.delete(key);
    else this.held.set(key, { key, value: value as Value, revision });
    this.revision = revision;
  }

  private relist(): Promise<void> {
    if (this.listing) return this.listing;
    this.listing = this.catchUp();
    // Most callers do not wait. The next change or heartbeat tries again.
    this.listing.catch(() => {});
    return this.listing;
  }

  private async catchUp(): Promise<void> {
    try {
      do {
        this.heardOf = 0;
        const listing = await this.listPatiently();
        if (!listing) return;
        this.held = new Map(listing.entries.map((entry) => [entry.key, entry]));
        this.revision = listing.revision;
        while (this.early.has(this.revision + 1)) this.apply(this.early.get(this.revision + 1) as NotebookChange);
        this.early.clear();
        this.listeners.dispatchEvent(new Event("change"));
      } while (this.revision < this.heardOf);
    } finally {
      this.listing = undefined;
    }
  }

  /** Undefined once the notebook is closed. */
  private async listPatiently(): Promise<Listing<Value> | undefined> {
    for (let delayMs = FIRST_RETRY_MS; !this.closed.aborted; delayMs = Math.min(2 * delayMs, LONGEST_RETRY_MS)) {
      try {
        return await this.remote.list();
      } catch (error) {
        if (!isPassing(error)) throw error;
      }
      await wait(delayMs, this.closed);
    }
    return undefined;
  }
}
