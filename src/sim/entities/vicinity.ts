import { grown } from "../../base/columns.ts";
import type { Population } from "./population.ts";

export interface ChunkPlace {
  readonly x: number;
  readonly y: number;
}

/** A way in which entities perceive the chunks round them. */
export interface Sense {
  /** Chunks to each side that an entity covers. */
  readonly reach: number;
  /** Set if it keeps checkpoints wherever there is something to sense. Otherwise far travellers stop for it at every border. */
  readonly keepsCheckpoints?: boolean;
  /** Asked first, so that an entity without this sense costs nothing more. */
  concerns(slot: number): boolean;
  /** `chunks` came into the entity's cover. `before` is the cover's old centre, unless the entity is new. */
  onNear(slot: number, chunks: ChunkPlace[], before: ChunkPlace | undefined): void;
}

/** No chunk has this coordinate. */
const NOWHERE = 2 ** 30;

/** The chunks that each entity covers. A cover moves only when its entity crosses a chunk's border. */
export class Vicinity {
  private readonly population: Population;
  private senses: readonly Sense[] = [];
  private centreX = new Int32Array(0);
  private centreY = new Int32Array(0);

  constructor(population: Population) {
    this.population = population;
  }

  /** Returns the function that takes the sense away again. */
  add(sense: Sense): () => void {
    this.senses = [...this.senses, sense];
    this.population.far.reconsider();
    return () => {
      this.senses = this.senses.filter((other) => other !== sense);
    };
  }

  /** Whether a sense must hear of every border that the slot crosses. */
  follows(slot: number): boolean {
    for (const sense of this.senses) if (!sense.keepsCheckpoints && sense.concerns(slot)) return true;
    return false;
  }

  /** Centres the slot's cover on its chunk without telling the senses. Returns whether that moved it. */
  centre(slot: number): boolean {
    return this.centreOn(slot, this.population.chunkXOf(slot), this.population.chunkYOf(slot));
  }

  centreOn(slot: number, x: number, y: number): boolean {
    if (slot >= this.centreX.length) {
      this.centreX = grown(this.centreX, slot, NOWHERE);
      this.centreY = grown(this.centreY, slot);
    }
    if (x === this.centreX[slot] && y === this.centreY[slot]) return false;
    this.centreX[slot] = x;
    this.centreY[slot] = y;
    return true;
  }

  /** Moves the slot's cover and tells the senses. Returns whether it moved. */
  follow(slot: number): boolean {
    const beforeX = this.centreX[slot] ?? NOWHERE;
    const beforeY = this.centreY[slot];
    if (!this.centre(slot)) return false;
    for (const sense of this.senses) {
      if (!sense.concerns(slot)) continue;
      const before = beforeX === NOWHERE ? undefined : { x: beforeX, y: beforeY };
      const chunks = chunksAround({ x: this.centreX[slot], y: this.centreY[slot] }, sense.reach);
      sense.onNear(slot, before ? chunks.filter((chunk) => !isWithin(chunk, before, sense.reach)) : chunks, before);
    }
    return true;
  }

  forget(slot: number): void {
    if (slot < this.centreX.length) this.centreX[slot] = NOWHERE;
  }

  /** Exactly the slots whose cover for `sense` holds the chunk. The population's indexes are the reverse index. */
  covering(sense: Sense, chunk: ChunkPlace): number[] {
    return this.population.aroundChunk(chunk.x, chunk.y, sense.reach).filter((slot) => sense.concerns(slot));
  }
}

function isWithin(chunk: ChunkPlace, centre: ChunkPlace, reach: number): boolean {
  return Math.abs(chunk.x - centre.x) <= reach && Math.abs(chunk.y - centre.y) <= reach;
}

export function chunksAround(centre: ChunkPlace, reach: number): ChunkPlace[] {
  const chunks: ChunkPlace[] = [];
  for (let y = centre.y - reach; y <= centre.y + reach; y++) {
    for (let x = centre.x - reach; x <= centre.x + reach; x++) chunks.push({ x, y });
  }
  return chunks;
}
