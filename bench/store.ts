// npm run bench -- store [POSTGRES_URL]. The database must be one that can be thrown away.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type OpenStore, openStore } from "../src/server/store/open-store.ts";
import { creature, runZone } from "../test/support/stored-things.ts";

const ENTITIES = 10_000;
const RECORD_BYTES = 200;
const CALLS = 200;

/** Prints the median of several runs. The CPU time is that of all this process's threads. */
async function time(label: string, runs: number, action: () => Promise<unknown>): Promise<void> {
  const samples: { wall: number; cpu: number }[] = [];
  for (let run = 0; run < runs; run++) {
    const [startMs, startCpu] = [performance.now(), process.cpuUsage()];
    await action();
    const { user, system } = process.cpuUsage(startCpu);
    samples.push({ wall: performance.now() - startMs, cpu: (user + system) / 1000 });
  }
  const median = (of: "wall" | "cpu"): string =>
    samples
      .map((sample) => sample[of])
      .sort((a, b) => a - b)
      [runs >> 1].toFixed(1)
      .padStart(8);
  console.log(`${label.padEnd(52)}${median("wall")} ms${median("cpu")} ms of CPU`);
}

async function measure(name: string, store: OpenStore): Promise<void> {
  const { commit } = await runZone(store, "town");
  const entities = Array.from({ length: ENTITIES }, (_, id) => creature(id, { record: new Uint8Array(RECORD_BYTES) }));
  const moved = (): typeof entities => entities.map((entity) => ({ ...entity, x: Math.random() }));
  await time(`${name}: commit ${ENTITIES} entities`, 7, () => commit({ entities: moved() }));
  await time(`${name}: load them`, 3, () => store.loadZone("town"));
  const accounts = Array.from({ length: CALLS }, (_, index) => `account ${index}`);
  await time(`${name}: ${CALLS} small writes in turn`, 3, async () => {
    for (const account of accounts) await store.beginSession(account);
  });
  await time(`${name}: ${CALLS} small writes at once`, 3, () =>
    Promise.all(accounts.map((account) => store.beginSession(account))),
  );
}

export async function run([database]: string[]): Promise<void> {
  await time("memory: open, commit and close", 101, async () => {
    const store = await openStore();
    await (await runZone(store, "town")).commit({ entities: [creature(1)] });
    await store.close();
  });
  const data = mkdtempSync(join(tmpdir(), "wayfare-bench-"));
  try {
    const store = await openStore({ data, database });
    await measure(database ? "PostgreSQL" : "SQLite", store).finally(store.close);
  } finally {
    rmSync(data, { recursive: true });
  }
}
