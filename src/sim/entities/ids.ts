import { WayfareError } from "../../base/errors.ts";

export const ENTITY_TYPES = ["creature", "player", "object", "vehicle", "corpse"] as const;
/** What sort of thing an entity is. Each has its own range of ids, which `typeOfId` reads. */
export type EntityType = (typeof ENTITY_TYPES)[number];

/** An id is its type's index times this, plus a serial number. */
export const SERIALS = 2 ** 48;

/** The type that an id's range tells. */
export function typeOfId(id: number): EntityType | undefined {
  return ENTITY_TYPES[Math.floor(id / SERIALS)];
}

/** Serial numbers from `next` up to `end`. */
export interface IdBlock {
  next: number;
  end: number;
}

/** Makes ids from the blocks of serial numbers that it was given. A zone on its own has them all. */
export class IdMaker {
  blocks: IdBlock[] = [{ next: 1, end: SERIALS }];

  get left(): number {
    return this.blocks.reduce((count, { next, end }) => count + end - next, 0);
  }

  /** Makes sure that an id which came from elsewhere is not given again here. */
  skipPast(id: number): void {
    const serial = id % SERIALS;
    for (const block of this.blocks) if (serial >= block.next && serial < block.end) block.next = serial + 1;
  }

  make(type: EntityType): number {
    while (this.blocks.length > 0 && this.blocks[0].next >= this.blocks[0].end) this.blocks.shift();
    if (this.blocks.length === 0)
      throw new WayfareError("out-of-ids", "The zone has used up its ids. Spawn again in a moment.");
    return ENTITY_TYPES.indexOf(type) * SERIALS + this.blocks[0].next++;
  }
}
