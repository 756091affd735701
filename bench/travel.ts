// Tick time and memory with many travellers, and with many parked anchors. Arguments: [travellers|anchors] [count].
import { execFileSync } from "node:child_process";
import { Random } from "../src/base/random.ts";
import { createZone, type Zone } from "../src/index.ts";
import { generateWorld } from "../src/worldgen/index.ts";

const WORLD_SIZE = 128_000;
const MEASURED_TICKS = 400;
const TRIALS = { travellers: [10_000, 100_000, 1_000_000], anchors: [50, 500, 5000] };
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

function travellers(count: number): void {
  const { terrain, roads, places } = generateWorld({ seed: 1, size: WORLD_SIZE });
  const zone = createZone({ terrain, roads, kinds });
  const random = new Random(1);
  const before = heldMegabytes();
  for (let i = 0; i < count; i++) {
    const from = random.below(places.length);
    zone
      .spawn("walker", { at: places[from] })
      .travelTo(places[(from + 1 + random.below(places.length - 1)) % places.length]);
  }
  const planning = timeTicks(zone, (ticks) => ticks === 0 || zone.stats.journeys.waiting > count / 1000);
  const steady = timeTicks(zone, (ticks) => ticks < MEASURED_TICKS);
  const held = heldMegabytes() - before;
  console.log(`${count} travellers (${zone.stats.far} on the timer): ${steady}; while planning, ${planning}`);
  console.log(
    `  ${held.toFixed(0)} MB beyond the world's, ${(process.memoryUsage.rss() / 2 ** 20).toFixed(0)} MB resident`,
  );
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

export async function run([trial, count]: string[]): Promise<void> {
  if (count !== undefined) {
    (trial === "anchors" ? anchors : travellers)(Number(count));
    return;
  }
  // Each in a process of its own, so that memory is its own too.
  const flags = [...process.execArgv, "--expose-gc", "--max-old-space-size=8192", process.argv[1], "travel"];
  for (const [name, counts] of Object.entries(TRIALS).filter(([name]) => trial === undefined || name === trial)) {
    for (const size of counts) execFileSync(process.execPath, [...flags, name, String(size)], { stdio: "inherit" });
  }
}
