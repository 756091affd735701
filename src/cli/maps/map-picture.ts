import { writeFile } from "node:fs/promises";
import { parse, resolve } from "node:path";
import { encode } from "fast-png";
import { WayfareError } from "../../base/errors.ts";
import { type Box, clamp, distance, type Point } from "../../base/point.ts";
import { CHASM, type Floor, SIDES, VOID } from "../../terrain/cell.ts";
import type { Terrain } from "../../terrain/terrain.ts";

export type Colour = readonly [red: number, green: number, blue: number];

export const COLOURS = {
  void: [16, 18, 24],
  blocked: [62, 68, 82],
  ground: [238, 235, 224],
  low: [104, 148, 96],
  dear: [176, 138, 84],
  water: [66, 134, 204],
  door: [150, 84, 190],
  oneWay: [236, 160, 30],
  island: [226, 70, 64],
  road: [140, 100, 50],
  spawn: [20, 160, 70],
  portal: [20, 180, 200],
  path: [222, 30, 120],
} as const satisfies Record<string, Colour>;

/** Small maps are enlarged to about this many pixels a side, and none is drawn larger than the most. */
const USUAL_SIDE = 1024;
const MOST_SIDE = 4096;
const MOST_PIXELS_PER_CELL = 32;
/** With fewer pixels to a cell, thin walls would hide it. */
const FEWEST_PIXELS_FOR_WALLS = 3;

function mix(from: Colour, to: Colour, share: number): Colour {
  const channel = (i: number): number => from[i] + (to[i] - from[i]) * share;
  return [channel(0), channel(1), channel(2)];
}

/** `altitude` runs from 0 for the map's lowest ground to 1 for its highest. */
function colourOf({ water, traits }: Floor, altitude: number): Colour {
  if (traits.blocked)
    return traits.headroom === VOID.traits.headroom || traits.surface === CHASM ? COLOURS.void : COLOURS.blocked;
  if (traits.door !== "none") return COLOURS.door;
  const ground = mix(COLOURS.low, COLOURS.ground, altitude);
  if (water > 0) return mix(ground, COLOURS.water, clamp(0.4 + water / 4, 0, 1));
  return traits.cost > 1 ? mix(ground, COLOURS.dear, 1 - 1 / traits.cost) : ground;
}

/** A terrain's top floors seen from above, with north up. Its public methods take metres. */
export class MapPicture {
  /** In cells. */
  private readonly bounds: Box;
  private readonly cellSize: number;
  /** Pixels to a cell. */
  private readonly scale: number;
  private readonly width: number;
  private readonly height: number;
  private readonly data: Uint8Array;

  constructor(terrain: Terrain, isIsland: (x: number, y: number, layer: number) => boolean = () => false) {
    const { bounds, cellSize } = terrain.store;
    this.cellSize = cellSize;
    const side = Math.max(bounds.width, bounds.height);
    const stride = Math.ceil(side / MOST_SIDE);
    this.bounds = bounds;
    this.scale = clamp(Math.floor(USUAL_SIDE / side), 1, MOST_PIXELS_PER_CELL) / stride;
    this.width = Math.ceil(bounds.width * this.scale);
    this.height = Math.ceil(bounds.height * this.scale);
    this.data = new Uint8Array(this.width * this.height * 3);
    const forEachColumn = (visit: (x: number, y: number, top: Floor, layer: number) => void): void => {
      for (let y = bounds.y; y < bounds.y + bounds.height; y += stride) {
        for (let x = bounds.x; x < bounds.x + bounds.width; x += stride) {
          const floors = terrain.store.floorsAt(x, y);
          // The roofs of a mesh would hide its rooms.
          const room =
            cellSize < 1 ? floors.findLastIndex(({ traits }, layer) => !traits.blocked && !isIsland(x, y, layer)) : -1;
          const layer = room < 0 ? floors.length - 1 : room;
          visit(x, y, floors[layer], layer);
        }
      }
    };
    let [lowest, highest] = [Infinity, -Infinity];
    forEachColumn((_x, _y, { height, traits }) => {
      if (!traits.blocked) [lowest, highest] = [Math.min(lowest, height), Math.max(highest, height)];
    });
    forEachColumn((x, y, top, layer) => {
      const colour = colourOf(top, highest > lowest ? (top.height - lowest) / (highest - lowest) : 1);
      this.fill(
        { x, y, width: stride, height: stride },
        isIsland(x, y, layer) ? mix(colour, COLOURS.island, 0.6) : colour,
      );
      this.drawEdges(x, y, top.traits.oneWay, COLOURS.oneWay);
      this.drawEdges(x, y, top.traits.walls, COLOURS.void);
    });
  }

  /** `pixels` is its width. */
  dot({ x, y }: Point, colour: Colour, pixels = Math.max(7, this.scale * 0.6)): void {
    const size = pixels / this.scale;
    this.fill({ x: x / this.cellSize - size / 2, y: y / this.cellSize - size / 2, width: size, height: size }, colour);
  }

  line(points: readonly Point[], colour: Colour): void {
    for (let i = 1; i < points.length; i++) {
      const [from, to] = [points[i - 1], points[i]];
      const steps = clamp(Math.ceil((distance(from, to) * this.scale) / this.cellSize), 1, 2 * MOST_SIDE);
      for (let step = 0; step <= steps; step++) {
        const share = step / steps;
        this.dot({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }, colour, 3);
      }
    }
  }

  /** `target` is the value of `--png`. Without a name, the picture is called after the map. Returns its path. */
  async save(target: string | true, mapFile: string, suffix: string): Promise<string> {
    const file = target === true ? `${parse(mapFile).name}.${suffix}.png` : target;
    if (resolve(file) === resolve(mapFile)) {
      throw new WayfareError("invalid-argument", `--png ${file} would overwrite the map. Give another name.`);
    }
    const { width, height, data } = this;
    await writeFile(file, encode({ width, height, data, channels: 3 })).catch((cause: Error) => {
      throw new WayfareError("unwritable-file", `The picture cannot be written: ${cause.message}.`, { cause });
    });
    return file;
  }

  private drawEdges(x: number, y: number, sides: number, colour: Colour): void {
    if (sides === 0 || this.scale < FEWEST_PIXELS_FOR_WALLS) return;
    const thickness = Math.max(1 / this.scale, 0.1);
    for (const [i, side] of SIDES.entries()) {
      if ((sides & (1 << i)) === 0) continue;
      const [width, height] = side === "east" || side === "west" ? [thickness, 1] : [1, thickness];
      this.fill(
        { x: side === "east" ? x + 1 - width : x, y: side === "south" ? y + 1 - height : y, width, height },
        colour,
      );
    }
  }

  private fill(box: Box, [red, green, blue]: Colour): void {
    const { bounds, scale, width, height, data } = this;
    const column = (x: number): number => clamp(Math.round((x - bounds.x) * scale), 0, width);
    const row = (y: number): number => clamp(Math.round((y - bounds.y) * scale), 0, height);
    const [left, right, bottom] = [column(box.x), column(box.x + box.width), row(box.y + box.height)];
    for (let y = row(box.y); y < bottom; y++) {
      for (let at = (y * width + left) * 3; at < (y * width + right) * 3; at += 3) {
        data[at] = red;
        data[at + 1] = green;
        data[at + 2] = blue;
      }
    }
  }
}
