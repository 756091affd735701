// The Tiled map that a new game starts with when it is given none.
import { encode } from "fast-png";
import { distance } from "../../base/point.ts";
import { Random } from "../../base/random.ts";

export const MEADOW_FILE = "meadow.tmj";
const TILESET_FILE = "meadow-tiles.png";
const SIZE = 96;
const TILE_PIXELS = 16;
const MIDDLE = SIZE / 2;
const POND = { x: MIDDLE + 15, y: MIDDLE - 12 };

const TILES = {
  grass: { colour: [134, 182, 87], properties: { surface: "grass" } },
  road: { colour: [224, 198, 144], properties: { surface: "road" } },
  water: { colour: [79, 159, 207], properties: { surface: "bed", water: true } },
  tree: { colour: [47, 106, 68], properties: { surface: "tree", collides: true } },
  wall: { colour: [124, 126, 140], properties: { surface: "wall", collides: true } },
};

function tileAt(x: number, y: number, random: Random): keyof typeof TILES {
  const [across, down] = [Math.abs(x - MIDDLE), Math.abs(y - MIDDLE)];
  const fromMiddle = Math.max(across, down);
  if (Math.min(across, down) <= 1) return "road";
  if (distance({ x, y }, POND) < 7) return "water";
  if (Math.max(Math.abs(x - MIDDLE + 12), Math.abs(y - MIDDLE + 10)) === 5 && x !== MIDDLE - 12) return "wall";
  return fromMiddle > 9 && random.next() < (fromMiddle > 38 ? 0.2 : 0.02) ? "tree" : "grass";
}

/** One row of plain tiles, for Tiled to show. */
function tilesetImage(): Uint8Array {
  const row = Object.values(TILES).flatMap(({ colour }) => new Array<number[]>(TILE_PIXELS).fill(colour).flat());
  const data = Uint8Array.from(new Array<number[]>(TILE_PIXELS).fill(row).flat());
  return encode({ width: row.length / 3, height: TILE_PIXELS, channels: 3, data });
}

/** The map and its tileset's image, by file name. */
export function meadowFiles(): Record<string, Uint8Array> {
  const random = new Random(1);
  const names = Object.keys(TILES);
  const data = Array.from(
    { length: SIZE * SIZE },
    (_, i) => 1 + names.indexOf(tileAt(i % SIZE, Math.floor(i / SIZE), random)),
  );
  const tileSize = { tilewidth: TILE_PIXELS, tileheight: TILE_PIXELS };
  const size = { width: SIZE, height: SIZE };
  const layer = { x: 0, y: 0, opacity: 1, visible: true };
  const centre = (MIDDLE + 0.5) * TILE_PIXELS;
  const spawn = { id: 1, name: "spawn", point: true, visible: true, x: centre, y: centre };
  const tileset = {
    firstgid: 1,
    name: "meadow",
    ...tileSize,
    image: TILESET_FILE,
    imagewidth: names.length * TILE_PIXELS,
    imageheight: TILE_PIXELS,
    columns: names.length,
    tilecount: names.length,
    tiles: Object.values(TILES).map(({ properties }, id) => ({
      id,
      properties: Object.entries(properties).map(([name, value]) => ({
        name,
        type: value === true ? "bool" : "string",
        value,
      })),
    })),
  };
  const map = {
    type: "map",
    version: "1.10",
    orientation: "orthogonal",
    renderorder: "right-down",
    infinite: false,
    ...size,
    ...tileSize,
    nextlayerid: 3,
    nextobjectid: 2,
    tilesets: [tileset],
    layers: [
      { id: 1, type: "tilelayer", name: "Ground", ...layer, ...size, data },
      { id: 2, type: "objectgroup", name: "Objects", ...layer, draworder: "topdown", objects: [spawn] },
    ],
  };
  return { [MEADOW_FILE]: new TextEncoder().encode(`${JSON.stringify(map)}\n`), [TILESET_FILE]: tilesetImage() };
}
