// Says what a tileset or a template holds, for someone who opened one instead of a map.
import { show } from "../../base/errors.ts";
import type { Fields } from "../input/fields.ts";
import { MapPartError } from "../map-error.ts";
import { counted } from "../sheet/conventions.ts";
import { readClass, readProperties } from "./document.ts";
import { readShape } from "./object-shape.ts";
import { Tileset } from "./tileset.ts";

function tally(names: string[]): string {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].map(([name, count]) => `${show(name)} (${counted(count, "tile")})`).join(", ") || "none";
}

export function tilesetError(document: Fields, file: string): MapPartError {
  const { name, known } = new Tileset(document, file);
  const count = document.has("tilecount") ? counted(document.integer("tilecount"), "tile") : "tiles";
  return new MapPartError(file, "tileset", [
    `${show(name)}: ${count} of ${document.number("tilewidth", 0)} × ${document.number("tileheight", 0)} px`,
    `Properties: ${tally(known.flatMap(({ properties }) => Object.keys(properties)))}`,
    `Classes: ${tally(known.map(({ type }) => type).filter(Boolean))}`,
    `Collision shapes: on ${counted(known.filter(({ shapes }) => shapes.length > 0).length, "tile")}`,
  ]);
}

export function templateError(document: Fields, file: string): MapPartError {
  const object = document.child("object");
  const properties = Object.entries(readProperties(object)).map(([name, value]) => `${show(name)} = ${show(value)}`);
  return new MapPartError(file, "template", [
    `Object: a ${object.has("gid") ? "tile" : readShape(object).kind}, named ${show(object.text("name", ""))}`,
    `Class: ${readClass(object) ? show(readClass(object)) : "none"}`,
    `Properties: ${properties.join(", ") || "none"}`,
  ]);
}
