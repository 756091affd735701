// npm run bench -- upgrade [CHARACTERS] [POSTGRES_URL]. The database must be an empty one that can be thrown away.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startServer } from "../src/server/index.ts";
import { openStore } from "../src/server/store/open-store.ts";
import { storeCharacters, veteransAt } from "../test/support/veterans.ts";

const logger = { info() {}, warn() {}, error() {} };

export async function run([count = "100000", database]: string[]): Promise<void> {
  const data = mkdtempSync(join(tmpdir(), "wayfare-bench-"));
  async function start(label: string, version: 1 | 2): Promise<void> {
    let [reports, mostBytes] = [0, 0];
    const onProgress = (task: string): void => {
      if (task.startsWith("Upgrading")) reports++;
      mostBytes = Math.max(mostBytes, process.memoryUsage.rss());
    };
    const [startMs, startCpu, startBytes] = [performance.now(), process.cpuUsage(), process.memoryUsage.rss()];
    const server = await startServer({ game: veteransAt(version), data, database, port: 0, logger, onProgress });
    const { user, system } = process.cpuUsage(startCpu);
    const [wall, cpu] = [performance.now() - startMs, (user + system) / 1000].map((ms) => (ms / 1000).toFixed(1));
    const grownMb = Math.max(0, Math.round((mostBytes - startBytes) / 1e6));
    console.log(
      `${label.padEnd(40)}${wall} s, ${cpu} s of CPU, ${grownMb} MB more memory, ${reports} reports of progress`,
    );
    await server.close();
  }
  try {
    await start("A new world", 1);
    const store = await openStore({ data, database });
    await storeCharacters(store, Number(count)).finally(store.close);
    await start(`The same game, ${count} characters`, 1);
    await start("Its next version", 2);
  } finally {
    rmSync(data, { recursive: true });
  }
}
