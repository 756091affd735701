// Where a follower counts as having come up with its target, and how to cut a way short there.
import { cosine, sine } from "../../base/angles.ts";
import { clamp, distance, length, type Position } from "../../base/point.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { KindRules } from "../entities/kind.ts";
import { type Scenery, sees } from "../trails/sight.ts";
import { pointAt, pointBetween } from "../trails/trails.ts";
import type { OrderContext } from "./order-context.ts";

/** A follower walks on to this share of its reach, so that the target's next shuffle does not set it off again. */
const STOPPING_SHARE = 0.95;
/** Metres past touching that count as within reach, where the two cannot come nearer. */
const TOUCHING_SLACK = 0.1;
/** Metres into the reach of a moving target that a course is laid. */
const OVERRUN = 1.5;
/** Metres of one straight course. */
const LONGEST_COURSE = 128;
/** Metres outside a footprint at which it is looked at, so that its own wall does not hide it. */
const SKIN = 0.01;
/** Metres between two places that are tried along a route or round a rim, and the most of them. */
const SAMPLE = 0.35;
const MOST_SAMPLES = 160;

/** How a follower's reach is measured. */
export interface ReachRules {
  readonly within: number;
  readonly to?: "centre" | "edge";
  readonly throughWalls?: boolean;
}

/** The places from which one follower reaches its target as that now stands: near a point or a rectangle, and in sight. */
export class Reach implements Position {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** Metres from the middle to the sides of the target's footprint, or 0 without one. */
  readonly halfX: number;
  readonly halfY: number;
  /** Metres beyond that. */
  readonly radius: number;
  /** Metres above and below. */
  private readonly rise: number;
  private readonly kind: KindRules;
  private readonly targetKind: KindRules;
  /** Set where the follower must see the target. */
  private readonly scenery: Scenery | undefined;

  constructor(context: OrderContext, slot: number, target: number, { within, to, throughWalls }: ReachRules) {
    const { population } = context;
    const kind = population.kindOf(slot);
    const other = population.kindOf(target);
    const { x, y, z } = population.positionOf(target);
    const area = to === "edge" ? context.areaOf(target) : undefined;
    const footprint = to === "edge" ? (area ?? other.footprint) : undefined;
    const { mover } = kind;
    const aloft = Math.max(mover.flies ? mover.altitude : 0, other.mover.flies ? other.mover.altitude : 0);
    this.kind = kind;
    this.targetKind = other;
    this.halfX = footprint ? footprint.width / 2 : 0;
    this.halfY = footprint ? footprint.height / 2 : 0;
    this.x = area ? area.x + this.halfX : x;
    this.y = area ? area.y + this.halfY : y;
    this.z = z;
    this.rise = Math.max(within, mover.height, other.mover.height) + aloft;
    this.scenery = (throughWalls ?? kind.reachesThroughWalls) ? undefined : context;
    if (footprint) this.radius = Math.max(within, halfWidthOf(kind) + TOUCHING_SLACK);
    else this.radius = Math.max(within + (to === "edge" ? other.mover.radius : 0), nearestOf(kind, other));
  }

  get hasFootprint(): boolean {
    return this.halfX > 0;
  }

  /** Metres over the ground that a place lacks. Within the radius that is 0 or less. */
  gapFrom({ x, y }: Position): number {
    const [dx, dy] = [Math.abs(x - this.x) - this.halfX, Math.abs(y - this.y) - this.halfY];
    return length(Math.max(0, dx), Math.max(0, dy)) - this.radius;
  }

  holds(at: Position): boolean {
    if (this.gapFrom(at) > 0 || Math.abs(at.z - this.z) >= this.rise) return false;
    return !this.scenery || sees(this.scenery, this.kind, at, this.targetKind, this.nearestTo(at));
  }

  /** The target's middle, or the point of its footprint that is nearest a place, moved `out` metres further out. */
  nearestTo({ x, y }: Position, out = SKIN): Position {
    if (!this.hasFootprint) return this;
    const [halfX, halfY] = [this.halfX + out, this.halfY + out];
    return { x: clamp(x, this.x - halfX, this.x + halfX), y: clamp(y, this.y - halfY, this.y + halfY), z: this.z };
  }

  /** Places close together just inside the rim, where a body that walks freely could stand. */
  rim(): RoutePoint[] {
    const { agent, mover } = this.kind;
    if (mover.movement !== "free") return [];
    const out = STOPPING_SHARE * this.radius;
    const count = clamp(Math.ceil((4 * (this.halfX + this.halfY) + 2 * Math.PI * out) / SAMPLE), 12, MOST_SAMPLES);
    return Array.from({ length: count }, (_, i) => (2 * Math.PI * i) / count).flatMap((angle) => {
      const far = {
        x: this.x + Math.SQRT2 * (this.halfX + out) * cosine(angle),
        y: this.y + Math.SQRT2 * (this.halfY + out) * sine(angle),
        z: this.z,
      };
      const near = this.nearestTo(far, 0);
      const share = out / distance(near, far);
      const at = { x: near.x + (far.x - near.x) * share, y: near.y + (far.y - near.y) * share };
      const layer = agent.layerOf(at, this.z);
      return layer === NO_LAYER ? [] : [pointAt(agent, agent.fit(at.x, at.y, layer))];
    });
  }

  /** The end of a straight walk into reach, unless a wall or dear ground is in the way. */
  straightFrom(from: RoutePoint, moving: boolean): RoutePoint | undefined {
    // By the time that a follower got to the edge of a moving target's reach, that would be elsewhere.
    const deep = moving ? this.straightTo(from, Math.max(0, this.radius - OVERRUN)) : undefined;
    // From afar, what stopped that line is seldom in its last steps.
    if (moving && this.gapFrom(from) > 4 * OVERRUN) return deep;
    return deep ?? this.straightTo(from, STOPPING_SHARE * this.radius);
  }

  /** A route up to where it comes into reach, if it does. */
  cutShort(points: RoutePoint[]): RoutePoint[] | undefined {
    for (let i = 1; i < points.length; i++) {
      const end = points[i].via ? undefined : this.entryOf(points[i - 1], points[i]);
      if (end || this.holds(points[i])) return [...points.slice(0, i), end ?? points[i]];
    }
    return undefined;
  }

  private straightTo(from: RoutePoint, short: number): RoutePoint | undefined {
    const { agent, sweep, mover } = this.kind;
    const aim = this.nearestTo(from, 0);
    const gap = distance(from, aim);
    const metres = Math.min(gap - short, LONGEST_COURSE);
    if (mover.movement !== "free" || metres <= 0) return undefined;
    const x = from.x + ((aim.x - from.x) * metres) / gap;
    const y = from.y + ((aim.y - from.y) * metres) / gap;
    const layer = sweep.along(from.x, from.y, from.layer, x, y);
    if (layer === NO_LAYER || sweep.cost > metres * (1 + 1e-9)) return undefined;
    const end = pointAt(agent, { x, y, layer });
    return metres === LONGEST_COURSE || this.holds(end) ? end : undefined;
  }

  /** The first place on a walked segment that is well within reach. */
  private entryOf(from: RoutePoint, to: RoutePoint): RoutePoint | undefined {
    const span = distance(from, to);
    const slack = (1 - STOPPING_SHARE) * this.radius;
    const stride = Math.max(SAMPLE, (2 * this.radius) / MOST_SAMPLES);
    for (let metres = 0; metres < span; ) {
      const share = metres / span;
      const lacks =
        this.gapFrom({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share, z: 0 }) + slack;
      const at = lacks <= SKIN && metres > 0 ? pointBetween(this.kind, from, to, share) : from;
      if (at !== from && distance(at, from) > 0 && this.holds(at)) return at;
      metres += lacks > SKIN ? lacks : stride;
    }
    return undefined;
  }
}

function halfWidthOf({ mover, agent }: KindRules): number {
  return mover.movement === "free" ? mover.radius : agent.walk.footprint / 2;
}

/** The least reach from centre to centre that can be met. */
function nearestOf(kind: KindRules, other: KindRules): number {
  if (!kind.solid || !other.solid) return 0;
  const touching = kind.mover.radius + other.mover.radius + TOUCHING_SLACK;
  if (kind.mover.movement === "free") return touching;
  return Math.max(touching, (kind.agent.walk.footprint + other.agent.walk.footprint) / 2);
}
