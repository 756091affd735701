import { distance, type Point } from "../../base/point.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import { MAX_LEG_POINTS } from "../../protocol/commands.ts";
import type { Population } from "../../sim/entities/population.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";

/** Metres. It bounds the work that one click can ask for. */
const LONGEST_LEG = 64;

/** The steps that a client planned, from where the body really is, or undefined unless it can walk every one. */
export function checkLeg(population: Population, slot: number, steps: readonly Point[]): RoutePoint[] | undefined {
  if (steps.length === 0 || steps.length > MAX_LEG_POINTS) return undefined;
  const { agent, sweep, mover } = population.kindOf(slot);
  const leg: RoutePoint[] = [{ ...population.spotOf(slot), z: population.table.z[slot] }];
  let walked = 0;
  for (const { x, y } of steps) {
    const from = leg[leg.length - 1];
    walked += distance(from, { x, y });
    if (walked > LONGEST_LEG) return undefined;
    if (mover.movement !== "free" && !isTileStep(from, x, y, mover.movement === "tiles-8")) return undefined;
    const layer = sweep.along(from.x, from.y, from.layer, x, y);
    if (layer === NO_LAYER) return undefined;
    leg.push({ x, y, layer, z: agent.levelAt(x, y, layer) });
  }
  return leg;
}

function isTileStep(from: Point, x: number, y: number, diagonals: boolean): boolean {
  const [across, down] = [Math.abs(x - from.x), Math.abs(y - from.y)];
  const straight = Math.min(across, down) < 0.01 || (diagonals && Math.abs(across - down) < 0.01);
  return straight && x - Math.floor(x) === 0.5 && y - Math.floor(y) === 0.5;
}
