import { type Scale, scaleFor } from "../protocol/motion.ts";
import type { KindDescription } from "../protocol/welcome.ts";
import { Footing } from "../terrain/footing.ts";
import { type MoverRules, readMover } from "../terrain/mover.ts";
import type { Terrain } from "../terrain/terrain.ts";

/** A kind from the welcome, bound to the client's terrain. */
export class KnownKind {
  readonly description: KindDescription;
  readonly mover: MoverRules;
  readonly near: Scale;
  readonly far: Scale;
  private readonly terrain: Terrain;
  private madeFooting: Footing | undefined;

  constructor(description: KindDescription, tickRate: number, terrain: Terrain) {
    this.description = description;
    this.mover = readMover(description.mover);
    this.near = scaleFor(description.steps, tickRate);
    this.far = scaleFor(description.farSteps, tickRate);
    this.terrain = terrain;
  }

  get footing(): Footing {
    this.madeFooting ??= new Footing(this.terrain, this.mover);
    return this.madeFooting;
  }
}
