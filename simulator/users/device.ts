import type { Client } from "../../src/client/client-types.ts";
import { createClient } from "../../src/client/game-client.ts";
import type { Dismissal } from "../../src/server/cluster/messages.ts";
import type { TransportListener } from "../../src/server/gateway/transport.ts";
import { Wire } from "../../src/testing/timeline.ts";
import type { Cluster } from "../machines/cluster.ts";
import type { Trial } from "../trial.ts";

const RECONNECT_MS = 500;
const FRAME_MS = 200;
const CONGESTED_MS = 400;
/** More than a zone lets wait before it drops a client's frames. */
const CONGESTED_BYTES = 1e6;
/** Reasons for which a well-behaved client may be sent away. */
const FAIR_DISMISSALS = ["taken-over", "unavailable"];

interface Socket {
  send(bytes: Uint8Array): void;
  close(): void;
}

/** A real client on a simulated socket, which it opens again when it is lost, as `connect` does. */
export class Device {
  readonly client: Client;
  /** The orders that it gave, and has heard no end of. */
  readonly openOrders = new Set<string>();
  closed = false;
  /** Runs after each message from the server. */
  onReceive = (): void => {};
  private readonly account: string;
  private readonly trial: Trial;
  private readonly cluster: Pick<Cluster, "anyServer" | "weather">;
  private socket: Socket | undefined;

  constructor(account: string, trial: Trial, cluster: Pick<Cluster, "anyServer" | "weather">) {
    this.account = account;
    this.trial = trial;
    this.cluster = cluster;
    this.client = createClient({ send: (bytes) => this.socket?.send(bytes) });
    this.client.on("close", (error) =>
      trial.fail("convergence", `The client of ${account} gave up: ${error?.message}`),
    );
    this.open();
    this.draw();
  }

  /** Loses the socket. */
  drop(): void {
    if (!this.socket) return;
    this.socket.close();
    this.socket = undefined;
    this.trial.timeline.after(RECONNECT_MS, () => this.open());
  }

  close(): void {
    this.closed = true;
    this.drop();
  }

  private draw(): void {
    if (this.closed) return;
    this.client.update(this.trial.timeline.nowMs());
    this.trial.timeline.after(FRAME_MS, () => this.draw());
  }

  private open(): void {
    const { trial, cluster, account } = this;
    if (this.closed) return;
    const server = cluster.anyServer();
    if (!server) {
      trial.timeline.after(RECONNECT_MS, () => this.open());
      return;
    }
    const { weather } = cluster;
    const tripMs = (): number =>
      weather.strikes("delay") && trial.dice.chance(0.4) ? weather.delayMs() : weather.latencyMs();
    const [up, down] = [new Wire(trial.timeline, tripMs), new Wire(trial.timeline, tripMs)];
    const toServer = (work: () => void): void => up.send(() => server.machine.run(work));
    const toClient = (work: () => void): void => down.send(() => this.socket === socket && work());
    const onDeath = (): void => toClient(() => this.drop());
    let attendant: TransportListener | undefined;
    const socket: Socket = {
      send: (bytes) => toServer(() => attendant?.receive(bytes)),
      close() {
        server.onDeath.delete(onDeath);
        toServer(() => attendant?.leave());
      },
    };
    const line = {
      send: (bytes: Uint8Array) =>
        toClient(() => {
          this.client.receive(bytes, trial.timeline.nowMs());
          this.onReceive();
        }),
      // As if its buffers were full, while it is held up.
      backlog: () => (down.delayMs > CONGESTED_MS ? CONGESTED_BYTES : 0),
      close: (dismissal?: Dismissal) => toClient(() => this.hear(dismissal)),
    };
    this.socket = socket;
    server.onDeath.add(onDeath);
    trial.note("socket", `${account} to ${server.machine.name}`);
    toServer(() => {
      if (!server.closing) attendant = server.node.sessions.join({ account, mayBuild: false }, line);
    });
  }

  private hear(dismissal: Dismissal | undefined): void {
    this.trial.note(`dismissed: ${dismissal?.code}`, this.account);
    if (dismissal && !FAIR_DISMISSALS.includes(dismissal.code))
      this.trial.fail("convergence", `${this.account} was sent away: ${dismissal.message}`);
    if (dismissal?.retry === false) this.close();
    else this.drop();
  }
}
