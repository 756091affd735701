// Finds again the game and the map that a run was recorded with.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { WayfareError } from "../../base/errors.ts";
import type { GameOrigin } from "../../server/addons/recording/entries.ts";
import { originOf, VERSION } from "../../server/addons/recording/open-tape.ts";
import { type Programme, startOf } from "../../server/addons/recording/playback.ts";
import type { RecordedRun, RecordingFile } from "../../server/addons/recording/recording-file.ts";
import { bundleGame, GAME_FILE } from "../../server/game/game-file.ts";
import { type GameSource, loadGame } from "../../server/game/game-source.ts";
import { zoneNameOf } from "../../server/game/units.ts";
import type { Log } from "../../server/platform/log.ts";
import { MapCache } from "../../server/runtime/map-cache.ts";
import { progressBar } from "../progress.ts";
import { sandboxSource } from "../sandbox.ts";

type Sandbox = { file?: string; flags: Parameters<typeof sandboxSource>[1] };

const NAME_IT = "Name it: wayfare replay FILE MAP-OR-GAME";

function sourceOf(
  { file: gameFile, sandbox }: GameOrigin,
  given: string | undefined,
): GameSource | Promise<GameSource> {
  const { file: mapFile, flags } = (sandbox ?? {}) as Partial<Sandbox>;
  const file = given ?? gameFile ?? mapFile;
  if (given === undefined && file !== undefined && !existsSync(file))
    throw new WayfareError("file-not-found", `The recording was made with ${resolve(file)}, which is gone. ${NAME_IT}`);
  if (file !== undefined && GAME_FILE.test(file)) return bundleGame(file);
  if (flags) return sandboxSource(file, flags);
  throw new WayfareError("invalid-argument", `This recording needs its game, as a .ts or .js file. ${NAME_IT}`);
}

/** `given` is a map or game file in place of the recorded one. `changes` tell what is not as it was then. */
export async function programmeOf(
  file: RecordingFile,
  run: RecordedRun,
  given: string | undefined,
  log: Log,
): Promise<Programme & { changes: string[] }> {
  const { game, version } = run.server;
  // A game may name its maps from the folder that it ran in. On another machine, this one has to do.
  if (given === undefined && existsSync(game.folder)) process.chdir(game.folder);
  const source = await sourceOf(game, given);
  const world = await loadGame(source);
  const generator = startOf(file.entriesOf(run)).notes.generator?.game ?? 0;
  const show = progressBar();
  const progress = (share: number): void => show(`Loading ${run.unit}`, share);
  const ground = await new MapCache(world).borrow(zoneNameOf(run.unit).map, generator, progress).ground;
  progress(1);
  const changes = [
    ...(version === VERSION ? [] : [`It was recorded by Wayfare ${version}, and this is ${VERSION}.`]),
    ...(game.codeHash !== undefined && originOf(source).codeHash !== game.codeHash
      ? ["The game's code has changed, or moved, since it was recorded."]
      : []),
  ];
  return { file, run, world, ground, log, changes };
}
