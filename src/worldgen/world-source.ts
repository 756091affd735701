import { type Box, distanceToSegment, length } from "../base/point.ts";
import type { RoadGraph } from "../nav/roads/road-graph.ts";
import { forEachSquare } from "../nav/roads/squares.ts";
import { type Floor, quantiseHeight } from "../terrain/cell.ts";
import { CHUNK_COLUMNS, CHUNK_SIZE, Chunk, chunkKey } from "../terrain/chunk.ts";
import type { TerrainSource } from "../terrain/source.ts";
import { cellCentre } from "./curves.ts";
import { CHUNK_RADIUS, type ChunkCanvas, GroundPainter } from "./ground-painter.ts";
import { type Land, OPEN_WATER_DEPTH, paintOf } from "./land/land.ts";
import { cutValleys, depthIn, gapTo, type RiverReach, type Rivers } from "./land/rivers.ts";
import { BridgeDeck } from "./settlement/bridges.ts";
import type { Place, Settlement } from "./settlement/settlement.ts";
import { FIELD_REACH, plotAt, TOWER_RADIUS, type Town } from "./settlement/town-plan.ts";
import { PAINT, PALETTE, SURFACES, type Surface } from "./surfaces.ts";
import {
  drawDeck,
  drawDen,
  drawFarmland,
  drawRoad,
  drawScatter,
  drawTown,
  farmedPaint,
  HALF_CLEARING,
  type Stretch,
} from "./works.ts";

/** The ground at a point, without roads, bridges, trees or the heights of buildings. */
export interface Overview {
  /** Metres. Under water this is the bed. */
  height: number;
  /** Depth in metres. */
  water: number;
  /** What the ground is there. */
  surface: Surface;
}

/** Metres a side of the squares by which towns and dens are filed: a whole number of chunks. */
const SITE_SQUARE = 256;
/** Metres between the points at which a region is tried for open water. */
const SOUNDING_STRIDE = 8;

function fileBySquare<Site extends Place | Town>(sites: readonly Site[], reach: number): Map<number, Site[]> {
  const bySquare = new Map<number, Site[]>();
  for (const site of sites) {
    forEachSquare([site.x, site.y, site.x, site.y], 0, SITE_SQUARE, reach * site.radius, (column, row) => {
      bySquare.set(chunkKey(column, row), [...(bySquare.get(chunkKey(column, row)) ?? []), site]);
    });
  }
  return bySquare;
}

function filedAt<Site>(bySquare: Map<number, Site[]>, x: number, y: number): Site[] {
  return bySquare.get(chunkKey(Math.floor(x / SITE_SQUARE), Math.floor(y / SITE_SQUARE))) ?? [];
}

function runsThrough({ a, b, halfWidth }: RiverReach, chunkX: number, chunkY: number): boolean {
  let touches = false;
  const touch = (): void => {
    touches = true;
  };
  forEachSquare([a.x, a.y, b.x, b.y], 0, CHUNK_SIZE, halfWidth, touch, { x: chunkX, y: chunkY, width: 1, height: 1 });
  return touches;
}

/** A generated world as a terrain reads it. */
export class WorldSource implements TerrainSource {
  readonly bounds: Box;
  readonly cheapestCost = 1;
  private readonly land: Land;
  private readonly rivers: Rivers;
  private readonly graph: RoadGraph;
  private readonly seed: number;
  private readonly ground: GroundPainter;
  private readonly towns: Map<number, Town[]>;
  private readonly dens: Map<number, Place[]>;
  private readonly waters = new Float32Array(CHUNK_COLUMNS);
  private readonly palette = [...PALETTE];

  constructor(land: Land, rivers: Rivers, { graph, towns, places }: Settlement, seed: number) {
    this.bounds = { x: 0, y: 0, width: land.grid.size, height: land.grid.size };
    this.land = land;
    this.rivers = rivers;
    this.graph = graph;
    this.seed = seed;
    this.ground = new GroundPainter(land, rivers);
    this.towns = fileBySquare(towns, FIELD_REACH);
    // Copied, since the caller is given the places and may change them.
    this.dens = fileBySquare(structuredClone(places.filter(({ kind }) => kind === "den")), 1);
  }

  makeChunk(chunkX: number, chunkY: number): Chunk {
    const chunk = new Chunk();
    const { waters } = this;
    const heights = new Float32Array(CHUNK_COLUMNS);
    const canvas = { left: chunkX * CHUNK_SIZE, top: chunkY * CHUNK_SIZE, heights, waters, paints: chunk.traitIndexes };
    const upper = new Map<number, readonly Floor[]>();
    this.ground.paint(canvas);
    this.drawWorks(canvas, this.edgesRound(chunkX, chunkY), upper);
    let isWet = false;
    for (let column = 0; column < CHUNK_COLUMNS; column++) {
      heights[column] = quantiseHeight(heights[column]);
      if (waters[column] === 0) continue;
      waters[column] = quantiseHeight(waters[column]);
      isWet = true;
    }
    chunk.heights = heights;
    chunk.waters = isWet ? waters.slice() : undefined;
    chunk.upper = upper.size > 0 ? upper : undefined;
    chunk.palette = this.palette;
    return chunk;
  }

  /** Any river or deep shore makes a region water, since a river narrower than a region still bars the way. */
  isWaterRegion(chunkX: number, chunkY: number): boolean {
    const [x, y] = [(chunkX + 0.5) * CHUNK_SIZE, (chunkY + 0.5) * CHUNK_SIZE];
    const isInRegion = (reach: RiverReach): boolean =>
      gapTo(reach, x, y) < reach.halfWidth + CHUNK_RADIUS && runsThrough(reach, chunkX, chunkY);
    if (!this.rivers.near(x, y).some(isInRegion)) return this.holdsOpenWater(chunkX * CHUNK_SIZE, chunkY * CHUNK_SIZE);
    return !this.graph.edgesInChunk(chunkX, chunkY).some((edge) => this.graph.kindOf(edge) === "bridge");
  }

  overview(x: number, y: number, spacing: number): Overview {
    const shore = this.land.shoreAt(x, y);
    const reaches = this.rivers.near(x, y);
    const top = cutValleys(this.land.topAt(x, y, shore), reaches, x, y);
    const water = reaches.reduce((most, reach) => Math.max(most, depthIn(reach, x, y)), shore * OPEN_WATER_DEPTH);
    if (water > 0) return { height: top - water, water, surface: "bed" };
    const isNearer = (reach: RiverReach): boolean => gapTo(reach, x, y) < spacing / 2;
    const passing = spacing > 0 ? this.rivers.within(x, y, spacing / 2).find(isNearer) : undefined;
    if (passing) return this.overview(passing.a.x, passing.a.y, 0);
    const { wood, stone, snow } = this.land.coverAt(x, y, top);
    const cell = cellCentre({ x, y });
    let paint = paintOf(shore, wood, stone, snow);
    for (const town of filedAt(this.towns, x, y)) {
      paint = plotAt(town, cell.x - town.x, cell.y - town.y)?.paint ?? farmedPaint(town, paint, cell.x, cell.y);
    }
    if (filedAt(this.dens, x, y).some((den) => length(x - den.x, y - den.y) < den.radius)) paint = PAINT.den;
    return { height: top, water: 0, surface: SURFACES[paint] };
  }

  private holdsOpenWater(left: number, top: number): boolean {
    const { coastal, grid } = this.land;
    const isCoastal = (dx: number, dy: number): boolean => coastal[grid.tileAt(left + dx, top + dy)] === 1;
    if (
      !(isCoastal(0, 0) || isCoastal(CHUNK_SIZE, 0) || isCoastal(0, CHUNK_SIZE) || isCoastal(CHUNK_SIZE, CHUNK_SIZE))
    ) {
      return false;
    }
    for (let y = top; y <= top + CHUNK_SIZE; y += SOUNDING_STRIDE) {
      for (let x = left; x <= left + CHUNK_SIZE; x += SOUNDING_STRIDE) if (this.land.shoreAt(x, y) > 0) return true;
    }
    return false;
  }

  /** In rising order, so that what overlaps is drawn alike in every chunk. */
  private edgesRound(chunkX: number, chunkY: number): number[] {
    const edges = new Set<number>();
    for (let y = chunkY - 1; y <= chunkY + 1; y++) {
      for (let x = chunkX - 1; x <= chunkX + 1; x++) for (const edge of this.graph.edgesInChunk(x, y)) edges.add(edge);
    }
    return [...edges].sort((a, b) => a - b);
  }

  private stretchesNear(x: number, y: number, edges: readonly number[]): Stretch[] {
    const stretches: Stretch[] = [];
    for (const edge of edges) {
      const line = this.graph.polylineOf(edge);
      for (let at = 0; at + 2 < line.length; at += 2) {
        const [ax, ay, bx, by] = [line[at], line[at + 1], line[at + 2], line[at + 3]];
        if (distanceToSegment(x, y, ax, ay, bx, by) > CHUNK_RADIUS + HALF_CLEARING + 1) continue;
        stretches.push({ ax, ay, bx, by, paved: this.graph.kindOf(edge) !== "wild" });
      }
    }
    return stretches;
  }

  private drawWorks(canvas: ChunkCanvas, edges: readonly number[], upper: Map<number, readonly Floor[]>): void {
    const [x, y] = [canvas.left + CHUNK_SIZE / 2, canvas.top + CHUNK_SIZE / 2];
    const gapFrom = (site: Town | Place): number => length(site.x - x, site.y - y) - CHUNK_RADIUS;
    const towns = filedAt(this.towns, x, y);
    const stretches = this.stretchesNear(x, y, edges);
    for (const town of towns) if (gapFrom(town) < FIELD_REACH * town.radius) drawFarmland(canvas, town);
    for (const den of filedAt(this.dens, x, y)) if (gapFrom(den) < den.radius) drawDen(canvas, den);
    for (const stretch of stretches) if (stretch.paved) drawRoad(canvas, stretch);
    for (const town of towns) if (gapFrom(town) < town.radius + TOWER_RADIUS + 1) drawTown(canvas, town, this.rivers);
    for (const { kind, from, to } of edges.map((edge) => this.graph.edges[edge])) {
      if (kind === "bridge")
        drawDeck(canvas, new BridgeDeck(this.graph.nodes[from], this.graph.nodes[to], this.rivers), upper);
    }
    drawScatter(canvas, this.seed, stretches);
  }
}
