// A map as it was loaded, for drawing. It shows no edit, so it tells nobody of a blockage that they have not seen.
import { contains } from "../../base/point.ts";
import { type HostClock, pause } from "../clock.ts";
import type { Chart, SampleGrid, Samples } from "../messages.ts";
import type { Ground } from "../world.ts";

/** Sampling gives way to the thread's ticks this often. */
const SLICE_MS = 4;

export function chartOf({ terrain, roads, places = [] }: Ground): Chart {
  return {
    bounds: { ...terrain.bounds },
    places: places.map(({ name, kind, x, y }) => ({ name, kind, x, y })),
    roads: { nodes: [...(roads?.nodes ?? [])], edges: (roads?.edges ?? []).map((edge) => ({ ...edge })) },
  };
}

export async function sampleGround(ground: Ground, grid: SampleGrid, clock: HostClock): Promise<Samples> {
  const { spacing, columns, rows } = grid;
  // A fork of its own, so that the chunks which it makes are let go with it.
  const terrain = ground.terrain.fork();
  const samples: Samples = { heights: [], water: [], ground: [], legend: [] };
  const indexes = new Map<string, number>();
  let sliceEndMs = clock.nowMs() + SLICE_MS;
  for (let i = 0; i < columns * rows; i++) {
    const [x, y] = [grid.x + (i % columns) * spacing, grid.y + Math.floor(i / columns) * spacing];
    const inside = contains(terrain.bounds, x, y);
    const cell = inside ? (ground.overview?.(x, y, Math.min(spacing, 2048)) ?? terrain.cellAt(x, y)) : undefined;
    samples.heights.push(cell?.height ?? 0);
    samples.water.push(cell?.water ?? 0);
    if (cell) {
      const blocked = "blocked" in cell && cell.blocked === true;
      const key = `${blocked} ${cell.surface}`;
      if (!indexes.has(key)) indexes.set(key, samples.legend.push({ surface: cell.surface, blocked }) - 1);
      samples.ground.push(indexes.get(key) as number);
    } else samples.ground.push(-1);
    if (i % 16 > 0 || clock.nowMs() < sliceEndMs) continue;
    await pause(clock, 0);
    sliceEndMs = clock.nowMs() + SLICE_MS;
  }
  return samples;
}
