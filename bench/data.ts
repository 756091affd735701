// What a large `zone.data` costs a stored zone, in CPU time a tick: its step, and a drain at every other.
import { Terrain } from "../src/index.ts";
import { createStored, restoreStored } from "../src/zone/stored-zone.ts";
import type { Zone } from "../src/zone/zone.ts";

const TICKS = 2000;
const ROUNDS = 5;
const options = () => ({ terrain: Terrain.flat(200, 200), kinds: { ant: { speed: 2 } } });

function filled(entries: number, restart: boolean): Zone {
  const zone = createStored([], options());
  for (let i = 0; i < 50; i++) zone.spawn("ant", { at: { x: 50 + i, y: 100 } }).wander({ radius: 20 });
  for (let i = 0; i < entries; i++) zone.data[`plot ${i}`] = { owner: `farmer ${i}`, price: i };
  const changes = zone.host.drain();
  if (!restart || !changes) return zone;
  const [entities, knowledge] = [changes.entities, changes.knowledge].map((rows) =>
    rows.flatMap(({ record }) => record ?? []),
  );
  return restoreStored({ header: changes.header, entities, chunks: [], knowledge }, options()).zone;
}

function microsecondsATick(zone: Zone, writing: boolean): number {
  const before = process.cpuUsage();
  for (let tick = 0; tick < TICKS; tick++) {
    if (writing) zone.data.counter = tick;
    zone.step();
    if (tick % 2 === 0) zone.host.drain();
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / TICKS;
}

export async function run([entries = "10000"]: string[]): Promise<void> {
  const zones = {
    empty: filled(0, false),
    "read from the store": filled(Number(entries), true),
    "assigned in this run": filled(Number(entries), false),
  };
  console.log(`µs a tick, least of ${ROUNDS} rounds, with 50 wanderers and ${entries} untouched entries`);
  const rows: Record<string, Record<string, number>> = {};
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, zone] of Object.entries(zones)) {
      rows[name] ??= {};
      for (const [column, writing] of [
        ["quiet", false],
        ["a counter changes each tick", true],
      ] as const)
        rows[name][column] = Math.min(rows[name][column] ?? Infinity, Math.round(microsecondsATick(zone, writing)));
    }
  }
  console.table(rows);
}
