import { length } from "../../base/point.ts";
import type { RoadGraph } from "../../nav/roads/road-graph.ts";
import { CHUNK_SIZE, chunkKey } from "../../terrain/chunk.ts";
import { DEAD } from "../entities/entity-table.ts";
import { chunkOf } from "../entities/population.ts";
import { type ChunkPlace, chunksAround, type Sense, type Vicinity } from "../entities/vicinity.ts";
import type { SimContext } from "../sim-context.ts";
import { type Beliefs, knowerOf } from "./beliefs.ts";
import type { EdgeStates } from "./edge-states.ts";
import type { Checkpoints } from "./far/checkpoints.ts";
import type { TravelRules } from "./travel-options.ts";

/** The sense by which entities learn the state of the roads, bridges and gates round them. */
export class RouteSight implements Sense {
  readonly reach: number;
  readonly keepsCheckpoints = true;
  private readonly sim: SimContext;
  private readonly graph: RoadGraph;
  private readonly truth: EdgeStates;
  private readonly beliefs: Beliefs;
  private readonly checkpoints: Checkpoints;
  private readonly believeMs: number;
  /** By edge, the beliefs that it is blocked, and one more if it is. */
  private readonly counts = new Map<number, number>();

  constructor(
    sim: SimContext,
    graph: RoadGraph,
    truth: EdgeStates,
    beliefs: Beliefs,
    checkpoints: Checkpoints,
    rules: TravelRules,
  ) {
    this.sim = sim;
    this.graph = graph;
    this.truth = truth;
    this.beliefs = beliefs;
    this.reach = rules.sightChunks;
    this.believeMs = rules.believeSightMs;
    this.checkpoints = checkpoints;
    for (const edge of truth.blocked()) this.count(edge, 1);
  }

  /** Only an edge that is blocked, or believed to be, can teach anything. The chunks in sight of one are checkpoints. */
  count(edge: number, change: 1 | -1): void {
    const count = (this.counts.get(edge) ?? 0) + change;
    if (count === 0) this.counts.delete(edge);
    else this.counts.set(edge, count);
    if (count !== (change > 0 ? 1 : 0)) return;
    for (const { x, y } of this.chunksInSightOf(edge).values()) this.checkpoints.count(x, y, change);
  }

  /** By key. */
  chunksInSightOf(edge: number): Map<number, ChunkPlace> {
    const inSight = new Map<number, ChunkPlace>();
    for (const centre of this.chunksOf(edge))
      for (const chunk of chunksAround(centre, this.reach)) inSight.set(chunkKey(chunk.x, chunk.y), chunk);
    return inSight;
  }

  concerns(slot: number): boolean {
    const { table } = this.sim.population;
    const somethingToLearn = this.truth.anyBlocked || this.beliefs.byKnower.has(knowerOf(table, slot));
    return somethingToLearn && !table.has(slot, DEAD);
  }

  onNear(slot: number, chunks: ChunkPlace[], before: ChunkPlace | undefined): void {
    const believed = this.beliefs.byKnower.get(knowerOf(this.sim.population.table, slot));
    for (const edge of this.edgesIn(chunks)) {
      // An edge that was in sight all along is no news, and must not undo the blame for a failure on it.
      const cleared = believed?.has(edge) && !(before && this.edgesIn(chunksAround(before, this.reach)).has(edge));
      if (cleared || this.truth.isBlocked(edge)) this.see(slot, edge);
    }
  }

  /** Notes the blockages in sight, as a traveller does before it plans. */
  lookAround(slot: number): void {
    if (!this.truth.anyBlocked) return;
    const { population } = this.sim;
    const chunks = chunksAround({ x: population.chunkXOf(slot), y: population.chunkYOf(slot) }, this.reach);
    for (const edge of this.edgesIn(chunks)) if (this.truth.isBlocked(edge)) this.see(slot, edge);
  }

  /** Shows an edge that has changed to those who have it in sight. */
  show(edge: number, vicinity: Vicinity): void {
    const witnesses = new Set(this.chunksOf(edge).flatMap((chunk) => vicinity.covering(this, chunk)));
    for (const slot of witnesses) this.see(slot, edge);
  }

  private see(slot: number, edge: number): void {
    const knower = knowerOf(this.sim.population.table, slot);
    if (!this.truth.isBlocked(edge)) this.beliefs.clear(knower, edge);
    else
      this.beliefs.believe(knower, edge, {
        learnedBy: "sight",
        expiresAtMs: this.sim.clock.worldMs + this.believeMs,
      });
  }

  private edgesIn(chunks: readonly ChunkPlace[]): Set<number> {
    return new Set(chunks.flatMap(({ x, y }) => this.graph.edgesInChunk(x, y)));
  }

  private chunksOf(edge: number): ChunkPlace[] {
    const line = this.graph.polylineOf(edge);
    const chunks = new Map<number, ChunkPlace>();
    for (let at = 2; at < line.length; at += 2) {
      const [dx, dy] = [line[at] - line[at - 2], line[at + 1] - line[at - 1]];
      const parts = Math.ceil(length(dx, dy) / CHUNK_SIZE) + 1;
      for (let part = 0; part <= parts; part++) {
        const centre = {
          x: chunkOf(line[at - 2] + (dx * part) / parts),
          y: chunkOf(line[at - 1] + (dy * part) / parts),
        };
        for (const chunk of chunksAround(centre, 1)) chunks.set(chunkKey(chunk.x, chunk.y), chunk);
      }
    }
    return [...chunks.values()].filter(({ x, y }) => this.graph.edgesInChunk(x, y).includes(edge));
  }
}
