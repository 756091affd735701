import type { Box, Point } from "../../base/point.ts";
import { type CellSpec, type Floor, GROUND, readFloor, SIDES, type Side, VOID } from "../../terrain/cell.ts";
import { columnSource } from "../../terrain/source.ts";
import { Terrain } from "../../terrain/terrain.ts";
import { Allowance, requireMapSize, tooLarge } from "../limits.ts";
import { type MapProjection, metresToTile, type Pixel, pixelToMetres, tileToMetres } from "../projection.ts";
import { fillEllipse, fillPolygon, firstCellFrom, traceWalls } from "./raster.ts";
import { boxRound, cornersOf, outlineOf, unionOf } from "./shapes.ts";
import type { SheetShape } from "./sheet.ts";

const VOID_INDEX = 0;
const GROUND_INDEX = 1;
const MAX_PALETTE = 2 ** 16;
/** Cells that may be painted: this many, and each cell of the map `COATS` times. */
const BASE_WORK = 2 ** 26;
const COATS = 128;
/** From a hexagon's centre to its tips at the very most, in tiles. */
const HEX_REACH = 0.87;

/** Gives the palette index of a cell after a change, from the one before. */
export type Brush = (index: number) => number;

function boundsOf(projection: MapProjection, tiles: Box): Box {
  // Shifted lines stick out, so the two outermost of each side count.
  const edges = (start: number, count: number): number[] =>
    [0, 1, count - 2, count - 1].filter((i) => i >= 0 && i < count).map((i) => start + i);
  const centres = edges(tiles.x, tiles.width).flatMap((column) =>
    edges(tiles.y, tiles.height).map((row) => tileToMetres(projection, column, row)),
  );
  const box = boxRound(centres);
  const reach = projection.cellsPerTile * (projection.orientation === "hexagonal" ? HEX_REACH : 0.5);
  const [x, y] = [firstCellFrom(box.x - reach) + 0, firstCellFrom(box.y - reach) + 0];
  const [right, bottom] = [firstCellFrom(box.x + box.width + reach), firstCellFrom(box.y + box.height + reach)];
  return { x, y, width: right - x, height: bottom - y };
}

function paletteTerrain(bounds: Box, cells: Uint16Array, palette: Floor[]): Terrain {
  const { x: left, y: top, width } = bounds;
  const source = columnSource(bounds, (x, y) => palette[cells[(y - top) * width + x - left]]);
  const cheapestCost = palette.reduce((least, { traits }) => Math.min(least, traits.cost), 1);
  return Terrain.fromSource({ ...source, cheapestCost });
}

/** The cells of a flat map while rules paint them, two bytes each. What lies outside the map's areas stays void. */
export class Canvas {
  readonly projection: MapProjection;
  readonly tiles: Box;
  readonly bounds: Box;
  /** Blocks cells. */
  readonly block: Brush;
  private readonly walls: Brush[];
  private readonly cells: Uint16Array;
  private readonly palette: Floor[] = [VOID, GROUND];
  private readonly indexes = new Map([[JSON.stringify(GROUND), GROUND_INDEX]]);
  private readonly brushes = new Map<string, Brush>();
  private readonly work: Allowance;

  constructor(projection: MapProjection, areas: readonly Box[]) {
    this.projection = projection;
    this.tiles = unionOf(areas);
    this.bounds = boundsOf(projection, this.tiles);
    requireMapSize(this.bounds.width, this.bounds.height);
    this.cells = new Uint16Array(this.bounds.width * this.bounds.height);
    this.work = new Allowance(
      "The map's shapes and layers cover too many cells",
      BASE_WORK + COATS * this.cells.length,
    );
    this.block = this.brush({ blocked: true });
    this.walls = SIDES.map((side) => this.brush({ walls: [side] }));
    for (const area of areas) this.paintTiles(area, () => GROUND_INDEX);
  }

  /** Merges `spec` into cells. Thin walls and one-way edges add up. Errors call it `name`. */
  brush(spec: CellSpec, name?: string): Brush {
    const { traits: added } = readFloor(spec, GROUND, name);
    const key = JSON.stringify(spec);
    let brush = this.brushes.get(key);
    if (!brush) {
      const own = { ...spec };
      const results = new Map([[VOID_INDEX, VOID_INDEX]]);
      const merge = (index: number): number => {
        const base = this.palette[index];
        const floor = readFloor(own, base);
        const [walls, oneWay] = [base.traits.walls | added.walls, base.traits.oneWay | added.oneWay];
        const result = this.indexOf(walls | oneWay ? { ...floor, traits: { ...floor.traits, walls, oneWay } } : floor);
        results.set(index, result);
        return result;
      };
      brush = (index) => results.get(index) ?? merge(index);
      this.brushes.set(key, brush);
    }
    return brush;
  }

  /** An offset in pixels moves the tile on orthogonal maps. On the others it is how artists draw height. */
  paintTile(column: number, row: number, brush: Brush, offset?: Pixel): void {
    const { projection } = this;
    const { orientation, cellsPerTile: size } = projection;
    if (orientation === "hexagonal") {
      this.paintHexagon(column, row, brush);
      return;
    }
    let { x: left, y: top } = this.firstCellOf(column, row);
    if (offset && orientation === "orthogonal") {
      left += firstCellFrom((offset.x * size) / projection.tileWidth);
      top += firstCellFrom((offset.y * size) / projection.tileHeight);
    }
    for (let y = top; y < top + size; y++) this.paintSpan(y, left, left + size, brush);
  }

  /** Makes these sides of a tile one-way: it can be left through them, but not entered. */
  closeEdges(column: number, row: number, sides: readonly Side[]): void {
    const { x, y } = this.firstCellOf(column, row);
    const last = this.projection.cellsPerTile - 1;
    for (const side of sides) {
      const brush = this.brush({ oneWay: [side] });
      for (let i = 0; i <= last; i++) {
        if (side === "east" || side === "west") this.paintCell(side === "east" ? x + last : x, y + i, brush);
        else this.paintCell(x + i, side === "south" ? y + last : y, brush);
      }
    }
  }

  /** The cells whose centres a closed shape covers, or the cell under a point. The shape is in pixels. */
  fill({ kind, points }: SheetShape, brush: Brush): void {
    const metres = points.map((pixel) => pixelToMetres(this.projection, pixel));
    const span = (y: number, left: number, right: number): void => this.paintSpan(y, left, right, brush);
    if (kind === "polygon") fillPolygon(metres, this.bounds, this.work, span);
    else if (kind === "ellipse") fillEllipse(metres, this.bounds, this.work, span);
    else if (kind === "point") this.paintCell(Math.floor(metres[0].x), Math.floor(metres[0].y), brush);
  }

  /** Visits the tiles whose centres a closed shape covers. The shape is in pixels. */
  forEachTileUnder(shape: SheetShape, visit: (column: number, row: number) => void): void {
    const { projection } = this;
    const metres = outlineOf(shape).map((pixel) => pixelToMetres(projection, pixel));
    fillPolygon(metres, this.bounds, this.work, (y, left, right) => {
      const [first, end] = [Math.max(left, this.bounds.x), Math.min(right, this.bounds.x + this.bounds.width)];
      for (let x = first; x < end; x++) {
        const { column, row } = metresToTile(projection, { x: x + 0.5, y: y + 0.5 });
        const centre = tileToMetres(projection, column, row);
        if (Math.floor(centre.x + 1e-7) === x && Math.floor(centre.y + 1e-7) === y) visit(column, row);
      }
    });
  }

  /** The lengths of the runs of open and of blocked cells by turns, row by row. */
  blockedRuns(): number[] {
    const blocked = this.palette.map(({ traits }) => Number(traits.blocked));
    const runs = [0];
    for (const index of this.cells) {
      if (blocked[index] === runs.length % 2) runs.push(0);
      runs[runs.length - 1]++;
    }
    return runs;
  }

  /** Blocks what a closed shape covers, and puts thin walls along a line. A point has no extent and blocks nothing. */
  obstruct(shape: SheetShape): void {
    if (shape.kind === "point") return;
    if (shape.kind !== "polyline") {
      this.fill(shape, this.block);
      return;
    }
    const [east, south, west, north] = this.walls;
    const metres = shape.points.map((pixel) => pixelToMetres(this.projection, pixel));
    traceWalls(metres, this.bounds, this.work, (x, y, side) => {
      this.paintCell(x, y, side === "west" ? west : north);
      if (side === "west") this.paintCell(x - 1, y, east);
      else this.paintCell(x, y - 1, south);
    });
  }

  /** Whether all of the map that exists is plain open ground. */
  get untouched(): boolean {
    return this.palette.length === GROUND_INDEX + 1;
  }

  toTerrain(): Terrain {
    return paletteTerrain(this.bounds, this.cells, this.palette);
  }

  private firstCellOf(column: number, row: number): Point {
    const centre = tileToMetres(this.projection, column, row);
    const half = this.projection.cellsPerTile / 2;
    return { x: Math.round(centre.x - half), y: Math.round(centre.y - half) };
  }

  private paintTiles(area: Box, brush: Brush): void {
    const { orientation, cellsPerTile: size } = this.projection;
    const [{ x: left, y: top }, , { x: right, y: bottom }] = cornersOf(area);
    if (orientation === "orthogonal" || orientation === "isometric" || orientation === "oblique") {
      for (let y = top * size; y < bottom * size; y++) this.paintSpan(y, left * size, right * size, brush);
      return;
    }
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) this.paintTile(column, row, brush);
    }
  }

  private paintHexagon(column: number, row: number, brush: Brush): void {
    const centre = tileToMetres(this.projection, column, row);
    const reach = this.projection.cellsPerTile * HEX_REACH;
    for (let y = firstCellFrom(centre.y - reach); y + 0.5 < centre.y + reach; y++) {
      for (let x = firstCellFrom(centre.x - reach); x + 0.5 < centre.x + reach; x++) {
        const owner = metresToTile(this.projection, { x: x + 0.5, y: y + 0.5 });
        if (owner.column === column && owner.row === row) this.paintCell(x, y, brush);
      }
    }
  }

  private paintCell(x: number, y: number, brush: Brush): void {
    this.paintSpan(y, x, x + 1, brush);
  }

  private paintSpan(y: number, left: number, right: number, brush: Brush): void {
    const { bounds, cells } = this;
    if (y < bounds.y || y >= bounds.y + bounds.height) return;
    const rowStart = (y - bounds.y) * bounds.width;
    const start = rowStart + Math.max(0, left - bounds.x);
    const end = rowStart + Math.min(bounds.width, right - bounds.x);
    if (!(end > start)) return;
    this.work.spend(end - start);
    let before = -1;
    let after = -1;
    for (let i = start; i < end; i++) {
      if (cells[i] !== before) {
        before = cells[i];
        after = brush(before);
      }
      cells[i] = after;
    }
  }

  private indexOf(floor: Floor): number {
    const key = JSON.stringify(floor);
    let index = this.indexes.get(key);
    if (index === undefined) {
      index = this.palette.push(floor) - 1;
      if (index >= MAX_PALETTE) throw tooLarge("The map has too many different cells", index + 1, MAX_PALETTE);
      this.indexes.set(key, index);
    }
    return index;
  }
}
