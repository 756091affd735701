// A gateway process: it holds the sockets that the node's main thread hands it, and makes their frames.
import { randomUUID } from "node:crypto";
import type { Socket } from "node:net";
import { RelayedBus } from "../../bus/relayed-bus.ts";
import { Directory } from "../../cluster/directory.ts";
import { Asker } from "../../cluster/requests.ts";
import { loadGame } from "../../game/game-source.ts";
import { systemClock } from "../../platform/clock.ts";
import { Log } from "../../platform/log.ts";
import type { OpenStore } from "../../store/sql-store.ts";
import { STORE_METHODS } from "../../store/store-methods.ts";
import { answerCalls, ThreadCaller } from "../../threads/rpc.ts";
import { portTo } from "../../threads/start-process.ts";
import { type Arrival, Gateway } from "../gateway.ts";
import { Sessions } from "../sessions.ts";
import { type GatewayCalls, type Handover, type NodeCalls, REPORT_MS } from "./process-protocol.ts";

// A terminal signals the whole group. The node closes its gateways itself, and none outlives it.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});
process.on("disconnect", () => process.exit());

const port = portTo(process);
const node = new ThreadCaller<NodeCalls & OpenStore>(port);
const log = new Log((entry) => node.notify("log", entry), systemClock);
const { source, limits, storesOrders } = await node.call("setup");
const world = await loadGame(source);
const bus = new RelayedBus(node);
const platform = { world, clock: systemClock, store: node.methods(STORE_METHODS), bus, log };
const asker = new Asker(randomUUID(), platform);
const directory = new Directory(platform, (news) => {
  asker.hurry(news);
  sessions.checkSeats(news);
});
const sessions = new Sessions(platform, asker, directory, limits.ordersPerSecond, storesOrders);
const traffic = { bytesIn: 0, bytesOut: 0, onDismissal: (code: string) => node.notify("dismissed", code) };
const gateway = new Gateway(sessions, limits, log, traffic);

function report(): void {
  node.notify("report", traffic.bytesIn, traffic.bytesOut, sessions.intake.viewShare);
  traffic.bytesIn = traffic.bytesOut = 0;
}

/** Until the main thread closes its copy, it drops whatever it reads there. So the client must not be answered sooner. */
async function receive(arrival: Arrival, socket: Socket, onClose: () => void): Promise<void> {
  socket.on("error", () => socket.destroy());
  await node.call("letGo");
  if (socket.destroyed) onClose();
  else gateway.take(arrival, socket, onClose);
}

answerCalls(port, {
  deliver: bus.deliver,
  players: () => sessions.players,
  async close() {
    await gateway.close();
    sessions.close();
  },
} satisfies GatewayCalls);
process.on("message", (message, socket) => {
  const { ticket, arrival } = message as Partial<Handover>;
  if (ticket === undefined || !arrival) return;
  const onClose = (): void => node.notify("closed", ticket);
  // One that closed on the way does not arrive.
  if (socket) void receive(arrival, socket as Socket, onClose);
  else onClose();
});
// As in the main thread, a listener that throws disturbs no other.
process.on("unhandledRejection", (error) => log.failure("a promise that nothing waits for", error));
process.on("uncaughtException", (error) => log.failure("a gateway process", error));
setInterval(report, REPORT_MS);
report();
