// Turns TMX, TSX and TX files into the shape of Tiled's JSON, so that one reader serves both.
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { WayfareError } from "../../base/errors.ts";
import { MAX_NESTING, MAX_RECORDS, tooLarge } from "../limits.ts";
import { malformed } from "../map-error.ts";

type Json = Record<string, unknown>;

const LAYER_TYPES = new Map([
  ["layer", "tilelayer"],
  ["objectgroup", "objectgroup"],
  ["imagelayer", "imagelayer"],
  ["group", "group"],
]);

function childrenOf(element: XmlElement | undefined, name?: string): XmlElement[] {
  const elements = (element?.children ?? []).filter((child) => child instanceof XmlElement);
  return name ? elements.filter((child) => child.name === name) : elements;
}

function childOf(element: XmlElement, name: string): XmlElement | undefined {
  return childrenOf(element, name)[0];
}

function deeper(depth: number): number {
  if (depth >= MAX_NESTING) throw tooLarge("The map is nested too deeply", `over ${MAX_NESTING}`, MAX_NESTING);
  return depth + 1;
}

function propertyValue(property: XmlElement, depth: number): unknown {
  const { type, value = property.text } = property.attributes;
  if (type === "class") {
    return Object.fromEntries(propertiesOf(property, deeper(depth)).map((member) => [member.name, member.value]));
  }
  if (type === "list") return childrenOf(property, "item").map((item) => typedValue(item, deeper(depth)));
  if (type === "bool") return value.toLowerCase() === "true" || value === "1";
  return ["int", "float", "object"].includes(type) && Number.isFinite(Number(value)) ? Number(value) : value;
}

function typedValue(element: XmlElement, depth: number): Json {
  const { type = "string", propertytype } = element.attributes;
  return { type, propertytype, value: propertyValue(element, depth) };
}

function propertiesOf(element: XmlElement, depth = 0): Json[] {
  const properties = childrenOf(childOf(element, "properties"), "property");
  return properties.map((property) => ({ name: property.attributes.name, ...typedValue(property, depth) }));
}

function imageIn(element: XmlElement): Json {
  const { source, width, height, trans } = childOf(element, "image")?.attributes ?? {};
  return { image: source, imagewidth: width, imageheight: height, transparentcolor: trans };
}

function common(element: XmlElement): Json {
  return { ...element.attributes, properties: propertiesOf(element) };
}

function toObject(element: XmlElement): Json {
  const object = common(element);
  for (const { name, attributes } of childrenOf(element)) {
    if (["ellipse", "capsule", "point"].includes(name)) object[name] = true;
    if (name === "polygon" || name === "polyline") {
      const pairs = (attributes.points ?? "").split(/\s+/).filter(Boolean);
      object[name] = pairs.map((pair) => pair.split(",")).map(([x, y]) => ({ x, y }));
    }
  }
  return object;
}

function tileData(element: XmlElement, encoding: string | undefined): unknown {
  return encoding ? element.text : childrenOf(element, "tile").map((tile) => Number(tile.attributes.gid ?? 0));
}

function toLayer(element: XmlElement, depth: number): Json {
  const layer = { ...common(element), type: LAYER_TYPES.get(element.name) };
  if (element.name === "group") return { ...layer, layers: layersOf(element, deeper(depth)) };
  if (element.name === "objectgroup") return { ...layer, objects: childrenOf(element, "object").map(toObject) };
  if (element.name === "imagelayer") return { ...layer, ...imageIn(element) };
  const data = childOf(element, "data");
  if (!data) return layer;
  const { encoding, compression } = data.attributes;
  const chunks = childrenOf(data, "chunk").map((chunk) => ({ ...chunk.attributes, data: tileData(chunk, encoding) }));
  return { ...layer, encoding, compression, ...(chunks.length > 0 ? { chunks } : { data: tileData(data, encoding) }) };
}

function layersOf(element: XmlElement, depth: number): Json[] {
  const layers = childrenOf(element).filter(({ name }) => LAYER_TYPES.has(name));
  return layers.map((layer) => toLayer(layer, depth));
}

function toTile(element: XmlElement): Json {
  const shapes = childOf(element, "objectgroup");
  return { ...common(element), ...imageIn(element), objectgroup: shapes && toLayer(shapes, 0) };
}

function toTileset(element: XmlElement): Json {
  const [tileoffset, grid] = ["tileoffset", "grid"].map((name) => childOf(element, name)?.attributes);
  return { ...common(element), ...imageIn(element), tileoffset, grid, tiles: childrenOf(element, "tile").map(toTile) };
}

function toDocument(root: XmlElement): Json {
  const type = root.name;
  if (type === "tileset") return { ...toTileset(root), type };
  const tilesets = childrenOf(root, "tileset").map(toTileset);
  if (type === "template") return { type, tileset: tilesets[0], object: childrenOf(root, "object").map(toObject)[0] };
  return { ...common(root), type, tilesets, layers: layersOf(root, 0) };
}

/** Its `type` is the name of the root element. */
export function parseTiledXml(text: string, file: string): Json {
  let tags = 0;
  for (let at = text.indexOf("<"); at >= 0; at = text.indexOf("<", at + 1)) tags++;
  if (tags > MAX_RECORDS) throw tooLarge(`${file} has too many XML tags`, tags, MAX_RECORDS);
  try {
    return toDocument(parseXml(text.trimStart()).root as XmlElement);
  } catch (error) {
    if (error instanceof WayfareError) throw error;
    // The parser recurses, and has no limit of its own.
    if (error instanceof RangeError) deeper(MAX_NESTING);
    throw malformed(file, "is not valid XML", error);
  }
}
