// `npm run bench -- crowd [chasers]`: the cost of a tick while solid chasers follow four targets that keep running.
import { Random } from "../src/base/random.ts";
import { createZone, type Point, Terrain } from "../src/index.ts";

const SIZE = 200;
const [WARM_UP_TICKS, MEASURED_TICKS, TICK_RATE] = [200, 400, 20];
const CHASER_SPEEDS = [3, 4, 5, 6];

/** A building on most 20 m plots. */
function town(random: Random): Terrain {
  const terrain = Terrain.flat(SIZE, SIZE);
  for (let top = 0; top < SIZE; top += 20) {
    for (let left = 0; left < SIZE; left += 20) {
      if (random.next() > 0.8) continue;
      const [width, height] = [random.between(4, 14), random.between(4, 14)];
      for (let y = 3; y < 3 + height; y++)
        for (let x = 3; x < 3 + width; x++) terrain.setBlocked(left + x, top + y, true);
    }
  }
  return terrain;
}

function measure(terrain: Terrain, chasers: number, random: Random): Record<string, number> {
  const solids = Object.fromEntries(CHASER_SPEEDS.map((speed) => [`chaser${speed}`, { speed, solid: true }]));
  const zone = createZone({ terrain, kinds: { ...solids, prey: { speed: 6 } }, seed: 1, tickRate: TICK_RATE });
  const anywhere = (): Point => {
    const point = { x: random.between(20, SIZE - 20), y: random.between(20, SIZE - 20) };
    return terrain.isBlocked(point.x, point.y) ? anywhere() : point;
  };
  const prey = Array.from({ length: 4 }, () => ({ entity: zone.spawn("prey", { at: anywhere() }), turnsAt: 0 }));
  const pack = Array.from({ length: chasers }, (_, i) => {
    const chaser = zone.spawn(`chaser${CHASER_SPEEDS[i % 4]}`, { at: anywhere() });
    chaser.follow(prey[(i >> 2) % 4].entity, { within: 1.5 });
    return chaser;
  });
  const times: number[] = [];
  let [cpuMs, nodes, metres] = [0, 0, 0];
  for (let tick = 0; tick < WARM_UP_TICKS + MEASURED_TICKS; tick++) {
    for (const runner of prey.filter(({ turnsAt }) => tick >= turnsAt)) {
      runner.turnsAt = tick + random.between(0.5, 3) * TICK_RATE;
      runner.entity.travelTo(anywhere());
    }
    const before = pack.map(({ x, y }) => ({ x, y }));
    const [cpu, start] = [process.cpuUsage(), performance.now()];
    zone.step();
    if (tick < WARM_UP_TICKS) continue;
    times.push(performance.now() - start);
    const { user, system } = process.cpuUsage(cpu);
    cpuMs += (user + system) / 1000;
    nodes += zone.stats.search.nodesLastTick;
    metres += pack.reduce((sum, { x, y }, i) => sum + Math.hypot(x - before[i].x, y - before[i].y), 0);
  }
  times.sort((a, b) => a - b);
  const round = (value: number): number => Number(value.toFixed(2));
  return {
    "median ms": round(times[times.length >> 1]),
    "p99 ms": round(times[Math.floor(times.length * 0.99)]),
    "mean CPU ms": round(cpuMs / MEASURED_TICKS),
    "nodes a tick": Math.round(nodes / MEASURED_TICKS),
    "mean m/s": round((metres * TICK_RATE) / MEASURED_TICKS / chasers),
  };
}

export async function run(args: string[]): Promise<void> {
  const chasers = Number(args[0] ?? 5000);
  if (!Number.isInteger(chasers) || chasers < 1) throw new Error("Usage: npm run bench -- crowd [number of chasers]");
  const random = new Random(1);
  console.log(`${chasers} solid chasers of four moving targets, ${MEASURED_TICKS} ticks at ${TICK_RATE} a second`);
  console.table({
    "open ground": measure(Terrain.flat(SIZE, SIZE), chasers, random),
    town: measure(town(random), chasers, random),
  });
}
