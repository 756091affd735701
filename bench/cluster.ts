// npm run bench -- cluster [costs|failover [MISHAP...]]. It needs Linux, `npm run build`, PostgreSQL and nats-server.
import { startCluster } from "../test/support/cluster.ts";
import { freePort } from "../test/support/services.ts";
import {
  CLICK_EVERY_MS,
  GAME,
  MANY_GATEWAYS,
  measureManyGateways,
  measureOneGateway,
  measureOneProcess,
  measureWrites,
  ONE_WORKER,
  PLAYERS,
  type Rig,
  type Served,
  STEERS_ONE_IN,
} from "./cluster/costs.ts";
import { printEstimate, rounded } from "./cluster/estimate.ts";
import { type Mishap, measureFailovers } from "./cluster/failover.ts";
import { CREATURES } from "./cluster/game.ts";
import type { ClusterUse } from "./cluster/meters.ts";

const MISHAPS: Mishap[] = [
  "drain",
  "drain",
  "drain",
  "SIGTERM",
  "SIGTERM",
  "SIGKILL",
  "SIGKILL",
  "SIGKILL",
  "SIGKILL",
  "SIGSTOP",
  "busy",
  "busy-stop",
];

async function withRig(work: (rig: Rig) => Promise<void>): Promise<void> {
  const monitor = `127.0.0.1:${await freePort()}`;
  const cluster = await startCluster(GAME, `http: "${monitor}"`);
  try {
    const nodes = [cluster.add({ role: "host", args: ONE_WORKER }), cluster.add({ role: "gateway" })];
    const [host, gateway] = await Promise.all(nodes);
    await work({ cluster, monitor: `http://${monitor}`, host, gateway });
  } finally {
    await cluster.remove();
  }
}

async function printCosts(rig: Rig): Promise<void> {
  const habits = `one in ${STEERS_ONE_IN} steers, and the others click every ${CLICK_EVERY_MS / 1000} s`;
  console.log(`One zone with ${CREATURES} creatures and ${PLAYERS} players: ${habits}.`);
  console.log(
    "For each player and second. Fewer frames in one row than in the others mean that the machine was too busy.\n",
  );
  console.log(
    "| | Frames | Bytes to the player | Bytes on the bus | CPU of Wayfare and NATS | Above one process | CPU of PostgreSQL |",
  );
  console.log("|---|---|---|---|---|---|---|");
  const each = (total: number): string => rounded(total / PLAYERS);
  const micros = (seconds: number): string => `${each(seconds * 1e6)} µs`;
  const single = await measureOneProcess();
  console.log(
    `| One process, on SQLite | ${each(single.frames)} | ${each(single.bytes)} | | ${micros(single.all)} | | |`,
  );
  const print = (label: string, use: Served & ClusterUse): void => {
    const all = use.zone + use.relay + use.gateway + use.nats;
    const cells = [
      ...[use.frames, use.bytes, use.busBytes].map(each),
      ...[all, all - single.all, use.postgres].map(micros),
    ];
    console.log(`| ${label} | ${cells.join(" | ")} |`);
  };
  print("A host and one gateway", await measureOneGateway(rig));
  const scattered = await measureManyGateways(rig);
  print(`A host and ${MANY_GATEWAYS} gateways`, scattered);
  const { note, order } = await measureWrites(rig);
  console.log("\nThe estimate in docs/deploying.md, from the last row:\n");
  printEstimate(scattered, note, order);
}

function printFailovers(rig: Rig, mishaps: Mishap[]): Promise<void> {
  console.log(`\nThe longest that any of ${PLAYERS} players had no frame, on the same socket:\n`);
  return measureFailovers(rig, mishaps, (mishap, seconds, moved) =>
    console.log(`${mishap.padEnd(9)} ${seconds.toFixed(2)} s, and the zone ${moved ? "moved" : "stayed"}`),
  );
}

export async function run([part, ...named]: string[]): Promise<void> {
  if (![undefined, "costs", "failover"].includes(part) || named.some((name) => !MISHAPS.includes(name as Mishap)))
    throw new Error(`Name "costs", or "failover" and any of ${[...new Set(MISHAPS)].join(", ")}, or nothing for all.`);
  // Exiting ends the servers, which a signal alone would leave running.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
  if (part !== "failover") await withRig(printCosts);
  if (part !== "costs") await withRig((rig) => printFailovers(rig, named.length > 0 ? (named as Mishap[]) : MISHAPS));
}
