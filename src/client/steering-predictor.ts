import {
  type Obstacle,
  offCentre,
  SLACK,
  squaredGap,
  toMetres,
  toUnits,
  UNITS,
  type UnitPosition,
} from "../motion/slide.ts";
import type { EventOf } from "../protocol/events.ts";
import type { Pose } from "../protocol/predictor.ts";
import { steerStep, strideAt } from "../protocol/steering.ts";
import type { NavPosition } from "../terrain/walk/nav-agent.ts";
import type { KnownKind } from "./known-kind.ts";

/** An input that the zone has not acknowledged, and the tick in which it is expected to take it. */
interface SentInput {
  readonly seq: number;
  readonly input: number;
  tick: number;
  /** Whether it went one step after the input before, so that the zone takes it one tick after that too. */
  readonly follows: boolean;
}

/** The solids that would stop the body at a place and a tick, in order of id. */
export type SolidsAt = (at: UnitPosition, tick: number) => Obstacle[];

/** Predicts a steered body by running the zone's own steps ahead of it, and replays them when the zone disagrees. */
export class SteeringPredictor {
  /** The direction of the last input. */
  yaw = 0;
  /** Counts the jumps of the prediction. */
  revision = 0;
  inputs: SentInput[] = [];
  /** How far it is drawn from the place before the last input to that after it. */
  phase = 1;
  #at: UnitPosition = { x: 0, y: 0, layer: 0 };
  #before = { x: 0, y: 0 };
  #lastTick = 0;
  /** The stride on ordinary ground, from after each tick on. */
  #strides: { after: number; stride: number }[] = [];
  readonly #kind: KnownKind;
  readonly #solidsAt: SolidsAt;

  constructor(kind: KnownKind, solidsAt: SolidsAt) {
    this.#kind = kind;
    this.#solidsAt = solidsAt;
  }

  /** After the last input, in metres. */
  get spot(): NavPosition {
    return toMetres(this.#at);
  }

  get busy(): boolean {
    return this.inputs.length > 0 || this.phase < 1;
  }

  /** Whether a tile mover has yet to finish the step that it is taking. */
  get betweenTiles(): boolean {
    const { agent } = this.#kind;
    const at = this.#at;
    const centred = offCentre(agent, at.x) === 0 && offCentre(agent, at.y) === 0;
    return agent.rules.movement !== "free" && !centred && squaredGap(at, this.#before) > 0;
  }

  restAt(spot: NavPosition): void {
    this.#at = toUnits(this.#kind.agent, spot);
    this.#before = { ...this.#at };
    this.phase = 1;
    this.revision++;
  }

  /** `arrival` is the first tick that the input can reach, and `follows` whether the last was one step ago. */
  step(seq: number, input: number, arrival: number, follows: boolean): void {
    const tick = follows ? this.#lastTick + 1 : Math.max(this.#lastTick + 1, arrival);
    this.#lastTick = tick;
    this.inputs.push({ seq, input, tick, follows });
    this.#advance(input, tick);
    this.phase--;
  }

  /** Takes in the frame of `tick`: the body's strides, and which inputs are done. Returns whether any is. */
  acknowledge({ stride, strides }: EventOf<"body">, ack: number, tick: number): boolean {
    const waiting = this.inputs.filter(({ seq }) => seq > ack);
    const anyDone = waiting.length < this.inputs.length;
    let last = tick;
    for (const [i, sent] of waiting.entries()) {
      sent.tick = sent.follows && (i > 0 || anyDone) ? last + 1 : Math.max(last + 1, sent.tick);
      last = sent.tick;
    }
    this.#lastTick = last;
    this.inputs = waiting;
    this.#strides = [{ after: -Infinity, stride }, ...strides.map((next) => ({ ...next, after: tick + next.after }))];
    return anyDone;
  }

  /** Runs the inputs that are not done again, from where the zone has the body. */
  reconcile({ x, y, layer }: UnitPosition): void {
    const [at, before] = [this.#at, this.#before];
    this.#at = { x, y, layer };
    this.#before = { x: before.x + x - at.x, y: before.y + y - at.y };
    for (const { input, tick } of this.inputs) this.#advance(input, tick);
    const off = Math.max(squaredGap(this.#at, at), squaredGap(this.#before, before));
    if (off > 4 * SLACK * SLACK || this.#at.layer !== at.layer) this.revision++;
  }

  sample(pose: Pose): Pose {
    const { phase } = this;
    const { x, y } = this.#at;
    const [dx, dy] = [(x - this.#before.x) / UNITS, (y - this.#before.y) / UNITS];
    pose.x = x / UNITS - dx * (1 - phase);
    pose.y = y / UNITS - dy * (1 - phase);
    pose.vx = phase < 1 ? dx * this.#kind.tickRate : 0;
    pose.vy = phase < 1 ? dy * this.#kind.tickRate : 0;
    return pose;
  }

  /** Metres a second at a spot, in a tick. */
  speedAt(spot: NavPosition, tick: number): number {
    return (this.#strideAt(toUnits(this.#kind.agent, spot), tick) * this.#kind.tickRate) / UNITS;
  }

  #strideAt(at: UnitPosition, tick: number): number {
    const { agent, description } = this.#kind;
    return strideAt(agent, at, this.#strides.findLast(({ after }) => after < tick)?.stride ?? 0, description.maxStride);
  }

  #advance(input: number, tick: number): void {
    const at = this.#at;
    this.#before = { ...at };
    this.yaw = steerStep(this.#kind.agent, at, input, this.#strideAt(at, tick), this.#solidsAt(at, tick));
  }
}
