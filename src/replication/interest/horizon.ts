import type { Cadence } from "../bulletin.ts";

/** Metres that an entity or the centre of a view may stray from its mark, before it is marked again. */
export const MARK_SLACK = 2;
/** Metres beyond a view's radius within which a client knows every entity, and so the least hysteresis. */
const HYSTERESIS = 2;
/** Metres within which a client knows every entity, whatever that costs. */
export const LEAST_HORIZON = 10;
/** Rings are narrow nearby: the nth begins at (n / 4)² metres. The last has no end. */
const RINGS = 1024;
const RINGS_PER_ROOT = 4;

/** Metres from the mark of a view's centre within which an entity's mark must be for the client to know of it. */
export function sightOf(radius: number): number {
  return radius + HYSTERESIS + 2 * MARK_SLACK;
}

function ringOf(metres: number): number {
  return Math.min(RINGS - 1, Math.floor(RINGS_PER_ROOT * Math.sqrt(metres)));
}

/** What one frame would cost a client, by distance. */
export class RingCosts {
  readonly entries = new Float64Array(RINGS);
  readonly records = new Float64Array(RINGS);
  /** The rings from this one on are empty. */
  end = 0;

  clear(): void {
    this.entries.fill(0, 0, this.end);
    this.records.fill(0, 0, this.end);
    this.end = 0;
  }

  add(metres: number, entryBits: number, recordBits: number): void {
    const ring = ringOf(metres);
    this.entries[ring] += entryBits;
    this.records[ring] += recordBits;
    if (ring >= this.end) this.end = ring + 1;
  }
}

/**
 * Keeps a client within its budget of bytes, by how far it sees. It draws in when a frame would overspend, and goes
 * out again only with the upper half of what can be saved up, so that those at its edge do not come and go.
 */
export class Horizon {
  /** Metres. */
  reach = Infinity;
  /** Bits. */
  private credit = 0;

  /** For a fresh frame. */
  reset({ burstBits }: Cadence): void {
    this.reach = Infinity;
    this.credit = burstBits;
  }

  earn({ bitsPerFrame, burstBits }: Cadence): void {
    this.credit = Math.min(burstBits, this.credit + bitsPerFrame);
  }

  spend(bits: number, { burstBits }: Cadence): void {
    this.credit = Math.max(-burstBits, this.credit - bits);
  }

  /** A frame of the usual size is allowed even in debt, which one large entry can cause. */
  affords(bits: number, { bitsPerFrame }: Cadence): boolean {
    return bits <= Math.max(this.credit, bitsPerFrame);
  }

  mayWiden({ burstBits }: Cadence): boolean {
    return this.reach < Infinity && 2 * this.credit > burstBits;
  }

  widen({ entries, records, end }: RingCosts, { bitsPerFrame, burstBits }: Cadence): void {
    const first = ringOf(this.reach + 1e-6);
    // A crowd on one spot may cost more than can ever be saved.
    let mayBorrow = this.credit === burstBits;
    let spare = this.credit - burstBits / 2;
    let upkeep = 0;
    for (let ring = 0; ring < end; ring++) {
      spare -= entries[ring] + records[ring];
      upkeep += records[ring];
      if (ring < first || entries[ring] === 0) continue;
      if (upkeep > bitsPerFrame || (spare < 0 && !mayBorrow)) {
        this.endBefore(ring);
        return;
      }
      mayBorrow = false;
    }
    this.reach = Infinity;
  }

  narrow({ entries, records, end }: RingCosts, cadence: Cadence): void {
    const { reach } = this;
    let ring = 0;
    for (let bits = 0; ring < end; ring++) {
      bits += entries[ring] + records[ring];
      if (!this.affords(bits, cadence)) break;
    }
    if (ring < end) this.endBefore(ring);
    this.reach = Math.min(reach, this.reach);
  }

  private endBefore(ring: number): void {
    // Marks are whole metres, and so may lie just on a ring's inner edge.
    this.reach = Math.max(LEAST_HORIZON, (ring * ring) / (RINGS_PER_ROOT * RINGS_PER_ROOT) - 1e-7);
  }
}
