// The parts of a frame that hold its records together.
import { type BitReader, within } from "./bits/bit-reader.ts";
import { type BitWriter, digitsOf } from "./bits/bit-writer.ts";

export const FRAME_NUMBER_BITS = 10;
export const FRAME_NUMBERS = 1 << FRAME_NUMBER_BITS;
export const MAX_FRAME_BYTES = 64 * 1024 * 1024;
/** The Golomb orders of the tiles between two blocks, and of an entering entity's tile beside the view's anchor. */
export const TILE_GAP_ORDER = 1;
export const HOME_TILE_ORDER = 2;

/**
 * How a client comes to know an entity, in the order of their unary codes. "near" and "wide" are corrected by the
 * shared blocks, and the others by the client's own. The two "wide" ones have the kind's far tolerance.
 */
export const CHANNELS = ["near", "wide", "private-near", "owned", "private-wide"] as const;
export type Channel = (typeof CHANNELS)[number];

/** A record names its entity by how many of the group's members lie between it and the last one named. */
function riceOrder(members: number, records: number): number {
  return Math.max(0, digitsOf(Math.floor(members / records)) - 1);
}

export function writeRecordCount(out: BitWriter, records: number): void {
  out.uint(records - 1);
}

export function writeRankGap(out: BitWriter, gap: number, members: number, records: number): void {
  if (records === 1) {
    out.below(gap, members);
    return;
  }
  const order = riceOrder(members, records);
  out.unary(gap >> order);
  out.bits(gap & ((1 << order) - 1), order);
}

/** Calls `readRecord` with each member that the block has a record for. */
export function readBlock<Member>(
  input: BitReader,
  members: readonly Member[],
  readRecord: (of: Member) => void,
): void {
  const records = within(input.uint() + 1, members.length);
  const order = riceOrder(members.length, records);
  for (let i = 0, rank = -1; i < records; i++) {
    const gap =
      records === 1 ? input.below(members.length) : (input.unary(members.length) << order) + input.bits(order);
    rank = within(rank + gap + 1, members.length - 1);
    readRecord(members[rank]);
  }
}
