// Joins the client to real zones over a link with a delay, and keeps each step that it takes.
import { Random } from "../../src/base/random.ts";
import { encodeNotice, type Notice } from "../../src/protocol/notices.ts";
import { hex, Player, type Step } from "./player.ts";

export class Recorder {
  readonly steps = [];
  /** How often the next message to the client arrives: 0 loses it and 2 repeats it. */
  copies = () => 1;
  zone;
  connection;
  readonly #player = new Player();
  readonly #random = new Random(7);
  readonly #down = [];
  readonly #up = [];
  readonly #calls: Step["call"][] = [];
  readonly #options;
  #nowMs = 1000;

  /** It updates `updates` times a tick, and notes what is drawn at every `drawnEvery`th step. */
  constructor({ delayMs = 0, jitterMs = 0, updates = 1, drawnEvery = 7 } = {}) {
    this.#options = { delayMs, jitterMs, updates, drawnEvery };
  }

  get client() {
    return this.#player.client;
  }

  /** Leads the same channel to another zone, or to the same one anew. */
  join(zone, options) {
    this.connection?.close();
    this.zone = zone;
    this.connection = zone.connect({ ...options, send: (bytes) => this.#toClient(bytes) });
  }

  /** As a served world's gateway would. */
  notify(notice: Notice) {
    this.#toClient(encodeNotice(notice));
  }

  /** Has the client or its `me` called at the next step. */
  call(...call: Step["call"]) {
    this.#calls.push(call);
  }

  async play(seconds: number, eachTick = () => {}) {
    const { zone } = this;
    const { updates } = this.#options;
    for (let tick = Math.round(seconds * zone.tickRate); tick > 0; tick--) {
      zone.step();
      for (let update = 0; update < updates; update++) {
        do await this.#step(this.#due(this.#down));
        while (this.#calls.length > 0 || this.#down[0]?.dueMs <= this.#nowMs);
        for (let next = this.#due(this.#up); next; next = this.#due(this.#up))
          this.connection.receive(Buffer.from(next, "hex"));
        this.#nowMs += 1000 / zone.tickRate / updates;
      }
      eachTick();
    }
  }

  /** Each act, and then so many seconds. */
  async run(seconds: number, script: (() => unknown)[], eachTick = () => {}) {
    for (const act of script) {
      act();
      await this.play(seconds, eachTick);
    }
  }

  async #step(receive: string | undefined) {
    const drawn = (this.steps.length + 1) % this.#options.drawnEvery === 0 ? {} : undefined;
    const step = await this.#player.take({ at: Math.round(this.#nowMs), call: this.#calls.shift(), receive, drawn });
    this.steps.push(step);
    for (const message of step.sent ?? []) this.#post(this.#up, message);
  }

  #toClient(bytes: Uint8Array) {
    for (let copies = this.copies(); copies > 0; copies--) this.#post(this.#down, hex(bytes));
  }

  #post(queue, message: string) {
    const { delayMs, jitterMs } = this.#options;
    queue.push({ message, dueMs: this.#nowMs + delayMs + this.#random.between(0, jitterMs) });
  }

  #due(queue): string | undefined {
    return queue[0]?.dueMs <= this.#nowMs ? queue.shift().message : undefined;
  }
}
