// A level from a 3D tool as a map.
import { type Box, clamp, scaleBox } from "../../base/point.ts";
import { requireChoice } from "../../base/validation.ts";
import {
  BLOCKED,
  CELL_SIZES,
  CHASM,
  type Floor,
  MAX_HEIGHT,
  quantiseHeight,
  riseTo,
  USUAL_STEEPEST,
} from "../../terrain/cell.ts";
import { CHUNK_COLUMNS, Chunk, columnOf } from "../../terrain/chunk.ts";
import type { TerrainSource } from "../../terrain/source.ts";
import { Terrain } from "../../terrain/terrain.ts";
import { MAX_CELLS, MAX_MESH_COORDINATE, tooLarge } from "../limits.ts";
import type { LoadOptions } from "../load-options.ts";
import { type LoadedMap, loadedMap } from "../loaded-map.ts";
import { MapOptionError } from "../map-error.ts";
import { UNIT_LAYOUT } from "../projection.ts";
import { counted } from "../sheet/conventions.ts";
import { readLevel } from "./markers.ts";
import { type Extent, extentOf, labelOf, type MeshFile, type MeshNode, triangleCount } from "./mesh.ts";
import { type Part, Rasteriser } from "./rasteriser.ts";
import { inMetres, requirePlausible } from "./units.ts";

const USUAL_CELL_SIZE = 0.25;
/** Metres from the lowest triangle down to where a chasm is taken to end. */
const CHASM_DEPTH = 1;
/** Square metres of gentle floor, and metres of headroom over it, without which a level has no ground. */
const [LEAST_GROUND, LEAST_HEADROOM] = [1, 1];
/** Metres. */
const OFFSHORE = 64;
const CHASM_TRAITS = Object.freeze({ ...BLOCKED, surface: CHASM });

/** The whole metres round an extent. */
export function boundsOf({ low, high }: Extent): Box {
  // Files hold 32-bit numbers, in which 10 may come out a little over.
  const [x, y] = low.map((metres) => Math.floor(metres + 1e-3) + 0);
  const [right, bottom] = high.map((metres) => Math.ceil(metres - 1e-3));
  return { x, y, width: Math.max(1, right - x), height: Math.max(1, bottom - y) };
}

export function nodesOf(parts: readonly Part[]): MeshNode[] {
  return parts.map(({ node, piece }) => ({ ...node, pieces: [piece] }));
}

/** A sea may be drawn as far as the horizon, and only what is near the land is kept. */
function withShore(land: Extent, water: Extent): Extent {
  return {
    low: land.low.map((metres, axis) => clamp(water.low[axis], metres - OFFSHORE, metres)),
    high: land.high.map((metres, axis) => clamp(water.high[axis], metres, metres + OFFSHORE)),
  };
}

function requireSize(nodes: readonly MeshNode[], extent: Extent, cellSize: number, file: string): void {
  const { width, height } = boundsOf(extent);
  const cells = (width * height) / cellSize ** 2;
  if (cells > MAX_CELLS) {
    const spans = nodes.map((node) => boundsOf(extentOf([node]))).map((box) => box.width * box.height);
    const largest = nodes[spans.indexOf(spans.reduce((a, b) => Math.max(a, b)))];
    const { message } = tooLarge(
      `${file} is ${width} × ${height} m, which is too many cells of ${cellSize} m`,
      cells,
      MAX_CELLS,
    );
    const coarser = CELL_SIZES.findLast((size) => (width * height) / size ** 2 <= MAX_CELLS);
    throw new MapOptionError("map-too-large", (spell) =>
      [
        `${message} If it is in centimetres, pass ${spell({ scale: 0.01 })}.`,
        ...(coarser ? [`For larger cells, pass ${spell({ cellSize: coarser })}.`] : []),
        `The widest part is ${labelOf(largest)}: a backdrop is left out if its name ends in -noimp.`,
      ].join(" "),
    );
  }
  for (const [axis, limit] of [MAX_MESH_COORDINATE, MAX_MESH_COORDINATE, MAX_HEIGHT / 2].entries()) {
    const farthest = Math.max(-extent.low[axis], extent.high[axis]);
    if (farthest > limit) throw tooLarge(`${file} lies too many metres from the origin`, Math.round(farthest), limit);
  }
}

function hasGround(rasteriser: Rasteriser, cellSize: number): boolean {
  const isGround = ({ traits, rise = 0 }: Floor): boolean =>
    !traits.blocked &&
    traits.headroom >= LEAST_HEADROOM &&
    riseTo(rise, riseTo(rise, 1, 0), riseTo(rise, 0, 1)) <= (USUAL_STEEPEST * cellSize) ** 2;
  let area = 0;
  for (const [chunkX, chunkY] of rasteriser.usedChunks()) {
    // The top of a bare wall is a line of floors, so only those count that have more of the same on two sides.
    const heights = new Map<string, number>();
    rasteriser.trace(chunkX, chunkY, (x, y, floors) => {
      const floor = floors.find(isGround);
      if (!floor) return;
      heights.set(`${x},${y}`, floor.height);
      const isBeside = (key: string): boolean => Math.abs((heights.get(key) ?? Infinity) - floor.height) < 2 * cellSize;
      if ([`${x - 1},${y}`, `${x},${y - 1}`, `${x - 1},${y - 1}`].every(isBeside)) area += cellSize * cellSize;
    });
    if (area >= LEAST_GROUND / 4) return true;
  }
  return false;
}

function noGround(file: string, cause: string): MapOptionError {
  return new MapOptionError("no-open-ground", () => `${file} has no walkable ground: ${cause}.`);
}

function sourceOf(rasteriser: Rasteriser, parts: readonly Part[], cellSize: number, lowest: number): TerrainSource {
  const chasm = new Chunk();
  chasm.palette = [CHASM_TRAITS];
  chasm.heights = new Float32Array(CHUNK_COLUMNS).fill(quantiseHeight(lowest - CHASM_DEPTH));
  return {
    bounds: rasteriser.bounds,
    cellSize,
    cheapestCost: parts.reduce((least, { cell }) => Math.min(least, cell.cost ?? 1), 1),
    isWaterRegion: parts.some(({ use }) => use === "water") ? undefined : () => false,
    makeChunk(chunkX, chunkY): Chunk {
      let chunk = chasm;
      rasteriser.trace(chunkX, chunkY, (x, y, floors) => {
        if (chunk === chasm) chunk = chasm.copy();
        chunk.setColumn(columnOf(x, y), floors);
      });
      return chunk;
    },
  };
}

export function buildMeshMap(read: MeshFile, options: LoadOptions): LoadedMap {
  const { cellSize: asked = USUAL_CELL_SIZE, onProgress } = options;
  const cellSize = CELL_SIZES.find((size) => asked > size * Math.SQRT1_2) ?? CELL_SIZES[CELL_SIZES.length - 1];
  const mesh = inMetres(read, options);
  const { file, format } = mesh;
  const level = readLevel(mesh, options.properties);
  const { parts, objects } = level;
  const solid = nodesOf(parts.filter(({ use }) => use === "solid"));
  if (solid.length === 0)
    throw noGround(
      file,
      triangleCount(mesh.nodes) === 0
        ? "it has no triangles"
        : "by their names and properties, none of its objects is solid",
    );
  const doubts = requirePlausible(solid, file, options);
  const extent = withShore(extentOf(solid), extentOf(nodesOf(parts.filter(({ use }) => use === "water"))));
  requireSize(solid, extent, cellSize, file);
  onProgress?.(0.7);
  const bounds = boundsOf(extent);
  const rasteriser = new Rasteriser(parts, scaleBox(bounds, 1 / cellSize), cellSize, (share) =>
    onProgress?.(0.7 + 0.3 * share),
  );
  if (!hasGround(rasteriser, cellSize)) {
    const cause = `${file} has no walkable ground: all of its ${bounds.width} × ${bounds.height} m are too steep, too cramped or too small to stand on`;
    throw new MapOptionError(
      "no-open-ground",
      (spell) =>
        `${cause}. If it has z up, pass ${spell({ up: "z" })}; if it is not in metres, pass a factor, as in ${spell({ scale: 100 })}.`,
    );
  }
  const rounded =
    asked === cellSize
      ? []
      : [`Cells are ${cellSize} m, which is the nearest to ${asked} m of the sizes that there are.`];
  return loadedMap({
    format,
    terrain: Terrain.fromSource(sourceOf(rasteriser, parts, cellSize, extent.low[2])),
    tiles: bounds,
    projection: { ...UNIT_LAYOUT, cellsPerTile: 1 },
    convention: { detected: true, description: `${level.description} (${counted(triangleCount(solid), "triangle")})` },
    objects,
    notes: [...rounded, ...doubts, ...level.notes],
    art: {
      drawing: () => ({ kind: "mesh", files: ["level.glb"] }),
      async read(index) {
        requireChoice("index", index, [0]);
        return (await import("./scenery.ts")).writeScenery(level);
      },
    },
  });
}
