import { Command, Option } from "commander";
import { WayfareError } from "../../base/errors.ts";
import { Playback, type ReplaySetup } from "../../server/addons/recording/playback.ts";
import { type RecordedRun, RecordingFile } from "../../server/addons/recording/recording-file.ts";
import { ReplayPlayer } from "../../server/addons/recording/replay-player.ts";
import { systemClock } from "../../server/platform/clock.ts";
import { Log } from "../../server/platform/log.ts";
import { DEFAULT_HOST, DEFAULT_PORT } from "../../server/server-options.ts";
import { wholeNumber } from "../options.ts";
import { plainLogger, printLines, progressBar } from "../terminal.ts";
import { setupOf } from "./recorded-game.ts";
import { describeCrash, describeDivergence, describeEnd, describeFlaw, describeRun } from "./replay-report.ts";

interface ReplayFlags {
  run?: number;
  list?: boolean;
  nextTick?: boolean;
  view?: boolean;
  tick?: number;
  project?: string;
  port: number;
}

type Setup = ReplaySetup & { changes: string[] };

/** The exit code of a replay that differs. Any other failure gives 1. */
const DIFFERS = 2;

const EXAMPLES = `
Examples:
  wayfare replay bug.rec game.ts                    check that it runs as it did
  wayfare replay bug.rec fixed/game.ts              find the first tick that a change affects
  wayfare replay bug.rec game.ts --view --tick 900  watch it, with the inspector`;

function runsOf(file: RecordingFile, number: number | undefined): RecordedRun[] {
  const { path, runs, flaw } = file;
  if (runs.length === 0) {
    const cause = flaw
      ? `${describeFlaw(file)}, before its zone had started`
      : `${path} holds no run: it ends before its zone had started`;
    throw new WayfareError("bad-recording", `${cause}.`);
  }
  if (number === undefined) return runs;
  if (number <= runs.length) return [runs[number - 1]];
  throw new WayfareError("invalid-argument", `${path} has no run ${number}. Its last is ${runs.length}.`);
}

/** Gives the exit code for one run. */
async function check(setup: Setup, nextTick: boolean): Promise<number> {
  const { run, changes } = setup;
  const say = (lines: string[]): void => printLines(lines.map((line) => `  ${line}`));
  const progress = progressBar();
  const playback = await Playback.begin(setup);
  const { zone } = playback;
  let crash: string[] | undefined;
  const step = (): Promise<void> => {
    const tick = zone.tick + 1;
    return playback.step().catch((error: unknown) => {
      crash = describeCrash(tick, error);
    });
  };
  while (!playback.finished && !playback.divergence && !crash) {
    progress("Replaying", (zone.tick - run.firstTick) / (run.lastTick - run.firstTick));
    await step();
  }
  progress("Replaying", 1);
  const finding = crash ?? (playback.divergence && describeDivergence(playback.divergence, run, changes));
  if (finding) say(finding);
  else {
    const hash = zone.stateHash() ?? "none, for the game keeps data that is not plain";
    say([`Every tick is as recorded. State hash: ${hash}${run.end?.hash ? ", as recorded" : ""}.`]);
    say(describeEnd(run, nextTick));
    if (nextTick) {
      await step();
      say(crash ?? [`Tick ${zone.tick} ran to its end.`]);
    }
  }
  zone.close();
  if (finding) return DIFFERS;
  return crash ? 1 : 0;
}

async function view(setup: Setup, { tick, port }: ReplayFlags): Promise<void> {
  const { firstTick, lastTick } = setup.run;
  if (tick !== undefined && (tick < firstTick || tick > lastTick))
    throw new WayfareError("invalid-argument", `--tick must be from ${firstTick} to ${lastTick} in this run.`);
  const player = await ReplayPlayer.open(setup);
  player.control({ tick });
  // Only now, so that every other command is spared loading the HTTP server.
  const { serveReplay } = await import("../../server/addons/recording/replay-site.ts");
  const { url, link, close } = await serveReplay(player, DEFAULT_HOST, port, setup.log);
  printLines([...setup.changes, `listening on ${url}`, `owner's link, to watch it: ${link}`]);
  await new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  player.close();
  await close();
}

async function replay(path: string, game: string | undefined, flags: ReplayFlags): Promise<void> {
  const logger = plainLogger(process.stderr);
  const log = new Log(({ level, message, stack }) => logger[level]({ stack }, message), systemClock);
  process.on("unhandledRejection", (error) => log.failure("a promise that nothing waits for", error));
  const file = new RecordingFile(path);
  const runs = runsOf(file, flags.run);
  if (file.flaw) log.warn(`${describeFlaw(file)}. Only what comes before can be replayed.`);
  let code = file.flaw === "damaged" ? 1 : 0;
  for (const run of flags.view ? runs.slice(-1) : runs) {
    printLines([describeRun(run)]);
    if (flags.list) continue;
    const setup = await setupOf(file, run, { game, project: flags.project }, log);
    if (flags.view) await view(setup, flags);
    else code = Math.max(code, await check(setup, flags.nextTick ?? false));
  }
  // A game's own timers would keep the process alive.
  process.stdout.write("", () => process.exit(code));
}

export function replayCommand(): Command {
  const forViewer = (flags: string, description: string, most: number): Option =>
    new Option(flags, description).argParser(wholeNumber(0, most)).implies({ view: true });
  return new Command("replay")
    .summary("run a recording again, to check it or watch it")
    .description("Run a recording of `wayfare serve --record` again, and name the first tick that differs, if any.")
    .argument("<recording>")
    .argument("[map-or-game]", "what was served; only a generated world needs none")
    .option("--project <file>", "the Tiled project, if the server was given one")
    .option("--list", "only list the runs: one for each time that the zone started")
    .option("--run <number>", "only this run (default: all, or with --view the last)", wholeNumber(1, 2 ** 32))
    .option("--next-tick", "also run the tick after the last, to meet a crash or a hang again")
    .addOption(new Option("--view", "serve the viewer, with pause, step and speed").conflicts(["list", "nextTick"]))
    .addOption(forViewer("--tick <number>", "open the viewer at this tick", Number.MAX_SAFE_INTEGER))
    .addOption(forViewer("--port <number>", "of the viewer; 0 takes any free port", 65_535).default(DEFAULT_PORT + 1))
    .addHelpText("after", EXAMPLES)
    .action(replay);
}
