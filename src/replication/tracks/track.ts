import type { Bits } from "../../protocol/bits/bit-writer.ts";
import { Motion } from "../../protocol/predictor.ts";
import type { Trail } from "../../sim/entities/entity-table.ts";
import type { Deck } from "../../sim/ships/deck.ts";
import type { Riding } from "../../sim/ships/ships.ts";
import type { Fidelity, SentKind } from "../options.ts";

/** "near" is for clients that have the terrain there. The others carry a height, and "wide" is coarse. */
export type TrackTier = "near" | "owned" | "wide";

/** A record that was sent, as far as drawing the past again needs it. */
export interface PastRecord {
  readonly tick: number;
  /** The motion that it corrected. */
  readonly before: Motion;
  /** Metres between the two motions at its tick, and the most metres a second at which they part. */
  readonly jump: number;
  readonly parting: number;
}

/** What the clients that follow an entity at one tier all believe about it. */
export class Track {
  readonly slot: number;
  readonly id: number;
  readonly kind: SentKind;
  readonly tier: TrackTier;
  readonly fidelity: Fidelity;
  /** The deck that its motion is on, and the slot of the body that it follows: on that deck, if there is one. */
  readonly deck: Deck | undefined;
  readonly body: number;
  /** Whether each client is sent it apart. Clients cannot tell a rider's tile from its motion. */
  readonly isPrivate: boolean;
  motion: Motion;
  /** Its last few records, oldest first. */
  readonly past: PastRecord[] = [];
  /** Set once it is to be removed. Its slot may then be another entity's. */
  gone = false;

  /** The tick of the last frame that looked at it. */
  checkedAt = -1;
  /** The tick of its last record, that record, and the motion that it corrected. */
  recordAt = -1;
  record: Bits | undefined = undefined;
  corrected: Motion;
  /** The tick for which `entry` describes it to clients that do not know it yet. */
  entryAt = -1;
  entry: Bits | undefined = undefined;

  snaps = 0;
  /** The trail at the last look, and whether the motion's path covers all that there is to tell of it. */
  trail: Trail | undefined = undefined;
  trailSent = false;
  /** Where the entity was at the last look. */
  seenX = 0;
  seenY = 0;
  /** Set while its yaw is off for what may be only a moment. */
  yawInDoubt = false;

  /** Scratch space for comparing two lists of tracks. */
  mark = 0;

  constructor(slot: number, id: number, kind: SentKind, tier: TrackTier, riding: Riding | undefined) {
    this.deck = riding?.level;
    this.body = riding?.slot ?? slot;
    this.isPrivate = kind.hideable || riding !== undefined;
    this.slot = slot;
    this.id = id;
    this.kind = kind;
    this.tier = tier;
    this.fidelity = tier === "wide" ? kind.far : kind.near;
    this.motion = this.corrected = new Motion(this.fidelity.scale, kind.rules.speed);
  }

  /** The motion that a frame's record starts from. */
  baselineAt(tick: number): Motion {
    return this.recordAt === tick ? this.corrected : this.motion;
  }
}
