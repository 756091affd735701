import { chunkKey, chunkXOf, chunkYOf } from "../../terrain/chunk.ts";
import { NavAgent } from "../../terrain/walk/nav-agent.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import { Budget, UNLIMITED } from "../budget.ts";
import { grown } from "../grown.ts";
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
} from "./corners.ts";
import { evenLinksAt } from "./even-links.ts";
import { type Ground, NONE, traceOutline } from "./outline.ts";
import { PLOT_SHIFT, PLOT_SIZE, Plot } from "./plot.ts";
import { QUADRANT_X, QUADRANT_Y } from "./quadrants.ts";
import { type Rectangle, RectangleCut } from "./rectangles.ts";

const WEST = 2;
const NORTH = 3;
const WORK_PER_SLOT = 1 / 2;
const WORK_PER_NODE_READ = 1 / 2;
/** Searches that must miss a plot before it is worth linking, where cells are a metre. On finer ones, one does. */
const MISSES_PER_PLOT = 64;
const MOST_MISSED_PLOTS = 4096;
/** It starts afresh past this many words, and plots of 8 KB or more each, or when most words are out of date. */
const MOST_WORDS = 2 ** 23;
const MOST_PLOTS = 2048;
const FEWEST_STALE_WORDS = 2 ** 18;

/** A plot that has been cut into areas. */
export interface CutPlot {
  readonly plot: Plot;
  readonly owners: Uint16Array;
  /** Its areas' numbers. */
  readonly first: number;
  readonly end: number;
  /** By slot. */
  readonly corners: Map<number, number>;
  /** Whether all its views have outlines and its corners are linked, and the words that this took. */
  isLinked: boolean;
  words: number;
}

const keyOf = (x: number, y: number): number => chunkKey(x >> PLOT_SHIFT, y >> PLOT_SHIFT);

/**
 * A walk map's even ground as rectangular areas, and how those touch. Places are nodes' numbers, so a node's centre is a
 * whole number. It advances only by counted work: a plot is linked once searches have missed it, and unlinked when an
 * edit reaches it or a plot beside it.
 */
export class AreaMap implements Ground {
  readonly walk: WalkMap;
  /** Outlines and corners, which go by their addresses here. */
  words = new Int32Array(64);
  /** By view, `NONE` where it has none yet. */
  outlines = new Int32Array(4);
  readonly plots = new Map<number, CutPlot>();
  private used = 1;
  private staleWords = 0;
  private readonly areas: (Rectangle | undefined)[] = [undefined];
  /** By corner, the height of a body there. */
  private readonly levels = new Map<number, number>();
  private readonly misses = new Map<number, number>();
  /** Keys of the plots to link, and corners that are new in plots that are linked. */
  private readonly wanted = new Set<number>();
  private readonly unlinked: number[] = [];
  private readonly budget = new Budget();
  private readonly agent: NavAgent;
  private version: number;

  constructor(walk: WalkMap) {
    this.walk = walk;
    this.agent = new NavAgent(walk, walk.rules, 1);
    this.version = walk.version;
  }

  /** Drops what edits have changed. It must be called before anything is read, and may change every number. */
  refresh(): void {
    const { walk } = this;
    if (this.version === walk.version) return;
    if (this.plots.size > 0)
      for (const key of walk.changedSince(this.version)) this.drop(chunkXOf(key) >> 1, chunkYOf(key) >> 1);
    this.version = walk.version;
  }

  /** Whether the plot with a node is linked. If not, that counts as a miss. */
  has(x: number, y: number): boolean {
    const key = keyOf(x, y);
    if (this.plots.get(key)?.isLinked) return true;
    const { misses } = this;
    if (misses.size === MOST_MISSED_PLOTS) misses.clear();
    const count = (misses.get(key) ?? 0) + 1;
    misses.set(key, count);
    if (count >= MISSES_PER_PLOT || this.walk.store.cellSize < 1) this.wanted.add(key);
    return false;
  }

  /** Links the plots that searches have earned with up to `maxNodes` of work, and returns how much it did. */
  improve(maxNodes: number): number {
    return this.wanted.size > 0 ? this.budget.grant(maxNodes, this.work) : 0;
  }

  /** Links every plot now, or as many as leave it room. */
  prepare(): void {
    const { x, y, width, height } = this.walk.bounds;
    for (let top = y & -PLOT_SIZE; top < y + height; top += PLOT_SIZE) {
      for (let left = x & -PLOT_SIZE; left < x + width; left += PLOT_SIZE) {
        if (2 * this.used > MOST_WORDS || 2 * this.plots.size > MOST_PLOTS) return;
        this.wanted.add(keyOf(left, top));
        this.improve(UNLIMITED);
      }
    }
  }

  levelOf(corner: number): number {
    return this.levels.get(corner) as number;
  }

  rectangleOf(area: number): Rectangle {
    return this.areas[area] as Rectangle;
  }

  linksAt(x: number, y: number, layer: number): number {
    // Only edits of plots that it holds are heeded.
    if (((x + 1) & (PLOT_SIZE - 1)) < 2 || ((y + 1) & (PLOT_SIZE - 1)) < 2) this.plotOf(x, y);
    this.budget.charge(WORK_PER_NODE_READ);
    return evenLinksAt(this.walk, x, y, layer);
  }

  areaBeside(nodeX: number, nodeY: number, nodeLayer: number, quadrant: number): number {
    const { walk } = this;
    let x = nodeX;
    let y = nodeY;
    let layer = nodeLayer;
    if (QUADRANT_X[quadrant] < 0) layer = walk.stepLayer(x--, y, layer, WEST);
    if (QUADRANT_Y[quadrant] < 0) layer = walk.stepLayer(x, y--, layer, NORTH);
    const { plot, owners, first } = this.plotOf(x, y);
    return first + owners[plot.slotOf(x, y, layer)] - 1;
  }

  cornerAt(x: number, y: number, layer: number): number {
    const { plot, corners, isLinked } = this.plotOf(x, y);
    const slot = plot.slotOf(x, y, layer);
    let corner = corners.get(slot);
    if (corner !== undefined) return corner;
    corner = this.append([x, y, layer, UNLINKED], CORNER_WORDS);
    corners.set(slot, corner);
    this.levels.set(corner, this.agent.levelAt(this.agent.centreOf(x), this.agent.centreOf(y), layer));
    if (isLinked) this.unlinked.push(corner);
    return corner;
  }

  private readonly work = (): void => {
    this.refresh();
    for (const key of this.wanted) {
      if (this.budget.left <= 0) return;
      const isStale = this.staleWords > FEWEST_STALE_WORDS && 2 * this.staleWords > this.used;
      if (isStale || this.used > MOST_WORDS || this.plots.size > MOST_PLOTS) this.clear();
      this.wanted.delete(key);
      this.misses.delete(key);
      this.link(this.plotOf(chunkXOf(key) << PLOT_SHIFT, chunkYOf(key) << PLOT_SHIFT));
    }
  };

  private link(cut: CutPlot): void {
    if (cut.isLinked) return;
    const { used, unlinked } = this;
    cut.isLinked = true;
    for (const corner of cut.corners.values()) unlinked.push(corner);
    // A cone keeps to its quadrant, so the outlines of each lie together.
    for (let quadrant = 0; quadrant < 4; quadrant++)
      for (let area = cut.first; area < cut.end; area++) this.outlineOf(4 * area + quadrant);
    while (unlinked.length > 0) this.linkCorner(unlinked.pop() as number);
    cut.words = this.used - used;
  }

  private linkCorner(corner: number): void {
    const x = this.words[corner + CORNER_X];
    const y = this.words[corner + CORNER_Y];
    const layer = this.words[corner + CORNER_LAYER];
    const links = this.linksAt(x, y, layer);
    this.write(corner + CORNER_LINKS, links);
    for (let direction = 0; direction < 4; direction++)
      this.write(corner + CORNER_NEXT + direction, cornerAfter(this, x, y, layer, direction));
    for (let quadrant = 0; quadrant < 4; quadrant++) {
      const view = links & (16 << quadrant) ? 4 * this.areaBeside(x, y, layer, quadrant) + quadrant : NONE;
      const outline = view === NONE ? NONE : this.outlineOf(view);
      this.write(corner + CORNER_VIEWS + quadrant, view);
      this.write(
        corner + CORNER_ESCAPES + quadrant,
        view === NONE ? 0 : escapeOf(this.words, corner, quadrant, outline),
      );
    }
  }

  private outlineOf(view: number): number {
    if (this.outlines[view] !== NONE) return this.outlines[view];
    const posts = traceOutline(this, view);
    const outline = this.append(posts, posts.length);
    this.outlines[view] = outline;
    return outline;
  }

  /** Forgets a plot, and all that those round it know of their neighbours. */
  private drop(plotX: number, plotY: number): void {
    const { plots, words } = this;
    if (!plots.has(chunkKey(plotX, plotY))) return;
    this.misses.delete(chunkKey(plotX, plotY));
    for (let at = 0; at < 9; at++) {
      const cut = plots.get(chunkKey(plotX + (at % 3) - 1, plotY + Math.floor(at / 3) - 1));
      if (!cut) continue;
      this.outlines.fill(NONE, 4 * cut.first, 4 * cut.end);
      for (const corner of cut.corners.values()) {
        words[corner + CORNER_LINKS] = UNLINKED;
        words.fill(0, corner + CORNER_ESCAPES, corner + CORNER_VIEWS);
      }
      this.staleWords += cut.words;
      cut.words = 0;
      cut.isLinked = false;
    }
    plots.delete(chunkKey(plotX, plotY));
  }

  private clear(): void {
    this.plots.clear();
    this.levels.clear();
    this.outlines.fill(NONE);
    this.words.fill(0);
    this.areas.length = this.used = 1;
    this.staleWords = 0;
  }

  /** For a value whose working out may have replaced `words` with a longer copy. */
  private write(address: number, value: number): void {
    this.words[address] = value;
  }

  /** Takes `count` words that start with `values`, and returns their address. */
  private append(values: readonly number[], count: number): number {
    const address = this.used;
    this.used += count;
    if (this.used > this.words.length) this.words = grown(this.words, this.used + (this.used >> 1));
    for (let at = 0; at < values.length; at++) this.words[address + at] = values[at];
    return address;
  }

  private plotOf(x: number, y: number): CutPlot {
    return this.plots.get(keyOf(x, y)) ?? this.cut(x, y);
  }

  private cut(x: number, y: number): CutPlot {
    const { walk, areas } = this;
    const plot = new Plot(walk, x >> PLOT_SHIFT, y >> PLOT_SHIFT);
    const { owners, rectangles } = new RectangleCut(walk, plot);
    const first = areas.length;
    for (const rectangle of rectangles) areas.push(rectangle);
    if (4 * areas.length > this.outlines.length) this.outlines = grown(this.outlines, 8 * areas.length);
    const cut = {
      plot,
      owners,
      first,
      end: areas.length,
      corners: new Map<number, number>(),
      isLinked: false,
      words: 0,
    };
    this.plots.set(keyOf(x, y), cut);
    this.budget.charge(plot.slots * WORK_PER_SLOT);
    return cut;
  }
}
