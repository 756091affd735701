// What one full zone uses in a second, and what one write through the HTTP API uses.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Random } from "../../src/base/random.ts";
import { Bot, Tally } from "../../src/cli/load/bot.ts";
import { connect } from "../../src/client/node.ts";
import { type CompanionClient, createCompanion } from "../../src/companion/index.ts";
import { SOCKET_PATH } from "../../src/protocol/socket.ts";
import { type Cluster, type ClusterNode, startNode } from "../../test/support/cluster.ts";
import { type ClusterUse, clusterMeters, cpuSeconds, gainOf, type Meters } from "./meters.ts";

export const GAME = join(import.meta.dirname, "game.ts");
export const PLAYERS = 200;
export const MANY_GATEWAYS = 100;
export const ONE_WORKER = ["--workers", "1"];
/** One player in so many holds keys down. The others click. */
export const STEERS_ONE_IN = 4;
export const CLICK_EVERY_MS = 5000;
const WARM_UP_MS = 8000;
const MEASURE_MS = 10_000;
const WRITERS = 20;
const WRITES_EACH = 30;

/** `frames` are those that all the players got, and `bytes` what those held. */
export type Served = { frames: number; bytes: number };

/** Fills the zone for the time of the work. No player may lose its socket. */
export async function withPlayers<Result>(
  url: string,
  tallyOf: (index: number) => Tally,
  work: (bots: Bot[]) => Promise<Result>,
): Promise<Result> {
  const bots: Bot[] = [];
  const acting = setInterval(() => {
    for (const bot of bots) bot.act(performance.now());
  }, 10);
  try {
    for (let index = 0; index < PLAYERS; index++) {
      const habits = { probe: false, steers: index % STEERS_ONE_IN === 0, changeEveryMs: CLICK_EVERY_MS, radius: 40 };
      bots.push(new Bot(url.replace("http", "ws") + SOCKET_PATH, habits, new Random(index), () => tallyOf(index)));
      if (index % 10 === 9 && (await bots[index].joined) === undefined) throw bots[index].fault;
    }
    const result = await work(bots);
    const fault = bots.find((bot) => bot.fault)?.fault;
    if (fault) throw fault;
    return result;
  } finally {
    clearInterval(acting);
    await Promise.all(bots.map((bot) => bot.leave()));
  }
}

function useOfFullZone<Name extends string>(url: string, meters: Meters<Name>) {
  const tally = new Tally();
  return withPlayers(
    url,
    () => tally,
    async (bots) => {
      await sleep(WARM_UP_MS);
      const served = { frames: () => tally.frames, bytes: () => bots.reduce((sum, bot) => sum + bot.bytesDown, 0) };
      const seconds = (): number => performance.now() / 1000;
      return gainOf<Name | keyof Served>({ ...meters, ...served }, seconds, () => sleep(MEASURE_MS));
    },
  );
}

export async function measureOneProcess(): Promise<Served & { all: number }> {
  const data = mkdtempSync(join(tmpdir(), "wayfare-bench-"));
  const node = await startNode(GAME, { args: [...ONE_WORKER, "--data", data] });
  try {
    return await useOfFullZone(node.url, { all: () => cpuSeconds(node.pid) });
  } finally {
    await node.stop("SIGKILL");
    rmSync(data, { recursive: true });
  }
}

export interface Rig {
  cluster: Cluster;
  monitor: string;
  host: ClusterNode;
  gateway: ClusterNode;
}

export function measureOneGateway({ cluster, monitor, host, gateway }: Rig): Promise<Served & ClusterUse> {
  return useOfFullZone(gateway.url, clusterMeters(cluster, monitor, host.pid, gateway.pid));
}

export async function measureManyGateways({ cluster, monitor, host }: Rig): Promise<Served & ClusterUse> {
  const env = { ...process.env, WAYFARE_DATABASE: cluster.database, WAYFARE_NATS: cluster.nats.url };
  const child = fork(join(import.meta.dirname, "many-gateways.ts"), [String(MANY_GATEWAYS)], { env });
  const ended = once(child, "exit");
  try {
    const [url] = await Promise.race([once(child, "message"), ended]);
    if (typeof url !== "string") throw new Error("The gateways did not start.");
    return await useOfFullZone(url, clusterMeters(cluster, monitor, host.pid, child.pid as number));
  } finally {
    child.kill();
    await ended;
  }
}

/** For each write. The nodes' idle work during the run is counted in. */
export async function measureWrites({
  cluster,
  monitor,
  host,
  gateway,
}: Rig): Promise<Record<"note" | "order", ClusterUse>> {
  const enrol = async (index: number) => {
    const token = await cluster.tokenOf(`writer ${index}`);
    const client = await connect(gateway.url, { token });
    const id = client.me?.id as number;
    client.close();
    return { id, api: createCompanion(gateway.url, { token }) };
  };
  const writers = await Promise.all(Array.from({ length: WRITERS }, (_, index) => enrol(index)));
  const meters = clusterMeters(cluster, monitor, host.pid, gateway.pid);
  async function measure(write: (api: CompanionClient, id: number, turn: number) => Promise<unknown>) {
    let writes = 0;
    const writeAll = () =>
      Promise.all(
        writers.map(async ({ api, id }) => {
          for (let turn = 0; turn < WRITES_EACH; turn++) await write(api, id, ++writes);
        }),
      );
    await writeAll();
    return gainOf(meters, () => writes, writeAll);
  }
  return {
    note: await measure((api, _id, turn) => api.put("marks", "here", { at: { x: turn, y: 1 } })),
    order: await measure((api, id, turn) => api.travel(id, { waypoints: [{ x: 1 + (turn % 300), y: 200 }] })),
  };
}
