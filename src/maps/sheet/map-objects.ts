import type { Point } from "../../base/point.ts";
import { wordsOf } from "../input/names.ts";
import type { MapObject, ObjectRole } from "../loaded-map.ts";
import { type MapProjection, type Pixel, pixelToMetres, tileToMetres } from "../projection.ts";
import { boxRound, outlineOf } from "./shapes.ts";
import { forEachTile, type ObjectLayer, objectLayersOf, type Sheet, type SheetObject, tileLayersOf } from "./sheet.ts";

export const PLACE_WORDS: [ObjectRole, RegExp][] = [
  ["spawn", /^(spawns|spawner|player|(player)?(spawn|start)(points?|pos|position)?)$/],
  ["portal", /^(portals?|warps?|teleports?|teleporters?|exits?)$/],
];
const LINE_WORDS: [ObjectRole, RegExp][] = [
  ["patrol", /^(patrols?)$/],
  ["road", /^(roads?|bridges?|gates?)$/],
  ["patrol", /^(paths?|routes?)$/],
];
const HERO = /^(hero|avatar)$/;
const ENTRANCE = /^((main )?entrance|entry( ?point)?)$/;
const MOST_START_TILES = 1000;
const LOOP_WORDS = [LINE_WORDS[0], ...PLACE_WORDS];

/** Its class counts before its name, and its name before its layer's. */
export function roleOf({ type, name, shape, marker }: SheetObject, layer: ObjectLayer): ObjectRole {
  const table = shape.kind === "polyline" ? LINE_WORDS : shape.kind === "point" ? PLACE_WORDS : LOOP_WORDS;
  for (const label of [type, name, layer.name]) {
    const words = wordsOf(label);
    const match = table.find(([, pattern]) => words.some((word) => pattern.test(word)));
    if (match) return match[0];
  }
  if (shape.kind === "polyline") return "other";
  // These words are too common to count within a name, as in "Cave entrance", and an entrance may be a door or a trigger.
  const isSpot = marker || shape.kind === "point";
  const isCalled = (pattern: RegExp): boolean => [type, name].some((label) => pattern.test(wordsOf(label).join(" ")));
  const isDoor = [type, layer.name].flatMap(wordsOf).some((word) => word.startsWith("door"));
  if (isCalled(HERO) || (isSpot && !isDoor && isCalled(ENTRANCE))) return "spawn";
  return isSpot ? "other" : "area";
}

/** Takes off the last digits that rotation and projection leave. */
function tidy(metres: number): number {
  return Math.round(metres * 1e6) / 1e6 + 0;
}

/** `obstacles` are the objects that a collision rule took. */
export function toMapObjects(sheet: Sheet, projection: MapProjection, obstacles: Set<SheetObject>): MapObject[] {
  const toMetres = (pixels: Pixel[]): Point[] =>
    pixels.map((pixel) => pixelToMetres(projection, pixel)).map(({ x, y }) => ({ x: tidy(x), y: tidy(y) }));
  return objectLayersOf(sheet).flatMap((layer) =>
    layer.objects.map((object) => {
      const { id, name, type, properties, shape, places = [] } = object;
      const points = toMetres(outlineOf(shape));
      const converted = places.map(({ name, pixels, isList }) => [
        name,
        isList ? toMetres(pixels) : toMetres(pixels)[0],
      ]);
      const box = boxRound(shape.kind === "polyline" ? [points[0]] : points);
      return {
        id,
        name,
        type,
        layer: layer.name,
        role: obstacles.has(object) ? "obstacle" : roleOf(object, layer),
        shape: shape.kind === "ellipse" ? "polygon" : shape.kind,
        x: tidy(box.x + box.width / 2),
        y: tidy(box.y + box.height / 2),
        points,
        properties: { ...properties, ...Object.fromEntries(converted) },
        ...(layer.level !== undefined && { level: layer.level }),
      };
    }),
  );
}

/** Some engines, WorkAdventure among them, mark the start with tiles on a layer of that name. The middle one stands for them. */
export function paintedStarts(sheet: Sheet, projection: MapProjection): MapObject[] {
  const isStart = (name: string): boolean => /^(player )?(start|spawn)$/.test(wordsOf(name).join(" "));
  return tileLayersOf(sheet)
    .filter(({ kind, name }) => kind === "tiles" && isStart(name))
    .flatMap((layer) => {
      const places: Point[] = [];
      forEachTile(layer, () => (column, row) => {
        if (places.length < MOST_START_TILES) places.push(tileToMetres(projection, column, row));
      });
      const at = places[places.length >> 1];
      const { name, level } = layer;
      const object = { id: name, name, type: "", layer: name, properties: {}, ...(level !== undefined && { level }) };
      return at ? [{ ...object, ...at, role: "spawn" as const, shape: "point" as const, points: [at] }] : [];
    });
}
