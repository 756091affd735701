// Tick time and memory with many travellers, storing them and starting again, and many parked anchors.
// Arguments: [travellers|anchors] [count]. `travellers COUNT FOLDER` leaves a store there, and `start COUNT FOLDER` reads it.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { Random } from "../src/base/random.ts";
import { createZone, type Zone } from "../src/index.ts";
import { openStore } from "../src/server/store/open-store.ts";
import { generateWorld } from "../src/worldgen/index.ts";
import { restoreStored } from "../src/zone/stored-zone.ts";
import { runZone } from "../test/support/stored-things.ts";

const WORLD_SIZE = 128_000;
const MEASURED_TICKS = 400;
/** The last to set out walk a while before they reach a road, and the collector clears up after the planning. */
const SETTLING_TICKS = 1000;
const QUERIES = 1000;
const TRIALS = { travellers: [100_000, 1_000_000], anchors: [50, 500, 5000] };
const kinds = { walker: { speed: 4 }, wild: { speed: 2 } };
/** Wanderers round each anchor. What an anchor costs is mostly what it keeps awake. */
const WILDLIFE = 20;

function heldMegabytes(): number {
  globalThis.gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 2 ** 20;
}

function timeTicks(zone: Zone, goOn: (ticks: number) => boolean): string {
  const times: number[] = [];
  while (goOn(times.length)) {
    const start = performance.now();
    zone.step();
    times.push(performance.now() - start);
  }
  const mean = times.reduce((sum, time) => sum + time, 0) / times.length;
  const p99 = times.sort((a, b) => a - b)[Math.floor(0.99 * (times.length - 1))];
  return `mean ${mean.toFixed(2)} ms, p99 ${p99.toFixed(1)} ms over ${times.length} ticks`;
}

function resident(): string {
  return `${(process.memoryUsage.rss() / 2 ** 20).toFixed(0)} MB resident`;
}

async function timed<Result>(job: () => Result): Promise<[result: Awaited<Result>, seconds: string]> {
  const start = performance.now();
  const result = await job();
  return [result, `${((performance.now() - start) / 1000).toFixed(1)} s`];
}

async function travellers(count: number, data?: string): Promise<void> {
  const { terrain, roads, places } = generateWorld({ seed: 1, size: WORLD_SIZE });
  const zone = createZone({ terrain, roads, kinds });
  const random = new Random(1);
  for (let i = 0; i < count; i++) {
    const from = random.below(places.length);
    zone
      .spawn("walker", { at: places[from] })
      .travelTo(places[(from + 1 + random.below(places.length - 1)) % places.length]);
  }
  const planning = timeTicks(zone, (ticks) => ticks === 0 || zone.stats.journeys.waiting > count / 1000);
  console.log(`${count} travellers: while planning, ${planning}`);
  console.log(`  just after: ${timeTicks(zone, (ticks) => ticks < SETTLING_TICKS)}`);
  const spots = Array.from({ length: QUERIES }, () => {
    const { x, y } = zone.entity(1 + random.below(count)) ?? places[0];
    return { x, y };
  });
  const start = performance.now();
  const found = spots.reduce((sum, spot) => sum + zone.within(spot, 10).length, 0);
  const each = (1000 * (performance.now() - start)) / QUERIES;
  console.log(`  within 10 m of one: ${each.toFixed(0)} µs to find ${(found / QUERIES).toFixed(0)}`);
  const view = zone.connect({ send() {}, view: { at: spots[0], radius: 50 } });
  const steady = timeTicks(zone, (ticks) => ticks < MEASURED_TICKS);
  console.log(`  with one view (${zone.stats.far} on the timer): ${steady}; ${resident()}`);
  view.close();
  if (data) await store(zone, data);
}

async function store({ simulation, host }: Zone, data: string): Promise<void> {
  const opened = await openStore({ data });
  const { commit } = await runZone(opened, "world");
  simulation.logChanges().noteAll();
  const [changes, encoding] = await timed(() => host.drain({ all: true }));
  const [, writing] = await timed(() => commit({ header: changes?.header, entities: changes?.entities }));
  await opened.close();
  const bytes = readdirSync(data).reduce((sum, file) => sum + statSync(join(data, file)).size, 0);
  console.log(`  storing all: ${encoding} to encode, ${writing} to write, ${(bytes / 2 ** 20).toFixed(0)} MB on disk`);
}

async function start(count: number, data?: string): Promise<void> {
  const { terrain, roads } = generateWorld({ seed: 1, size: WORLD_SIZE });
  const [zone, starting] = await timed(async () => {
    const opened = await openStore({ data });
    const { header, entities } = await opened.loadZone("world").finally(opened.close);
    if (!header || entities.length !== count) throw new Error(`The store does not hold ${count} travellers.`);
    const rows = { header, entities: entities.map(({ record }) => record), chunks: [], knowledge: [] };
    const { zone } = restoreStored(rows, { terrain, roads, kinds });
    zone.step();
    return zone;
  });
  const peak = (process.resourceUsage().maxRSS / 1024).toFixed(0);
  console.log(`  starting from that: ${starting} to the end of the first tick, ${peak} MB resident at the most`);
  const held = heldMegabytes().toFixed(0);
  let rows = 0;
  const steady = timeTicks(zone, (ticks) => {
    rows += zone.host.drain()?.entities.length ?? 0;
    return ticks < MEASURED_TICKS;
  });
  console.log(`  after that (${zone.stats.far} on the timer): ${steady}, ${rows} rows to write; ${held} MB held`);
}

function anchors(count: number): void {
  const { terrain, roads } = generateWorld({ seed: 1, size: WORLD_SIZE });
  const zone = createZone({
    terrain,
    roads,
    kinds,
    sleepBeyond: 200,
    residency: { maxAnchors: count, memoryCapMb: Infinity },
  });
  const before = heldMegabytes();
  const spots = Array.from({ length: count }, (_, i) => roads.nodes[Math.floor((i * roads.nodes.length) / count)]);
  for (const [i, at] of spots.entries()) zone.spawn("walker", { at, owner: `owner ${i}` });
  // Long enough for the chunks round every anchor to be made ahead.
  timeTicks(zone, (ticks) => ticks < 15 * count);
  const alone = timeTicks(zone, (ticks) => ticks < MEASURED_TICKS);
  const each = (heldMegabytes() - before) / count;
  for (const at of spots) for (let i = 0; i < WILDLIFE; i++) zone.spawn("wild", { at }).wander({ radius: 20 });
  timeTicks(zone, (ticks) => ticks < MEASURED_TICKS);
  const lively = timeTicks(zone, (ticks) => ticks < MEASURED_TICKS);
  console.log(`${count} anchors: ${alone}; ${each.toFixed(2)} MB each`);
  console.log(`  with ${WILDLIFE} wanderers round each: ${lively}; ${zone.stats.search.waiting} wait for a search`);
}

export const PARTS = { travellers, start, anchors };

/** In a process of its own, so that memory is its own too, and bundled as the package is, since tsx slows every closure. */
function runPart(part: string, count: number, data?: string): void {
  const contents = `import { PARTS } from "./travel.ts"; await PARTS.${part}(${count}, ${JSON.stringify(data)});`;
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: import.meta.dirname },
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    write: false,
  });
  execFileSync(process.execPath, ["--input-type=module", "--expose-gc", "--max-old-space-size=8192"], {
    input: outputFiles[0].text,
    stdio: ["pipe", "inherit", "inherit"],
  });
}

export async function run([trial, count, data]: string[]): Promise<void> {
  if (count !== undefined) return runPart(trial, Number(count), data);
  for (const [name, counts] of Object.entries(TRIALS).filter(([name]) => trial === undefined || name === trial)) {
    for (const size of counts) {
      const folder = mkdtempSync(join(tmpdir(), "wayfare-bench-"));
      try {
        for (const part of name === "travellers" ? [name, "start"] : [name]) runPart(part, size, folder);
      } finally {
        rmSync(folder, { recursive: true });
      }
    }
  }
}
