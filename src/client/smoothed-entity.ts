import { wrapAngle } from "../base/angles.ts";
import { clamp, length, type Point, type Position } from "../base/point.ts";
import { roomOver } from "../motion/air.ts";
import { slideUnits, toMetres, toUnits, UNITS } from "../motion/slide.ts";
import { BLEND_SECONDS, NEGLIGIBLE, shrinkOffset } from "../protocol/blend.ts";
import { fromDeck, type Hull, toDeck } from "../protocol/decks.ts";
import { HEIGHT_STEPS, heightOnArc, type Pose } from "../protocol/predictor.ts";
import { FLYING, OPEN_NODE } from "../terrain/walk/walk-chunk.ts";
import { FACINGS_4, FACINGS_8, facingFor, gaitFor } from "./animation.ts";
import type { DrawingOptions, DrawnEntity } from "./client-types.ts";
import type { ClientTrack } from "./frame-reader.ts";

/** Seconds in which an error in height or speed shrinks to 1/e. */
const SETTLE_SECONDS = 0.07;
/** Of its speed: how much faster the player's own body is drawn while it makes up lost ground. */
const CATCH_UP = 0.5;
/** Seconds for which a body keeps to its storey while the zone's word on it may still be on the way. */
const LAYER_PATIENCE = 0.4;
/** Metres a metre. A quicker change of height is a step. */
const STEEPEST_SLOPE = 1.25;

type Mutable<Shape> = { -readonly [Name in keyof Shape]: Shape[Name] };

/** One frame of drawing, as all entities share it. */
export class DrawStep {
  readonly options: Required<DrawingOptions>;
  seconds = 0;
  /** The shares of an error that this frame removes. */
  blend = 0;
  settle = 0;

  constructor(options: Required<DrawingOptions>) {
    this.options = options;
  }

  begin(seconds: number): void {
    this.seconds = seconds;
    this.blend = 1 - Math.exp(-seconds / BLEND_SECONDS);
    this.settle = 1 - Math.exp(-seconds / SETTLE_SECONDS);
  }
}

function approach(value: number, target: number, share: number): number {
  return Math.abs(target - value) < NEGLIGIBLE ? target : value + (target - value) * share;
}

/** Turns an entity's predictions, which jump at each correction, into something smooth to draw. */
export class SmoothedEntity {
  readonly entity: Mutable<DrawnEntity<string, Record<string, unknown>>> & { predicted: Point };
  track: ClientTrack;
  /** The ship whose deck it is on. */
  ship: SmoothedEntity | undefined;
  /** Whether it is seen across the zone. */
  isWide = false;
  /** Whether this client drives it. */
  isDriven = false;
  /** Whether the next drawing is a jump. */
  snaps = true;
  /** The floor that it is drawn on. */
  layer = 0;
  /** What it was last drawn from. A change means that the target has jumped. */
  #source: unknown;
  /** Set from a push until its drawing has settled. */
  #knocked = false;
  readonly #off = { x: 0, y: 0 };
  /** Metres above its arc at which it is drawn, while it is in the air. */
  #offArc: number | undefined;
  /** Where it is drawn: on the deck of `#placedOn`, or else in the world. */
  readonly place = { x: 0, y: 0, z: 0, yaw: 0 };
  #placedOn: SmoothedEntity | undefined;
  #floor = 0;
  #ground = 0;
  #doubtSeconds = 0;

  constructor(track: ClientTrack) {
    this.track = track;
    this.entity = {
      id: track.id,
      kind: track.kind.description.name,
      x: 0,
      y: 0,
      z: 0,
      yaw: 0,
      speed: 0,
      turnRate: 0,
      gait: "idle",
      facing4: "east",
      facing8: "east",
      fields: {},
      predicted: { x: 0, y: 0 },
      journey: undefined,
      airborne: false,
      aboard: undefined,
      hull: undefined,
    };
  }

  /** Forgets the source, so that the next drawing blends from where it is. */
  unsettle(): void {
    this.#source = undefined;
  }

  /** For a ship: where a place on its deck is drawn. */
  fromDeck(place: Point): Position {
    return fromDeck(this.track.hull as Hull, this.place, place);
  }

  /** Metres, while its track has it in the air. */
  heightOnArc(tick: number): number | undefined {
    const { motion, kind } = this.track;
    const z = motion.arc && heightOnArc(motion.arc, tick, kind.tickRate, kind.pull);
    return z === undefined || this.ship ? z : Math.min(z, roomOver(kind.agent, this.place, this.place.z));
  }

  /**
   * `layer` is the floor that it is said to be on, and `source` anything that stays the same while `target` is smooth.
   * `air` is its height while it is off the ground, and `floor` that of a floor which the terrain does not have.
   */
  draw(step: DrawStep, target: Pose, yaw: number, layer: number, source: unknown, air?: number, floor?: number): void {
    const { entity, place, ship } = this;
    const { motion, kind } = this.track;
    if (ship !== this.#placedOn) {
      const local = ship ? toDeck(ship.track.hull as Hull, ship.place, entity) : entity;
      [place.x, place.y, place.z, place.yaw] = [local.x, local.y, local.z, entity.yaw - (ship?.place.yaw ?? 0)];
      [this.#placedOn, this.#source, this.#floor] = [ship, undefined, place.z];
    }
    const { x, y } = place;
    const leaps = source !== this.#source;
    if (leaps) {
      this.#source = source;
      this.#off.x = x - (target.x - target.vx * step.seconds);
      this.#off.y = y - (target.y - target.vy * step.seconds);
      this.snaps ||= length(this.#off.x, this.#off.y) > step.options.snapDistance;
    }
    if (this.snaps) this.#off.x = this.#off.y = 0;
    else if (this.#off.x !== 0 || this.#off.y !== 0)
      shrinkOffset(this.#off, target, step.blend, step.seconds, this.isDriven && !motion.pushed ? CATCH_UP : Infinity);
    place.x = target.x + this.#off.x;
    place.y = target.y + this.#off.y;
    this.#knocked = motion.pushed || (this.#knocked && (this.#off.x !== 0 || this.#off.y !== 0));
    if (this.#knocked && !this.snaps && motion.height === undefined) this.#keepOutOfWalls(target, x, y);
    const sent = motion.height === undefined ? undefined : motion.height / HEIGHT_STEPS;
    const before = place.z;
    this.#drawHeight(step, floor ?? sent, layer, length(place.x - x, place.y - y));
    if (air === undefined || this.snaps) this.#offArc = undefined;
    else {
      // Word of a jump comes late, so the body catches up with its arc. The player's own is on it from the start.
      const off = leaps || this.#offArc === undefined ? (this.isDriven && !leaps ? 0 : before - air) : this.#offArc;
      this.#offArc = off * (1 - step.blend);
    }
    if (air !== undefined) place.z = Math.max(air + (this.#offArc ?? 0), Math.min(place.z, this.#floor));

    const cap = motion.pushed ? Infinity : kind.description.maxSpeed;
    if (this.snaps) {
      entity.speed = Math.min(cap, length(target.vx, target.vy));
      place.yaw = wrapAngle(yaw);
      entity.turnRate = 0;
    } else if (step.seconds > 0) {
      const speed = Math.min(cap, length(place.x - x, place.y - y) / step.seconds);
      entity.speed = Math.min(cap, approach(entity.speed, speed, step.settle));
      this.#turn(step, yaw);
    }
    const drawn = ship?.fromDeck(place) ?? place;
    const predicted = ship?.fromDeck(target) ?? target;
    entity.x = drawn.x;
    entity.y = drawn.y;
    entity.z = drawn.z;
    entity.yaw = ship ? wrapAngle(place.yaw + ship.place.yaw) : place.yaw;
    entity.predicted.x = predicted.x;
    entity.predicted.y = predicted.y;
    entity.aboard = ship?.entity.id;
    entity.hull = this.track.hull;
    entity.airborne = air !== undefined && place.z > this.#floor;
    entity.gait = motion.dead ? "dead" : gaitFor(entity.gait, entity.speed, kind.description.runsAbove, this.#ground);
    entity.facing4 = facingFor(FACINGS_4, entity.facing4, entity.yaw);
    entity.facing8 = facingFor(FACINGS_8, entity.facing8, entity.yaw);
    this.snaps = false;
  }

  /** A push's path is clear of walls, but the blend from where the body was drawn might cut through one. */
  #keepOutOfWalls({ x, y }: Pose, lastX: number, lastY: number): void {
    const { place } = this;
    const { agent } = this.track.kind;
    const layer = agent.layerNear(x, y, this.#floor);
    const at = toUnits(agent, { x, y, layer });
    if (agent.flagsAt(x, y, layer) & OPEN_NODE) {
      slideUnits(agent, at, Math.trunc(this.#off.x * UNITS), Math.trunc(this.#off.y * UNITS));
      ({ x: place.x, y: place.y } = toMetres(at));
    } else if (length(x - lastX, y - lastY) < 1) [place.x, place.y] = [lastX, lastY];
  }

  #turn({ seconds, settle, options }: DrawStep, yaw: number): void {
    const { entity, place } = this;
    const most = (this.track.hull ?? options).turnRate * seconds;
    const turned = clamp(wrapAngle(yaw - place.yaw), -most, most);
    if (Math.abs(turned) > 1e-9) place.yaw = wrapAngle(place.yaw + turned);
    entity.turnRate = approach(entity.turnRate, Math.abs(turned) > 1e-9 ? turned / seconds : 0, settle);
  }

  #drawHeight(step: DrawStep, floor: number | undefined, layer: number, moved: number): void {
    const { place } = this;
    const before = this.#floor;
    const hadGround = (this.#ground & OPEN_NODE) !== 0;
    if (floor === undefined) this.#findFloor(step, layer, this.snaps || !hadGround);
    else {
      const { flies } = this.track.kind.mover;
      this.#floor = floor;
      this.#ground = OPEN_NODE | (flies === true ? FLYING : 0);
    }
    // Feet follow a slope at once, and only a step is eased.
    const rise = this.#floor - before;
    if (!this.track.kind.agent.walk.stepped && Math.abs(rise) <= STEEPEST_SLOPE * moved) place.z += rise;
    place.z = this.snaps || !hadGround ? this.#floor : approach(place.z, this.#floor, step.settle);
  }

  #findFloor({ seconds }: DrawStep, saidLayer: number, afresh: boolean): void {
    const { agent } = this.track.kind;
    const { walk } = agent;
    const { x, y } = this.place;
    const [nodeX, nodeY] = [agent.nodeOf(x), agent.nodeOf(y)];
    const layers = walk.layersAt(nodeX, nodeY);
    const said = Math.min(saidLayer, layers - 1);
    const nearest = layers > 1 && !afresh && this.#offArc === undefined ? agent.layerNear(x, y, this.#floor) : said;
    this.#doubtSeconds = nearest === said ? 0 : this.#doubtSeconds + seconds;
    const layer = this.#doubtSeconds < LAYER_PATIENCE ? nearest : said;
    const ground = walk.flagsAt(nodeX, nodeY, layer);
    // A small error can put it over the edge of a wall, whose top is no place to draw it.
    if (!(ground & OPEN_NODE) && !afresh) return;
    this.layer = layer;
    this.#ground = ground;
    this.#floor = agent.levelAt(x, y, layer);
  }
}
