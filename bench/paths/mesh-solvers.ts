// Both navmesh libraries get the open cells as flat triangles, in tiles of 64 m and voxels of half a metre. Walls are
// not widened by a radius, since that would close the maps' gaps of one cell.
import { DEFAULT_QUERY_FILTER, type FindPathResult, findPath } from "navcat";
import * as blocks from "navcat/blocks";
import { init, type NavMesh, NavMeshQuery, type Vector3 } from "recast-navigation";
import { generateTiledNavMesh } from "recast-navigation/generators";
import type { Solver } from "./solver.ts";

const VOXEL = 0.5;
const TILE = 64;
/** In voxels: more than the gap under a wall's slope. */
const HEADROOM = 12;
/** In voxels. */
const LONGEST_EDGE = 64;
const MOST_POLYGONS = 65_535;

interface Mesh {
  positions: number[];
  indices: number[];
}

/**
 * Two triangles for each run of like cells, inside a wall. The libraries' y axis points up. Walls are slopes too
 * steep to stand on: were they holes, the ground beside them would be dropped as a ledge.
 */
function meshOf(rows: string[]): Mesh {
  const mesh: Mesh = { positions: [], indices: [] };
  const wall = "#".repeat(rows[0].length);
  for (const [line, row] of [wall, ...rows, wall].entries()) {
    for (const { 0: run, index } of `#${row}#`.matchAll(/\.+|#+/g)) {
      const first = mesh.positions.length / 3;
      const [low, high] = run[0] === "#" ? [2, 4.5] : [0, 0];
      // Drawn a little small, so that no edge spills into the next voxel.
      const [left, right, top, bottom] = [index - 0.99, index + run.length - 1.01, line - 0.99, line - 0.01];
      mesh.positions.push(left, low, top, left, high, bottom, right, high, bottom, right, low, top);
      mesh.indices.push(first, first + 1, first + 2, first, first + 2, first + 3);
    }
  }
  // Two points with no area pin the bounds, and so the voxels, to whole cells.
  const corner = mesh.positions.length / 3;
  mesh.positions.push(-1, -1, -1, rows[0].length + 1, 6, rows.length + 1);
  mesh.indices.push(corner, corner, corner, corner + 1, corner + 1, corner + 1);
  return mesh;
}

/** An edit costs a navmesh the building of one tile, which here includes the wall round it. */
function tileRound(rows: string[], x: number, y: number): string[] {
  const [left, top] = [x - (x % TILE), y - (y % TILE)];
  return rows.slice(top, top + TILE - 2).map((row) => row.slice(left, left + TILE - 2));
}

function buildDetour(rows: string[]): NavMesh {
  const { positions, indices } = meshOf(rows);
  const built = generateTiledNavMesh(positions, indices, {
    cs: VOXEL,
    ch: VOXEL,
    tileSize: TILE / VOXEL,
    walkableRadius: 0,
    walkableHeight: HEADROOM,
    walkableClimb: 1,
    minRegionArea: 0,
    maxEdgeLen: LONGEST_EDGE,
    maxSimplificationError: 0.9,
  });
  if (!built.success) throw new Error(`Recast could not build the map: ${built.error}`);
  return built.navMesh;
}

export async function detour(): Promise<Solver> {
  await init();
  return {
    name: "recast-navigation",
    anyAngle: true,
    queries: 150,
    edits: 2,
    prepare(rows) {
      const navMesh = buildDetour(rows);
      const query = new NavMeshQuery(navMesh, { maxNodes: MOST_POLYGONS });
      const options = { halfExtents: { x: 1, y: 2, z: 1 }, maxPathPolys: 8192, maxStraightPathPoints: 4096 };
      let outsideBytes = 0;
      for (let tile = 0; tile < navMesh.getMaxTiles(); tile++) outsideBytes += navMesh.getTile(tile).dataSize();
      return {
        search: (from, to) => query.computePath({ x: from.x, y: 0, z: from.y }, { x: to.x, y: 0, z: to.y }, options),
        cornersOf: (path) => (path as { path: Vector3[] }).path.map(({ x, z }) => ({ x, y: z })),
        toggle(x, y) {
          for (let i = 0; i < 2; i++) buildDetour(tileRound(rows, x, y)).destroy();
        },
        outsideBytes,
        dispose() {
          query.destroy();
          navMesh.destroy();
        },
      };
    },
  };
}

function buildNavcat(rows: string[]): blocks.TiledNavMeshResult["navMesh"] {
  return blocks.generateTiledNavMesh(meshOf(rows), {
    cellSize: VOXEL,
    cellHeight: VOXEL,
    tileSizeVoxels: TILE / VOXEL,
    tileSizeWorld: TILE,
    walkableRadiusVoxels: 0,
    walkableRadiusWorld: 0,
    walkableClimbVoxels: 1,
    walkableClimbWorld: VOXEL,
    walkableHeightVoxels: HEADROOM,
    walkableHeightWorld: HEADROOM * VOXEL,
    walkableSlopeAngleDegrees: 60,
    borderSize: 3,
    minRegionArea: 0,
    mergeRegionArea: 400,
    maxSimplificationError: 0.9,
    maxEdgeLength: LONGEST_EDGE,
    maxVerticesPerPoly: 6,
    detailSampleDistance: 3,
    detailSampleMaxError: 1,
  }).navMesh;
}

export const navcat: Solver = {
  name: "navcat",
  anyAngle: true,
  queries: 10,
  edits: 2,
  prepare(rows) {
    const navMesh = buildNavcat(rows);
    return {
      search: (from, to) => findPath(navMesh, [from.x, 0, from.y], [to.x, 0, to.y], [1, 2, 1], DEFAULT_QUERY_FILTER),
      cornersOf: (path) => (path as FindPathResult).path.map(({ position }) => ({ x: position[0], y: position[2] })),
      toggle(x, y) {
        for (let i = 0; i < 2; i++) buildNavcat(tileRound(rows, x, y));
      },
    };
  },
};
