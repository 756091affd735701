import { show } from "../../base/errors.ts";
import { nameMatcher, propertyTest } from "../input/names.ts";
import type { CollisionRule } from "../load-options.ts";
import type { Canvas } from "./canvas.ts";
import { baseOf, blockTilesUnder, centreOfTile, imageBox, isLargerThanTile } from "./footprint.ts";
import { boxRound, mapShape, placeImage, shiftBy } from "./shapes.ts";
import {
  forEachTile,
  type Layer,
  objectLayersOf,
  pathOf,
  type Sheet,
  type SheetObject,
  type SheetShape,
  type SheetTile,
  type TileLayer,
  tileLayersOf,
} from "./sheet.ts";

/** What a rule picks out of a sheet. */
export interface Selection {
  layers: TileLayer[];
  /** Which tiles of those layers. */
  takes(tile: SheetTile): boolean;
  objects: SheetObject[];
  /** Whether tiles block by their collision shapes rather than whole. */
  exact?: boolean;
  /** Whether the rule names something that exists, so that finding it empty is no mistake. */
  named?: boolean;
  /** What to say if nothing was picked. */
  lack: string;
}

/** By their own names or paths, or failing that by the names of their groups. */
function layersNamed<Kind extends Layer>(layers: Kind[], pattern: string): Kind[] {
  const matches = nameMatcher(pattern);
  const own = layers.filter((layer) => matches(layer.name) || (pattern.includes("/") && matches(pathOf(layer))));
  return own.length > 0 ? own : layers.filter((layer) => layer.groups.some(matches));
}

function objectsOn(layers: Layer[]): SheetObject[] {
  return layers.flatMap((layer) => (layer.kind === "objects" ? layer.objects : []));
}

function noneNamed(what: string, pattern: string, names: string[]): string {
  const others = [...new Set(names)].filter(Boolean).slice(0, 30).map(show).join(", ");
  return `no ${what} is called ${show(pattern)}. ${others ? `The map has ${others}` : "The map has none"}`;
}

function selectByLayer(layers: TileLayer[], what: string, pattern: string, ids: number[] | undefined): Selection {
  const chosen = layersNamed(layers, pattern);
  const wanted = ids && new Set(ids);
  // A grid's 0 is its background, and its letters have no number.
  const takes = (tile: SheetTile): boolean => (wanted ? wanted.has(tile.id) : tile.tileset !== "" || Boolean(tile.id));
  const mayBeEmpty = ({ kind, known }: TileLayer): boolean =>
    ids ? kind === "intGrid" && known.some(takes) : !known.some(({ id }) => Number.isNaN(id));
  const absent = ids ? `none of ${ids.join(", ")} lies on that layer` : "it holds letters, which a legend explains";
  const lack = chosen.length > 0 ? absent : noneNamed(what, pattern, layers.map(pathOf));
  return { layers: chosen, takes, objects: [], named: chosen.some(mayBeEmpty), lack };
}

function selectByTileProperty(sheet: Sheet, property: string, patterns: string[] | undefined): Selection {
  const holds = propertyTest(property);
  const unknown = patterns?.find((pattern) => layersNamed(sheet.layers, pattern).length === 0);
  if (unknown !== undefined) return onlyObjects([], noneNamed("layer", unknown, sheet.layers.map(pathOf)));
  const layers = patterns ? [...new Set(patterns.flatMap((name) => layersNamed(sheet.layers, name)))] : sheet.layers;
  return {
    layers: layers.filter((layer) => layer.kind !== "objects"),
    takes: (tile) => holds(tile.properties),
    objects: objectsOn(layers).filter((object) => object.tile && holds(object.properties)),
    lack: `the property ${show(property)} is true for no tile ${patterns ? "on those layers" : "on the map"}`,
  };
}

function onlyObjects(objects: SheetObject[], lack: string): Selection {
  return { layers: [], takes: () => false, objects, lack };
}

export function select(sheet: Sheet, rule: CollisionRule): Selection {
  const tileLayers = tileLayersOf(sheet);
  const objectLayers = objectLayersOf(sheet);
  if ("layer" in rule) return selectByLayer(tileLayers, "tile layer", rule.layer, rule.tileIds);
  if ("intGrid" in rule) {
    const grids = tileLayers.filter((layer) => layer.kind === "intGrid");
    return selectByLayer(grids, "IntGrid layer", rule.intGrid, rule.values);
  }
  if ("tileProperty" in rule) return selectByTileProperty(sheet, rule.tileProperty, rule.layers);
  if ("layerProperty" in rule) {
    const holds = propertyTest(rule.layerProperty);
    const layers = tileLayers.filter((layer) => holds(layer.properties));
    const holders = objectLayers.filter((layer) => holds(layer.properties));
    const lack = `the property ${show(rule.layerProperty)} is true for no layer`;
    return { layers, takes: () => true, objects: objectsOn(holders), named: layers.length + holders.length > 0, lack };
  }
  if ("tileShapes" in rule) {
    const takes = (tile: SheetTile): boolean => tile.shapes.length > 0;
    const objects = objectsOn(objectLayers).filter((object) => object.tile && takes(object.tile));
    const exact = rule.tileShapes === "exact";
    return { layers: tileLayers, takes, objects, exact, lack: "no tile on the map has collision shapes" };
  }
  if ("objectLayer" in rule) {
    const layers = layersNamed(objectLayers, rule.objectLayer);
    const lack = noneNamed("object layer", rule.objectLayer, objectLayers.map(pathOf));
    return { ...onlyObjects(objectsOn(layers), lack), named: layers.length > 0 };
  }
  const matches = nameMatcher(rule.objectType);
  const objects = objectsOn(objectLayers);
  const types = objects.map(({ type }) => type);
  return onlyObjects(
    objects.filter(({ type }) => matches(type)),
    noneNamed("class of object", rule.objectType, types),
  );
}

function paintLayer(canvas: Canvas, layer: TileLayer, { takes, exact }: Selection): void {
  const { projection } = canvas;
  const offset = projection.orientation === "orthogonal" ? layer.offset : { x: 0, y: 0 };
  forEachTile(layer, (stamp) => {
    if (!takes(stamp.tile)) return undefined;
    const box = imageBox(projection, stamp);
    if (!exact && !isLargerThanTile(projection, box)) {
      return (column, row) => canvas.paintTile(column, row, canvas.block, layer.offset);
    }
    const own = stamp.tile.shapes.map((shape) => mapShape(shape, placeImage(stamp, box)));
    const shapes: SheetShape[] = own.length > 0 ? own : [{ kind: "polygon", points: baseOf(projection, box) }];
    return (column, row) => {
      const toTile = shiftBy(shiftBy(offset)(centreOfTile(projection, column, row)));
      for (const shape of shapes) {
        if (exact) canvas.obstruct(mapShape(shape, toTile));
        else blockTilesUnder(canvas, mapShape(shape, toTile));
      }
    };
  });
}

export function paintSelection(canvas: Canvas, selection: Selection): void {
  for (const layer of selection.layers) paintLayer(canvas, layer, selection);
  for (const { shape, tileShapes = [] } of selection.objects) {
    if (selection.exact) for (const own of tileShapes) canvas.obstruct(own);
    else if (tileShapes.length > 0 && isLargerThanTile(canvas.projection, boxRound(shape.points))) {
      for (const own of tileShapes) blockTilesUnder(canvas, own);
    } else canvas.obstruct(shape);
  }
}
