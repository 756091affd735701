import { appendFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { WayfareError } from "../../../base/errors.ts";
import { hashBytes } from "../../../base/plain-data.ts";
import type { GameSource, Maker } from "../../game/game-source.ts";
import type { World } from "../../game/world.ts";
import { moduleUrl, VERSION } from "../../threads/package-files.ts";
import { encodeEntry, fileHead, type GameOrigin } from "./entries.ts";
import type { RecorderOptions } from "./recorder.ts";
import { RecordingFile } from "./recording-file.ts";

export function originOf(game: GameSource | World): GameOrigin {
  const folder = process.cwd();
  if ("code" in game) return { folder, file: game.file, codeHash: hashBytes(Buffer.from(game.code)) };
  return "argument" in game ? { folder, sandbox: game.argument } : { folder };
}

/** A server that starts again after a crash must not wipe the recording of it. Only a torn last entry is dropped. */
function prepare(path: string): void {
  if (!statSync(path, { throwIfNoEntry: false })?.size) {
    writeFileSync(path, fileHead(), { mode: 0o600 });
    return;
  }
  const earlier = new RecordingFile(path);
  earlier.close();
  if (earlier.flaw === "cut short") truncateSync(path, earlier.soundBytes);
  else if (earlier.flaw) throw new WayfareError("bad-recording", `${path} is damaged at byte ${earlier.soundBytes}.`);
}

/** Notes the server's start in the file. Gives what makes the add-on, with which the zone's own thread adds its runs. */
export function startRecording(path: string, zoneName: string, game: GameOrigin): Maker {
  try {
    prepare(path);
    appendFileSync(path, encodeEntry({ type: "server", version: VERSION, game }));
  } catch (cause) {
    const reason = cause instanceof WayfareError ? cause.message : `${(cause as Error).message}.`;
    throw new WayfareError("cannot-record", `Cannot record to ${path}, which is left as it was: ${reason}`, { cause });
  }
  const module = moduleUrl("server/addons/recording/recorder").href;
  return { module, argument: { path: resolve(path), zoneName } satisfies RecorderOptions };
}
