import { contains, length, type Point } from "../base/point.ts";
import type { DoorState } from "./cell.ts";
import type { ChunkStore, ColumnEdit } from "./chunk-store.ts";

/** Metres: how far from a point its door is looked for, and by how much the floors of one door may differ. */
const REACH = 1;
/** Cells of one door, at the most. */
const LARGEST_DOOR = 4096;

interface DoorCell {
  x: number;
  y: number;
  height: number;
  door: DoorState;
}

function doorsAround(store: ChunkStore, middleX: number, middleY: number, reach: number): DoorCell[] {
  const found: DoorCell[] = [];
  for (let y = middleY - reach; y <= middleY + reach; y++) {
    for (let x = middleX - reach; x <= middleX + reach; x++) {
      if (!contains(store.bounds, x, y)) continue;
      for (const { height, traits } of store.floorsAt(x, y))
        if (traits.door !== "none") found.push({ x, y, height, door: traits.door });
    }
  }
  return found;
}

/** What gives the door at a point in metres a state. One in another state beside it is another door. Without a `z`, the lowest is meant. */
export function doorEdits(store: ChunkStore, { x, y, z }: Point, door: DoorState): ColumnEdit[] {
  const { cellSize } = store;
  const gapTo = (cell: DoorCell): number =>
    length((cell.x + 0.5) * cellSize - x, (cell.y + 0.5) * cellSize - y) +
    (z === undefined ? cell.height : Math.abs(cell.height - z));
  const near = doorsAround(store, store.cellOf(x), store.cellOf(y), REACH / cellSize).sort(
    (a, b) => gapTo(a) - gapTo(b),
  );
  const cells = new Map(near.slice(0, 1).map((cell) => [`${cell.x},${cell.y}`, cell]));
  for (const cell of cells.values()) {
    for (const next of cells.size < LARGEST_DOOR ? doorsAround(store, cell.x, cell.y, 1) : [])
      if (next.door === cell.door && Math.abs(next.height - cell.height) <= REACH && !cells.has(`${next.x},${next.y}`))
        cells.set(`${next.x},${next.y}`, next);
  }
  return Array.from(cells.values(), (cell) => ({
    x: cell.x,
    y: cell.y,
    floors: store
      .floorsAt(cell.x, cell.y)
      .map((floor) => (floor.height === cell.height ? { ...floor, traits: { ...floor.traits, door } } : floor)),
  }));
}
