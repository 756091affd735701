// Clients joined to a zone through simulated links that run on the zone's tick times.
import { Random } from "../../src/base/random.ts";
import { type ClientOptions, createClient } from "../../src/client/index.ts";

const CLIENT_CLOCK_AHEAD_MS = 123_456;

export interface LinkOptions {
  delayMs?: number;
  jitterMs?: number;
  client?: Omit<ClientOptions, "send">;
  [connectOption: string]: unknown;
}

export class Link {
  /** While set, nothing reaches the client, and the backlog grows. */
  stalled = false;
  /** While cleared, the client receives but does not draw, as in a hidden tab. */
  drawing = true;
  /** How often the next message to the client arrives: 0 loses it and 2 repeats it. */
  copies = () => 1;
  readonly received: Uint8Array[] = [];
  readonly sent: Uint8Array[] = [];
  readonly errors = [];
  readonly client;
  connection;
  private zone;
  private nowMs = 0;
  private readonly down = [];
  private readonly up = [];
  private readonly random = new Random(7);
  private readonly delayMs: number;
  private readonly jitterMs: number;

  constructor(zone, { delayMs = 0, jitterMs = 0, client, ...options }: LinkOptions) {
    this.delayMs = delayMs;
    this.jitterMs = jitterMs;
    this.client = createClient({ ...client, send: (bytes) => this.sent.push(bytes) && this.post(this.up, bytes) });
    this.client.on("close", (error) => this.errors.push(error));
    this.connect(zone, options);
  }

  get bytes() {
    return this.received.reduce((sum, bytes) => sum + bytes.length, 0);
  }

  get backlog() {
    return this.down.reduce((sum, { bytes }) => sum + bytes.length, 0);
  }

  /** Leads the same channel to another zone, or to the same one anew. */
  connect(zone, options) {
    this.connection?.close();
    this.zone = zone;
    const send = (bytes) => {
      this.received.push(bytes);
      for (let copies = this.copies(); copies > 0; copies--) this.post(this.down, bytes);
    };
    this.connection = zone.connect({ backlog: () => (this.stalled ? this.backlog : 0), ...options, send });
  }

  /** Once after each tick. */
  pump() {
    this.nowMs += 1000 / this.zone.tickRate;
    const clientMs = this.nowMs + CLIENT_CLOCK_AHEAD_MS;
    if (!this.stalled) this.drain(this.down, (bytes) => this.client.receive(bytes, clientMs));
    if (this.drawing) this.client.update(clientMs);
    this.drain(this.up, (bytes) => this.connection.receive(bytes));
    if (!this.stalled) this.drain(this.down, (bytes) => this.client.receive(bytes, clientMs));
  }

  private post(queue, bytes) {
    // What the zone sends during a tick belongs to the time that the next pump moves on to.
    const sentMs = this.nowMs + (queue === this.down && bytes[0] >= 0x80 ? 1000 / this.zone.tickRate : 0);
    queue.push({ bytes, dueMs: sentMs + this.delayMs + this.random.between(-this.jitterMs, this.jitterMs) });
  }

  private drain(queue, deliver) {
    while (queue[0]?.dueMs <= this.nowMs + 1e-6) deliver(queue.shift().bytes);
  }
}

/** Steps a zone and its links for some seconds, calling `each` after every tick. */
export function play(zone, links: Link | Link[], seconds: number, each = () => {}) {
  for (let tick = Math.round(seconds * zone.tickRate); tick > 0; tick--) {
    zone.step();
    for (const link of [links].flat()) link.pump();
    each();
  }
}
