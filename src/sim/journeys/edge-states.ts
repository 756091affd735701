import { distance } from "../../base/point.ts";
import type { RoadGraph } from "../../nav/roads/road-graph.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import { readMover } from "../../terrain/walk/mover.ts";
import { NavAgent, type NavPosition } from "../../terrain/walk/nav-agent.ts";
import { Sweep } from "../../terrain/walk/sweep.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import { chunkOf } from "../entities/population.ts";

/** Metres to the side of a bridge or gate within which an edit has it checked, and a way round still counts as it. */
const BESIDE = 12;

export interface EdgeListener {
  onEdgeChanged(edge: number, blocked: boolean): void;
}

/** Which edges really are blocked. Planners never read this, only what was learned from it. */
export class EdgeStates {
  /** Closed by the game. */
  readonly closed = new Set<number>();
  /** Bridges and gates that the ground no longer lets through. */
  private readonly severed = new Set<number>();
  private readonly doubted = new Set<number>();
  private readonly listener: EdgeListener;
  private readonly graph: RoadGraph;
  /** An ordinary walker that opens doors, so that a shut gate is not a blocked one. */
  private readonly agent: NavAgent;

  constructor(graph: RoadGraph, terrain: Terrain, listener: EdgeListener) {
    this.graph = graph;
    this.listener = listener;
    this.agent = new NavAgent(terrain, readMover({ opensDoors: true }));
    for (const { x, y } of terrain.store.edits()) this.noteEdit(terrain.store.metreOf(x), terrain.store.metreOf(y));
    // A map can come with a gate locked.
    for (let edge = 0; edge < graph.edgeCount && !graph.knownWalkable; edge++) {
      if (graph.kindOf(edge) === "gate") this.doubted.add(edge);
    }
    // What is severed from the start is no change, so nobody hears of it.
    for (const edge of this.doubted) if (!this.isPassable(edge)) this.severed.add(edge);
    this.doubted.clear();
  }

  get anyBlocked(): boolean {
    return this.closed.size > 0 || this.severed.size > 0;
  }

  blocked(): number[] {
    return [...this.closed, ...this.severed];
  }

  isBlocked(edge: number): boolean {
    return this.closed.has(edge) || this.severed.has(edge);
  }

  setClosed(edge: number, closed: boolean): void {
    this.change(this.closed, edge, closed);
  }

  noteEdit(x: number, y: number): void {
    for (let chunkY = chunkOf(y - BESIDE); chunkY <= chunkOf(y + BESIDE); chunkY++) {
      for (let chunkX = chunkOf(x - BESIDE); chunkX <= chunkOf(x + BESIDE); chunkX++) {
        for (const edge of this.graph.edgesInChunk(chunkX, chunkY)) {
          if (this.graph.kindOf(edge) === "bridge" || this.graph.kindOf(edge) === "gate") this.doubted.add(edge);
        }
      }
    }
  }

  /** Checks the bridges and gates near this tick's edits. */
  review(): void {
    if (this.doubted.size === 0) return;
    for (const edge of this.doubted) this.change(this.severed, edge, !this.isPassable(edge));
    this.doubted.clear();
  }

  private change(cause: Set<number>, edge: number, applies: boolean): void {
    const before = this.isBlocked(edge);
    if (applies) cause.add(edge);
    else cause.delete(edge);
    if (this.isBlocked(edge) !== before) this.listener.onEdgeChanged(edge, !before);
  }

  private isPassable(edge: number): boolean {
    const { agent } = this;
    const line = this.graph.polylineOf(edge);
    const sweep = new Sweep(agent);
    let layer = agent.layerOf({ x: line[0], y: line[1] });
    for (let at = 2; at < line.length; at += 2)
      layer = sweep.along(line[at - 2], line[at - 1], layer, line[at], line[at + 1]);
    if (layer !== NO_LAYER) return true;

    // A hole that can be walked round does not sever a bridge.
    const [from, to] = [0, line.length - 2].map((at) => agent.nearestFreeSpot({ x: line[at], y: line[at + 1] }, 2));
    return !!from && !!to && this.areJoined(from, to, this.graph.lengthOf(edge) + 2 * BESIDE);
  }

  /** Floods all the ground that a way of so many metres could touch, so that the answer is never a guess. */
  private areJoined(from: NavPosition, to: NavPosition, metres: number): boolean {
    const { agent } = this;
    const [start, goal] = [from, to].map(({ x, y, layer }) => ({ x: agent.nodeOf(x), y: agent.nodeOf(y), layer }));
    const cells = metres * agent.cellsPerMetre;
    const side = 2 * Math.ceil(cells) + 1;
    const keyOf = ({ x, y, layer }: NavPosition): number => (layer * side + y - start.y) * side + x - start.x;
    const reached = new Map([[keyOf(start), start]]);
    const reach = (node: NavPosition): void => {
      if (node.layer === NO_LAYER || reached.has(keyOf(node))) return;
      if (distance(start, node) + distance(node, goal) <= cells) reached.set(keyOf(node), node);
    };
    for (const { x, y, layer } of reached.values()) {
      if (reached.has(keyOf(goal))) return true;
      for (const [direction, dx] of DIRECTION_X.entries())
        reach({ x: x + dx, y: y + DIRECTION_Y[direction], layer: agent.walk.stepLayer(x, y, layer, direction) });
      for (const leap of agent.walk.leapsAt(x, y, layer)) reach(leap);
    }
    return false;
  }
}
