// `npm run bench -- replication [march|swarm|clients]`: bytes, drawn error and the server's CPU, beside other schemes.
import { distance } from "../src/base/point.ts";
import { meterReplication } from "./replication/cpu-meter.ts";
import { measureManyClients } from "./replication/many-clients.ts";
import { march, type Scene, swarm, TICK_RATE } from "./replication/scenes.ts";
import { colyseus, type Scheme, snapshots, wayfare } from "./replication/schemes.ts";

const [COUNT, SIZE] = [1000, 200];
const [WARM_UP_SECONDS, SECONDS] = [10, 20];
const SCENES = { march, swarm };

type Row = Record<string, string | number>;

function watch({ zone, entities, direct }: Scene, schemes: Scheme[]): Row[] {
  const errors = schemes.map((): number[] => []);
  for (let tick = -WARM_UP_SECONDS * TICK_RATE; tick < SECONDS * TICK_RATE; tick++) {
    direct();
    zone.step();
    for (const [index, scheme] of schemes.entries()) {
      scheme.afterTick();
      if (tick < 0) scheme.bytes = scheme.cpu.ms = 0;
      else for (const [i, entity] of entities.entries()) errors[index].push(distance(entity, scheme.drawn(i)));
    }
  }
  return schemes.map(({ name, bytes, cpu }, index) => {
    const sorted = Float64Array.from(errors[index]).sort();
    return {
      scheme: name,
      "B/s": Math.round(bytes / SECONDS),
      "median error, m": Number(sorted[sorted.length >> 1].toFixed(2)),
      "p99 error, m": Number(sorted[Math.floor(0.99 * sorted.length)].toFixed(2)),
      "CPU, ms/s": Number((cpu.ms / SECONDS).toFixed(1)),
    };
  });
}

function compare(makeScene: typeof march): Row[] {
  return [0.1, 0.25].flatMap((tolerance) => {
    const scene = makeScene({ count: COUNT, size: SIZE, tolerance });
    const own = wayfare(scene, `Wayfare, tolerance ${tolerance} m`, SIZE);
    const peers = tolerance === 0.25 ? [snapshots(scene), colyseus(scene, true), colyseus(scene, false)] : [];
    return meterReplication(own.cpu, () => watch(scene, [own, ...peers]));
  });
}

export async function run(args: string[]): Promise<void> {
  const parts = [...Object.keys(SCENES), "clients"];
  if (!args.every((part) => parts.includes(part))) {
    console.error(`Usage: npm run bench -- replication [${parts.join("] [")}]`);
    process.exitCode = 1;
    return;
  }
  const wanted = (part: string): boolean => args.length === 0 || args.includes(part);
  for (const [name, makeScene] of Object.entries(SCENES).filter(([part]) => wanted(part))) {
    console.log(`${name}: ${COUNT} creatures in one client's view, with no delay`);
    console.table(compare(makeScene));
  }
  if (!wanted("clients")) return;
  console.log("clients: targets 500 B/s each and 5% of a core, sockets aside");
  console.table([measureManyClients()]);
}
