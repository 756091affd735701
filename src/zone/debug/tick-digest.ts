import { assert } from "../../base/assert.ts";
import { encodeData } from "../../base/plain-data.ts";
import { SlotSet } from "../../base/slot-set.ts";
import { FAR, THE_ZONE } from "../../sim/entities/entity-table.ts";
import type { Knower } from "../../sim/journeys/beliefs.ts";
import type { ChangeLog } from "../persistence/change-log.ts";
import { recordOf } from "../persistence/entity-record.ts";
import { knowledgeOf } from "../persistence/knowledge-record.ts";
import type { StateParts } from "../persistence/snapshot.ts";
import { headerOf } from "../persistence/snapshot.ts";

/** What each number of a digest covers, in words for the user. */
const DIGEST_PARTS = [
  "positions",
  "entities' data, fields or orders",
  "random numbers",
  "the zone's timers or ids",
  "terrain edits",
  "beliefs",
  "the zone's data",
] as const;

export type TickDigest = number[];

/** Format 1 had no last part, and made these of other things, so there only its state hashes can tell. */
const UNLIKE_FORMAT_1 = [1, 3, 6];

export function differingParts(own: TickDigest, recorded: TickDigest): string[] {
  const skipped = recorded.length < own.length ? UNLIKE_FORMAT_1 : [];
  return DIGEST_PARTS.filter((_, part) => own[part] !== recorded[part] && !skipped.includes(part));
}

/** A CRC-32 of `bytes`, going on from `sum`. The host gives its platform's. */
export type Checksum = (bytes: Uint8Array, sum?: number) => number;

export interface DigestedParts extends StateParts {
  readonly changes: ChangeLog | undefined;
}

/** A state hash reads everything, which is too slow for each tick. A digest reads the bodies, and what has changed. */
export class TickDigester {
  private readonly zone: DigestedParts;
  private readonly checksum: Checksum;
  private readonly changed = new SlotSet();
  private readonly knowers = new Set<Knower>();
  private edited: [x: number, y: number][] = [];
  private bodies = new Float64Array(0);
  private notes = 0;
  private zoneChanged = true;

  constructor(zone: DigestedParts, checksum: Checksum) {
    this.zone = zone;
    this.checksum = checksum;
    assert(zone.changes, "only a stored zone is digested");
    zone.changes.watch({
      onEntity: (slot) => {
        this.notes++;
        if (slot === THE_ZONE) this.zoneChanged = true;
        else this.changed.add(slot);
      },
      onKnower: (knower) => {
        this.notes++;
        this.knowers.add(knower);
      },
      onEdit: (x, y) => {
        this.notes++;
        this.edited.push([x, y]);
      },
    });
  }

  /** Stays the same between ticks, unless something handles the zone. */
  get mark(): string {
    const { population, random } = this.zone;
    return `${this.notes} ${population.table.count} ${population.touched.size} ${random.save()}`;
  }

  /** After a tick. In the order of `DIGEST_PARTS`. */
  take(): TickDigest {
    const { zone, changed, knowers, edited } = this;
    const { roadTravel, population, terrain } = zone;
    const alive = changed.toArray().filter((slot) => population.table.id[slot] !== 0);
    const digest = [
      this.ofBodies(),
      alive.reduce((sum, slot) => this.mix(sum, this.lastingPartOf(slot)), 0),
      this.mix(0, zone.random.save()),
      this.mix(0, { ...headerOf(zone), random: undefined }),
      edited.reduce((sum, [x, y]) => this.mix(sum, [x, y, terrain.store.floorsAt(x, y)]), 0),
      [...knowers].reduce<number>((sum, knower) => this.mix(sum, roadTravel && knowledgeOf(roadTravel, knower)), 0),
      this.zoneChanged ? this.mix(0, zone.data.storable(THE_ZONE)) : 0,
    ];
    this.zoneChanged = false;
    changed.clear();
    knowers.clear();
    this.edited = [];
    return digest;
  }

  private mix(sum: number, value: unknown): number {
    return this.checksum(encodeData(value, true), sum);
  }

  private lastingPartOf(slot: number): object {
    return {
      ...recordOf(this.zone, slot),
      x: undefined,
      y: undefined,
      z: undefined,
      yaw: undefined,
      motion: undefined,
    };
  }

  private ofBodies(): number {
    const { table } = this.zone.population;
    if (this.bodies.length < 6 * table.end) this.bodies = new Float64Array(12 * table.end);
    const { bodies } = this;
    let length = 0;
    for (let slot = 0; slot < table.end; slot++) {
      if (table.id[slot] === 0) continue;
      bodies[length++] = table.id[slot];
      bodies[length++] = table.flags[slot];
      // A far traveller's columns tell only when it was last looked at.
      if (table.has(slot, FAR)) continue;
      bodies[length++] = table.x[slot];
      bodies[length++] = table.y[slot];
      bodies[length++] = table.z[slot];
      bodies[length++] = table.yaw[slot];
    }
    return this.checksum(new Uint8Array(bodies.buffer, 0, 8 * length));
  }
}
