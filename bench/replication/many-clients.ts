// The cost of replication to a zone with many clients, each of which follows one of the walkers.
import { createClient } from "../../src/client/index.ts";
import { encodeCommand } from "../../src/protocol/commands.ts";
import { PROTOCOL_VERSION } from "../../src/protocol/notices.ts";
import { CpuMeter, meterReplication } from "./cpu-meter.ts";
import { march, TICK_RATE } from "./scenes.ts";

const [WALKERS, CLIENTS, SIZE, RADIUS] = [5000, 1000, 1024, 112];
const [WARM_UP_SECONDS, SECONDS] = [20, 30];
/** One in this many is a real client, to count what is seen. The others greet the zone and count bytes. */
const REAL_EVERY = 100;

export function measureManyClients(): Record<string, number> {
  const { zone, entities, direct } = march({ count: WALKERS, size: SIZE, tolerance: 0.25 });
  const bytes = new Float64Array(CLIENTS);
  const deliveries: (() => void)[] = [];
  const clients = entities.slice(0, CLIENTS).flatMap((controls, i) => {
    const client = i % REAL_EVERY === 0 ? createClient({ send: (command) => connection.receive(command) }) : undefined;
    const greet = (): void => {
      connection.receive(encodeCommand({ type: "hello", version: PROTOCOL_VERSION, tick: zone.tick }));
      connection.receive(encodeCommand({ type: "holds", chunks: [] }));
    };
    let greeted = false;
    const send = (message: Uint8Array): void => {
      bytes[i] += message.length;
      if (client) deliveries.push(() => client.receive(message, zone.timeMs));
      else if (!greeted) deliveries.push(greet);
      greeted = true;
    };
    const connection = zone.connect({ send, controls, view: { radius: RADIUS } });
    return client ?? [];
  });
  const play = (seconds: number): void => {
    for (let tick = 0; tick < seconds * TICK_RATE; tick++) {
      direct();
      zone.step();
      for (const deliver of deliveries.splice(0)) deliver();
    }
  };
  const cpu = new CpuMeter();
  meterReplication(cpu, () => {
    play(WARM_UP_SECONDS);
    bytes.fill(0);
    cpu.ms = 0;
    play(SECONDS);
  });
  return {
    walkers: WALKERS,
    clients: CLIENTS,
    "seen by each": Math.round(clients.reduce((sum, client) => sum + client.entities.size, 0) / clients.length),
    "mean B/s": Math.round(bytes.reduce((sum, count) => sum + count) / CLIENTS / SECONDS),
    "most B/s": Math.round(Math.max(...bytes) / SECONDS),
    "% of a core": Number((cpu.ms / SECONDS / 10).toFixed(1)),
  };
}
