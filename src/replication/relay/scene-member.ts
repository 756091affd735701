import type { Point } from "../../base/point.ts";
import type { Bits, BitWriter } from "../../protocol/bits/bit-writer.ts";

/** What a relay has of one track: enough to enter it in any frame. */
export abstract class SceneMember {
  readonly id: number;
  // These four mean something only in a frame that has news of it.
  news = 0;
  lastX = 0;
  lastY = 0;
  record: Bits | undefined = undefined;
  /** In the frame in which it arrives: the tile that it was in, unless it is new. */
  cameFrom: Point | undefined = undefined;

  constructor(id: number) {
    this.id = id;
  }

  /** About how many bits its entry takes. */
  abstract weighEntry(): number;

  /** All of its entry after the channel, for a view that is anchored in this tile. */
  abstract writeEntry(out: BitWriter, tileX: number, tileY: number, tick: number): void;
}
