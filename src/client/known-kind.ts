import { malformed } from "../protocol/bits/bit-reader.ts";
import { type Hull, moverOf } from "../protocol/decks.ts";
import { type Scale, scaleFor } from "../protocol/predictor.ts";
import type { KindDescription } from "../protocol/welcome.ts";
import type { SourceChunks } from "../terrain/source-chunks.ts";
import type { Terrain } from "../terrain/terrain.ts";
import { MAX_RADIUS, type MoverRules, readMover } from "../terrain/walk/mover.ts";
import { NavAgent } from "../terrain/walk/nav-agent.ts";

/** A kind from the welcome, bound to the client's terrain. */
export class KnownKind {
  readonly description: KindDescription;
  readonly mover: MoverRules;
  readonly tickRate: number;
  /** Gravity, as the welcome gives it. */
  readonly pull: number;
  readonly near: Scale;
  readonly far: Scale;
  readonly #terrain: { store: SourceChunks };
  #madeAgent: NavAgent | undefined;

  constructor(description: KindDescription, tickRate: number, terrain: { store: SourceChunks }, pull = 0) {
    this.pull = pull;
    this.description = description;
    this.mover = readMover(description.mover);
    this.tickRate = tickRate;
    this.near = scaleFor(description.steps, tickRate);
    this.far = scaleFor(description.farSteps, tickRate);
    this.#terrain = terrain;
  }

  /** The same kind as a ship of that hull. */
  withHull(hull: Hull): KnownKind {
    const { radius, height, draught = 0 } = hull;
    if (radius < 0 || radius > MAX_RADIUS || height <= 0 || draught < 0)
      throw malformed("a hull's size is out of range");
    const description = { ...this.description, mover: moverOf(this.description.mover, hull) };
    return new KnownKind(description, this.tickRate, this.#terrain, this.pull);
  }

  get agent(): NavAgent {
    this.#madeAgent ??= this.agentOn(this.#terrain);
    return this.#madeAgent;
  }

  agentOn(terrain: { store: SourceChunks }): NavAgent {
    // Only searches ask an agent's terrain for more than its chunks.
    return new NavAgent(terrain as Terrain, this.mover);
  }
}
