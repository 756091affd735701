import { readdir, readFile, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { WayfareError } from "../base/errors.ts";
import type { FileSystem } from "./input/map-files.ts";
import { foldName } from "./input/names.ts";
import { MAX_FILE_BYTES, tooLarge } from "./limits.ts";

function list(folder: string): Promise<string[]> {
  return readdir(folder || ".").catch(() => []);
}

/** Maps made on Windows or macOS often name their files in another letter case than the disk has. */
async function findInAnyCase(path: string): Promise<string | undefined> {
  if (await stat(path).catch(() => undefined)) return path;
  const folder = dirname(path) === path ? undefined : await findInAnyCase(dirname(path));
  if (folder === undefined) return undefined;
  const name = (await list(folder)).sort().find((entry) => foldName(entry) === foldName(basename(path)));
  return name && join(folder, name);
}

/** Longer than any file system allows. */
const LONGEST_PATH = 4096;

async function read(path: string): Promise<Uint8Array | undefined> {
  const found = path.length > LONGEST_PATH ? undefined : await findInAnyCase(path);
  if (found === undefined) return undefined;
  const unreadable = (cause: Error): never => {
    throw new WayfareError("unreadable-file", `${found} cannot be read: ${cause.message}.`, { cause });
  };
  const facts = await stat(found).catch(unreadable);
  // A device or a pipe might never end.
  if (!facts.isFile()) unreadable(new Error(facts.isDirectory() ? "it is a folder" : "it is not an ordinary file"));
  if (facts.size > MAX_FILE_BYTES) throw tooLarge(`${found} has too many bytes`, facts.size, MAX_FILE_BYTES);
  return readFile(found).catch(unreadable);
}

export const diskFiles: FileSystem = {
  read,
  list,
  dracoDecoder: async () => (await import("draco3dgltf")).default.createDecoderModule(),
};
