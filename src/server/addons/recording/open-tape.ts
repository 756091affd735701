import { closeSync, openSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { show, WayfareError } from "../../../base/errors.ts";
import { hashBytes } from "../../../base/plain-data.ts";
import type { GameSource } from "../../game/game-source.ts";
import { requireMap, zoneNameOf } from "../../game/units.ts";
import type { World, WorldDefinition } from "../../game/world.ts";
import type { Log } from "../../platform/log.ts";
import type { Unit } from "../../store/store.ts";
import { encodeEntry, fileHead, type GameOrigin, type Tape } from "./entries.ts";
import { RecordingFile } from "./recording-file.ts";

export const VERSION: string = createRequire(import.meta.url)("../../../../package.json").version;

export function originOf(game: GameSource | World): GameOrigin {
  const folder = process.cwd();
  if ("code" in game) return { folder, file: game.file, codeHash: hashBytes(Buffer.from(game.code)) };
  return "argument" in game ? { folder, sandbox: game.argument } : { folder };
}

/** Checks the name of the zone to record. Without one, it is where new accounts enter. */
export function zoneToRecord(world: WorldDefinition, unit: Unit = world.newAccount.map): Unit {
  const { map, instance } = zoneNameOf(unit);
  const { instanced } = requireMap(world, map).definition;
  if (Boolean(instanced) === (instance !== undefined)) return unit;
  const mend = instanced
    ? `is instanced. Name the instance to record, as in --record-zone ${show(`${map}#alice`)}`
    : "has no instances to record";
  throw new WayfareError("invalid-argument", `The map ${show(map)} ${mend}.`);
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

/** Entries go to the system at once, so they outlive the process. If the disk fails, only the recording stops. */
export function openTape(path: string, unit: Unit, game: GameOrigin, log: Log): Tape & { close(): void } {
  let handle: number | undefined;
  const close = (): void => {
    if (handle !== undefined) closeSync(handle);
    handle = undefined;
  };
  try {
    prepare(path);
    handle = openSync(path, "a");
    writeFileSync(handle, encodeEntry({ type: "server", version: VERSION, game }));
  } catch (cause) {
    close();
    const reason = cause instanceof WayfareError ? cause.message : `${(cause as Error).message}.`;
    throw new WayfareError("cannot-record", `Cannot record to ${path}, which is left as it was: ${reason}`, { cause });
  }
  return {
    unit,
    close,
    append(entry) {
      try {
        if (handle !== undefined) writeFileSync(handle, entry);
      } catch (error) {
        log.failure("the recording, which stops here", error);
        close();
      }
    },
  };
}
