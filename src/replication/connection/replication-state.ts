import { SlotSet } from "../../base/slot-set.ts";
import { type Bits, BitWriter } from "../../protocol/bits/bit-writer.ts";
import { writeWelcome } from "../../protocol/welcome.ts";
import type { ReplicationHost } from "../host.ts";
import { ChunkCache } from "../interest/chunk-cache.ts";
import { RingCosts } from "../interest/horizon.ts";
import type { InterestTile } from "../interest/interest-tile.ts";
import { NearTracks } from "../interest/near-tracks.ts";
import { OwnedTracks } from "../interest/owned-tracks.ts";
import { GroupChanges } from "../interest/shared-group.ts";
import { WideTracks } from "../interest/wide-tracks.ts";
import type { ReplicationSettings } from "../options.ts";
import { BlockBuilder } from "../relay/block-builder.ts";
import type { FieldStore } from "../tracks/field-store.ts";
import type { Histories } from "../tracks/histories.ts";
import { TrackEncoder } from "../tracks/track-encoder.ts";
import { GroupNews } from "./group-news.ts";

/** All that a zone's connections share. It exists only while there is one. */
export class ReplicationState {
  readonly host: ReplicationHost;
  readonly settings: ReplicationSettings;
  readonly fields: FieldStore;
  readonly encoder: TrackEncoder;
  readonly near: NearTracks;
  readonly wide: WideTracks;
  readonly owned: OwnedTracks;
  readonly chunks: ChunkCache;
  readonly changes = new GroupChanges();
  readonly news: GroupNews;
  readonly welcome: Bits;
  /** Slots that have changed since the last frame, and those among them whose journeys have. */
  readonly dirty = new SlotSet();
  readonly rerouted = new SlotSet();
  /** Ids that were removed since the last frame. One that is back is as good as new. */
  readonly removed = new Set<number>();
  /** The tiles whose terrain this frame changes. */
  edited: ReadonlySet<InterestTile> = new Set();
  /** Scratch space for one client's part of a frame. */
  readonly ownPart = { entries: new BitWriter(), block: new BitWriter(), events: new BitWriter() };
  readonly builder = new BlockBuilder();
  readonly costs = new RingCosts();
  /** Stops it hearing of terrain edits. */
  readonly dispose: () => void;
  private marks = 0;

  constructor(host: ReplicationHost, settings: ReplicationSettings, history: Histories, fields: FieldStore) {
    const { population, terrain } = host;
    this.host = host;
    this.settings = settings;
    this.fields = fields;
    this.encoder = new TrackEncoder(host, settings, history, fields);
    this.near = new NearTracks(population, host.ships, this.encoder, this.changes);
    this.wide = new WideTracks(population, settings.kinds, this.encoder, this.changes);
    this.owned = new OwnedTracks(population, this.encoder);
    this.news = new GroupNews(this.encoder, fields, settings);
    const welcome = new BitWriter();
    writeWelcome(welcome, settings.welcome);
    this.welcome = welcome.since(0);
    this.chunks = new ChunkCache(terrain.store);
    this.dispose = terrain.store.watch((x, y) => {
      const tile = this.near.tileAt(terrain.store.metreOf(x), terrain.store.metreOf(y));
      if (tile) this.chunks.noteEdit(tile, x, y);
    });
    if (settings.kinds.some(({ zoneWide }) => zoneWide === true)) {
      for (const slot of population.table.slots()) if (this.wide.isWide(slot)) this.dirty.add(slot);
    }
  }

  /** A number for `Track.mark` that no track has yet. */
  newMark(): number {
    return ++this.marks;
  }

  /** After each tick. A short push may be over before a frame sees it. */
  notePushes(): void {
    for (const slot of this.host.justPushed()) {
      this.encoder.corrector.pushedAt.set(slot, this.host.clock.tick);
      this.near.alert(slot);
    }
  }

  forget(slot: number): void {
    this.removed.add(this.host.population.table.id[slot]);
    this.dirty.delete(slot);
    this.rerouted.delete(slot);
    this.encoder.corrector.pushedAt.delete(slot);
    this.near.forget(slot);
    this.wide.forget(slot, true);
    this.owned.forget(slot);
  }

  /** Works out the shared parts of a frame. Views must have moved already. */
  beginFrame(): void {
    const { tick } = this.host.clock;
    this.encoder.arena.rewind();
    this.near.update(tick, this.dirty);
    this.wide.update(tick, this.dirty);
    this.edited = new Set(this.chunks.update());
    this.changes.close();
    this.news.begin(tick);
  }

  endFrame(): void {
    this.changes.finish();
    this.near.finish();
    this.wide.finish();
    this.owned.finish(this.host.clock.tick);
    if (this.removed.size > 0) this.removed.clear();
    this.dirty.clear();
    this.rerouted.clear();
    this.encoder.corrector.pushedAt.clear();
    this.fields.changed.clear();
  }
}
