import type { BitReader } from "../protocol/bits/bit-reader.ts";
import type { FrameEvent } from "../protocol/events.ts";
import { FRAME_NUMBER_BITS, FRAME_NUMBERS } from "../protocol/frame.ts";
import type { Welcome } from "../protocol/welcome.ts";
import { FrameReader } from "./frame-reader.ts";
import { KnownKind } from "./known-kind.ts";
import { ReceivedTerrain } from "./received-terrain.ts";
import { ServerClock } from "./server-clock.ts";

export interface Frame {
  readonly tick: number;
  readonly fresh: boolean;
  readonly events: readonly FrameEvent[];
}

/** All that lasts from one welcome to the next, and the order of the frames in between. */
export class FrameStream {
  readonly welcome: Welcome;
  readonly ground: ReceivedTerrain;
  readonly kinds: readonly KnownKind[];
  readonly reader: FrameReader;
  readonly clock: ServerClock;
  /** Whether a frame is missing, so that only a fresh one can be read. */
  lost = false;
  /** That of the last frame. */
  tick = 0;
  #number: number | undefined;

  constructor(welcome: Welcome, earlier: FrameStream | undefined) {
    this.welcome = welcome;
    this.ground = new ReceivedTerrain(welcome.bounds, welcome.cellSize ?? 1, earlier?.ground);
    this.kinds = welcome.kinds.map((kind) => new KnownKind(kind, welcome.tickRate, this.ground, welcome.pull));
    this.reader = new FrameReader(this.kinds);
    this.clock = new ServerClock(welcome.tickRate, welcome.frameTicks);
  }

  /** Undefined for a frame that cannot be used. `ask` numbers the client's last request for a fresh one. */
  readFrame(input: BitReader, ask: number): Frame | undefined {
    const number = input.bits(FRAME_NUMBER_BITS);
    const fresh = input.flag();
    const answers = fresh ? input.uint() : 0;
    if (number === this.#number && !this.lost) return undefined;
    const inTurn = this.#number === undefined || number === (this.#number + 1) % FRAME_NUMBERS;
    // After a gap the zone's idea of the client's terrain may be wrong, so even a fresh frame must be asked for.
    const usable = this.lost ? answers > 0 && answers === ask : inTurn;
    this.lost = !usable;
    if (!usable) return undefined;
    this.#number = number;
    this.tick = fresh ? input.whole() : this.tick + (input.uint() + 1) * this.welcome.frameTicks;
    return { tick: this.tick, fresh, events: this.reader.read(input, this.tick, fresh) };
  }
}
