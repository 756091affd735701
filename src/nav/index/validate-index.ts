import { CHUNK_COLUMNS, CHUNK_SHIFT, chunkKey } from "../../terrain/chunk.ts";
import { NavAgent } from "../../terrain/walk/nav-agent.ts";
import { WalkChunk } from "../../terrain/walk/walk-chunk.ts";
import type { AreaMap, CutPlot } from "../areas/area-map.ts";
import {
  CORNER_ESCAPES,
  CORNER_LAYER,
  CORNER_LINKS,
  CORNER_NEXT,
  CORNER_VIEWS,
  CORNER_WORDS,
  CORNER_X,
  CORNER_Y,
  cornerAfter,
  escapeOf,
  UNLINKED,
} from "../areas/corners.ts";
import { evenLinksAt } from "../areas/even-links.ts";
import { type Ground, NONE, traceOutline } from "../areas/outline.ts";
import { PLOT_SHIFT, Plot } from "../areas/plot.ts";
import { RectangleCut } from "../areas/rectangles.ts";
import { ArcFinder } from "./arc-finder.ts";
import { ArcScan } from "./arc-scan.ts";
import { ARC_STRIDE, ArcList, PAGE_MASK, PAGE_SHIFT, TARGET_SHIFT } from "./arcs.ts";
import type { JunctionGraph } from "./junction-graph.ts";
import { ARC_COUNT, ARCS, FIELD_SHIFT, WAY_COUNT } from "./junction-table.ts";
import type { Landmarks } from "./landmarks.ts";
import type { SearchIndex } from "./search-index.ts";
import { BOTH_AXES, Tile } from "./tile.ts";
import { changesBetween } from "./tile-changes.ts";

/** Columns from one node whose sightings are checked to the next. It meets every patch, row and column of a tile. */
const SAMPLE_STRIDE = 11;

/** Throws if an index that searches would use now is not as the ground has it. It only reads. */
export function validateIndex(index: SearchIndex): void {
  const { graph, steering } = index;
  index.reachability.validate();
  if (!graph.isCurrent) return;
  validateTiles(graph);
  validateArcs(graph, index.isWhole);
  if (index.isWhole) validateSightings(graph);
  if (steering) validateLandmarks(graph, steering);
}

function arcsOf({ table: { fields, pages } }: JunctionGraph, junction: number): [number, number][] {
  const address = fields[(junction << FIELD_SHIFT) + ARCS];
  return Array.from({ length: fields[(junction << FIELD_SHIFT) + ARC_COUNT] }, (_, i) => [
    pages.words[address >> PAGE_SHIFT][(address & PAGE_MASK) + ARC_STRIDE * i],
    pages.costs[address >> PAGE_SHIFT][(address & PAGE_MASK) + ARC_STRIDE * i],
  ]);
}

/** Each tile is as marking it afresh makes it, and each junction is in its tile and no other. */
function validateTiles({ tiles, table, walk }: JunctionGraph): void {
  let count = 0;
  for (const tile of tiles.values()) {
    const fault = (): Error => new Error(`The junctions of chunk ${tile.chunkX},${tile.chunkY} are out of date.`);
    const fresh = tile.copy();
    fresh.mark(walk, (x, y, layer) => {
      const junction = tile.junctionOf(x, y, layer);
      const node = table.nodeOf(junction);
      const isLive = table.isLinked(junction) || table.isUnlinked(junction);
      if (!isLive || node.x !== x || node.y !== y || node.layer !== layer) throw fault();
      return junction;
    });
    if (!changesBetween(tile, fresh).isEmpty) throw fault();
    count += tile.junctions.length;
  }
  if (count !== table.count) throw new Error(`The tiles have ${count} junctions, and the table ${table.count}.`);
}

/** Each junction's arcs are as finding them afresh makes them, and every tile that they depend on knows of it. */
function validateArcs(graph: JunctionGraph, isWhole: boolean): void {
  const { tiles, table, walk } = graph;
  const nowhere = new Tile(0, 0, new WalkChunk());
  const read = new Set<Tile>();
  const tileOf = (x: number, y: number): Tile => {
    const tile = tiles.get(chunkKey(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT));
    if (tile) read.add(tile);
    return tile ?? nowhere;
  };
  const finder = new ArcFinder({ tileOf, noteRead: (tile) => read.add(tile) }, walk.diagonals);
  for (const tile of tiles.values()) {
    for (const junction of tile.junctions) {
      if (!isWhole && !table.isLinked(junction)) continue;
      const { x, y, layer } = table.nodeOf(junction);
      read.clear();
      finder.findAtJunction(tile, x, y, layer);
      const { words, costs, count } = finder.arcs;
      const kept = arcsOf(graph, junction);
      const isSame = ([word, cost]: [number, number], i: number): boolean => word === words[i] && cost === costs[i];
      if (!table.isLinked(junction) || kept.length !== count || !kept.every(isSame)) {
        throw new Error(`The arcs from ${x},${y},${layer} are out of date.`);
      }
      if ([...read].some(({ watchers }) => !watchers.includes(tile.key))) {
        throw new Error(`The arcs from ${x},${y},${layer} depend on a tile that they do not watch.`);
      }
    }
  }
}

/** Nodes all over each tile that has a table find there what a scan finds. */
function validateSightings({ tiles, sightings, walk }: JunctionGraph): void {
  const nowhere = new Tile(0, 0, new WalkChunk());
  const tileOf = (x: number, y: number): Tile => tiles.get(chunkKey(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT)) ?? nowhere;
  const scan = new ArcScan({ tileOf, noteRead() {} }, walk.diagonals);
  const [kept, fresh] = [new ArcList(), new ArcList()];
  for (const tile of tiles.values()) {
    if (!sightings.has(tile.chunkX, tile.chunkY)) continue;
    for (let column = 0; column < CHUNK_COLUMNS; column += SAMPLE_STRIDE) {
      if (tile.stopsAt(column)) continue;
      const [x, y] = [tile.xOf(column), tile.yOf(column)];
      fresh.count = 0;
      scan.scan(tile, x, y, 0, BOTH_AXES, fresh);
      sightings.lookUp(x, y, tile.chunk.costOf(column), kept);
      const isKept = (word: number, i: number): boolean =>
        Math.abs(kept.costs[kept.words.indexOf(word)] / fresh.costs[i] - 1) < 1e-6;
      if (kept.count !== fresh.count || !fresh.words.subarray(0, fresh.count).every(isKept))
        throw new Error(`The sightings from ${x},${y} are out of date.`);
    }
  }
}

/** The distances of two joined junctions differ by no more than their arc costs. */
function validateLandmarks(graph: JunctionGraph, landmarks: Landmarks): void {
  for (let junction = 0; junction < graph.table.end; junction++) {
    const ways = graph.table.fields[(junction << FIELD_SHIFT) + WAY_COUNT];
    for (const [arc, [word, cost]] of arcsOf(graph, junction).entries()) {
      for (const landmark of landmarks.usable) {
        const gap = landmarks.distanceOf(word >> TARGET_SHIFT, landmark) - landmarks.distanceOf(junction, landmark);
        // A way across a block may be one arc in one direction and several, each rounded, in the other.
        if ((arc < ways ? Math.abs(gap) : gap) <= cost * landmarks.scale * (1 + 1e-6) + 2) continue;
        throw new Error(
          `Landmark ${landmark} overestimates an arc from ${JSON.stringify(graph.table.nodeOf(junction))}.`,
        );
      }
    }
  }
}

/** Throws unless each plot's areas, outlines and corners are as working them out afresh makes them. It counts no work. */
export function validateAreas(areas: AreaMap): void {
  const { walk } = areas;
  areas.refresh();
  // These number a new plot or corner only where the map lacks one that it should have.
  const ground: Ground = {
    walk,
    linksAt: (x, y, layer) => evenLinksAt(walk, x, y, layer),
    rectangleOf: (area) => areas.rectangleOf(area),
    areaBeside: (x, y, layer, quadrant) => areas.areaBeside(x, y, layer, quadrant),
    cornerAt: (x, y, layer) => areas.cornerAt(x, y, layer),
  };
  const agent = new NavAgent(walk, walk.rules, 1);
  for (const cut of areas.plots.values()) {
    const fault = (part: string): Error =>
      new Error(`The ${part} of the plot at ${cut.plot.left},${cut.plot.top} are out of date.`);
    if (!isCutRight(areas, cut)) throw fault("areas");
    for (let view = 4 * cut.first; view < 4 * cut.end; view++) {
      const outline = areas.outlines[view];
      if (outline === NONE && !cut.isLinked) continue;
      if (outline === NONE || traceOutline(ground, view).some((word, i) => word !== areas.words[outline + i]))
        throw fault("outlines");
    }
    for (const [slot, corner] of cut.corners) {
      const [x, y, layer] = [CORNER_X, CORNER_Y, CORNER_LAYER].map((field) => areas.words[corner + field]);
      const level = agent.levelAt(agent.centreOf(x), agent.centreOf(y), layer);
      if (cut.plot.slotOf(x, y, layer) !== slot || areas.levelOf(corner) !== level) throw fault("corners");
      const isRight = cut.isLinked
        ? isLinkedRight(areas.words, ground, corner)
        : areas.words[corner + CORNER_LINKS] === UNLINKED;
      if (!isRight) throw fault("corners");
    }
  }
}

function isCutRight(areas: AreaMap, { plot, owners, first, end }: CutPlot): boolean {
  const { walk } = areas;
  const fresh = new RectangleCut(walk, new Plot(walk, plot.left >> PLOT_SHIFT, plot.top >> PLOT_SHIFT));
  const kept = Array.from({ length: end - first }, (_, i) => areas.rectangleOf(first + i));
  return (
    fresh.owners.length === owners.length &&
    fresh.owners.every((owner, slot) => owner === owners[slot]) &&
    JSON.stringify(fresh.rectangles) === JSON.stringify(kept)
  );
}

function isLinkedRight(words: Int32Array, ground: Ground, corner: number): boolean {
  const [x, y, layer] = [CORNER_X, CORNER_Y, CORNER_LAYER].map((field) => words[corner + field]);
  const links = ground.linksAt(x, y, layer);
  if (words[corner + CORNER_LINKS] !== links) return false;
  return [0, 1, 2, 3].every((side) => {
    if (words[corner + CORNER_NEXT + side] !== cornerAfter(ground, x, y, layer, side)) return false;
    const view = links & (16 << side) ? 4 * ground.areaBeside(x, y, layer, side) + side : NONE;
    if (words[corner + CORNER_VIEWS + side] !== view) return false;
    if (view === NONE) return true;
    // The view may lie in a plot that has lost its outlines. An escape needs no numbers from beyond it.
    const posts = traceOutline({ ...ground, areaBeside: () => view >> 2, cornerAt: () => corner }, view);
    const both = Int32Array.from([...words.subarray(corner, corner + CORNER_WORDS), ...posts]);
    return words[corner + CORNER_ESCAPES + side] === escapeOf(both, 0, side, CORNER_WORDS);
  });
}
