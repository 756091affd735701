// npm run bench -- start. Starts a server on worlds that differ only in how many characters are logged out of them.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Terrain } from "../src/index.ts";
import { defineWorld, type Server, startServer } from "../src/server/index.ts";
import { openStore } from "../src/server/store/open-store.ts";
import { creature, runZone } from "../test/support/stored-things.ts";

const COUNTS = [100, 100_000];
const RUNS = 3;
const RECORD_BYTES = 300;
/** Far above the ids that a server gives. */
const FIRST_ID = 2 ** 40;

type Sample = Record<"ms" | "cpuMs" | "heapMb" | "residentMb", number>;

function serve(data: string): Promise<Server> {
  const game = defineWorld({
    kinds: { player: { speed: 5 } },
    maps: { town: { load: () => ({ terrain: Terrain.flat(100, 100) }) } },
    newAccount: { map: "town", kind: "player" },
  });
  return startServer({ game, data, port: 0, logger: { info() {}, warn() {}, error: console.error } });
}

async function fill(data: string, count: number): Promise<void> {
  await (await serve(data)).close();
  const store = await openStore({ data });
  const record = new Uint8Array(RECORD_BYTES);
  const entities = Array.from({ length: count }, (_, i) => creature(FIRST_ID + i, { owner: `player ${i}`, record }));
  const { commit } = await runZone(store, "town");
  await commit({
    entities,
    loggedOut: entities.map(({ id }) => ({ id, x: 5, y: 5, z: 0 })),
    characters: entities.map(({ id }, i) => ({ account: `player ${i}`, id })),
  });
  await store.close();
}

async function measure(data: string): Promise<Sample> {
  await import("../src/server/start-server.ts");
  const [startMs, startCpu] = [performance.now(), process.cpuUsage()];
  const server = await serve(data);
  const [ms, { user, system }] = [performance.now() - startMs, process.cpuUsage(startCpu)];
  globalThis.gc?.();
  const { heapUsed, rss } = process.memoryUsage();
  await server.close();
  return { ms, cpuMs: (user + system) / 1000, heapMb: heapUsed / 2 ** 20, residentMb: rss / 2 ** 20 };
}

/** Each start is a process of its own, which is given the folder. */
export async function run([data]: string[]): Promise<void> {
  if (data) return console.log(JSON.stringify(await measure(data)));
  const root = mkdtempSync(join(tmpdir(), "wayfare-bench-"));
  try {
    const worlds = COUNTS.map((count) => ({ count, folder: join(root, String(count)), samples: [] as Sample[] }));
    for (const { folder, count } of worlds) await fill(folder, count);
    for (let turn = 0; turn < RUNS; turn++) {
      for (const { folder, samples } of worlds) {
        const command = [...process.execArgv, "--expose-gc", process.argv[1], "start", folder];
        samples.push(JSON.parse(execFileSync(process.execPath, command, { encoding: "utf8" })));
      }
    }
    const median = (samples: Sample[], of: keyof Sample): number =>
      Number(
        samples
          .map((sample) => sample[of])
          .sort((a, b) => a - b)
          [RUNS >> 1].toFixed(1),
      );
    const columns = ["ms", "cpuMs", "heapMb", "residentMb"] as const;
    console.table(
      worlds.map(({ count, samples }) => ({
        loggedOut: count,
        ...Object.fromEntries(columns.map((column) => [column, median(samples, column)])),
      })),
    );
  } finally {
    rmSync(root, { recursive: true });
  }
}
