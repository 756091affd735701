import {
  closeSync,
  copyFileSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { join, resolve } from "node:path";
import { WayfareError } from "../../../base/errors.ts";
import { SqliteConnection } from "./connection.ts";
import { createPrivateFile, LOCK_WAIT_MS, requireWorldIn, worldFileIn } from "./data-folder.ts";

function flush(path: string, mode: "r" | "r+"): void {
  const descriptor = openSync(path, mode);
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function runOn(file: string, statement: string, parameters: string[] = []): unknown[] {
  const connection = new SqliteConnection(file, LOCK_WAIT_MS);
  try {
    return connection.run(statement, parameters).flatMap(Object.values);
  } finally {
    connection.close();
  }
}

/** Without it, the tokens that players hold would not work on a restored world. */
export const SECRET_FILE = "secret";

/** The world gets its name last, so a backup that was cut short is never taken for a whole one. */
function fill(destination: string, world: string, companions: string[][]): void {
  const partial = `${worldFileIn(destination)}.partial`;
  createPrivateFile(partial);
  runOn(world, "vacuum into ?", [partial]);
  for (const [from, to] of companions) copyFileSync(from, to);
  flush(partial, "r+");
  renameSync(partial, worldFileIn(destination));
  // Windows cannot open a folder.
  if (process.platform !== "win32") flush(destination, "r");
  const [verdict] = runOn(worldFileIn(destination), "pragma integrity_check(1)");
  if (verdict !== "ok") throw new WayfareError("store-damaged", `The copy of ${world} is damaged: ${verdict}.`);
}

/**
 * Makes `destination` a data folder that holds the world as it was at one moment, and those of `otherFiles` that
 * exist. It only reads, so a server may go on writing. Gives the size of the copy in bytes.
 */
export function backUp(folder: string, destination: string, otherFiles: readonly string[] = []): number {
  const world = requireWorldIn(folder);
  let leftovers: string[] = [];
  try {
    const made = mkdirSync(destination, { recursive: true, mode: 0o700 });
    if (readdirSync(destination).length > 0) {
      throw new WayfareError(
        "backup-exists",
        `${resolve(destination)} is not empty. Name a new folder for the backup.`,
      );
    }
    const companions = otherFiles
      .map((name) => [join(folder, name), join(destination, name)])
      .filter(([from]) => existsSync(from));
    const copy = worldFileIn(destination);
    leftovers = made ? [made] : [copy, `${copy}.partial`, ...companions.map(([, to]) => to)];
    fill(destination, world, companions);
    return statSync(copy).size;
  } catch (error) {
    for (const path of leftovers) rmSync(path, { recursive: true, force: true });
    const { code, message, cause } = error as WayfareError;
    if (error instanceof WayfareError && code !== "store-full" && code !== "store-failed") throw error;
    const reason = cause instanceof Error ? cause.message : message;
    const text = `Could not write a backup to ${resolve(destination)}: ${reason}. Name a new folder on a disk with room.`;
    throw new WayfareError("backup-failed", text, { cause: error });
  }
}

/** Backs a data folder up into its own `backups`. One of that name is replaced, once the new one is whole. */
export function backUpInside(folder: string, name: string): string {
  const destination = resolve(folder, "backups", name);
  const partial = `${destination}.partial`;
  rmSync(partial, { recursive: true, force: true });
  backUp(folder, partial, [SECRET_FILE]);
  rmSync(destination, { recursive: true, force: true });
  renameSync(partial, destination);
  return destination;
}
