// Gathers what a sheet's layers draw into one drawing.
import { requireNumber } from "../../base/validation.ts";
import type { MapArt, Sprite, SpriteSheet, TileDrawing } from "../art/drawing.ts";
import { readImage } from "../art/images.ts";
import { folderOf } from "../input/map-files.ts";
import { Allowance, MAX_SPRITES } from "../limits.ts";
import type { Canvas } from "./canvas.ts";
import type { Mapping } from "./shapes.ts";
import type { Artwork, Figure } from "./sheet.ts";

/** The matrix of a mapping that keeps lines straight. */
export function transformOf(mapping: Mapping): Sprite["transform"] {
  const [origin, right, down] = [mapping({ x: 0, y: 0 }), mapping({ x: 1, y: 0 }), mapping({ x: 0, y: 1 })];
  return [right.x - origin.x, right.y - origin.y, down.x - origin.x, down.y - origin.y, origin.x, origin.y];
}

/** Lists each different item once. */
class Catalogue<Item> {
  readonly items: Item[] = [];
  private readonly indexes = new Map<string, number>();

  indexOf(item: Item): number {
    const key = JSON.stringify(item);
    const index = this.indexes.get(key) ?? this.items.push(item) - 1;
    this.indexes.set(key, index);
    return index;
  }
}

function gather(artwork: Artwork, canvas: Canvas): { drawing: TileDrawing; paths: string[] } {
  const [paths, sheets, sprites] = [new Catalogue<string>(), new Catalogue<SpriteSheet>(), new Catalogue<Sprite>()];
  const allowance = new Allowance("The map has too many tiles to draw", MAX_SPRITES);
  const indexes = new Map<Figure, number>();
  const placements: number[] = [];
  const indexOf = ({ fill, ...sprite }: Figure): number => {
    if (typeof fill === "string") return sprites.indexOf({ ...sprite, fill });
    const { path, ...sheet } = fill;
    return sprites.indexOf({ ...sprite, fill: sheets.indexOf({ file: paths.indexOf(path), ...sheet }) });
  };
  artwork.draw((figure, { x, y }) => {
    allowance.spend(1);
    const index = indexes.get(figure) ?? indexOf(figure);
    indexes.set(figure, index);
    placements.push(index, Math.round(x * 16) / 16, Math.round(y * 16) / 16);
  });
  return {
    paths: paths.items,
    drawing: {
      kind: "tiles",
      files: paths.items.map((path) => path.slice(folderOf(path).length)),
      projection: canvas.projection,
      background: artwork.background,
      sheets: sheets.items,
      sprites: sprites.items,
      placements,
      bounds: canvas.bounds,
      runs: canvas.blockedRuns(),
    },
  };
}

export function sheetArt(artwork: Artwork, canvas: Canvas): MapArt {
  let gathered: ReturnType<typeof gather> | undefined;
  const contents = (): ReturnType<typeof gather> => {
    gathered ??= gather(artwork, canvas);
    return gathered;
  };
  return {
    drawing: () => contents().drawing,
    async read(index) {
      const { paths } = contents();
      requireNumber("index", index, { whole: true, min: 0, max: paths.length - 1 });
      return readImage(artwork.files, paths[index]);
    },
  };
}
