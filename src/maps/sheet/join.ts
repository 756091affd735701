// Lays the maps or levels of a world side by side on one sheet.
import { show } from "../../base/errors.ts";
import { nameMatcher } from "../input/names.ts";
import { LevelError, malformed } from "../map-error.ts";
import { metresToTile, type Pixel, pixelToMetres, type TileLayout } from "../projection.ts";
import { centreOfTile } from "./footprint.ts";
import { mapShape, shiftBy } from "./shapes.ts";
import type { Artwork, Layer, Sheet, SheetObject } from "./sheet.ts";

export interface SheetPart {
  name: string;
  sheet: Sheet;
  /** In the world's pixels. */
  at: Pixel;
}

const SHARED_LAYOUT = [
  "orientation",
  "tileWidth",
  "tileHeight",
  "staggerAxis",
  "staggerIndex",
  "hexSide",
  "skewX",
  "skewY",
] as const;

/** The one of `levels` that has a name matching `wanted`. Its first name is the one to offer. */
export function chooseLevel<Level extends { names: string[] }>(levels: Level[], wanted: string, file: string): Level {
  const matches = nameMatcher(wanted.replaceAll("\\", "/"));
  const chosen = levels.filter(({ names }) => names.some(matches));
  if (chosen.length === 1) return chosen[0];
  const offered = (chosen.length > 0 ? chosen : levels).map(({ names }) => names[0]);
  if (chosen.length > 0)
    throw new LevelError("ambiguous-level", `${file} has several levels called ${show(wanted)}.`, offered);
  throw new LevelError("unknown-level", `${file} has no level called ${show(wanted)}.`, offered);
}

/** By whole tiles, and the pixels that those come to. */
function moveOf({ name, sheet, at }: SheetPart, layout: TileLayout, file: string): { tiles: Pixel; pixels: Pixel } {
  const own = centreOfTile(sheet.layout, 0, 0);
  const projection = { ...layout, cellsPerTile: 1 };
  const { column, row } = metresToTile(projection, pixelToMetres(projection, shiftBy(at)(own)));
  const differing = SHARED_LAYOUT.find((key) => sheet.layout[key] !== layout[key]);
  const offBeat = layout.staggerAxis !== undefined && (layout.staggerAxis === "x" ? column : row) % 2 !== 0;
  if (differing || offBeat) {
    const problem = differing ? `its ${differing} differs from the first map's` : "its shifted lines do not fit";
    throw new LevelError("ambiguous-level", `${file} cannot be joined with ${show(name)}: ${problem}.`, [name]);
  }
  const placed = centreOfTile(layout, column, row);
  return { tiles: { x: column, y: row }, pixels: { x: placed.x - own.x, y: placed.y - own.y } };
}

function moveObject(object: SheetObject, by: Pixel): SheetObject {
  const shift = shiftBy(by);
  return {
    ...object,
    shape: mapShape(object.shape, shift),
    tileShapes: object.tileShapes?.map((shape) => mapShape(shape, shift)),
    places: object.places?.map((place) => ({ ...place, pixels: place.pixels.map(shift) })),
  };
}

export function joinSheets(parts: SheetPart[], world: Pick<Sheet, "format" | "file" | "notes">): Sheet {
  if (parts.length === 0) throw malformed(world.file, "has no maps or levels");
  const first = parts[0].sheet.layout;
  const layout = first.orientation === "isometric" ? { ...first, originX: 0 } : first;
  const joined: Required<Omit<Sheet, "standard" | "artwork">> = {
    ...world,
    layout,
    areas: [],
    levels: [],
    layers: [],
    properties: {},
  };
  const drawn: Artwork["draw"][] = [];
  for (const part of parts) {
    const { tiles, pixels } = moveOf(part, layout, world.file);
    const shift = shiftBy(tiles);
    const move = (layer: Layer): Layer =>
      layer.kind === "objects"
        ? { ...layer, objects: layer.objects.map((object) => moveObject(object, pixels)) }
        : { ...layer, patches: layer.patches.map((patch) => ({ ...patch, ...shift(patch) })) };
    for (const own of part.sheet.areas) {
      const area = { ...own, ...shift(own) };
      joined.areas.push(area);
      joined.levels.push({ name: part.name, tiles: area, properties: part.sheet.properties });
    }
    for (const layer of part.sheet.layers) joined.layers.push({ ...move(layer), level: part.name });
    drawn.push((pen) => part.sheet.artwork?.draw((figure, at) => pen(figure, shiftBy(pixels)(at))));
    const slip = Math.max(Math.abs(pixels.x - part.at.x), Math.abs(pixels.y - part.at.y));
    if (slip > 0) joined.notes.push(`${show(part.name)} was moved by ${slip} px to lie on whole tiles.`);
  }
  const { artwork } = parts[0].sheet;
  const draw: Artwork["draw"] = (pen) => {
    for (const drawPart of drawn) drawPart(pen);
  };
  return { ...joined, artwork: artwork && { ...artwork, draw } };
}
