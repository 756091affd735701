import { WayfareError } from "../../base/errors.ts";
import { type Box, contains, type Point, type Position, scaleBox } from "../../base/point.ts";
import { boxesOverlap } from "../../base/shapes.ts";
import { requireNumber } from "../../base/validation.ts";
import { MAX_CARRIER_SIZE } from "../../protocol/decks.ts";
import { ABOARD, SHIP } from "../../sim/entities/entity-table.ts";
import type { GroundChanges } from "../../sim/journeys/ground-changes.ts";
import type { SimContext } from "../../sim/sim-context.ts";
import { type Floor, quantiseHeight } from "../../terrain/cell.ts";
import type { ColumnEdit } from "../../terrain/chunk-store.ts";
import { loadEdits, type SavedEdits, saveEdits } from "../../terrain/saved-edits.ts";
import { requireTerrain, type Terrain } from "../../terrain/terrain.ts";

/** Where a carrier stands: its whole metres, and the height that its floors are counted from. */
export interface Site {
  area: Box;
  baseZ: number;
}

export interface CarrierRecord extends Site {
  /** The edited columns that lay there before. The rest of the ground beneath is the source's. */
  beneath?: SavedEdits;
  /** Only on the move: its columns, at the site that it is bound for. */
  building?: SavedEdits;
}

interface CarrierParts extends SimContext {
  readonly groundChanges: Pick<GroundChanges, "layBuilding">;
}

export type Refusal = "out-of-bounds" | "occupied";

function shiftColumns(columns: readonly ColumnEdit[], by: Position, cellSize: number): ColumnEdit[] {
  const raise = (floor: Floor): Floor => ({ ...floor, height: floor.height + by.z });
  return columns.map(({ x, y, floors }) => ({
    x: x + by.x / cellSize,
    y: y + by.y / cellSize,
    floors: floors.map(raise),
  }));
}

export function offsetBetween(from: Site, to: Site): Position {
  return { x: to.area.x - from.area.x, y: to.area.y - from.area.y, z: to.baseZ - from.baseZ };
}

function mapCells<Result>(area: Box, cellSize: number, make: (x: number, y: number) => Result): Result[] {
  const { x, y, width, height } = scaleBox(area, 1 / cellSize);
  return Array.from({ length: width * height }, (_, i) => make(x + (i % width), y + Math.floor(i / width)));
}

/**
 * Entities that bring their own terrain, such as castles. A carrier's building is ordinary edits, so that searches,
 * clients and the store need know nothing of it. The carrier remembers the ground beneath, to put it back.
 */
export class Carriers {
  readonly bySlot = new Map<number, CarrierRecord>();
  /** By slot, the id of the carrier that it is a part of. */
  readonly partOf = new Map<number, number>();
  /** By the id of a carrier that is on its way here. */
  private readonly reserved = new Map<number, Site>();
  private readonly zone: CarrierParts;

  constructor(zone: CarrierParts) {
    this.zone = zone;
  }

  has(slot: number): boolean {
    return this.bySlot.has(slot);
  }

  /** The site for a carrier of this size with its middle cell at `at`. `id` is the carrier's, if it exists already. */
  siteFor({ width, height }: Pick<Box, "width" | "height">, at: Point, id?: number): Site | Refusal {
    const { terrain, population } = this.zone;
    const [middleX, middleY] = [Math.floor(at.x), Math.floor(at.y)];
    const area = { x: middleX - (width >> 1), y: middleY - (height >> 1), width, height };
    if (
      !contains(terrain.bounds, area.x, area.y) ||
      !contains(terrain.bounds, area.x + width - 1, area.y + height - 1)
    ) {
      return "out-of-bounds";
    }
    const standing = [...this.bySlot].map(([slot, site]): [number, Site] => [population.table.id[slot], site]);
    if ([...standing, ...this.reserved].some(([other, site]) => other !== id && boxesOverlap(site.area, area)))
      return "occupied";
    // A carrier that moves only a little must not count its own floors as the ground.
    const own = standing.find(([other, site]) => other === id && contains(site.area, middleX, middleY))?.[1];
    const [cellX, cellY] = [terrain.store.cellOf(at.x), terrain.store.cellOf(at.y)];
    const beneath = own && this.groundBeneath(own).find(({ x, y }) => x === cellX && y === cellY);
    const [lowest] = beneath?.floors ?? terrain.store.floorsAt(cellX, cellY);
    return { area, baseZ: at.z === undefined ? lowest.height + lowest.water : quantiseHeight(at.z) };
  }

  /** Keeps other carriers off a site until the carrier arrives or `release` is called. Safe to repeat. */
  reserve(id: number, size: Pick<Box, "width" | "height">, at: Point): Site | Refusal {
    const site = this.siteFor(size, at, id);
    if (typeof site !== "string") this.reserved.set(id, site);
    return site;
  }

  release(id: number): void {
    this.reserved.delete(id);
  }

  /** Checks a blueprint and its place, before anything is changed. */
  plan(blueprint: Terrain, at: Point): CarrierRecord {
    const { bounds, store, cellSize } = requireTerrain(blueprint);
    requireNumber("A carrier's size in metres", Math.max(bounds.width, bounds.height), { max: MAX_CARRIER_SIZE });
    const site = this.siteFor(bounds, at);
    if (typeof site === "string") {
      const cause = site === "occupied" ? "would overlap another carrier" : "would reach outside the terrain";
      throw new WayfareError(site, `A ${bounds.width}×${bounds.height} carrier at (${at.x}, ${at.y}) ${cause}.`);
    }
    const columns = mapCells(bounds, cellSize, (x, y) => ({ x, y, floors: store.floorsAt(x, y) }));
    return {
      ...site,
      building: saveEdits(shiftColumns(columns, offsetBetween({ area: bounds, baseZ: 0 }, site), cellSize), cellSize),
    };
  }

  /** Registers a carrier, and lays its building if that is still to do. Those `aboard` have come with it. */
  settle(slot: number, { area, baseZ, beneath, building }: CarrierRecord, aboard: readonly number[] = []): void {
    const { store, cellSize } = this.zone.terrain;
    this.release(this.zone.population.table.id[slot]);
    this.bySlot.set(slot, {
      area,
      baseZ,
      beneath: building ? saveEdits(store.editsIn(scaleBox(area, 1 / cellSize)), cellSize) : beneath,
    });
    if (building)
      this.zone.groundChanges.layBuilding(area, aboard, () => store.setColumns(loadEdits(building, cellSize)));
  }

  /** Its columns as they are now, with whatever was built or opened since it came, moved `by` metres. */
  buildingOf({ area }: Site, by: Position): SavedEdits {
    const { store, cellSize } = this.zone.terrain;
    const columns = mapCells(area, cellSize, (x, y) => ({ x, y, floors: store.floorsAt(x, y) }));
    return saveEdits(shiftColumns(columns, by, cellSize), cellSize);
  }

  groundBeneath({ area, beneath }: CarrierRecord): ColumnEdit[] {
    const { store, cellSize } = this.zone.terrain;
    const cells = scaleBox(area, 1 / cellSize);
    const columns = mapCells(area, cellSize, (x, y) => ({ x, y, floors: store.sourceFloors(x, y) }));
    for (const edit of beneath ? loadEdits(beneath, cellSize) : [])
      columns[(edit.y - cells.y) * cells.width + edit.x - cells.x] = edit;
    return columns.filter(({ x, y }) => contains(store.bounds, x, y));
  }

  /** Its parts wherever they stand, and whatever is inside its area. */
  aboard(slot: number): number[] {
    const { population } = this.zone;
    const { area } = this.bySlot.get(slot) as Site;
    const around = population.within(area.x + area.width / 2, area.y + area.height / 2, area.width + area.height);
    const inside = around.filter((other) => contains(area, population.table.x[other], population.table.y[other]));
    const parts = [...this.partOf].filter(([, id]) => id === population.table.id[slot]).map(([part]) => part);
    return [...new Set([...inside, ...parts])].filter(
      (other) => !this.has(other) && !population.table.has(other, SHIP | ABOARD),
    );
  }

  /** For an entity that is leaving the zone. A carrier puts back the ground that it stood on. */
  forget(slot: number): void {
    const carrier = this.bySlot.get(slot);
    this.partOf.delete(slot);
    this.bySlot.delete(slot);
    if (carrier) this.zone.terrain.store.setColumns(this.groundBeneath(carrier));
  }
}
