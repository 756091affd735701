import { heading } from "../base/angles.ts";
import { clamp, distance, distanceToSegment, type Point } from "../base/point.ts";
import { type SlideObstacle, toMetres, UNITS, type UnitPosition } from "../motion/slide.ts";
import type { EventOf } from "../protocol/events.ts";
import { Pose } from "../protocol/predictor.ts";
import { angleFor, JUMP, reachBetween, STILL } from "../protocol/steering.ts";
import type { SourceChunks } from "../terrain/source-chunks.ts";
import type { NavPosition } from "../terrain/walk/nav-agent.ts";
import type { CommandSender } from "./command-sender.ts";
import type { EntityRegistry } from "./entity-registry.ts";
import { planFirstLeg } from "./first-leg.ts";
import type { ServerClock } from "./server-clock.ts";
import type { DrawStep, SmoothedEntity } from "./smoothed-entity.ts";
import { SteeringPredictor } from "./steering-predictor.ts";

/** Seconds of steering that one slow frame may make up for. */
const LONGEST_FRAME = 0.5;
/** Seconds of unacknowledged steering, beyond the round trip, at which it stops. */
const STOPS_BEYOND = 1;
/** Steps that waited in the zone all through this many frames are delay and nothing else. */
const WAITING_FRAMES = 5;
/** To work them off it steps less often: by this share for each, within these bounds. */
const EASING = { each: 0.04, least: 0.08, most: 0.3 };
/** Metres from the body beyond which no solid matters to one step. */
const SOLIDS_WITHIN = 3;
/** Seconds, beyond the round trip, that a first leg lasts when the client cannot tell where the way goes. */
const GUESS_SECONDS = 0.5;

type Deck = { store: SourceChunks };

interface Leg {
  readonly seq: number;
  at: NavPosition;
  readonly corners: NavPosition[];
}

/**
 * The body that this client drives. It is drawn ahead of the zone by the time that a command takes to get there:
 * by its steering, by the first leg of a click, or else along the path that the zone has sent.
 */
export class DrivenEntity {
  readonly smoothed: SmoothedEntity;
  /** The steering that the player holds. */
  input: number | undefined;
  #lastInput = 0;
  /** Whether the next step jumps. */
  #jumps = false;
  #deck: Deck | undefined;
  #body: EventOf<"body">;
  #leg: Leg | undefined;
  /** Whether the last step was followed at once by the time for another. */
  #unbroken = false;
  /** What the last few frames said of the steps that wait in the zone. */
  #waiting: number[] = [];
  readonly #registry: EntityRegistry;
  readonly #steering: SteeringPredictor;
  readonly #clock: ServerClock;
  readonly #sender: CommandSender;
  readonly #tickRate: number;
  readonly #pose = new Pose();

  /** `hear` must follow. */
  constructor(
    smoothed: SmoothedEntity,
    body: EventOf<"body">,
    clock: ServerClock,
    sender: CommandSender,
    registry: EntityRegistry,
  ) {
    this.smoothed = smoothed;
    this.#body = body;
    this.#clock = clock;
    this.#sender = sender;
    this.#registry = registry;
    this.#tickRate = smoothed.track.kind.tickRate;
    this.#steering = new SteeringPredictor(smoothed.track.kind, (at, tick) => this.#solidsAt(at, tick));
    this.#steering.restAt(toMetres(body));
  }

  get body(): EventOf<"body"> {
    return this.#body;
  }

  /** A track that is not on the body's deck, as one outside the view is not, cannot be drawn from its steering. */
  get #steerable(): boolean {
    return this.#body.steerable && this.#body.aboard === this.smoothed.track.aboard;
  }

  jump(): void {
    this.#jumps = (this.smoothed.track.kind.description.lift ?? 0) > 0 && this.#body.steerable;
  }

  /** For a click. A jump that waits for its step would be sent after it, and end its journey. */
  letGo(): void {
    this.input = undefined;
    this.#jumps = false;
  }

  /** Whether the zone moves it, and not the player. */
  get #carried(): boolean {
    return !this.#steerable || (this.#body.carried && !this.#steering.busy);
  }

  /** The tick, with a fraction, at which a command that is sent now reaches the zone. */
  get #arrival(): number {
    return this.#clock.tick + (this.#clock.roundTripMs / 2000) * this.#tickRate;
  }

  /** The zone's word on the body at `tick`, after it has dealt with every command up to `ack`. */
  hear(body: EventOf<"body">, ack: number, tick: number, lastDeck: Deck | undefined): void {
    const steering = this.#steering;
    const { kind } = this.smoothed.track;
    const deck = body.aboard === undefined ? undefined : lastDeck;
    const boarded = body.aboard !== this.#body.aboard;
    if (deck !== this.#deck) steering.agent = deck ? kind.agentOn(deck) : kind.agent;
    this.#deck = deck;
    this.#followDeck();
    if (boarded) {
      this.#leg = undefined;
      steering.restAt(toMetres(body));
    }
    const teleported = body.epoch !== this.#body.epoch;
    const steeringHasBegun = steering.acknowledge(body, teleported ? Infinity : ack, tick) || !body.carried;
    this.#body = body;
    this.#waiting = [...this.#waiting, body.waiting].slice(-WAITING_FRAMES);
    if (teleported || (this.#leg && this.#leg.seq <= ack)) {
      this.#leg = undefined;
      this.smoothed.snaps ||= teleported;
      steering.restAt(toMetres(body));
    } else if (!this.#leg && steeringHasBegun) steering.reconcile(body);
  }

  /** Sets out towards `goal` at once, and returns the corners to tell the zone. `known` says if its ground has come. */
  setOut(seq: number, goal: Point, known: boolean): Point[] {
    const steering = this.#steering;
    const body = this.#body;
    if (!body.steerable || this.#deck || steering.isInAir) return [];
    const at = this.#presentSpot();
    const guess = steering.speedAt(at, this.#arrival) * (this.#clock.roundTripMs / 1000 + GUESS_SECONDS);
    const corners = planFirstLeg(this.smoothed.track.kind.agent, at, goal, guess, known);
    if (corners.length > 0) {
      this.#leg = { seq, at, corners };
      steering.restAt(at);
    }
    return corners.map(({ x, y }) => ({ x, y }));
  }

  draw(step: DrawStep): void {
    const { smoothed } = this;
    const steering = this.#steering;
    const pose = this.#pose;
    const { motion } = smoothed.track;
    smoothed.isDriven = true;
    this.#followDeck();
    this.#steer(Math.min(step.seconds, LONGEST_FRAME));
    if (this.#leg) {
      this.#walkLeg(this.#leg, step.seconds);
      smoothed.draw(
        step,
        pose,
        pose.moving ? heading(pose.vx, pose.vy) : smoothed.entity.yaw,
        this.#leg.at.layer,
        this.#leg,
      );
    } else if (this.#carried) {
      if (this.#clock.jumped) smoothed.unsettle();
      smoothed.draw(
        step,
        this.#carriedPose(),
        motion.yawAt(pose),
        motion.layer,
        motion,
        smoothed.heightOnArc(this.#clock.drawnTick),
      );
    } else {
      const yaw = steering.busy ? steering.yaw : motion.yawAt(motion.sample(this.#clock.drawnTick, pose));
      const { layer } = steering.spot;
      const { x, y } = steering.sample(pose);
      const floor = this.#deck && steering.agent.levelAt(x, y, layer);
      if (!steering.busy) steering.yaw = yaw;
      smoothed.draw(step, pose, yaw, layer, steering.revision, steering.height, floor);
    }
  }

  route(): Point[] {
    const { entity, track } = this.smoothed;
    if ((!this.#leg && !this.#carried) || this.#deck) return [];
    const route: Point[] = [{ x: entity.x, y: entity.y }, ...(this.#leg?.corners.map(({ x, y }) => ({ x, y })) ?? [])];
    if (this.#leg) return route;
    const { points, scale } = track.motion;
    const { next, left } = this.#carriedPose();
    for (let i = 2 * next; left > 0 && i < points.length; i += 2) {
      route.push({ x: points[i] / scale.steps, y: points[i + 1] / scale.steps });
    }
    const ahead = entity.journey?.ahead ?? [];
    const portal = ahead.findIndex(({ via }) => via);
    route.push(...beyond(route[route.length - 1], portal < 0 ? ahead : ahead.slice(0, portal)));
    return route.length > 1 ? route : [];
  }

  #followDeck(): void {
    this.#steering.deckYaw = this.#deck && angleFor(this.smoothed.ship?.place.yaw ?? 0);
  }

  #carriedPose(): Pose {
    const { motion } = this.smoothed.track;
    const ahead = motion.points.length > 0 ? (this.#clock.roundTripMs / 2000) * this.#tickRate : 0;
    return motion.sample(this.#clock.drawnTick + ahead, this.#pose);
  }

  /** Where the body will be when a command that is sent now reaches it. */
  #presentSpot(): NavPosition {
    if (!this.#leg && !this.#carried) return this.#steering.spot;
    const { x, y } = this.#leg?.at ?? this.#carriedPose();
    return (
      this.#steering.agent.nearestFreeSpot({ x, y, z: this.smoothed.place.z }, 1) ?? {
        x,
        y,
        layer: this.smoothed.layer,
      }
    );
  }

  #steer(seconds: number): void {
    const steering = this.#steering;
    const tickRate = this.#tickRate;
    const body = this.#body;
    if ((this.input !== undefined || this.#jumps) && this.#steerable && (this.#leg || this.#carried)) {
      steering.restAt(this.#presentSpot());
      this.#leg = undefined;
    }
    const backlog = steering.inputs.length / tickRate - this.#clock.roundTripMs / 1000 - seconds;
    const waiting = Math.min(...this.#waiting);
    const easing = waiting > 0 ? clamp(waiting * EASING.each, EASING.least, EASING.most) : 0;
    steering.phase += seconds * tickRate * (1 - easing);
    while (steering.phase > 1 && body.steerable && backlog < STOPS_BEYOND) {
      const move = steering.betweenTiles ? this.#lastInput : this.input;
      // A flight goes on whether the player steers or not, and each tick of it is a step.
      if (move === undefined && !this.#jumps && !(steering.isInAir && !this.#carried)) break;
      const input = (move ?? STILL) + (this.#jumps ? JUMP : 0);
      const seq = this.#sender.nextSeq();
      this.#lastInput = move ?? STILL;
      this.#jumps = false;
      steering.step(seq, input, Math.ceil(this.#arrival), this.#unbroken);
      this.#unbroken = true;
      this.#sender.send({ type: "steer", seq, epoch: body.epoch, input, deckYaw: steering.deckYaw });
    }
    if (steering.phase > 1) [steering.phase, this.#unbroken] = [1, false];
  }

  /** Each is where its track will be, unless it stands and the zone has said exactly where. */
  #solidsAt(at: UnitPosition, tick: number): SlideObstacle[] {
    const { entity, track } = this.smoothed;
    const { agent, mover, description } = track.kind;
    if (!description.solid) return [];
    const body = this.#body;
    const here = toMetres(at);
    const pose = new Pose();
    const found: (SlideObstacle & { id: number })[] = [];
    for (const other of this.#registry.all()) {
      const { id, kind, motion } = other.track;
      const rise = other.entity.z - entity.z;
      if (!kind.description.solid || motion.dead || id === entity.id || other.track.aboard !== track.aboard) continue;
      if (rise >= mover.height || -rise >= kind.mover.height) continue;
      const reach = reachBetween(agent, kind.mover.radius);
      const gap = distance(motion.sample(tick, pose), here) - (reach + description.maxStride) / UNITS;
      if (gap > SOLIDS_WITHIN) continue;
      const told = pose.moving ? undefined : body.solids.find((solid) => solid.id === id);
      const x = told ? body.x + told.dx : Math.round(pose.x * UNITS);
      found.push({ id, x, y: told ? body.y + told.dy : Math.round(pose.y * UNITS), reach });
    }
    return found.sort((a, b) => a.id - b.id);
  }

  #walkLeg(leg: Leg, seconds: number): void {
    const pose = this.#pose;
    const { corners } = leg;
    const speed = this.#steering.speedAt(leg.at, this.#arrival);
    pose.vx = pose.vy = 0;
    for (let left = speed * seconds; corners.length > 0; ) {
      const span = distance(leg.at, corners[0]);
      if (span > left) {
        const [aheadX, aheadY] = [(corners[0].x - leg.at.x) / span, (corners[0].y - leg.at.y) / span];
        leg.at = { x: leg.at.x + aheadX * left, y: leg.at.y + aheadY * left, layer: this.smoothed.layer };
        [pose.vx, pose.vy] = [aheadX * speed, aheadY * speed];
        break;
      }
      left -= span;
      leg.at = corners.shift() as NavPosition;
    }
    pose.x = leg.at.x;
    pose.y = leg.at.y;
  }
}

/** The points of a way that come after its nearest approach to a place. */
function beyond({ x, y }: Point, way: readonly Point[]): Point[] {
  const gaps = way.map((to, i) => distanceToSegment(x, y, (way[i - 1] ?? to).x, (way[i - 1] ?? to).y, to.x, to.y));
  const nearest = gaps.findIndex((gap) => gap <= Math.min(...gaps) + 0.25);
  return way.slice(nearest).filter((point, i) => i > 0 || distance(point, { x, y }) > 0.25);
}
