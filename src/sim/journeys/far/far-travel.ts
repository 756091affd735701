import { heading } from "../../../base/angles.ts";
import { assert } from "../../../base/assert.ts";
import { grown } from "../../../base/columns.ts";
import type { Point } from "../../../base/point.ts";
import type { RoadGraph } from "../../../nav/roads/road-graph.ts";
import { chunkKey, chunkXOf, chunkYOf } from "../../../terrain/chunk.ts";
import { MAX_RADIUS } from "../../../terrain/walk/mover.ts";
import { freeBody } from "../../building/displacement.ts";
import { FAR } from "../../entities/entity-table.ts";
import { chunkOf, type FarTravellers } from "../../entities/population.ts";
import type { Residency } from "../../entities/residency.ts";
import type { Vicinity } from "../../entities/vicinity.ts";
import type { OrderContext } from "../../orders/order-context.ts";
import { CourseReader, NO_EDGE } from "../course-reader.ts";
import type { JourneyRecord, Passage } from "../journey-record.ts";
import { Checkpoints, OVER_BORDER } from "./checkpoints.ts";
import { EdgeSurveys } from "./edge-surveys.ts";
import { RoadIndex } from "./road-index.ts";

export const ON_FOOT = -1;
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
  /** A traveller has gone on the timer. */
  onDeparted(slot: number): void;
  /** Whether the game listens for the slot's moves. `reconsider` must be called when this may have become true. */
  isFollowed(slot: number): boolean;
}

/**
 * Carries travellers that nobody is near along their course by timer, without touching the terrain.
 *
 * A passage tells where its traveller is as far as the end of its edge, and the timer is set for the next stop: that end,
 * or before it the border of a checkpoint. Only one that a sense or a listener follows stops at every chunk's border.
 * A stop on the way leaves the passage alone, so that where a traveller is never depends on who has watched it.
 */
export class FarTravel implements FarTravellers {
  readonly surveys: EdgeSurveys;
  readonly checkpoints: Checkpoints;
  private readonly listener: FarTravelListener;
  private readonly context: OrderContext;
  private readonly graph: RoadGraph;
  private readonly residency: Residency;
  private readonly vicinity: Vicinity;
  private readonly reader: CourseReader;
  private readonly index: RoadIndex;
  private readonly onFoot = new Set<number>();
  /** By slot, the metres along its edge of its next stop. */
  private stops = new Float64Array(0);
  /** By slot, 1 if it may pass borders before that stop, so that its cover in the vicinity falls behind. */
  private unheeded = new Uint8Array(0);
  private followersInDoubt = false;

  constructor(
    context: OrderContext,
    graph: RoadGraph,
    residency: Residency,
    vicinity: Vicinity,
    listener: FarTravelListener,
  ) {
    this.context = context;
    this.graph = graph;
    this.listener = listener;
    this.residency = residency;
    this.vicinity = vicinity;
    this.index = new RoadIndex(graph);
    this.checkpoints = new Checkpoints(graph);
    this.reader = new CourseReader(graph);
    this.surveys = new EdgeSurveys(context.clock, graph, context.population.kinds);
    const { store } = context.terrain;
    for (const { x, y } of store.edits())
      for (const key of chunksReachedBy(store.metreOf(x), store.metreOf(y))) this.keepOnFoot(key);
  }

  get size(): number {
    return this.index.size;
  }

  collect(left: number, top: number, right: number, bottom: number, found: number[]): void {
    this.index.collect(left, top, right, bottom, this.context.clock.tick, found);
  }

  /** Has a chunk walked in detail from now on. Returns whether that is new. */
  keepOnFoot(key: number): boolean {
    if (this.onFoot.has(key)) return false;
    this.onFoot.add(key);
    this.checkpoints.count(chunkXOf(key), chunkYOf(key), 1);
    return true;
  }

  reconsider(): void {
    this.followersInDoubt = true;
  }

  /** Just before a tick: has those stop sooner who have a new checkpoint ahead, or a new follower. */
  review(): void {
    const { checkpoints, index } = this;
    if (checkpoints.gained.size === 0 && !this.followersInDoubt) return;
    const hasten = (slot: number): void => {
      const step = index.stepOf(slot);
      const metres = index.metresAt(slot, this.context.clock.tick);
      const isFollowed = this.followersInDoubt && this.isFollowed(slot);
      const stop = isFollowed ? checkpoints.nextBorder(step, metres) : checkpoints.nextStop(step, metres);
      if (stop < this.stops[slot]) this.stopAt(slot, stop);
    };
    for (const edge of this.followersInDoubt ? this.graph.edges.keys() : checkpoints.gained)
      index.forEachOn(edge, hasten);
    checkpoints.gained.clear();
    this.followersInDoubt = false;
  }

  /** Brings a stored passage up to the present. Its traveller met nothing on the way, or it had been stored again. */
  catchUp(slot: number, passage: Passage): void {
    const { tick } = this.context.clock;
    const reader = this.reader.load(passage.course, passage);
    for (let left = (tick - passage.since) * this.strideOf(slot, passage); left > 0; ) {
      const { gap } = reader;
      reader.saveTo(passage);
      left -= reader.stride(left);
      if (reader.edge !== NO_EDGE) continue;
      // A kind that has since been made faster gets no further than the end of the roads.
      reader.load(passage.course, passage).advance(gap - OVER_BORDER);
      break;
    }
    reader.saveTo(passage).since = tick;
  }

  /** The pace at which the slot could go on by timer from the passage's place, or 0 if it must walk. */
  paceFrom(slot: number, passage: Passage): number {
    return this.paceAt(slot, this.reader.load(passage.course, passage));
  }

  /** Puts a standing body on the timer if it may be. */
  depart(slot: number, passage: Passage): boolean {
    const { population, clock } = this.context;
    passage.pace = population.distanceTo(slot, passage.x, passage.y) <= ON_COURSE ? this.paceFrom(slot, passage) : 0;
    if (passage.pace === 0) return false;
    passage.since = clock.tick;
    this.resume(slot, passage);
    this.listener.onDeparted(slot);
    return true;
  }

  resume(slot: number, passage: Passage): void {
    const { population, clock } = this.context;
    if (slot >= this.stops.length) {
      this.stops = grown(this.stops, slot);
      this.unheeded = grown(this.unheeded, slot);
    }
    population.table.setFlag(slot, FAR, true);
    population.grid.remove(slot);
    population.touched.add(slot);
    population.crossed.add(slot);
    this.file(slot, passage);
    const metres = this.index.metresAt(slot, clock.tick);
    this.schedule(slot, metres, keyAt(this.readTo(slot, passage, metres)));
  }

  /** Takes the traveller through every stop that is due. Returns false if it must now `land`. */
  onTimer(slot: number, passage: Passage): boolean {
    const { index, context } = this;
    for (let due = this.dueAt(slot); due <= context.clock.tick; due = this.dueAt(slot)) {
      let metres = this.stops[slot];
      if (!this.unheeded[slot] || this.checkpoints.anyOn(index.stepOf(slot) >> 1) || this.isFollowed(slot)) {
        this.recentre(slot, passage);
        context.population.crossed.add(slot);
      }
      const reader = this.readTo(slot, passage, metres);
      const key = keyAt(reader);
      const pace = this.paceAt(slot, reader);
      if (pace === 0) return false;
      if (pace !== passage.pace) this.listener.onRetimed(slot);
      if (pace !== passage.pace || reader.piece !== passage.piece) {
        reader.saveTo(passage).since = due;
        passage.pace = pace;
        this.file(slot, passage);
        metres = index.metresAt(slot, due);
      }
      this.schedule(slot, metres, key);
    }
    return true;
  }

  /** Puts the traveller on the ground where it is now. */
  land(slot: number, passage: Passage): void {
    const { population, walking, clock } = this.context;
    const { x, y, layer } = population.spotOf(slot);
    const metres = this.metresNow(slot, passage);
    const hasWaited = metres < this.index.metresAt(slot, clock.tick);
    this.recentre(slot, passage);
    walking.startFrom(slot, hasWaited ? this.index.tickAt(slot, metres) : clock.tick);
    this.readTo(slot, passage, metres).saveTo(passage);
    passage.since = ON_FOOT;
    population.table.setFlag(slot, FAR, false);
    this.index.remove(slot);
    population.moveTo(slot, x, y, layer);
    population.crossed.add(slot);
    freeBody(population, slot);
    this.listener.onRetimed(slot);
  }

  /** Runs `change`, which alters the traveller's speed, without moving it. */
  changeSpeed(slot: number, passage: Passage, change: () => void): void {
    // One that waits at its edge's end for this tick's timer stays on that edge.
    const metres = Math.min(this.metresNow(slot, passage), this.lengthOf(slot) - OVER_BORDER / 2);
    this.readTo(slot, passage, metres).saveTo(passage).since = this.context.clock.tick;
    change();
    this.file(slot, passage);
    this.stopAt(slot, this.stops[slot]);
  }

  /** It leaves the passage alone, so that looking at a traveller never changes what it does. */
  settle(slot: number): void {
    const { table } = this.context.population;
    const passage = this.passageOf(slot);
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

  /** Between ticks: throws unless each far traveller is filed as its passage has it, and will stop where it must. */
  validate(): void {
    const { index, checkpoints } = this;
    const { population, clock, orders } = this.context;
    index.validate();
    checkpoints.validate();
    for (const slot of population.table.slots()) {
      assert(index.has(slot) === population.table.has(slot, FAR), "those on the timer are filed by road");
      if (!index.has(slot)) continue;
      const passage = this.passageOf(slot);
      const step = passage.course.edges[passage.piece - 1];
      const stride = this.strideOf(slot, passage);
      const metres = this.reader.load(passage.course, passage).along + (clock.tick - passage.since) * stride;
      assert(index.stepOf(slot) === step, "a far traveller is filed under its step");
      assert(Math.abs(index.metresAt(slot, clock.tick) - metres) < OVER_BORDER, "its entry agrees with its passage");
      assert(orders.timers.has(slot) === stride > 0, "it has a timer while it moves");
      assert(this.stops[slot] > metres - OVER_BORDER, "it has not passed its stop");
      if (this.followersInDoubt || checkpoints.gained.has(step >> 1)) continue;
      const beyond = metres + OVER_BORDER;
      const latest = this.isFollowed(slot) ? checkpoints.nextBorder(step, beyond) : checkpoints.nextStop(step, beyond);
      assert(this.stops[slot] <= latest, "it stops at the next border that matters");
    }
  }

  private passageOf(slot: number): Passage {
    return (this.context.orders.recordOf(slot) as JourneyRecord).passage as Passage;
  }

  private paceAt(slot: number, reader: CourseReader): number {
    const key = keyAt(reader);
    if (this.residency.isHeld(key) || this.onFoot.has(key) || reader.edge === NO_EDGE) return 0;
    const kind = this.context.population.kindOf(slot);
    const survey = this.surveys.of(kind, reader.edge);
    // Asking now has the next edge surveyed by the time that it is reached.
    const nextEdge = reader.edgeOf(reader.piece + 1);
    if (nextEdge !== NO_EDGE) this.surveys.of(kind, nextEdge);
    return survey && !survey.rough.has(key) ? survey.pace : 0;
  }

  private finalHeading({ course }: Passage): number {
    const line = this.graph.polylineOf(course.edges[course.edges.length - 1] >> 1);
    const [end, before] = course.edges[course.edges.length - 1] & 1 ? [0, 2] : [line.length - 2, line.length - 4];
    return heading(line[end] - line[before], line[end + 1] - line[before + 1]);
  }

  private readToNow(slot: number, passage: Passage): CourseReader {
    return this.readTo(slot, passage, this.metresNow(slot, passage));
  }

  /** `metres` count along the traveller's edge. */
  private readTo(slot: number, passage: Passage, metres: number): CourseReader {
    const reader = this.reader.load(passage.course, passage);
    if (metres >= this.lengthOf(slot)) reader.finishPiece();
    else reader.advance(metres - this.index.metresAt(slot, passage.since));
    return reader;
  }

  /** Until this tick's timer has rung, it waits at the end of its edge, or where it must come to the ground. */
  private metresNow(slot: number, passage: Passage): number {
    const metres = this.index.metresAt(slot, this.context.clock.tick);
    for (let stop = this.stops[slot]; stop < metres; stop = this.checkpoints.nextBorder(this.index.stepOf(slot), stop))
      if (stop >= this.lengthOf(slot) || this.paceAt(slot, this.readTo(slot, passage, stop)) === 0) return stop;
    return metres;
  }

  private lengthOf(slot: number): number {
    return this.graph.lengthOf(this.index.stepOf(slot) >> 1);
  }

  /** Metres a tick. */
  private strideOf(slot: number, passage: Passage): number {
    const { population, clock } = this.context;
    return Math.min(population.table.speed[slot] * passage.pace, population.kindOf(slot).maxSpeed) / clock.tickRate;
  }

  private dueAt(slot: number): number {
    return this.index.tickAt(slot, this.stops[slot]);
  }

  private isFollowed(slot: number): boolean {
    return this.vicinity.follows(slot) || this.listener.isFollowed(slot);
  }

  /** Brings a cover that has fallen behind up to now, or to just before its stop. It had nothing to sense on the way. */
  private recentre(slot: number, passage: Passage): void {
    if (!this.unheeded[slot] || this.context.population.crossed.has(slot)) return;
    const metres = Math.min(this.index.metresAt(slot, this.context.clock.tick), this.stops[slot] - 2 * OVER_BORDER);
    const { x, y } = this.readTo(slot, passage, metres);
    this.vicinity.centreOn(slot, chunkOf(x), chunkOf(y));
  }

  private file(slot: number, passage: Passage): void {
    const { along } = this.reader.load(passage.course, passage);
    // A place on a node may still name the piece that ends there.
    this.reader.saveTo(passage);
    this.index.file(slot, passage.course.edges[passage.piece - 1], along, passage.since, this.strideOf(slot, passage));
  }

  /** Sets the first stop after `metres`, which is a place in the chunk `key`. */
  private schedule(slot: number, metres: number, key: number): void {
    const { checkpoints } = this;
    const step = this.index.stepOf(slot);
    // A restore drops the surveys. Until this one is made again, any chunk may be rough.
    const rough = this.surveys.of(this.context.population.kindOf(slot), step >> 1)?.rough;
    const isHeeded = !rough || checkpoints.has(key) || this.isFollowed(slot);
    let stop = isHeeded ? checkpoints.nextBorder(step, metres) : checkpoints.nextStop(step, metres);
    if (rough?.size) stop = Math.min(stop, checkpoints.nextStopAmong(rough, step, metres));
    this.unheeded[slot] = isHeeded ? 0 : 1;
    this.stopAt(slot, stop);
  }

  private stopAt(slot: number, metres: number): void {
    const { orders } = this.context;
    this.stops[slot] = metres;
    const due = this.dueAt(slot);
    if (due < Infinity) orders.wakeAt(slot, due);
    else orders.timers.cancel(slot);
  }
}

function keyAt({ x, y }: Point): number {
  return chunkKey(chunkOf(x), chunkOf(y));
}
