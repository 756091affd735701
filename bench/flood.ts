// `npm run bench -- flood [ROUNDS]`: other players' command latency while one socket sends the costliest messages that
// the default limits allow. Quiet spells and floods take turns on one built server, so both meet the same machine.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { connect, type SocketClient } from "../src/client/node.ts";
import { type Command, encodeCommand, MAX_OFFERED_CHUNKS } from "../src/protocol/commands.ts";
import { MAX_WAYPOINTS } from "../src/protocol/journey-view.ts";
import { readLimits } from "../src/server/gateway/limits.ts";
import { withServer } from "./served/server.ts";

const GAME = join(import.meta.dirname, "flood/game.ts");
const PLAYERS = 12;
const SPELL_MS = 2000;
/** The share of each limit that is used, so that a late timer does not get the socket closed. */
const NERVE = 0.95;
const LIMITS = readLimits();

interface Flooder {
  client: SocketClient;
  /** The ids of its character and of its scout. */
  own: number[];
  raw(command: Command): void;
}

const many = <Item>(length: number, item: (i: number) => Item): Item[] => Array.from({ length }, (_, i) => item(i));
const chunks = many(MAX_OFFERED_CHUNKS, () => ({ x: 0, y: 0, hash: 0 }));
const farCorners = (n: number) => many(MAX_WAYPOINTS, (i) => ({ x: i % 2 ? 5 : 1000, y: 1000 - ((n + 7 * i) % 900) }));

/** Each sends its nth message. */
const FLOODS: Record<string, { perSecond: number; send(flooder: Flooder, n: number): void }> = {
  "held chunks": { perSecond: Infinity, send: ({ raw }) => raw({ type: "holds", chunks }) },
  "fresh frames": { perSecond: Infinity, send: ({ raw }, n) => raw({ type: "resync", ask: n + 1, chunks }) },
  "far journeys": {
    perSecond: LIMITS.ordersPerSecond,
    send: ({ client, own }, n) => void client.travel(own[n % 2], farCorners(n), { nearest: true }).catch(() => {}),
  },
  "changes of body": { perSecond: 10, send: ({ client, own }, n) => client.control(own[n % 2]) },
  "leaps of the view": {
    perSecond: Infinity,
    send: ({ client, own }, n) => client.send("viewer/look", { entity: own[Math.floor(n / 19) % 2] }),
  },
  "long messages": { perSecond: Infinity, send: ({ client }) => client.send("flags", many(65_536, Boolean)) },
  pings: { perSecond: Infinity, send: ({ raw }, ping) => raw({ type: "ping", ping }) },
};

/** Milliseconds from a command to its answer, for all the players, over one spell. */
async function measure(players: SocketClient[]): Promise<number[]> {
  const samples: number[] = [];
  const endMs = performance.now() + SPELL_MS;
  await Promise.all(
    players.map(async (player) => {
      const answers: Promise<unknown>[] = [];
      while (performance.now() < endMs) {
        const sentMs = performance.now();
        answers.push(player.travel(player.me?.id ?? 0, []).then(() => samples.push(performance.now() - sentMs)));
        await sleep(10 + 40 * Math.random());
      }
      await Promise.all(answers);
    }),
  );
  return samples;
}

async function flood(url: string, name: string, players: SocketClient[]): Promise<number[]> {
  let [socket, bytes]: [WebSocket | undefined, number] = [undefined, 0];
  class CountedSocket extends WebSocket {
    override send(data: Uint8Array): void {
      [socket, bytes] = [this, bytes + data.length + 8];
      super.send(data);
    }
  }
  const client = await connect(url, { WebSocket: CountedSocket });
  while (client.owned.size < 2) await sleep(20);
  const flooder = { client, own: [...client.owned.keys()], raw: (c: Command) => socket?.send(encodeCommand(c)) };
  const { perSecond, send } = FLOODS[name];
  const startMs = performance.now();
  let sent = 0;
  const timer = setInterval(() => {
    const seconds = (NERVE * (performance.now() - startMs)) / 1000;
    while (sent < seconds * Math.min(perSecond, LIMITS.messagesPerSecond) && bytes < seconds * LIMITS.bytesPerSecond)
      send(flooder, sent++);
  }, 5);
  const samples = await measure(players);
  clearInterval(timer);
  if (client.status !== "connected") throw new Error(`The flood of ${name} went past a limit.`);
  await Promise.all(flooder.own.map((id) => Promise.race([client.travel(id, []), sleep(500)])));
  client.close();
  return samples;
}

function summary(samples: number[]): { mean: number; p99: number } {
  const sorted = samples.toSorted((a, b) => a - b);
  return {
    mean: sorted.reduce((sum, ms) => sum + ms, 0) / sorted.length,
    p99: sorted[Math.floor(0.99 * sorted.length)],
  };
}

async function compare(url: string, rounds: number): Promise<void> {
  const players = await Promise.all(many(PLAYERS, () => connect(url)));
  await measure(players);
  for (const name of Object.keys(FLOODS)) {
    const [quiet, flooded]: number[][] = [[], []];
    for (let round = 0; round < rounds; round++) {
      quiet.push(...(await measure(players)));
      flooded.push(...(await flood(url, name, players)));
    }
    const [before, after] = [summary(quiet), summary(flooded)];
    const figures = (["mean", "p99"] as const).map(
      (of) => `${of} ${before[of].toFixed(1)} → ${after[of].toFixed(1)} ms (×${(after[of] / before[of]).toFixed(2)})`,
    );
    console.log(`${name.padEnd(18)} ${figures.join(", ")}`);
  }
  for (const player of players) player.close();
}

export function run([rounds = "5"]: string[]): Promise<void> {
  return withServer(GAME, {}, (url) => compare(url, Number(rounds)));
}
