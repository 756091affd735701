// npm run cluster -- [GAME] [flags of `wayfare serve`]: a throwaway PostgreSQL, NATS and three nodes on loopback.
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { type Cluster, COMMAND_FILE, startCluster } from "../test/support/cluster.ts";

const EXAMPLE_GAME = fileURLToPath(new URL("../examples/wildlands/game.ts", import.meta.url));
const NODES = [1, 2, 3];

async function startNodes(cluster: Cluster, args: string[]): Promise<void> {
  const start = async (number: number): Promise<string> => {
    const onLog = (text: string): void => void process.stderr.write(text.replace(/^(?=.)/gm, `[node ${number}] `));
    const { url, pid } = await cluster.add({ args, onLog });
    return `node ${number}      ${url}  (process ${pid})`;
  };
  const outcomes = await Promise.allSettled(NODES.map(start));
  for (const outcome of outcomes) {
    if (outcome.status === "rejected") throw outcome.reason;
    console.log(outcome.value);
  }
  console.log(`PostgreSQL  127.0.0.1:${cluster.postgres.port}\nNATS        127.0.0.1:${cluster.nats.port}`);
  console.log(
    "\nOpen any node in a browser. Kill another, and its zones move. Ctrl-C stops all and deletes the world.",
  );
}

async function main(words: string[]): Promise<void> {
  if (!existsSync(COMMAND_FILE)) throw new Error("Wayfare is not built. Run: npm run build");
  const [game, ...args] = words.length === 0 || words[0].startsWith("-") ? [EXAMPLE_GAME, ...words] : words;
  // Listeners stay, because a terminal and npm can each send the same Ctrl-C.
  const interrupted = new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
  });
  const cluster = await startCluster(game);
  try {
    await Promise.race([startNodes(cluster, args).then(() => interrupted), interrupted]);
  } finally {
    await cluster.remove();
  }
}

try {
  await main(process.argv.slice(2));
  process.exit(0);
} catch (error) {
  console.error(`error: ${(error as Error).message}`);
  process.exit(1);
}
