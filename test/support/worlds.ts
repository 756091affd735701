// Walks the edges of a generated world over its real chunks.

import { reversePolyline } from "../../src/nav/roads/polyline.ts";
import type { RoadGraph } from "../../src/nav/roads/road-graph.ts";
import type { NavAgent } from "../../src/terrain/walk/nav-agent.ts";
import { Sweep } from "../../src/terrain/walk/sweep.ts";
import { WET } from "../../src/terrain/walk/walk-chunk.ts";
import { NO_LAYER } from "../../src/terrain/walk/walk-graph.ts";

/** What stops a body on an edge, in either direction, or undefined if it gets along with dry feet. */
export function faultOnEdge(agent: NavAgent, graph: RoadGraph, edge: number): string | undefined {
  const sweep = new Sweep(agent);
  for (const line of [graph.polylineOf(edge), reversePolyline(graph.polylineOf(edge))]) {
    let [x, y] = line;
    let layer = agent.layerOf({ x, y });
    for (let at = 2; at < line.length; at += 2) {
      for (let left = Math.ceil(Math.hypot(line[at] - x, line[at + 1] - y) / 3); left > 0; left--) {
        const [nextX, nextY] = [x + (line[at] - x) / left, y + (line[at + 1] - y) / left];
        if (layer !== NO_LAYER) layer = sweep.along(x, y, layer, nextX, nextY);
        if (layer === NO_LAYER) return `${graph.idOf(edge)} is barred at ${x}, ${y}`;
        [x, y] = [nextX, nextY];
        if (agent.flagsAt(x, y, layer) & WET) return `${graph.idOf(edge)} is wet at ${x}, ${y}`;
      }
    }
  }
  return undefined;
}
