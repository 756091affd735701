// The handles, panes and panels of doors. Were they solid, they would stay in the doorway when the door opens.
import { wordsOf } from "../input/names.ts";
import { isMarkedSolid } from "./collision-meshes.ts";
import { type Extent, extentOf, type MeshNode } from "./mesh.ts";

/** Metres that a handle may stand out from its door. */
const HANDLE = 0.15;
/** Metres over a door's foot within which a thing is its threshold. */
const THRESHOLD = 0.3;
/** Metres a side of the squares by which doors are looked up. */
const SQUARE = 8;

/** A frame is higher than its door. */
function fits(part: Extent, door: Extent): boolean {
  const isWithin = (axis: number): boolean =>
    part.low[axis] >= door.low[axis] - HANDLE && part.high[axis] <= door.high[axis] + HANDLE;
  return isWithin(0) && isWithin(1) && part.high[2] <= door.high[2] && part.high[2] > door.low[2] + THRESHOLD;
}

function squareOf({ low, high }: Extent, dx = 0, dy = 0): string {
  const [x, y] = [0, 1].map((axis) => Math.floor((low[axis] + high[axis]) / 2 / SQUARE));
  return `${x + dx},${y + dy}`;
}

/** Those of `meshes` that lie within a door, and are its children, its siblings in a group, or named for a door. */
export function fittingsOf(doors: readonly MeshNode[], meshes: readonly MeshNode[]): Set<MeshNode> {
  const bySquare = new Map<string, Extent[]>();
  for (const door of doors) {
    const extent = extentOf([door]);
    for (let around = 0; around < 9; around++) {
      const square = squareOf(extent, (around % 3) - 1, Math.floor(around / 3) - 1);
      if (!bySquare.get(square)?.push(extent)) bySquare.set(square, [extent]);
    }
  }
  const holders = new Set(doors.flatMap((door) => (door.parent ? [door, door.parent] : door)));
  return new Set(
    meshes.filter((node) => {
      if (!(node.parent && holders.has(node.parent)) && !wordsOf(node.name).includes("door")) return false;
      const extent = extentOf([node]);
      return !isMarkedSolid(node) && bySquare.get(squareOf(extent))?.some((door) => fits(extent, door));
    }),
  );
}
