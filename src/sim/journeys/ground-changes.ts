import { type Box, contains, length } from "../../base/point.ts";
import { NO_SLOT } from "../../base/slot-lists.ts";
import { chunkKey, chunkXOf, chunkYOf } from "../../terrain/chunk.ts";
import { freeBody, type Standpoint, standpointOf, unseal } from "../building/displacement.ts";
import { GroundHistory } from "../building/ground-history.ts";
import { ABOARD, FAR, LEAPING, PLACED, SHIP } from "../entities/entity-table.ts";
import { chunkOf } from "../entities/population.ts";
import type { OrderContext } from "../orders/order-context.ts";
import { chunksReachedBy } from "./far/far-travel.ts";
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
  private readonly history: GroundHistory;
  /** The numbers of the first edit of those made together last, and of the first after them. */
  private batchStart: number;
  private batchEnd: number;
  /** By id, those who were built on since the last review: where they stood, by which edit, and where they were put. */
  private readonly displaced = new Map<number, { from: Standpoint; horizon: number; x: number; y: number }>();

  constructor(context: OrderContext, journeys: Journeys, roadTravel: RoadTravel | undefined) {
    this.context = context;
    this.journeys = journeys;
    this.roadTravel = roadTravel;
    this.reach = EDIT_REACH + Math.max(0, ...context.population.kinds.map(({ mover }) => mover.radius));
    this.history = GroundHistory.of(context.terrain.store);
    // What was done to the terrain before would differ between two zones that are otherwise alike.
    this.history.trim(0);
    this.batchStart = this.batchEnd = this.history.count;
  }

  /** Runs within the edit, so that no body is ever seen inside a wall. */
  onEdit(x: number, y: number): void {
    const { population } = this.context;
    if (this.history.count > this.batchEnd) [this.batchStart, this.batchEnd] = [this.batchEnd, this.history.count];
    this.editedChunks.add(chunkKey(chunkOf(x), chunkOf(y)));
    this.roadTravel?.truth.noteEdit(x, y);
    if (this.roadTravel) for (const key of chunksReachedBy(x, y)) this.keepOnFoot(key);
    const nearby: number[] = [];
    population.grid.collect(x - this.reach, y - this.reach, x + 1 + this.reach, y + 1 + this.reach, nearby);
    for (const slot of nearby) {
      const affected =
        population.distanceTo(slot, x + 0.5, y + 0.5) <= this.reach && !population.table.has(slot, LEAPING | PLACED);
      if (!affected || this.isMidStep(slot)) continue;
      const from = standpointOf(population, slot);
      if (!freeBody(population, slot, this.batchStart)) continue;
      const { id, x: atX, y: atY } = population.table;
      const first = this.displaced.get(id[slot]) ?? { from, horizon: this.batchStart };
      this.displaced.set(id[slot], { ...first, x: atX[slot], y: atY[slot] });
      this.breakTrail(slot);
    }
  }

  /** Has `build` lay a whole building on an area, and puts outside whoever that seals in, unless they are `aboard`. */
  layBuilding(area: Box, aboard: readonly number[], build: () => void): void {
    const { population } = this.context;
    const { table } = population;
    const horizon = this.history.count;
    const riders = new Set(aboard);
    const beneath = population
      .within(area.x + area.width / 2, area.y + area.height / 2, length(area.width, area.height) / 2)
      .filter(
        (slot) =>
          contains(area, table.x[slot], table.y[slot]) &&
          !riders.has(slot) &&
          !table.has(slot, FAR | LEAPING | PLACED | ABOARD | SHIP),
      )
      .map((slot) => ({ slot, from: standpointOf(population, slot) }));
    build();
    for (const { slot, from } of beneath) {
      if (unseal(population, slot, from, horizon, area.width * area.height)) this.breakTrail(slot);
    }
  }

  /** Has far travellers walk a chunk in detail from now on, those that are in it at once. */
  keepOnFoot(key: number): void {
    if (!this.roadTravel?.far.keepOnFoot(key)) return;
    for (const slot of this.context.population.farAroundChunk(chunkXOf(key), chunkYOf(key), 0))
      this.journeys.bringToGround(slot);
  }

  /** At the start of a tick. */
  review(): void {
    const { population, walking } = this.context;
    if (this.editedChunks.size === 0) return;
    // A body that was nudged off one wall of a house may have had the others built round it since.
    for (const [id, { from, horizon, x, y }] of this.displaced) {
      const slot = population.table.slotOf(id);
      const isStillThere =
        slot !== NO_SLOT && population.distanceTo(slot, x, y) === 0 && !population.table.has(slot, PLACED);
      if (isStillThere && unseal(population, slot, from, horizon)) this.breakTrail(slot);
    }
    this.displaced.clear();
    this.history.trim();
    for (const key of this.editedChunks) {
      for (const slot of population.aroundChunk(chunkXOf(key), chunkYOf(key), DOUBT_REACH)) walking.doubt(slot);
    }
    this.editedChunks.clear();
    this.roadTravel?.truth.review();
  }

  private breakTrail(slot: number): void {
    this.context.walking.drop(slot);
    this.context.orders.tell(slot, "onTrailBroken");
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
