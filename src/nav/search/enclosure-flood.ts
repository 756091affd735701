import { CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE, chunkKey, chunkXOf, chunkYOf } from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y, opposite } from "../../terrain/walk/walk-chunk.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import type { Budget } from "../budget.ts";
import { NO_NODE, NodeTable } from "../grid/node-table.ts";

/** "open" means that the start's side leads here, or that the goal's side is too large to tell. */
export type EnclosureVerdict = "sealed" | "open" | "paused";

const MOST_NODES = 2 ** 20;
const WORK_PER_CHUNK = 1;

/** Floods backwards from a goal, to show that it is walled in without searching all the world outside. */
export class EnclosureFlood {
  readonly nodes = new NodeTable();
  private readonly walk: WalkMap;
  /** The chunks from which a step or a leap could enter the pocket. */
  private readonly watched = new Set<number>();
  private goal: NavPosition = { x: 0, y: 0, layer: 0 };
  private version = 0;
  /** How many nodes have been flooded from, and how many have had their chunks watched. */
  private flooded = 0;
  private charted = 0;

  constructor(walk: WalkMap) {
    this.walk = walk;
  }

  clear(): void {
    this.nodes.clear();
    this.watched.clear();
    this.flooded = this.charted = 0;
    this.version = this.walk.version;
  }

  /** What was found sealed since `clear` stays part of the pocket. */
  start(goal: NavPosition): void {
    this.goal = goal;
    this.nodes.add(goal.x, goal.y, goal.layer);
  }

  holds(x: number, y: number, layer: number): boolean {
    return this.nodes.find(x, y, layer) !== NO_NODE;
  }

  /** Floods until the budget is down to `keep`. `outside` holds the start and any nodes reached from it. */
  run(outside: NodeTable, budget: Budget, keep: number): EnclosureVerdict {
    const { nodes } = this;
    while (budget.left > keep) {
      if (this.flooded === nodes.count) {
        if (this.isShutIn(budget)) return "sealed";
        continue;
      }
      const node = this.flooded++;
      const [x, y, layer] = [nodes.xs[node], nodes.ys[node], nodes.layers[node]];
      // The first node of a search is its goal, which it has not reached.
      if (outside.find(x, y, layer) > 0 || nodes.load > MOST_NODES) return "open";
      this.addStepsInto(x, y, layer);
      budget.left--;
    }
    return "paused";
  }

  /** Straight steps are enough, since a diagonal one is allowed only beside them. */
  private addStepsInto(x: number, y: number, layer: number): void {
    const { walk } = this;
    for (let direction = 0; direction < 4; direction++) {
      const fromX = x + DIRECTION_X[direction];
      const fromY = y + DIRECTION_Y[direction];
      for (let other = walk.layersAt(fromX, fromY) - 1; other >= 0; other--) {
        if (walk.stepLayer(fromX, fromY, other, opposite(direction)) === layer) this.nodes.add(fromX, fromY, other);
      }
    }
  }

  /** For when no more steps lead in. Goes on from any leap that does, and starts again if an edit came near. */
  private isShutIn(budget: Budget): boolean {
    this.watchChunks();
    budget.left -= this.watched.size * WORK_PER_CHUNK;
    for (const key of this.watched) {
      if (this.walk.versionOf(key) > this.version) {
        this.clear();
        this.start(this.goal);
        return false;
      }
      this.addLeapsFrom(chunkXOf(key), chunkYOf(key));
    }
    return this.flooded === this.nodes.count;
  }

  private watchChunks(): void {
    const { xs, ys, count } = this.nodes;
    const entered = new Set<number>();
    for (; this.charted < count; this.charted++) {
      entered.add(chunkKey(xs[this.charted] >> CHUNK_SHIFT, ys[this.charted] >> CHUNK_SHIFT));
    }
    for (const key of entered) {
      this.watched.add(key);
      for (let d = 0; d < 8; d++)
        this.watched.add(chunkKey(chunkXOf(key) + DIRECTION_X[d], chunkYOf(key) + DIRECTION_Y[d]));
    }
  }

  private addLeapsFrom(chunkX: number, chunkY: number): void {
    const chunk = this.walk.chunkAt(chunkX, chunkY);
    for (const [slot, leaps] of chunk.leaps ?? []) {
      if (!leaps.some(({ x, y, layer }) => this.holds(x, y, layer))) continue;
      const { column, layer } = chunk.placeOf(slot);
      this.nodes.add(chunkX * CHUNK_SIZE + (column & CHUNK_MASK), chunkY * CHUNK_SIZE + (column >> CHUNK_SHIFT), layer);
    }
  }
}
