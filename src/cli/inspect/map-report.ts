// What `wayfare inspect` finds out about a map, as plain data.
import type { Box } from "../../base/point.ts";
import type { Collision, LoadOptions } from "../../maps/load-options.ts";
import type { Convention, LoadedMap, MapFormat, MapObject } from "../../maps/loaded-map.ts";
import { LevelError, MapOptionError } from "../../maps/map-error.ts";
import { openSource } from "../../maps/map-source.ts";
import { diskFiles } from "../../maps/node-files.ts";
import type { OpenedMap } from "../../maps/open-map.ts";
import type { MapProjection } from "../../maps/projection.ts";
import { findCandidates, SheetCensus } from "../../maps/sheet/conventions.ts";
import { type Layer, pathOf } from "../../maps/sheet/sheet.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import type { Connectivity } from "../maps/islands.ts";
import { spellAsFlags } from "../maps/map-options.ts";

export interface LayerReport {
  name: string;
  kind: Layer["kind"];
  /** Of tiles, painted values or objects. */
  count: number;
}

export interface CellReport {
  open: number;
  blocked: number;
  water: number;
  doors: number;
  /** Columns with several floors. */
  stacked: number;
  lowest?: number;
  highest?: number;
}

export interface MapReport extends Omit<Connectivity, "isIsland" | "forEachMainCell"> {
  file: string;
  format: MapFormat;
  tiles: Box;
  bounds: Box;
  /** Metres. */
  cellSize: number;
  projection: MapProjection;
  levels: { name: string; tiles?: Box }[];
  layers: LayerReport[];
  /** Every convention that would match. */
  conventions: { flags: string; collision: Collision; description: string; likely: boolean }[];
  convention: Convention;
  /** What `loadMap` would refuse to decide, and the flags that were assumed to carry on. */
  undecided: { code: string; message: string; assumed: string }[];
  cells: CellReport;
  objects: MapObject[];
  roads?: { nodes: number; edges: number };
  notes: string[];
}

export type MapFindings = Pick<MapReport, "levels" | "layers" | "conventions" | "undecided"> & { map: LoadedMap };

/** Layers of one name in several levels count together. */
function reportLayers(survey: SheetCensus): LayerReport[] {
  const reports = new Map<string, LayerReport>();
  for (const layer of survey.sheet.layers) {
    const painted = layer.kind === "objects" ? [] : [...survey.tilesOn(layer)];
    const counts = painted.filter(([{ id }]) => layer.kind === "tiles" || id !== 0).map(([, count]) => count);
    const key = `${layer.kind} ${pathOf(layer)}`;
    const report = reports.get(key) ?? { name: pathOf(layer), kind: layer.kind, count: 0 };
    report.count += layer.kind === "objects" ? layer.objects.length : counts.reduce((sum, count) => sum + count, 0);
    reports.set(key, report);
  }
  return [...reports.values()];
}

export function countCells({ store }: Terrain, progress: (share: number) => void): CellReport {
  const { bounds } = store;
  const report: CellReport = { open: 0, blocked: 0, water: 0, doors: 0, stacked: 0 };
  for (let y = bounds.y; y < bounds.y + bounds.height; y++) {
    progress((y - bounds.y) / bounds.height);
    for (let x = bounds.x; x < bounds.x + bounds.width; x++) {
      const floors = store.floorsAt(x, y);
      if (floors.length > 1) report.stacked++;
      for (const { height, water, traits } of floors) {
        report[traits.blocked ? "blocked" : "open"]++;
        if (traits.blocked) continue;
        if (water > 0) report.water++;
        if (traits.door !== "none") report.doors++;
        report.lowest = Math.min(report.lowest ?? height, height);
        report.highest = Math.max(report.highest ?? height, height);
      }
    }
  }
  return report;
}

/** Where `loadMap` would ask for an option, this takes the first that it would offer, and says so. */
export async function examine(file: string, options: LoadOptions): Promise<MapFindings> {
  const undecided: MapReport["undecided"] = [];
  const assume = (error: MapOptionError, assumed: LoadOptions): LoadOptions => {
    undecided.push({ code: error.code, message: error.explain(spellAsFlags), assumed: spellAsFlags(assumed) });
    return { ...options, ...assumed };
  };
  let levelNames: string[] = [];
  const opened = await openSource(file, diskFiles, options).catch((error): Promise<OpenedMap> => {
    if (!(error instanceof LevelError) || options.level !== undefined) throw error;
    levelNames = error.levels;
    return openSource(file, diskFiles, assume(error, { level: error.levels[0] }));
  });
  const survey = opened.sheet && new SheetCensus(opened.sheet);
  const candidates = survey ? findCandidates(survey) : [];
  let map: LoadedMap;
  try {
    map = opened.build(options, spellAsFlags);
  } catch (error) {
    if (!(error instanceof MapOptionError && ["ambiguous-collision", "no-collision"].includes(error.code))) throw error;
    const likeliest = error.guess ?? { collision: candidates.find(({ likely }) => likely)?.collision ?? "none" };
    const assumed = assume(error, likeliest);
    // A grid's legend is taken in as it is read.
    map = (error.guess ? await openSource(file, diskFiles, assumed) : opened).build(assumed, spellAsFlags);
  }
  return {
    map,
    undecided,
    levels: levelNames.length > 0 ? levelNames.map((name) => ({ name })) : map.levels,
    layers: survey ? reportLayers(survey) : [],
    conventions: candidates.map((candidate) => ({
      flags: spellAsFlags({ collision: candidate.collision }),
      ...candidate,
    })),
  };
}
