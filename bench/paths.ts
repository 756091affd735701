// `npm run bench -- paths [DIR] [--solvers REGEX] [--maps REGEX] [--tables REGEX]`: findPath beside five other
// pathfinders, on a folder of Moving AI maps and scenarios or on generated maps. The tables are "solvers", "conditions",
// "rough" and "scale". Markdown goes to standard output, and progress to the other.
import { parseArgs } from "node:util";
import { measureConditions, printConditions, printRoughGrounds } from "./paths/conditions.ts";
import { easystar, l1PathFinder, pathfindingJs, wayfare } from "./paths/grid-solvers.ts";
import { Entrant } from "./paths/measure.ts";
import { detour, navcat } from "./paths/mesh-solvers.ts";
import { printResults, type Result } from "./paths/report.ts";
import { printScale } from "./paths/scale.ts";
import type { Solver } from "./paths/solver.ts";
import { generateTrials, readTrials, type Trial } from "./paths/trials.ts";

/** Adds one map's figures to the results. Every rival is among `ours`. */
function runTrial(trial: Trial, ours: Result[], peers: Result[]): void {
  const entrants = new Map(ours.map(({ solver }) => [solver, new Entrant(solver, trial)]));
  const entrantOf = (solver: Solver): Entrant => entrants.get(solver) as Entrant;
  for (const { solver, rival, figures } of peers) {
    const peer = new Entrant(solver, trial);
    figures.push({ ...peer.race(entrantOf(rival)), ...peer.retire() });
  }
  for (const { solver, figures } of ours) {
    const entrant = entrantOf(solver);
    figures.push({ ...entrant.race(entrant), ...entrant.retire() });
  }
}

export async function run(args: string[]): Promise<void> {
  const pattern = { type: "string", default: "" } as const;
  const options = { solvers: pattern, maps: pattern, tables: pattern };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const trials = (positionals[0] ? readTrials(positionals[0]) : generateTrials()).filter(({ name }) =>
    name.match(values.maps),
  );
  if (trials.length === 0) throw new Error(`No map's name matches "${values.maps}".`);
  const maps = trials.map(({ name }) => name);
  const eachTrial = <Figures>(measure: (trial: Trial) => Figures): Figures[] =>
    trials.map((trial, i) => {
      console.error(`${i + 1}/${trials.length} ${trial.name}, after ${Math.round(process.uptime())} s`);
      return measure(trial);
    });
  const [grid, smooth] = [wayfare("Wayfare", false), wayfare("Wayfare, smooth", true)];
  const others = [l1PathFinder, await detour(), navcat, easystar, pathfindingJs].filter(({ name }) =>
    name.match(values.solvers),
  );
  if ("solvers".match(values.tables)) {
    const ours = [grid, smooth].map((solver): Result => ({ solver, rival: solver, figures: [] }));
    const peers = others.map((solver): Result => ({ solver, rival: solver.anyAngle ? smooth : grid, figures: [] }));
    eachTrial((trial) => runTrial(trial, ours, peers));
    printResults(maps, ours, peers);
  }
  if ("conditions".match(values.tables)) {
    const solvers = [grid, ...others];
    printConditions(
      maps,
      solvers,
      eachTrial((trial) => measureConditions(trial, solvers)),
    );
  }
  if ("rough".match(values.tables)) printRoughGrounds();
  if ("scale".match(values.tables)) printScale(trials);
}
