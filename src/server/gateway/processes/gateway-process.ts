import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { relayBus } from "../../bus/relayed-bus.ts";
import type { Platform } from "../../cluster/platform.ts";
import type { OnlinePlayer } from "../../game/operations.ts";
import { STORE_METHODS } from "../../store/store-methods.ts";
import { answerCalls, ThreadCaller } from "../../threads/rpc.ts";
import { portTo, startProcess } from "../../threads/start-process.ts";
import type { Arrival, SocketHolder } from "../gateway.ts";
import type { Traffic } from "../socket-transport.ts";
import { type GatewayCalls, type GatewaySetup, type Handover, type NodeCalls, REPORT_MS } from "./process-protocol.ts";

/** A process that has not reported for so long is ended. It may take longer to load the game. */
const HANG_MS = 10_000;
const LOADING_HANG_MS = 60_000;

/** One gateway process as the main thread sees it. */
export class GatewayProcess implements SocketHolder {
  state: "starting" | "ready" | "closing" | "ended" = "starting";
  viewShare = 1;
  /** Resolves with whether it got ready. */
  readonly started: Promise<boolean>;
  private readonly child = startProcess("server/gateway/processes/process-main");
  private readonly port = portTo(this.child);
  private readonly gateway = new ThreadCaller<GatewayCalls>(this.port);
  private readonly exited: Promise<void>;
  /** By ticket. */
  private readonly onClose = new Map<number, () => void>();
  private tickets = 0;
  private silentMs = 0;

  constructor(setup: GatewaySetup, { bus, store, log }: Platform, traffic: Traffic) {
    const relay = relayBus(bus, this.gateway);
    let onStarted: (isReady: boolean) => void;
    this.started = new Promise((resolve) => {
      onStarted = resolve;
    });
    const calls: NodeCalls = {
      ...relay.calls,
      setup: () => setup,
      report: (bytesIn, bytesOut, viewShare) => {
        this.viewShare = viewShare;
        traffic.bytesIn += bytesIn;
        traffic.bytesOut += bytesOut;
        this.silentMs = 0;
        if (this.state === "starting") this.state = "ready";
        onStarted(true);
      },
      dismissed: traffic.onDismissal,
      // Node has closed each copy on hearing that it arrived, which came before this on the same channel.
      letGo: () => {},
      closed: (ticket) => this.release(ticket),
      log: log.write,
    };
    const storeCalls = STORE_METHODS.map((name) => [name, Reflect.get(store, name).bind(store)]);
    const stopAnswering = answerCalls(this.port, { ...Object.fromEntries(storeCalls), ...calls });
    const watchdog = setInterval(() => this.checkPulse(), REPORT_MS);
    this.exited = new Promise<string>((resolve) => {
      this.child.on("exit", (code, signal) => resolve(`It ended with ${code ?? signal}.`));
      this.child.on("error", ({ message }) => resolve(message));
    }).then((how) => {
      if (this.state !== "closing") log.failure("a gateway process, whose players must connect again", how);
      this.state = "ended";
      clearInterval(watchdog);
      stopAnswering();
      relay.close();
      this.gateway.close(new Error(how));
      for (const ticket of this.onClose.keys()) this.release(ticket);
      onStarted(false);
    });
  }

  /** `stream` must be a TCP socket. */
  take(arrival: Arrival, stream: Duplex, onClose: () => void): void {
    const ticket = ++this.tickets;
    // Node would have the server ask this process about the socket as it closes, and wait for ever if the process is gone.
    // This way the server counts the emptied stream until it is destroyed.
    Object.assign(stream, { server: null });
    this.onClose.set(ticket, () => {
      stream.destroy();
      onClose();
    });
    this.child.send({ ticket, arrival } satisfies Handover, stream as Socket, (error) => error && this.release(ticket));
  }

  async players(): Promise<OnlinePlayer[]> {
    return this.state === "ready" ? this.gateway.call("players").catch(() => []) : [];
  }

  async close(): Promise<void> {
    const wasReady = this.state === "ready";
    if (this.state !== "ended") this.state = "closing";
    if (wasReady) await this.gateway.call("close").catch(() => {});
    this.child.kill("SIGKILL");
    await this.exited;
  }

  private release(ticket: number): void {
    const onClose = this.onClose.get(ticket);
    this.onClose.delete(ticket);
    onClose?.();
  }

  // Counting checks, where reading a clock would not, forgives the time for which the whole machine was paused.
  private checkPulse(): void {
    this.silentMs += REPORT_MS;
    if (this.silentMs > (this.state === "starting" ? LOADING_HANG_MS : HANG_MS)) this.child.kill("SIGKILL");
  }
}
