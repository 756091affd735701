import { type Bits, BitWriter } from "../../protocol/bit-writer.ts";
import type { SharedBlock } from "../../replication/assembler.ts";
import type { Cell } from "../../replication/cell.ts";
import type { FrameBatch, SeatOutput } from "../messages.ts";
import type { Lease } from "../store/store.ts";

export type Batch = Omit<FrameBatch, keyof Lease>;

/** A view's cells, which come row by row, as each row's y, first x and last x. */
export function rowsOf(cells: readonly SharedBlock[]): number[] {
  const rows: number[] = [];
  for (const { x, y } of cells as readonly Cell[]) {
    if (rows.at(-3) === y) rows[rows.length - 1] = x;
    else rows.push(y, x, x);
  }
  return rows;
}

/** Gathers what one tick has to say to one gateway. */
export class Outbox {
  readonly outputs: SeatOutput[] = [];
  private readonly bits = new BitWriter();
  private readonly included = new Set<SharedBlock>();
  private readonly cells: number[] = [];
  private wide: [number, number] | undefined;

  /** Copies a frame's parts, the shared ones only if they are new, and gives the range of the private one. */
  addFrame(own: Bits, wide: SharedBlock, cells: readonly SharedBlock[]): [number, number] {
    if (wide.block) this.wide ??= this.copy(wide.block);
    for (const cell of cells as readonly Cell[]) {
      if ((!cell.occupied && !cell.block) || this.included.has(cell)) continue;
      this.included.add(cell);
      const [start, end] = cell.block ? this.copy(cell.block) : [0, 0];
      this.cells.push(cell.x, cell.y, start, end);
    }
    return this.copy(own);
  }

  finish(): Batch {
    return { bits: this.bits.finish(), wide: this.wide, cells: this.cells, outputs: this.outputs };
  }

  private copy(part: Bits): [number, number] {
    const start = this.bits.length;
    this.bits.append(part);
    return [start, this.bits.length];
  }
}
