// The conventions of two engines, in which a tile's fate depends on all the layers together.
import { contains } from "../../base/point.ts";
import type { Side } from "../../terrain/cell.ts";
import { findProperty, isTrue } from "../input/names.ts";
import type { Properties } from "../load-options.ts";
import type { Canvas } from "./canvas.ts";
import { forEachTile, type Sheet, type SheetTile, type TileLayer, tileLayersOf } from "./sheet.ts";

export type EnginePreset = "grid-engine" | "rpgjs";

/** The properties that show that a map was made for each engine. */
export const PRESET_PROPERTIES: Record<EnginePreset, string> = { "grid-engine": "ge_collide*", rpgjs: "collision" };

const GRID_ENGINE_EDGES: [string, Side][] = [
  ["ge_collide_right", "east"],
  ["ge_collide_down", "south"],
  ["ge_collide_left", "west"],
  ["ge_collide_up", "north"],
];

/** Blocks every tile of the map but those that the last verdict on them opens. */
function blockUnlessOpened(
  canvas: Canvas,
  sheet: Sheet,
  opens: (tile: SheetTile, layer: TileLayer) => boolean | undefined,
): void {
  const { x, y, width, height } = canvas.tiles;
  const open = new Uint8Array(width * height);
  for (const layer of tileLayersOf(sheet)) {
    forEachTile(layer, ({ tile }) => {
      const verdict = opens(tile, layer);
      if (verdict === undefined) return undefined;
      return (column, row) => {
        if (contains(canvas.tiles, column, row)) open[(row - y) * width + column - x] = Number(verdict);
      };
    });
  }
  for (let i = 0; i < open.length; i++) {
    if (!open[i]) canvas.paintTile(x + (i % width), y + Math.floor(i / width), canvas.block);
  }
}

/** Grid Engine looks only at the tile being entered, so its edges are one-way. */
function paintGridEngine(canvas: Canvas, sheet: Sheet): void {
  blockUnlessOpened(canvas, sheet, () => true);
  for (const layer of tileLayersOf(sheet)) {
    forEachTile(layer, ({ tile }) => {
      const holds = (name: string): boolean => isTrue(findProperty(tile.properties, name));
      const oneWay = GRID_ENGINE_EDGES.filter(([name]) => holds(name)).map(([, side]) => side);
      if (holds("ge_collide")) {
        return (column, row) => canvas.paintTile(column, row, canvas.block);
      }
      return oneWay.length > 0 ? (column, row) => canvas.closeEdges(column, row, oneWay) : undefined;
    });
  }
}

function paintRpgJs(canvas: Canvas, sheet: Sheet): void {
  const levelOf = (properties: Properties): number => Number(findProperty(properties, "z") ?? 0) || 0;
  blockUnlessOpened(canvas, sheet, (tile, layer) =>
    levelOf(tile.properties) + levelOf(layer.properties) === 0
      ? !isTrue(findProperty(tile.properties, "collision"))
      : undefined,
  );
}

export function paintPreset(canvas: Canvas, sheet: Sheet, preset: EnginePreset): void {
  if (preset === "grid-engine") paintGridEngine(canvas, sheet);
  else paintRpgJs(canvas, sheet);
}
