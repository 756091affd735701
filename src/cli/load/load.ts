import { Command } from "commander";
import { show, WayfareError } from "../../base/errors.ts";
import { wholeNumber } from "../options.ts";
import { printJson, printLines, progressBar } from "../terminal.ts";
import { reportLines } from "./report.ts";
import { type LoadPlan, LoadRun } from "./run.ts";

interface LoadFlags extends LoadPlan {
  myServer?: boolean;
  json?: boolean;
}

const MAX_BOTS = 10_000;
const MAX_SECONDS = 3600;
/** As `URL` spells them, whatever form they were given in. */
const THIS_MACHINE = /^(localhost|\[::1\]|127(\.\d+){3})$/;

const EXAMPLES = `
Each bot joins as a new guest, whom the server stores: give the server a --data folder that you can throw away.

Examples:
  wayfare load http://127.0.0.1:4650
  wayfare load http://127.0.0.1:4650 --bots 1000 --seconds 60 --steering 20 --json`;

/** Gives the address without a closing slash, if bots may be sent there. */
export function readTarget(text: string, isOwn: boolean): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    const mend = "Give the one that wayfare serve prints, such as http://127.0.0.1:4650.";
    throw new WayfareError("invalid-argument", `${show(text)} is not an http or https address. ${mend}`);
  }
  if (!isOwn && !THIS_MACHINE.test(url.hostname)) {
    const mend = "Load only a server of your own, and say that it is with --my-server.";
    throw new WayfareError("not-loopback", `${url.hostname} is not this machine. ${mend}`);
  }
  return url.origin + url.pathname.replace(/\/(index\.html)?$/, "");
}

async function load(url: string, flags: LoadFlags): Promise<void> {
  const plan = { ...flags, steering: flags.steering / 100 };
  const report = await new LoadRun(readTarget(url, flags.myServer ?? false), plan, progressBar()).run();
  if (flags.json) printJson(report);
  else printLines(reportLines(report));
  if (report.faults.length > 0) process.exitCode = 2;
}

export function loadCommand(): Command {
  return new Command("load")
    .summary("send bots to a server of your own, and measure it")
    .description(
      "Send bots to a server of your own, and report latency, bytes and tick times. Exits with 2 if any is lost.",
    )
    .argument("<url>", "the address that wayfare serve prints")
    .option("--bots <count>", "each has a socket and a character", wholeNumber(1, MAX_BOTS), 100)
    .option("--seconds <count>", "to measure for", wholeNumber(1, MAX_SECONDS), 30)
    .option("--warm-up <seconds>", "between the last join and the measuring", wholeNumber(0, 600), 5)
    .option("--join-rate <count>", "the most bots that join in a second", wholeNumber(1, 1000), 50)
    .option(
      "--probes <count>",
      "bots that read each frame as it comes, to time commands and pings",
      wholeNumber(0, MAX_BOTS),
      4,
    )
    .option("--steering <percent>", "of the bots hold keys down, instead of clicking", wholeNumber(0, 100), 0)
    .option("--order-every <seconds>", "a bot picks another goal or direction", wholeNumber(1, MAX_SECONDS), 5)
    .option("--radius <metres>", "goals lie this near where a bot entered", wholeNumber(1, 100_000), 100)
    .option("--seed <number>", "of the bots' choices", wholeNumber(0, 100_000), 1)
    .option("--my-server", "the server is yours, though it is not on this machine")
    .option("--json", "print JSON")
    .addHelpText("after", EXAMPLES)
    .action(load);
}
