import { length } from "../../base/point.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { SHUT_DOOR } from "../../terrain/walk/walk-chunk.ts";
import type { SimContext } from "../sim-context.ts";

/** The share of its footprint that a body goes between two looks for doors. */
const DOOR_STRIDE = 0.7;

/** Call before a body makes a straight move. Opens the shut doors that it passes or ends in, however thin they are. */
export function openDoorsOnWay(sim: SimContext, slot: number, to: NavPosition): void {
  const { agent, mover } = sim.population.kindOf(slot);
  if (!mover.opensDoors) return;
  const { table } = sim.population;
  const dx = to.x - table.x[slot];
  const dy = to.y - table.y[slot];
  const looks = Math.ceil(length(dx, dy) / (DOOR_STRIDE * agent.walk.footprint * agent.cellSize));
  for (let look = 1; look < looks; look++) {
    const [x, y] = [table.x[slot] + (dx * look) / looks, table.y[slot] + (dy * look) / looks];
    openDoorsUnder(sim, slot, { x, y, layer: agent.layerNear(x, y, table.z[slot]) });
  }
  openDoorsUnder(sim, slot, to);
}

/** They open once the tick can take an edit. */
function openDoorsUnder({ population, terrain, callbacks }: SimContext, slot: number, at: NavPosition): void {
  const { agent, mover } = population.kindOf(slot);
  if ((agent.flagsAt(at.x, at.y, at.layer) & SHUT_DOOR) === 0) return;
  const { footprint } = agent.walk;
  const left = agent.nodeOf(at.x) - ((footprint - 1) >> 1);
  const top = agent.nodeOf(at.y) - ((footprint - 1) >> 1);
  const z = agent.levelAt(at.x, at.y, at.layer);
  callbacks.defer(() => {
    const { cellSize } = agent;
    for (let y = top * cellSize; y < (top + footprint) * cellSize; y += cellSize) {
      for (let x = left * cellSize; x < (left + footprint) * cellSize; x += cellSize) {
        const underfoot = terrain
          .cellsAt(x, y)
          .findLast(({ height }, layer) => layer === 0 || height <= z + mover.climb);
        if (underfoot?.door !== "shut") continue;
        if (cellSize === 1) terrain.setCell(x, y, { door: "open" }, underfoot.height);
        else terrain.setDoor({ x: x + cellSize / 2, y: y + cellSize / 2, z: underfoot.height }, "open");
      }
    }
  });
}
