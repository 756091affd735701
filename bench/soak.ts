// `npm run bench -- soak [MINUTES] [GAME_OR_MAP and flags]`: players come and go, while memory and tick time are read.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Random } from "../src/base/random.ts";
import { figuresBetween, readAtNextReport } from "../src/cli/load/metrics.ts";
import { connect } from "../src/client/node.ts";

const ONLINE = 40;
/** Each seat takes turns among its accounts, so the stored world stops growing and only a leak can. */
const ACCOUNTS_PER_SEAT = 3;
const ORDERS_PER_VISIT = 5;
const ORDER_EVERY_MS = 4000;
const ROAMING_METRES = 150;
const ROWS = 10;

interface Tally {
  visits: number;
  failures: number;
}

async function visit(url: string, token: string | undefined, random: Random, home: { x?: number; y?: number }) {
  const client = await connect(url, { token });
  home.x ??= client.me?.x ?? 0;
  home.y ??= client.me?.y ?? 0;
  for (let order = 0; order < ORDERS_PER_VISIT; order++) {
    const owned = [...client.owned.keys()];
    const [x, y] = [home.x, home.y].map((at) => at + random.between(-ROAMING_METRES, ROAMING_METRES));
    // A refusal is an ordinary answer here, and so is leaving before the end.
    if (owned.length > 0)
      client.travel(owned[random.below(owned.length)], [{ x, y }], { nearest: true }).catch(() => {});
    await sleep(ORDER_EVERY_MS * random.between(0.5, 1.5));
    client.update();
  }
  client.close();
  return client.token;
}

async function keepSeat(url: string, seat: number, untilMs: number, tally: Tally): Promise<void> {
  const random = new Random(seat);
  const tokens: (string | undefined)[] = [];
  const home = {};
  await sleep((seat * ORDERS_PER_VISIT * ORDER_EVERY_MS) / ONLINE);
  for (let turn = 0; performance.now() < untilMs; turn = (turn + 1) % ACCOUNTS_PER_SEAT) {
    try {
      tokens[turn] = await visit(url, tokens[turn], random, home);
      tally.visits++;
    } catch (error) {
      tally.failures++;
      console.error(String(error));
      await sleep(ORDER_EVERY_MS);
    }
  }
}

async function residentMegabytes(metricsUrl: string): Promise<number> {
  const text = await (await fetch(metricsUrl)).text();
  return Math.round(Number(/^wayfare_resident_bytes (\S+)$/m.exec(text)?.[1]) / 2 ** 20);
}

async function soak(url: string, minutes: number): Promise<void> {
  const metricsUrl = `${url}/metrics`;
  const tally = { visits: 0, failures: 0 };
  const startMs = performance.now();
  const seats = Array.from({ length: ONLINE }, (_, seat) => keepSeat(url, seat, startMs + minutes * 60_000, tally));
  console.log("| Minute | Visits | Failed | Entities | Resident MB | Mean tick, ms | p99 at most, ms |");
  console.log("|---|---|---|---|---|---|---|");
  let before = await readAtNextReport(metricsUrl);
  for (let row = 1; row <= ROWS; row++) {
    const minute = (row * minutes) / ROWS;
    await sleep(Math.max(0, startMs + minute * 60_000 - performance.now()));
    const after = await readAtNextReport(metricsUrl);
    const [{ entities, meanTickMs, p99TickAtMostMs }] = figuresBetween(before, after);
    const memory = await residentMegabytes(metricsUrl);
    const cells = [minute, tally.visits, tally.failures, entities, memory, meanTickMs.toFixed(2), p99TickAtMostMs];
    console.log(`| ${cells.join(" | ")} |`);
    before = after;
  }
  await Promise.all(seats);
}

export async function run([minutes = "30", ...what]: string[]): Promise<void> {
  const data = mkdtempSync(join(tmpdir(), "wayfare-soak-"));
  const game = what.length > 0 ? what : ["examples/wildlands/game.ts"];
  const server = spawn(process.execPath, ["dist/cli/main.js", "serve", ...game, "--port", "0", "--data", data], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(server, "close");
  try {
    for await (const line of createInterface(server.stdout)) {
      const url = /^listening on (\S+)/.exec(line)?.[1];
      if (url) return await soak(url, Number(minutes));
    }
  } finally {
    server.kill();
    await closed;
    rmSync(data, { recursive: true });
  }
}
