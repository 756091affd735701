import { contains, distance, type Point } from "../../../base/point.ts";
import { footOn } from "../../../nav/roads/polyline.ts";
import type { RoadGraph } from "../../../nav/roads/road-graph.ts";
import { forEachSquare } from "../../../nav/roads/squares.ts";
import type { Cell } from "../../../terrain/cell.ts";
import { CHUNK_SIZE } from "../../../terrain/chunk.ts";
import type { Terrain } from "../../../terrain/terrain.ts";

/** Metres. A longer stroke is refused, so that one message cannot stall a tick. */
const LONGEST_STROKE = 256;
/** Metres from a bridge's course within which a click means that bridge, and its deck is looked for. */
const BRIDGE_REACH = 8;
const WALL = "wall";
const AROUND = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx) => [dx, dy]));

/** The viewer's edits. Each method answers with what to tell the builder, if anything. */
export class BuildTools {
  private readonly terrain: Terrain;
  /** The map as it was loaded, from which what was built over or knocked down is put back. */
  private readonly original: Terrain;
  private readonly graph: RoadGraph | undefined;

  constructor(terrain: Terrain, original: Terrain, graph: RoadGraph | undefined) {
    this.terrain = terrain;
    this.original = original;
    this.graph = graph;
  }

  /** Builds or clears from one cell to another, with no diagonal gaps. */
  stroke(from: Point, to: Point, build: boolean): string | undefined {
    if (distance(from, to) > LONGEST_STROKE) return `A stroke can be at most ${LONGEST_STROKE} m long.`;
    if (![from, to].every(({ x, y }) => contains(this.terrain.bounds, x, y))) return "That is outside the map.";
    let [x, y] = [Math.floor(from.x), Math.floor(from.y)];
    const [across, down] = [Math.floor(to.x) - x, Math.floor(to.y) - y];
    for (let wentAcross = 0, wentDown = 0; wentAcross + wentDown <= Math.abs(across) + Math.abs(down); ) {
      if (this.terrain.cellSize < 1) this.paintFineCells(x, y, build);
      else if (build) this.build(x, y);
      else this.clear(x, y);
      if ((wentAcross + 0.5) * Math.abs(down) < (wentDown + 0.5) * Math.abs(across)) {
        x += Math.sign(across);
        wentAcross++;
      } else {
        y += Math.sign(down);
        wentDown++;
      }
    }
    return undefined;
  }

  /** Takes away the deck of the bridge near a point, or puts it back. The zone notices, as it does any edit. */
  toggleBridge(near: Point): string {
    const course = contains(this.terrain.bounds, near.x, near.y) ? this.bridgeNear(near) : undefined;
    if (!course) return "There is no bridge there.";
    const deck = this.deckOf(course);
    if (deck.length === 0) return "That bridge has no deck over water to take away.";
    const stands = deck.every(({ x, y, floors }) => this.terrain.cellsAt(x, y).length === floors.length);
    for (const { x, y, floors } of deck) this.terrain.setFloors(x, y, stands ? floors.slice(0, -1) : floors);
    return stands ? "The bridge falls." : "The bridge stands again.";
  }

  /** In a mesh, a wall takes the lowest open floors of a square metre, and clearing undoes only that. */
  private paintFineCells(left: number, top: number, build: boolean): void {
    const { terrain, original } = this;
    for (let y = top; y < top + 1; y += terrain.cellSize) {
      for (let x = left; x < left + 1; x += terrain.cellSize) {
        const floors = terrain.cellsAt(x, y);
        const wall = floors.find(({ blocked, surface }) => blocked && surface === WALL);
        const open = floors.find(({ blocked }) => !blocked);
        if (build && open && !wall) terrain.setCell(x, y, { blocked: true, surface: WALL }, open.height);
        if (build || !wall) continue;
        const surface = original.cellsAt(x, y).find(({ height }) => height === wall.height)?.surface ?? "";
        terrain.setCell(x, y, { blocked: false, surface }, wall.height);
      }
    }
  }

  private build(x: number, y: number): void {
    if (!this.terrain.isBlocked(x, y)) this.terrain.setCell(x, y, { blocked: true, surface: WALL });
  }

  private clear(x: number, y: number): void {
    if (!this.terrain.isBlocked(x, y)) return;
    const before = this.original.cellAt(x, y);
    if (!before.blocked) {
      this.terrain.setCell(x, y, { blocked: false, surface: before.surface }, this.terrain.cellAt(x, y).height);
      return;
    }
    // A tree or a house may have its top for its height, so it gives way to the lowest open ground beside it.
    const open = AROUND.map(([dx, dy]) => this.terrain.cellAt(x + dx, y + dy)).filter(({ blocked }) => !blocked);
    const [lowest] = open.sort((a, b) => a.height - b.height);
    const layered = this.terrain.cellsAt(x, y).length > 1;
    const height = lowest && !layered ? Math.min(lowest.height, before.height) : before.height;
    this.terrain.setCell(x, y, { blocked: false, headroom: Infinity, surface: lowest?.surface ?? "", height });
  }

  private bridgeNear({ x, y }: Point): Float64Array | undefined {
    const { graph } = this;
    if (!graph) return undefined;
    const [chunkX, chunkY] = [Math.floor(x / CHUNK_SIZE), Math.floor(y / CHUNK_SIZE)];
    return AROUND.flatMap(([dx, dy]) => graph.edgesInChunk(chunkX + dx, chunkY + dy))
      .filter((edge) => graph.kindOf(edge) === "bridge")
      .map((edge) => graph.polylineOf(edge))
      .filter((course) => footOn(course, x, y).gap <= BRIDGE_REACH)
      .sort((a, b) => footOn(a, x, y).gap - footOn(b, x, y).gap)[0];
  }

  private deckOf(course: Float64Array): { x: number; y: number; floors: Cell[] }[] {
    const deck = new Map<string, { x: number; y: number; floors: Cell[] }>();
    for (let at = 0; at + 2 < course.length; at += 2) {
      forEachSquare(course, at, 1, BRIDGE_REACH, (x, y) => {
        const floors = this.original.cellsAt(x, y);
        if (floors.length > 1 && floors[0].water > 0) deck.set(`${x},${y}`, { x, y, floors });
      });
    }
    return [...deck.values()];
  }
}
