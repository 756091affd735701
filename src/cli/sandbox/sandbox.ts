// The built-in game: wanderers and players on a bare map, or on a generated world.
import { parse } from "node:path";
import { Command } from "commander";
import { Random } from "../../base/random.ts";
import { defineWorld } from "../../server/define-world.ts";
import type { GameSource } from "../../server/game/game-source.ts";
import type { Ground } from "../../server/game/player.ts";
import type { LoadContext, World } from "../../server/game/world.ts";
import { generateWorld } from "../../worldgen/index.ts";
import type { Zone } from "../../zone/zone.ts";
import { addMapOptions, loadMapFromOptions, type MapFlags } from "../maps/map-options.ts";
import { printLines } from "../terminal.ts";
import { countryRound, largestArea, type SpawnArea } from "./spawn-area.ts";

interface SandboxFlags {
  creatures?: number;
  seed: number;
}

type Load = (context: LoadContext) => Promise<Ground & { spawnArea: SpawnArea }>;

const WANDERERS = {
  sheep: { speed: 1.1 },
  fox: { speed: 2.6 },
  slime: { speed: 1.4 },
  hen: { speed: 1.6 },
  pig: { speed: 1.3 },
};
const WANDERER_KINDS = Object.keys(WANDERERS) as (keyof typeof WANDERERS)[];
export const MAX_CREATURES = 1_000_000;
/** Metres a side, of a generated world. */
export const MAX_SIZE = 131_072;
const WANDER_RADIUS = 12;
const MOST_BY_DEFAULT = 300;
const SQUARE_METRES_BY_DEFAULT = 40;

/** The map's name is what it is stored under, so each file and each seed keeps a world of its own. */
function sandbox(title: string, name: string, { creatures, seed }: SandboxFlags, load: Load): World {
  return defineWorld({
    title,
    seed,
    kinds: { player: { speed: 5, opensDoors: true, climbsLadders: true }, ...WANDERERS },
    maps: {
      [name]: {
        load,
        onCreate(zone: Zone, { spawnArea }: Awaited<ReturnType<Load>>) {
          const random = new Random(seed);
          const count = creatures ?? Math.min(MOST_BY_DEFAULT, Math.floor(spawnArea.area / SQUARE_METRES_BY_DEFAULT));
          for (let made = 0; made < count; made++) {
            const kind = WANDERER_KINDS[made % WANDERER_KINDS.length];
            zone.spawn(kind, { at: spawnArea.anywhere(random) }).wander({ radius: WANDER_RADIUS });
          }
        },
      },
    },
    newAccount: { map: name, kind: "player", at: (_zone, { spawnArea }) => spawnArea.entrance },
  });
}

function mapSandbox(file: string, flags: SandboxFlags & MapFlags): World {
  return sandbox(
    parse(file).base,
    parse(file).name.replace(/[#:]/g, "-").slice(0, 100),
    flags,
    async ({ progress }) => {
      const { terrain, roads, spawns, convention, notes, scenery } = await loadMapFromOptions(file, flags, (share) =>
        progress(share / 2),
      );
      const remarks = [...(convention.detected ? [`what blocks: ${convention.description}`] : []), ...notes];
      if (remarks.length > 0) printLines(remarks);
      return { terrain, roads, scenery, spawnArea: largestArea(terrain, spawns, (share) => progress((1 + share) / 2)) };
    },
  );
}

function generatedSandbox(flags: SandboxFlags & { size: number }): World {
  const { seed, size, creatures = 0 } = flags;
  return sandbox(`World ${seed}`, `world-${seed}-${size}`, flags, async ({ progress }) => {
    const world = generateWorld({ seed, size, onProgress: progress });
    return { ...world, spawnArea: countryRound(world.terrain, world.places[0], creatures) };
  });
}

/**
 * Each thread that runs zones makes the sandbox for itself, from the command's flags. Recordings keep them, so it takes
 * only those that shape the world, and no database's password.
 */
export function sandboxSource(file: string | undefined, flags: SandboxFlags & MapFlags & { size: number }): GameSource {
  const names = [
    "creatures",
    "seed",
    "size",
    ...addMapOptions(new Command()).options.map((each) => each.attributeName()),
  ];
  const shaping = Object.entries(flags).filter(([name]) => names.includes(name));
  return { module: import.meta.url, argument: { file, flags: Object.fromEntries(shaping) } };
}

export default function makeSandbox({
  file,
  flags,
}: {
  file?: string;
  flags: SandboxFlags & MapFlags & { size: number };
}): World {
  return file === undefined ? generatedSandbox(flags) : mapSandbox(file, flags);
}
