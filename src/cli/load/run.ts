import { setTimeout as sleep } from "node:timers/promises";
import type { WayfareError } from "../../base/errors.ts";
import { Random } from "../../base/random.ts";
import { SOCKET_PATH } from "../../protocol/socket.ts";
import { Bot, type BotHabits, Tally } from "./bot.ts";
import { figuresBetween, readAtNextReport } from "./metrics.ts";
import { type LoadReport, spreadOf } from "./report.ts";

const ACT_EVERY_MS = 10;
const JOIN_ARREARS_MS = 250;
const PROGRESS_EVERY_MS = 250;
/** Probes change their minds more often than the rest, for the sake of samples. */
const PROBE_CHANGE_MS = 500;

export interface LoadPlan {
  bots: number;
  probes: number;
  /** The share of the bots that steer. */
  steering: number;
  joinRate: number;
  /** Seconds, as are the next two. */
  warmUp: number;
  seconds: number;
  orderEvery: number;
  radius: number;
  seed: number;
}

type Progress = (task: string, share: number) => void;

function habitsOf(index: number, { probes, steering, orderEvery, radius }: LoadPlan): BotHabits {
  const probe = index < probes;
  const steers = Math.floor((index + 1) * steering) > Math.floor(index * steering);
  return {
    probe,
    dozes: !probe,
    steers,
    radius,
    changeEveryMs: Math.min(1000 * orderEvery, probe ? PROBE_CHANGE_MS : Infinity),
  };
}

function faultsOf(bots: readonly Bot[]): LoadReport["faults"] {
  const byCode = new Map<string, LoadReport["faults"][number]>();
  for (const { code, message } of bots.flatMap(({ fault }): WayfareError[] => (fault ? [fault] : [])))
    byCode.set(code, { code, message, bots: 1 + (byCode.get(code)?.bots ?? 0) });
  return [...byCode.values()];
}

/** One load test of the server at `base`, an http(s) address without a closing slash. */
export class LoadRun {
  private readonly base: string;
  private readonly plan: LoadPlan;
  private readonly progress: Progress;
  private readonly bots: Bot[] = [];
  private tally = new Tally();

  constructor(base: string, plan: LoadPlan, progress: Progress) {
    this.base = base;
    this.plan = plan;
    this.progress = progress;
  }

  async run(): Promise<LoadReport> {
    const dueMs = new Float64Array(this.plan.bots);
    const acting = setInterval(() => {
      const nowMs = performance.now();
      for (let i = 0; i < this.bots.length; i++) if (dueMs[i] <= nowMs) dueMs[i] = this.bots[i].act(nowMs);
    }, ACT_EVERY_MS);
    try {
      const joinsMs = await this.join();
      await this.wait("warming up", this.plan.warmUp);
      const metrics = `${this.base}/metrics`;
      const before = readAtNextReport(metrics);
      await before.catch(() => {});
      const measured = await this.measure();
      const server = await before
        .then(async (start) => ({ maps: figuresBetween(start, await readAtNextReport(metrics)) }))
        .catch(({ message }: Error) => ({ unread: `${metrics} could not be read (${message}).` }));
      const stayed = this.bots.filter(({ fault }) => !fault).length;
      const bots = { asked: this.plan.bots, joined: joinsMs.length, stayed };
      return { bots, faults: faultsOf(this.bots), joinMs: spreadOf(joinsMs), ...measured, server };
    } finally {
      clearInterval(acting);
      await Promise.all(this.bots.map((bot) => bot.leave()));
    }
  }

  private addBot(): Bot {
    const { base, bots, plan } = this;
    const address = base.replace("http", "ws") + SOCKET_PATH;
    const random = new Random(plan.seed * plan.bots + bots.length);
    bots.push(new Bot(address, habitsOf(bots.length, plan), random, () => this.tally));
    return bots[bots.length - 1];
  }

  /** One bot goes first, so that a wrong address or a closed server is asked only once. */
  private async join(): Promise<number[]> {
    const { bots, plan } = this;
    const scout = this.addBot();
    if ((await scout.joined) === undefined) throw scout.fault;
    for (let dueMs = performance.now(); bots.length < plan.bots; ) {
      this.progress("joining", bots.length / plan.bots);
      // Late timers must not add up, and after a stall only a little is made up for.
      dueMs = Math.max(dueMs + 1000 / plan.joinRate, performance.now() - JOIN_ARREARS_MS);
      if (dueMs > performance.now()) await sleep(dueMs - performance.now());
      this.addBot();
    }
    const times = await Promise.all(bots.map(({ joined }) => joined));
    this.progress("joining", 1);
    return times.filter((ms) => ms !== undefined);
  }

  /** Ends early if no bot is left. */
  private async wait(task: string, seconds: number): Promise<void> {
    const endMs = performance.now() + 1000 * seconds;
    const leftMs = (): number => endMs - performance.now();
    while (leftMs() > 0 && this.bots.some(({ fault }) => !fault)) {
      this.progress(task, 1 - leftMs() / (1000 * seconds));
      await sleep(Math.min(PROGRESS_EVERY_MS, leftMs()));
    }
    this.progress(task, 1);
  }

  private async measure(): Promise<Omit<LoadReport, "bots" | "faults" | "joinMs" | "server">> {
    const tally = new Tally();
    this.tally = tally;
    for (const bot of this.bots) bot.bytesDown = 0;
    const [startMs, startCpu] = [performance.now(), process.cpuUsage()];
    await this.wait("measuring", this.plan.seconds);
    const [endMs, { user, system }] = [performance.now(), process.cpuUsage(startCpu)];
    this.tally = new Tally();

    const seconds = Math.max(endMs - startMs, 1) / 1000;
    const present = this.bots.filter(({ fault }) => !fault);
    const perBot = (total: number): number => total / seconds / Math.max(1, present.length);
    // Leaving out the commands that are overdue would flatter a server that has stalled.
    const usualMs = spreadOf(tally.commandMs)?.p50 ?? 0;
    const overdueMs = present.flatMap((bot) => bot.waitsMs(endMs)).filter((ms) => ms > usualMs);
    return {
      seconds,
      commandMs: spreadOf([...tally.commandMs, ...overdueMs]),
      pingMs: spreadOf(tally.pingMs),
      bytesPerSecondDown: spreadOf(present.map(({ bytesDown }) => bytesDown / seconds)),
      meanPerBot: {
        bytesPerSecondUp: perBot(tally.bytesUp),
        framesPerSecond: perBot(tally.frames),
        commandsPerSecond: perBot(tally.commands),
      },
      refusals: tally.refusals,
      botCores: (user + system) / 1e6 / seconds,
    };
  }
}
