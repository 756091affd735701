// Joins finished runs of bits into one client's frame. It knows nothing of entities, so it runs at a gateway too.
import type { Bits, BitWriter } from "./bits/bit-writer.ts";
import { TILE_GAP_ORDER } from "./frame.ts";

/** What one frame says to every watcher of a tile, or of the whole zone. */
export interface SharedBlock {
  /** Whether it has any members. Clients count only such tiles. */
  readonly occupied: boolean;
  readonly block: Bits | undefined;
}

/** `own` is the client's private part, and `tiles` are those that its view covers, row by row. The frame is left in `out`. */
export function assembleFrame(out: BitWriter, own: Bits, wide: SharedBlock, tiles: readonly SharedBlock[]): BitWriter {
  out.rewind();
  out.append(own);
  if (out.flag(wide.block !== undefined)) out.append(wide.block as Bits);
  let gap = 1;
  for (const { occupied, block } of tiles) {
    if (block) {
      out.uint(gap, TILE_GAP_ORDER);
      out.append(block);
      gap = 1;
    } else if (occupied) gap++;
  }
  out.uint(0, TILE_GAP_ORDER);
  return out;
}
