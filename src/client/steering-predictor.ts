import { distance } from "../base/point.ts";
import type { EventOf } from "../protocol/events.ts";
import type { Pose } from "../protocol/predictor.ts";
import { steerStep } from "../protocol/steering.ts";
import type { NavPosition } from "../terrain/walk/nav-agent.ts";
import type { KnownKind } from "./known-kind.ts";

/** Metres. The zone rounds the place that it reports, so a smaller difference is none. */
const AGREES_WITHIN = 0.01;

/** Predicts a steered body by running the zone's own steps ahead of it, and replays them when the zone disagrees. */
export class SteeringPredictor {
  /** After the last input. */
  spot: NavPosition = { x: 0, y: 0, layer: 0 };
  /** The direction of the last input. */
  yaw = 0;
  /** Counts the jumps of the prediction. */
  revision = 0;
  /** Inputs that the zone has not acknowledged. */
  inputs: { seq: number; input: number }[] = [];
  /** How far it is drawn from `before` to `spot`. */
  phase = 1;
  #before = { x: 0, y: 0 };
  readonly #kind: KnownKind;
  readonly #tickRate: number;

  constructor(kind: KnownKind, tickRate: number) {
    this.#kind = kind;
    this.#tickRate = tickRate;
  }

  get busy(): boolean {
    return this.inputs.length > 0 || this.phase < 1;
  }

  /** Whether a tile mover has yet to finish the step that it is taking. */
  get betweenTiles(): boolean {
    const { agent } = this.#kind;
    const { x, y } = this.spot;
    const off = distance(this.spot, { x: agent.centreOf(agent.nodeOf(x)), y: agent.centreOf(agent.nodeOf(y)) });
    const moved = distance(this.spot, this.#before) > AGREES_WITHIN / 10;
    return agent.rules.movement !== "free" && moved && off > AGREES_WITHIN;
  }

  restAt(spot: NavPosition): void {
    this.spot = spot;
    this.#before = { ...spot };
    this.phase = 1;
    this.revision++;
  }

  step(seq: number, input: number, speed: number): void {
    this.inputs.push({ seq, input });
    this.#before = { ...this.spot };
    this.yaw = this.#apply(this.spot, input, speed);
    this.phase--;
  }

  /** `inputs` must hold only those that came after what the zone reports. */
  reconcile({ x, y, layer, speed }: EventOf<"body">): void {
    const { spot } = this;
    const before = this.#before;
    const replayed = { x, y, layer };
    for (const { input } of this.inputs) this.#apply(replayed, input, speed);
    if (distance(replayed, spot) <= AGREES_WITHIN && replayed.layer === spot.layer) return;
    this.#before = { x: before.x + replayed.x - spot.x, y: before.y + replayed.y - spot.y };
    this.spot = replayed;
    this.revision++;
  }

  sample(pose: Pose): Pose {
    const { spot, phase } = this;
    const before = this.#before;
    const [dx, dy] = [spot.x - before.x, spot.y - before.y];
    pose.x = spot.x - dx * (1 - phase);
    pose.y = spot.y - dy * (1 - phase);
    pose.vx = phase < 1 ? dx * this.#tickRate : 0;
    pose.vy = phase < 1 ? dy * this.#tickRate : 0;
    return pose;
  }

  /** Metres a second at a spot, for a body whose speed on ordinary ground is `speed`. */
  speedAt({ x, y, layer }: NavPosition, speed: number): number {
    const { agent, description } = this.#kind;
    return Math.min(speed * agent.speedAt(x, y, layer), description.maxSpeed);
  }

  #apply(spot: NavPosition, input: number, speed: number): number {
    return steerStep(this.#kind.agent, spot, input, this.speedAt(spot, speed) / this.#tickRate);
  }
}
