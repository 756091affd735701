import { type Cell, describeFloor, readColumn, type Traits } from "./cell.ts";
import type { ColumnEdit } from "./chunk-store.ts";
import { resampleColumns } from "./resample.ts";

/** Edits as plain data. Most are alike, so each distinct column is written once. */
export interface SavedEdits {
  columns: Cell[][];
  /** Triples of x, y and an index into `columns`. */
  cells: number[];
  /** Metres. Left out for 1. */
  cellSize?: number;
}

export function saveEdits(edits: readonly ColumnEdit[], cellSize: number): SavedEdits {
  const saved: SavedEdits = { columns: [], cells: [], ...(cellSize !== 1 && { cellSize }) };
  const traitNames = new Map<Traits, string>();
  const indexes = new Map<string, number>();
  for (const { x, y, floors } of edits) {
    for (const { traits } of floors) if (!traitNames.has(traits)) traitNames.set(traits, JSON.stringify(traits));
    const name = floors
      .map(({ height, water, traits, rise }) => `${height} ${water} ${rise} ${traitNames.get(traits)}`)
      .join();
    const index = indexes.get(name) ?? saved.columns.push(floors.map((floor) => describeFloor(floor, cellSize))) - 1;
    indexes.set(name, index);
    saved.cells.push(x, y, index);
  }
  return saved;
}

/** For a terrain of `cellSize`, which need not be the one that they were saved from. */
export function loadEdits({ columns, cells, cellSize: savedSize = 1 }: SavedEdits, cellSize: number): ColumnEdit[] {
  const floors = columns.map((column) => readColumn(column, "floors", savedSize));
  const edits = Array.from({ length: cells.length / 3 }, (_, i) => ({
    x: cells[3 * i],
    y: cells[3 * i + 1],
    floors: floors[cells[3 * i + 2]],
  }));
  return resampleColumns(edits, savedSize, cellSize);
}
