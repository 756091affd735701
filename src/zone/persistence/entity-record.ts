// The one form in which an entity is saved, restored and carried to another zone.

import { WayfareError } from "../../base/errors.ts";
import { copyData, requirePlainData } from "../../base/plain-data.ts";
import { distance, type Point, type Position } from "../../base/point.ts";
import { NO_SLOT } from "../../base/slot-lists.ts";
import { requireNumber, requireObject, requirePoint } from "../../base/validation.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import type { MindState } from "../../sim/ai/minds.ts";
import { FREE_SPOT_REACH, freeBody } from "../../sim/building/displacement.ts";
import { DEAD, LEAPING, PLACED, type Trail } from "../../sim/entities/entity-table.ts";
import type { Fall, Population } from "../../sim/entities/population.ts";
import type { SpeedEffectRecord } from "../../sim/entities/speed-effects.ts";
import { ON_FOOT } from "../../sim/journeys/far/far-travel.ts";
import { asJourney, type JourneyRecord, type Passage } from "../../sim/journeys/journey-record.ts";
import { SavedJourneys } from "../../sim/journeys/saved-journeys.ts";
import type { Movement } from "../../sim/orders/movement.ts";
import { type OrderRecord, shiftPoint } from "../../sim/orders/order-handler.ts";
import type { Push } from "../../sim/orders/pushes.ts";
import { type Plan, shipRules } from "../../sim/ships/plan.ts";
import { isClearAhead, postOf } from "../../sim/trails/trails.ts";
import type { Bodies, BodyParts } from "../bodies/bodies.ts";
import type { CarrierRecord } from "../bodies/carriers.ts";
import type { GameData } from "../core/game-data.ts";
import type { TimerRecord } from "../triggers/game-timers.ts";
import { withFittedFields, withMind } from "./changed-kinds.ts";

export interface RecordParts extends BodyParts {
  readonly bodies: Bodies;
  readonly data: GameData;
}

/** An entity as plain data. Keep it whole: it has more in it than is named here. */
export interface EntityRecord extends Position {
  /** It keeps this in every zone. */
  id: number;
  /** The name of its kind, which the zone that admits it must have. */
  kind: string;
  /** The account that owns it, if any. */
  owner?: string;
  /** Radians from +x towards +y. */
  yaw: number;
  /** Whether it has been killed. Default false. */
  dead?: boolean;
  /** Its `entity.data`. */
  data?: Record<string, unknown>;
  /** @internal Left out where it is the kind's, so that a changed kind takes effect. */
  speed?: number;
  /** @internal */
  speedEffects?: readonly SpeedEffectRecord[];
  /** @internal */
  fields?: Record<string, unknown>;
  /** @internal */
  order?: OrderRecord;
  /** @internal */
  mind?: MindState;
  /** @internal Of the tree that `mind` and its order belong to. Only where they are saved, so it is in no hash. */
  mindSignature?: string;
  /** @internal */
  timers?: TimerRecord[];
  /** @internal Set where the timers and speed effects count from the moment of admission, and not from the zone's time. */
  timersFromNow?: boolean;
  /** @internal */
  carrier?: CarrierRecord;
  /** @internal A ship's floors, and the yaw that it is turning towards. */
  ship?: Plan & { course: number };
  /** @internal The id of the ship that it rides, its place on the deck, and what it is doing there. */
  aboard?: Position & { ship: number; yaw: number; order?: OrderRecord; motion?: Motion };
  /** @internal The id of its carrier. */
  partOf?: number;
  /** @internal */
  transient?: boolean;
  /** @internal */
  motion?: Motion;
}

/** What only makes sense in the same zone at the same tick. */
interface Motion {
  layer: number;
  flags: number;
  trail?: { points: RoutePoint[]; continues: boolean; finishing: boolean; post?: Trail["post"] };
  push?: Push;
  fall?: Fall;
}

/** The record shares objects with the zone, so encode or copy it at once. */
export function recordOf(zone: RecordParts, slot: number): EntityRecord {
  return recordWith(zone, slot, zone.data.storable(slot));
}

/** For the store, where a trail would be stale before it was written. A far traveller's course never is. */
export function storedRecordOf(zone: RecordParts, slot: number, data: EntityRecord["data"]): EntityRecord {
  const { motion, ...record } = recordWith(zone, slot, data);
  signed(zone, record);
  delete record.aboard?.motion;
  Object.assign(record, postOf(zone.population, slot));
  const journey = asJourney(record.order);
  if (journey?.passage?.since === ON_FOOT) record.order = { ...journey, passage: undefined } as JourneyRecord;
  if (motion?.fall) return { ...record, motion: { layer: motion.layer, flags: 0, fall: motion.fall } };
  return motion && motion.flags & PLACED ? { ...record, motion: { layer: motion.layer, flags: PLACED } } : record;
}

/** Notes in the record which mind its progress is of. */
export function signed({ population, minds }: RecordParts, record: EntityRecord): EntityRecord {
  if (record.mind) record.mindSignature = minds.signatureOf(population.kindNamed(record.kind).index);
  return record;
}

function recordWith(zone: RecordParts, slot: number, data: EntityRecord["data"]): EntityRecord {
  const { population, movement, minds } = zone;
  const { table } = population;
  const kind = population.kindOf(slot);
  const { speeds } = zone.bodies;
  const deck = zone.ships.decks.get(slot);

  population.settle(slot);
  const record: EntityRecord = {
    id: table.id[slot],
    kind: kind.name,
    owner: table.owner[slot],
    x: table.x[slot],
    y: table.y[slot],
    z: table.z[slot],
    yaw: table.yaw[slot],
    dead: table.has(slot, DEAD) || undefined,
    data,
    speed: speeds.baseOf(slot) === kind.speed ? undefined : speeds.baseOf(slot),
    ...(speeds.of(slot) && { speedEffects: speeds.of(slot) }),
    fields: table.fields[slot],
    order: withPlainCourse(movement.orders.recordOf(slot)),
    mind: minds.states[slot],
    timers: zone.timers.of(slot),
    carrier: zone.carriers.bySlot.get(slot),
    ship: deck && { ...deck.plan, course: deck.course },
    aboard: placeAboard(zone, slot),
    partOf: zone.carriers.partOf.get(slot),
    transient: zone.transient.has(slot) || undefined,
    motion: motionOf(movement, slot),
  };
  return definedOnly(record);
}

function motionOf({ population, walking, pushes }: Movement, slot: number): Motion {
  const { table } = population;
  const [trail, fall] = [table.trail[slot], population.falls.get(slot)];
  return {
    layer: table.layer[slot],
    flags: table.flags[slot] & (LEAPING | PLACED),
    trail: trail && {
      points: trail.points.slice(trail.next - 1),
      continues: trail.continues,
      finishing: walking.isFinishing(slot),
      ...(trail.post && { post: trail.post }),
    },
    push: pushes.bySlot.get(slot),
    ...(fall && { fall: { ...fall, steeredAt: undefined } }),
  };
}

function placeAboard({ ships, deckOrders }: RecordParts, slot: number): EntityRecord["aboard"] {
  const riding = ships.riders.get(slot);
  if (!riding) return undefined;
  const { population } = riding.level.movement;
  const place = { ...floorPlaceOf(population, riding.slot), yaw: population.table.yaw[riding.slot] };
  return definedOnly({
    ship: riding.level.id,
    ...place,
    order: deckOrders.savedOf(slot),
    motion: motionOf(riding.level.movement, riding.slot),
  });
}

/** One that is in the air counts as on the floor below it. */
function floorPlaceOf(population: Population, slot: number): Position {
  const { x, y, layer } = population.spotOf(slot);
  const place = population.positionOf(slot);
  return population.falls.has(slot) ? { x, y, z: population.kindOf(slot).agent.levelAt(x, y, layer) } : place;
}

/** An undefined member would be stored, at the cost of its name. */
function definedOnly<Members extends object>(members: Members): Members {
  const defined = {} as Members;
  for (const name in members) if (members[name] !== undefined) defined[name] = members[name];
  return defined;
}

function withPlainCourse(order: OrderRecord | undefined): OrderRecord | undefined {
  const passage = asJourney(order)?.passage;
  if (!passage) return order;
  const course = { ...passage.course, edges: Array.from(passage.course.edges) };
  return { ...order, passage: { ...passage, course } } as OrderRecord;
}

/** A copy that holds nothing of this zone's ticks, trails or roads. */
export function portableRecordOf(zone: RecordParts, slot: number): EntityRecord {
  const place = postOf(zone.population, slot) ?? floorPlaceOf(zone.population, slot);
  return countedFrom(zone.clock.worldMs, makePortable(copyData({ ...recordOf(zone, slot), ...place })));
}

/** For a stored record that leaves a zone which cannot run, at that zone's world time. It may change `stored`. */
export function strandedRecord(stored: EntityRecord, worldMs: number): EntityRecord {
  const { order, partOf, aboard, ...record } = makePortable(stored);
  return record.timersFromNow ? record : countedFrom(worldMs, record);
}

function countedFrom(worldMs: number, record: EntityRecord): EntityRecord {
  for (const timer of record.timers ?? []) timer.dueMs -= worldMs;
  record.speedEffects &&= shifted(record.speedEffects, -worldMs);
  return record.timers || record.speedEffects ? { ...record, timersFromNow: true } : record;
}

function shifted(effects: readonly SpeedEffectRecord[], ms: number): SpeedEffectRecord[] {
  return effects.map((effect) => (effect.endsMs === undefined ? effect : { ...effect, endsMs: effect.endsMs + ms }));
}

export function makePortable(record: EntityRecord): EntityRecord {
  const { order, mind } = record;
  delete record.motion;
  delete record.aboard?.motion;
  if (mind) record.mind = { home: mind.home, kept: [], overruled: mind.overruled };
  if (order?.fromMind) delete record.order;
  else if (order) forgetProgress(order);
  if (record.aboard?.order) forgetProgress(record.aboard.order);
  return record;
}

function forgetProgress(order: OrderRecord): void {
  delete order.interlude;
  if ("restsUntil" in order) order.restsUntil = 0;
  const journey = asJourney(order);
  if (journey)
    Object.assign(journey, {
      portal: undefined,
      passage: undefined,
      closing: undefined,
      failedEdges: undefined,
      brokenAt: undefined,
      misses: 0,
    });
}

/** Brings entities back in, all before any order, since orders refer to each other's entities. */
export function restoreEntities(zone: RecordParts, saved: readonly EntityRecord[]): number[] {
  const journeys = new SavedJourneys();
  const records = saved.map((record) => {
    journeys.revive(record);
    const { index } = zone.population.kindNamed(record.kind);
    return withMind(withFittedFields(record, zone.replication.fieldShapesOf(index)), zone.minds.signatureOf(index));
  });
  const slots = records.map((record) => restoreBody(zone, record));
  for (const [i, { carrier }] of records.entries()) if (carrier) zone.carriers.settle(slots[i], carrier, slots);
  for (const [i, record] of records.entries()) restoreShip(zone, slots[i], record);
  for (const [i, record] of records.entries()) restoreRider(zone, slots[i], record);
  for (const slot of slots) zone.residency.add(slot);
  for (const [i, slot] of slots.entries()) restoreWill(zone, slot, records[i]);
  for (const [i, slot] of slots.entries()) zone.deckOrders.restore(slot, records[i].aboard?.order);
  return slots;
}

/** Checks a withdrawn entity and copies it, to stand at the nearest free spot to `at`. */
export function prepareAdmission(zone: RecordParts, given: EntityRecord, at: Point | undefined): EntityRecord {
  const { id, kind } = requireObject("record", given);
  if (zone.population.table.slotOf(requireNumber("record.id", id, { whole: true, min: 1 })) !== NO_SLOT) {
    throw new WayfareError("duplicate-entity", `Entity ${id} is in this zone already.`);
  }
  requirePlainData("record", { ...given, data: undefined });
  requirePlainData("record.data", given.data);
  const deck = given.aboard && !at ? zone.ships.deckWithId(given.aboard.ship) : undefined;
  const { x, y, z } =
    deck?.toWorld(given.aboard as Point) ??
    zone.bodies.standingPlace(zone.population.kindNamed(kind), "at", requirePoint("at", at ?? given));
  const record = makePortable(copyData({ ...given, x, y, z }));
  if (!deck) delete record.aboard;
  if (record.carrier ?? record.ship)
    throw new WayfareError("is-carrier", "A carrier cannot be admitted alone. Use relocate().");
  if ((at || deck) && record.mind) record.mind.home = { x, y, z };
  // One that logs in again is put where it was.
  if (at && distance(at, given) > 0) zone.movement.orders.emerge(record.order, { x, y, z });
  return record;
}

function restoreBody(zone: RecordParts, record: EntityRecord): number {
  const { population, vicinity } = zone;
  const { table } = population;
  const { x, y, z, motion } = record;
  const named = population.kindNamed(record.kind);
  const kind = record.ship ? shipRules(named, record.ship, zone.terrain) : named;
  // Finding a far traveller's floor would make the ground under it.
  const layer = motion?.layer ?? (isFar(record.order) ? 0 : kind.agent.layerNear(x, y, z));
  const slot = population.add(record.id, kind, { x, y, z, layer }, record.owner);
  // Before anything can note it for the store.
  if (record.transient) zone.transient.add(slot);
  table.yaw[slot] = record.yaw;
  table.flags[slot] |= (record.dead ? DEAD : 0) | (motion?.flags ?? 0) | (record.carrier ? PLACED : 0);
  if (motion?.fall && population.pull > 0) population.setFall(slot, motion.fall);
  table.data[slot] = record.data;
  table.fields[slot] = record.fields;
  const timersFrom = record.timersFromNow ? zone.clock.worldMs : 0;
  zone.bodies.speeds.restore(slot, record.speed ?? kind.speed, shifted(record.speedEffects ?? [], timersFrom));
  if (record.timers)
    zone.timers.replace(
      slot,
      record.timers.map((timer) => ({ ...timer, dueMs: timersFrom + timer.dueMs })),
    );
  if (record.partOf !== undefined) zone.carriers.partOf.set(slot, record.partOf);
  // In a snapshot the senses have seen all this already.
  if (motion) vicinity.centre(slot);
  return slot;
}

function restoreShip(
  { population, ships, carriers }: RecordParts,
  slot: number,
  { id, ship, motion }: EntityRecord,
): void {
  if (!ship) return;
  const { course, ...plan } = ship;
  carriers.release(id);
  if (!motion) freeBody(population, slot);
  ships.launch(slot, plan).course = course;
}

/** A rider is where its ship is, whichever of them was stored last. One that comes to a deck from elsewhere boards. */
function restoreRider({ population, ships }: RecordParts, slot: number, record: EntityRecord): void {
  const { aboard, motion, mind } = record;
  const level = aboard && ships.deckWithId(aboard.ship);
  const kind = population.kindOf(slot);
  if (!aboard || !level) {
    const landing =
      motion || record.carrier || isFar(record.order) || kind.agent.layerOf(record) >= 0
        ? undefined
        : ships.landingOn(kind, record);
    if (landing) ships.put(slot, landing);
    return;
  }
  const { agent } = level.movement.population.kinds[kind.index];
  const saved = aboard.motion;
  const here = { x: aboard.x, y: aboard.y, z: aboard.z, layer: saved?.layer ?? 0 };
  const spot = saved ? here : agent.nearestFreeSpot(aboard, FREE_SPOT_REACH);
  ships.put(slot, { ...here, ...spot, level }, saved?.fall);
  if (saved) {
    const { movement } = level;
    const standIn = ships.footingOf(slot).slot;
    movement.population.table.flags[standIn] |= saved.flags;
    if (saved.flags & LEAPING) movement.population.table.z[standIn] = aboard.z;
    restoreMotion(movement, standIn, saved);
    if (saved.push) movement.pushes.adopt(standIn, saved.push);
  }
  ships.turn(slot, aboard.yaw);
  const { x, y, z } = population.positionOf(slot);
  if (mind)
    shiftPoint(mind.home, { from: level.terrain.bounds, by: { x: x - record.x, y: y - record.y, z: z - record.z } });
}

function restoreWill(zone: RecordParts, slot: number, { order, mind, motion }: EntityRecord): void {
  const { movement, minds } = zone;
  const journey = asJourney(order);
  const far = isFar(order);
  const keptTrail = !far && restoreMotion(movement, slot, motion);
  if (journey && !keptTrail) journey.closing = undefined;
  if (far && !motion) zone.roadTravel?.far.catchUp(slot, journey?.passage as Passage);
  if (order?.interlude && !canGoOn(zone, order.interlude)) delete order.interlude;
  if (motion?.push) movement.pushes.adopt(slot, motion.push);
  if (order && canGoOn(zone, order)) movement.orders.adopt(slot, order);
  else if (mind?.lessee !== undefined) mind.outcome ??= "failure";
  if (movement.walking.isWalking(slot) && !movement.orders.isRunning(slot)) movement.walking.halt(slot);
  minds.add(slot, mind);
  zone.bodies.announce(slot);
}

/** Returns whether the body has its trail again. On changed ground it is moved out of walls, and loses the trail. */
function restoreMotion({ population, walking }: Movement, slot: number, motion: Motion | undefined): boolean {
  const kind = population.kindOf(slot);
  const saved = motion?.trail;
  const trail: Trail | undefined = saved && {
    points: saved.points,
    next: 1,
    continues: saved.continues,
    post: saved.post,
    version: kind.agent.walk.version,
  };
  if (saved && trail && isClearAhead(kind, population.spotOf(slot), trail, Infinity)) {
    const { x, y, layer } = population.spotOf(slot);
    const yaw = population.table.yaw[slot];
    population.table.pace[slot] = kind.agent.speedAt(x, y, layer);
    walking.adopt(slot, trail, saved.finishing);
    population.turn(slot, yaw);
    return true;
  }
  if (!population.table.has(slot, PLACED) && !motion?.push) freeBody(population, slot);
  return false;
}

function isFar(order: OrderRecord | undefined): boolean {
  return (asJourney(order)?.passage?.since ?? ON_FOOT) !== ON_FOOT;
}

function canGoOn({ population }: RecordParts, { target }: OrderRecord): boolean {
  return target === undefined || population.table.slotOf(target) !== NO_SLOT;
}
