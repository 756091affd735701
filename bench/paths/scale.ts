// Searches where size or sharing matters: a map of 4,096², a generated world, instances of one map, and a zone's budget.
import { Random } from "../../src/base/random.ts";
import type { Point } from "../../src/index.ts";
import { createZone, findPath, generateWorld, prepareSearch, Terrain } from "./built.ts";
import { bytesInUse, elapsedMs, mean } from "./measure.ts";
import { printTable, rounded } from "./report.ts";
import { centre, type Trial } from "./trials.ts";

const LARGE = 4096;
const PLOT = 32;
const TRIPS = 200;
/** Metres each way from a place of the generated world, within which trips are made. */
const NEIGHBOURHOOD = 150;
const LEARNING_TRIPS = 2000;
const INSTANCES = 20;
const JOURNEYS = 2000;

type Row = [what: string, figure: string];

const megabytesSince = (before: number): string => `${rounded((bytesInUse() - before) / 2 ** 20)} MB`;

function meanMicros(count: number, job: () => unknown): string {
  return `${rounded(1000 * mean(Array.from({ length: count }, () => elapsedMs(job))))} µs`;
}

/** Walls a goal in, and times being told that there is no way to it. */
function sealedGoal(terrain: Terrain, from: Point, goal: Point): string {
  for (let i = -3; i <= 3; i++) {
    for (const [dx, dy] of [
      [i, -3],
      [i, 3],
      [-3, i],
      [3, i],
    ])
      terrain.setBlocked(goal.x + dx, goal.y + dy, true);
  }
  const refuse = (): void => {
    if (findPath(terrain, from, goal).status !== "no-route") throw new Error("A way was found to a sealed goal.");
  };
  return `${meanMicros(1, refuse)}, then ${meanMicros(TRIPS, refuse)}`;
}

/** A building of random size on every plot. */
function largeMap(): Row[] {
  const random = new Random(1);
  const plots = Array.from({ length: (LARGE / PLOT) ** 2 }, () =>
    [2, 2, 18, 18].map((least) => least + random.below(12)),
  );
  const rows = Array.from({ length: LARGE }, (_, y) =>
    plots
      .slice(Math.floor(y / PLOT) * (LARGE / PLOT))
      .slice(0, LARGE / PLOT)
      .map(([left, top, right, bottom]) =>
        (y % PLOT >= top && y % PLOT < bottom ? ".".repeat(left).padEnd(right, "#") : "").padEnd(PLOT, "."),
      )
      .join(""),
  );
  const corner = (): Point => centre(PLOT * random.below(LARGE / PLOT), PLOT * random.below(LARGE / PLOT));
  const before = bytesInUse();
  const terrain = Terrain.fromRows(rows);
  const trip = (): unknown => findPath(terrain, corner(), corner(), { smooth: false });
  const prepareMs = elapsedMs(() => prepareSearch(terrain));
  const held = megabytesSince(before);
  meanMicros(TRIPS, trip);
  return [
    ["4,096²: `prepareSearch`", `${rounded(prepareMs / 1000)} s, ${held}`],
    ["4,096²: a trip between any two plots", meanMicros(TRIPS, trip)],
    ["4,096²: a goal is walled in and refused", sealedGoal(terrain, centre(0, 0), centre(LARGE - 64, LARGE - 64))],
  ];
}

function generatedWorld(): Row[] {
  const { terrain, places } = generateWorld({ seed: 1, size: 16_000 });
  const [random, before, home] = [new Random(2), bytesInUse(), places[0]];
  const nearby = (): Point => {
    const [x, y] = [home.x, home.y].map((at) => Math.floor(at + random.between(-NEIGHBOURHOOD, NEIGHBOURHOOD)));
    const { blocked, water } = terrain.cellAt(x, y);
    return blocked || water > 0 ? nearby() : centre(x, y);
  };
  const trip = (): unknown => findPath(terrain, nearby(), nearby(), { smooth: false });
  const first = meanMicros(TRIPS, trip);
  meanMicros(LEARNING_TRIPS, trip);
  return [
    ["A generated world of 16 km: the first 200 trips round a place", first],
    ["The same, after 2,000 more", `${meanMicros(TRIPS, trip)}, ${megabytesSince(before)}`],
    ["The same: a goal is walled in and refused", sealedGoal(terrain, nearby(), nearby())],
  ];
}

function instances({ name, rows, queries }: Trial): Row[] {
  const source = Terrain.fromRows(rows);
  const instance = (i: number): Terrain => {
    const terrain = source.fork();
    terrain.setBlocked(queries[i].from.x, queries[i].from.y, true);
    prepareSearch(terrain);
    return terrain;
  };
  const kept = [instance(0)];
  const before = bytesInUse();
  for (let i = 1; i <= INSTANCES; i++) kept.push(instance(i));
  const each = (bytesInUse() - before) / 2 ** 20 / (kept.length - 1);
  return [[`${name}: each further instance, edited and prepared`, `${rounded(each)} MB`]];
}

/** In work units, so the same on any machine. */
function journeys({ name, rows, queries }: Trial): Row[] {
  const terrain = Terrain.fromRows(rows);
  prepareSearch(terrain);
  const zone = createZone({ terrain, kinds: { walker: { speed: 1 } } });
  for (let i = 0; i < JOURNEYS; i++) {
    const { from, to } = queries[Math.floor((i * queries.length) / JOURNEYS)];
    zone.spawn("walker", { at: from }).travelTo(to);
  }
  do zone.step();
  while (zone.stats.journeys.waiting > 0);
  return [[`${name}: journeys that a zone plans in a tick`, rounded(JOURNEYS / zone.tick)]];
}

/** Instances and zones are tried on the largest of the maps. */
export function printScale(trials: Trial[]): void {
  const area = ({ rows }: Trial): number => rows.length * rows[0].length;
  const largest = trials.reduce((a, b) => (area(b) > area(a) ? b : a));
  const rows = [...instances(largest), ...journeys(largest), ...generatedWorld(), ...largeMap()];
  printTable("Size and sharing. MB includes the terrain.", ["What", "Measured"], rows);
}
