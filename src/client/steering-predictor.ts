import { floorUnder, HEIGHT_UNITS } from "../motion/air.ts";
import {
  offCentre,
  SLACK,
  type SlideObstacle,
  squaredGap,
  toMetres,
  toUnits,
  UNITS,
  type UnitPosition,
} from "../motion/slide.ts";
import type { EventOf } from "../protocol/events.ts";
import type { Pose } from "../protocol/predictor.ts";
import { inputOnDeck, type SteeredBody, steerStep, strideAt } from "../protocol/steering.ts";
import type { NavAgent, NavPosition } from "../terrain/walk/nav-agent.ts";
import type { KnownKind } from "./known-kind.ts";

/** An input that the zone has not acknowledged, and the tick in which it is expected to take it. */
interface SentInput {
  readonly seq: number;
  readonly input: number;
  /** Where the bow of its ship was drawn, in 256ths of a turn. */
  readonly deckYaw: number | undefined;
  tick: number;
  /** Whether it went one step after the input before, so that the zone takes it one tick after that too. */
  readonly follows: boolean;
}

/** The solids that would stop the body at a place and a tick, in order of id. */
export type SolidsAt = (at: UnitPosition, tick: number) => SlideObstacle[];

/** Predicts a steered body by running the zone's own steps ahead of it, and replays them when the zone disagrees. */
export class SteeringPredictor {
  /** The direction of the last input. */
  yaw = 0;
  /** Counts the jumps of the prediction. */
  revision = 0;
  inputs: SentInput[] = [];
  /** How far it is drawn from the place before the last input to that after it. */
  phase = 1;
  /** The mover on the ground or the deck that it is on. */
  agent: NavAgent;
  /** Aboard, where the bow is drawn now. */
  deckYaw: number | undefined;
  #at: SteeredBody = { x: 0, y: 0, layer: 0 };
  #before = { x: 0, y: 0 };
  /** Metres: its height before the last step, if it was in the air at either end of that. */
  #beforeZ: number | undefined;
  #lastTick = 0;
  /** The stride on ordinary ground, from after each tick on. */
  #strides: { after: number; stride: number }[] = [];
  readonly #kind: KnownKind;
  readonly #solidsAt: SolidsAt;

  constructor(kind: KnownKind, solidsAt: SolidsAt) {
    this.#kind = kind;
    this.agent = kind.agent;
    this.#solidsAt = solidsAt;
  }

  /** After the last input, in metres. */
  get spot(): NavPosition {
    return toMetres(this.#at);
  }

  get isInAir(): boolean {
    return this.#at.air !== undefined;
  }

  /** Metres, while it is drawn in the air. */
  get height(): number | undefined {
    const z = this.#z;
    const before = this.#beforeZ ?? z;
    return this.isInAir || (this.#beforeZ !== undefined && this.phase < 1)
      ? before + (z - before) * this.phase
      : undefined;
  }

  get #z(): number {
    return (this.#at.air?.z ?? floorUnder(this.agent, this.spot)) / HEIGHT_UNITS;
  }

  get busy(): boolean {
    return this.inputs.length > 0 || this.phase < 1;
  }

  /** Whether a tile mover has yet to finish the step that it is taking. */
  get betweenTiles(): boolean {
    const { agent } = this;
    const at = this.#at;
    const centred = offCentre(agent, at.x) === 0 && offCentre(agent, at.y) === 0;
    return agent.rules.movement !== "free" && !centred && squaredGap(at, this.#before) > 0;
  }

  restAt(spot: NavPosition): void {
    this.#at = toUnits(this.agent, spot);
    this.#beforeZ = undefined;
    this.#before = { ...this.#at };
    this.phase = 1;
    this.revision++;
  }

  /** `arrival` is the first tick that the input can reach, and `follows` whether the last was one step ago. */
  step(seq: number, input: number, arrival: number, follows: boolean): void {
    const tick = follows ? this.#lastTick + 1 : Math.max(this.#lastTick + 1, arrival);
    this.#lastTick = tick;
    const sent = { seq, input, deckYaw: this.deckYaw, tick, follows };
    this.inputs.push(sent);
    this.#advance(sent);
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
  reconcile({ x, y, layer, air }: SteeredBody): void {
    const [at, before] = [this.#at, this.#before];
    this.#at = { x, y, layer, air: air && { ...air } };
    this.#before = { x: before.x + x - at.x, y: before.y + y - at.y };
    for (const sent of this.inputs) this.#advance(sent);
    const off = Math.max(squaredGap(this.#at, at), squaredGap(this.#before, before));
    if (off > 4 * SLACK * SLACK || this.#at.layer !== at.layer || this.#at.air?.z !== at.air?.z) this.revision++;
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
    return (this.#strideAt(toUnits(this.agent, spot), tick) * this.#kind.tickRate) / UNITS;
  }

  #strideAt(at: UnitPosition, tick: number): number {
    const stride = this.#strides.findLast(({ after }) => after < tick)?.stride ?? 0;
    return strideAt(this.agent, at, stride, this.#kind.description.maxStride);
  }

  #advance({ input, deckYaw, tick }: SentInput): void {
    const { agent, isInAir } = this;
    const {
      pull,
      description: { lift = 0 },
    } = this.#kind;
    const [at, z] = [this.#at, this.#z];
    this.#before = { ...at };
    const rules = { agent, stride: this.#strideAt(at, tick), solids: this.#solidsAt(at, tick), pull, lift };
    const turned = this.deckYaw === undefined ? input : inputOnDeck(input, deckYaw ?? this.deckYaw);
    this.yaw = steerStep(at, turned, rules) ?? this.yaw;
    this.#beforeZ = isInAir || this.isInAir ? z : undefined;
  }
}
