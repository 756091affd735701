import type { Box } from "../../base/point.ts";
import { readColour } from "../art/images.ts";
import type { Fields } from "../input/fields.ts";
import { MAX_NESTING, requireMapSize, tooLarge } from "../limits.ts";
import type { Properties } from "../load-options.ts";
import type { Pixel, TileLayout } from "../projection.ts";
import { shiftBy, unionOf } from "../sheet/shapes.ts";
import type { Artwork, Layer, Pen, Sheet, TileLayer } from "../sheet/sheet.ts";
import { drawImageLayer, drawProps, drawTiles, type Style, styleOf } from "./artwork.ts";
import type { Classes } from "./classes.ts";
import { readWithDefaults } from "./document.ts";
import type { Library } from "./library.ts";
import { readObject } from "./objects.ts";
import { readPatches } from "./tile-data.ts";

const ORIENTATIONS = ["orthogonal", "isometric", "staggered", "hexagonal", "oblique"] as const;

/** What groups hand down to their layers. */
interface Inheritance {
  groups: string[];
  properties: Properties;
  offset: Pixel;
  style: Style;
}

function readLayout(map: Fields): TileLayout {
  const orientation = map.choice("orientation", ORIENTATIONS, "orthogonal");
  const [tileWidth, tileHeight] = [map.size("tilewidth"), map.size("tileheight")];
  if (orientation === "orthogonal") return { orientation, tileWidth, tileHeight };
  if (orientation === "isometric") {
    return { orientation, tileWidth, tileHeight, originX: (map.integer("height") * tileWidth) / 2 };
  }
  if (orientation === "oblique") {
    const [skewX, skewY] = [map.number("skewx", 0), map.number("skewy", 0)];
    if (skewX * skewY === tileWidth * tileHeight) throw map.wrong("skewx", "a slant that leaves the tiles some area");
    return { orientation, tileWidth, tileHeight, skewX, skewY };
  }
  const staggerAxis = map.choice("staggeraxis", ["x", "y"], "y");
  const hexSide = orientation === "hexagonal" ? map.integer("hexsidelength", 0) : 0;
  const across = staggerAxis === "x" ? tileWidth : tileHeight;
  if (hexSide < 0 || hexSide > across) throw map.wrong("hexsidelength", `from 0 to ${across}`);
  // Tiled draws these tiles with whole-pixel corners, which makes an odd size one smaller.
  const drawn = (size: number, side: number): number => Math.max(1, size - ((size - side) % 2));
  return {
    orientation,
    tileWidth: drawn(tileWidth, staggerAxis === "x" ? hexSide : 0),
    tileHeight: drawn(tileHeight, staggerAxis === "y" ? hexSide : 0),
    staggerAxis,
    staggerIndex: map.choice("staggerindex", ["odd", "even"], "odd"),
    hexSide,
  };
}

function* leavesOf(parent: Fields, inherited: Inheritance, classes: Classes): Generator<[Fields, Inheritance]> {
  const depth = inherited.groups.length;
  if (depth > MAX_NESTING) throw tooLarge("The map's groups are nested too deeply", depth, MAX_NESTING);
  for (const layer of parent.list("layers")) {
    const own = {
      groups: inherited.groups,
      style: styleOf(layer, inherited.style),
      properties: { ...inherited.properties, ...readWithDefaults(layer, classes) },
      offset: shiftBy(inherited.offset)({ x: layer.number("offsetx", 0), y: layer.number("offsety", 0) }),
    };
    if (layer.text("type") !== "group") yield [layer, own];
    else yield* leavesOf(layer, { ...own, groups: [...own.groups, layer.text("name", "")] }, classes);
  }
}

/** An infinite map's header says nothing true about its size. */
function areaOf(map: Fields, layers: Layer[]): Box {
  const chunks = map.flag("infinite") ? layers.flatMap((layer) => (layer.kind === "tiles" ? layer.patches : [])) : [];
  return chunks.length > 0 ? unionOf(chunks) : { x: 0, y: 0, width: map.size("width"), height: map.size("height") };
}

export async function readTiledMap(map: Fields, file: string, library: Library): Promise<Sheet> {
  const { classes } = library;
  const layout = readLayout(map);
  if (!map.flag("infinite")) requireMapSize(map.size("width"), map.size("height"));
  const tilesets = await library.tilesetList(map.list("tilesets"), file);
  const renderOrder = map.text("renderorder", "");
  const layers: Layer[] = [];
  const drawn: Artwork["draw"][] = [];
  const top = { groups: [], properties: {}, offset: { x: 0, y: 0 }, style: { opacity: 1 } };
  for (const [layer, { style, ...inherited }] of leavesOf(map, top, classes)) {
    const base = { name: layer.text("name", ""), ...inherited };
    const show = (draw: Artwork["draw"]): unknown => style.opacity > 0 && drawn.push(draw);
    if (layer.text("type") === "tilelayer") {
      const tiles: TileLayer = {
        ...base,
        kind: "tiles",
        patches: readPatches(layer, map, library.files),
        stampOf: (gid) => tilesets.find(gid, layout.orientation === "hexagonal"),
        known: tilesets.known,
      };
      layers.push(tiles);
      show((pen) => drawTiles(tiles, style, layout, renderOrder, pen));
    } else if (layer.text("type") === "objectgroup") {
      const objects: ReturnType<typeof readObject>[] = [];
      for (const object of layer.list("objects")) {
        const template = object.has("template") ? await library.template(object.text("template"), file) : undefined;
        objects.push(readObject(object, template, { layout, tilesets, classes, offset: inherited.offset }));
      }
      layers.push({ ...base, kind: "objects", objects });
      const [props, order] = [objects.flatMap(({ prop }) => prop ?? []), layer.text("draworder", "")];
      show((pen) => drawProps(props, style, order, pen));
    } else if (layer.text("type") === "imagelayer") {
      show((pen) => drawImageLayer(layer, file, inherited.offset, style, pen));
    }
  }
  const draw = (pen: Pen): void => {
    for (const drawLayer of drawn) drawLayer(pen);
  };
  return {
    format: "tiled",
    file,
    layout,
    areas: [areaOf(map, layers)],
    layers,
    properties: readWithDefaults(map, classes),
    notes: [],
    artwork: { files: library.files, background: readColour(map.text("backgroundcolor", ""))?.colour, draw },
  };
}
