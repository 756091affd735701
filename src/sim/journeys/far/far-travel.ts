import { heading } from "../../../base/angles.ts";
import { grown } from "../../../base/columns.ts";
import type { Point } from "../../../base/point.ts";
import type { RoadGraph } from "../../../nav/roads/road-graph.ts";
import { CHUNK_SIZE, chunkKey } from "../../../terrain/chunk.ts";
import { MAX_RADIUS } from "../../../terrain/walk/mover.ts";
import { freeBody } from "../../building/displacement.ts";
import { FAR } from "../../entities/entity-table.ts";
import { chunkOf, type FarPositions } from "../../entities/population.ts";
import type { Residency } from "../../entities/residency.ts";
import type { OrderContext } from "../../orders/order-context.ts";
import { CourseReader, NO_EDGE } from "../course-reader.ts";
import type { JourneyRecord, Passage } from "../journey-record.ts";
import { EdgeSurveys } from "./edge-surveys.ts";

export const ON_FOOT = -1;
/** Metres past a chunk's border at which a traveller is refiled. */
const OVER_BORDER = 1e-4;
/** Metres from an edit within which the widest body could touch it. */
const EDIT_REACH = MAX_RADIUS + 2;
/** Metres that a body may be off its course and still be put on the timer. */
const ON_COURSE = 0.01;

/** The chunks in which a body could touch an edited cell. */
export function chunksReachedBy(x: number, y: number): number[] {
  const keys: number[] = [];
  for (let chunkY = chunkOf(y - EDIT_REACH); chunkY <= chunkOf(y + EDIT_REACH); chunkY++) {
    for (let chunkX = chunkOf(x - EDIT_REACH); chunkX <= chunkOf(x + EDIT_REACH); chunkX++)
      keys.push(chunkKey(chunkX, chunkY));
  }
  return keys;
}

export interface FarTravelListener {
  /** A traveller's course and start time no longer tell where it is, so it must be stored again. */
  onRetimed(slot: number): void;
}

/** Carries travellers that nobody is near along their course by timer, without touching the terrain. */
export class FarTravel implements FarPositions {
  readonly surveys: EdgeSurveys;
  private readonly listener: FarTravelListener;
  private readonly context: OrderContext;
  private readonly graph: RoadGraph;
  private readonly residency: Residency;
  private readonly reader: CourseReader;
  private readonly onFoot = new Set<number>();
  /** By slot, the metres from its passage's place to its next timer. */
  private stretch = new Float64Array(0);

  constructor(context: OrderContext, graph: RoadGraph, residency: Residency, listener: FarTravelListener) {
    this.context = context;
    this.graph = graph;
    this.listener = listener;
    this.residency = residency;
    this.reader = new CourseReader(graph);
    this.surveys = new EdgeSurveys(context.clock, graph, context.population.kinds);
    const { store } = context.terrain;
    for (const { x, y } of store.edits())
      for (const key of chunksReachedBy(store.metreOf(x), store.metreOf(y))) this.keepOnFoot(key);
  }

  /** Has a chunk walked in detail from now on. Returns whether that is new. */
  keepOnFoot(key: number): boolean {
    return this.onFoot.size < this.onFoot.add(key).size;
  }

  /** Brings a stored passage up to the present. Its traveller met nothing on the way, or it had been stored again. */
  catchUp(slot: number, passage: Passage): void {
    const { tick } = this.context.clock;
    const reader = this.reader.load(passage.course, passage);
    for (let left = (tick - passage.since) * this.strideOf(slot, passage); left > 0 && reader.edge !== NO_EDGE; )
      left -= reader.stride(left);
    reader.saveTo(passage).since = tick;
  }

  /** The pace at which the slot could go on by timer from the passage's place, or 0 if it must walk. */
  paceFrom(slot: number, passage: Passage): number {
    const key = chunkKey(chunkOf(passage.x), chunkOf(passage.y));
    if (this.residency.isHeld(key) || this.onFoot.has(key)) return 0;
    const reader = this.reader.load(passage.course, passage);
    if (reader.edge === NO_EDGE) return 0;
    const kind = this.context.population.kindOf(slot);
    const survey = this.surveys.of(kind, reader.edge);
    // Asking now has the next edge surveyed by the time that it is reached.
    const nextEdge = reader.edgeOf(reader.piece + 1);
    if (nextEdge !== NO_EDGE) this.surveys.of(kind, nextEdge);
    return survey && !survey.rough.has(key) ? survey.pace : 0;
  }

  /** Puts a standing body on the timer if it may be. */
  depart(slot: number, passage: Passage): boolean {
    const { population, clock } = this.context;
    passage.pace = population.distanceTo(slot, passage.x, passage.y) <= ON_COURSE ? this.paceFrom(slot, passage) : 0;
    if (passage.pace === 0) return false;
    passage.since = clock.tick;
    this.resume(slot, passage);
    return true;
  }

  resume(slot: number, passage: Passage): void {
    const { population } = this.context;
    population.table.setFlag(slot, FAR, true);
    population.grid.remove(slot);
    population.touched.add(slot);
    this.schedule(slot, passage);
  }

  /** Takes the traveller over every border that is due. Returns false if it must now `land`. */
  onTimer(slot: number, passage: Passage): boolean {
    for (let due = this.dueAt(slot, passage); due <= this.context.clock.tick; due = this.dueAt(slot, passage)) {
      this.reader.load(passage.course, passage).advance(this.stretch[slot]);
      this.reader.saveTo(passage);
      passage.since = due;
      this.stretch[slot] = 0;
      const pace = this.paceFrom(slot, passage);
      if (pace === 0) return false;
      if (pace !== passage.pace) this.listener.onRetimed(slot);
      passage.pace = pace;
      this.schedule(slot, passage);
    }
    return true;
  }

  /** Puts the traveller on the ground where it is now. */
  land(slot: number, passage: Passage): void {
    const { population, walking, clock } = this.context;
    const { x, y, layer } = population.spotOf(slot);
    walking.startFrom(slot, Math.min(clock.tick, this.dueAt(slot, passage)));
    this.readToNow(slot, passage).saveTo(passage);
    passage.since = ON_FOOT;
    population.table.setFlag(slot, FAR, false);
    population.farGrid.remove(slot);
    population.moveTo(slot, x, y, layer);
    population.crossed.add(slot);
    freeBody(population, slot);
    this.listener.onRetimed(slot);
  }

  /** Runs `change`, which alters the traveller's speed, without moving it. */
  changeSpeed(slot: number, passage: Passage, change: () => void): void {
    this.readToNow(slot, passage).saveTo(passage);
    passage.since = this.context.clock.tick;
    change();
    this.schedule(slot, passage);
  }

  /** It leaves the passage alone, so that looking at a traveller never changes what it does. */
  settle(slot: number): void {
    const { population, orders } = this.context;
    const { table } = population;
    const passage = (orders.recordOf(slot) as JourneyRecord).passage as Passage;
    const reader = this.readToNow(slot, passage);
    table.x[slot] = reader.x;
    table.y[slot] = reader.y;
    table.yaw[slot] = reader.ended
      ? this.finalHeading(passage)
      : heading(reader.aimX - reader.x, reader.aimY - reader.y);
  }

  /** The vertices of the course that lie beyond a far traveller, or beyond the trail of one on foot. */
  restOf(slot: number, passage: Passage): Point[] {
    return (
      passage.since === ON_FOOT ? this.reader.load(passage.course, passage) : this.readToNow(slot, passage)
    ).rest();
  }

  private finalHeading({ course }: Passage): number {
    const line = this.graph.polylineOf(course.edges[course.edges.length - 1] >> 1);
    const [end, before] = course.edges[course.edges.length - 1] & 1 ? [0, 2] : [line.length - 2, line.length - 4];
    return heading(line[end] - line[before], line[end + 1] - line[before + 1]);
  }

  private readToNow(slot: number, passage: Passage): CourseReader {
    const metres = (this.context.clock.tick - passage.since) * this.strideOf(slot, passage);
    this.reader.load(passage.course, passage).advance(Math.min(metres, this.stretch[slot]));
    return this.reader;
  }

  /** Metres a tick. */
  private strideOf(slot: number, passage: Passage): number {
    const { population, clock } = this.context;
    return Math.min(population.table.speed[slot] * passage.pace, population.kindOf(slot).maxSpeed) / clock.tickRate;
  }

  private dueAt(slot: number, passage: Passage): number {
    return passage.since + this.stretch[slot] / this.strideOf(slot, passage);
  }

  private schedule(slot: number, passage: Passage): void {
    const { population, orders } = this.context;
    if (slot >= this.stretch.length) this.stretch = grown(this.stretch, slot);
    if (population.farGrid.file(slot, passage.x, passage.y)) population.crossed.add(slot);
    this.stretch[slot] = this.metresToBorder(passage);
    const due = this.dueAt(slot, passage);
    if (Number.isFinite(due)) orders.wakeAt(slot, due);
    else orders.timers.cancel(slot);
  }

  /** Metres to the end of the chunk or of the edge, whichever comes first. */
  private metresToBorder(passage: Passage): number {
    const reader = this.reader.load(passage.course, passage);
    const { piece } = reader;
    const left = chunkOf(passage.x) * CHUNK_SIZE;
    const top = chunkOf(passage.y) * CHUNK_SIZE;
    let metres = 0;
    while (reader.piece === piece && reader.edge !== NO_EDGE) {
      const share = Math.min(
        shareToLeave(reader.x - left, reader.aimX - left),
        shareToLeave(reader.y - top, reader.aimY - top),
      );
      if (share <= 1) return metres + share * reader.gap + OVER_BORDER;
      metres += reader.stride(Infinity);
    }
    return metres;
  }
}

/** The share of a move along one axis after which it leaves the chunk, or Infinity if it ends inside. */
function shareToLeave(from: number, to: number): number {
  if (to >= CHUNK_SIZE) return (CHUNK_SIZE - from) / (to - from);
  return to < 0 ? from / (from - to) : Infinity;
}
