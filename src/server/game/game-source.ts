import { mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { WayfareError } from "../../base/errors.ts";
import type { Addon } from "./addon.ts";
import { requireWorld, type WorldDefinition } from "./world.ts";
import { withAddons } from "./world-checks.ts";

/** A game compiled into one module, and the files that it was made from or names. */
export interface Bundle {
  file: string;
  code: string;
  inputs: string[];
}

/** A module whose default export makes a world or an add-on from `argument`. */
export interface Maker {
  module: string;
  argument: unknown;
}

/** Plain data from which each thread makes the same game for itself, with the add-ons that the server's options ask for. */
export type GameSource = (Bundle | Maker) & { addons?: Maker[] };

export async function importBundle({ code }: Bundle): Promise<Record<string, unknown>> {
  // The real path, because the source map's relative paths are read from there.
  const folder = await realpath(await mkdtemp(join(tmpdir(), "wayfare-game-")));
  try {
    const module = join(folder, "game.mjs");
    await writeFile(module, code);
    // So that a stack trace gives the lines of the game's own files.
    process.setSourceMapsEnabled(true);
    return await import(pathToFileURL(module).href);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function defaultExportOf(bundle: Bundle): Promise<unknown> {
  const exported = (await importBundle(bundle)).default as { __esModule?: boolean; default?: unknown } | undefined;
  // A module that was compiled to CommonJS has its default export one level down.
  const world = exported?.__esModule ? exported.default : exported;
  if (world !== undefined) return world;
  const message = `${bundle.file} has no default export. End it with: export default defineWorld({ ... })`;
  throw new WayfareError("bad-game-file", message);
}

async function make<Made>({ module, argument }: Maker): Promise<Made> {
  return (await import(module)).default(argument);
}

export async function loadAddons(world: WorldDefinition, makers: Maker[] = []): Promise<WorldDefinition> {
  return withAddons(world, await Promise.all(makers.map(make<Addon>)));
}

export async function loadGame(source: GameSource): Promise<WorldDefinition> {
  const world =
    "code" in source
      ? requireWorld(`The default export of ${source.file}`, await defaultExportOf(source))
      : requireWorld("game", await make(source));
  return loadAddons(world, source.addons);
}
