import type { FrameBatch, GameMessage, SeatInput, SeatOutput } from "../cluster/messages.ts";
import type { Unit } from "../store/store.ts";

/** An input that the zone has not confirmed within this is sent again. */
const RESEND_MS = 400;

/** A gateway's end of one session's stay in one run of one zone. After any break, the session takes a new seat. */
export class Seat {
  readonly number: number;
  readonly zone: Unit;
  /** That of the run which spoke first, and 0 until one has. */
  epoch = 0;
  heardAtMs: number;
  rows: readonly number[] = [];
  /** What the zone said before the entry was stored. Undefined once it is. */
  heldBack: Uint8Array[] | undefined = [];
  private unconfirmed: { input: SeatInput; sentAtMs: number }[] = [];
  private inputs = 0;
  private outputs = 0;

  constructor(number: number, zone: Unit, nowMs: number) {
    this.number = number;
    this.zone = zone;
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

  take({ epoch }: FrameBatch, output: SeatOutput, nowMs: number): "next" | "repeat" | "gap" {
    this.epoch ||= epoch;
    if (epoch < this.epoch || (epoch === this.epoch && output.number < this.outputs)) return "repeat";
    if (epoch > this.epoch || output.number > this.outputs) return "gap";
    this.outputs++;
    this.heardAtMs = nowMs;
    this.rows = output.rows ?? this.rows;
    if (this.unconfirmed[0]?.input.number < output.heard)
      this.unconfirmed = this.unconfirmed.filter(({ input }) => input.number >= output.heard);
    return "next";
  }
}
