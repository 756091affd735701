import { columnOf } from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { End } from "../index/arc-finder.ts";
import { ArcList } from "../index/arcs.ts";
import { BlockFlood } from "../index/block-flood.ts";
import { blockOf } from "../index/blocks.ts";
import type { SearchIndex } from "../index/search-index.ts";
import type { Tile } from "../index/tile.ts";

/** The start or the goal of a search, and how it is joined to the junction graph. */
export class GraphEnd {
  node: NavPosition = { x: 0, y: 0, layer: 0 };
  ground: End = "even";
  /** From a start to junctions, or from junctions to a goal. */
  readonly arcs = new ArcList();
  /** The ways between it and the sides of its block, where that is dense. */
  readonly flood = new BlockFlood();

  /** Finds its arcs. `tile` has its node, and a goal is joined `backwards`. */
  join({ graph, isWhole }: SearchIndex, tile: Tile, backwards: boolean): void {
    const { node, arcs } = this;
    const x = node.x | 0;
    const y = node.y | 0;
    const isKnown =
      isWhole &&
      node.layer === 0 &&
      !tile.stopsAt(columnOf(x, y)) &&
      graph.sightings.lookUp(x, y, graph.weighted ? tile.chunk.costOf(columnOf(x, y)) : 1, arcs);
    this.ground = isKnown ? "even" : graph.finder.findAtEnd(tile, node, backwards, this.flood, arcs);
  }

  /** For a way that needs no junction. */
  detach(): void {
    this.ground = "even";
    this.arcs.count = 0;
  }

  /** From this start, of the way that passes no junction, if both ends lie inside one dense block. */
  costWithinBlock(goal: GraphEnd): number {
    const { node, flood } = this;
    const { x, y, layer } = goal.node;
    if (this.ground !== "dense" || goal.ground !== "dense") return Infinity;
    if (blockOf(node.x) !== blockOf(x) || blockOf(node.y) !== blockOf(y)) return Infinity;
    return flood.costOf(flood.placeOf(x, y, layer));
  }
}
