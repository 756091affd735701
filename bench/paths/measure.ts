import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { distance } from "../../src/base/point.ts";
import type { Prepared, Solver } from "./solver.ts";
import { type Query, sample, type Trial } from "./trials.ts";

export interface Figures {
  queryUs: number;
  /** The query time of the Wayfare that it is compared with, on the very same queries. */
  rivalUs: number;
  prepareMs: number;
  megabytes: number;
  editUs: number;
  /** As a share of the shortest path in eight directions, over the paths that arrived. */
  length: number;
  /** The share of paths that ended within a metre of the goal. */
  arrived: number;
}

/** Every solver gets this long for the compiler to catch up, on queries that are not measured. */
const WARM_UP_MS = 250;
const WARM_UP_PHASE = 0.95;
const WARM_UP_QUERIES = 150;
/** Each round has queries of its own, so that no cache has seen them. */
const ROUND_PHASES = [0.15, 0.3, 0.45, 0.6, 0.75];

setFlagsFromString("--expose-gc");
const collectGarbage: () => void = runInNewContext("gc");

/** Compiled code can keep a solver's last map alive, and freeing it later would be counted in another's favour. */
const keptAlive = new Map<Solver, Prepared>();

export function bytesInUse(): number {
  // Array buffers are only counted out by the collection after the one that freed them.
  collectGarbage();
  collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

export function elapsedMs(work: () => void): number {
  const started = performance.now();
  work();
  return performance.now() - started;
}

export const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
export const geometricMean = (values: number[]): number => Math.exp(mean(values.map(Math.log)));
export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

export function warmUp(queries: Query[], ask: (query: Query) => unknown): void {
  const among = sample(queries, WARM_UP_QUERIES, WARM_UP_PHASE);
  for (let i = 0, began = performance.now(); performance.now() - began < WARM_UP_MS; i++) ask(among[i % among.length]);
}

/** For each timer, which gives milliseconds, the median round's mean µs a query. They take turns round by round. */
function queryMicros(queries: Query[], count: number, timers: ((query: Query) => number)[]): number[] {
  const rounds = ROUND_PHASES.map((phase) => timers.map((time) => mean(sample(queries, count, phase).map(time))));
  return timers.map((_, i) => 1000 * median(rounds.map((round) => round[i])));
}

/** A solver at work on one map. */
export class Entrant {
  private readonly solver: Solver;
  private readonly queries: Query[];
  private readonly prepared: Prepared;
  private readonly prepareMs: number;
  private readonly megabytes: number;
  private readonly shares: number[] = [];
  private asked = 0;

  constructor(solver: Solver, { rows, queries }: Trial) {
    const before = bytesInUse();
    const started = performance.now();
    this.prepared = solver.prepare(rows);
    this.prepareMs = performance.now() - started;
    this.megabytes = (bytesInUse() - before + (this.prepared.outsideBytes ?? 0)) / 2 ** 20;
    this.solver = solver;
    this.queries = queries;
    warmUp(queries, (query) => this.time(query));
  }

  /** Times its queries in turn with those of `rival`. */
  race(rival: Entrant): Pick<Figures, "queryUs" | "rivalUs"> {
    const own = (query: Query): number => this.time(query, true);
    const timers = rival === this ? [own] : [own, (query: Query): number => rival.time(query)];
    const [queryUs, rivalUs = queryUs] = queryMicros(this.queries, this.solver.queries, timers);
    return { queryUs, rivalUs };
  }

  /** Times edits, after which it can race no more. */
  retire(): Omit<Figures, "queryUs" | "rivalUs"> {
    const { prepared, prepareMs, megabytes, shares } = this;
    const editMs = sample(this.queries, this.solver.edits, 0.5).map(({ from }) =>
      elapsedMs(() => prepared.toggle?.(from.x | 0, from.y | 0)),
    );
    prepared.dispose?.();
    keptAlive.set(this.solver, prepared);
    const editUs = 1000 * (prepared.toggle ? mean(editMs) / 2 : prepareMs);
    return { prepareMs, megabytes, editUs, length: mean(shares), arrived: shares.length / this.asked };
  }

  private time({ from, to, optimum }: Query, judged = false): number {
    const { prepared } = this;
    prepared.reset?.();
    const began = performance.now();
    const path = prepared.search(from, to);
    const ms = performance.now() - began;
    if (!judged) return ms;
    const corners = prepared.cornersOf(path);
    this.asked++;
    if (corners.length > 0 && distance(corners[corners.length - 1], to) < 1) {
      const metres = corners.reduce((sum, corner, i) => sum + distance(corner, corners[i - 1] ?? corner), 0);
      this.shares.push(metres / optimum);
    }
    return ms;
  }
}
