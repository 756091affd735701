import { WayfareError } from "../base/errors.ts";
import { type Box, contains, type Point, scaleBox } from "../base/point.ts";
import {
  invalid,
  requireBoolean,
  requireChoice,
  requireFunction,
  requireNumber,
  requirePoint,
} from "../base/validation.ts";
import {
  BLOCKED,
  CELL_SIZES,
  type Cell,
  type CellSpec,
  DOOR_STATES,
  type DoorState,
  describeFloor,
  GROUND,
  MIN_COST,
  OPEN,
  readColumn,
  readFloor,
  sortColumn,
  VOID,
} from "./cell.ts";
import { skimCosts } from "./cheap-ground.ts";
import { ChunkStore } from "./chunk-store.ts";
import { doorEdits } from "./door-cells.ts";
import { rowsSource } from "./rows.ts";
import { columnSource, flatSource, requireBounds, type TerrainSource } from "./source.ts";
import { addSearchAids } from "./walk/search-aids.ts";

/**
 * The ground: columns of floors on square cells, editable at any time. Every length is in metres.
 * Every method takes any point inside the cell that it is about.
 */
export class Terrain {
  /** @internal */
  readonly store: ChunkStore;

  /** The ground that exists, in whole metres. Outside it is blocked, and editing there is an error. */
  readonly bounds: Readonly<Box>;

  /** @internal */
  protected constructor(store: ChunkStore) {
    this.store = store;
    this.bounds = Object.freeze(scaleBox(store.bounds, store.cellSize));
    addSearchAids(store);
  }

  /** Open ground of any size. It costs nothing until touched. */
  static flat(width: number, height: number): Terrain {
    return Terrain.fromSource(flatSource(requireBounds({ x: 0, y: 0, width, height })));
  }

  /** "." is ground and "#" is blocked; any other character comes from the legend. */
  static fromRows(rows: readonly string[], legend: Record<string, CellSpec> = {}): Terrain {
    return Terrain.fromSource(rowsSource(rows, legend));
  }

  /**
   * Ground from your own function, which is asked lazily and must always give the same answer for a cell.
   * `cheapestCost` is the least `cost` of any cell. Give it for a large world, which searches cannot look all over.
   * `cellSize` is 1 (the default), 0.5, 0.25 or 0.125 m. The function is given the north-west corner of each cell.
   */
  static fromFunction(
    bounds: Box,
    cellAt: (x: number, y: number) => CellSpec | CellSpec[],
    options: { cheapestCost?: number; cellSize?: number } = {},
  ): Terrain {
    const { cheapestCost, cellSize = 1 } = options;
    requireChoice("cellSize", cellSize, CELL_SIZES);
    if (cheapestCost !== undefined) requireNumber("cheapestCost", cheapestCost, { min: MIN_COST });
    requireFunction("cellAt", cellAt);
    const source = columnSource(requireBounds(scaleBox(requireBounds(bounds), 1 / cellSize)), (x, y) => {
      const cell = cellAt(x * cellSize, y * cellSize);
      return Array.isArray(cell)
        ? readColumn(cell, "cellAt()", cellSize)
        : readFloor(cell, GROUND, "cellAt()", cellSize);
    });
    const cheapestIn = (chunkX: number, chunkY: number): number =>
      skimCosts(source.bounds, chunkX, chunkY, cellSize, cellAt);
    return Terrain.fromSource({ ...source, cheapestCost, cheapestIn, cellSize });
  }

  /** @internal */
  static fromSource(source: TerrainSource): Terrain {
    return new Terrain(new ChunkStore(source));
  }

  /** Metres along the side of a cell: 1, unless the terrain comes from a mesh or was given another. */
  get cellSize(): number {
    return this.store.cellSize;
  }

  /** Whether the top floor is blocked. Outside the bounds is blocked. */
  isBlocked(x: number, y: number): boolean {
    return !this.holds(x, y) || this.store.topTraits(this.store.cellOf(x), this.store.cellOf(y)).blocked;
  }

  /** Blocks or opens the top floor of the cell that holds the point. */
  setBlocked(x: number, y: number, blocked: boolean): void {
    this.requireInside(x, y);
    const traits = this.store.topTraits(this.store.cellOf(x), this.store.cellOf(y));
    if (traits.blocked === requireBoolean("blocked", blocked)) return;
    const floors = this.store.floorsAt(this.store.cellOf(x), this.store.cellOf(y));
    const top = floors[floors.length - 1];
    const plain = traits === OPEN || traits === BLOCKED || traits === VOID.traits;
    floors[floors.length - 1] = { ...top, traits: plain ? (blocked ? BLOCKED : OPEN) : { ...traits, blocked } };
    this.store.setColumn(this.store.cellOf(x), this.store.cellOf(y), floors);
  }

  /** The top floor. */
  cellAt(x: number, y: number): Cell {
    return this.cellsAt(x, y).at(-1) ?? describeFloor(VOID, 1);
  }

  /** Every floor of the column, lowest first, in the form that `setFloors` takes. */
  cellsAt(x: number, y: number): Cell[] {
    const { store } = this;
    if (!this.holds(x, y)) return [];
    return store.floorsAt(store.cellOf(x), store.cellOf(y)).map((floor) => describeFloor(floor, store.cellSize));
  }

  /** Merges into the top floor, or into the floor nearest `z`. */
  setCell(x: number, y: number, cell: CellSpec, z?: number): void {
    this.requireInside(x, y);
    const floors = this.store.floorsAt(this.store.cellOf(x), this.store.cellOf(y));
    let layer = floors.length - 1;
    if (z !== undefined) {
      const gaps = floors.map(({ height }) => Math.abs(height - requireNumber("z", z)));
      layer = gaps.indexOf(Math.min(...gaps));
    }
    floors[layer] = readFloor(cell, floors[layer], "cell", this.cellSize);
    this.store.setColumn(this.store.cellOf(x), this.store.cellOf(y), sortColumn(floors, "the floors"));
  }

  /**
   * Opens, shuts or locks the whole of a door, which in a mesh is many cells: every floor with a door that adjoins the one
   * nearest to the point, within a metre. Returns whether there was one.
   */
  setDoor(at: Point, door: Exclude<DoorState, "none">): boolean {
    const { x, y } = requirePoint("at", at);
    requireChoice("door", door, DOOR_STATES.slice(1));
    this.requireInside(x, y);
    const edits = doorEdits(this.store, at, door);
    this.store.setColumns(edits);
    return edits.length > 0;
  }

  /** Replaces the column. An empty list leaves a void that nothing can enter. */
  setFloors(x: number, y: number, floors: readonly CellSpec[]): void {
    this.requireInside(x, y);
    this.store.setColumn(this.store.cellOf(x), this.store.cellOf(y), readColumn(floors, "floors", this.cellSize));
  }

  /** Heights of the floors that are not blocked, lowest first. */
  floorsAt(x: number, y: number): number[] {
    if (!this.holds(x, y)) return [];
    const floors = this.store.floorsAt(this.store.cellOf(x), this.store.cellOf(y));
    return floors.filter(({ traits }) => !traits.blocked).map(({ height }) => height);
  }

  /** A terrain that starts as this one is now and shares its source, with edits of its own from here on. */
  fork(): Terrain {
    return new Terrain(this.store.fork());
  }

  private holds(x: number, y: number): boolean {
    if (typeof x !== "number" || Number.isNaN(x)) throw invalid("x", "a number", x);
    if (typeof y !== "number" || Number.isNaN(y)) throw invalid("y", "a number", y);
    return contains(this.bounds, x, y);
  }

  private requireInside(x: number, y: number): void {
    if (!this.holds(x, y)) throw outOfBounds("The cell", x, y, this.bounds);
  }
}

export function outOfBounds(name: string, x: number, y: number, bounds: Box): WayfareError {
  const span = `x ${bounds.x} to ${bounds.x + bounds.width} and y ${bounds.y} to ${bounds.y + bounds.height}`;
  return new WayfareError("out-of-bounds", `${name} at (${x}, ${y}) is outside the terrain, which spans ${span}.`);
}

export function requireTerrain(terrain: Terrain): Terrain {
  if (!(terrain instanceof Terrain))
    throw invalid("terrain", "a Terrain, such as Terrain.fromRows([...]) gives", terrain);
  return terrain;
}
