import type { CallbackQueue } from "../base/callback-queue.ts";
import type { Clock } from "../base/clock.ts";
import type { Random } from "../base/random.ts";
import type { Terrain } from "../terrain/terrain.ts";
import type { Population } from "./entities/population.ts";

/** What every part of a zone's simulation works on. */
export interface SimContext {
  readonly terrain: Terrain;
  readonly population: Population;
  readonly clock: Clock;
  readonly random: Random;
  readonly callbacks: CallbackQueue;
}
