import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { distance } from "../../src/base/point.ts";
import type { Prepared, Solver } from "./solver.ts";
import { type Query, sample, type Trial } from "./trials.ts";

export interface Figures {
  queryUs: number;
  prepareMs: number;
  megabytes: number;
  editUs: number;
  /** As a share of the shortest path in eight directions, over the paths that arrived. */
  length: number;
  /** The share of paths that ended within a metre of the goal. */
  arrived: number;
}

/** Every solver gets this long for the compiler to catch up, on queries that are not measured. */
const WARM_UP_MS = 600;
const WARM_UP_PHASES = [0.05, 0.95];
/** Each round has queries of its own, so that no cache has seen them. */
const ROUND_PHASES = [0.15, 0.3, 0.45, 0.6, 0.75];

setFlagsFromString("--expose-gc");
const collectGarbage: () => void = runInNewContext("gc");

/** Compiled code can keep a solver's last map alive, and freeing it later would be counted in another's favour. */
const keptAlive = new Map<Solver, Prepared>();

function bytesInUse(): number {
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

/** The median round's mean µs a query. `timeOne` gives milliseconds. */
export function queryMicros(queries: Query[], count: number, timeOne: (query: Query) => number): number {
  const round = (phase: number): number => 1000 * mean(sample(queries, count, phase).map(timeOne));
  for (const began = performance.now(); performance.now() - began < WARM_UP_MS; ) WARM_UP_PHASES.forEach(round);
  return ROUND_PHASES.map(round).sort((a, b) => a - b)[ROUND_PHASES.length >> 1];
}

export function measure(solver: Solver, { rows, queries }: Trial): Figures {
  const before = bytesInUse();
  const started = performance.now();
  const prepared = solver.prepare(rows);
  const prepareMs = performance.now() - started;
  const megabytes = (bytesInUse() - before + (prepared.outsideBytes ?? 0)) / 2 ** 20;
  const shares: number[] = [];
  let asked = 0;
  const queryUs = queryMicros(queries, solver.queries, ({ from, to, optimum }) => {
    prepared.reset?.();
    const began = performance.now();
    const path = prepared.search(from, to);
    const ms = performance.now() - began;
    const corners = prepared.cornersOf(path);
    asked++;
    if (corners.length > 0 && distance(corners[corners.length - 1], to) < 1) {
      shares.push(corners.reduce((sum, corner, i) => sum + distance(corner, corners[i - 1] ?? corner), 0) / optimum);
    }
    return ms;
  });
  const editMs = sample(queries, solver.edits, 0.5).map(({ from }) =>
    elapsedMs(() => prepared.toggle(from.x | 0, from.y | 0)),
  );
  prepared.dispose?.();
  keptAlive.set(solver, prepared);
  return {
    queryUs,
    prepareMs,
    megabytes,
    editUs: (1000 * mean(editMs)) / 2,
    length: mean(shares),
    arrived: shares.length / asked,
  };
}
