import type { Point } from "../../src/index.ts";

/** Roads, forests and marshes. */
export const COSTS: Record<string, number> = { r: 0.5, f: 2, m: 4 };

/** One pathfinder made ready for one map. */
export interface Prepared {
  /** The only part of a query that is timed. Returns the path in the library's own form. */
  search(from: Point, to: Point): unknown;
  /** That path's corners, or none. */
  cornersOf(path: unknown): Point[];
  /** Untimed clearing up before each search. */
  reset?(): void;
  /** Blocks a cell and opens it again, leaving the solver ready to search after each. Without it, an edit means preparing anew. */
  toggle?(x: number, y: number): void;
  /** For a solver that `takesEdits`. What that leaves to do falls to the next search. */
  setBlocked?(x: number, y: number, blocked: boolean): void;
  /** Memory that the JavaScript heap does not show. */
  outsideBytes?: number;
  dispose?(): void;
}

export interface Solver {
  name: string;
  /** Whether its paths leave the grid, so that it is compared with smoothed ones. */
  anyAngle?: boolean;
  /** Queries a round. The slowest libraries get fewer. */
  queries: number;
  /** Edits to time. */
  edits: number;
  /** Whether rows may hold the characters of `COSTS`. */
  takesCosts?: boolean;
  takesEdits?: boolean;
  prepare(rows: string[]): Prepared;
  /** For one that can search without preparing. */
  load?(rows: string[]): Prepared;
}
