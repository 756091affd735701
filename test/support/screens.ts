// A zone and its clients on one simulated clock. The clients draw 60 times a second, over links that can stall.
import { createClient } from "../../src/client/index.ts";

export const FRAME_RATE = 60;

export class Screens {
  nowMs = 0;
  private frames = 0;
  private readonly links = [];
  private readonly zone;

  constructor(zone) {
    this.zone = zone;
  }

  /** `delayMs` is for each way. */
  join(options, delayMs: number) {
    const post = (queue) => (bytes) => queue.push({ bytes, dueMs: this.nowMs + delayMs });
    const [up, down] = [[], []];
    const client = createClient({ send: post(up) });
    const link = {
      up,
      down,
      client,
      connection: this.zone.connect({ ...options, send: post(down) }),
      stalledUntilMs: 0,
    };
    this.links.push(link);
    return link;
  }

  play(seconds: number, eachFrame = () => {}) {
    for (let left = Math.round(seconds * FRAME_RATE); left > 0; left--) {
      this.nowMs = (++this.frames * 1000) / FRAME_RATE;
      const due = (link, queue) => this.nowMs >= link.stalledUntilMs && queue[0]?.dueMs <= this.nowMs + 1e-6;
      for (const link of this.links) while (due(link, link.up)) link.connection.receive(link.up.shift().bytes);
      if (this.frames % (FRAME_RATE / this.zone.tickRate) === 0) this.zone.step();
      for (const link of this.links) {
        while (due(link, link.down)) link.client.receive(link.down.shift().bytes, this.nowMs);
        link.client.update(this.nowMs);
      }
      eachFrame();
    }
  }
}

/** The least and the greatest of what is measured in each frame. One `expect` costs more than several frames. */
export class Extremes {
  least = Infinity;
  most = -Infinity;

  /** After a NaN both are NaN, which fails any comparison. */
  add(value: number): void {
    this.least = Math.min(this.least, value);
    this.most = Math.max(this.most, value);
  }
}
