// `npm run bench -- served [PLAYERS...]`: how the cost of one zone of 10,000 creatures grows with its players. It needs Linux and a build.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Random } from "../src/base/random.ts";
import { Bot, Tally } from "../src/cli/load/bot.ts";
import { figuresBetween, readAtNextReport } from "../src/cli/load/metrics.ts";
import { spreadOf } from "../src/cli/load/report.ts";
import { SOCKET_PATH } from "../src/protocol/socket.ts";
import { cpuSeconds, familySeconds, gainOf, mainThreadSeconds } from "./cluster/meters.ts";
import { withServer } from "./served/server.ts";

const GAME = join(import.meta.dirname, "served/game.ts");
const COUNTS = [200, 500, 1000, 2000];
const PROBES = 8;
const JOINS_AT_ONCE = 25;
const WARM_UP_MS = 5000;
const MEASURE_MS = 12_000;
/** Seconds. A bound of the server's histogram. */
const QUICK_TICK = 0.025;

class Crowd {
  readonly bots: Bot[] = [];
  tally = new Tally();

  async growTo(count: number, url: string): Promise<void> {
    const { bots } = this;
    while (bots.length < count) {
      const probe = bots.length < PROBES;
      const habits = { probe, dozes: !probe, steers: false, changeEveryMs: probe ? 500 : 5000, radius: 100 };
      const bot = new Bot(url.replace("http", "ws") + SOCKET_PATH, habits, new Random(bots.length), () => this.tally);
      if (bots.push(bot) % JOINS_AT_ONCE === 0) await bot.joined;
    }
    await Promise.all(bots.map(({ joined }) => joined));
  }
}

async function measure(crowd: Crowd, url: string, pid: number): Promise<(string | number)[]> {
  const { bots } = crowd;
  const before = await readAtNextReport(`${url}/metrics`);
  crowd.tally = new Tally();
  const meters = {
    server: () => familySeconds(pid),
    gateway: () => mainThreadSeconds(pid),
    bots: () => cpuSeconds(process.pid),
    bytes: () => bots.reduce((sum, bot) => sum + bot.bytesDown, 0),
  };
  const playerSeconds = (): number => (bots.length * performance.now()) / 1000;
  const use = await gainOf(meters, playerSeconds, () => sleep(MEASURE_MS));
  const after = await readAtNextReport(`${url}/metrics`);
  const metrics = await (await fetch(`${url}/metrics`)).text();
  const fault = bots.find((bot) => bot.fault)?.fault;
  if (fault) throw fault;
  const [zone] = figuresBetween(before, after);
  const [start, end] = [before, after].map((readings) => readings.get(zone.map));
  const quick = (end?.buckets.get(QUICK_TICK) ?? 0) - (start?.buckets.get(QUICK_TICK) ?? 0);
  const ticks = (end?.values.get("tick_seconds_count") ?? 0) - (start?.values.get("tick_seconds_count") ?? 0);
  const commands = spreadOf(crowd.tally.commandMs);
  return [
    zone.players,
    ...[zone.ticksPerSecond, zone.meanTickMs].map((value) => value.toFixed(1)),
    `${((100 * quick) / ticks).toFixed(1)}%`,
    zone.shedLevel,
    `${Math.round(100 * Number(/^wayfare_view_share (\S+)$/m.exec(metrics)?.[1]))}%`,
    ...[use.server, use.gateway, use.bots].map((seconds) => Math.round(seconds * 1e6)),
    ...[commands?.p50 ?? NaN, commands?.p99 ?? NaN, use.bytes].map(Math.round),
  ];
}

export function run(given: string[]): Promise<void> {
  const counts = given.length > 0 ? given.map(Number) : COUNTS;
  if (!counts.every((count, i) => Number.isInteger(count) && count > (counts[i - 1] ?? 0)))
    throw new Error("Give numbers of players, in rising order.");
  return withServer(GAME, {}, async (url, pid) => {
    const crowd = new Crowd();
    const acting = setInterval(() => {
      const nowMs = performance.now();
      for (const bot of crowd.bots) bot.act(nowMs);
    }, 10);
    console.log("CPU and bytes are for each player and second.\n");
    console.log(
      "| Players | Ticks a second | Mean tick, ms | Under 25 ms | Shed level | View | CPU, µs | Of that the main thread | A bot's, µs | Command: median, ms | p99, ms | Bytes |",
    );
    console.log(`|${"---:|".repeat(12)}`);
    try {
      for (const count of counts) {
        await crowd.growTo(count, url);
        await sleep(WARM_UP_MS);
        console.log(`| ${(await measure(crowd, url, pid)).join(" | ")} |`);
      }
    } finally {
      clearInterval(acting);
      await Promise.all(crowd.bots.map((bot) => bot.leave()));
    }
  });
}
