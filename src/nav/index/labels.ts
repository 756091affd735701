import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { type ChunkGrid, NO_CHUNK } from "../grid/chunk-grid.ts";
import { type ChunkRegions, NO_REGION } from "./chunk-regions.ts";

/** A way from a region of one chunk to a region of the same chunk or another. */
export interface Crossing {
  readonly region: number;
  readonly toChunk: number;
  readonly toRegion: number;
  readonly twoWay: boolean;
}

/** Regions are numbered across the map: those of chunk c start at `firstRegion[c]`. */
export interface LabelData {
  /** The walk map's version when work on them began. They are right only while it is current. */
  readonly version: number;
  /** Whether no edit came while the chunks were read. */
  readonly coherent: boolean;
  readonly grid: ChunkGrid;
  readonly chunks: readonly ChunkRegions[];
  readonly crossings: readonly (readonly Crossing[])[];
  readonly firstRegion: Int32Array;
  /** By region. Within a district a mover can go anywhere and back. */
  readonly districts: Int32Array;
  /** By region. No link of any kind joins two islands. */
  readonly islands: Int32Array;
  /** By district, the districts with a one-way link into it. */
  readonly feeders: ReadonlyMap<number, ReadonlySet<number>>;
  readonly openNodes: number;
  readonly cheapest: number;
}

/** Districts looked at before a question is left open. */
const MOST_DISTRICTS = 256;

/** The number of a node's region, or `NO_REGION`. */
export function regionOf({ grid, chunks, firstRegion }: LabelData, x: number, y: number, layer: number): number {
  const index = grid.indexOfCell(x, y);
  const region = index === NO_CHUNK ? NO_REGION : chunks[index].regionAt(x, y, layer);
  return region === NO_REGION ? NO_REGION : firstRegion[index] + region;
}

/** Whether there is a way between two nodes. Undefined where that hangs on too many one-way links. */
export function leadsTo(labels: LabelData, from: NavPosition, to: NavPosition): boolean | undefined {
  const start = regionOf(labels, from.x, from.y, from.layer);
  const goal = regionOf(labels, to.x, to.y, to.layer);
  if (start === NO_REGION || goal === NO_REGION || labels.islands[start] !== labels.islands[goal]) return false;
  const home = labels.districts[start];
  if (home === labels.districts[goal]) return true;
  const upstream = new Set([labels.districts[goal]]);
  for (const district of upstream) {
    const feeders = labels.feeders.get(district);
    if (!feeders) continue;
    if (feeders.has(home)) return true;
    if (upstream.size + feeders.size > MOST_DISTRICTS) return undefined;
    for (const feeder of feeders) upstream.add(feeder);
  }
  return false;
}
