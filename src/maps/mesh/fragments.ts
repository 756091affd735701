// Cuts triangles into the parts that lie over each cell of a chunk.
//
// A triangle counts in a cell if it touches the diamond between the middles of the cell's edges. No wall can pass
// between the diamonds, and a diagonal one takes up less of a doorway than if whole squares counted.
import { CHUNK_SIZE } from "../../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import type { MeshPiece } from "./mesh.ts";

/** The chunk, and one more row to its north and column to its west. */
export const SIDE = CHUNK_SIZE + 1;
export const NONE = -1;
/** Cells. A wall exactly on the border of two cells counts in one of them, and a floor that ends there stops short. */
const HAIR = 1 / 1024;
/** Metres that a wall gains across a cell, at the least. No floor can have such a rise. */
const WALL_RISE = 1.98;

/** Fragments are numbered, and each array holds one thing about them all. Heights are in metres. */
export class Fragments {
  /** By `cellAt`, a cell's last fragment. */
  readonly last = new Int32Array(SIDE * SIDE);
  readonly before: number[] = [];
  readonly low: number[] = [];
  readonly high: number[] = [];
  /** The height of its plane at the middle of the cell, and what that gains across the cell. NaN for a wall. */
  readonly middle: number[] = [];
  readonly riseX: number[] = [];
  readonly riseY: number[] = [];
  /** 1 if it covers the middle of the cell facing up, −1 if facing down, and else 0. */
  readonly facing: number[] = [];
  /** Bit d is set where it covers the middle of the cell's edge in direction d. */
  readonly edges: number[] = [];
  /** The caller's number for the piece that it is from. */
  readonly piece: number[] = [];
  private count = 0;
  private left = 0;
  private top = 0;
  private scale = 1;
  /** Fives of x, y, low, high and piece, for walls so slight that they stand between four diamonds. */
  private readonly posts: number[] = [];
  private polygon = new Float64Array(24);
  private clipped = new Float64Array(24);
  private readonly corners = new Float64Array(9);

  begin(chunkX: number, chunkY: number, cellSize: number): void {
    this.left = chunkX * CHUNK_SIZE;
    this.top = chunkY * CHUNK_SIZE;
    this.scale = 1 / cellSize;
    this.count = this.posts.length = 0;
    this.last.fill(NONE);
  }

  /** `x` and `y` are the chunk's own, from −1. */
  cellAt(x: number, y: number): number {
    return (y + 1) * SIDE + x + 1;
  }

  /** Adds the triangle whose corners start at `indices[first]`. */
  add({ positions, indices }: MeshPiece, first: number, piece: number): void {
    const c = this.corners;
    for (let corner = 0; corner < 3; corner++) {
      const at = 3 * indices[first + corner];
      c[3 * corner] = positions[at] * this.scale - this.left;
      c[3 * corner + 1] = positions[at + 1] * this.scale - this.top;
      c[3 * corner + 2] = positions[at + 2];
    }
    const area = (c[3] - c[0]) * (c[7] - c[1]) - (c[4] - c[1]) * (c[6] - c[0]);
    const riseX = ((c[5] - c[2]) * (c[7] - c[1]) - (c[8] - c[2]) * (c[4] - c[1])) / area;
    const riseY = ((c[8] - c[2]) * (c[3] - c[0]) - (c[5] - c[2]) * (c[6] - c[0])) / area;
    if (Math.abs(riseX) < WALL_RISE && Math.abs(riseY) < WALL_RISE) this.addSlope(area, riseX, riseY, piece);
    // Strips are joined by triangles with a repeated corner, which are nothing.
    else if (area !== 0 || !Number.isNaN(riseX) || !Number.isNaN(riseY)) this.addWall(piece);
  }

  /** Call it after the last triangle. A post takes the cell to its south-east, unless it is part of a wall beside it. */
  end(): void {
    const { posts } = this;
    for (let at = 0; at < posts.length; at += 5) {
      const [x, y, low, high] = [posts[at], posts[at + 1], posts[at + 2], posts[at + 3]];
      const isBeside = [0, 1, 2, 3].some((i) =>
        this.isFilled(this.cellAt(x - (i & 1), y - (i >> 1)), (low + high) / 2),
      );
      if (isBeside) posts[at] = Number.NaN;
    }
    for (let at = 0; at < posts.length; at += 5) {
      if (posts[at] >= 0)
        this.keep(posts[at], posts[at + 1], posts[at + 2], posts[at + 3], Number.NaN, 0, 0, 0, posts[at + 4]);
    }
  }

  private isFilled(cell: number, z: number): boolean {
    for (let i = this.last[cell]; i !== NONE; i = this.before[i])
      if (this.low[i] <= z && z <= this.high[i]) return true;
    return false;
  }

  private addSlope(area: number, riseX: number, riseY: number, piece: number): void {
    const [ax, ay, az, bx, by, bz, cx, cy, cz] = this.corners;
    const reach = 0.5 - HAIR;
    const sign = area > 0 ? 1 : -1;
    const lowest = Math.min(az, bz, cz);
    const highest = Math.max(az, bz, cz);
    const spread = Math.max(Math.abs(riseX), Math.abs(riseY)) / 2;
    const reachAB = -reach * Math.max(Math.abs(bx - ax), Math.abs(by - ay));
    const reachBC = -reach * Math.max(Math.abs(cx - bx), Math.abs(cy - by));
    const reachCA = -reach * Math.max(Math.abs(ax - cx), Math.abs(ay - cy));
    const lastX = Math.min(CHUNK_SIZE - 1, Math.floor(Math.max(ax, bx, cx) - HAIR));
    const lastY = Math.min(CHUNK_SIZE - 1, Math.floor(Math.max(ay, by, cy) - HAIR));
    const firstX = Math.max(-1, Math.floor(Math.min(ax, bx, cx) + HAIR));
    for (let y = Math.max(-1, Math.floor(Math.min(ay, by, cy) + HAIR)); y <= lastY; y++) {
      for (let x = firstX; x <= lastX; x++) {
        // A little off the middle, through which the edges of a tidy level so often run.
        const px = x + 0.50000031;
        const py = y + 0.50000013;
        const ab = sign * ((bx - ax) * (py - ay) - (by - ay) * (px - ax));
        const bc = sign * ((cx - bx) * (py - by) - (cy - by) * (px - bx));
        const ca = sign * ((ax - cx) * (py - cy) - (ay - cy) * (px - cx));
        if (ab < reachAB || bc < reachBC || ca < reachCA) continue;
        const covers = ab >= 0 && bc >= 0 && ca >= 0;
        if (!covers && !this.straddles(px, py, reach)) continue;
        const middle = az + riseX * (px - ax) + riseY * (py - ay);
        const low = Math.min(highest, Math.max(lowest, middle - spread));
        const high = Math.max(lowest, Math.min(highest, middle + spread));
        let edges = 0;
        for (let direction = 0; direction < 4; direction++) {
          const outX = sign * reach * DIRECTION_X[direction];
          const outY = sign * reach * DIRECTION_Y[direction];
          const isInside =
            ab + (bx - ax) * outY - (by - ay) * outX >= 0 &&
            bc + (cx - bx) * outY - (cy - by) * outX >= 0 &&
            ca + (ax - cx) * outY - (ay - cy) * outX >= 0;
          if (isInside) edges |= 1 << direction;
        }
        this.edges[this.count] = edges;
        this.keep(x, y, low, high, middle, riseX, riseY, covers ? -sign : 0, piece);
      }
    }
  }

  /** Whether the triangle is not wholly beyond any one side of the diamond round a point. */
  private straddles(x: number, y: number, reach: number): boolean {
    const c = this.corners;
    for (let turn = -1; turn <= 1; turn += 2) {
      const first = c[0] - x + turn * (c[1] - y);
      const second = c[3] - x + turn * (c[4] - y);
      const third = c[6] - x + turn * (c[7] - y);
      if (Math.min(first, second, third) > reach || Math.max(first, second, third) < -reach) return false;
    }
    return true;
  }

  private addWall(piece: number): void {
    const c = this.corners;
    for (let at = 0; at < 9; at += 3) {
      c[at] += HAIR;
      c[at + 1] += 2 * HAIR;
    }
    const [west, east] = [Math.min(c[0], c[3], c[6]), Math.max(c[0], c[3], c[6])];
    const [north, south] = [Math.min(c[1], c[4], c[7]), Math.max(c[1], c[4], c[7])];
    for (let y = Math.max(-1, Math.floor(north)); y <= Math.min(CHUNK_SIZE - 1, south); y++) {
      for (let x = Math.max(-1, Math.floor(west)); x <= Math.min(CHUNK_SIZE - 1, east); x++) {
        if (this.straddles(x + 0.5, y + 0.5, 0.5)) this.keepClipped(x, y, piece);
      }
    }
    const [x, y] = [Math.round(c[0]), Math.round(c[1])];
    const isNearCorner = (at: number): boolean => Math.abs(c[at] - x) + Math.abs(c[at + 1] - y) < 0.5;
    if (x >= 0 && y >= 0 && x < CHUNK_SIZE && y < CHUNK_SIZE && isNearCorner(0) && isNearCorner(3) && isNearCorner(6))
      this.posts.push(x, y, Math.min(c[2], c[5], c[8]), Math.max(c[2], c[5], c[8]), piece);
  }

  private keepClipped(x: number, y: number, piece: number): void {
    this.polygon.set(this.corners);
    let length = 9;
    for (let side = 0; side < 4 && length > 0; side++)
      length = this.clip(length, x + 0.5, y + 0.5, side & 1 ? 1 : -1, side & 2 ? 1 : -1);
    let low = Infinity;
    let high = -Infinity;
    for (let at = 2; at < length; at += 3) {
      low = Math.min(low, this.polygon[at]);
      high = Math.max(high, this.polygon[at]);
    }
    if (length > 0) this.keep(x, y, low, high, Number.NaN, 0, 0, 0, piece);
  }

  /** Cuts the polygon by one side of the diamond round (x, y), and returns how many numbers it has left. */
  private clip(length: number, x: number, y: number, outX: number, outY: number): number {
    const { polygon, clipped } = this;
    let kept = 0;
    for (let at = 0, last = length - 3; at < length; last = at, at += 3) {
      const before = 0.5 - outX * (polygon[last] - x) - outY * (polygon[last + 1] - y);
      const inside = 0.5 - outX * (polygon[at] - x) - outY * (polygon[at + 1] - y);
      if (before < 0 !== inside < 0) {
        const share = before / (before - inside);
        for (let i = 0; i < 3; i++) clipped[kept++] = polygon[last + i] + (polygon[at + i] - polygon[last + i]) * share;
      }
      if (inside >= 0) for (let i = 0; i < 3; i++) clipped[kept++] = polygon[at + i];
    }
    this.polygon = clipped;
    this.clipped = polygon;
    return kept;
  }

  private keep(
    x: number,
    y: number,
    low: number,
    high: number,
    middle: number,
    riseX: number,
    riseY: number,
    facing: number,
    piece: number,
  ): void {
    const at = this.count++;
    const cell = this.cellAt(x, y);
    this.before[at] = this.last[cell];
    this.last[cell] = at;
    this.low[at] = low;
    this.high[at] = high;
    this.middle[at] = middle;
    if (Number.isNaN(middle)) this.edges[at] = 0;
    this.riseX[at] = riseX;
    this.riseY[at] = riseY;
    this.facing[at] = facing;
    this.piece[at] = piece;
  }
}
