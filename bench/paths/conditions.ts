// Ground as games have it: edited, weighted, just loaded, patched all over, hilly and built up.
import { Random } from "../../src/base/random.ts";
import type { Point } from "../../src/index.ts";
import { findPath, prepareSearch } from "./built.ts";
import { l1PathFinder } from "./grid-solvers.ts";
import { bytesInUse, elapsedMs, geometricMean, mean, median, warmUp } from "./measure.ts";
import { printTable, rounded } from "./report.ts";
import { hills, townOfVoxels, weighted } from "./rough-grounds.ts";
import type { Prepared, Solver } from "./solver.ts";
import { centre, type Query, sample, type Trial } from "./trials.ts";

/** Each round has queries of its own. */
const ROUND_PHASES = [0.15, 0.45, 0.75];
const QUERIES = 300;
const COLD_QUERIES = 50;
/** For a peer that takes milliseconds over a query or an edit. */
const FEW_QUERIES = 20;
const STANDING_BUILDINGS = 20;
const PATCHES = 300;

/** Does one round's queries, and gives the milliseconds of each. It keeps its map alive, to be weighed. */
type Round = (queries: Query[]) => number[];

interface Condition {
  name: string;
  queries: number;
  needs?: "takesCosts" | "takesEdits";
  /** Whether a peer's figure means as much with fewer queries. */
  mayBeCut: boolean;
  /** Untimed. */
  setUp(solver: Solver, trial: Trial): Round;
}

interface Figures {
  queryUs: number;
  slowestUs: number;
  megabytes: number;
  /** l1-path-finder's time for the same queries on the plain map, over this. */
  speedUp: number;
}

/** By condition and solver. */
export type ConditionFigures = (Figures | undefined)[][];

function timed(prepared: Prepared, { from, to }: Query, before?: () => void): number {
  prepared.reset?.();
  return elapsedMs(() => {
    before?.();
    prepared.search(from, to);
  });
}

function warmed(prepared: Prepared, queries: Query[]): Prepared {
  warmUp(queries, (query) => timed(prepared, query));
  return prepared;
}

function unchanging(prepared: Prepared, queries: Query[]): Round {
  warmed(prepared, queries);
  return (round) => round.map((query) => timed(prepared, query));
}

function cellsOf(corner: Point, width: number, height: number, rows: string[]): Point[] {
  const cells = Array.from({ length: width * height }, (_, i) =>
    centre((corner.x | 0) + (i % width), (corner.y | 0) + Math.floor(i / width)),
  );
  return cells.filter(({ x, y }) => y < rows.length && x < rows[0].length);
}

/** After every tenth search a building goes up and an old one comes down. The edits are timed too. */
function edited(solver: Solver, { rows, queries }: Trial): Round {
  const prepared = warmed(solver.prepare(rows), queries);
  const [random, standing] = [new Random(1), [] as Point[][]];
  const isFree = ({ x, y }: Point): boolean =>
    rows[y | 0][x | 0] === "." && !standing.some((plot) => plot.some((cell) => cell.x === x && cell.y === y));
  const set = (building: Point[], blocked: boolean): void => {
    for (const { x, y } of building) prepared.setBlocked?.(x | 0, y | 0, blocked);
  };
  const build = (): void => {
    const { from } = queries[random.below(queries.length)];
    const plot = cellsOf({ x: from.x + 1, y: from.y + 1 }, 4, 4, rows).filter(isFree);
    set(plot, true);
    if (standing.push(plot) > STANDING_BUILDINGS) set(standing.shift() ?? [], false);
  };
  return (round) => round.map((query, i) => timed(prepared, query, i % 10 === 0 ? build : undefined));
}

/** Before every hundred searches, hundreds of patches take on the ground of the map's mirror image. */
function patched(solver: Solver, { rows, queries }: Trial): Round {
  const [prepared, random] = [warmed(solver.prepare(rows), queries), new Random(2)];
  const width = rows[0].length;
  return (round) => {
    for (let patch = 0; patch < PATCHES; patch++) {
      const corner = { x: random.below(width), y: random.below(rows.length) };
      for (const { x, y } of cellsOf(corner, 2 + random.below(7), 2 + random.below(7), rows))
        prepared.setBlocked?.(x | 0, y | 0, rows[y | 0][width - 1 - (x | 0)] !== ".");
    }
    return round.map((query) => timed(prepared, query));
  };
}

/** What a solver must build before it can search at all counts towards its first search. */
function cold(solver: Solver, { rows }: Trial): Round {
  let prepared: Prepared | undefined;
  return (round) => {
    prepared?.dispose?.();
    const loadingMs = elapsedMs(() => {
      prepared = (solver.load ?? solver.prepare)(rows);
    });
    return round.map((query, i) => timed(prepared as Prepared, query) + (i === 0 && !solver.load ? loadingMs : 0));
  };
}

const CONDITIONS: Condition[] = [
  {
    name: "Plain, prepared",
    queries: QUERIES,
    mayBeCut: true,
    setUp: (solver, { rows, queries }) => unchanging(solver.prepare(rows), queries),
  },
  { name: "Edited after every tenth search", queries: QUERIES, needs: "takesEdits", mayBeCut: true, setUp: edited },
  {
    name: "Roads, forests and marshes",
    queries: QUERIES / 3,
    needs: "takesCosts",
    mayBeCut: true,
    setUp: (solver, { rows, queries }) => unchanging(solver.prepare(weighted(rows)), queries),
  },
  { name: "The first 50 searches", queries: COLD_QUERIES, mayBeCut: false, setUp: cold },
  { name: "300 patches before every 100 searches", queries: 100, needs: "takesEdits", mayBeCut: false, setUp: patched },
];

/** Compiled code can keep a map alive until the next is searched, and freeing it then would count in that one's favour. */
const keptAlive = new Map<string, Round>();

function measure(
  name: string,
  setUp: () => Round,
  rounds: Query[][],
  yardstickMs: (queries: Query[]) => number,
): Figures {
  const before = bytesInUse();
  const round = setUp();
  const times = rounds.map((queries) => ({ theirs: yardstickMs(queries), ours: round(queries) }));
  const megabytes = (bytesInUse() - before) / 2 ** 20;
  keptAlive.set(name, round);
  const all = times.flatMap(({ ours }) => ours).sort((a, b) => b - a);
  return {
    queryUs: 1000 * median(times.map(({ ours }) => mean(ours))),
    slowestUs: 1000 * mean(all.slice(0, Math.ceil(all.length / 100))),
    speedUp: median(times.map(({ theirs, ours }) => theirs / (mean(ours) * ours.length))),
    megabytes,
  };
}

/** The first solver is Wayfare, and gets three rounds. Each peer gets one, in the conditions that it supports. */
export function measureConditions(trial: Trial, solvers: Solver[]): ConditionFigures {
  const yardstick = warmed(l1PathFinder.prepare(trial.rows), trial.queries);
  const yardstickMs = (queries: Query[]): number => queries.reduce((ms, query) => ms + timed(yardstick, query), 0);
  return CONDITIONS.map(({ name, setUp, queries, needs, mayBeCut }) =>
    solvers.map((solver, i) => {
      if (needs && !solver[needs]) return undefined;
      const isCut = i > 0 && mayBeCut && (needs !== undefined || solver.queries < FEW_QUERIES);
      const phases = i === 0 ? ROUND_PHASES : ROUND_PHASES.slice(1, 2);
      const rounds = phases.map((phase) => sample(trial.queries, isCut ? FEW_QUERIES : queries, phase));
      return measure(`${name}, ${solver.name}`, () => setUp(solver, trial), rounds, yardstickMs);
    }),
  );
}

export function printConditions(maps: string[], solvers: Solver[], byMap: ConditionFigures[]): void {
  printTable(
    "By condition, as geometric means over the maps. The ratio is l1-path-finder's time on the plain, unedited map over " +
      "the row's. MB includes the map, and leaves out WebAssembly's memory.",
    ["Ground", "Solver", "Query µs", "Slowest 1% µs", "Ratio", "MB on the largest"],
    CONDITIONS.flatMap(({ name }, condition) =>
      solvers.flatMap((solver, i) => {
        const figures = byMap.flatMap((onMap) => onMap[condition][i] ?? []);
        if (figures.length === 0) return [];
        const means = (["queryUs", "slowestUs", "speedUp"] as const).map((field) =>
          geometricMean(figures.map((one) => one[field])),
        );
        return [[name, solver.name, ...[...means, Math.max(...figures.map((one) => one.megabytes))].map(rounded)]];
      }),
    ),
  );
  printTable(
    "Wayfare's ratio, by map.",
    ["Map", ...CONDITIONS.map(({ name }) => name)],
    maps.map((map, i) => [map, ...byMap[i].map(([ours]) => rounded(ours?.speedUp ?? Number.NaN))]),
  );
}

export function printRoughGrounds(): void {
  const grounds = Object.entries({
    "A hilly heightmap with cliffs, 512²": hills,
    "A voxel town with floors, 256²": townOfVoxels,
  });
  printTable(
    "Ground that no grid peer can hold, prepared.",
    ["Ground", "Query µs", "Slowest 1% µs", "MB"],
    grounds.map(([name, make]) => {
      const { queries } = make();
      const setUp = (): Round => {
        const { terrain } = make();
        prepareSearch(terrain);
        const search = (from: Point, to: Point): unknown => findPath(terrain, from, to, { smooth: false });
        return unchanging({ search, cornersOf: () => [] }, queries);
      };
      const rounds = ROUND_PHASES.map((phase) => sample(queries, QUERIES / 3, phase));
      const { queryUs, slowestUs, megabytes } = measure(name, setUp, rounds, () => 0);
      return [name, ...[queryUs, slowestUs, megabytes].map(rounded)];
    }),
  );
}
