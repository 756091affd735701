import type { Bits, BitWriter } from "../../protocol/bits/bit-writer.ts";
import { writeRankGap, writeRecordCount } from "../../protocol/frame.ts";

/** Gathers a block, member by member in the order in which the client keeps them. */
export class BlockBuilder {
  members = 0;
  records = 0;
  private readonly ranks: number[] = [];
  private readonly runs: Bits[] = [];

  begin(): void {
    this.members = this.records = 0;
  }

  add(record: Bits | undefined): void {
    if (record !== undefined) {
      this.ranks[this.records] = this.members;
      this.runs[this.records++] = record;
    }
    this.members++;
  }

  /** There must be a record. */
  write(out: BitWriter): void {
    const { ranks, runs, records, members } = this;
    writeRecordCount(out, records);
    for (let i = 0, next = 0; i < records; next = ranks[i++] + 1) {
      writeRankGap(out, ranks[i] - next, members, records);
      out.append(runs[i]);
    }
  }
}
