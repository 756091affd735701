import { Command, InvalidArgumentError } from "commander";
import { simulate } from "./simulate.ts";

const PROGRESS_EVERY = 100;

function wholeFrom(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number, at least ${least}.`);
  };
}

const { seed, count, diary, counts, keepGoing } = new Command("npm run simulate --")
  .description("Runs a whole world under faults in simulated time, and checks its invariants.")
  .option("--seed <n>", "the first seed", wholeFrom(0), 1)
  .option("--count <n>", "how many seeds to run, from that one on", wholeFrom(1), 1)
  .option("--keep-going", "go on after a seed that fails")
  .option("--diary", "print everything that happens")
  .option("--counts", "print how often each thing happened")
  .parse()
  .opts<{ seed: number; count: number; diary?: true; counts?: true; keepGoing?: true }>();

const totals = new Map<string, number>();
let [passed, failed, simulatedMs] = [0, 0, 0];
for (let next = seed; next < seed + count && (keepGoing || failed === 0); next++) {
  const outcome = await simulate(next, diary && console.log);
  const { violation, digest } = outcome;
  simulatedMs += outcome.simulatedMs;
  for (const [what, times] of outcome.counts) totals.set(what, (totals.get(what) ?? 0) + times);
  if (violation) {
    failed++;
    console.log(
      `Seed ${next} breaks "${violation.invariant}" at ${(violation.atMs / 1000).toFixed(3)} s: ${violation.message}`,
    );
    console.log(`  Replay it with: npm run simulate -- --seed ${next} --diary`);
  } else passed++;
  if (count === 1) console.log(`Digest ${digest}`);
  else if ((passed + failed) % PROGRESS_EVERY === 0) console.log(`Up to seed ${next}: ${failed} failed.`);
}
if (counts)
  for (const what of [...totals.keys()].sort()) console.log(`${String(totals.get(what)).padStart(9)} ${what}`);
console.log(`${passed} passed and ${failed} failed, in ${Math.round(simulatedMs / 1000)} s of simulated time.`);
process.exitCode = failed > 0 ? 1 : 0;
