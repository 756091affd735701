import { Audience } from "../../replication/connection/audience.ts";
import type { Bulletin, FrameBatch, SeatOutput } from "../cluster/messages.ts";

export type Batch = Pick<FrameBatch, "bulletins" | "outputs">;

/** The zone's end of a gateway's feed. It lasts as long as it has open connections. */
interface ZoneFeed {
  readonly gateway: string;
  readonly feed: number;
  readonly audience: Audience;
  connections: number;
  /** The number of its last bulletin, or 0. */
  last: number;
}

/** Gathers what one tick has to say to each gateway. */
export class Outboxes {
  private readonly feeds = new Map<string, ZoneFeed>();
  private batches = new Map<string, Batch>();
  private bulletins = 0;

  /** Whether this tick has made a frame. */
  get hasBulletins(): boolean {
    return [...this.feeds.values()].some(({ audience }) => audience.bulletin !== undefined);
  }

  feedOf(gateway: string, feed: number): ZoneFeed {
    const key = `${feed} ${gateway}`;
    const found = this.feeds.get(key) ?? { gateway, feed, audience: new Audience(), connections: 0, last: 0 };
    this.feeds.set(key, found);
    return found;
  }

  leave(feed: ZoneFeed): void {
    if (--feed.connections > 0) return;
    this.collect(feed);
    this.feeds.delete(`${feed.feed} ${feed.gateway}`);
  }

  add(gateway: string, output: SeatOutput): void {
    this.batchFor(gateway).outputs.push(output);
  }

  /** By gateway. */
  take(): [string, Batch][] {
    for (const feed of this.feeds.values()) this.collect(feed);
    const { batches } = this;
    this.batches = new Map();
    return [...batches];
  }

  private collect(feed: ZoneFeed): void {
    const { bulletin: bytes } = feed.audience;
    if (!bytes) return;
    const bulletin: Bulletin = { feed: feed.feed, number: ++this.bulletins, after: feed.last, bytes };
    this.batchFor(feed.gateway).bulletins.push(bulletin);
    feed.last = bulletin.number;
    feed.audience.bulletin = undefined;
  }

  private batchFor(gateway: string): Batch {
    const batch = this.batches.get(gateway) ?? { bulletins: [], outputs: [] };
    this.batches.set(gateway, batch);
    return batch;
  }
}
