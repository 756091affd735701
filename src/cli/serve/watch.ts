import { type FSWatcher, watch } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";

/** Editors save in several steps. */
const SETTLE_MS = 150;
/** A game reads its maps for itself, so any file that may be one counts. */
const MAP_FILE = /^\.(tmx|tmj|tsx|tsj|tx|tj|world|tiled-project|ldtk|ldtkl|json|png|vox|map|csv|txt)$/i;

/**
 * Calls back when one of the files changes, or a map in one of their folders. Returns the function that stops it,
 * after which a change that was seen already is still told.
 */
export function watchFiles(files: readonly string[], onChange: () => void): () => void {
  const sources = new Set(files.map((file) => resolve(file)).filter((file) => !/[\\/]node_modules[\\/]/.test(file)));
  const beside = [...sources].flatMap((file) => [dirname(file), join(dirname(file), "maps")]);
  let timer: NodeJS.Timeout | undefined;
  // Folders and not files, because an editor may save by putting a new file in the old one's place.
  const watchers = [...new Set(beside)].flatMap((folder): FSWatcher[] => {
    const hear = (_event: string, name: string | null): void => {
      if (name === null || !(sources.has(join(folder, basename(name))) || MAP_FILE.test(extname(name)))) return;
      clearTimeout(timer);
      timer = setTimeout(onChange, SETTLE_MS);
    };
    try {
      return [watch(folder, hear).on("error", () => {})];
    } catch (error) {
      if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return [];
      throw error;
    }
  });
  return () => {
    for (const watcher of watchers) watcher.close();
  };
}
