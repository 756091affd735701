import { type Bits, BitWriter } from "../../protocol/bits/bit-writer.ts";
import { assembleFrame, type SharedBlock } from "../../replication/connection/assembler.ts";
import type { FrameBatch } from "../cluster/messages.ts";

/** Joins the parts in a zone's batch into its clients' frames. */
export class FrameReader {
  private readonly source = new BitWriter();
  private readonly out = new BitWriter();
  /** By row and then by column, counted from the westmost. A look-up for each cell in view would cost more than the send. */
  private readonly cells = new Map<number, (SharedBlock | undefined)[]>();
  private west = 0;
  private readonly inView: SharedBlock[] = [];
  private wide: SharedBlock = { occupied: false, block: undefined };

  open({ bits, wide, cells }: FrameBatch): void {
    this.source.buffer = bits as BitWriter["buffer"];
    this.wide = { occupied: true, block: wide && this.bitsOf(...wide) };
    this.cells.clear();
    this.west = Infinity;
    for (let i = 0; i < cells.length; i += 4) this.west = Math.min(this.west, cells[i]);
    for (let i = 0; i < cells.length; i += 4) {
      const block = cells[i + 2] < cells[i + 3] ? this.bitsOf(cells[i + 2], cells[i + 3]) : undefined;
      const row = this.cells.get(cells[i + 1]) ?? [];
      row[cells[i] - this.west] = { occupied: true, block };
      this.cells.set(cells[i + 1], row);
    }
  }

  /** `rows` are the cells in the client's view. */
  frame([start, end]: [number, number], rows: readonly number[]): Uint8Array {
    const { inView, west } = this;
    inView.length = 0;
    for (let row = 0; row < rows.length; row += 3) {
      const cells = this.cells.get(rows[row]);
      if (!cells) continue;
      const last = Math.min(cells.length - 1, rows[row + 2] - west);
      for (let column = Math.max(0, rows[row + 1] - west); column <= last; column++) {
        const cell = cells[column];
        if (cell) inView.push(cell);
      }
    }
    // From Node's pool, since a buffer of its own would cost as much as the assembly.
    return Buffer.from(assembleFrame(this.out, this.bitsOf(start, end), this.wide, inView).padded());
  }

  private bitsOf(start: number, end: number): Bits {
    return { source: this.source, start, end };
  }
}
