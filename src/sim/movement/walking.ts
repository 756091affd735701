import { heading } from "../../base/angles.ts";
import { grown } from "../../base/columns.ts";
import { length, type Point } from "../../base/point.ts";
import { SlotSet } from "../../base/slot-set.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import { freeBody } from "../building/displacement.ts";
import { Crowd } from "../crowd/crowd.ts";
import { HoldUps } from "../crowd/hold-ups.ts";
import { Solids } from "../crowd/solids.ts";
import { TileTraffic } from "../crowd/tile-traffic.ts";
import { FALLING, LEAPING, PLACED, type Trail } from "../entities/entity-table.ts";
import type { KindRules } from "../entities/kind.ts";
import type { SimContext } from "../sim-context.ts";
import { openDoorsOnWay } from "../trails/doors.ts";
import type { SlicedSearches, TrailEvent, TrailListener, TrailWalker } from "../trails/trail-walker.ts";
import { commitmentOf, effortTo, isClearAhead, lengthAhead, originOf } from "../trails/trails.ts";

/** Metres of trail that are checked against edits at a time, and metres walked between two checks. */
const LOOKAHEAD = 32;
const REVIEW_INTERVAL = LOOKAHEAD / 2;
/** A trail is short with this many metres left, or a second's walk if that is more. */
const SHORT_TRAIL = 6;
/** Metres. With longer strides a body could skip a cell, and so a door or a change of surface. */
const LONGEST_GLIDE = 0.7;

/** Who moves a body: walking itself, or for a solid the crowd or the tile traffic. */
const [ALONE, IN_CROWD, ON_TILES] = [0, 1, 2];

/** Moves bodies along their trails. A trail is clear when it is given and checked after edits, so nothing collides. */
export class Walking {
  readonly walkers = new SlotSet();
  readonly solids: Solids;
  readonly tiles: TileTraffic;
  readonly holdUps: HoldUps;
  private readonly sim: SimContext;
  private readonly listener: TrailListener;
  private readonly crowd: Crowd;
  /** Bodies that walk for no order: they finish the leap or tile step in which they were halted, or make room. */
  private readonly finishing = new SlotSet();
  /** For those that have come off the timer in this tick, the share of it that they have travelled already. */
  private readonly headStarts = new Map<number, number>();
  private steppedTick: number;
  private company = new Uint8Array(0);
  private aimX = new Float64Array(0);
  private aimY = new Float64Array(0);
  /** Metres of trail after the point aimed at. NaN until it is asked for. */
  private beyondAim = new Float64Array(0);
  private metresToReview = new Float64Array(0);
  private readonly eventSlots: number[] = [];
  private readonly events: TrailEvent[] = [];

  constructor(sim: SimContext, listener: TrailListener, searches: SlicedSearches) {
    const walker: TrailWalker = {
      walk: (slot, metres) => this.walk(slot, metres),
      aim: (slot, trail) => this.aim(slot, trail),
      divert: (slot, trail) => this.take(slot, trail, this.finishing.has(slot) || trail.post !== undefined),
      askForMore: (slot) => this.note(slot, "onTrailShort"),
      quit: (slot, event) => this.quit(slot, event),
    };
    this.sim = sim;
    this.listener = listener;
    this.steppedTick = sim.clock.tick;
    this.solids = new Solids(sim.population, listener);
    this.holdUps = new HoldUps(sim, walker, this.solids, searches);
    this.crowd = new Crowd(sim, walker, this.solids, this.holdUps);
    this.tiles = new TileTraffic(sim, walker, this.solids, this.holdUps);
  }

  /** Whether the body is walking a trail for its order. */
  isWalking(slot: number): boolean {
    return this.walkers.has(slot) && !this.finishing.has(slot);
  }

  /** Whether a walking solid has many others close round it, so that it goes more where they do than where it would. */
  isInThrong(slot: number): boolean {
    return this.walkers.has(slot) && this.company[slot] === IN_CROWD && this.crowd.isInThrong(slot);
  }

  /** Whether it also only creeps, among very many. */
  isJammed(slot: number): boolean {
    return this.isInThrong(slot) && this.crowd.isJammed(slot);
  }

  isFinishing(slot: number): boolean {
    return this.finishing.has(slot);
  }

  /** Whether the cosine of the angle between a walking body's course and its line to `point` is at least `cosine`. */
  headsFor(slot: number, point: Point, cosine: number): boolean {
    const { x, y } = this.sim.population.table;
    const courseX = this.aimX[slot] - x[slot];
    const courseY = this.aimY[slot] - y[slot];
    const dx = point.x - x[slot];
    const dy = point.y - y[slot];
    return courseX * dx + courseY * dy >= cosine * length(courseX, courseY) * length(dx, dy);
  }

  /** Metres to the end of the trail. A long trail is read once for each corner, however often this is asked. */
  metresLeft(slot: number): number {
    const { population } = this.sim;
    const { x, y, trail: trails } = population.table;
    const trail = trails[slot];
    if (!trail) return 0;
    if (Number.isNaN(this.beyondAim[slot])) {
      const aim = trail.points[trail.next];
      // The crowd moves on to the next point by itself.
      if (aim.via || this.company[slot] !== ALONE) return lengthAhead(population.positionOf(slot), trail);
      this.beyondAim[slot] = lengthAhead(aim, trail);
    }
    return length(this.aimX[slot] - x[slot], this.aimY[slot] - y[slot]) + this.beyondAim[slot];
  }

  /** Where a new route must start: here, or at the end of the leap or tile step under way. */
  originOf(slot: number): RoutePoint {
    return originOf(this.sim.population, slot);
  }

  /** Where a route that extends the trail must start. */
  endOf(slot: number): RoutePoint {
    return this.sim.population.table.trail[slot]?.points.at(-1) ?? this.originOf(slot);
  }

  /** Replaces the trail with a route from `originOf`. `version` is the walk map's when the route was found. */
  follow(slot: number, points: readonly RoutePoint[], continues: boolean, version?: number): void {
    const { population } = this.sim;
    // A body that can turn on the spot keeps whatever right of way it has.
    if (commitmentOf(population, slot)) this.halt(slot);
    else population.table.trail[slot] = undefined;
    this.extend(slot, points, continues, version);
  }

  /** Adds a route from `endOf` to the trail. */
  extend(slot: number, points: readonly RoutePoint[], continues: boolean, version?: number): void {
    const { population } = this.sim;
    const old = population.table.trail[slot];
    const found = version ?? population.kindOf(slot).agent.walk.version;
    const start = old ? old.points.slice(old.next - 1) : [this.originOf(slot)];
    // A route that goes nowhere is still a trail, which ends in the next step.
    const joined = start.concat(points.length > 1 || old ? points.slice(1) : start);
    this.adopt(slot, { points: joined, next: 1, continues, version: Math.min(found, old?.version ?? found) }, false);
  }

  /** Takes up a trail as it is, as from a snapshot. */
  adopt(slot: number, trail: Trail, finishing: boolean): void {
    this.take(slot, trail, finishing);
    if (!finishing && this.sim.population.kindOf(slot).solid) this.holdUps.detours.onNewTrail(slot);
  }

  /** Has a body that stands walk a route with no word to its order. */
  shuffle(slot: number, points: readonly RoutePoint[], version: number): void {
    this.adopt(slot, { points, next: 1, continues: false, version }, true);
  }

  /** Halts a body whose order is over or held up, and forgets how it was getting on. */
  release(slot: number): void {
    this.halt(slot);
    this.holdUps.stalls.forget(slot);
    this.holdUps.detours.forget(slot);
  }

  private take(slot: number, trail: Trail, finishing: boolean): void {
    if (slot >= this.aimX.length) {
      this.company = grown(this.company, slot);
      this.aimX = grown(this.aimX, slot);
      this.aimY = grown(this.aimY, slot);
      this.beyondAim = grown(this.beyondAim, slot);
      this.metresToReview = grown(this.metresToReview, slot);
    }
    this.sim.population.table.trail[slot] = trail;
    this.sim.population.touched.add(slot);
    this.walkers.add(slot);
    if (finishing) this.finishing.add(slot);
    else this.finishing.delete(slot);
    this.metresToReview[slot] = 0;
    if (this.sim.population.kindOf(slot).solid) this.holdUps.stalls.begin(slot, this.endOf(slot));
    this.holdUps.rightOfWay.onTrailGone(slot);
    this.aim(slot, trail);
  }

  /** Stops the body as soon as it can stand. */
  halt(slot: number): void {
    const trail = this.sim.population.table.trail[slot];
    const commitment = commitmentOf(this.sim.population, slot);
    if (trail && commitment) {
      this.adopt(
        slot,
        { points: [trail.points[trail.next - 1], commitment], next: 1, continues: false, version: trail.version },
        true,
      );
    } else {
      this.drop(slot);
    }
  }

  /** Takes the trail away at once, for a body that is being put somewhere else. */
  drop(slot: number): void {
    if (!this.walkers.has(slot)) return;
    this.walkers.delete(slot);
    this.finishing.delete(slot);
    this.sim.population.table.trail[slot] = undefined;
    this.sim.population.touched.add(slot);
    this.holdUps.rightOfWay.onTrailGone(slot);
    this.holdUps.stalls.noteStop(slot);
  }

  /** Puts a body that the game's physics moved back on ground that it can walk. */
  ground(slot: number): void {
    if (this.sim.population.table.has(slot, PLACED)) freeBody(this.sim.population, slot);
  }

  /** Has the trail checked before the next step, because the ground nearby changed. */
  doubt(slot: number): void {
    if (this.walkers.has(slot)) this.metresToReview[slot] = 0;
  }

  /** For a body whose travel is accounted for up to `tick`, which may have a fraction: it walks only what is left. */
  startFrom(slot: number, tick: number): void {
    if (tick > this.steppedTick) this.headStarts.set(slot, tick - this.steppedTick);
  }

  step(): void {
    const { population, clock } = this.sim;
    const { headStarts } = this;
    const seconds = 1 / clock.tickRate;
    this.holdUps.rightOfWay.step();
    // Backwards, so that a body that stops does not upset the rest.
    for (let i = this.walkers.size - 1; i >= 0; i--) {
      const slot = this.walkers.members[i];
      const share = headStarts.size > 0 ? 1 - (headStarts.get(slot) ?? 0) : 1;
      const stride = population.speedOf(slot) * seconds * share;
      this.metresToReview[slot] -= stride;
      if (this.metresToReview[slot] < 0 && !this.review(slot, stride)) continue;
      if (stride === 0) continue;
      if (this.company[slot] === ALONE) this.walk(slot, stride);
      else if (this.company[slot] === IN_CROWD) this.crowd.enlist(slot, stride);
      else this.tiles.step(slot, stride);
    }
    this.crowd.step();
    this.steppedTick = clock.tick;
    if (headStarts.size > 0) headStarts.clear();
    for (let i = 0; i < this.events.length; i++) this.listener.onTrailEvent(this.eventSlots[i], this.events[i]);
    this.events.length = this.eventSlots.length = 0;
  }

  private walk(slot: number, stride: number): void {
    const { table } = this.sim.population;
    const dx = this.aimX[slot] - table.x[slot];
    const dy = this.aimY[slot] - table.y[slot];
    const gap = length(dx, dy);
    if (stride < gap && stride <= LONGEST_GLIDE && !table.has(slot, LEAPING)) {
      this.glide(slot, table.x[slot] + (dx * stride) / gap, table.y[slot] + (dy * stride) / gap);
    } else {
      this.advance(slot, stride);
    }
  }

  private quit(slot: number, event: TrailEvent): void {
    const { population } = this.sim;
    const post = population.table.trail[slot]?.post;
    if (event === "onTrailBlocked" && !this.finishing.has(slot) && this.listener.outwaitsCrowds(slot)) return;
    if (event !== "onTrailBroken") this.holdUps.stalls.forget(slot);
    if (post) population.turn(slot, post.yaw);
    this.note(slot, event);
    this.drop(slot);
  }

  private note(slot: number, event: TrailEvent): void {
    if (this.finishing.has(slot)) return;
    this.eventSlots.push(slot);
    this.events.push(event);
  }

  /** Returns whether the body still has a trail. */
  private review(slot: number, stride: number): boolean {
    const { population, clock } = this.sim;
    const trail = population.table.trail[slot] as Trail;
    const kind = population.kindOf(slot);
    const { x, y, z, layer } = population.table;
    const here = { x: x[slot], y: y[slot], z: z[slot], layer: layer[slot] };
    this.metresToReview[slot] = REVIEW_INTERVAL - stride;
    if (trail.version !== kind.agent.walk.version && !isClearAhead(kind, here, trail, LOOKAHEAD + stride)) {
      this.note(slot, "onTrailBroken");
      this.abandon(slot, kind);
      return this.walkers.has(slot);
    }
    if (!trail.continues) return true;
    const short = Math.max(SHORT_TRAIL, stride * clock.tickRate);
    const spare = lengthAhead(here, trail, short + REVIEW_INTERVAL) - short;
    if (spare <= 0) this.note(slot, "onTrailShort");
    else this.metresToReview[slot] = Math.min(spare, REVIEW_INTERVAL) - stride;
    return true;
  }

  /** Halts on a trail that is no longer clear. A tile step that is no longer clear is taken back. */
  private abandon(slot: number, kind: KindRules): void {
    const { population } = this.sim;
    this.halt(slot);
    const rest = population.table.trail[slot];
    if (!rest || population.table.has(slot, LEAPING) || isClearAhead(kind, population.spotOf(slot), rest, Infinity))
      return;
    this.drop(slot);
    freeBody(population, slot);
  }

  /** A short move along the present segment. */
  private glide(slot: number, x: number, y: number): void {
    const { population } = this.sim;
    const { table } = population;
    const { agent } = population.kindOf(slot);
    if (agent.nodeOf(x) === agent.nodeOf(table.x[slot]) && agent.nodeOf(y) === agent.nodeOf(table.y[slot]))
      population.nudge(slot, x, y);
    else this.enterNode(slot, x, y);
  }

  private enterNode(slot: number, x: number, y: number): void {
    const { population } = this.sim;
    const { table } = population;
    const { agent, sweep, mover } = population.kindOf(slot);
    let layer = 0;
    if (agent.walk.layersAt(agent.nodeOf(x), agent.nodeOf(y)) > 1) {
      layer = sweep.along(table.x[slot], table.y[slot], table.layer[slot], x, y, 0);
      if (layer === NO_LAYER) layer = agent.layerNear(x, y, table.z[slot]);
    }
    if (population.isTooHighFor(slot, x, y, layer)) return;
    if (mover.opensDoors) openDoorsOnWay(this.sim, slot, { x, y, layer });
    population.moveTo(slot, x, y, layer);
  }

  /** A move that may turn corners, leap, or reach the end. */
  private advance(slot: number, stride: number): void {
    const { population } = this.sim;
    const { table } = population;
    const trail = table.trail[slot] as Trail;
    for (let left = stride; left > 0; ) {
      const to = trail.points[trail.next];
      // A leap or a climb starts from the floor.
      if (to.via && table.has(slot, FALLING)) return;
      const here = { x: table.x[slot], y: table.y[slot], z: table.z[slot] };
      const gap = effortTo(here, to);
      const move = to.via ? left : Math.min(left, LONGEST_GLIDE);
      // The slack keeps rounding from costing a whole tick at the end.
      if (move < gap - 1e-9) {
        const [x, y] = [here.x + ((to.x - here.x) * move) / gap, here.y + ((to.y - here.y) * move) / gap];
        if (to.via) this.leap(slot, x, y, here.z + ((to.z - here.z) * move) / gap);
        else this.glide(slot, x, y);
        left -= move;
        continue;
      }
      left -= gap;
      if (!this.reach(slot, trail, to)) return;
    }
  }

  private leap(slot: number, x: number, y: number, z: number): void {
    const { population } = this.sim;
    population.table.setFlag(slot, LEAPING, true);
    population.table.z[slot] = z;
    population.shift(slot, x, y);
  }

  /** Returns whether the body can walk on. */
  private reach(slot: number, trail: Trail, point: RoutePoint): boolean {
    const { population } = this.sim;
    if (population.isTooHighFor(slot, point.x, point.y, point.layer)) return false;
    const { agent } = population.kindOf(slot);
    const open = agent.walk.isOpen(agent.nodeOf(point.x), agent.nodeOf(point.y), point.layer);
    openDoorsOnWay(this.sim, slot, point);
    population.moveTo(slot, point.x, point.y, point.layer);
    if (open && ++trail.next < trail.points.length) {
      this.aim(slot, trail);
      return true;
    }
    this.quit(slot, open ? "onTrailEnd" : "onTrailBroken");
    // Something was built on the landing during a leap.
    if (!open) freeBody(population, slot);
    return false;
  }

  private aim(slot: number, trail: Trail): void {
    const { population } = this.sim;
    const { table } = population;
    const to = trail.points[trail.next];
    // An aim at the body itself sends a leap through `advance`.
    this.aimX[slot] = to.via ? table.x[slot] : to.x;
    this.aimY[slot] = to.via ? table.y[slot] : to.y;
    this.beyondAim[slot] = NaN;
    const [dx, dy] = [to.x - table.x[slot], to.y - table.y[slot]];
    if (length(dx, dy) > 1e-6) population.turn(slot, heading(dx, dy));
    const { solid, mover } = population.kindOf(slot);
    this.company[slot] = !solid ? ALONE : mover.movement !== "free" ? ON_TILES : to.via ? ALONE : IN_CROWD;
    if (solid) this.holdUps.rightOfWay.aim(slot, trail);
    if (this.company[slot] === IN_CROWD) this.crowd.aim(slot, trail);
    else if (this.company[slot] === ON_TILES) this.tiles.aim(slot, trail);
  }
}
