// The built-in game: wanderers and players on a bare map, or on a generated world.
import { parse } from "node:path";
import { Command } from "commander";
import { defineWorld } from "../../server/define-world.ts";
import type { GameSource } from "../../server/game/game-source.ts";
import type { Ground } from "../../server/game/player.ts";
import type { LoadContext, World } from "../../server/game/world.ts";
import { moduleUrl } from "../../server/threads/package-files.ts";
import { generateWorld } from "../../worldgen/index.ts";
import type { Zone } from "../../zone/zone.ts";
import { addMapOptions, loadMapFromOptions, type MapFlags } from "../maps/map-options.ts";
import { printLines } from "../terminal.ts";
import { areaToPlay, countryRound, type SpawnArea } from "./spawn-area.ts";
import { addWanderers, DEFAULT_SEED, renewWanderers, WANDERERS, type WandererFlags } from "./wanderers.ts";

type SandboxFlags = WandererFlags & MapFlags & { size: number };

type Loaded = Ground & { spawnArea: SpawnArea; isVoxels?: boolean };
type Load = (context: LoadContext) => Promise<Loaded>;

export const MAX_CREATURES = 1_000_000;
/** Metres a side, of a generated world. */
export const MAX_SIZE = 131_072;

/** A world that Wayfare 0.1 stored has no note of the flag, and is mirrored with it or without. */
function compareMirroring({ data }: Zone, { voxelMirror = false }: MapFlags): string[] {
  if ((data.mirror ?? voxelMirror) === voxelMirror) return [];
  return [
    `This world was stored ${voxelMirror ? "without" : "with"} --voxel-mirror, so its ground is now the other way round.`,
  ];
}

/** The map's name is what it is stored under, so each file and each seed keeps a world of its own. */
function sandbox(title: string, name: string, flags: SandboxFlags, load: Load): World {
  return defineWorld({
    title,
    seed: flags.seed ?? DEFAULT_SEED,
    kinds: { player: { speed: 5, opensDoors: true, climbsLadders: true }, ...WANDERERS },
    maps: {
      [name]: {
        load,
        onCreate(zone: Zone, loaded: Loaded) {
          addWanderers(zone, loaded.spawnArea, flags);
          if (loaded.isVoxels) zone.data.mirror = flags.voxelMirror ?? false;
        },
        onStart(zone: Zone, loaded: Loaded) {
          const remarks = [...renewWanderers(zone, loaded.spawnArea, flags), ...compareMirroring(zone, flags)];
          if (remarks.length > 0) printLines(remarks);
        },
      },
    },
    newAccount: { map: name, kind: "player", at: (_zone, { spawnArea }) => spawnArea.entrance },
  });
}

function mapSandbox(file: string, flags: SandboxFlags): World {
  return sandbox(
    parse(file).base,
    parse(file).name.replace(/[#:]/g, "-").slice(0, 100),
    flags,
    async ({ progress }) => {
      const map = await loadMapFromOptions(file, flags, (share) => progress(share / 2));
      const { convention, notes } = map;
      const remarks = [...(convention.detected ? [`what blocks: ${convention.description}`] : []), ...notes];
      if (remarks.length > 0) printLines(remarks);
      const spawnArea = areaToPlay(map, (share) => progress((1 + share) / 2));
      if (spawnArea.notes.length > 0) printLines(spawnArea.notes);
      return { ...map, spawnArea, isVoxels: map.format === "vox" };
    },
  );
}

function generatedSandbox(flags: SandboxFlags): World {
  const { seed = DEFAULT_SEED, size, creatures = 0 } = flags;
  return sandbox(`World ${seed}`, `world-${seed}-${size}`, flags, async ({ progress }) => {
    const world = generateWorld({ seed, size, onProgress: progress });
    return { ...world, spawnArea: countryRound(world.terrain, world.places[0], creatures) };
  });
}

/**
 * Each thread that runs zones makes the sandbox for itself, from the command's flags. Recordings keep them, so it takes
 * only those that shape the world, and no database's password.
 */
export function sandboxSource(file: string | undefined, flags: SandboxFlags): GameSource {
  const names = [
    "creatures",
    "seed",
    "size",
    ...addMapOptions(new Command()).options.map((each) => each.attributeName()),
  ];
  const shaping = Object.entries(flags).filter(([name]) => names.includes(name));
  return { module: moduleUrl("cli/sandbox/sandbox").href, argument: { file, flags: Object.fromEntries(shaping) } };
}

export default function makeSandbox({ file, flags }: { file?: string; flags: SandboxFlags }): World {
  return file === undefined ? generatedSandbox(flags) : mapSandbox(file, flags);
}
