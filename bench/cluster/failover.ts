import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "../../src/client/node.ts";
import { until } from "../../test/support/cluster.ts";
import { ONE_WORKER, type Rig } from "./costs.ts";

export const WATCHERS = 50;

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
      // It has run nothing yet, so the time includes starting a worker and loading the game.
      const spare = await cluster.add({ role: "host", args: ONE_WORKER });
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
