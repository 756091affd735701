// Ground as games have it: edited, weighted, just loaded, patched all over, hilly and built up.
import { Random } from "../../src/base/random.ts";
import { findPath, type Point, prepareSearch, Terrain } from "../../src/index.ts";
import { l1PathFinder } from "./grid-solvers.ts";
import { bytesInUse, elapsedMs, geometricMean, mean, median, warmUp } from "./measure.ts";
import { printTable, rounded } from "./report.ts";
import { hills, townOfVoxels, weighted } from "./rough-grounds.ts";
import { centre, type Query, sample, type Trial } from "./trials.ts";

/** Each round has queries of its own. */
const ROUND_PHASES = [0.15, 0.45, 0.75];
const QUERIES = 300;
const COLD_QUERIES = 50;
const STANDING_BUILDINGS = 20;
const PATCHES = 300;

/** Does one round's queries, and gives the milliseconds of each. */
type Round = (queries: Query[]) => number[];

interface Condition {
  name: string;
  queries: number;
  /** Untimed. What it returns keeps its terrain alive, to be weighed. */
  setUp(trial: Trial): Round;
}

interface Figures {
  queryUs: number;
  slowestUs: number;
  /** l1-path-finder's time for the same queries on the plain map, over Wayfare's. */
  speedUp: number;
  megabytes: number;
}

const search = (terrain: Terrain, { from, to }: Query): unknown => findPath(terrain, from, to, { smooth: false });
const timed = (terrain: Terrain, queries: Query[]): number[] =>
  queries.map((query) => elapsedMs(() => search(terrain, query)));

function prepared(terrain: Terrain, queries: Query[]): Terrain {
  prepareSearch(terrain);
  warmUp(queries, (query) => search(terrain, query));
  return terrain;
}

function unchanging(terrain: Terrain, queries: Query[]): Round {
  prepared(terrain, queries);
  return (round) => timed(terrain, round);
}

function cellsOf(corner: Point, width: number, height: number, rows: string[]): Point[] {
  const cells = Array.from({ length: width * height }, (_, i) =>
    centre((corner.x | 0) + (i % width), (corner.y | 0) + Math.floor(i / width)),
  );
  return cells.filter(({ x, y }) => y < rows.length && x < rows[0].length);
}

/** After every tenth search a building goes up and an old one comes down. The edits are timed too. */
function edited({ rows, queries }: Trial): Round {
  const [terrain, random, standing] = [prepared(Terrain.fromRows(rows), queries), new Random(1), [] as Point[][]];
  const build = (): void => {
    const { from } = queries[random.below(queries.length)];
    const cells = cellsOf({ x: from.x + 1, y: from.y + 1 }, 4, 4, rows).filter(({ x, y }) => !terrain.isBlocked(x, y));
    for (const { x, y } of cells) terrain.setBlocked(x, y, true);
    if (standing.push(cells) > STANDING_BUILDINGS)
      for (const { x, y } of standing.shift() ?? []) terrain.setBlocked(x, y, false);
  };
  return (round) => round.map((query, i) => elapsedMs(() => [i % 10 === 0 && build(), search(terrain, query)]));
}

/** Before every hundred searches, hundreds of patches take on the ground of the map's mirror image. */
function patched({ rows, queries }: Trial): Round {
  const [terrain, random] = [prepared(Terrain.fromRows(rows), queries), new Random(2)];
  const width = rows[0].length;
  return (round) => {
    for (let patch = 0; patch < PATCHES; patch++) {
      const corner = { x: random.below(width), y: random.below(rows.length) };
      for (const { x, y } of cellsOf(corner, 2 + random.below(7), 2 + random.below(7), rows)) {
        terrain.setBlocked(x, y, rows[y | 0][width - 1 - (x | 0)] !== ".");
      }
    }
    return timed(terrain, round);
  };
}

function cold({ rows }: Trial): Round {
  let terrain: Terrain;
  return (round) => {
    terrain = Terrain.fromRows(rows);
    return timed(terrain, round);
  };
}

const CONDITIONS: Condition[] = [
  {
    name: "Plain, prepared",
    queries: QUERIES,
    setUp: ({ rows, queries }) => unchanging(Terrain.fromRows(rows), queries),
  },
  { name: "Edited after every tenth search", queries: QUERIES, setUp: edited },
  {
    name: "Roads, forests and marshes",
    queries: QUERIES / 3,
    setUp: ({ rows, queries }) => unchanging(weighted(rows), queries),
  },
  { name: "The first 50 searches", queries: COLD_QUERIES, setUp: cold },
  { name: "300 patches before every 100 searches", queries: 100, setUp: patched },
];

function measure(setUp: () => Round, queries: Query[], count: number, peerMs: (queries: Query[]) => number): Figures {
  const before = bytesInUse();
  const round = setUp();
  const rounds = ROUND_PHASES.map((phase) => sample(queries, count, phase)).map((some) => ({
    theirs: peerMs(some),
    ours: round(some),
  }));
  const megabytes = (bytesInUse() - before) / 2 ** 20;
  // Keeps the terrain alive until it has been weighed.
  round([]);
  const all = rounds.flatMap(({ ours }) => ours).sort((a, b) => b - a);
  return {
    queryUs: 1000 * median(rounds.map(({ ours }) => mean(ours))),
    slowestUs: 1000 * mean(all.slice(0, Math.ceil(all.length / 100))),
    speedUp: median(rounds.map(({ theirs, ours }) => theirs / (mean(ours) * count))),
    megabytes,
  };
}

/** Wayfare's figures on one map, by condition. */
export function measureConditions(trial: Trial): Figures[] {
  const peer = l1PathFinder.prepare(trial.rows);
  const ask = ({ from, to }: Query): unknown => peer.search(from, to);
  const peerMs = (queries: Query[]): number => elapsedMs(() => queries.map(ask));
  warmUp(trial.queries, ask);
  return CONDITIONS.map(({ setUp, queries }) => measure(() => setUp(trial), trial.queries, queries, peerMs));
}

export function printConditions(maps: string[], byMap: Figures[][]): void {
  const column = (i: number, field: keyof Figures): number[] => byMap.map((figures) => figures[i][field]);
  printTable(
    "By condition, as geometric means over the maps. l1-path-finder has the plain, unedited map. MB includes the terrain.",
    ["Ground", "Query µs", "Slowest 1% µs", "l1-path-finder's time over Wayfare's", "MB on the largest"],
    CONDITIONS.map(({ name }, i) => [
      name,
      ...(["queryUs", "slowestUs", "speedUp"] as const).map((field) => rounded(geometricMean(column(i, field)))),
      rounded(Math.max(...column(i, "megabytes"))),
    ]),
  );
  printTable(
    "l1-path-finder's time over Wayfare's, by map.",
    ["Map", ...CONDITIONS.map(({ name }) => name)],
    maps.map((map, i) => [map, ...byMap[i].map(({ speedUp }) => rounded(speedUp))]),
  );
  const grounds = Object.entries({
    "A hilly heightmap with cliffs, 512²": hills,
    "A voxel town with floors, 256²": townOfVoxels,
  });
  printTable(
    "Ground that no grid peer can hold, prepared.",
    ["Ground", "Query µs", "Slowest 1% µs", "MB"],
    grounds.map(([name, make]) => {
      const { queries } = make();
      const figures = measure(
        () => unchanging(make().terrain, queries),
        queries,
        QUERIES / 3,
        () => 0,
      );
      return [name, ...[figures.queryUs, figures.slowestUs, figures.megabytes].map(rounded)];
    }),
  );
}
