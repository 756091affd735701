// `npm run bench -- rays [bodies]`: the CPU time of a ray of 50 m among bodies that wander over 300 m by 300 m.
import { Random } from "../src/base/random.ts";
import { createClient } from "../src/client/index.ts";
import { createZone, type Point, Terrain } from "../src/index.ts";

const [SIZE, LENGTH, RAYS, ROUNDS, BURST] = [300, 50, 4000, 15, 100];

function measure(terrain: Terrain, bodies: number): Record<string, string> {
  const random = new Random(1);
  const zone = createZone({ terrain, kinds: { walker: { speed: 5 } }, tickRate: 30 });
  const anywhere = (edge: number): Point => ({
    x: random.between(edge, SIZE - edge),
    y: random.between(edge, SIZE - edge),
  });
  for (let i = 0; i < bodies; i++) zone.spawn("walker", { at: anywhere(0) }).wander({ radius: 10, maxPauseMs: 500 });
  // With a client that sees them all, each body has the records that a shot under lag goes back through.
  const client = createClient({ send: (bytes) => queueMicrotask(() => connection.receive(bytes)) });
  const view = { at: { x: SIZE / 2, y: SIZE / 2 }, radius: SIZE };
  const connection = zone.connect({ view, send: (bytes) => client.receive(bytes, zone.timeMs) });
  for (let tick = 0; tick < 45; tick++) zone.step();
  const rays = Array.from({ length: RAYS }, () => {
    const [{ x, y }, angle] = [anywhere(LENGTH), random.between(0, 2 * Math.PI)];
    return [
      { x, y, z: 1.5 },
      { x: x + LENGTH * Math.cos(angle), y: y + LENGTH * Math.sin(angle), z: 1.2 },
    ];
  });
  const time = (options: object): string => {
    const rounds = Array.from({ length: ROUNDS }, () => {
      const start = process.cpuUsage();
      for (const [from, to] of rays) zone.raycast(from, to, options);
      const { user, system } = process.cpuUsage(start);
      return (user + system) / RAYS;
    });
    return rounds.sort((a, b) => a - b)[ROUNDS >> 1].toFixed(1);
  };
  // Shots spread over the ticks of a live zone share less work, and find less in the processor's caches.
  const spread = (): string => {
    const rounds = Array.from({ length: (3 * RAYS) / BURST }, (_, round) => {
      zone.step();
      const burst = rays.slice((round * BURST) % RAYS).slice(0, BURST);
      const start = performance.now();
      for (const [from, to] of burst) zone.raycast(from, to, { tick: zone.tick - random.between(1, 6) });
      return (1000 * (performance.now() - start)) / BURST;
    });
    return rounds.sort((a, b) => a - b)[rounds.length >> 1].toFixed(1);
  };
  const hits = rays.filter(([from, to]) => zone.raycast(from, to)?.entity).length;
  return {
    "hit a body": `${Math.round((100 * hits) / RAYS)}%`,
    "µs, now": time({}),
    "µs, 100 ms ago": time({ tick: zone.tick - 3 }),
    [`µs, ${BURST} a tick`]: spread(),
  };
}

export async function run([bodies = "5000"]: string[]): Promise<void> {
  const pillars = (x: number, y: number): { blocked: boolean } => ({ blocked: x % 16 < 2 && y % 16 < 2 });
  console.table({
    open: measure(Terrain.flat(SIZE, SIZE), Number(bodies)),
    pillars: measure(Terrain.fromFunction({ x: 0, y: 0, width: SIZE, height: SIZE }, pillars), Number(bodies)),
  });
}
