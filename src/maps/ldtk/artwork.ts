// What LDtk shows of a level.
import type { Box } from "../../base/point.ts";
import { readColour } from "../art/images.ts";
import type { Fields } from "../input/fields.ts";
import { resolvePath } from "../input/map-files.ts";
import { wordsOf } from "../input/names.ts";
import type { Pixel } from "../projection.ts";
import { shiftBy } from "../sheet/shapes.ts";
import type { Figure, Pen } from "../sheet/sheet.ts";
import type { Definitions } from "./definitions.ts";
import { boxOf, readPair } from "./entities.ts";

const [FLIP_X, FLIP_Y] = [1, 2];

function plainBox(colour: string, width: number, height: number, opacity: number): Figure | undefined {
  const fill = readColour(colour)?.colour;
  return fill ? { fill, source: { x: 0, y: 0, width, height }, transform: [1, 0, 0, 1, 0, 0], opacity } : undefined;
}

function drawBackground(level: Fields, file: string, pen: Pen): void {
  const origin = { x: 0, y: 0 };
  const colour = plainBox(level.text("__bgColor", ""), level.size("pxWid"), level.size("pxHei"), 1);
  if (colour) pen(colour, origin);
  if (!level.text("bgRelPath", "") || !level.has("__bgPos")) return;
  const position = level.child("__bgPos");
  const [x, y, width, height] = position.array("cropRect").map(Number);
  const scale = readPair(position, "scale");
  const fill = { path: resolvePath(file, level.text("bgRelPath")) };
  const transform: Figure["transform"] = [scale.x, 0, 0, scale.y, 0, 0];
  pen({ fill, source: { x, y, width, height }, transform, opacity: 1 }, readPair(position, "topLeftPx"));
}

function drawTiles(layer: Fields, tiles: Fields[], path: string, size: number, pen: Pen): void {
  for (const tile of tiles) {
    const flips = tile.integer("f", 0);
    const [across, down] = [flips & FLIP_X ? -1 : 1, flips & FLIP_Y ? -1 : 1];
    const figure: Figure = {
      fill: { path },
      source: { ...readPair(tile, "src"), width: size, height: size },
      transform: [across, 0, 0, down, across < 0 ? size : 0, down < 0 ? size : 0],
      opacity: layer.number("__opacity", 1) * tile.number("a", 1),
    };
    pen(figure, readPair(tile, "px"));
  }
}

/** An IntGrid without tiles is shown in its values' colours. */
function drawValues(layer: Fields, definitions: Definitions, pen: Pen): void {
  const [size, columns] = [layer.size("__gridSize"), layer.size("__cWid")];
  const opacity = layer.number("__opacity", 1);
  const figures = new Map<unknown, Figure | undefined>(
    definitions.valuesOf(layer).known.map(({ id, colour = "" }) => [id, plainBox(colour, size, size, opacity)]),
  );
  for (const [cell, value] of layer.array("intGridCsv").entries()) {
    const figure = figures.get(value);
    if (figure) pen(figure, { x: (cell % columns) * size, y: Math.floor(cell / columns) * size });
  }
}

/** A tile is fitted inside its entity's box. The player is left out, who is there in person. */
function drawEntities(layer: Fields, file: string, definitions: Definitions, pen: Pen): void {
  for (const entity of layer.list("entityInstances")) {
    const tile = entity.child("__tile");
    const image = definitions.imageOf(tile.integer("tilesetUid", -1));
    if (!image || !tile.has("w") || wordsOf(entity.text("__identifier")).includes("player")) continue;
    const source: Box = { x: tile.number("x"), y: tile.number("y"), width: tile.size("w"), height: tile.size("h") };
    const box = boxOf(entity, layer.size("__gridSize"));
    const scale = Math.min(box.width / source.width, box.height / source.height);
    const at: Pixel = {
      x: box.x + (box.width - scale * source.width) / 2,
      y: box.y + (box.height - scale * source.height) / 2,
    };
    pen(
      { fill: { path: resolvePath(file, image.path) }, source, transform: [scale, 0, 0, scale, 0, 0], opacity: 1 },
      at,
    );
  }
}

/** `file` is the project's, to which the paths of images are relative. */
export function drawLevel(level: Fields, file: string, definitions: Definitions, pen: Pen): void {
  drawBackground(level, file, pen);
  for (const layer of level.list("layerInstances").reverse()) {
    if (layer.has("visible") && !layer.flag("visible")) continue;
    const shift = shiftBy({ x: layer.number("__pxTotalOffsetX", 0), y: layer.number("__pxTotalOffsetY", 0) });
    const shifted: Pen = (figure, at) => pen(figure, shift(at));
    const tiles = [...layer.list("autoLayerTiles"), ...layer.list("gridTiles")];
    const image = definitions.imageOf(layer.integer("__tilesetDefUid", -1));
    const path = layer.text("__tilesetRelPath", "") || image?.path;
    if (tiles.length > 0 && path) {
      drawTiles(layer, tiles, resolvePath(file, path), image?.tileSize || layer.size("__gridSize"), shifted);
    } else drawValues(layer, definitions, shifted);
    drawEntities(layer, file, definitions, shifted);
  }
}
