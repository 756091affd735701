// How loading grows with a map's size: `npm run bench -- maps [SIDE]`. Each map has ten times the cells of the last.
import { deflateSync } from "node:zlib";
import { Random } from "../src/base/random.ts";
import { loadMap } from "../src/maps/index.ts";
import { pngFile, voxChunk, voxFile, voxModel } from "../test/support/maps.ts";

const REPEATS = 3;
const VOX_MODEL_SIDE = 64;

function tmx(side: number, body: string): string {
  const tileset = '<tileset firstgid="1" name="art"/>';
  return `<map width="${side}" height="${side}" tilewidth="16" tileheight="16">${tileset}${body}</map>`;
}

function rowsOf(cells: number[], side: number, separator: string): string {
  return Array.from({ length: side }, (_, y) => cells.slice(y * side, (y + 1) * side).join(separator)).join("\n");
}

/** One model with a full floor, laid side by side. */
function voxScene(side: number): Uint8Array {
  const [across, size] = [Math.max(1, Math.round(side / VOX_MODEL_SIDE)), VOX_MODEL_SIDE];
  const floor = Array.from({ length: size * size }, (_, i) => [i % size, Math.floor(i / size), i % 3, 1]);
  const ids = Array.from({ length: across * across }, (_, i) => i + 2);
  const place = (i: number): string => `${(i % across) * size} ${Math.floor(i / across) * size} 0`;
  const transforms = ids.map((id, i) => voxChunk("nTRN", id, {}, 1, -1, 0, 1, { _t: place(i) }));
  const nodes = [voxChunk("nGRP", 0, {}, ids.length, ...ids), voxChunk("nSHP", 1, {}, 1, 0, {}), ...transforms];
  return voxFile(voxModel([size, size, 3], floor), ...nodes);
}

const FORMATS: Record<string, (side: number, cells: number[]) => string | Uint8Array> = {
  "TMX, CSV data": (side, cells) => tmx(side, `<layer name="Walls"><data encoding="csv">${cells}</data></layer>`),
  "TMX, zlib data": (side, cells) => {
    const packed = deflateSync(Uint32Array.from(cells)).toString("base64");
    return tmx(side, `<layer name="Walls"><data encoding="base64" compression="zlib">${packed}</data></layer>`);
  },
  "TMX, objects": (side) => {
    const object = (i: number): string =>
      `<object x="${((i * 200) % side) * 16}" y="${((i * 200) / side) * 16}" width="90" height="50" rotation="${i}"/>`;
    const objects = Array.from({ length: (side * side) / 200 }, (_, i) => object(i));
    return tmx(side, `<objectgroup name="Walls">${objects.join("")}</objectgroup>`);
  },
  LDtk: (side, intGridCsv) => {
    const layer = { __identifier: "Walls", __type: "IntGrid", __gridSize: 1, __cWid: side, __cHei: side, intGridCsv };
    return JSON.stringify({ identifier: "Level", pxWid: side, pxHei: side, layerInstances: [layer] });
  },
  "CSV grid": (side, cells) => rowsOf(cells, side, ","),
  "Moving AI": (side, cells) =>
    `type octile\nheight ${side}\nwidth ${side}\nmap\n${rowsOf(cells, side, "").replaceAll("0", ".").replaceAll("1", "@")}`,
  PNG: (side, cells) => pngFile([side, side, 8, 0], cells.concat(cells.slice(0, side))),
  MagicaVoxel: voxScene,
};

/** The least CPU time of a few loads, for each million cells. */
async function millisecondsPerMillion(bytes: Uint8Array): Promise<number> {
  let least = Infinity;
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    const before = process.cpuUsage();
    const { tiles } = await loadMap(bytes);
    const { user, system } = process.cpuUsage(before);
    least = Math.min(least, ((user + system) * 1000) / (tiles.width * tiles.height));
  }
  return least;
}

export async function run(args: string[]): Promise<void> {
  const sides = [1, 10, 100].map((cells) => Math.round(Number(args[0] ?? 200) * Math.sqrt(cells)));
  const table: Record<string, Record<string, number>> = {};
  for (const side of sides) {
    const random = new Random(side);
    const cells = Array.from({ length: side * side }, () => Number(random.next() < 0.2));
    for (const [format, write] of Object.entries(FORMATS)) {
      const cost = await millisecondsPerMillion(Buffer.from(write(side, cells)));
      table[format] = { ...table[format], [`${side}²`]: Math.round(cost) };
    }
  }
  console.log("CPU milliseconds for each million cells. A level row means that time grows in step with size.");
  console.table(table);
}
