import { WayfareError } from "../base/errors.ts";
import { Random } from "../base/random.ts";
import { requireFunction, requireNumber, requireObject } from "../base/validation.ts";
import { type Roads, roadsOf } from "../nav/roads/roads.ts";
import { Terrain } from "../terrain/terrain.ts";
import { drain } from "./land/drainage.ts";
import { Grid } from "./land/grid.ts";
import { Land } from "./land/land.ts";
import { Rivers } from "./land/rivers.ts";
import { uplift } from "./land/uplift.ts";
import { type Place, settle } from "./settlement/settlement.ts";
import { type Overview, WorldSource } from "./world-source.ts";

/** Goes up whenever a seed and size stop giving the same world. Store it with anything saved about one. */
export const GENERATOR_VERSION = 1;

const SIZES = { whole: true, min: 1000, max: 131_072 };
const SPACINGS = { min: 0, max: 2048 };
/** A small land can lack room for its towns, and is then drawn again. */
const MAX_DRAWS = 200;

/** For `generateWorld`. The same seed and size give the same world. */
export interface WorldOptions {
  /** Any whole number. */
  seed: number;
  /** Metres a side, from 1,000 to 131,072. */
  size: number;
  /** Called during generation with the share that is done, rising to 1. */
  onProgress?: (share: number) => void;
}

/** What `generateWorld` gives. A game's `load` can return it as it is. */
export interface World {
  /** The ground. Each chunk is made when it is first needed. */
  terrain: Terrain;
  /**
   * The roads, bridges and gates that join the places.
   *
   * Every edge is dry and clear for a freely moving body with a `radius` of at most 1, a `climb` and `drop` of at least
   * 1, and no `maxSlope` or forbidden surface. Others follow the same edges by searching as they go. Bridges take a
   * radius up to 2, and gates up to 2.5. Islands have no roads.
   */
  roads: Roads;
  /** Towns, then dens. The first town stands by a river with two bridges. */
  places: Place[];
  /**
   * Samples the ground for a map, without making a chunk. It knows nothing of edits. Given the metres between samples
   * as `spacing` (at most 2,048), it also shows a river that would slip between them.
   */
  overview(x: number, y: number, spacing?: number): Overview;
}

/**
 * Makes the world of a seed and size. Its chunks are made when first used, and always come out the same.
 *
 * The land spans 0 to `size`, with the sea at height 0. It has plains, hills, woods, mountains with passes, and snow
 * above 330 m. Its rivers are 9 to 44 m wide, and at 3 m too deep to wade. `SURFACES` lists the names of its floors,
 * which all cost 1.
 *
 * - **Towns** have a round wall with four gates, a square, streets, houses and fields. A gate is a row of five open
 *   doors.
 * - **Dens** are clearings away from roads and towns.
 * - **Bridges** are 6 m wide. Over water, the deck is the upper of two floors.
 *
 * The generator aims for two towns and two dens, plus one of each per kilometre of `size`. It always makes half of
 * that, and at least three towns. Every place can be reached from every other. `places[0]` stands by a river with two
 * bridges, so there is a short way round when one falls.
 */
export function generateWorld(options: WorldOptions): World {
  const random = new Random(requireNumber("seed", requireObject("options", options).seed, { whole: true }));
  const grid = new Grid(requireNumber("size", options.size, SIZES));
  const onProgress = requireFunction("onProgress", options.onProgress ?? ((): void => {}));
  let reported = -1;
  const progress = (share: number): void => {
    if (share > reported) onProgress(share);
    reported = Math.max(reported, share);
  };
  for (let draw = 0; draw < MAX_DRAWS; draw++) {
    progress(0);
    const raw = uplift(grid, random);
    progress(0.1);
    const drainage = drain(grid, raw, random);
    progress(0.2);
    const land = new Land(grid, drainage, random);
    const rivers = new Rivers(land, drainage, random);
    progress(0.3);
    const settlement = settle(land, rivers, random, (share) => progress(0.3 + 0.7 * share));
    if (!settlement) continue;
    const source = new WorldSource(land, rivers, settlement, random.below(2 ** 30));
    progress(1);
    return {
      terrain: Terrain.fromSource(source),
      roads: roadsOf(settlement.graph),
      places: settlement.places,
      overview: (x, y, spacing = 0) =>
        source.overview(requireNumber("x", x), requireNumber("y", y), requireNumber("spacing", spacing, SPACINGS)),
    };
  }
  throw new WayfareError("no-world", `Seed ${options.seed} gives no land with room for towns. Try another seed.`);
}
