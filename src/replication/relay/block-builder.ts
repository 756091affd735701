import type { Bits, BitWriter } from "../../protocol/bits/bit-writer.ts";
import { writeRankGap, writeRecordCount } from "../../protocol/frame.ts";

/** Gathers a block's records, in the order in which the client keeps their members. */
export class BlockBuilder {
  records = 0;
  private readonly ranks: number[] = [];
  private readonly runs: Bits[] = [];

  add(rank: number, record: Bits): void {
    this.ranks[this.records] = rank;
    this.runs[this.records++] = record;
  }

  /** There must be a record. Leaves it empty for the next block. */
  write(out: BitWriter, members: number): void {
    const { ranks, runs, records } = this;
    writeRecordCount(out, records);
    for (let i = 0, next = 0; i < records; next = ranks[i++] + 1) {
      writeRankGap(out, ranks[i] - next, members, records);
      out.append(runs[i]);
    }
    this.records = 0;
  }
}
