import type { BitReader } from "../protocol/bit-reader.ts";
import type { FrameEvent } from "../protocol/events.ts";
import { FRAME_NUMBER_BITS, FRAME_NUMBERS } from "../protocol/frame.ts";
import type { Welcome } from "../protocol/welcome.ts";
import { FrameReader } from "./frame-reader.ts";
import { KnownKind } from "./known-kind.ts";
import { ReceivedTerrain } from "./received-terrain.ts";
import { ServerClock } from "./server-clock.ts";

/** A frame that is at most this many behind is a repeat, and any other out of turn shows a gap. */
const REPEATS = 16;

export interface Frame {
  readonly tick: number;
  readonly fresh: boolean;
  readonly events: readonly FrameEvent[];
}

/** All that lasts from one welcome to the next, and the order of the frames in between. */
export class Visit {
  readonly welcome: Welcome;
  readonly ground: ReceivedTerrain;
  readonly kinds: readonly KnownKind[];
  readonly reader: FrameReader;
  readonly clock: ServerClock;
  /** Whether a frame is missing, so that only a fresh one can be read. */
  lost = false;
  private number: number | undefined;
  private tick = 0;

  constructor(welcome: Welcome, earlier: Visit | undefined) {
    this.welcome = welcome;
    this.ground = new ReceivedTerrain(welcome.bounds, earlier?.ground);
    this.kinds = welcome.kinds.map((kind) => new KnownKind(kind, welcome.tickRate, this.ground.terrain));
    this.reader = new FrameReader(this.kinds);
    this.clock = new ServerClock(welcome.tickRate, welcome.frameTicks);
  }

  /** Undefined for a frame that cannot be used. */
  readFrame(input: BitReader): Frame | undefined {
    const number = input.bits(FRAME_NUMBER_BITS);
    const fresh = input.flag();
    const askedFor = fresh && input.flag();
    const behind = ((this.number ?? number - 1) - number + FRAME_NUMBERS) % FRAME_NUMBERS;
    if (behind < REPEATS && !this.lost) return undefined;
    // After a gap the zone's idea of the client's terrain may be wrong, so even a fresh frame must be asked for.
    const usable = this.lost ? askedFor : behind === FRAME_NUMBERS - 1;
    this.lost = !usable;
    if (!usable) return undefined;
    this.number = number;
    this.tick = fresh ? input.whole() : this.tick + (input.uint() + 1) * this.welcome.frameTicks;
    return { tick: this.tick, fresh, events: this.reader.read(input, this.tick, fresh) };
  }
}
