import { BitReader } from "../../protocol/bits/bit-reader.ts";
import { BitWriter } from "../../protocol/bits/bit-writer.ts";
import { chunkKey } from "../../terrain/chunk.ts";
import { BlockBuilder } from "./block-builder.ts";
import { type Cadence, GONE, RECORD, readCadence, readOwnPart } from "./bulletin.ts";
import { FrameComposer } from "./frame-composer.ts";
import { NEWS, ROW, SceneGroup } from "./scene-group.ts";
import { Viewer } from "./viewer.ts";

/** A relay's copy of what its clients in one zone may be shown, as of the last bulletin. It makes their frames. */
export class Scene {
  tick = 0;
  cadence: Cadence = { frameTicks: 1, stillTicks: 1, bitsPerFrame: 0, burstBits: 0 };
  readonly wide = new SceneGroup(0, 0);
  readonly composer = new FrameComposer(this);
  private readonly tiles = new Map<number, SceneGroup>();
  private readonly viewers = new Map<number, Viewer>();
  private readonly changed: SceneGroup[] = [];
  private readonly source = new BitWriter();
  private readonly blocks = new BitWriter();
  private readonly builder = new BlockBuilder();
  private hasWide = false;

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
    this.blocks.rewind();
    source.buffer = bulletin as BitWriter["buffer"];
    this.tick = input.whole();
    this.cadence = readCadence(input);
    if (input.flag()) this.readGroup(input, this.wide, !this.hasWide);
    this.hasWide = true;
    while (input.flag()) {
      const [x, y] = [input.int(5), input.int(5)];
      const key = chunkKey(x, y);
      const known = tiles.get(key);
      if (!input.flag()) tiles.delete(key);
      else if (known) this.readGroup(input, known, false);
      else tiles.set(key, this.readGroup(input, new SceneGroup(x, y), true));
    }
    while (input.flag()) {
      const viewer = this.viewers.get(input.uint(10));
      const part = readOwnPart(input, source);
      viewer?.take(part);
    }
  }

  private readGroup(input: BitReader, group: SceneGroup, whole: boolean): SceneGroup {
    const { builder, blocks } = this;
    const { members, rows } = group;
    group.read(input, this.source, this.tick, whole);
    if (group.news !== 0) this.changed.push(group);
    if (!(group.news & (RECORD | GONE))) return group;
    builder.begin();
    for (let rank = 0; rank < members.length; rank++) {
      const news = rows[rank * ROW + NEWS];
      builder.add(news & GONE ? this.composer.removal : news & RECORD ? members[rank].record : undefined);
    }
    const start = blocks.length;
    builder.write(blocks);
    group.block = blocks.since(start);
    return group;
  }
}
