// Joins finished runs of bits into one client's frame. It knows nothing of entities, so it can run at a gateway.
import type { Bits, BitWriter } from "../../protocol/bits/bit-writer.ts";
import { CELL_GAP_ORDER } from "../../protocol/frame.ts";

/** What one frame says to every watcher of a cell, or of the whole zone. */
export interface SharedBlock {
  /** Whether it has any members. Clients count only such cells. */
  readonly occupied: boolean;
  readonly block: Bits | undefined;
}

/** `own` is the client's private part, and `cells` are those that its view covers, row by row. The frame is left in `out`. */
export function assembleFrame(out: BitWriter, own: Bits, wide: SharedBlock, cells: readonly SharedBlock[]): BitWriter {
  out.rewind();
  out.append(own);
  if (out.flag(wide.block !== undefined)) out.append(wide.block as Bits);
  let gap = 1;
  for (const { occupied, block } of cells) {
    if (block) {
      out.uint(gap, CELL_GAP_ORDER);
      out.append(block);
      gap = 1;
    } else if (occupied) gap++;
  }
  out.uint(0, CELL_GAP_ORDER);
  return out;
}
