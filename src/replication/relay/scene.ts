import { BitReader } from "../../protocol/bits/bit-reader.ts";
import { BitWriter } from "../../protocol/bits/bit-writer.ts";
import { chunkKey } from "../../terrain/chunk.ts";
import { type Cadence, readCadence, readOwnPart } from "../bulletin.ts";
import { FrameComposer } from "./frame-composer.ts";
import { type GroupReader, readGroupNews } from "./group-reader.ts";
import { SceneGroup } from "./scene-group.ts";
import { SceneLayout } from "./scene-layout.ts";
import { Viewer } from "./viewer.ts";

/** A relay's copy of what its clients in one zone may be shown, as of the last bulletin. It makes their frames. */
export class Scene {
  tick = 0;
  /** The share of its radius within which each client is shown entities. An overloaded relay lowers it. */
  viewShare = 1;
  cadence: Cadence = { frameTicks: 1, stillTicks: 1, bitsPerFrame: 0, burstBits: 0 };
  private readonly wide = new SceneGroup(0, 0);
  private readonly layout = new SceneLayout(this.wide);
  readonly composer = new FrameComposer(this.layout);
  private readonly tiles = new Map<number, SceneGroup>();
  private readonly viewers = new Map<number, Viewer>();
  private readonly changed: SceneGroup[] = [];
  private readonly source = new BitWriter();
  private readonly readNews: GroupReader;
  private hasWide = false;

  constructor(readNews = readGroupNews) {
    this.readNews = readNews;
  }

  /** `number` is what the zone calls the client. */
  addViewer(number: number): Viewer {
    const viewer = new Viewer(this);
    this.viewers.set(number, viewer);
    return viewer;
  }

  removeViewer(number: number): void {
    this.viewers.delete(number);
  }

  /** One that a viewer's view covers. */
  tileAt(x: number, y: number): SceneGroup {
    return this.tiles.get(chunkKey(x, y)) as SceneGroup;
  }

  /** Every viewer must have been asked for its frame of the bulletin before. The bytes are in use until the next. */
  read(bulletin: Uint8Array): void {
    const { source, tiles } = this;
    const input = new BitReader(bulletin);
    for (const group of this.changed.splice(0)) group.settle();
    source.buffer = bulletin as BitWriter["buffer"];
    this.tick = input.whole();
    this.cadence = readCadence(input);
    if (input.flag()) this.readGroup(input, this.wide, !this.hasWide);
    this.hasWide = true;
    while (input.flag()) {
      const x = input.int(5);
      const y = input.int(5);
      const key = chunkKey(x, y);
      const known = tiles.get(key);
      const tile = known ?? new SceneGroup(x, y);
      if (input.flag()) this.readGroup(input, tile, !known);
      else {
        tiles.delete(key);
        this.layout.delete(tile);
      }
      if (known) continue;
      tiles.set(key, tile);
      this.layout.add(tile);
    }
    this.layout.lay(this.tick);
    this.composer.tick = this.tick;
    while (input.flag()) {
      const viewer = this.viewers.get(input.uint(10));
      const part = readOwnPart(input, source);
      viewer?.take(part);
    }
  }

  private readGroup(input: BitReader, group: SceneGroup, whole: boolean): void {
    this.readNews(group, whole, this.tick, input, this.source);
    if (group.changed.length > 1) group.changed.sort((a, b) => a.id - b.id);
    if (group.changed.length > 0) this.changed.push(group);
  }
}
