import { commandTypeOf, isCarried } from "../../protocol/commands.ts";
import type { FrameBatch, GameMessage, SeatInput, SeatOutput } from "../cluster/messages.ts";
import type { Unit } from "../store/store.ts";
import type { Feed } from "./feed.ts";

/** An input that the zone has not confirmed within this is sent again. */
const RESEND_MS = 400;

/** A gateway's end of one session's stay in one run of one zone. After any break, the session takes a new seat. */
export class Seat {
  readonly number: number;
  readonly zone: Unit;
  readonly feed: Feed;
  /** That of the run which spoke first, and 0 until one has. */
  epoch = 0;
  heardAtMs: number;
  /** What the zone said before the entry was stored. Undefined once it is. */
  heldBack: Uint8Array[] | undefined = [];
  private unconfirmed: { input: SeatInput; sentAtMs: number }[] = [];
  /** The frames from one that tells of an order on, each with the tick that must be stored before the client has it. */
  private readonly unstored: { frame: Uint8Array; awaits: number; heard: number; atMs: number }[] = [];
  private awaits = -1;
  private stored = -1;
  private inputs = 0;
  private heard = 0;
  private outputs = 0;

  constructor(number: number, feed: Feed, nowMs: number) {
    this.number = number;
    this.zone = feed.zone;
    this.feed = feed;
    this.heardAtMs = nowMs;
  }

  get waiting(): number {
    return this.unconfirmed.length;
  }

  /** Those for the client that the zone may not have passed on. */
  get undelivered(): GameMessage[] {
    return this.unconfirmed.flatMap(({ input: { said } }) => (said instanceof Uint8Array ? [] : said));
  }

  say(said: SeatInput["said"], nowMs: number): SeatInput {
    const input = { seat: this.number, number: this.inputs++, said };
    this.unconfirmed.push({ input, sentAtMs: nowMs });
    return input;
  }

  /** The zone takes inputs only in order, so all go again when the first is overdue. */
  overdue(nowMs: number): SeatInput[] {
    if (!(nowMs - this.unconfirmed[0]?.sentAtMs > RESEND_MS)) return [];
    for (const waiting of this.unconfirmed) waiting.sentAtMs = nowMs;
    return this.unconfirmed.map(({ input }) => input);
  }

  /** `hasFrame` is whether its feed has a frame to make from the batch. */
  take({ epoch, stored }: FrameBatch, output: SeatOutput, hasFrame: boolean, nowMs: number): "next" | "repeat" | "gap" {
    this.epoch ||= epoch;
    if (epoch < this.epoch || (epoch === this.epoch && output.number < this.outputs)) return "repeat";
    if (epoch > this.epoch || output.number > this.outputs || (output.framed && !hasFrame)) return "gap";
    this.outputs++;
    this.heardAtMs = nowMs;
    this.heard = output.heard;
    this.awaits = output.awaits ?? this.awaits;
    this.noteStored(stored);
    if (!this.isHolding) this.confirm(output.heard);
    return "next";
  }

  /** Whether frames must wait for the store, or behind others that did. */
  get isHolding(): boolean {
    return this.awaits > this.stored || this.unstored.length > 0;
  }

  hold(frame: Uint8Array): void {
    this.unstored.push({ frame, awaits: this.awaits, heard: this.heard, atMs: this.heardAtMs });
  }

  /** For how long the oldest frame has waited for the store. */
  heldMs(nowMs: number): number {
    return nowMs - (this.unstored[0]?.atMs ?? nowMs);
  }

  noteStored(tick: number): void {
    this.stored = Math.max(this.stored, tick);
  }

  /** The next frame that need wait no longer. */
  release(): Uint8Array | undefined {
    const [first] = this.unstored;
    if (!first || first.awaits > this.stored) return undefined;
    this.unstored.shift();
    this.confirm(first.heard);
    return first.frame;
  }

  /** The client's commands that the zone has not carried out and never will, by its last word to this seat. */
  undone({ commands, inputs }: NonNullable<SeatOutput["undone"]>): Uint8Array[] {
    const unheard = this.unconfirmed.flatMap(({ input: { number, said } }) =>
      number >= inputs && said instanceof Uint8Array && isCarried(commandTypeOf(said)) ? [said] : [],
    );
    return [...commands, ...unheard];
  }

  private confirm(heard: number): void {
    if (this.unconfirmed[0]?.input.number < heard)
      this.unconfirmed = this.unconfirmed.filter(({ input }) => input.number >= heard);
  }
}
