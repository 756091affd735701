import { GameClient } from "../client/game-client.ts";
import { encodeNotice } from "../protocol/notices.ts";
import type { Visitor } from "../server/cluster/messages.ts";
import type { Sessions } from "../server/gateway/sessions.ts";
import type { ClientTransport, TransportListener } from "../server/gateway/transport.ts";
import { type Timeline, Wire } from "./timeline.ts";

const FRAME_MS = 50;

/** A real client on a simulated socket, which is drawn as a game's loop would draw it. */
export class SteppedClient extends GameClient {
  /** Why the server closed it. */
  refusal: Error | undefined;
  readonly #timeline: Timeline;

  constructor(sessions: Sessions, visitor: Visitor, timeline: Timeline, latencyMs: number) {
    const [up, down] = [new Wire(timeline, () => latencyMs / 2), new Wire(timeline, () => latencyMs / 2)];
    let listener: TransportListener | undefined;
    super({ send: (bytes) => up.send(() => listener?.receive(bytes)) });
    this.#timeline = timeline;
    const transport: ClientTransport = {
      send: (bytes) => {
        // The sender may use its buffer again.
        const copy = new Uint8Array(bytes);
        down.send(() => this.closed || this.receive(copy, timeline.nowMs()));
      },
      backlog: () => 0,
      close: (dismissal) => {
        if (dismissal) transport.send(encodeNotice({ type: "close", ...dismissal }));
        down.send(() => this.close());
      },
    };
    this.on("close", (error: Error | undefined) => {
      this.refusal = error;
      up.send(() => listener?.leave());
    });
    up.send(() => {
      listener = sessions.join(visitor, transport);
    });
    this.#draw();
  }

  get closed(): boolean {
    return this.state.closed;
  }

  override update(): void {
    super.update(this.#timeline.nowMs());
  }

  close(): void {
    this.state.close(undefined);
    this.state.events.flush();
  }

  #draw(): void {
    if (this.closed) return;
    this.#timeline.after(FRAME_MS, () => this.#draw());
    this.update();
  }
}
