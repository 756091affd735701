// A throwaway cluster of the built command on loopback. Nothing here needs a test runner.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import pg from "pg";
import { Tokens } from "../../src/server/access/tokens.ts";
import { openStore } from "../../src/server/store/open-store.ts";
import { startNats, startPostgres } from "./services.ts";

export const COMMAND_FILE = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

const POLL_MS = 200;
const END_WITH_PARENT = 'data:text/javascript,process.on("disconnect", () => process.exit(1))';

export interface NodeSettings {
  role?: "both" | "gateway" | "host";
  database?: string;
  nats?: string;
  args?: string[];
  /** Hears what it writes to standard error. */
  onLog?(text: string): void;
}

export type ClusterNode = Awaited<ReturnType<typeof startNode>>;
export type Cluster = Awaited<ReturnType<typeof startCluster>>;

/** Gives the first result that is truthy. What the probe throws counts as "not yet". */
export async function until<Result>(what: string, probe: () => Result | Promise<Result>, limitMs = 90_000) {
  let cause: unknown;
  for (const endMs = performance.now() + limitMs; performance.now() < endMs; await sleep(POLL_MS)) {
    try {
      const result = await probe();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`Waited ${limitMs / 1000} s in vain for ${what}.`, { cause });
}

/** One `wayfare serve` on a free port, set up through the environment. */
export async function startNode(game: string, { role, database, nats, args = [], onLog }: NodeSettings) {
  const env = { ...process.env, WAYFARE_DATABASE: database, WAYFARE_NATS: nats, WAYFARE_ROLE: role };
  const command = ["--import", END_WITH_PARENT, COMMAND_FILE, "serve", game, "--port", "0", ...args];
  // In a session of its own, which is the nearest thing to a machine of its own for signals and for the scheduler.
  const child = spawn(process.execPath, command, { env, detached: true, stdio: ["ignore", "pipe", "pipe", "ipc"] });
  const exited = once(child, "close").then(([code]) => code as number | null);
  let output = "";
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    output += text;
    onLog?.(text);
  });
  const url = await new Promise<string>((found, failed) => {
    child.stdout?.on("data", (text) => {
      output += text;
      const [, address] = /listening on (\S+)\n/.exec(output) ?? [];
      if (address) found(address);
    });
    void exited.then((code) => failed(new Error(`A node exited with ${code}: ${output}`)));
  });
  const readiness = async () =>
    (await (await fetch(`${url}/readyz`)).json()) as {
      ready: boolean;
      failing: string[];
      faults: Record<string, string>;
      units: { unit: string; state: string }[];
    };
  return {
    url,
    pid: child.pid as number,
    output: () => output,
    readiness,
    /** The zones and services that it runs. */
    running: async () => (await readiness()).units.flatMap(({ unit, state }) => (state === "running" ? unit : [])),
    signal: (signal: NodeJS.Signals) => child.kill(signal),
    /** Gives the exit code. */
    stop(signal: NodeJS.Signals) {
      child.kill(signal);
      return exited;
    },
  };
}

/** PostgreSQL and NATS, with no node yet. */
export async function startCluster(game: string, natsSettings?: string) {
  const nats = await startNats(natsSettings);
  const postgres = await startPostgres().catch(async (error) => {
    await nats.remove();
    throw error;
  });
  const database = await postgres.createDatabase();
  const pool = new pg.Pool({ connectionString: database, max: 1 }).on("error", () => {});
  const nodes: ClusterNode[] = [];
  const starts: Promise<unknown>[] = [];
  let tokens: Promise<Tokens> | undefined;
  return {
    nats,
    postgres,
    database,
    /** All that were ever added. */
    nodes,
    async add(settings: NodeSettings = {}) {
      const start = startNode(game, { database, nats: nats.url, ...settings });
      starts.push(start);
      const node = await start;
      nodes.push(node);
      return node;
    },
    async tokenOf(account: string) {
      tokens ??= openStore({ database }).then((store) => Tokens.shared(store).finally(store.close));
      return (await tokens).issue(account);
    },
    query: async (text: string) => (await pool.query(text)).rows,
    async remove() {
      await Promise.allSettled(starts);
      await Promise.all(nodes.map((node) => node.stop("SIGKILL")));
      await pool.end();
      await Promise.all([nats.remove(), postgres.remove()]);
    },
  };
}
