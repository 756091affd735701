// What has been built on a mesh, which its file does not show.
import { type Point, scaleBox } from "../../../base/point.ts";
import { CHASM } from "../../../terrain/cell.ts";
import type { ChunkStore } from "../../../terrain/chunk-store.ts";

/** Metres round the viewer, and the height at which a blocked floor is drawn. */
const [REACH, WALL_HEIGHT] = [48, 2];
const MOST_BLOCKS = 10_000;

/** Fives of x, y, width, bottom and top, in metres. Each is a solid block one cell deep, which the map did not come with. */
export function builtAround(store: ChunkStore, centre: Point): number[] {
  const { cellSize } = store;
  const box = { x: Math.floor(centre.x) - REACH, y: Math.floor(centre.y) - REACH, width: 2 * REACH, height: 2 * REACH };
  const blocks: number[] = [];
  /** By where it ends and its heights, where a block begins in the list. */
  const ends = new Map<string, number>();
  const add = (x: number, y: number, bottom: number, top: number): void => {
    const at = ends.get(`${x} ${y} ${bottom} ${top}`) ?? blocks.push(x * cellSize, y * cellSize, 0, bottom, top) - 5;
    blocks[at + 2] += cellSize;
    ends.set(`${x + 1} ${y} ${bottom} ${top}`, at);
  };
  for (const { x, y, floors } of store.editsIn(scaleBox(box, 1 / cellSize))) {
    if (blocks.length >= 5 * MOST_BLOCKS) break;
    const before = store.sourceFloors(x, y);
    for (const [layer, { height, traits }] of floors.entries()) {
      const below = floors[layer - 1];
      const same = before.find((floor) => floor.height === height);
      const ground = before.findLast((floor) => floor.height < height)?.height ?? height - cellSize;
      const underside = below ? Math.min(below.height + below.traits.headroom, height - 1 / 16) : -Infinity;
      if (!same) add(x, y, Math.max(ground, underside), height);
      else if (traits.blocked && !same.traits.blocked && traits.surface !== CHASM)
        add(x, y, height, height + WALL_HEIGHT);
    }
  }
  return blocks;
}
