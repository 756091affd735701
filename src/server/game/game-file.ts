import { realpath, stat } from "node:fs/promises";
import { isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { type BuildFailure, type BuildOptions, build, type ImportKind, type Plugin } from "esbuild";
import { WayfareError } from "../../base/errors.ts";
import { moduleUrl } from "../threads/package-files.ts";
import { type Bundle, importBundle } from "./game-source.ts";
import { moduleScope, ONLY_FINDING } from "./module-scope.ts";

export const GAME_FILE = /\.[cm]?[jt]s$/i;

/** An import takes a URL, and `require` a path. */
function addressOf(path: string, kind: ImportKind): string {
  return kind.startsWith("require") ? path : pathToFileURL(path).href;
}

async function isCommonJs(path: string): Promise<boolean> {
  const options = {
    entryPoints: [path],
    write: false,
    metafile: true,
    logLevel: "silent",
    format: "esm",
  } satisfies BuildOptions;
  const { metafile } = await build(options).catch(() => ({ metafile: undefined }));
  return Object.values(metafile?.inputs ?? {})[0]?.format === "cjs";
}

/**
 * Packages stay out of the bundle and are named by their full address, so that it runs from any folder.
 * "wayfare" is the package that is running, whether or not the game has one installed: two copies would not
 * recognise each other's terrains. A CommonJS package is imported through a stub that requires it, so that all its names
 * are found, and its `__esModule` mark counts where TypeScript counts it: outside a package of type "module".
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
    bundler.onResolve({ filter: /./, namespace: "package" }, ({ importer }) => ({ path: importer, external: true }));
    bundler.onLoad({ filter: /./, namespace: "package" }, () => ({ contents: 'module.exports = require("itself");' }));
    bundler.onResolve({ filter: /^[^./]/ }, async ({ path, kind, resolveDir, importer, pluginData }) => {
      if (pluginData === linkPackages || kind === "entry-point" || isBuiltin(path)) return undefined;
      const found = await bundler.resolve(path, { kind, resolveDir, importer, pluginData: linkPackages });
      const installed = /[\\/]node_modules[\\/].*\.[cm]?js$/.test(found.path);
      if (!installed) return undefined;
      if (kind === "import-statement" && pluginData !== ONLY_FINDING && (await isCommonJs(found.path)))
        return { path: found.path, namespace: "package" };
      return { path: addressOf(found.path, kind), external: true };
    });
  },
};

/** Compiles a game in TypeScript or JavaScript. */
export async function bundleGame(file: string): Promise<Bundle> {
  if (!(await stat(file).catch(() => undefined))?.isFile()) {
    throw new WayfareError("file-not-found", `There is no game file at ${resolve(file)}.`);
  }
  const { options, plugin, named, shifts, learn } = moduleScope(resolve(file), moduleUrl("server/game/game-file").href);
  const settings = {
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
  } satisfies BuildOptions;
  const refuse = (cause: BuildFailure): never => {
    const { text, location } = cause.errors?.[0] ?? { text: cause.message };
    const shift = location?.line === 1 ? (shifts.get(resolve(location.file)) ?? 0) : 0;
    const place = location ? `${location.file}:${location.line}:${location.column - shift + 1}` : file;
    throw new WayfareError("bad-game-file", `${place}: ${text}`, { cause });
  };
  const first = await build(settings).catch(refuse);
  const { outputFiles, metafile } = learn(first.warnings) ? await build(settings).catch(refuse) : first;
  const sources = Object.keys(metafile.inputs).filter((input) => !input.startsWith("package:"));
  return {
    file,
    code: outputFiles[0].text,
    inputs: [...new Set([...sources.map((input) => resolve(input)), ...named])],
  };
}

const imported = new Map<string, Promise<unknown>>();

/** Imports what a running game names and Node cannot load: Wayfare itself, or TypeScript. `from` is the asking file's URL. */
export function importForGame(name: string, from: string): Promise<unknown> {
  if (!GAME_FILE.test(name)) return import(name);
  const path = isAbsolute(name) ? name : fileURLToPath(new URL(name, from));
  const module = imported.get(path) ?? bundleGame(path).then(importBundle);
  imported.set(path, module);
  return module;
}
