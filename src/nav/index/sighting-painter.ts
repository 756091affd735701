import { CHUNK_SHIFT, CHUNK_SIZE, chunkKey, columnOf } from "../../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import type { Budget, Sliced } from "../budget.ts";
import { ChunkGrid } from "../grid/chunk-grid.ts";
import { grown } from "../grown.ts";
import type { JunctionGraph } from "./junction-graph.ts";
import { FIELD_SHIFT, X, Y } from "./junction-table.ts";
import { LISTS, PARTIAL_ENTRY, PATCH_MASK, PATCH_SHIFT, PATCHES_ACROSS, WHOLE_ENTRY } from "./sightings.ts";
import { StraightRun } from "./straight-run.ts";
import type { Tile } from "./tile.ts";
import { NodeBox } from "./tile-changes.ts";

const STEP_X = Int32Array.from(DIRECTION_X);
const STEP_Y = Int32Array.from(DIRECTION_Y);
const ANY_DISTANCE = 2 ** 29;
/** Chunks along a side of a map beyond which a junction's place may not fit an entry. */
const LONGEST_SIDE = 1000;
/** Words beyond which a table would save too little for its memory. */
const LONGEST_TABLE = 2 ** 13;
const WORK_PER_READ = 1 / 4;
const WORK_PER_ENTRY = 1 / 2;
/** A bit in each row of a word, and the first 0 to 4 rows of one. */
const COLUMN = 0x01010101;
const ROWS = Int32Array.of(0, 0xff, 0xffff, 0xffffff, -1);
/** A sighting is a junction, the two words of the nodes that see it, and the sighting before it in the same patch. */
const SIGHTING = 4;

/** A table has room for one floor, and beside dense blocks there are too many junctions for it to pay. */
const wantsTable = (tile: Tile | undefined): tile is Tile => tile?.layers === 1 && tile.dense === 0;

/** Makes the tables of some tiles. Seeing goes both ways, so it marks the nodes that each junction sees. */
export class SightingPainter {
  private readonly graph: JunctionGraph;
  private readonly run: StraightRun;
  private readonly tiles: ChunkGrid;
  private readonly box = new NodeBox();
  /** Patches in a row of the box. */
  private readonly across: number;
  /** By patch: its latest sighting, or 0, or −1 where its tile gets no table. */
  private readonly latest: Int32Array;
  private sightings = new Int32Array(256 * SIGHTING);
  private end = SIGHTING;
  private junction = 0;

  /** For the tile with this number in the graph's grid, or for all. */
  constructor(graph: JunctionGraph, index?: number) {
    const { grid, walk } = graph;
    const corner = (at: number) => ({ x: grid.chunkX(at) * CHUNK_SIZE, y: grid.chunkY(at) * CHUNK_SIZE });
    this.graph = graph;
    this.run = new StraightRun(graph);
    this.tiles = new ChunkGrid(index === undefined ? walk.bounds : { ...corner(index), width: 1, height: 1 });
    const { left, top, width, height, count } = this.tiles;
    this.box.reset(left * CHUNK_SIZE, top * CHUNK_SIZE);
    this.box.include((left + width) * CHUNK_SIZE - 1, (top + height) * CHUNK_SIZE - 1);
    this.across = width * PATCHES_ACROSS;
    this.latest = new Int32Array(count * PATCHES_ACROSS * PATCHES_ACROSS).fill(-1);
  }

  /** The graph must be whole, and stay as it is until this has ended. */
  *paint(budget: Budget): Sliced<void> {
    const { graph, tiles, run } = this;
    if (Math.max(graph.grid.width, graph.grid.height) > LONGEST_SIDE) return;
    const keys = Array.from({ length: tiles.count }, (_, at) => chunkKey(tiles.chunkX(at), tiles.chunkY(at)));
    const wanted = keys.map((key) => graph.tiles.get(key)).filter(wantsTable);
    for (const tile of wanted) for (let list = 0; list < LISTS; list += 2) this.latest[this.patchOf(tile, list)] = 0;
    for (const key of new Set(wanted.flatMap(({ watchers }) => watchers))) {
      const home = graph.tiles.get(key) as Tile;
      for (const junction of home.junctions) {
        if (!graph.table.dependsOn(junction, this.box)) continue;
        run.reads = 0;
        this.paintFrom(home, junction);
        if (budget.charge(run.reads * WORK_PER_READ)) yield;
      }
    }
    for (const tile of wanted) {
      const table = this.tableOf(tile);
      if (table.length <= LONGEST_TABLE) graph.sightings.keep(graph.grid.indexOf(tile.chunkX, tile.chunkY), table);
      if (budget.charge((table.length / PARTIAL_ENTRY) * WORK_PER_ENTRY)) yield;
    }
  }

  private paintFrom(tile: Tile, junction: number): void {
    const { run, graph } = this;
    const { diagonals } = graph.walk;
    const x = graph.table.fields[(junction << FIELD_SHIFT) + X];
    const y = graph.table.fields[(junction << FIELD_SHIFT) + Y];
    const layer = graph.table.layerOf(junction);
    const axes = tile.axesAt(tile.chunk.slotOf(columnOf(x, y), layer));
    this.junction = junction;
    for (let direction = 0; direction < 4; direction += diagonals ? 1 : 2) {
      const clear = run.from(tile, x, y, layer, direction, 0, ANY_DISTANCE);
      this.paintRun(x, y, direction, 1, run.from(tile, x, y, layer, direction, 1, clear));
    }
    const gliding = diagonals ? (axes & 1 ? 0x50 : 0) | (axes & 2 ? 0xa0 : 0) : 0b1010;
    for (let rest = gliding; rest !== 0; rest &= rest - 1)
      this.paintGlide(tile, x, y, layer, 31 - Math.clz32(rest & -rest));
  }

  private paintGlide(first: Tile, fromX: number, fromY: number, fromLayer: number, direction: number): void {
    const { run } = this;
    const axis = direction & 1;
    const before = direction >= 4 ? direction - 4 : direction - 1;
    const after = (direction >= 4 ? direction - 3 : direction + 1) & 3;
    let [tile, x, y, layer] = [first, fromX, fromY, fromLayer];
    let slot = tile.chunk.slotOf(columnOf(x, y), layer);
    let reachBefore = run.from(tile, x, y, layer, before, axis, ANY_DISTANCE);
    let reachAfter = run.from(tile, x, y, layer, after, axis, ANY_DISTANCE);
    while (tile.chunk.links[slot] & (1 << direction)) {
      layer = tile.chunk.targetLayer(slot, direction);
      x += STEP_X[direction];
      y += STEP_Y[direction];
      if (x >> CHUNK_SHIFT !== tile.chunkX || y >> CHUNK_SHIFT !== tile.chunkY) tile = this.graph.tileOf(x, y);
      slot = tile.chunk.slotOf(columnOf(x, y), layer);
      if (tile.stopsOn(slot, axis)) return;
      run.reads++;
      if (reachBefore > 0) reachBefore = run.from(tile, x, y, layer, before, axis, reachBefore);
      if (reachAfter > 0) reachAfter = run.from(tile, x, y, layer, after, axis, reachAfter);
      this.paintRun(x, y, before, 0, reachBefore);
      this.paintRun(x, y, after, 1, reachAfter);
    }
  }

  /** Marks the nodes from `nearest` to `farthest` steps away in a straight direction. */
  private paintRun(fromX: number, fromY: number, direction: number, nearest: number, farthest: number): void {
    const { box, across } = this;
    const level = (direction & 1) === 0;
    const line = level ? fromY - box.top : fromX - box.left;
    if (line < 0 || line > (level ? box.bottom - box.top : box.right - box.left)) return;
    const from = level ? fromX - box.left : fromY - box.top;
    const first = Math.max(0, direction < 2 ? from + nearest : from - farthest);
    const last = Math.min(
      level ? box.right - box.left : box.bottom - box.top,
      direction < 2 ? from + farthest : from - nearest,
    );
    for (let at = first; at <= last; at = (at | PATCH_MASK) + 1) {
      const start = at & PATCH_MASK;
      const end = Math.min(last - at + start, PATCH_MASK) + 1;
      if (level) {
        const bits = ((1 << end) - (1 << start)) << ((line & 3) << PATCH_SHIFT);
        this.mark((line >> PATCH_SHIFT) * across + (at >> PATCH_SHIFT), line & 4 ? 0 : bits, line & 4 ? bits : 0);
        continue;
      }
      const column = COLUMN << (line & PATCH_MASK);
      const upper = ROWS[Math.min(end, 4)] & ~ROWS[Math.min(start, 4)];
      const lower = ROWS[Math.max(end - 4, 0)] & ~ROWS[Math.max(start - 4, 0)];
      this.mark((at >> PATCH_SHIFT) * across + (line >> PATCH_SHIFT), column & upper, column & lower);
    }
  }

  private mark(patch: number, upper: number, lower: number): void {
    let at = this.latest[patch];
    if (at < 0) return;
    if (at === 0 || this.sightings[at] !== this.junction) {
      if (this.end === this.sightings.length) this.sightings = grown(this.sightings, 2 * this.end);
      this.sightings[this.end] = this.junction;
      this.sightings[this.end + 3] = at;
      this.latest[patch] = at = this.end;
      this.end += SIGHTING;
    }
    this.sightings[at + 1] |= upper;
    this.sightings[at + 2] |= lower;
  }

  private patchOf({ chunkX, chunkY }: Tile, list: number): number {
    const row = (chunkY - this.tiles.top) * PATCHES_ACROSS + (list >> 3);
    return row * this.across + (chunkX - this.tiles.left) * PATCHES_ACROSS + ((list >> 1) & 3);
  }

  private tableOf(tile: Tile): Int32Array {
    const { sightings, latest } = this;
    const { fields } = this.graph.table;
    const words = Array.from({ length: LISTS + 1 }, () => 0);
    for (let list = 0; list < LISTS; list++) {
      // No end that is looked up lies on a stop, so those may count as seeing anything.
      const upperStops = stopsIn(tile, list, 0);
      const lowerStops = stopsIn(tile, list, 4);
      words[list] = words.length;
      for (let at = latest[this.patchOf(tile, list)]; at > 0; at = sightings[at + 3]) {
        const upper = sightings[at + 1] | upperStops;
        const lower = sightings[at + 2] | lowerStops;
        const size = (upper & lower) === -1 ? WHOLE_ENTRY : PARTIAL_ENTRY;
        if (size !== (list & 1 ? PARTIAL_ENTRY : WHOLE_ENTRY)) continue;
        const x = fields[(sightings[at] << FIELD_SHIFT) + X] - tile.chunkX * CHUNK_SIZE;
        const y = fields[(sightings[at] << FIELD_SHIFT) + Y] - tile.chunkY * CHUNK_SIZE;
        words.push(sightings[at], (x & 0xffff) | (y << 16));
        if (size === PARTIAL_ENTRY) words.push(upper, lower);
      }
    }
    words[LISTS] = words.length;
    return new Int32Array(words);
  }
}

/** The stops among four rows of a list's patch. */
function stopsIn(tile: Tile, list: number, firstRow: number): number {
  const top = ((list >> 3) << PATCH_SHIFT) + firstRow;
  const left = ((list >> 1) & 3) << PATCH_SHIFT;
  let stops = 0;
  for (let row = 0; row < 4; row++) stops |= ((tile.stopsIn(top + row) >> left) & 0xff) << (row << PATCH_SHIFT);
  return stops;
}
