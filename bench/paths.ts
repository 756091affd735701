// `npm run bench -- paths [DIR] [--solvers REGEX] [--maps REGEX]`: findPath beside five other pathfinders, on a folder
// of Moving AI maps and scenarios or on generated maps.
import { parseArgs } from "node:util";
import { easystar, l1PathFinder, pathfindingJs, wayfare } from "./paths/grid-solvers.ts";
import { hardCases, weightedRate } from "./paths/hard-cases.ts";
import { type Figures, geometricMean, mean, measure } from "./paths/measure.ts";
import { detour, navcat } from "./paths/mesh-solvers.ts";
import { generateTrials, readTrials } from "./paths/trials.ts";

const rounded = (value: number, digits = 3): number => Number(value.toPrecision(digits));

function rowOf({ queryUs, prepareMs, megabytes, editUs, length, arrived }: Figures): Record<string, number> {
  return {
    "query µs": rounded(queryUs),
    "prepare ms": rounded(prepareMs),
    MB: rounded(megabytes),
    "edit µs": rounded(editUs),
    length: rounded(length, 4),
    "arrived %": rounded(100 * arrived),
  };
}

function overall(all: Figures[]): Figures {
  const column = (field: keyof Figures): number[] => all.map((figures) => figures[field]);
  return {
    queryUs: geometricMean(column("queryUs")),
    prepareMs: geometricMean(column("prepareMs")),
    megabytes: mean(column("megabytes")),
    editUs: geometricMean(column("editUs")),
    length: mean(column("length")),
    arrived: mean(column("arrived")),
  };
}

function print(title: string, rows: [string, Record<string, number>][]): void {
  console.log(`\n${title}`);
  console.table(Object.fromEntries(rows));
}

export async function run(args: string[]): Promise<void> {
  const options = { solvers: { type: "string", default: "" }, maps: { type: "string", default: "" } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const trials = (positionals[0] ? readTrials(positionals[0]) : generateTrials()).filter(({ name }) =>
    name.match(values.maps),
  );
  const ours = [
    wayfare("Wayfare", false),
    wayfare("Wayfare, smooth", true),
    wayfare("Wayfare, tiles-4", false, { movement: "tiles-4" }),
  ];
  const peers = [l1PathFinder, await detour(), navcat, easystar, pathfindingJs];
  const solvers = [...ours, ...peers.filter(({ name }) => name.match(values.solvers))];

  const byMap = trials.map((trial) => {
    const figures = solvers.map((solver) => measure(solver, trial));
    print(
      `${trial.name}, ${trial.rows[0].length}×${trial.rows.length}`,
      solvers.map(({ name }, i) => [name, rowOf(figures[i])]),
    );
    return figures;
  });
  const totals = solvers.map((_, i) => overall(byMap.map((figures) => figures[i])));
  print(
    "All maps (times are geometric means; length is a share of the shortest path in eight directions)",
    solvers.map(({ name }, i) => [
      name,
      {
        ...rowOf(totals[i]),
        "÷ Wayfare": rounded(totals[i].queryUs / totals[0].queryUs),
        "÷ smooth": rounded(totals[i].queryUs / totals[1].queryUs),
      },
    ]),
  );
  print(
    "Wayfare on harder cases, in µs a query",
    trials.map((trial) => [
      trial.name,
      Object.fromEntries(Object.entries(hardCases(trial)).map(([name, us]) => [name, rounded(us)])),
    ]),
  );
  console.log(`\nWeighted A*: ${rounded(weightedRate())} million nodes a second`);
}
