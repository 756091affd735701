import type { Box } from "../../base/point.ts";
import { Fields, isRecord } from "../input/fields.ts";
import type { Properties } from "../load-options.ts";
import type { Pixel } from "../projection.ts";
import { cornersOf, shiftBy } from "../sheet/shapes.ts";
import type { SheetObject } from "../sheet/sheet.ts";
import type { Definitions } from "./definitions.ts";

export function readPair(owner: Fields, key: string): Pixel {
  const [x = 0, y = 0] = owner.array(key);
  const pair = new Fields({ x, y }, `${owner.where}, ${key}`);
  return { x: pair.number("x"), y: pair.number("y") };
}

export function readFieldValues(owner: Fields): Properties {
  const fields = owner.list("fieldInstances");
  return Object.fromEntries(fields.map((field) => [field.text("__identifier"), field.record.__value]));
}

/** Point fields name cells of the entity's layer. */
function readPlaces(entity: Fields, gridSize: number, offset: Pixel): NonNullable<SheetObject["places"]> {
  return entity.list("fieldInstances").flatMap((field) => {
    const value = field.record.__value;
    if (!["Point", "Array<Point>"].includes(field.text("__type", "")) || !value) return [];
    const cells = [value].flat().filter(isRecord);
    const pixels = cells
      .map((cell) => new Fields(cell, field.where))
      .map((cell) =>
        shiftBy(offset)({ x: (cell.number("cx") + 0.5) * gridSize, y: (cell.number("cy") + 0.5) * gridSize }),
      );
    return [{ name: field.text("__identifier"), pixels, isList: Array.isArray(value) }];
  });
}

/** In its layer's pixels. */
export function boxOf(entity: Fields, gridSize: number): Box {
  const [anchor, pivot] = [readPair(entity, "px"), readPair(entity, "__pivot")];
  const [width, height] = [entity.number("width", gridSize), entity.number("height", gridSize)];
  return { x: anchor.x - pivot.x * width, y: anchor.y - pivot.y * height, width, height };
}

/** Each entity, and for each of its lists of points the line from the entity through them. */
export function readEntities(layer: Fields, offset: Pixel, definitions: Definitions): SheetObject[] {
  const gridSize = layer.size("__gridSize");
  return layer.list("entityInstances").flatMap((entity, index): SheetObject[] => {
    const own = boxOf(entity, gridSize);
    const box = { ...own, ...shiftBy(offset)(own) };
    const properties = readFieldValues(entity);
    const places = readPlaces(entity, gridSize, offset);
    const type = entity.text("__identifier");
    const id = entity.text("iid", String(index));
    const name = [properties.name, properties.Name].find((value) => typeof value === "string") ?? "";
    const centre = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    const lines = places
      .filter(({ isList, pixels }) => isList && pixels.length > 0)
      .map((place) => ({
        id: `${id}/${place.name}`,
        name: name || type,
        type: place.name,
        properties: { entity: id },
        shape: { kind: "polyline" as const, points: [centre, ...place.pixels] },
      }));
    const marker = !definitions.isResizable(entity);
    return [
      { id, name, type, properties, shape: { kind: "polygon", points: cornersOf(box) }, marker, places },
      ...lines,
    ];
  });
}
