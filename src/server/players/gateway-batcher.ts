import { type Bits, BitWriter } from "../../protocol/bits/bit-writer.ts";
import type { SharedBlock } from "../../protocol/frame-assembly.ts";
import type { InterestTile } from "../../replication/interest/interest-tile.ts";
import type { FrameBatch, SeatOutput } from "../cluster/messages.ts";
import type { Lease } from "../store/store.ts";

export type Batch = Omit<FrameBatch, keyof Lease | "stored">;

/** Gathers what one tick has to say to one gateway. */
export class GatewayBatcher {
  readonly outputs: SeatOutput[] = [];
  private readonly bits = new BitWriter();
  private readonly included = new Set<SharedBlock>();
  /** By row, a run of tiles that are all dealt with. Most views then need none of their tiles looked at. */
  private readonly covered = new Map<number, { first: number; last: number }>();
  private readonly tiles: number[] = [];
  private wide: [number, number] | undefined;

  /** Copies a frame's parts, the shared ones only if they are new, and gives the range of the private one. */
  addFrame(own: Bits, wide: SharedBlock, tiles: readonly SharedBlock[], rows: readonly number[]): [number, number] {
    if (wide.block) this.wide ??= this.copy(wide.block);
    for (let row = 0, at = 0; row < rows.length; row += 3) {
      const count = rows[row + 2] - rows[row + 1] + 1;
      if (this.cover(rows[row], rows[row + 1], rows[row + 2]))
        for (let i = at; i < at + count; i++) this.include(tiles[i] as InterestTile);
      at += count;
    }
    return this.copy(own);
  }

  finish(): Batch {
    return { bits: this.bits.finish(), wide: this.wide, tiles: this.tiles, outputs: this.outputs };
  }

  /** False if the run is known to have been covered before. */
  private cover(y: number, first: number, last: number): boolean {
    const run = this.covered.get(y);
    if (run && first >= run.first && last <= run.last) return false;
    const joins = run && first <= run.last + 1 && last >= run.first - 1;
    this.covered.set(
      y,
      joins ? { first: Math.min(first, run.first), last: Math.max(last, run.last) } : { first, last },
    );
    return true;
  }

  private include(tile: InterestTile): void {
    if ((!tile.occupied && !tile.block) || this.included.has(tile)) return;
    this.included.add(tile);
    const [start, end] = tile.block ? this.copy(tile.block) : [0, 0];
    this.tiles.push(tile.x, tile.y, start, end);
  }

  private copy(part: Bits): [number, number] {
    const start = this.bits.length;
    this.bits.append(part);
    return [start, this.bits.length];
  }
}
