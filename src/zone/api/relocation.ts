// Moves a carrier with all that is aboard, within a zone or as records to another.

import { WayfareError } from "../../base/errors.ts";
import { copyData } from "../../base/plain-data.ts";
import { contains, type Point } from "../../base/point.ts";
import { FREE_SPOT_REACH, freeBody } from "../../sim/building/displacement.ts";
import { PLACED } from "../../sim/entities/entity-table.ts";
import { asJourney } from "../../sim/journeys/journey-record.ts";
import { type Shift, shiftPoint } from "../../sim/orders/order-handler.ts";
import type { Orders } from "../../sim/orders/orders.ts";
import { rollOf } from "../../sim/ships/plan.ts";
import { postOf } from "../../sim/trails/trails.ts";
import { intoBounds } from "../../terrain/walk/nav-agent.ts";
import type { Refusal } from "../bodies/carriers.ts";
import { type CarrierRecord, offsetBetween, type Site } from "../bodies/carriers.ts";
import type { Portals } from "../bodies/portals.ts";
import type { Destination, MoveResult } from "../core/outside.ts";
import type { RecordParts } from "../persistence/entity-record.ts";
import { type EntityRecord, portableRecordOf, restoreEntities } from "../persistence/entity-record.ts";

interface RelocationParts extends RecordParts {
  readonly portals: Pick<Portals, "board">;
}

/** Changes the record of an entity that is aboard, such as that of a player who logged out inside. */
function shiftRecord(orders: Orders, record: EntityRecord, shift: Shift): EntityRecord {
  shiftPoint(record, shift);
  orders.shift(record.order, shift);
  if (record.mind) shiftPoint(record.mind.home, shift);
  return record;
}

export function relocate(zone: RelocationParts, slot: number, to: Destination): Promise<MoveResult> {
  const { outside, carriers, handles } = zone;
  if (!carriers.has(slot) && !zone.ships.decks.has(slot))
    throw new WayfareError("not-a-carrier", "Only an entity that was spawned with `carries` can relocate.");
  if (outside) return outside.relocate(handles.of(slot), { map: outside.map, ...to });
  const shift = relocateWithin(zone, slot, to as Point);
  return Promise.resolve(typeof shift === "string" ? { moved: false, reason: shift } : { moved: true });
}

/** Those who logged out aboard a ship have places on its deck, so only their map can change. */
function shiftOfShip({ population, outside }: RecordParts, slot: number, toMap = outside?.map): Shift {
  return { from: rollOf(population.table.id[slot]), by: { x: 0, y: 0, z: 0 }, fromMap: outside?.map, toMap };
}

function relocateShip(zone: RecordParts, slot: number, at: Point): Shift | Refusal {
  const { population, terrain, bodies } = zone;
  if (!contains(terrain.bounds, at.x, at.y)) return "out-of-bounds";
  const spot = population.kindOf(slot).agent.nearestFreeSpot(at, FREE_SPOT_REACH);
  if (!spot) return "occupied";
  bodies.carry(slot, spot);
  return shiftOfShip(zone, slot);
}

/** The carrier, and then its parts and all that is inside it or aboard. */
export function withRiders({ carriers, ships }: RecordParts, slot: number): number[] {
  return [slot, ...(ships.decks.get(slot)?.riders ?? carriers.aboard(slot))];
}

/** Moves a carrier to a site in its own zone. Handles and orders stay. */
export function relocateWithin(zone: RelocationParts, slot: number, at: Point): Shift | Refusal {
  const { carriers, population, movement, minds, terrain } = zone;
  const { table } = population;
  if (zone.ships.decks.has(slot)) return relocateShip(zone, slot, at);
  const carrier = carriers.bySlot.get(slot) as CarrierRecord;
  const site = carriers.siteFor(carrier.area, at, table.id[slot]);
  if (typeof site === "string") return site;
  zone.portals.board(slot);
  const shift = {
    from: carrier.area,
    by: offsetBetween(carrier, site),
    fromMap: zone.outside?.map,
    toMap: zone.outside?.map,
  };
  const building = carriers.buildingOf(carrier, shift.by);
  const riders = [slot, ...carriers.aboard(slot)];
  const placed = riders.map((rider) => table.has(rider, PLACED));
  for (const rider of riders) {
    const { x, y, z, yaw } = postOf(population, rider) ?? { ...population.positionOf(rider), yaw: table.yaw[rider] };
    movement.orders.suspend(rider);
    movement.walking.drop(rider);
    movement.pushes.cancel(rider);
    movement.orders.shift(movement.orders.recordOf(rider), shift);
    const mind = minds.states[rider];
    if (mind) shiftPoint(mind.home, shift);
    const to = intoBounds(terrain.bounds, x + shift.by.x, y + shift.by.y);
    population.shift(rider, to.x, to.y);
    table.z[rider] = z + shift.by.z;
    table.yaw[rider] = yaw;
    table.snaps[rider]++;
    // The ground is about to change twice under it, which must not move it.
    table.setFlag(rider, PLACED, true);
  }
  terrain.store.setColumns(carriers.groundBeneath(carrier));
  carriers.settle(slot, { ...site, building });
  for (const [i, rider] of riders.entries()) {
    if (!placed[i]) freeBody(population, rider);
    movement.orders.refresh(rider);
    zone.changes?.note(rider);
  }
  return shift;
}

/**
 * Takes a carrier and all aboard out of the zone and puts back the ground. The records, the carrier's first, stand
 * at `site` on `toMap` already, for `admitAll` there.
 */
export function packCarrier(
  zone: RecordParts,
  slot: number,
  site: Site,
  toMap?: string,
): { records: EntityRecord[]; shift: Shift } {
  const { carriers, movement } = zone;
  if (zone.ships.decks.has(slot)) {
    const shift = shiftOfShip(zone, slot, toMap);
    const records = withdrawAll(zone, withRiders(zone, slot));
    const { x, y } = site.area;
    Object.assign(records[0], { x: x + 0.5, y: y + 0.5, z: site.baseZ });
    return { records, shift };
  }
  const carrier = carriers.bySlot.get(slot) as CarrierRecord;
  const shift = { from: carrier.area, by: offsetBetween(carrier, site), fromMap: zone.outside?.map, toMap };
  const building = carriers.buildingOf(carrier, shift.by);
  const records = withdrawAll(zone, [slot, ...carriers.aboard(slot)]);
  for (const record of records) shiftRecord(movement.orders, record, shift);
  records[0].carrier = { ...site, building };
  return { records, shift };
}

/** Takes out entities that are bound for another zone of the same world. */
export function withdrawAll(zone: RecordParts, slots: readonly number[]): EntityRecord[] {
  const journeys = slots.flatMap((slot) => asJourney(zone.movement.orders.recordOf(slot)) ?? []);
  for (const journey of journeys) journey.crossed = true;
  const records = slots.map((slot) => portableRecordOf(zone, slot));
  for (const journey of journeys) journey.goesOn = true;
  // Their orders go on, so none may end for having lost its target.
  for (const slot of slots) zone.movement.orders.end(slot, "transferred");
  for (const slot of [...slots].reverse()) zone.bodies.remove(slot, "transferred");
  return records;
}

/** Brings in the records of `packCarrier`, or any that were withdrawn. None is refused for want of room. */
export function admitAll(zone: RecordParts, records: readonly EntityRecord[]): number[] {
  const inside = copyData(records).map((record) => ({
    ...record,
    ...intoBounds(zone.terrain.bounds, record.x, record.y),
  }));
  return zone.callbacks.run(() => restoreEntities(zone, inside));
}
