import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "../../src/client/node.ts";
import { until } from "../../test/support/cluster.ts";
import { ONE_WORKER, type Rig } from "./costs.ts";
import { cpuSeconds } from "./meters.ts";

/** Few, since these are whole clients in this process, and a queue of their frames would count as failover time. */
export const WATCHERS = 5;
const IDLE_CPU_SECONDS = 0.025;

async function isIdle(pid: number): Promise<boolean> {
  const before = cpuSeconds(pid);
  await sleep(1000);
  return cpuSeconds(pid) - before < IDLE_CPU_SECONDS;
}

/** For each signal in turn, the seconds from sending it to the zone's host until the last player is back in the zone. */
export async function measureFailovers({ cluster, host, gateway }: Rig, signals: NodeJS.Signals[]): Promise<number[]> {
  const clients = await Promise.all(Array.from({ length: WATCHERS }, () => connect(gateway.url)));
  const drawing = setInterval(() => {
    for (const client of clients) client.update();
  }, 500);
  const welcomedAtMs = new Map<unknown, number>();
  let socketsLost = 0;
  for (const client of clients) {
    client.on("welcome", () => welcomedAtMs.set(client, performance.now()));
    client.on("status", (status) => status === "reconnecting" && socketsLost++);
  }
  const seconds: number[] = [];
  try {
    let holder = host;
    for (const [round, signal] of signals.entries()) {
      const spare = await cluster.add({ role: "host", args: ONE_WORKER });
      await until("the spare host to have loaded the game", () => isIdle(spare.pid));
      // Each round falls at another point between two heartbeats.
      await sleep((round * 370) % 1000);
      welcomedAtMs.clear();
      const startMs = performance.now();
      await holder.stop(signal);
      await until("every player to be back", () => welcomedAtMs.size === WATCHERS);
      seconds.push((Math.max(...welcomedAtMs.values()) - startMs) / 1000);
      holder = spare;
    }
    if (socketsLost > 0) throw new Error(`${socketsLost} sockets were lost in the failovers.`);
    return seconds;
  } finally {
    clearInterval(drawing);
    for (const client of clients) client.close();
  }
}
