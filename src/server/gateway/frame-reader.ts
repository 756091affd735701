import { type Bits, BitWriter } from "../../protocol/bit-writer.ts";
import { assembleFrame, type SharedBlock } from "../../replication/assembler.ts";
import { chunkKey } from "../../terrain/chunk.ts";
import type { FrameBatch } from "../messages.ts";

/** Joins the parts in a zone's batch into its clients' frames. */
export class FrameReader {
  private readonly source = new BitWriter();
  private readonly out = new BitWriter();
  private readonly cells = new Map<number, SharedBlock>();
  private readonly inView: SharedBlock[] = [];
  private wide: SharedBlock = { occupied: false, block: undefined };

  open({ bits, wide, cells }: FrameBatch): void {
    this.source.buffer = bits as BitWriter["buffer"];
    this.wide = { occupied: true, block: wide && this.bitsOf(...wide) };
    this.cells.clear();
    for (let i = 0; i < cells.length; i += 4) {
      const block = cells[i + 2] < cells[i + 3] ? this.bitsOf(cells[i + 2], cells[i + 3]) : undefined;
      this.cells.set(chunkKey(cells[i], cells[i + 1]), { occupied: true, block });
    }
  }

  /** `rows` are the cells in the client's view. */
  frame([start, end]: [number, number], rows: readonly number[]): Uint8Array {
    const { inView } = this;
    inView.length = 0;
    for (let row = 0; row < rows.length; row += 3) {
      for (let x = rows[row + 1]; x <= rows[row + 2]; x++) {
        const cell = this.cells.get(chunkKey(x, rows[row]));
        if (cell) inView.push(cell);
      }
    }
    return assembleFrame(this.out, this.bitsOf(start, end), this.wide, inView);
  }

  private bitsOf(start: number, end: number): Bits {
    return { source: this.source, start, end };
  }
}
