import { wrapAngle } from "../base/angles.ts";
import { clamp, length, type Point } from "../base/point.ts";
import { slideUnits, toMetres, toUnits, UNITS } from "../motion/slide.ts";
import { HEIGHT_STEPS, type Motion, type Pose } from "../protocol/predictor.ts";
import { FLYING, OPEN_NODE } from "../terrain/walk/walk-chunk.ts";
import { FACINGS_4, FACINGS_8, facingFor, gaitFor } from "./animation.ts";
import type { DrawingOptions, DrawnEntity } from "./client-types.ts";
import type { ClientTrack } from "./frame-reader.ts";

/** Seconds in which an error in place, height or speed shrinks to 1/e. */
const BLEND_SECONDS = 0.07;
const SETTLE_SECONDS = 0.07;
/** Metres, or metres a second, that count as none. */
const NEGLIGIBLE = 0.002;
/** Metres a second above which a body that is drawn too far ahead slows down and never backs up. */
const NO_BACKING_ABOVE = 1;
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
  #offX = 0;
  #offY = 0;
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
    };
  }

  /** Forgets the source, so that the next drawing blends from where it is. */
  unsettle(): void {
    this.#source = undefined;
  }

  /** `layer` is the floor that it is said to be on, and `source` anything that stays the same while `target` is smooth. */
  draw(step: DrawStep, target: Pose, yaw: number, layer: number, source: unknown): void {
    const { entity } = this;
    const { motion, kind } = this.track;
    const { x, y } = entity;
    if (source !== this.#source) {
      this.#source = source;
      this.#offX = x - (target.x - target.vx * step.seconds);
      this.#offY = y - (target.y - target.vy * step.seconds);
      this.snaps ||= length(this.#offX, this.#offY) > step.options.snapDistance;
    }
    if (this.snaps) this.#offX = this.#offY = 0;
    else if (this.#offX !== 0 || this.#offY !== 0) this.#shrinkOffset(step, target);
    entity.predicted.x = target.x;
    entity.predicted.y = target.y;
    entity.x = target.x + this.#offX;
    entity.y = target.y + this.#offY;
    this.#knocked = motion.pushed || (this.#knocked && (this.#offX !== 0 || this.#offY !== 0));
    if (this.#knocked && !this.snaps && motion.height === undefined) this.#keepOutOfWalls(target, x, y);
    this.#drawHeight(step, motion, layer, length(entity.x - x, entity.y - y));

    const cap = motion.pushed ? Infinity : kind.description.maxSpeed;
    if (this.snaps) {
      entity.speed = Math.min(cap, length(target.vx, target.vy));
      entity.yaw = wrapAngle(yaw);
      entity.turnRate = 0;
    } else if (step.seconds > 0) {
      const speed = Math.min(cap, length(entity.x - x, entity.y - y) / step.seconds);
      entity.speed = Math.min(cap, approach(entity.speed, speed, step.settle));
      this.#turn(step, yaw);
    }
    entity.gait = motion.dead ? "dead" : gaitFor(entity.gait, entity.speed, kind.description.runsAbove, this.#ground);
    entity.facing4 = facingFor(FACINGS_4, entity.facing4, entity.yaw);
    entity.facing8 = facingFor(FACINGS_8, entity.facing8, entity.yaw);
    this.snaps = false;
  }

  #shrinkOffset({ blend, seconds }: DrawStep, { vx, vy }: Pose): void {
    const speed = length(vx, vy);
    const ahead = speed > NO_BACKING_ABOVE ? (this.#offX * vx + this.#offY * vy) / speed : 0;
    const fastest = this.isDriven && !this.track.motion.pushed ? CATCH_UP * speed * seconds : Infinity;
    // The part of this frame's correction, along its way, that is put off.
    const putOff = ahead === 0 ? 0 : (ahead * blend - clamp(ahead * blend, -fastest, speed * seconds)) / speed;
    this.#offX = this.#offX * (1 - blend) + vx * putOff;
    this.#offY = this.#offY * (1 - blend) + vy * putOff;
    if (length(this.#offX, this.#offY) < NEGLIGIBLE) this.#offX = this.#offY = 0;
  }

  /** A push's path is clear of walls, but the blend from where the body was drawn might cut through one. */
  #keepOutOfWalls({ x, y }: Pose, lastX: number, lastY: number): void {
    const { entity } = this;
    const { agent } = this.track.kind;
    const layer = agent.layerNear(x, y, this.#floor);
    const at = toUnits(agent, { x, y, layer });
    if (agent.flagsAt(x, y, layer) & OPEN_NODE) {
      slideUnits(agent, at, Math.trunc(this.#offX * UNITS), Math.trunc(this.#offY * UNITS));
      ({ x: entity.x, y: entity.y } = toMetres(at));
    } else if (length(x - lastX, y - lastY) < 1) [entity.x, entity.y] = [lastX, lastY];
  }

  #turn({ seconds, settle, options }: DrawStep, yaw: number): void {
    const { entity } = this;
    const most = options.turnRate * seconds;
    const turned = clamp(wrapAngle(yaw - entity.yaw), -most, most);
    if (Math.abs(turned) > 1e-9) entity.yaw = wrapAngle(entity.yaw + turned);
    entity.turnRate = approach(entity.turnRate, Math.abs(turned) > 1e-9 ? turned / seconds : 0, settle);
  }

  #drawHeight(step: DrawStep, motion: Motion, layer: number, moved: number): void {
    const { entity } = this;
    const before = this.#floor;
    const hadGround = (this.#ground & OPEN_NODE) !== 0;
    if (motion.height === undefined) this.#findFloor(step, layer, this.snaps || !hadGround);
    else {
      const { flies } = this.track.kind.mover;
      this.#floor = motion.height / HEIGHT_STEPS;
      this.#ground = OPEN_NODE | (flies === true ? FLYING : 0);
    }
    // Feet follow a slope at once, and only a step is eased.
    const rise = this.#floor - before;
    if (!this.track.kind.agent.walk.stepped && Math.abs(rise) <= STEEPEST_SLOPE * moved) entity.z += rise;
    entity.z = this.snaps || !hadGround ? this.#floor : approach(entity.z, this.#floor, step.settle);
  }

  #findFloor({ seconds }: DrawStep, saidLayer: number, afresh: boolean): void {
    const { agent } = this.track.kind;
    const { walk } = agent;
    const { x, y } = this.entity;
    const [nodeX, nodeY] = [agent.nodeOf(x), agent.nodeOf(y)];
    const layers = walk.layersAt(nodeX, nodeY);
    const said = Math.min(saidLayer, layers - 1);
    const nearest = layers > 1 && !afresh ? agent.layerNear(x, y, this.#floor) : said;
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
