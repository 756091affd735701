// The path benchmark's figures as Markdown.
import { type Figures, geometricMean, mean } from "./measure.ts";
import type { Solver } from "./solver.ts";

/** One solver's figures, by map. */
export interface Result {
  solver: Solver;
  rival: Solver;
  figures: Figures[];
}

export const rounded = (value: number): string => Number(value.toPrecision(3)).toLocaleString("en");
const speedUp = ({ queryUs, rivalUs }: Figures): number => queryUs / rivalUs;

export function printTable(title: string, head: string[], rows: string[][]): void {
  const lines = [head, head.map((_, i) => (i === 0 ? "---" : "---:")), ...rows];
  console.log(`\n${title}\n\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`);
}

function summaryOf({ solver, rival, figures }: Result): string[] {
  const column = (field: keyof Figures): number[] => figures.map((onMap) => onMap[field]);
  return [
    solver.name,
    rounded(geometricMean(column("queryUs"))),
    rival === solver ? "" : `${rounded(geometricMean(figures.map(speedUp)))}× ${rival.name}`,
    rounded(geometricMean(column("prepareMs"))),
    rounded(mean(column("megabytes"))),
    rounded(geometricMean(column("editUs"))),
    mean(column("length").filter(Number.isFinite)).toFixed(3),
    `${rounded(100 * mean(column("arrived")))}%`,
    String(solver.queries),
  ];
}

function winsOf({ solver, rival, figures }: Result, maps: string[]): string {
  const wins = maps.flatMap((map, i) =>
    speedUp(figures[i]) < 1 ? [`${map} (${rounded(1 / speedUp(figures[i]))}× as fast)`] : [],
  );
  return `- ${solver.name}, against "${rival.name}": ${wins.join(", ") || "none"}`;
}

export function printResults(maps: string[], ours: Result[], peers: Result[]): void {
  const all = [...ours, ...peers];
  printTable(
    `Over ${maps.length} maps. Times are geometric means. Length is a share of the shortest path in eight directions.`,
    [
      "Solver",
      "Query µs",
      "On the same queries",
      "Preparation ms",
      "MB",
      "Edit µs",
      "Length",
      "Arrived",
      "Queries a round",
    ],
    all.map(summaryOf),
  );
  const cellOf = ({ solver, rival, figures }: Result, i: number): string =>
    rounded(figures[i].queryUs) + (rival === solver ? "" : ` (${rounded(speedUp(figures[i]))}×)`);
  printTable(
    "µs a query by map, and how many times Wayfare's on the same queries.",
    ["Map", ...all.map(({ solver }) => solver.name)],
    maps.map((map, i) => [map, ...all.map((result) => cellOf(result, i))]),
  );
  if (peers.length > 0)
    console.log(`\nMaps where a peer wins:\n\n${peers.map((peer) => winsOf(peer, maps)).join("\n")}`);
}
