import type { Box } from "../../base/point.ts";
import type { Fields } from "../input/fields.ts";
import type { MapFiles } from "../input/map-files.ts";
import { requireMapSize, tooLarge } from "../limits.ts";
import type { Layer, Patch, Sheet, TileLayer } from "../sheet/sheet.ts";
import { drawLevel } from "./artwork.ts";
import type { Definitions, TileTable } from "./definitions.ts";
import { readEntities, readFieldValues, readPair } from "./entities.ts";

export interface LevelContext {
  file: string;
  files: MapFiles;
  definitions: Definitions;
  /** Pixels. Layers on another grid are sampled onto this one. */
  tileSize: number;
}

const LARGEST_VALUE = 2 ** 31;
/** Tiles over the first on one cell of one layer. */
const MAX_STACK = 255;

/** Each value plus one, so that the background of 0 is a tile too. */
function readIntGrid(layer: Fields, values: Uint32Array): Uint32Array {
  const store = (index: number, value: unknown, key: string): void => {
    if (!Number.isInteger(value) || (value as number) < 0 || (value as number) > LARGEST_VALUE) {
      throw layer.wrong(key, "a list of whole numbers from 0 up");
    }
    values[index] = (value as number) + 1;
  };
  if (!layer.has("intGridCsv")) {
    // Before LDtk 0.8, only painted cells were listed, with values from 0.
    values.fill(1);
    for (const cell of layer.list("intGrid")) store(cell.integer("coordId"), cell.integer("v") + 1, "intGrid");
    return values;
  }
  const list = layer.array("intGridCsv");
  if (list.length !== values.length) throw layer.wrong("intGridCsv", `a list of ${values.length} values`);
  for (let i = 0; i < list.length; i++) store(i, list[i], "intGridCsv");
  return values;
}

/** Each id plus one. Tiles stacked on one cell go to one grid after another, since any of them may be the wall. */
function readTiles(layer: Fields, newGrid: () => Uint32Array): Uint32Array[] {
  const [columns, rows, gridSize] = [layer.size("__cWid"), layer.size("__cHei"), layer.size("__gridSize")];
  const grids = [newGrid()];
  const depths = new Map<number, number>();
  for (const tile of [...layer.list("autoLayerTiles"), ...layer.list("gridTiles")]) {
    const { x, y } = readPair(tile, "px");
    const [column, row] = [Math.round(x / gridSize), Math.round(y / gridSize)];
    if (column < 0 || column >= columns || row < 0 || row >= rows) continue;
    const cell = row * columns + column;
    const depth = grids[0][cell] === 0 ? 0 : (depths.get(cell) ?? 0) + 1;
    if (depth > 0) depths.set(cell, depth);
    if (depth > MAX_STACK) throw tooLarge(`${layer.where} has too many tiles on one cell`, depth, MAX_STACK);
    grids[depth] ??= newGrid();
    grids[depth][cell] = tile.integer("t", 0) + 1;
  }
  return grids;
}

function readPatches(layer: Fields, kind: TileLayer["kind"], area: Box, { files, tileSize }: LevelContext): Patch[] {
  const [columns, rows, gridSize] = [layer.size("__cWid"), layer.size("__cHei"), layer.size("__gridSize")];
  requireMapSize(columns, rows);
  const newGrid = (): Uint32Array => {
    files.unpacked.spend(4 * Math.max(columns * rows, area.width * area.height));
    return new Uint32Array(columns * rows);
  };
  const sample = (values: Uint32Array): Uint32Array => {
    if (gridSize === tileSize && columns === area.width && rows === area.height) return values;
    const sampled = new Uint32Array(area.width * area.height);
    const ownCell = (tile: number): number => Math.floor(((tile + 0.5) * tileSize) / gridSize);
    for (let y = 0; y < area.height && ownCell(y) < rows; y++) {
      for (let x = 0; x < area.width && ownCell(x) < columns; x++) {
        sampled[y * area.width + x] = values[ownCell(y) * columns + ownCell(x)];
      }
    }
    return sampled;
  };
  const grids = kind === "intGrid" ? [readIntGrid(layer, newGrid())] : readTiles(layer, newGrid);
  return grids.map((values) => ({ ...area, values: sample(values) }));
}

function readLayers(layer: Fields, area: Box, context: LevelContext): Layer[] {
  const { definitions } = context;
  const base = { name: layer.text("__identifier"), groups: [], properties: {} };
  const offset = { x: layer.number("__pxTotalOffsetX", 0), y: layer.number("__pxTotalOffsetY", 0) };
  const type = layer.choice("__type", ["IntGrid", "Entities", "Tiles", "AutoLayer"], "Tiles");
  if (type === "Entities") return [{ ...base, kind: "objects", objects: readEntities(layer, offset, definitions) }];
  const read = (kind: TileLayer["kind"], table: TileTable): TileLayer => ({
    ...base,
    kind,
    offset,
    patches: readPatches(layer, kind, area, context),
    stampOf: (value) => ({ tile: table.tile(value - 1) }),
    known: table.known,
  });
  const tiles = definitions.tilesOf(layer);
  if (type !== "IntGrid") return [read("tiles", tiles)];
  // The tiles that an IntGrid's rules draw are mere art, unless some have tags or data.
  const hasMeaning = tiles.known.length > 0 && layer.array("autoLayerTiles").length > 0;
  const drawn = hasMeaning ? [{ ...read("tiles", tiles), name: `${base.name} tiles` }] : [];
  return [read("intGrid", definitions.valuesOf(layer)), ...drawn];
}

export function readLevel(level: Fields, context: LevelContext): Sheet {
  const { tileSize, file, files, definitions } = context;
  const [width, height] = ["pxWid", "pxHei"].map((key) => Math.ceil(level.size(key) / tileSize));
  requireMapSize(width, height);
  const area = { x: 0, y: 0, width, height };
  // LDtk lists the top layer first.
  const layers = level.list("layerInstances").reverse();
  return {
    format: "ldtk",
    file,
    layout: { orientation: "orthogonal", tileWidth: tileSize, tileHeight: tileSize },
    areas: [area],
    layers: layers.flatMap((layer) => readLayers(layer, area, context)),
    properties: readFieldValues(level),
    notes: [],
    artwork: { files, draw: (pen) => drawLevel(level, file, definitions, pen) },
  };
}
