import { realpath, stat } from "node:fs/promises";
import { isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { type BuildFailure, build, type ImportKind, type Plugin } from "esbuild";
import { WayfareError } from "../../base/errors.ts";
import { moduleScope } from "./module-scope.ts";

export const GAME_FILE = /\.[cm]?[jt]s$/i;

/** An import takes a URL, and `require` a path. */
function addressOf(path: string, kind: ImportKind): string {
  return kind.startsWith("require") ? path : pathToFileURL(path).href;
}

/**
 * Packages stay out of the bundle and are named by their full address, so that it runs from any folder.
 * "wayfare" is the package that is running, whether or not the game has one installed: two copies would not
 * recognise each other's terrains.
 */
const linkPackages: Plugin = {
  name: "link-packages",
  setup(bundler) {
    bundler.onResolve({ filter: /^wayfare(\/|$)/ }, ({ path, kind }) => {
      try {
        return { path: addressOf(fileURLToPath(import.meta.resolve(path)), kind), external: true };
      } catch {
        return { errors: [{ text: `"${path}" is not an entry point of Wayfare` }] };
      }
    });
    bundler.onResolve({ filter: /^[^./]/ }, async ({ path, kind, resolveDir, importer, pluginData }) => {
      if (pluginData === linkPackages || kind === "entry-point" || isBuiltin(path)) return undefined;
      const found = await bundler.resolve(path, { kind, resolveDir, importer, pluginData: linkPackages });
      const installed = /[\\/]node_modules[\\/].*\.[cm]?js$/.test(found.path);
      return installed ? { path: addressOf(found.path, kind), external: true } : undefined;
    });
  },
};

/** A game compiled into one module, and the files that it was made from or names. */
export interface Bundle {
  file: string;
  code: string;
  inputs: string[];
}

/** Compiles a game in TypeScript or JavaScript. */
export async function bundleGame(file: string): Promise<Bundle> {
  if (!(await stat(file).catch(() => undefined))?.isFile()) {
    throw new WayfareError("file-not-found", `There is no game file at ${resolve(file)}.`);
  }
  const { options, plugin, named, shifts } = moduleScope(resolve(file));
  const { outputFiles, metafile } = await build({
    entryPoints: [resolve(file)],
    // The source map's paths are relative, so this is as deep as the folders from which it is imported.
    outfile: join(await realpath(tmpdir()), "wayfare-game", "game.mjs"),
    ...options,
    write: false,
    metafile: true,
    bundle: true,
    platform: "node",
    format: "esm",
    target: "node20",
    // Without this, esbuild prefers packages' "module" builds, which Node may be unable to run.
    conditions: [],
    sourcemap: "inline",
    logLevel: "silent",
    plugins: [linkPackages, plugin],
  }).catch((cause: BuildFailure) => {
    const { text, location } = cause.errors?.[0] ?? { text: cause.message };
    const shift = location?.line === 1 ? (shifts.get(resolve(location.file)) ?? 0) : 0;
    const place = location ? `${location.file}:${location.line}:${location.column - shift + 1}` : file;
    throw new WayfareError("bad-game-file", `${place}: ${text}`, { cause });
  });
  return {
    file,
    code: outputFiles[0].text,
    inputs: [...Object.keys(metafile.inputs).map((input) => resolve(input)), ...named],
  };
}
