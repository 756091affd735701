import type { Box } from "../../base/point.ts";
import type { Fields } from "../input/fields.ts";
import type { MapFiles } from "../input/map-files.ts";
import { requireMapSize } from "../limits.ts";
import type { Layer, Sheet } from "../sheet/sheet.ts";
import type { Definitions } from "./definitions.ts";
import { readEntities, readFieldValues, readPair } from "./entities.ts";

export interface LevelContext {
  file: string;
  files: MapFiles;
  definitions: Definitions;
  /** Pixels. Layers on another grid are sampled onto this one. */
  tileSize: number;
}

const LARGEST_VALUE = 2 ** 31;

/** Each value plus one, so that the background of 0 is a tile too. */
function readIntGrid(layer: Fields, values: Uint32Array): void {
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
    return;
  }
  const list = layer.array("intGridCsv");
  if (list.length !== values.length) throw layer.wrong("intGridCsv", `a list of ${values.length} values`);
  for (let i = 0; i < list.length; i++) store(i, list[i], "intGridCsv");
}

/** Each id plus one. Of tiles stacked on one cell, the top one counts. */
function readTiles(layer: Fields, values: Uint32Array): void {
  const [columns, gridSize] = [layer.size("__cWid"), layer.size("__gridSize")];
  for (const tile of [...layer.list("autoLayerTiles"), ...layer.list("gridTiles")]) {
    const { x, y } = readPair(tile, "px");
    const [column, row] = [Math.round(x / gridSize), Math.round(y / gridSize)];
    if (column >= 0 && column < columns) values[row * columns + column] = tile.integer("t", 0) + 1;
  }
}

function readValues(layer: Fields, area: Box, { files, tileSize }: LevelContext): Uint32Array {
  const [columns, rows, gridSize] = [layer.size("__cWid"), layer.size("__cHei"), layer.size("__gridSize")];
  requireMapSize(columns, rows);
  files.unpacked.spend(4 * Math.max(columns * rows, area.width * area.height));
  const values = new Uint32Array(columns * rows);
  if (layer.text("__type") === "IntGrid") readIntGrid(layer, values);
  else readTiles(layer, values);
  if (gridSize === tileSize && columns === area.width && rows === area.height) return values;
  const sampled = new Uint32Array(area.width * area.height);
  const ownCell = (tile: number): number => Math.floor(((tile + 0.5) * tileSize) / gridSize);
  for (let y = 0; y < area.height && ownCell(y) < rows; y++) {
    for (let x = 0; x < area.width && ownCell(x) < columns; x++) {
      sampled[y * area.width + x] = values[ownCell(y) * columns + ownCell(x)];
    }
  }
  return sampled;
}

function readLayer(layer: Fields, area: Box, context: LevelContext): Layer {
  const { definitions } = context;
  const base = { name: layer.text("__identifier"), groups: [], properties: {} };
  const offset = { x: layer.number("__pxTotalOffsetX", 0), y: layer.number("__pxTotalOffsetY", 0) };
  const type = layer.choice("__type", ["IntGrid", "Entities", "Tiles", "AutoLayer"], "Tiles");
  if (type === "Entities") return { ...base, kind: "objects", objects: readEntities(layer, offset, definitions) };
  const table = type === "IntGrid" ? definitions.valuesOf(layer) : definitions.tilesOf(layer);
  return {
    ...base,
    kind: type === "IntGrid" ? "intGrid" : "tiles",
    offset,
    patches: [{ ...area, values: readValues(layer, area, context) }],
    stampOf: (value) => ({ tile: table.tile(value - 1) }),
    known: table.known,
  };
}

export function readLevel(level: Fields, context: LevelContext): Sheet {
  const { tileSize, file } = context;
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
    layers: layers.map((layer) => readLayer(layer, area, context)),
    properties: readFieldValues(level),
    notes: [],
  };
}
