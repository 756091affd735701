import { invalid } from "../../base/validation.ts";
import { MAX_TILE_COORDINATE, tooLarge } from "../limits.ts";
import type { Collision, CollisionCallback, LoadOptions } from "../load-options.ts";
import { type Convention, type LoadedMap, loadedMap } from "../loaded-map.ts";
import { MapOptionError, type SpellOptions } from "../map-error.ts";
import type { MapProjection } from "../projection.ts";
import { Canvas } from "./canvas.ts";
import { paintLegend, paintProperties } from "./cell-properties.ts";
import { describeRules, detect, findCandidates, listCandidates, SheetCensus } from "./conventions.ts";
import { toRoads } from "./drawn-roads.ts";
import { paintedStarts, toMapObjects } from "./map-objects.ts";
import { lavaRules, paintNamedGround } from "./named-ground.ts";
import { PRESET_PROPERTIES, paintPreset } from "./presets.ts";
import { paintSelection, select } from "./rules.ts";
import { cornersOf } from "./shapes.ts";
import { forEachTile, type Sheet, type SheetObject, type SheetTile, type TileLayer, tileLayersOf } from "./sheet.ts";
import { sheetArt } from "./sheet-art.ts";

const CELLS_PER_HEXAGON = 4;
/** With fewer, the cells of neighbouring hexagons may touch only at a corner. */
const FEWEST_CELLS_PER_HEXAGON = 3;

function projectionOf({ layout, areas }: Sheet, cellsPerTile: number | undefined): MapProjection {
  const distant = areas
    .flatMap(cornersOf)
    .flatMap(({ x, y }) => [x, y])
    .find((coordinate) => Math.abs(coordinate) > MAX_TILE_COORDINATE);
  if (distant) throw tooLarge("The map lies too many tiles from its origin", Math.abs(distant), MAX_TILE_COORDINATE);
  if (layout.orientation !== "hexagonal") return { ...layout, cellsPerTile: cellsPerTile ?? 1 };
  if (cellsPerTile === undefined || cellsPerTile >= FEWEST_CELLS_PER_HEXAGON) {
    return { ...layout, cellsPerTile: cellsPerTile ?? CELLS_PER_HEXAGON };
  }
  const fewest = { cellsPerTile: FEWEST_CELLS_PER_HEXAGON };
  throw new MapOptionError("invalid-argument", (spell) => `A hexagonal map needs ${spell(fewest)} or more.`);
}

function matchesNothing(survey: SheetCensus, option: LoadOptions, lack: string): MapOptionError {
  const likely = findCandidates(survey).filter((candidate) => candidate.likely);
  return new MapOptionError("no-match", (spell) => {
    const others = likely.length > 0 ? ` These would match:${listCandidates(likely, spell)}` : "";
    return `${spell(option)} matches nothing in ${survey.sheet.file}: ${lack}.${others}`;
  });
}

function paintCallback(canvas: Canvas, sheet: Sheet, callback: CollisionCallback): void {
  for (const layer of tileLayersOf(sheet)) {
    const { name, properties: layerProperties, offset } = layer;
    forEachTile(layer, ({ tile: { tileset, id, type, properties } }) => (column, row) => {
      const answer = callback({ column, row, layer: name, layerProperties, tileset, id, type, properties });
      if (answer instanceof Promise) throw invalid("collision()", "true, false or a cell, at once", "a promise");
      if (answer)
        canvas.paintTile(column, row, answer === true ? canvas.block : canvas.brush(answer, "collision()"), offset);
    });
  }
}

/** Returns the objects that block. */
function paintCollision(canvas: Canvas, survey: SheetCensus, collision: Collision, notes: string[]): SheetObject[] {
  const { sheet } = survey;
  if (typeof collision === "function") paintCallback(canvas, sheet, collision);
  else if (typeof collision === "object") {
    return [collision].flat().flatMap((rule) => {
      const selection = select(sheet, rule);
      if (!survey.sizeOf([selection])) {
        if (!selection.named) throw matchesNothing(survey, { collision: rule }, selection.lack);
        notes.push(`Nothing is drawn for ${describeRules([rule])}.`);
      }
      paintSelection(canvas, selection);
      return selection.objects;
    });
  } else if (collision !== "none") {
    const property = PRESET_PROPERTIES[collision];
    if (!survey.knowsProperty(property)) {
      throw matchesNothing(survey, { collision }, `no tileset has the property "${property}"`);
    }
    paintPreset(canvas, sheet, collision);
  }
  return [];
}

function describeCollision(collision: Collision): string {
  if (typeof collision === "function") return "the caller's function";
  if (typeof collision === "object") return describeRules([collision].flat());
  return collision === "none" ? "nothing blocks" : `the ${collision} preset`;
}

function chooseConvention(survey: SheetCensus, { collision, legend = {} }: LoadOptions): Convention {
  if (collision !== undefined) return { collision, detected: false, description: describeCollision(collision) };
  const { standard } = survey.sheet;
  if (standard?.unexplained) throw standard.unexplained;
  if (standard) return { detected: true, description: standard.description };
  if (Object.values(legend).some(({ blocked }) => blocked)) return { detected: false, description: "the legend" };
  const found = detect(survey);
  const lava = lavaRules(survey.sheet, legend).filter((rule) => survey.sizeOf([select(survey.sheet, rule)]));
  if (lava.length === 0 || typeof found.collision === "string") {
    return { collision: found.collision, detected: true, description: found.description };
  }
  const description = `${found.description} and ${describeRules(lava)}`;
  return { collision: [found.collision, lava].flat(), detected: true, description };
}

function blockingTest(sheet: Sheet, collision: Collision | undefined): (layer: TileLayer, tile: SheetTile) => boolean {
  // A function decides for itself about every value.
  if (typeof collision !== "object") return () => typeof collision === "function";
  const selections = [collision].flat().map((rule) => select(sheet, rule));
  return (layer, tile) => selections.some(({ layers, takes }) => layers.includes(layer) && takes(tile));
}

export function buildSheet(sheet: Sheet, options: LoadOptions, spell: SpellOptions): LoadedMap {
  const { legend } = options;
  const projection = projectionOf(sheet, options.cellsPerTile);
  const canvas = new Canvas(projection, sheet.areas);
  const survey = new SheetCensus(sheet);
  const convention = chooseConvention(survey, options);
  const notes = [...sheet.notes, ...paintProperties(canvas, sheet, options.properties)];
  if (sheet.standard && !convention.collision) {
    const standard = Object.entries(sheet.standard.legend).filter(([symbol]) => !Object.hasOwn(legend ?? {}, symbol));
    paintLegend(canvas, sheet, Object.fromEntries(standard));
  }
  if (sheet.format === "ldtk" && options.properties !== false) {
    notes.push(...paintNamedGround(canvas, sheet, legend ?? {}, blockingTest(sheet, convention.collision), spell));
  }
  if (legend && !paintLegend(canvas, sheet, legend)) {
    throw matchesNothing(survey, { legend }, "no tile has such a class or value");
  }
  const obstacles = paintCollision(canvas, survey, convention.collision ?? "none", notes);
  if (canvas.untouched && convention.collision !== "none") notes.push("The whole map is open ground.");
  const objects = [...toMapObjects(sheet, projection, new Set(obstacles)), ...paintedStarts(sheet, projection)];
  return loadedMap({
    format: sheet.format,
    terrain: canvas.toTerrain(),
    roads: toRoads(objects, projection.cellsPerTile / 2),
    tiles: canvas.tiles,
    projection,
    convention,
    levels: sheet.levels ?? [],
    properties: sheet.properties,
    objects,
    art: sheet.artwork && sheetArt(sheet.artwork, canvas),
    notes,
  });
}
