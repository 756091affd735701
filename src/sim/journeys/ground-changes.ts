import { chunkKey, chunkXOf, chunkYOf } from "../../terrain/chunk.ts";
import { LEAPING, PLACED } from "../entities/entity-table.ts";
import { chunkOf } from "../entities/population.ts";
import { freeBody } from "../movement/displacement.ts";
import type { OrderContext } from "../orders/order-context.ts";
import { chunksReachedBy } from "./far-travel.ts";
import type { Journeys } from "./journeys.ts";
import type { RoadTravel } from "./road-travel.ts";

/** Chunks from an edit within which a walker may have checked its trail past it already. */
const DOUBT_REACH = 2;
/** Metres beyond a body's radius within which an edit can change where it may stand, slopes included. */
const EDIT_REACH = 2.5;

/** Lets bodies, trails and roads follow the edits of the terrain. */
export class GroundChanges {
  private readonly context: OrderContext;
  private readonly journeys: Journeys;
  private readonly roadTravel: RoadTravel | undefined;
  private readonly reach: number;
  private readonly editedChunks = new Set<number>();

  constructor(context: OrderContext, journeys: Journeys, roadTravel: RoadTravel | undefined) {
    this.context = context;
    this.journeys = journeys;
    this.roadTravel = roadTravel;
    this.reach = EDIT_REACH + Math.max(0, ...context.population.kinds.map(({ mover }) => mover.radius));
  }

  /** Runs within the edit, so that no body is ever seen inside a wall. */
  onEdit(x: number, y: number): void {
    const { population, walking, orders } = this.context;
    this.editedChunks.add(chunkKey(chunkOf(x), chunkOf(y)));
    this.roadTravel?.truth.noteEdit(x, y);
    if (this.roadTravel) for (const key of chunksReachedBy(x, y)) this.keepOnFoot(key);
    const nearby: number[] = [];
    population.grid.collect(x - this.reach, y - this.reach, x + 1 + this.reach, y + 1 + this.reach, nearby);
    for (const slot of nearby) {
      const affected =
        population.distanceTo(slot, x + 0.5, y + 0.5) <= this.reach && !population.table.has(slot, LEAPING | PLACED);
      if (!affected || this.isMidStep(slot) || !freeBody(population, slot)) continue;
      walking.drop(slot);
      orders.tell(slot, "onTrailBroken");
    }
  }

  /** Has far travellers walk a chunk in detail from now on, those that are in it at once. */
  keepOnFoot(key: number): void {
    if (!this.roadTravel?.far.keepOnFoot(key)) return;
    for (const slot of this.context.population.aroundChunk(chunkXOf(key), chunkYOf(key), 0))
      this.journeys.bringToGround(slot);
  }

  /** At the start of a tick. */
  review(): void {
    const { population, walking } = this.context;
    if (this.editedChunks.size === 0) return;
    for (const key of this.editedChunks) {
      for (const slot of population.aroundChunk(chunkXOf(key), chunkYOf(key), DOUBT_REACH)) walking.doubt(slot);
    }
    this.editedChunks.clear();
    this.roadTravel?.truth.review();
  }

  /** A tile mover between two centres is where it should be, as long as it is clear of walls there. */
  private isMidStep(slot: number): boolean {
    const { population, walking } = this.context;
    const { sweep, mover } = population.kindOf(slot);
    if (mover.movement === "free" || !walking.walkers.has(slot)) return false;
    const [here, next] = [population.spotOf(slot), walking.originOf(slot)];
    const behind = { x: next.x - Math.sign(next.x - here.x), y: next.y - Math.sign(next.y - here.y) };
    return [next, behind].every(({ x, y }) => sweep.along(here.x, here.y, here.layer, x, y) >= 0);
  }
}
