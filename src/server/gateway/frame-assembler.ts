import { type Bits, BitWriter } from "../../protocol/bits/bit-writer.ts";
import { assembleFrame, type SharedBlock } from "../../protocol/frame-assembly.ts";
import type { FrameBatch } from "../cluster/messages.ts";

/** Joins the parts in a zone's batch into its clients' frames. */
export class FrameAssembler {
  private readonly source = new BitWriter();
  private readonly out = new BitWriter();
  /** By row and then by column, counted from the westmost. A look-up for each tile in view would cost more than the send. */
  private readonly tiles = new Map<number, (SharedBlock | undefined)[]>();
  private west = 0;
  private readonly inView: SharedBlock[] = [];
  private wide: SharedBlock = { occupied: false, block: undefined };

  open({ bits, wide, tiles }: FrameBatch): void {
    this.source.buffer = bits as BitWriter["buffer"];
    this.wide = { occupied: true, block: wide && this.bitsOf(...wide) };
    this.tiles.clear();
    this.west = Infinity;
    for (let i = 0; i < tiles.length; i += 4) this.west = Math.min(this.west, tiles[i]);
    for (let i = 0; i < tiles.length; i += 4) {
      const block = tiles[i + 2] < tiles[i + 3] ? this.bitsOf(tiles[i + 2], tiles[i + 3]) : undefined;
      const row = this.tiles.get(tiles[i + 1]) ?? [];
      row[tiles[i] - this.west] = { occupied: true, block };
      this.tiles.set(tiles[i + 1], row);
    }
  }

  /** `rows` are the tiles in the client's view. */
  frame([start, end]: [number, number], rows: readonly number[]): Uint8Array {
    const { inView, west } = this;
    inView.length = 0;
    for (let row = 0; row < rows.length; row += 3) {
      const tiles = this.tiles.get(rows[row]);
      if (!tiles) continue;
      const last = Math.min(tiles.length - 1, rows[row + 2] - west);
      for (let column = Math.max(0, rows[row + 1] - west); column <= last; column++) {
        const tile = tiles[column];
        if (tile) inView.push(tile);
      }
    }
    // From Node's pool, since a buffer of its own would cost as much as the assembly.
    return Buffer.from(assembleFrame(this.out, this.bitsOf(start, end), this.wide, inView).padded());
  }

  private bitsOf(start: number, end: number): Bits {
    return { source: this.source, start, end };
  }
}
