import type { BitReader } from "../../protocol/bits/bit-reader.ts";
import type { BitWriter } from "../../protocol/bits/bit-writer.ts";
import { ARRIVAL, BASELINE, FIELDS, MARK, NEWS_BITS, RECORD, readRun } from "../bulletin.ts";
import { CopiedMember } from "./copied-member.ts";
import type { SceneGroup } from "./scene-group.ts";

/** Brings a group to a bulletin's frame. `source` holds the bytes that `input` reads, and `whole` is for its first news. */
export type GroupReader = (
  group: SceneGroup,
  whole: boolean,
  tick: number,
  input: BitReader,
  source: BitWriter,
) => void;

/** Reads what `GroupNews` wrote. */
export const readGroupNews: GroupReader = (group, whole, tick, input, source) => {
  group.busyUntil = tick + input.uint(3);
  for (let count = input.uint(); count > 0; count--) group.remove(input.whole());
  for (let count = input.uint(); count > 0; count--) {
    const id = input.whole();
    const news = input.bits(NEWS_BITS);
    const rank = group.rankOf(id);
    const cameFrom = news & ARRIVAL && input.flag() ? { x: input.int(5), y: input.int(5) } : undefined;
    if (whole || news & ARRIVAL) group.insert(rank, new CopiedMember(id), input.int(10), input.int(10));
    const dx = news & MARK ? input.int(1) : 0;
    const dy = news & MARK ? input.int(1) : 0;
    const member = group.note(rank, news, cameFrom, dx, dy) as CopiedMember;
    if (news & RECORD) member.record = readRun(input, source);
    if (news & FIELDS) member.readDetails(input);
    if (news & BASELINE) member.readBaseline(input, tick);
  }
};
