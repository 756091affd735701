import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { SHUT_DOOR } from "../../terrain/walk/walk-chunk.ts";
import type { SimContext } from "../sim-context.ts";

/** Opens the shut doors that a body stands in, once the tick can take an edit. */
export function openDoorsUnder({ population, terrain, callbacks }: SimContext, slot: number, at: NavPosition): void {
  const { agent, mover } = population.kindOf(slot);
  if (!mover.opensDoors || (agent.flagsAt(at.x, at.y, at.layer) & SHUT_DOOR) === 0) return;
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
