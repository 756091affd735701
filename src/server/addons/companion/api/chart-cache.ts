import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { Point } from "../../../../base/point.ts";
import type { Chart } from "../../../../companion/api-types.ts";
import { KeyedQueue } from "../../../runtime/keyed-queue.ts";
import type { MapChart } from "../charts.ts";
import type { MapAccess } from "../map-access.ts";
import { drawHillshade, gridOf, type PictureTile } from "./hillshade.ts";

/** An answer of several files ends with the one that takes it past this. */
const ANSWER_BYTES = 2 ** 21;
const MAX_KEPT = 512;
/** Another node may start with a changed map, of which this one hears nothing. */
const KEPT_MS = 600_000;

function keyOf(map: string, part: string): string {
  return `${part} ${map}`;
}

function toDecimetres({ x, y }: Point): Point {
  return { x: Math.round(x * 10) / 10, y: Math.round(y * 10) / 10 };
}

function publicChart({ bounds, places, roads }: MapChart): Chart {
  const nodes = new Map<string, Point>(roads.nodes.map((node) => [node.id, node]));
  return {
    bounds,
    places,
    roads: roads.edges.map(({ id, kind, from, to, points = [] }) => ({
      id,
      kind,
      points: [nodes.get(from) as Point, ...points, nodes.get(to) as Point].map(toDecimetres),
    })),
  };
}

/** Charts and tiles. Those of open maps are the same for all, so they are kept and the zones are spared. */
export class ChartCache {
  private readonly access: MapAccess;
  private readonly turns = new KeyedQueue();
  /** The least recently used first. */
  private readonly kept = new Map<string, { madeAtMs: number; made: Promise<unknown> }>();

  constructor(access: MapAccess) {
    this.access = access;
  }

  chart(account: string, map: string): Promise<Chart> {
    return this.keep(map, "chart", async () => publicChart(await this.access.chart(account, map)));
  }

  /** An account has one tile drawn at a time, so that its long list holds up nobody else's. */
  tile(account: string, map: string, tile: PictureTile, isWanted: () => boolean): Promise<Buffer> {
    const part = `${tile.level},${tile.x},${tile.y}`;
    const draw = async (): Promise<Buffer> => {
      const grid = gridOf(tile);
      return drawHillshade(await this.access.sample(account, map, grid), grid.spacing);
    };
    if (this.kept.has(keyOf(map, part))) return this.keep(map, part, draw);
    return this.turns.take(account, async () => (isWanted() ? this.keep(map, part, draw) : Buffer.alloc(0)));
  }

  /** As JSON, packed with gzip. A map without one has `null`. */
  drawing(account: string, map: string): Promise<Buffer> {
    return this.keep(map, "drawing", async () => {
      const json = await this.turns.take(account, () => this.access.art(account, map, "drawing"));
      return promisify(gzip)(json.length > 0 ? json : "null");
    });
  }

  /** The files from `first` on, as many as make a modest answer, so that a map's thousands of images need few requests. */
  async drawingFiles(account: string, map: string, first: number, count: number): Promise<Buffer[]> {
    const files: Buffer[] = [];
    for (let bytes = 0; files.length < count && bytes < ANSWER_BYTES; bytes += files[files.length - 1].length)
      files.push(await this.drawingFile(account, map, first + files.length));
    return files;
  }

  /** Empty where it is missing. That is not kept, since the author may be about to put it in its place. */
  private async drawingFile(account: string, map: string, index: number): Promise<Buffer> {
    const part = `file ${index}`;
    const file = await this.keep(map, part, () => this.turns.take(account, () => this.access.art(account, map, index)));
    if (file.length === 0) this.kept.delete(keyOf(map, part));
    return file;
  }

  private keep<Made>(map: string, part: string, make: () => Promise<Made>): Promise<Made> {
    if (!this.access.openMaps.includes(map)) return make();
    const { kept } = this;
    const key = keyOf(map, part);
    const nowMs = performance.now();
    const found = kept.get(key);
    const item = found && nowMs - found.madeAtMs < KEPT_MS ? found : { madeAtMs: nowMs, made: make() };
    if (item !== found) item.made.catch(() => kept.delete(key));
    kept.delete(key);
    kept.set(key, item);
    if (kept.size > MAX_KEPT) kept.delete(kept.keys().next().value as string);
    return item.made as Promise<Made>;
  }
}
