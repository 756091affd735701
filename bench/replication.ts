// `npm run bench -- replication [march|swarm|shuffle|clients]`: bytes, drawn error and the server's CPU, beside other schemes.
import { wrapAngle } from "../src/base/angles.ts";
import { distance } from "../src/base/point.ts";
import { meterReplication } from "./replication/cpu-meter.ts";
import { measureManyClients } from "./replication/many-clients.ts";
import { march, type Scene, shuffle, swarm, TICK_RATE } from "./replication/scenes.ts";
import { colyseus, type Scheme, snapshots, wayfare } from "./replication/schemes.ts";

const [COUNT, SIZE] = [1000, 200];
const [WARM_UP_SECONDS, SECONDS] = [10, 20];
const SCENES = { march, swarm, shuffle };

type Row = Record<string, string | number>;

function quantile(values: number[], share: number): number {
  return Float64Array.from(values).sort()[Math.floor(share * values.length)];
}

function watch({ zone, entities, direct }: Scene, schemes: Scheme[]): Row[] {
  const errors = schemes.map(() => ({ metres: [] as number[], radians: [] as number[] }));
  for (let tick = -WARM_UP_SECONDS * TICK_RATE; tick < SECONDS * TICK_RATE; tick++) {
    direct();
    zone.step();
    for (const [index, scheme] of schemes.entries()) {
      scheme.afterTick();
      if (tick < 0) scheme.bytes = scheme.cpu.ms = 0;
      for (let i = 0; tick >= 0 && i < entities.length; i++) {
        const drawn = scheme.drawn(i);
        errors[index].metres.push(distance(entities[i], drawn));
        if (drawn.yaw !== undefined) errors[index].radians.push(Math.abs(wrapAngle(drawn.yaw - entities[i].yaw)));
      }
    }
  }
  return schemes.map(({ name, bytes, cpu }, index) => {
    const { metres, radians } = errors[index];
    return {
      scheme: name,
      "B/s": Math.round(bytes / SECONDS),
      "median error, m": Number(quantile(metres, 0.5).toFixed(2)),
      "p99 error, m": Number(quantile(metres, 0.99).toFixed(2)),
      "p90 yaw error, °": radians.length > 0 ? Math.round((quantile(radians, 0.9) * 180) / Math.PI) : "",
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
