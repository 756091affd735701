// Sets up the game and the map of a run. A recording may be a stranger's, so no path in it is ever opened.
import { resolve } from "node:path";
import { z } from "zod";
import { WayfareError } from "../../base/errors.ts";
import type { GameOrigin } from "../../server/addons/recording/entries.ts";
import { type ReplaySetup, startOf } from "../../server/addons/recording/playback.ts";
import type { RecordedRun, RecordingFile } from "../../server/addons/recording/recording-file.ts";
import { originOf } from "../../server/addons/recording/start-recording.ts";
import { bundleGame, GAME_FILE } from "../../server/game/game-file.ts";
import { type GameSource, loadGame } from "../../server/game/game-source.ts";
import { zoneNameOf } from "../../server/game/units.ts";
import { MapCache } from "../../server/hosted/map-cache.ts";
import type { Log } from "../../server/platform/log.ts";
import { VERSION } from "../../server/threads/package-files.ts";
import { MAX_CREATURES, MAX_SIZE, sandboxSource } from "../sandbox/sandbox.ts";
import { progressBar } from "../terminal.ts";

/** The files that the user named. */
export interface NamedFiles {
  /** A map or a game. */
  game: string | undefined;
  /** A Tiled project. */
  project: string | undefined;
}

/** Within the limits of `wayfare serve`. The map's flags are checked as it is loaded. */
const SANDBOX = z.object({
  file: z.string().optional(),
  flags: z.looseObject({
    seed: z.int().min(0).optional(),
    size: z.int().max(MAX_SIZE),
    creatures: z.int().max(MAX_CREATURES).optional(),
    project: z.union([z.string(), z.boolean()]).optional(),
  }),
});

function sourceOf(origin: GameOrigin, { game, project }: NamedFiles): GameSource | Promise<GameSource> {
  if (game !== undefined && GAME_FILE.test(game)) return bundleGame(game);
  const refuse = (needs: string, path: unknown, command: string): never => {
    const was =
      typeof path === "string" ? ` It was made with ${JSON.stringify(resolve(String(origin.folder), path))}.` : "";
    const mend = `Name a file that you trust: wayfare replay RECORDING ${command}`;
    throw new WayfareError("invalid-argument", `This recording needs its ${needs}.${was} ${mend}`);
  };
  const { file, flags } =
    SANDBOX.safeParse(origin.sandbox).data ?? refuse("game, as a .ts or .js file", origin.file, "GAME");
  if (game === undefined && file !== undefined) refuse("map", file, "MAP");
  if (project === undefined && typeof flags.project === "string")
    refuse("Tiled project", flags.project, "MAP --project FILE");
  return sandboxSource(game, { ...flags, project: project ?? (flags.project === false ? false : undefined) });
}

/** `changes` tell what is not as it was then. */
export async function setupOf(
  file: RecordingFile,
  run: RecordedRun,
  given: NamedFiles,
  log: Log,
): Promise<ReplaySetup & { changes: string[] }> {
  const { game, version } = run.server;
  const source = await sourceOf(game, given);
  const world = await loadGame(source);
  const { notes } = startOf(file.entriesOf(run));
  const show = progressBar();
  const progress = (share: number): void => show(`Loading ${run.unit}`, share);
  const ground = await new MapCache(world).borrow(zoneNameOf(run.unit).map, progress, notes).ground;
  progress(1);
  const changes = [
    ...(version === VERSION ? [] : [`It was recorded by Wayfare ${version}, and this is ${VERSION}.`]),
    ...(game.codeHash !== undefined && originOf(source).codeHash !== game.codeHash
      ? ["The game's code has changed, or moved, since it was recorded."]
      : []),
  ];
  return { file, run, world, ground, log, changes };
}
