import { type Cell, describeFloor, readColumn, type Traits } from "./cell.ts";
import type { ColumnEdit } from "./chunk-store.ts";

/** Edits as plain data. Most are alike, so each distinct column is written once. */
export interface SavedEdits {
  columns: Cell[][];
  /** Triples of x, y and an index into `columns`. */
  cells: number[];
}

export function saveEdits(edits: readonly ColumnEdit[]): SavedEdits {
  const saved: SavedEdits = { columns: [], cells: [] };
  const traitNames = new Map<Traits, string>();
  const indexes = new Map<string, number>();
  for (const { x, y, floors } of edits) {
    for (const { traits } of floors) if (!traitNames.has(traits)) traitNames.set(traits, JSON.stringify(traits));
    const name = floors.map(({ height, water, traits }) => `${height} ${water} ${traitNames.get(traits)}`).join();
    const index = indexes.get(name) ?? saved.columns.push(floors.map(describeFloor)) - 1;
    indexes.set(name, index);
    saved.cells.push(x, y, index);
  }
  return saved;
}

export function loadEdits({ columns, cells }: SavedEdits): ColumnEdit[] {
  const floors = columns.map((column) => readColumn(column));
  return Array.from({ length: cells.length / 3 }, (_, i) => ({
    x: cells[3 * i],
    y: cells[3 * i + 1],
    floors: floors[cells[3 * i + 2]],
  }));
}
